import gc
import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

import toolcat
from tests.support import (
    ROOT,
    STRING,
    commit_all,
    environment,
    found,
    git,
    many,
    needs,
    obj,
    process,
    run,
    run_json,
    spec,
    write,
)

BROKEN = ROOT / "examples/broken"
HOSTILE = "` <img src=x> [a](http://x.example) **b** @octocat |\n::error::boom ##[error] \x1b[31m\x9b\u202e"


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["check", "missing"], "does not exist"),
        (["check", BROKEN, "--target", "cluade"], "did you mean `claude`?"),
        (["check", BROKEN, "--model", "x"], "go with `--api`"),
        (["check", "--api", "anthropic"], "at least one file"),
        (["check", "--api", "anthropic", "missing.json"], "cannot read missing.json"),
        (["check", "--api", "anthropic", "--platform", "azure", ROOT / "payloads/claude.json"], "no platform `azure`"),
        (["explain", "ungrouped"], "did you mean `ungrouped-tool`?"),
    ],
)
def test_a_wrong_call_exits_2(arguments, says, here):
    assert says in run(*arguments, status=2).stderr


@pytest.mark.parametrize("command", ["check", "build", "tokens"])
@pytest.mark.parametrize(
    ("content", "says"),
    [(None, "holds no `.yaml`"), ("", "defines no tools"), ("a: [", "bad YAML"), ("7", "must be a mapping")],
)
def test_bad_input_exits_1_with_a_finding(command, content, says, here):
    Path("catalog").mkdir()
    if content is not None:
        write("catalog/c.yaml", content)
    assert says in run(command, status=1).stdout


def test_fail_on_and_show(here):
    write("catalog/c.yaml", spec({"a": {}}, ("claude", {"model": "claude-opus-4-5"}), ("chat", {"model": "qwen3"})))
    (finding,) = run_json("check")["findings"]
    assert (finding["rule"], finding["file"], finding["targets"]) == ("retired-model", "catalog/c.yaml", ["claude"])
    assert "2027-01-22" in finding["message"]
    assert len(run_json("check", "--show", "info", "--fail-on", "warning", status=1)["findings"]) == 2


def test_requests_are_checked_each_on_its_own_with_positions(here):
    write("a.json", '{"model": "claude-sonnet-5",\n "tools": [{"input_schema": {"type": "object"}, "name": "a.b"}]}')
    write("b.json", "[\n  {oops}]")
    findings = run_json("check", "--api", "anthropic", "a.json", "b.json", status=1)["findings"]
    assert [(f["rule"], f["file"], f["line"], f["column"]) for f in findings] == [
        ("invalid-name", "a.json", 2, 49),
        ("missing-description", "a.json", 2, 49),
        ("invalid-syntax", "b.json", 2, 4),
    ]


def test_a_link_loop_is_read_once_and_a_dead_link_is_named(here):
    write("catalog/deep/c.yaml", spec({"a": {}}))
    Path("catalog/deep/up").symlink_to("..")
    Path("catalog/again.yaml").symlink_to("deep/c.yaml")
    run("check")
    Path("catalog/self.yaml").symlink_to("self.yaml")
    assert "cannot read catalog/self.yaml" in run("check", status=2).stderr


def test_an_ascii_locale_and_no_colour_in_a_pipe():
    result = process("check", BROKEN, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert (result.returncode, result.stderr) == (1, b"")
    assert "종목".encode() in result.stdout and b"\x1b" not in result.stdout


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_colour, coloured):
    terminal, device = os.openpty()
    command = [sys.executable, "-m", "toolcat", "check", BROKEN, "--target", "claude"]
    subprocess.run(command, stdout=device, env=environment(NO_COLOR=no_colour, TERM="xterm"))
    assert (b"\x1b[" in os.read(terminal, 1000)) == coloured


def test_a_closed_pipe_is_quiet(here):
    write("c.yaml", {"tools": many(2000)})
    with subprocess.Popen(
        [sys.executable, "-m", "toolcat", "check", "c.yaml"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.parametrize("text", ["word " * 200_000, "a" * 1_000_000], ids=["words", "one-word"])
def test_a_description_of_a_megabyte_is_carried_whole(text, here):
    write("catalog/c.yaml", spec({"a": {"description": text}}, "openai"))
    run("build")
    assert json.loads(Path("payloads/openai.json").read_bytes())["tools"][0]["description"] == text
    assert run_json("tokens")["reports"][0]["tool_tokens"] > 100_000


@pytest.mark.parametrize("form", ["text", "json", "github", "gitlab", "sarif"])
def test_a_credential_is_never_shown(form, here):
    entry = '{type: mcp, server_url: "https://a.example?api_key=hunter2hunter2", headers: {X-Api-Key: hunter2hunter2}}'
    write("c.yaml", f"targets:\n  o: {{api: openai-responses, builtin_tools: [{entry}]}}\ntools: {{a: {{}}}}")
    output = run("check", "c.yaml", "--format", form, status=1).output
    assert "literal-credential" in output and "hunter2" not in output


def hostile_catalog(text):
    tool = {"description": text, "parameters": obj(**{text: STRING | {"enum": [text], "default": 1}})}
    return spec({"a": tool, text: {}}, ("claude", {"model": text}), groups={"g": {"description": text, "tools": ["a"]}})


@pytest.mark.parametrize(
    ("command", "form"),
    [
        *(("check", form) for form in ("text", "json", "github", "gitlab", "sarif")),
        ("diff", "gitlab"),
        *((command, form) for command in ("tokens", "diff") for form in ("text", "json", "markdown")),
    ],
)
def test_users_text_stays_text(command, form, here):
    write("old.yaml", hostile_catalog("old"))
    base = ["--base", "old.yaml"] if command == "diff" else []
    output = run(
        command, write("c.yaml", hostile_catalog(HOSTILE)), *base, "--format", form, status=int(command != "tokens")
    ).stdout
    assert "octocat" in output
    assert not any(text in output for text in ("\x1b", "\x9b", "\u202e", "##["))
    commands = [line for line in output.split("\n") if line.lstrip().startswith("::")]
    assert all(line.startswith(("::error file=", "::warning file=")) and line.count("::") == 2 for line in commands)
    assert bool(commands) == (form == "github")
    if form == "markdown":
        tokens = [child for token in MarkdownIt().enable("table").parse(output) for child in token.children or [token]]
        assert not any(token.type.startswith(("html", "link", "image")) for token in tokens)
        assert not any("octocat" in token.content for token in tokens if token.type != "code_inline")


def test_sarif_is_valid_and_its_fingerprints_survive_moves(here):
    shutil.copy(BROKEN / "catalog.yaml", "a b.yaml")
    write("moved.yaml", "# Lines move.\n\n" + Path("a b.yaml").read_text("utf-8"))
    first, second = (
        json.loads(run("check", name, "--format", "sarif", status=1).stdout) for name in ("a b.yaml", "moved.yaml")
    )
    prints = [
        [result["partialFingerprints"]["toolcat/v2"] for result in log["runs"][0]["results"]] for log in (first, second)
    ]
    assert prints[0] == prints[1] and len(set(prints[0])) == 7
    result, rules = first["runs"][0]["results"][0], first["runs"][0]["tool"]["driver"]["rules"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.yaml"
    assert "Bad:" in rules[result["ruleIndex"]]["help"]["markdown"]
    schema = needs(os.environ.get("TOOLCAT_SARIF_SCHEMA"), "TOOLCAT_SARIF_SCHEMA does not name the SARIF 2.1.0 schema")
    jsonschema.validate(first, json.loads(Path(schema).read_bytes()))


def test_explain():
    assert run("explain", "strict-programmatic").stdout.startswith(
        "strict-programmatic (error)\n\nA tool is both strict"
    )
    assert "\nungrouped-tool " in run("explain").stdout


def test_the_python_api():
    catalog = toolcat.load(ROOT / "catalog")
    assert (len(catalog.tools), len(catalog.groups)) == (44, 7)
    toolcat.compile(catalog, "claude")["tools"][2]["input_schema"].clear()
    assert toolcat.compile(catalog, "claude") == json.loads((ROOT / "payloads/claude.json").read_bytes())
    with pytest.raises(toolcat.CatalogError, match="`place_order` is in no group") as raised:
        toolcat.load(BROKEN)
    assert len(pickle.loads(pickle.dumps(raised.value)).findings) == 7
    with pytest.raises(toolcat.UsageError):
        toolcat.compile(catalog, "nobody")


def test_pre_commit_installs_the_hooks_from_this_repository(here):
    hooks = [{"id": "toolcat-check"}, {"id": "toolcat-build-check"}]
    write(
        ".pre-commit-config.yaml",
        {"repos": [{"repo": str(ROOT), "rev": git("rev-parse", "HEAD", cwd=ROOT), "hooks": hooks}]},
    )
    run("init")
    run("build")
    commit_all()
    env = environment(PRE_COMMIT_HOME=str(here / ".git/pre-commit"))
    subprocess.run(["pre-commit", "install"], env=env, check=True, capture_output=True)

    def commit(old, new):
        write("catalog/orders.yaml", Path("catalog/orders.yaml").read_text().replace(old, new))
        result = subprocess.run(["git", "commit", "-am", "change"], env=env, capture_output=True, text=True)
        return result.returncode, result.stderr

    status, output = commit("[get_order, cancel_order]", "[get_order]")
    assert status == 1 and "`cancel_order` is in no group" in output
    git("checkout", "--", "catalog")
    status, output = commit("Read an", "Get an")
    assert status == 1 and "stale: payloads/claude.json" in output
    run("build")
    assert commit("", "")[0] == 0


def test_a_json_file_of_tools_in_the_catalog_is_said_to_be_unread(here):
    write("catalog/c.yaml", spec({"a": {}}, "openai"))
    write("catalog/more.json", {"tools": {"b": {}}})
    write("catalog/notes.json", {"owner": "me"})
    assert [(f["rule"], f["file"]) for f in run_json("check")["findings"]] == [("unread-file", "catalog/more.json")]


def test_the_rule_of_a_refused_measurement_has_a_page():
    assert "toolcat measure" in run("explain", "provider-rejection").stdout


def test_a_misspelt_member_is_one_finding():
    source = spec({"get_order": {}}, "openai", groups={"orders": {"description": "Orders.", "tools": ["get_ordr"]}})
    assert [finding.help for finding in found(source)] == ["did you mean `get_order`?"]


def test_an_abbreviated_key_is_completed():
    assert [finding.help for finding in found(spec({"a": {"desc": "A."}}, "openai"))] == ["did you mean `description`?"]


def test_a_built_ins_finding_stays_on_it_when_it_gets_the_cache_marker():
    search = {"type": "tool_search_tool_regex_20251119", "name": "find"}

    def paths(**settings):
        source = spec(many(2), ("claude", {"defer": "always", "builtin_tools": [search], **settings}))
        return [finding.path for finding in found(source) if finding.rule == "malformed-request"]

    assert paths(cache="5m") == paths() == [("targets", "claude", "builtin_tools", 0, "name")]


def test_a_group_description_matters_only_to_a_target_that_defers_the_group():
    tools = many(30) | {"refund_invoice": {}, "archive_ticket": {}}
    groups = {
        "things": {"description": "Things by their key.", "tools": list(many(30))},
        "misc": {"description": "Other stuff.", "tools": ["refund_invoice", "archive_ticket"]},
    }

    def level(**settings):
        findings = found(spec(tools, ("openai", settings), groups=groups), info=True)
        return [finding.severity for finding in findings if finding.rule == "uninformative-group-description"]

    assert (level(), level(groups=["misc"])) == (["warning"], ["info"])


@pytest.mark.parametrize("is_enabled", [False, True])
def test_the_api_leaves_the_garbage_collector_as_it_was(is_enabled, here):
    (gc.enable if is_enabled else gc.disable)()
    try:
        with pytest.raises(toolcat.UsageError):
            toolcat.load("missing")
        assert gc.isenabled() is is_enabled
    finally:
        gc.enable()
