"""What `check --api mcp` says of a server's own list."""

import json
import subprocess
import sys

import pytest

from tests.clients.support import HINTS, findings, levels, tool
from tests.support import INTEGER, ROOT, STRING, found, obj, run, run_json, spec, write
from toolcat.facts import clients as facts
from toolcat.facts.tables import FactError, table

pytestmark = pytest.mark.usefixtures("here")

DRAFT_4, DRAFT_7 = ({"$schema": f"http://json-schema.org/draft-0{number}/schema#"} for number in (4, 7))
ESCAPED = obj(yard={"type": "string", "pattern": r"^yard\:[0-9]+$"})
OLD_BOUND = DRAFT_4 | obj(count={"type": "integer", "minimum": 0, "exclusiveMinimum": True})
SCHEMA, NAME, FIELD = "unportable-schema", "unportable-name", "unportable-field"
LIMIT, HINT = "client-limit-exceeded", "missing-annotation"


def several(count):
    return [tool(f"tool_{index}") for index in range(count)]


# A list, its rule, a client that minds it, and the levels without `--client` and with that one.
CASES = [
    ([tool(inputSchema=obj(extra=True))], SCHEMA, "typescript-sdk-1", "warning", "error"),
    ([tool(outputSchema=obj(extra=False))], SCHEMA, "typescript-sdk-1", "warning", "error"),
    ([tool(inputSchema=obj(extra=True))], SCHEMA, "cursor", "warning", "warning"),
    ([tool(outputSchema={"type": "array", "items": STRING})], SCHEMA, "typescript-sdk-2", "warning", "error"),
    ([tool(outputSchema={})], SCHEMA, "python-sdk", "warning", "error"),
    ([tool(outputSchema=DRAFT_7 | obj(count=INTEGER))], SCHEMA, "claude-code", "warning", "warning"),
    ([tool(outputSchema=DRAFT_4 | obj(count=INTEGER))], SCHEMA, "typescript-sdk-2", "warning", "error"),
    ([tool(outputSchema=ESCAPED)], SCHEMA, "typescript-sdk-1", "warning", "error"),
    ([tool(outputSchema=obj(count={"nullable": True}))], SCHEMA, "typescript-sdk-1", "warning", "error"),
    ([tool(inputSchema=ESCAPED)], SCHEMA, "langchain-js", "warning", "error"),
    ([tool(inputSchema=ESCAPED)], SCHEMA, "vscode", "warning", "warning"),
    ([tool(inputSchema=obj() | {"patternProperties": {r"^x\-": STRING}})], SCHEMA, "langchain-js", "warning", "error"),
    ([tool(inputSchema=OLD_BOUND)], SCHEMA, "vscode", "warning", "error"),
    ([tool(inputSchema=obj(yard=STRING | {"enum": ["a", "a"]}))], SCHEMA, "vscode", "warning", "error"),
    ([tool(inputSchema=obj(yards={"type": "array"}))], SCHEMA, "vscode", "warning", "warning"),
    ([tool(inputSchema=obj(a=STRING) | {"anyOf": [obj("a", a=STRING)]})], SCHEMA, "claude-code", "warning", "warning"),
    ([tool(inputSchema=obj() | {"additionalProperties": STRING})], SCHEMA, "gemini-cli", "info", "warning"),
    ([tool(outputSchema=None)], FIELD, "typescript-sdk-2", "warning", "error"),
    ([tool(icons=[{"src": "data:,", "sizes": "48x48"}])], FIELD, "python-sdk", "warning", "error"),
    ([tool(execution={"taskSupport": "maybe"})], FIELD, "typescript-sdk-1", "warning", "error"),
    ([tool("a" * 60)], NAME, "cursor", "warning", "error"),
    ([tool("a" * 59)], NAME, "cursor", "warning", "warning"),
    ([tool("a" * 65)], NAME, "anthropic-directory", "warning", "error"),
    ([tool("hives.list")], NAME, "vscode", "info", "warning"),
    (several(129), LIMIT, "vscode", "warning", "error"),
    (several(101), LIMIT, "windsurf", "warning", "warning"),
    (several(41), LIMIT, "cursor", "info", "warning"),
    ([tool(description="a" * 2049)], LIMIT, "claude-code", "warning", "warning"),
    ([tool(_meta={"anthropic/maxResultSizeChars": 500_001})], LIMIT, "claude-code", "warning", "warning"),
    ([tool(annotations={"readOnlyHint": True, "openWorldHint": False})], HINT, "openai-plugins", "warning", "error"),
    ([tool(annotations={})], HINT, "openai-plugins", "info", "error"),
    ([tool(annotations={})], HINT, "anthropic-directory", "info", "error"),
    ([tool(title="")], HINT, "anthropic-directory", "info", "error"),
]


@pytest.mark.parametrize(("tools", "rule", "client", "unnamed", "named"), CASES)
def test_a_fault_counts_for_the_clients_that_mind_it(tools, rule, client, unnamed, named):
    assert levels(tools) == [(rule, unnamed)]
    (finding,) = findings(tools, client)
    assert (finding["rule"], finding["severity"]) == (rule, named)
    assert facts.clients()[client].title in finding["message"]
    assert levels(tools, "codex" if rule == LIMIT else "windsurf") == []


@pytest.mark.parametrize(
    "tools",
    [
        several(40),
        [tool(description="a" * 2048, _meta={"anthropic/maxResultSizeChars": 500_000})],
        [tool(inputSchema=DRAFT_7 | obj(inner=obj(extra=True), code={"type": "string", "pattern": r"^[\w\-]\.$"}))],
        [tool(outputSchema=obj(id=STRING | {"nullable": True}) | {"$defs": {"Unused": ESCAPED}})],
        [tool(icons=[{"src": "data:,", "sizes": ["any"], "theme": "dark"}], execution={"taskSupport": "optional"})],
        [tool("a" * 51)],
    ],
)
def test_what_every_client_takes_gives_nothing(tools):
    assert levels(tools, *facts.clients(), server="apiary") == []


@pytest.mark.parametrize(
    ("client", "server", "longest"),
    [
        ("claude-code", "apiary", 51),
        ("codex", "apiary", 51),
        ("gemini-cli", "apiary", 52),
        ("vscode", "apiary", 53),
        ("vscode", "an-apiary-with-a-long-name", 46),
        ("cursor", "apiary", 54),
    ],
)
def test_a_name_is_measured_with_the_clients_prefix(client, server, longest):
    assert findings([tool("a" * longest)], client, server=server) == []
    (finding,) = findings([tool("a" * (longest + 2))], client, server=server)
    assert finding["help"].startswith("shorten this name by 2")


@pytest.mark.parametrize(
    ("client", "first", "second", "level"),
    [
        ("vscode", "hives.list", "hives_list", "error"),
        ("claude-code", "hives.list", "hives_list", "error"),
        ("gemini-cli", "hives.list", "hives_list", None),
        ("codex", "hives.list", "hives_list", None),
        ("vscode", "a" * 53 + "x", "a" * 53 + "y", "error"),
        ("vscode", "a" * 52 + "x", "a" * 52 + "y", None),
        ("gemini-cli", "a" * 53 + "x", "a" * 53 + "y", None),
        ("gemini-cli", "a" * 25 + "x" + "a" * 30, "a" * 25 + "y" + "a" * 30, "error"),
    ],
)
def test_two_names_become_one(client, first, second, level):
    said = findings([tool(first), tool(second)], client, server="apiary")
    assert [each["severity"] for each in said if "become one name" in each["message"]] == ([level] if level else [])


def test_a_collision_that_depends_on_an_unknown_server_name_is_a_warning():
    said = findings([tool("a" * 50 + "x"), tool("a" * 50 + "y")], "vscode")
    assert [each["severity"] for each in said if "become one name" in each["message"]] == ["warning"]


def test_an_underscore_in_the_servers_name():
    assert levels([tool()], "gemini-cli", server="bee_yard") == [(NAME, "warning")]


def test_a_null_cursor():
    write("tools.json", {"jsonrpc": "2.0", "id": 1, "result": {"tools": [tool()], "nextCursor": None}})
    assert "`nextCursor` is null" in run("check", "--api", "mcp", "tools.json").output


def test_hints_that_contradict_each_other():
    assert levels([tool(annotations=HINTS | {"destructiveHint": True})]) == [("contradictory-hints", "warning")]


@pytest.mark.parametrize("ref", ["#/$defs/Hive", "hive.json", "#/properties/hive"])
def test_a_dangling_reference_in_a_result_is_an_error_for_any_client(ref):
    assert levels([tool(outputSchema=obj(hive={"$ref": ref}))], "windsurf") == [("dangling-ref", "error")]


def test_a_reference_by_id_in_a_result_is_followed():
    result = obj(hive={"$ref": "urn:hive"}) | {"$defs": {"Hive": {"$id": "urn:hive", "type": "string"}}}
    assert levels([tool(outputSchema=result)]) == []


def test_an_invalid_schema_is_reported_once():
    assert levels([tool(inputSchema=obj(a={"type": "str"}))]) == [("invalid-schema", "error")]


def test_what_repeats_is_folded():
    tools = [tool(f"tool_{index}", inputSchema=obj(extra=True)) for index in range(30)]
    assert len(findings(tools[:3])) == 3
    (finding,) = findings(tools)
    assert finding["message"].endswith("the same holds for 29 more tools")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--api", "mcp", "--client", "vs-code"], "did you mean `vscode`?"),
        (["--api", "mcp", "--server-name", ""], "is empty"),
        (["--api", "anthropic", "--client", "vscode"], "go with `--api mcp`"),
        (["--server-name", "apiary"], "go with `--api mcp`"),
    ],
)
def test_a_wrong_option(options, said):
    write("tools.json", [tool()])
    assert said in run("check", *options, "tools.json", status=2).output


@pytest.mark.parametrize(
    ("target", "rule"),
    [
        (("mcp", {"clients": ["vs-code"]}), "invalid-value"),
        (("mcp", {"clients": []}), "invalid-value"),
        (("claude", {"clients": ["vscode"]}), "unsupported-setting"),
        (("claude", {"server_name": "apiary"}), "unsupported-setting"),
    ],
)
def test_a_wrong_setting(target, rule):
    assert [(each.rule, each.severity) for each in found(spec({"ping": {}}, target))] == [(rule, "error")]


CLOSED = obj("count", count=INTEGER) | {"additionalProperties": False}
GROWN = CLOSED | {"properties": {"count": INTEGER, "audit_id": STRING}}


@pytest.mark.parametrize(
    ("after", "breaks"),
    [
        ([tool(outputSchema=GROWN)], ["result-added"]),
        ([tool("hives", outputSchema=CLOSED)], ["tool-renamed"]),
        ([tool(outputSchema=CLOSED), tool("hives")], []),
    ],
)
def test_a_change_that_breaks_clients_is_found_in_lists_and_in_their_imports(after, breaks):
    for name, tools in (("old", [tool(outputSchema=CLOSED)]), ("new", after)):
        run("import", write(f"{name}.json", {"tools": tools}), "--into", name)
    for arguments in (("new", "--base", "old"), ("--api", "mcp", "old.json", "new.json")):
        changes = run_json("diff", *arguments, status=len(breaks))["changes"]
        assert [change["kind"] for change in changes if change["breaking"]] == breaks


def test_the_format_and_the_manual_list_every_client():
    schema = json.loads((ROOT / "schemas/catalog.schema.json").read_bytes())
    assert schema["$defs"]["target"]["properties"]["clients"]["items"]["enum"] == list(facts.clients())
    assert all(f"| `{name}` |" in (ROOT / "docs/mcp.md").read_text("utf-8") for name in facts.clients())


@pytest.mark.parametrize(
    "faults",
    [
        {"long-nmae": {"source": "cursor", "does": "fails"}},
        {"long-name": {"source": "cursor", "does": "fails"}},
        {"no-title": {"source": "cusror", "does": "fails"}},
        {"no-title": {"source": "cursor", "does": "fails", "refuse": True}},
    ],
)
def test_a_misspelt_fact_fails_at_load(faults, monkeypatch):
    misspelt = table("clients") | {"clients": {"toy": {"title": "Toy", "faults": faults}}}
    monkeypatch.setattr(facts, "table", lambda _: misspelt)
    with pytest.raises(FactError, match=r"clients\.yaml: toy"):
        facts.clients.__wrapped__()


def test_the_facts_are_loaded_only_for_mcp():
    code = "import toolcat; toolcat.check(); from toolcat.facts.clients import clients; print(clients.cache_info()[3])"
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert result.stdout == "0\n"
