import pytest

from tests.support import ROOT, STRING, found, levels, many, obj, payload, places, request_levels, spec
from toolcat import check

CODE = {"allowed_callers": ["code_execution"], "effect": "read"}
SHAPED = CODE | {"returns": obj(hours={"type": "number"})}
KOREAN = "종목의 기준가, 주문 규격, 최신 신호를 조회한다."


def test_the_broken_example_shows_each_headline_rule_once():
    assert places(f for f in check(ROOT / "examples/broken") if f.severity != "info") == [
        ("cache-prefix-too-short", 15, 5),
        ("non-ascii-group-description", 23, 5),
        ("unknown-group-member", 24, 23),
        ("tool-in-multiple-groups", 27, 49),
        ("missing-result-shape", 42, 5),
        ("strict-programmatic", 47, 5),
        ("ungrouped-tool", 50, 3),
    ]


def test_the_example_catalog_is_clean():
    assert [finding.message for finding in check(ROOT / "catalog") if finding.severity != "info"] == []


@pytest.mark.parametrize(
    ("description", "is_a_shape"),
    [
        ('Returns JSON: {"name": str, "hours": float}', True),
        ("Returns {name, hours}.", True),
        ("Returns list[str].", True),
        ("Returns a JSON array of strings.", True),
        ("Returns the hours as a float.", True),
        ("Returns a JSON object with the fields name and hours.", True),
        ("Returns name (string) and hours (number).", True),
        ('근무 시간을 {"name": str, "hours": float} 형태로 반환한다.', True),
        ("Returns an ISO 8601 date string.", True),
        ("Each row has `id` (int), `name` (str).", True),
        ("Returns a JSON object with name and hours fields.", True),
        ('Takes an id and returns {"name": str}.', True),
        ("Returns an object with the relevant fields.", False),
        ('Returns the hours. Raises {"error": str} on failure.', False),
        ("Returns matching rows; filter by name (string).", False),
        ('Does not return JSON like {"a": 1}.', False),
        ("Returns the hours.", False),
        ("Returns JSON.", False),
        ("Returns a JSON object.", False),
        ("Returns a list of employees.", False),
        ("Returns the number of hours.", False),
        ("Returns a JSON string.", False),
        ("Returns the hours for {month}.", False),
        ('Takes a filter such as {"team": "core"}. Returns the hours.', False),
        ("Args:\n  month: str\nReturns:\n  the hours", False),
        ("근무 시간을 반환한다.", False),
        ("", False),
    ],
)
def test_what_counts_as_a_result_shape(description, is_a_shape):
    findings = found(spec({"hours": CODE | {"description": description, "parameters": obj(month=STRING)}}, "openai"))
    assert levels(findings) == ([] if is_a_shape else [("missing-result-shape", "error")])


@pytest.mark.parametrize(
    ("tool", "target", "expected"),
    [
        (SHAPED | {"strict": True}, "claude", [("strict-programmatic", "error")]),
        (
            SHAPED | {"strict": True, "allowed_callers": ["direct", "programmatic"]},
            "claude",
            [("strict-programmatic", "error")],
        ),
        (SHAPED | {"strict": True}, "openai", []),
        (CODE | {"returns": {}}, "claude", [("missing-result-shape", "error")]),
        (SHAPED | {"strict": True, "overrides": {"claude": {"allowed_callers": ["direct"]}}}, "claude", []),
        (SHAPED | {"overrides": {"claude": {"strict": True}}}, "claude", [("strict-programmatic", "error")]),
        (SHAPED, ("claude", {"model": "claude-haiku-4-5-20251001"}), [("unsupported-feature", "error")]),
        (SHAPED, ("claude", {"platform": "vertex"}), [("unsupported-feature", "error")]),
        (SHAPED, ("claude", {"platform": "foundry"}), [("unsupported-feature", "warning")]),
        (SHAPED, ("claude", {"platform": "foundry", "capabilities": {"programmatic": True}}), []),
        (SHAPED, ("openai", {"model": "gpt-5.5"}), [("unsupported-feature", "error")]),
        (SHAPED, ("claude", {"tool_choice": {"tool": "t"}}), [("programmatic-conflict", "error")]),
        (SHAPED | {"allowed_callers": ["direct", "code_execution"]}, ("claude", {"tool_choice": {"tool": "t"}}), []),
        (SHAPED, ("openai", {"parallel_tool_calls": False}), []),
        (SHAPED | {"parameters": obj(next={"$ref": "#"})}, "claude", [("programmatic-conflict", "error")]),
        ({"parameters": obj(next={"$ref": "#"})}, "claude", []),
        (SHAPED | {"strict": True}, "gemini", [("lost-feature", "warning")]),
        (SHAPED | {"allowed_callers": ["direct", "code_execution"]}, "chat", []),
    ],
)
def test_programmatic_calling(tool, target, expected):
    assert levels(found(spec({"t": tool}, target))) == expected


@pytest.mark.parametrize(("defer", "level"), [("always", "error"), ("never", "warning")])
def test_a_korean_group_description_says_what_it_costs(defer, level):
    catalog = spec(many(12, words=48), ("openai", {"defer": defer}), "gemini")
    catalog["groups"]["things"]["description"] = KOREAN
    (finding,) = found(catalog)
    assert (finding.rule, finding.severity) == ("non-ascii-group-description", level)
    assert "times its plain count of 17" in finding.message


@pytest.mark.parametrize(
    ("count", "settings", "expected"),
    [
        (2, {"cache": "5m"}, "error"),
        (2, {"cache": "auto"}, "warning"),
        (16, {"cache": "1h"}, None),
        (16, {"cache": "5m", "model": "claude-haiku-4-5"}, "error"),
        (7, {"cache": "5m", "model": "claude-opus-5"}, None),
        (7, {"cache": "5m"}, "error"),
        (7, {"cache": "5m", "capabilities": {"cache_minimum": 100}}, None),
        (2, {"cache": "5m", "system_prompt": "1.yaml"}, "error"),
        (2, {"cache": "auto", "system_prompt": "1.yaml"}, None),
    ],
)
def test_the_cache_minimum(count, settings, expected):
    findings = found([spec(many(count), ("claude", settings)), "# A long system prompt.\n" * 400])
    assert levels(findings) == ([("cache-prefix-too-short", expected)] if expected else [])


@pytest.mark.parametrize(
    ("model", "expected"),
    [("claude-sonnet-5", "error"), ("claude-sonnet-4-6", "error"), ("claude-sonnet-4-5", "warning")],
)
def test_korean_tools_fill_the_prefix_only_where_they_may_be_escaped(model, expected):
    tools = {name: {"description": KOREAN * 7} for name in ("get_mark", "get_signal")}
    findings = found(spec(tools, ("claude", {"cache": "5m", "model": model})))
    assert [f.severity for f in findings if f.rule == "cache-prefix-too-short"] == [expected]


@pytest.mark.parametrize(
    ("sentences", "settings", "expected"),
    [
        (1, {"cache": "auto"}, [("cache-prefix-too-short", "warning")]),
        (100, {"cache": "auto"}, []),
        (100, {"cache": "5m"}, [("cache-prefix-too-short", "error")]),
        (1, {"budget": 1000}, []),
        (100, {"budget": 1000}, [("over-budget", "error")]),
    ],
)
def test_the_system_hint_counts(sentences, settings, expected):
    catalog = spec(many(30), ("claude", settings | {"defer": "always"}))
    catalog["groups"]["things"]["description"] = "Things, and their stored records. " * sentences
    assert levels(found(catalog)) == expected


@pytest.mark.parametrize("target", ["claude", "openai", "interactions"])
@pytest.mark.parametrize(
    ("words", "defer", "warns"), [(4000, "always", True), (400, "always", False), (4000, "never", False)]
)
def test_a_very_large_deferred_group(target, words, defer, warns):
    findings = found(spec(many(8, words=words), (target, {"defer": defer})))
    assert (("oversized-deferred-group", "warning") in levels(findings)) == warns


def test_a_very_large_namespace_in_a_request():
    request = payload(spec(many(8, words=4000), ("openai", {"defer": "always"})))
    assert request_levels(request, "openai-responses") == [("oversized-deferred-group", "warning")]


def test_deferred_tools_do_not_fill_the_prefix():
    tools = many(14, words=48) | {"eager": {"defer_loading": False, "parameters": obj(a=STRING)}}
    assert levels(found(spec(tools, ("claude", {"cache": "5m"})))) == []
    assert ("cache-prefix-too-short", "error") in levels(
        found(spec(tools, ("claude", {"cache": "5m", "defer": "always"})))
    )


def test_the_prompts_of_built_in_tools_do_not_fill_the_prefix():
    target = ("claude", {"cache": "5m", "builtin_tools": [{"type": "web_search_20250305", "name": "web_search"}]})
    assert levels(found(spec({"t": SHAPED}, target))) == [("cache-prefix-too-short", "error")]


def test_thresholds_are_warnings_within_the_error_band():
    def outcomes(rule, settings):
        results = (found(spec(many(count, words=8), ("claude", settings))) for count in range(1, 20))
        seen = [next((f.severity for f in findings if f.rule == rule), None) for findings in results]
        return list(dict.fromkeys(seen))

    assert outcomes("cache-prefix-too-short", {"cache": "5m"}) == ["error", "warning", None]
    assert outcomes("over-budget", {"budget": 1200, "model": "claude-sonnet-5-6"}) == [None, "warning", "error"]


def test_the_budget_names_the_largest_tool():
    tools = many(3) | many(1, words=800, prefix="wordy")
    (finding,) = found(spec(tools, ("openai", {"budget": 300})))
    assert finding.rule == "over-budget"
    assert "the largest are `wordy_000`" in finding.message


@pytest.mark.parametrize(
    ("description", "names", "unhinted"),
    [
        ("Market tools.", ["market_marks", "market_signals", "market_order_specs"], 3),
        ("Marks, signals and order specs.", ["market_marks", "market_signals", "market_order_specs"], 0),
        ("Repositories and their branches.", ["get_repo", "list_branches", "createBranch"], 0),
        ("Starring projects.", ["list_starred", "star_project"], 0),
        ("Account balances.", ["get_balance", "restart_service"], 1),
    ],
)
def test_hints_in_a_group_description(description, names, unhinted):
    catalog = spec({name: {} for name in names}, ("openai", {"defer": "always"}))
    catalog["groups"]["things"]["description"] = description
    messages = [f.message for f in found(catalog) if f.rule == "uninformative-group-description"]
    assert [sum(f"`{name}`" in message for name in names) for message in messages] == [unhinted] * bool(unhinted)


@pytest.mark.parametrize(("count", "expected"), [(20, []), (21, [("too-many-loaded-tools", "warning")])])
def test_twenty_loaded_tools_are_not_too_many(count, expected):
    catalog = spec(many(count), ("claude", {"defer": "never"}))
    assert levels(found(catalog)) == expected
    assert request_levels(payload(catalog), "anthropic", "claude-sonnet-5") == expected
