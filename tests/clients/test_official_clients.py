"""The official TypeScript and Python clients list what `build` writes, and refuse what `check` says they do."""

import json

from benchmarks.corpus import catalogs
from tests.clients.official import refusals
from tests.clients.support import built, findings, tool
from tests.support import INTEGER, STRING, obj, run, write
from toolcat.engine.check import check_catalog, open_catalog
from toolcat.facts.clients import clients

SDKS = ("typescript-sdk-1", "typescript-sdk-2", "python-sdk")
ESCAPED = {"type": "string", "pattern": r"^a\:\-$"}
HIVE = {"$defs": {"Hive": obj(name=STRING)}}
DRAFT_4, DRAFT_7 = ({"$schema": f"http://json-schema.org/draft-0{number}/schema#"} for number in (4, 7))
OBJECTS = {
    "true": obj(a=True),
    "false": obj(a=False),
    "nested true": obj(a=obj(b=True)),
    "escape": obj(a=ESCAPED),
    "escape in a key": obj() | {"patternProperties": {r"^x\-": STRING}},
    "escape in names": obj() | {"propertyNames": ESCAPED},
    "escape in a definition": obj(a={"$ref": "#/$defs/A"}) | {"$defs": {"A": ESCAPED}},
    "escape in an unused definition": obj() | {"$defs": {"A": ESCAPED}},
    "escape in a tuple": obj(a={"type": "array", "prefixItems": [ESCAPED]}),
    "flag": obj(a={"type": "string", "pattern": "(?i)a"}),
    "posix class": obj(a={"type": "string", "pattern": "[[:alpha:]]"}),
    "named group": obj(a={"type": "string", "pattern": "(?P<a>b)"}),
    "draft 7": DRAFT_7 | obj(a={"type": "array", "items": [STRING]}) | {"dependencies": {"a": ["b"]}},
    "draft 4": DRAFT_4 | obj(a=INTEGER | {"minimum": 1, "exclusiveMinimum": True}) | {"id": "urn:hive"},
    "nullable": obj(a={"$ref": "#/$defs/Hive", "nullable": True}) | HIVE,
    "not nullable": obj(a={"type": ["string", "null"], "nullable": False}),
    "empty enum": obj(a={"enum": []}),
    "async": obj(a=STRING | {"$async": True}),
    "format bound": obj(a=STRING | {"formatMinimum": "2020"}),
    "one id twice": obj(a=STRING | {"$id": "x"}, b=INTEGER | {"$id": "x"}),
    "anchor": obj(a=STRING | {"$anchor": "x"}, b={"$ref": "#x"}),
    "recursion": obj(a={"$ref": "#"}),
}
OTHER_ROOTS = {
    "list": {"type": "array", "items": STRING},
    "anything": {},
    "untyped": {"properties": {"a": STRING}},
    "type list": {"type": ["object"]},
    "or null": {"type": ["object", "null"]},
    "reference": {"$ref": "#/$defs/Hive"} | HIVE,
    "union": {"oneOf": [obj("a", a=STRING), obj("b", b=STRING)]},
}
FIELDS = [
    *({key: None} for key in ("_meta", "icons", "execution")),
    *({"annotations": {"title": value}} for value in (3, None)),
    *({"execution": {"taskSupport": value}} for value in ("maybe", None, "optional")),
    *({"icons": [{"src": "data:,"} | more]} for more in ({"sizes": "any"}, {"sizes": [4]}, {"theme": "x"}, {})),
    {"icons": [{"src": "data:,", "mimeType": None}]},
]


def test_every_real_catalog_is_listed(corpus, here):
    listings = {}
    for name in sorted(catalogs().keys() - {"xero"}):  # Its references lead nowhere, so it does not build.
        run("import", corpus / f"catalogs/{name}.json", "--into", name)
        write(f"{name}/targets.yaml", {"targets": {"mcp": {"api": "mcp", "clients": list(SDKS)}}})
        result = check_catalog(open_catalog(here / name))
        assert [finding.message for finding in result.findings if finding.severity == "error"] == []
        listings[name] = result.compiled[0].payload.body
    assert len(listings) == 58
    assert {name: errors for name, errors in refusals(listings).items() if errors} == {}


def test_odd_schemas_are_listed_and_odd_fields_carry_a_warning_that_names_the_client():
    entries = {f"arguments: {name}": {"parameters": schema} for name, schema in OBJECTS.items()}
    entries |= {f"result: {name}": {"returns": schema} for name, schema in (OBJECTS | OTHER_ROOTS).items()}
    entries |= {json.dumps(fields): {"mcp": fields} for fields in FIELDS if None not in fields.values()}
    builds = {name: built(entry) for name, entry in entries.items()}
    refused = refusals({name: {"tools": [listing]} for name, (listing, _) in builds.items()})
    assert any(refused.values())
    for name, (_, said) in builds.items():
        assert "mcp" in entries[name] or not refused[name], name
        text = " ".join(text for finding in said for text in (finding.message, *finding.notes))
        assert [client for client in refused[name] if clients()[client].title not in text] == [], name


def test_a_list_is_said_to_be_refused_exactly_where_it_is(here):
    tools = {f"arguments: {name}": tool(inputSchema=schema) for name, schema in OBJECTS.items()}
    tools |= {f"result: {name}": tool(outputSchema=schema) for name, schema in (OBJECTS | OTHER_ROOTS).items()}
    nulls = [{key: None} for key in ("title", "description", "annotations", "outputSchema")]
    tools |= {json.dumps(fields): tool(**fields) for fields in FIELDS + nulls}
    refused = refusals({name: {"tools": [each]} for name, each in tools.items()})
    for name, each in tools.items():
        predicted = {sdk for sdk in SDKS if any("whole list" in said["message"] for said in findings([each], sdk))}
        assert predicted == refused[name].keys(), name
