"""Which requests of a log lost the prompt cache, and what a log costs."""

import pytest

from tests.logs.support import claude, findings, tool, write_log
from tests.support import run_json, write
from toolcat.util.data import without

pytestmark = pytest.mark.usefixtures("here")

A, B, C, D = map(tool, "abcd")


def log_bill(*records):
    return run_json("tokens", "--api", "auto", write_log("log.jsonl", *records))["logs"][0]


def breaks(*records):
    found = [(each["line"], each["earlier_line"], each["kind"]) for each in log_bill(*records)["cache_breaks"]]
    runs = [run for each in findings(*records) if each["rule"] == "unstable-tools" for run in each["lines"]]
    assert sorted(line for first, last in runs for line in range(first, last + 1)) == [line for line, _, _ in found]
    return found


def fresh(*lists, **settings):
    """A new conversation for each list of tools."""
    return [claude(tools, first=f"Task {index}.", **settings) for index, tools in enumerate(lists)]


@pytest.mark.parametrize(
    ("changed", "kind"),
    [
        ([B, A, C], "order"),
        ([A, tool("b", "It is noon. "), C], "wording"),
        ([A, dict(reversed(B.items())), C], "key order"),
        ([A, B], "membership"),
        ([A, B, C, D], "membership"),
    ],
)
def test_each_kind_of_change_is_blamed_once(changed, kind):
    assert breaks(claude([A, B, C]), claude(changed, "More."), claude(changed, "More.", "Again.")) == [(2, 1, kind)]
    assert breaks(*fresh([A, B, C], [A, B, C], changed, changed)) == [(3, 2, kind)]


def test_a_timestamp_is_one_finding_whatever_the_system_prompts():
    requests = [claude([tool("a", f"It is 12:0{n}. "), B], system=f"For user {n}.") for n in range(4)]
    (found,) = findings(*requests)
    assert (found["rule"], found["lines"]) == ("unstable-tools", [[2, 4]])


def test_one_odd_request_among_stable_ones_is_blamed():
    assert breaks(*fresh([A, B], [B, A], [A, B], [A, B])) == [(2, 1, "order")]


@pytest.mark.parametrize(
    "requests",
    [
        fresh([A, B], [C, D], [A, B], [C, D]),
        fresh([A, B], [A, B], [C, D], [C, D]),
        fresh([A, B], [A, B, C], [A, B], [A, B, C]),
        fresh([A, B], [B, A], [A, B], [B, A]),
        fresh([A, B], [], [A, B]),
        [claude([C, D], first="Other."), claude([A, B], system=""), claude([C, D], system="")],
        [claude([A, B]), claude([A, B, C]), claude([A, B], "More."), claude([A, B, C], "More.")],
        [claude([A, B]), claude([A, B, C], "More.", system="You take over.")],
        [claude([A, B]), claude([B, A], "More.", model="claude-opus-5")],
        [*fresh([A, B], [A, B]), *fresh([B, A], [B, A], system="Other.")],
    ],
)
def test_agents_and_models_with_stable_tools_are_not_blamed(requests):
    assert breaks(*requests) == []


def test_nothing_is_lost_where_nothing_was_cached():
    unmarked = [{"model": "claude-sonnet-5", "messages": [], "tools": tools} for tools in ([A, B], [B, A])]
    short = [without(each, "description") for each in (A, B)]
    assert breaks(*unmarked) == breaks(claude(short), claude(short[::-1], "More.")) == []


def test_a_deferred_tool_is_outside_claudes_prefix():
    later = claude([A], "More.")
    later["tools"].append(B | {"defer_loading": True})
    assert breaks(claude([A]), later) == []


def test_an_automatic_cache_needs_no_marker():
    a, b = ({"type": "function", "name": name, "description": tool(name)["description"]} for name in "ab")
    requests = [{"model": "gpt-5.6-terra", "input": f"Task {n}.", "tools": t} for n, t in enumerate([[a, b], [b, a]])]
    assert breaks(*requests) == [(2, 1, "order")]


def test_a_marker_that_moves_with_the_conversation_counts():
    requests = [each | {"tools": tools} for each, tools in zip(fresh([], []), [[A, B], [B, A]], strict=True)]
    assert breaks(*requests) == [(2, 1, "order")]


def test_a_long_log_stays_within_the_band_of_its_requests():
    request = claude([A], "More.")
    (alone,), (total,) = (log_bill(*[request] * count)["models"] for count in (1, 250))
    assert alone["least_tokens"] < total["input_tokens"] / 250 < alone["most_tokens"]


def test_a_break_costs_what_the_stable_log_saves():
    stable, broken = (log_bill(claude([A, B]), claude(tools, "More.")) for tools in ([A, B], [B, A]))
    (lost,), (kept,), (paid,) = broken["cache_breaks"], stable["models"], broken["models"]
    assert (lost["tokens"], paid["cache_read_tokens"]) == (kept["cache_read_tokens"], 0)
    assert lost["dollars"] == pytest.approx(paid["dollars"] - kept["dollars"])
    assert lost["dollars"] > 0


def test_a_logs_tokens_are_those_of_its_requests():
    requests = [claude([A, B]), claude([A, B], "More."), claude([C]), claude([A, B]) | {"tool_choice": {"type": "any"}}]
    files = [write(f"{index}.json", request) for index, request in enumerate(requests)]
    alone = run_json("tokens", "--api", "anthropic", *files)["reports"]
    (total,) = log_bill(*requests)["models"]
    for key in ("input_tokens", "tool_tokens", "least_tokens", "most_tokens"):
        assert total[key] == sum(bill[key] for bill in alone)
