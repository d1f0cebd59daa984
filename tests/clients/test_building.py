"""What an `mcp` target rewrites, leaves out and stops at."""

import pytest
from jsonschema import Draft7Validator, Draft202012Validator

from tests.clients.support import built, tool
from tests.support import INTEGER, STRING, levels, obj, run, write

DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
LIST = {"type": "array", "items": STRING}
HIVE = {"$defs": {"Hive": obj(name=STRING)}}


def keyed(**patterns):
    return {"type": "object", "patternProperties": patterns}


@pytest.mark.parametrize(("key", "field"), [("parameters", "inputSchema"), ("returns", "outputSchema")])
@pytest.mark.parametrize(
    ("written", "listed"),
    [
        (obj(a=True, b=False, c=obj(d=True)), obj(a={}, b={"not": {}}, c=obj(d={}))),
        (obj(a=STRING | {"pattern": r"^a\:\d\-[\_\-]$"}), obj(a=STRING | {"pattern": r"^a:\d-[_\-]$"})),
        (keyed(**{r"^x\-": STRING}), keyed(**{"^x-": STRING})),
        (keyed(**{r"x\-": STRING, "x-": {"maxLength": 3}}), keyed(**{"x-": {"allOf": [STRING, {"maxLength": 3}]}})),
        (obj(a={"enum": [1, True, 1]}), obj(a={"enum": [1, True]})),
    ],
)
def test_exact_rewrites_on_both_sides(key, field, written, listed):
    listing, findings = built({key: written})
    assert (listing[field], findings) == (listed, [])


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        (DRAFT_7 | obj(count=INTEGER), obj(count=INTEGER)),
        ({"$ref": "#/$defs/Hive"} | HIVE, {"type": "object", "$ref": "#/$defs/Hive"} | HIVE),
        ({"anyOf": [obj(a=STRING), obj(b=STRING)]}, {"type": "object", "anyOf": [obj(a=STRING), obj(b=STRING)]}),
        (obj(id=STRING | {"id": "x"}), obj(id=STRING)),
        (obj(a={"anyOf": [STRING], "nullable": True}), obj(a={"anyOf": [STRING, {"type": "null"}]})),
    ],
)
def test_exact_rewrites_of_a_result(written, listed):
    listing, findings = built({"returns": written})
    assert listing["outputSchema"] == listed
    assert "unportable-schema" not in [finding.rule for finding in findings]


def test_a_draft_7_result_takes_the_same_values():
    pair = {"type": "array", "items": [STRING, INTEGER], "additionalItems": False}
    for properties in (obj(pair=pair, a=STRING, b=STRING), obj(a=STRING, b=STRING)):
        written = DRAFT_7 | properties | {"dependencies": {"a": ["b"]}}
        listed = built({"returns": written})[0]["outputSchema"]
        assert "draft-07" not in str(listed)
        for value in ({"a": ""}, {"a": "", "b": ""}, {"pair": ["", 1]}, {"pair": [1]}, {"pair": ["", 1, 2]}):
            assert Draft202012Validator(listed).is_valid(value) == Draft7Validator(written).is_valid(value), value


def test_a_rewrite_never_breaks_a_reference():
    written = keyed(**{r"x\:": STRING}) | obj(a={"$ref": "#/patternProperties/x%5C:"})
    listing, findings = built({"parameters": written})
    assert (listing["inputSchema"], levels(findings)) == (written, [("unportable-schema", "warning")])


@pytest.mark.parametrize(
    "result", [LIST, {"anyOf": [obj(a=STRING), STRING]}, obj(a=STRING | {"pattern": "(?i)a"})], ids=str
)
def test_a_result_that_would_sink_the_list(result):
    listing, (finding,) = built({"returns": result})
    assert "outputSchema" not in listing
    assert (finding.severity, "the TypeScript SDK 1" in finding.message) == ("warning", True)
    assert "without `outputSchema`" in finding.help
    assert levels(built({"returns": result}, clients=["typescript-sdk-1"])[1]) == [("unportable-schema", "error")]
    listing, findings = built({"returns": result}, clients=["windsurf"])
    assert (listing["outputSchema"], findings) == (result, [])


def hints(read_only, destructive, open_world):
    stated = {"readOnlyHint": read_only, "destructiveHint": destructive, "openWorldHint": open_world}
    return {hint: value for hint, value in stated.items() if value is not None}


@pytest.mark.parametrize(
    ("effect", "own", "usual", "for_the_portal"),
    [
        ("read", {}, hints(True, False, True), None),
        ("write", {"openWorldHint": False}, hints(False, False, False), None),
        ("destructive", {}, hints(False, True, True), None),
        (None, {"openWorldHint": False}, hints(False, True, False), None),
        ("write", {"destructiveHint": None}, hints(False, None, True), hints(False, True, True)),
        (None, {}, None, hints(False, True, True)),
    ],
)
def test_hints_are_written_out(effect, own, usual, for_the_portal):
    entry = ({"effect": effect} if effect else {}) | ({"mcp": {"annotations": own}} if own else {})
    assert built(entry)[0].get("annotations") == usual
    listing, findings = built(entry, clients=["openai-plugins"])
    assert (listing["annotations"], findings) == (for_the_portal or usual, [])


@pytest.mark.parametrize(("effect", "own"), [("write", {"readOnlyHint": True}), ("read", {"destructiveHint": True})])
def test_a_hint_against_the_effect(effect, own):
    _, findings = built({"effect": effect, "mcp": {"annotations": own}})
    assert levels(findings) == [("contradictory-hints", "warning")]


@pytest.mark.parametrize("annotations", [hints(True, None, False), hints(None, True, None), hints(None, False, None)])
def test_an_imported_list_builds_with_every_hint(annotations, here):
    run("import", write("tools.json", {"tools": [tool(annotations=annotations)]}))
    write("catalog/targets.yaml", {"targets": {"server": {"api": "mcp"}}})
    run("build")
    run("check", "--api", "mcp", "--client", "openai-plugins", "payloads/server.json")


def test_a_targets_server_name_is_measured():
    assert built({}, server_name="a" * 47)[1] == []
    assert levels(built({}, server_name="a" * 51, clients=["cursor"])[1]) == [("unportable-name", "error")]
