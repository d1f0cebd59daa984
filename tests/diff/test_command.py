import json
from pathlib import Path

import pytest

from tests.support import STRING, commit_all, git, many, obj, run, run_json, spec, write

OLD, NEW = spec({"a": {}, "b": {"parameters": obj(x=STRING)}}, "openai"), spec({"b": {}}, "openai")


@pytest.fixture
def repository(here):
    write("catalog/deep/한글 name.yaml", OLD)
    commit_all()
    write("catalog/deep/한글 name.yaml", NEW)
    return here


def test_a_git_revision_is_read_without_touching_the_work_tree(repository):
    status = git("status", "--porcelain")
    changes = run_json("diff", "--base", "main", status=1)["changes"]
    assert [(change["tool"], change["kind"]) for change in changes] == [
        ("a", "tool-removed"),
        ("b", "parameter-removed"),
    ]
    assert git("status", "--porcelain") == status


@pytest.mark.parametrize(
    ("options", "status"), [(["--allow", "a"], 1), (["--allow", "a", "--allow", "b"], 0), (["--allow-breaking"], 0)]
)
def test_a_break_can_be_allowed(options, status, repository):
    assert "allowed" in run("diff", "--base", "HEAD", *options, status=status).stdout


def test_from_a_subfolder_with_a_system_prompt_and_links(here, monkeypatch):
    write("app/prompt.txt", "Be brief.")
    write("elsewhere/tools.yaml", {"tools": {"a": {}}})
    write("app/catalog/c.yaml", spec({"a": {}}, ("claude", {"system_prompt": "../prompt.txt"})) | {"tools": {}})
    Path("app/catalog/linked").symlink_to("../../elsewhere")
    commit_all()
    monkeypatch.chdir("app")
    assert run_json("diff", "--base", "HEAD")["changes"] == []
    write("prompt.txt", "Be thorough.")
    assert [change["kind"] for change in run_json("diff", "--base", "HEAD")["changes"]] == ["target-changed"]


def test_a_base_without_a_catalog_makes_everything_new(here):
    commit_all()
    write("catalog/c.yaml", OLD | {"rules": {}})
    result = run_json("diff", "--base", "HEAD")
    assert [change["kind"] for change in result["changes"]] == ["tool-added", "tool-added", "target-added"]
    assert result["targets"][0]["tokens_before"] == 0


@pytest.mark.parametrize("base", ["nowhere", "--output=x", ""])
def test_an_unknown_base(base, repository):
    assert "neither a git revision nor a catalog" in run("diff", f"--base={base}", status=2).stderr


def test_a_shallow_clone_gets_the_remedy(repository, monkeypatch):
    commit_all()
    git("clone", "-q", "--depth=1", repository.as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    assert "fetch-depth: 0" in run("diff", "--base", "HEAD~1", status=2).stderr


def test_markdown_stays_under_the_limit_for_a_comment(here):
    write("old.yaml", spec(many(1500, prefix="x" * 50) | many(400, words=80), "mcp"))
    write(
        "new.yaml",
        spec(
            {
                name: {"description": f"{name} " * 9} | {"parameters": tool["parameters"]}
                for name, tool in many(400).items()
            },
            "mcp",
        ),
    )
    text = run("diff", "new.yaml", "--base", "old.yaml", "--format", "markdown", status=1).stdout
    assert len(text.encode()) < 65536
    assert "1,500 breaking changes" in text and "### Worth a look" in text and "more; `toolcat diff`" in text


def test_a_folder_with_a_revisions_name_does_not_turn_the_gate_off(repository):
    Path("main").mkdir()
    run("diff", "--base", "main", status=1)
    write("main/c.yaml", NEW)
    assert "both a path and a git revision" in run("diff", "--base", "main", status=2).stderr
    run("diff", "--base", "./main")
    run("diff", "--base", "main^0", status=1)


def compared(old, new, *options, status):
    return run("diff", write("new.yaml", new), "--base", write("old.yaml", old), *options, status=status)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ([], 0),
        (["--fail-on", "tool-added,effect-raised"], 1),
        (["--fail-on", "effect-raised", "--allow", "a"], 0),
        (["--fail-on", "new-findings", "--allow-breaking"], 1),
        (["--fail-on", "tool-added"], 0),
        (["--fail-on", "effect-rised"], 2),
    ],
)
def test_fail_on(options, status, here):
    new = spec({"a": {"effect": "destructive", "description": "\u202e"}}, "mcp")
    compared(spec({"a": {"effect": "read"}}, "mcp"), new, *options, status=status)


@pytest.mark.parametrize(("options", "status"), [([], 1), (["--allow", "claude"], 0)])
def test_the_tool_that_starts_deferral_is_accepted_by_its_target(options, status, here):
    compared(spec(many(20), "claude"), spec(many(21), "claude"), *options, status=status)


def test_repeats_are_folded_but_not_in_json(here):
    old, new = (
        spec({name: {"parameters": obj(n=STRING | more)} for name in "abcde"}, "mcp") for more in ({}, {"minLength": 1})
    )
    assert compared(old, new, status=1).stdout.splitlines()[1:4] == [
        "  - 5 tools: the argument `n` now has `minLength: 1`",
        "    `a`, `b`, `c`, `d` and `e`",
        '    no longer valid in `a`: `{"n":""}`',
    ]
    changes = json.loads(compared(old, new, "--format", "json", status=1).stdout)["changes"]
    assert [(each["before"], each["after"], each["witness"]) for each in changes] == [
        (None, {"minLength": 1}, {"n": ""})
    ] * 5


def test_check_since_shows_only_what_the_base_lacks(here):
    write("catalog/c.yaml", "tools:\n  a: {description: A.}\n")
    commit_all()
    write("catalog/c.yaml", "\n\ntools:\n  a: {description: A.}\n")
    assert run_json("check", "--since", "HEAD") == {"findings": []}
    write("catalog/c.yaml", "tools:\n  b: {description: B.}\n  a: {description: A.}\n")
    assert [each["message"] for each in run_json("check", "--since", "HEAD", status=1)["findings"]] == [
        "`b` is in no group"
    ]
    write("catalog/c.yaml", "tools: [")
    commit_all()
    assert "without `--since`" in run("check", "--since", "HEAD", status=2).stderr


def request(*names, system="Be brief.", **schema):
    tools = [{"name": name, "description": "Does it.", "input_schema": obj(x=STRING | schema)} for name in names]
    return {"model": "claude-sonnet-5", "cache_control": {"type": "ephemeral"}, "system": system, "tools": tools}


@pytest.mark.parametrize(
    ("new", "kinds", "reason", "status"),
    [
        (request("a", "b"), [], "nothing in the prefix changed", 0),
        (request("b", "a"), [], "the tools are in another order: the tool `b` stands where the tool `a` did", 0),
        (request("a", "b", system="It is 9:05."), ["target-changed"], "the system prompt changed", 0),
        (request("a", "b", maxLength=3), ["parameter-narrowed"] * 2, "the tool `a` changed", 1),
        (request("a"), ["tool-removed"], "the tool `b` left the prefix", 1),
    ],
)
def test_two_requests(new, kinds, reason, status, here):
    result = run_json(
        "diff", "--api", "anthropic", write("a.json", request("a", "b")), write("b.json", new), status=status
    )
    assert ([each["kind"] for each in result["changes"]], result["targets"][0]["cache_reason"]) == (kinds, reason)


@pytest.mark.parametrize(
    "old", ["{", {"tools": [{"type": "function", "function": {"name": "a"}}]}, request("a", "a"), request("a", type=1)]
)
def test_a_request_that_cannot_be_read_whole_is_no_pass(old, here):
    run("diff", "--api", "anthropic", write("a.json", old), write("b.json", request("a")), status=2)


def test_a_changed_shared_schema_breaks_a_tool_whose_own_file_is_unchanged(here):
    write("catalog/tools.yaml", spec({"a": {"parameters": obj(x={"$ref": "#/schemas/Id"})}}, "openai"))
    write("catalog/schemas.yaml", {"schemas": {"Id": STRING}})
    commit_all()
    write("catalog/schemas.yaml", {"schemas": {"Id": STRING | {"maxLength": 3}}})
    changes = run_json("diff", "--base", "main", status=1)["changes"]
    assert [(change["tool"], change["kind"]) for change in changes] == [("a", "parameter-narrowed")]
