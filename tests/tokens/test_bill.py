"""What `tokens` prices, and the savings that it offers."""

import copy
import re

import pytest

from tests.support import ROOT, STRING, TARGETS, checked, many, obj, payload, run, run_json, spec, write

PRICES = {"input": 2, "cache_read": 0.2}
SETTING = r"`(cache|defer): (\w+)`$"
ESSAY = "Read one record.\n\n" + "It has many more things to say about that record. " * 60


def report(catalog, *options):
    return run_json("tokens", write("c.yaml", catalog), *options)["reports"][0]


def changes(bill):
    return [saving["change"] for saving in bill["savings"]]


def test_each_target_has_one_line_before_any_detail():
    bills = run_json("tokens", ROOT / "catalog")["reports"]
    _, *lines = run("tokens", ROOT / "catalog").stdout.partition("\n\n")[0].splitlines()
    assert [line.split()[:3] for line in lines] == [
        [b["name"], f"{b['input_tokens']:,}", f"{b['least_tokens']:,}-{b['most_tokens']:,}"] for b in bills
    ]
    assert all(b["least_tokens"] < b["input_tokens"] < b["most_tokens"] for b in bills)


def test_a_band_wider_than_its_count_is_given_in_tokens(here):
    output = run("tokens", write("c.yaml", spec(many(1, words=1), "mcp"))).stdout
    assert "between 0 and" in output
    assert "%" not in output


def test_the_system_hint_is_counted_once(here):
    catalog = spec(many(30), ("claude", {"system_prompt": "prompt.txt"}))
    catalog["groups"]["things"]["description"] = "Things, and their stored records. " * 50
    write("prompt.txt", "Be brief.")
    apart = report(catalog)
    write("prompt.txt", "Be brief." + checked(catalog).compiled[0].plan.system_hint)
    assert report(catalog)["input_tokens"] == apart["input_tokens"]
    assert apart["hint_tokens"] > 300
    assert apart["tool_tokens"] == apart["hint_tokens"] + apart["overhead_tokens"] + sum(apart["builtins"].values())


def test_loading_is_priced_outside_the_cache_and_a_huge_group_is_named(here):
    bill = report(spec(many(10, words=12_000), ("openai", {"defer": "always", "prices": PRICES})))
    (group,) = bill["groups"]
    assert group["loading_dollars"] == pytest.approx(group["loading_adds"] * 2 / 1000)
    assert bill["loading"]["dollars"] == pytest.approx(bill["dollars"] + group["loading_dollars"])
    output = run("tokens", "c.yaml").stdout
    assert "99% fewer" in output
    assert "Warning: loading adds more than 20,000 tokens for `things`" in output


@pytest.mark.parametrize(
    ("target", "cache", "lifetime"),
    [
        ("claude", "none", None),
        ("claude", "auto", "5m"),
        ("claude", "1h", "1h"),
        ("bedrock", "none", None),
        ("bedrock", "5m", "5m"),
        ("openai", "none", "30m"),
    ],
)
def test_the_bill_is_that_of_the_configured_cache(target, cache, lifetime, here):
    bill = report(spec(many(18, words=100), (target, {"cache": cache})))
    assert bill["lifetime"] == lifetime
    assert bill["dollars"] == next(cost["dollars"] for cost in bill["costs"] if cost["lifetime"] == lifetime)


@pytest.mark.parametrize("model", ["grok-4", "deepseek-chat", "mistral-large-latest"])
def test_a_model_on_a_compatible_endpoint_is_priced(model, here):
    assert report(spec(many(3), ("chat", {"model": model})))["dollars"] > 0
    assert report(spec(many(3), ("chat", {"model": model, "platform": "ollama"})))["dollars"] is None


@pytest.mark.parametrize(
    ("target", "settings"),
    [
        ("claude", {"defer": "never"}),
        ("claude", {"cache": "5m"}),
        ("claude", {"defer": "never", "cache": "auto"}),
        ("openai", {"defer": "never"}),
        ("bedrock", {}),
    ],
)
def test_following_a_tip_saves_what_it_says_and_passes_check(target, settings, here):
    catalog = spec(many(60, words=200), (target, settings))
    before = report(catalog)
    tips = [(saving, found) for saving in before["savings"] if (found := re.search(SETTING, saving["change"]))]
    assert tips
    for saving, setting in tips:
        key, value = setting.groups()
        followed = copy.deepcopy(catalog)
        followed["targets"][target][key] = value
        after = report(followed)
        assert 0 < saving["dollars"] == pytest.approx(before["dollars"] - after["dollars"])
        assert (saving["tokens"] or 0) == max(0, before["input_tokens"] - after["input_tokens"])
        run("check", "c.yaml")


def test_deferring_is_not_offered_where_it_would_empty_the_cached_prefix(here):
    bill = report(spec(many(60, words=200), ("claude", {"cache": "5m"})))
    assert [tip for tip in changes(bill) if re.search(SETTING, tip)] == ["stop caching: `cache: none`"]
    assert bill["savings"][0]["dollars_with_loading"] < 0


def test_a_tip_names_the_warnings_that_it_brings(here):
    saving, *_ = report(spec(many(60, words=200), ("openai", {"defer": "never"})))["savings"]
    assert "group-too-large" in saving["new_warnings"]


@pytest.mark.parametrize(
    ("tool", "trimmed", "change"),
    [
        ({"description": ESSAY}, {"description": "Read one record."}, "cut the description"),
        (
            {"parameters": obj(key=STRING | {"description": "A key, e.g. A1. " + ESSAY})},
            {"parameters": obj(key=STRING | {"description": "A key, e.g. A1."})},
            "cut each argument description",
        ),
        (
            {"parameters": obj(key=STRING | {"enum": [f"key_{n}" for n in range(99)]})},
            {"parameters": obj(key=STRING)},
            "remove the 99-value enum",
        ),
        (
            {"parameters": obj(key=STRING), "examples": [{"key": "a"}, {"key": ESSAY}]},
            {"parameters": obj(key=STRING), "examples": [{"key": "a"}]},
            "keep only the first example",
        ),
        (
            {"description": "Read.", "overrides": {"claude": {"description": ESSAY}}},
            {"description": "Read one record."},
            "cut the description",
        ),
    ],
)
def test_a_trim_saves_what_it_says_in_a_catalog_and_in_a_request(tool, trimmed, change, here):
    catalog = spec({"get_record": tool}, "claude")
    before, after = report(catalog), report(spec({"get_record": trimmed}, "claude"))
    request = write("r.json", payload(catalog) | {"model": TARGETS["claude"]["model"]})
    for bill in (before, run_json("tokens", "--api", "anthropic", request)["reports"][0]):
        (saving,) = (saving for saving in bill["savings"] if saving["change"].startswith(change))
        assert saving["tokens"] == before["input_tokens"] - after["input_tokens"]


def test_a_trim_that_breaks_another_target_is_not_offered(here):
    tools = {"get_record": {"description": ESSAY * 2}}
    assert len(report(spec(tools, "chat", "claude"), "--target", "chat")["savings"]) == 1
    unpriced = ("chat", {"model": "qwen3"})
    assert report(spec(tools, unpriced, ("claude", {"cache": "5m"})), "--target", "chat")["savings"] == []


def test_a_trim_that_loses_the_result_shape_is_not_offered(here):
    tool = {"description": ESSAY + 'Returns {"name": str}.', "allowed_callers": ["code_execution"], "effect": "read"}
    assert changes(report(spec({"get_record": tool}, "claude"))) == ["cache the prefix: `cache: auto`"]


@pytest.mark.parametrize(("target", "is_bare"), [("claude", False), ("claude", True), ("bedrock", False)])
def test_caching_a_request_is_tried(target, is_bare, here):
    body = payload(spec(many(18, words=100), target))
    write("r.json", body["tools"] if is_bare else body)
    (bill,) = run_json("tokens", "--api", TARGETS[target]["api"], "--model", TARGETS[target]["model"], "r.json")[
        "reports"
    ]
    assert changes(bill)[0].startswith("cache the prefix")
    assert 0.7 * bill["dollars"] < bill["savings"][0]["dollars"] < bill["dollars"]


@pytest.mark.parametrize(("model", "is_escaped"), [("claude-sonnet-4-5", True), ("claude-sonnet-5", False)])
def test_the_cost_of_escaping_is_shown_only_where_the_model_escapes(model, is_escaped, here):
    write("c.yaml", spec({"get_mark": {"description": "종목의 기준가를 읽는다."}}, ("claude", {"model": model})))
    assert ("escaped" in run("tokens", "c.yaml").stdout) == is_escaped


@pytest.mark.parametrize(
    ("target", "tools", "settings"),
    [
        ("claude", 18, ["none", "auto", "5m", "1h"]),
        ("claude", 60, ["none", "auto", "5m", "1h"]),
        ("claude", 1, ["none", "auto"]),
        ("bedrock", 18, ["none", "5m", "1h"]),
    ],
)
def test_each_cache_setting_is_quoted_at_what_it_gives(target, tools, settings, here):
    write("prompt.txt", ESSAY * 3)
    catalog = spec(many(tools, words=100), (target, {"system_prompt": "prompt.txt"}))
    quoted = {cost["setting"]: cost["dollars"] for cost in report(catalog)["costs"]}
    assert list(quoted) == settings
    for setting in settings:
        catalog["targets"][target]["cache"] = setting
        bill = report(catalog)
        assert bill["dollars"] == quoted[setting]
        assert {cost["setting"]: cost["dollars"] for cost in bill["costs"]} == quoted
        (line,) = (line for line in run("tokens", "c.yaml").stdout.splitlines() if "(as configured)" in line)
        assert f"`cache: {setting}`" in line


def test_one_request_is_told_to_stop_caching(here):
    catalog = spec(many(18, words=100), ("claude", {"cache": "1h"}))
    assert changes(report(catalog, "--requests", "1"))[0] == "stop caching: `cache: none`"
    request = write("r.json", payload(catalog) | {"model": TARGETS["claude"]["model"]})
    (bill,) = run_json("tokens", "--api", "anthropic", "--requests", "1", request)["reports"]
    assert changes(bill)[0] == "stop caching: remove `cache_control`"
