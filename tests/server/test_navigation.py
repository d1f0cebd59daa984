import shutil

import pytest
from markdown_it import MarkdownIt

from tests.server.support import TARGETS, WHOLE
from tests.support import ROOT, run, run_json, spec, write

USES = """\
rules:
  group-too-large: ignore
targets:
  claude: {api: anthropic, groups: [orders], exclude: [cancel], tool_choice: {tool: get_order}}
groups:
  orders: {description: 😀 get_order, tools: ["get_order", cancel, nothing]}
tools:
  cancel:  # toolcat: ignore[missing-description, group-too-large] no need
    title: "# toolcat: ignore[unknown-key]"
    invalidates: [get_order, {tool: get_order}]
    overrides: {claude: {strict: true}}
    parameters:
      properties: {id: {$ref: "#/schemas/Id"}, why: {$ref: "#/$defs/Why"}}
      $defs: {Why: {type: string}}
"""


@pytest.fixture
def uses(user, project):
    write(project / "catalog/other.yaml", "schemas:\n  Id:\n    type: string\ntools:\n  get_order:\n    effect: read\n")
    user.open(project / "catalog/uses.yaml", USES)
    return project / "catalog/uses.yaml"


def test_definitions(user, uses):
    tool = [("other.yaml", "get_order")]
    expected = {
        '["get_|order"': tool,
        '[|"get_order"': tool,
        "[get_order|,": tool,
        "tool: get|_order}]": tool,
        "tool: get|_order}}": tool,
        "[can|cel]": [("uses.yaml", "cancel")],
        "#/sche|mas/Id": [("other.yaml", "Id")],
        "#/$defs/|Why": [("uses.yaml", "Why: {type: string}")],
        "noth|ing": [],
        "😀 get_|order": [],
    }
    assert {marked: user.definitions(uses, marked) for marked in expected} == expected
    assert user.definitions(uses, "[ord|ers]") == [("uses.yaml", USES.splitlines()[5].strip())]
    assert user.definitions(uses, "{cla|ude")[0][1].startswith("claude")


def test_a_definition_is_found_above_a_half_typed_line(user, uses):
    user.change(uses, USES + "  more: [")
    assert user.definitions(uses, '["get_|order"') == [("other.yaml", "get_order")]
    assert "not counted" in user.hover(uses, '["get_|order"')


def test_a_sources_tool_is_defined_in_its_lock(user, project):
    path = shutil.copytree(ROOT / "tests/data/lock-format-1", project / "catalog") / "pets.yaml"
    user.open(path)
    assert user.definitions(path, "[pets_|add") == [("pets.lock", "pets_add_pet")]
    user.change(path, path.read_text() + "tools:\n  pets_add_pet:\n    from: pets\n")
    assert user.definitions(path, "[pets_|add") == [("pets.yaml", "pets_add_pet"), ("pets.lock", "pets_add_pet")]
    assert user.definitions(path, "from: |pets") == [("pets.yaml", "pets")]


def test_a_rules_page(user, uses):
    page = run("explain", "group-too-large").stdout.strip()
    assert user.hover(uses, "group-|too-large: ignore") == user.hover(uses, ", group-|too") == page
    assert user.hover(uses, "# tool|cat: ignore[miss").startswith("missing-description (")
    assert user.hover(uses, "unknown-|key") is None


def test_a_tools_tokens_are_those_of_the_command(user, project):
    targets = """\
  deferring: {api: openai-responses, model: gpt-5.6-terra, defer: always}
  gemini: {api: gemini, model: gemini-3.8-flash}
  without: {api: openai-chat, exclude: [get_order]}
"""
    path = write(project / "catalog.yaml", WHOLE.replace(TARGETS, TARGETS + targets) + "  other: {description: Hi.}\n")
    user.open(path)
    reports = run_json("tokens", path)["reports"]
    lines = {each["name"]: line for each in reports for line in each["tools"] if line["name"] == "get_order"}
    assert user.hover(path, "  get_|order:").splitlines()[2:] == [
        f"- `claude`: {lines['claude']['tokens']} tokens",
        "- `deferring`: {tokens} tokens up front, {loaded_tokens} once loaded".format(**lines["deferring"]),
        f"- `gemini`: {lines['gemini']['tokens']} tokens",
        "- `without`: not sent",
    ]


def test_a_name_stays_text_in_a_hover(user, project):
    path = write(project / "catalog.yaml", spec({"x` [a](b) <b>\n# *c*": {"description": "Hi."}}, "claude"))
    user.open(path)
    tokens = MarkdownIt().parse(user.hover(path, "x|`"))
    assert {child.type for token in tokens for child in token.children or ()} == {"code_inline", "text"}
    assert "heading_open" not in [token.type for token in tokens]


def test_no_code_of_a_source_is_run(user, project):
    write(project / "catalog/app.py", f"open({str(project / 'ran')!r}, 'w')")
    path = write(project / "catalog/all.yaml", WHOLE + "sources:\n  app: {python: 'app:tools'}\n")
    user.open(path)
    user.hover(path, "[get_|order")
    assert user.actions(path, user.only(path, "stale-lock").range) == []
    assert not (project / "ran").exists()
