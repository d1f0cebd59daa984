import json
from pathlib import Path

import pytest

from tests.importer.support import BARE, MCP, SCHEMA, written
from tests.support import ROOT, TARGETS, many, run, run_json, spec, with_hints_written_out, write
from toolcat import load

UPPER = BARE | {"parameters": {"type": "OBJECT", "properties": {"title": {"type": "STRING"}}, "required": ["title"]}}


@pytest.mark.parametrize(
    "source",
    [
        {"tools": [MCP]},
        [MCP],
        MCP,
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP | {"annotations": None}]}},
        [BARE],
        [UPPER],
        {"functions": [BARE], "messages": []},
        [{"type": "function", "function": BARE}],
        {"model": "gpt-5.6-terra", "input": "Hi", "tools": [{"type": "function", **BARE, "strict": False}]},
        {"model": "claude-sonnet-5", "tools": [{"name": "find", "description": "Find.", "input_schema": SCHEMA}]},
        {"contents": [], "tools": [{"function_declarations": [UPPER]}]},
        {"functionDeclarations": [UPPER]},
        {
            "toolConfig": {
                "tools": [{"toolSpec": {"name": "find", "description": "Find.", "inputSchema": {"json": SCHEMA}}}]
            }
        },
    ],
)
def test_every_shape_gives_the_same_tool(source, here):
    run("import", write("books.json", source))
    assert written()["tools"] == {"find": {"description": "Find.", "parameters": SCHEMA}}
    assert written()["groups"]["books"]["tools"] == ["find"]
    run("build")


@pytest.mark.parametrize("target", ["openai", "claude", "local"])
def test_a_built_payload_comes_back_with_its_own_target(target, here):
    original = json.loads((ROOT / f"payloads/{target}.json").read_bytes())
    run("import", ROOT / f"payloads/{target}.json")
    run("build")
    (name,) = written()["targets"]
    assert json.loads(Path(f"payloads/{name}.json").read_bytes()) == original


@pytest.mark.parametrize("name", ["openai", "claude", "gemini", "interactions", "bedrock"])
def test_settings_come_back(name, here):
    builtins = {
        "openai": [{"type": "web_search"}],
        "gemini": [{"googleSearch": {}}],
        "interactions": [{"type": "url_context"}],
    }
    settings = {"tool_choice": {"tool": "thing_001"}, "builtin_tools": builtins.get(name, [])}
    settings |= {"cache": "1h"} if name in ("claude", "bedrock") else {}
    run("build", write("c.yaml", spec(many(24), (name, settings))))
    run("import", f"payloads/{name}.json", "--api", TARGETS[name]["api"])
    run("build", "--out", "again")
    assert Path(f"again/{name}.json").read_bytes() == Path(f"payloads/{name}.json").read_bytes()


@pytest.mark.parametrize("read_only", [True, False, None])
@pytest.mark.parametrize("destructive", [True, False, None])
def test_mcp_hints_become_an_effect_and_come_back(read_only, destructive, here):
    hints = {
        key: value
        for key, value in (("readOnlyHint", read_only), ("destructiveHint", destructive))
        if value is not None
    }
    tool = MCP | {"annotations": hints, "title": "Find", "_meta": {"a/b": 1}, "outputSchema": SCHEMA, "vendor": [1]}
    run("import", write("a.json", [tool]))
    effect = "read" if read_only else "destructive" if destructive else "write" if hints else None
    assert written()["tools"]["find"].get("effect") == effect
    write("catalog/targets.yaml", {"targets": {"mcp": TARGETS["mcp"]}})
    run("build")
    assert json.loads(Path("payloads/mcp.json").read_bytes())["tools"] == [with_hints_written_out(tool)]


def test_a_clash_offers_a_prefix_that_works(here):
    files = write("a.json", [MCP]), write("b.json", [MCP | {"description": "Other."}])
    message = run("import", *files, status=1).stderr
    assert not Path("catalog").exists()
    run("import", *files, *message.split()[-2:])
    assert list(load().tools) == ["b_find", "find"]


def test_nothing_is_overwritten_and_a_catalog_can_grow(here):
    write("catalog/targets.yaml", "# Mine.\n")
    assert "would be overwritten" in run("import", write("a.json", [MCP]), status=2).stderr
    assert [path.read_text() for path in Path("catalog").iterdir()] == ["# Mine.\n"]
    run("init", "grown")
    run("import", "a.json", "--into", "grown")
    assert "find" in load("grown").tools
    run("import", "a.json", "--into", "grown", status=1)


@pytest.mark.parametrize("groups", [{"../x": {"description": "X.", "tools": ["find"]}}, {"g": ["find"]}, ["g"], "a: ["])
def test_a_bad_groups_file_writes_nothing(groups, here):
    result = run("import", write("a.json", [MCP]), "--groups", write("groups.yaml", groups), status=1)
    assert result.stderr.startswith("error: groups.yaml:1: ")
    assert sorted(path.name for path in here.iterdir()) == ["a.json", "groups.yaml"]


@pytest.mark.parametrize(
    "source", ["", "{", "[]", "[1]", '{"tools": []}', '{"name": "x", "version": "1"}', '{"error": {"message": "no"}}']
)
def test_a_file_without_tools_is_refused(source, here):
    assert run("import", write("a.json", source), status=1).stderr.startswith("error: a.json:1:")


def test_settings_that_are_not_carried_over_are_announced(here):
    limited = {"type": "allowed_tools", "mode": "required", "tools": [{"type": "function", "name": "other"}]}
    second = {"tools": [{"type": "function", "name": "other"}, {"type": "web_search"}], "tool_choice": limited}
    notes = run("import", write("a.json", [{"type": "function", **BARE}]), write("b.json", second)).stderr
    assert "limited to `other`" in notes and "web_search" in notes


def test_a_large_list_gets_groups_by_noun_with_drafts_to_review(here):
    names = [
        f"acme_{verb}_{noun}"
        for noun in ("invoice", "user", "ticket")
        for verb in ("get", "list", "create", "update", "delete", "search", "close", "copy")
    ]
    run("import", write("acme.json", [MCP | {"name": name, "description": f"{name}. " * 9} for name in names]))
    assert "# TODO: review" in Path("catalog/acme_invoices.yaml").read_text()
    assert [finding["rule"] for finding in run_json("check")["findings"]] == ["unreviewed-draft"]


def test_init_gives_a_clean_catalog_once(here):
    assert "id: toolcat-check" in run("init").stdout
    assert run_json("check", "--show", "info") == {"findings": []}
    schema = Path("catalog/orders.yaml").read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    assert Path("catalog", schema).read_bytes() == (ROOT / "schemas/catalog.schema.json").read_bytes()
    run("init", status=2)
