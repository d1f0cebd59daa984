import json

import jsonschema
import pytest

from tests.support import ROOT, STRING, found, levels, load, obj, places, spec
from toolcat.catalog.load import load_catalog
from toolcat.facts.apis import apis, platforms_of
from toolcat.facts.layers import profile_for
from toolcat.facts.models import models_of
from toolcat.source.trees import Tree

FORMAT = json.loads((ROOT / "schemas/catalog.schema.json").read_bytes())
GROUP = "groups: {things: {description: Things., tools: [a]}}\n"


def test_the_format_is_a_valid_schema_and_agrees_with_the_facts():
    jsonschema.Draft202012Validator.check_schema(FORMAT)
    target = FORMAT["$defs"]["target"]["properties"]
    assert target["api"]["enum"] == list(apis())
    assert set(target["platform"]["enum"]) == {name for api in apis() for name in platforms_of(api)}


@pytest.mark.parametrize("api", apis())
def test_every_model_has_a_profile_on_every_platform(api):
    for id, model in models_of(api).items():
        for platform in platforms_of(api):
            profile = profile_for(api, (*model.matches, id)[0].replace("*", ""), platform)
            assert profile.source
            assert all(profile.dialect(mode).verdicts for mode in profile.dialects)


@pytest.mark.parametrize(
    ("api", "given", "entry"),
    [
        ("bedrock", "us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5"),
        (
            "bedrock",
            "arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-opus-4-6-v1",
            "claude-opus-4-6",
        ),
        ("anthropic", "claude-haiku-4-5@20251001", "claude-haiku-4-5"),
        ("anthropic", "claude-sonnet-5-5", "claude-sonnet-5-5"),
        ("anthropic", "claude-sonnet-5-9", None),
        ("openai-chat", "gpt-4o-mini-2024-07-18", "gpt-4o-mini"),
        ("openai-chat", "gpt-5.6", "gpt-5.6-sol"),
        ("gemini", "models/gemini-3.8-flash", "gemini-3.8-flash"),
    ],
)
def test_model_ids_match_exactly(api, given, entry):
    assert profile_for(api, given).entry == entry


def test_a_name_defined_in_two_files_shows_both_places():
    (finding,) = found([GROUP + "tools:\n  a: {}\n", "\n\ntools:\n  a: {}\n"])
    assert finding.rule == "duplicate-definition"
    assert [(span.file, span.line) for span in finding.spans] == [("catalog/1.yaml", 4), ("catalog/0.yaml", 3)]


def test_all_faults_are_reported_in_one_run():
    source = """\
        groups: {things: {description: Things., tools: [a, b, c, d]}}
        tools:
          a: {descripton: x, effect: reed, x-owner: me}
          b:
            strict: yes
            parameters: {properties: {n: {type: int}}}
          c: {parameters: {properties: {n: {$ref: "#/schemas/N"}}}}
          d: text
          e: {input_schema: {}}
        """
    findings = found(source)
    assert places(findings) == [
        ("unknown-key", 3, 7),
        ("invalid-value", 3, 22),
        ("invalid-value", 5, 5),
        ("invalid-schema", 6, 35),
        ("dangling-ref", 7, 37),
        ("invalid-value", 8, 3),
        ("ungrouped-tool", 9, 3),
        ("unknown-key", 9, 7),
    ]
    assert [findings[i].help for i in (0, 1, 7)] == [
        f"did you mean `{name}`?" for name in ("description", "read", "parameters")
    ]


@pytest.mark.parametrize("broken", ["groups: [", "group: {}", "groups: {things: {description: x, tool: [a]}}", "- a"])
def test_an_unreadable_part_causes_no_further_findings(broken):
    assert len(found([broken, "tools: {a: {parameters: {type: object}}}"])) == 1


def test_a_newer_format_says_to_upgrade():
    (finding,) = found("version: 2\nwidgets: {}\n")
    assert finding.help == "upgrade toolcat"


@pytest.mark.parametrize("name", ["../x", "manifest", "Manifest", "a/b", ".hidden", "a\n", ""])
def test_a_target_name_is_a_plain_file_name(name):
    assert levels(found(spec({"a": {}}, (name, {"api": "mcp"})))) == [("invalid-value", "error")]


def test_targets_cannot_differ_only_in_case():
    catalog = spec({"a": {}}, ("server", {"api": "mcp"}), ("Server", {"api": "mcp"}))
    assert levels(found(catalog)) == [("duplicate-definition", "error")]


@pytest.mark.parametrize(
    "ref", ["file:///etc/passwd", "other.yaml#/A", "https://example.invalid/a.json", "#/schemas/A/type"]
)
def test_no_reference_leaves_the_catalog(ref):
    catalog = spec({"a": {"parameters": obj(x={"$ref": ref}), "examples": [{"x": 1}]}}, schemas={"A": STRING})
    assert levels(found(catalog)) == [("dangling-ref", "error")]


def test_a_reference_loop_is_refused():
    schemas = {"A": {"$ref": "#/schemas/B"}, "B": {"allOf": [{"$ref": "#/schemas/A"}]}}
    tool = {"parameters": obj(x={"$ref": "#/schemas/A"}), "examples": [{"x": 1}]}
    assert levels(found(spec({"a": tool}, schemas=schemas))) == [("dangling-ref", "error")]


def test_a_hostile_pattern_does_not_hang():
    hostile = STRING | {"pattern": r"^(a+)+\1$", "default": "a" * 80 + "!"}
    assert levels(found(spec({"a": {"parameters": obj(x=hostile)}}, "claude"))) == [("invalid-default", "warning")]


def test_an_override_replaces_each_key_whole():
    tool = {"description": "A.", "parameters": obj(x=STRING), "overrides": {"claude": {"parameters": obj(y=STRING)}}}
    loaded = load(spec({"a": tool}, "claude", "openai")).tools["a"]
    assert (loaded.on("claude").parameters.arguments, loaded.on("claude").description) == (["y"], "A.")
    assert loaded.on("openai").parameters.arguments == ["x"]


@pytest.mark.parametrize("keyword", ["allOf", "anyOf"])
def test_references_that_multiply_in_place_are_refused(keyword):
    schemas = {f"S{i}": {keyword: [{"$ref": f"#/schemas/S{i + 1}"}] * 2} for i in range(40)} | {"S40": STRING}
    tool = {"parameters": obj(x={"$ref": "#/schemas/S0"}), "examples": [{"x": 1}]}
    assert levels(found(spec({"a": tool}, schemas=schemas))) == [("dangling-ref", "error")]


def test_a_deep_example_cannot_make_a_recursive_union_explode():
    branch, example = obj(a={"$ref": "#/schemas/S"}), 1
    for _ in range(40):
        example = {"a": example}
    tool = {"parameters": branch, "examples": [example]}
    assert found(spec({"a": tool}, "claude", schemas={"S": {"anyOf": [branch, branch | {"title": "B"}]}})) == []


@pytest.mark.parametrize("other", ["owner: me", "targets: {t: {api: antropic}}", "version: 0", "schemas: []"])
def test_a_fault_elsewhere_does_not_hide_an_ungrouped_tool(other):
    assert [finding.rule for finding in found([other, "tools: {a: {}}"])][1:] == ["ungrouped-tool"]


def test_loading_beside_a_faulty_catalog_finds_its_faults_again():
    tree = Tree("catalog", ("catalog/a.yaml",), lambda _: b"tools: {a: {parameters: {type: objekt}}}")
    again = load_catalog(tree, like=load_catalog(tree))
    assert [rule for rule, violations in again.violations.items() if violations] == ["invalid-schema"]
