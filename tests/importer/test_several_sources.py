import shlex
from pathlib import Path

import pytest

from tests.importer.support import BARE, tool, written
from tests.support import STRING, obj, run, run_json, write


def prefixed(text, **fields):
    tools = [tool("helper", text, **fields), tool("get_user"), tool("get_user_by_id"), tool("search")]
    notes = run("import", write("a.json", tools), "--prefix", "a=a_").stderr
    return written()["tools"]["a_helper"], notes


@pytest.mark.parametrize(
    "text",
    [
        "Call @get_user first, or @get_user_by_id.",
        "Not get_users, my_get_user or get_user-like ones, but @get_user/@get_user_by_id.",
        "먼저 @get_user를 부르세요.",
        "Use `@search`, the @search tool, the '@search' tool or @search(query).",
    ],
)
def test_a_plain_reference_follows_the_prefix(text, here):
    schema = obj(default=STRING | {"description": text.replace("@", "")})
    helper, notes = prefixed(text.replace("@", ""), inputSchema=schema)
    assert helper["description"] == helper["parameters"]["properties"]["default"]["description"]
    assert (helper["description"], notes) == (text.replace("@", "a_"), "")


@pytest.mark.parametrize(
    ("text", "schema", "name"),
    [
        ("Use search to find one.", obj(), "search"),
        ("Not a search tool.", obj(), "search"),
        ("Like db.search() does.", obj(), "search"),
        ("Set `search` to filter.", obj(search=STRING), "search"),
        ("See https://a.example/docs/get_user or get_user.py.", obj(), "get_user"),
        ("Runs a step.", obj(step={"enum": ["get_user"]}), "get_user"),
    ],
)
def test_a_doubtful_reference_is_kept_and_reported(text, schema, name, here):
    helper, notes = prefixed(text, inputSchema=schema)
    assert helper["description"] == text and helper.get("parameters", obj()) == schema
    assert f"`{name}` is now `a_{name}`; check whether it is meant in `a_helper`" in notes


def test_namespaces_and_given_groups_follow_the_prefix(here):
    members = [{"type": "function", **BARE, "name": "get_user"}]
    source = write("a.json", [{"type": "namespace", "name": "crm", "description": "Has get_user.", "tools": members}])
    expected = {"description": "Has a_get_user.", "tools": ["a_get_user"]}
    run("import", source, "--prefix", "a=a_")
    assert written()["groups"] == {"a_crm": expected}
    groups = write("g.json", {"mine": {"description": "Has get_user.", "tools": ["get_user"]}})
    run("import", source, "--prefix", "a=a_", "--groups", groups, "--into", "given")
    assert written("given")["groups"] == {"mine": expected}


def test_identical_tools_merge(here):
    reordered = dict(reversed(tool("ping").items()))
    files = write("a.json", [tool("ping"), tool("ping")]), write("b.json", [reordered, tool("pong")])
    assert "b.json: merged 1 tool with an identical earlier one: `ping`" in run("import", *files).stderr
    run("import", write("c.json", [tool("pong"), tool("pang")]))
    groups = {name: group["tools"] for name, group in written()["groups"].items()}
    assert groups == {"a": ["ping"], "b": ["pong"], "c": ["pang"]}
    run("check")


def test_every_clash_is_reported_at_once_with_prefixes_that_work(here):
    run("import", write("old.json", [tool("w", "Old.")]))
    names = {"a.json": "xy", "b/tools.json": "xzw", "c/tools.json": "xyz"}
    files = [write(file, [tool(name, file) for name in own]) for file, own in names.items()]
    clashes, _, options = run("import", *files, status=1).stderr.partition(
        "; nothing was written; to keep them all, add"
    )
    assert clashes.split("; ") == [
        "error: a.json, b/tools.json and c/tools.json differ on `x`",
        "catalog and b/tools.json differ on `w`",
        "a.json and c/tools.json differ on `y`",
        "b/tools.json and c/tools.json differ on `z`",
    ]
    run("import", *files, *shlex.split(options))
    assert len(written()["tools"]) == 9


def test_groups_that_name_absent_tools_are_fitted(here):
    groups = {
        "users": {"description": "Users.", "tools": ["get_user", "list_userz"]},
        "again": {"description": "Users again.", "tools": ["get_user"]},
        "gone": {"description": "Gone.", "tools": ["drop_all"]},
    }
    source = write("a.json", [tool("get_user"), tool("list_users")])
    notes = run("import", source, "--groups", write("g.json", groups)).stderr
    assert notes.replace("note: `--groups`: ", "").splitlines() == [
        "left out 2 names that no tool has: `list_userz` and `drop_all`",
        "by `list_userz`, did you mean `list_users`?",
        "left `get_user` out of `again`, since a tool is in one group only",
        "left out 2 groups with no tools: `again` and `gone`",
        "groups were drafted for 1 tool that it does not list",
    ]
    assert sorted(path.stem for path in Path("catalog").iterdir()) == ["a", "targets", "users"]
    assert {finding["rule"] for finding in run_json("check")["findings"]} <= {"duplicate-description"}


def test_a_tool_in_two_groups_is_said_at_import(here):
    groups = write("g.json", {name: {"description": "Users.", "tools": ["get_user"]} for name in "xy"})
    assert (
        "several groups list `get_user`"
        in run("import", write("a.json", [tool("get_user")]), "--groups", groups).stderr
    )


@pytest.mark.parametrize("groups", ["github", "azure"])
def test_real_groups_for_other_tools_leave_a_catalog_that_checks(groups, corpus, here):
    source = corpus / "catalogs/github-default-toolsets.json"
    assert "that no tool has" in run("import", source, "--groups", corpus / f"groups/{groups}.json").stderr
    run("check")
