"""Merging, levels and ignore comments."""

import pytest

from tests.support import found, levels, places, run_json, spec, write

GROUP = "groups: {things: {description: Things., tools: [a, b]}}\n"
CACHED = "effect: write\n    result_cache: {ttl: 1s}"


def test_a_fault_that_targets_share_is_one_finding():
    (finding,) = found(spec({"a.b": {}}, "openai", "claude", "bedrock", "gemini", "mcp"))
    assert (finding.rule, finding.targets) == ("invalid-name", ("bedrock", "claude", "openai"))


def test_a_fault_in_a_shared_schema_is_one_finding_at_its_source():
    source = """\
        schemas:
          Tags: {type: object, additionalProperties: {type: string}}
        tools:
          a: &strict {strict: true, parameters: {properties: {tags: {$ref: "#/schemas/Tags"}}}}
          b: *strict
        """
    assert places(found([source, GROUP])) == [("unsupported-schema", 2, 24)]


@pytest.mark.parametrize(("level", "expected"), [("warning", [("ungrouped-tool", "warning")]), ("ignore", [])])
def test_a_level_in_the_catalog(level, expected):
    assert levels(found({"tools": {"a": {}}, "rules": {"ungrouped-tool": level}})) == expected


def test_unreadable_input_cannot_be_lowered_or_ignored():
    findings = found(
        ["rules: {unknown-key: ignore}", "tools: {a: {}, b: {stict: true}}  # toolcat: ignore[unknown-key]", GROUP]
    )
    assert levels(findings) == [("unknown-name", "error"), ("unknown-key", "error")]


@pytest.mark.parametrize(
    ("tools", "left"),
    [
        (f"  a:\n    {CACHED}  # toolcat: ignore[cached-side-effect] why\n  b:\n    {CACHED}", [7]),
        (f"  a:  # toolcat: ignore[cached-side-effect]\n    {CACHED}\n  b:\n    {CACHED}", [7]),
        (
            f"  a:\n    {CACHED}\n  # toolcat: ignore[cached-side-effect]\n\n  # Another comment.\n  b:\n    {CACHED}",
            [4],
        ),
        (
            "  b: {}\n  # toolcat: ignore[invalid-ttl, cached-side-effect]\n  a: {result_cache: {}}",
            [],
        ),
        (f"  a:\n    {CACHED}\n    description: |\n      # toolcat: ignore[cached-side-effect]\n  b: {{}}", [4]),
        ('  b: {}\n  a: {result_cache: {ttl: 1s}, title: " # toolcat: ignore[cached-side-effect]"}', [3]),
    ],
)
def test_an_ignore_covers_its_line_or_block(tools, left):
    assert [(f.rule, f.line) for f in found([f"tools:\n{tools}\n", GROUP])] == [("cached-side-effect", n) for n in left]


@pytest.mark.parametrize(
    ("comment", "says"),
    [
        ("ignore[ungrouped-tool]", "no `ungrouped-tool` finding"),
        ("ignore[ungrouped]", "no rule"),
        ("ignore", "names no rule"),
    ],
)
def test_an_unused_ignore_is_reported(comment, says):
    (finding,) = found([f"tools:\n  a: {{}}  # toolcat: {comment}\n  b: {{}}\n", GROUP])
    assert (finding.rule, finding.line, finding.column) == ("unused-ignore", 2, 10)
    assert says in finding.message


def test_global_scope_needs_a_reason():
    tools = "tools:\n  b: {}\n  a: {effect: read, result_cache: {ttl: 1s, scope: global}}"
    tools += "  # toolcat: ignore[global-cache-scope]"
    assert [f.rule for f in found([tools, GROUP])] == ["global-cache-scope", "unused-ignore"]
    assert found([tools + " public data", GROUP]) == []


def test_an_ignore_for_a_target_left_out_is_not_unused(here):
    tool = "{description: A., strict: true, allowed_callers: [code_execution], returns: {type: string}}"
    tools = f"tools:\n  b: {{description: B.}}\n  a: {tool}  # toolcat: ignore[strict-programmatic]\n"
    write("catalog/a.yaml", GROUP + tools)
    assert run_json("check", "--target", "openai") == {"findings": []}
