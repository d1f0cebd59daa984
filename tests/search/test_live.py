"""`test --live`, with the real SDKs against a server on this machine."""

import json

import pytest

from tests.runtime.wire import WIRES
from tests.search.shop import shop
from tests.support import KEY, refusal, run, run_json, write

USAGE = {
    "openai": {"usage": {"input_tokens": 700}},
    "chat": {"usage": {"prompt_tokens": 700}},
    "claude": {"usage": {"input_tokens": 100, "cache_read_input_tokens": 600}},
    "gemini": {"usageMetadata": {"promptTokenCount": 700}},
    "interactions": {"usage": {"total_input_tokens": 700}},
}
REFERENCES = {"type": "tool_search_tool_search_result", "tool_references": [{"tool_name": "get_order"}]}
SEARCHES = {
    "openai": ("output", {"type": "tool_search_output", "tools": [{"type": "namespace", "name": "orders"}]}),
    "claude": ("content", {"type": "tool_search_tool_result", "tool_use_id": "s", "content": REFERENCES}),
    "interactions": (
        "steps",
        {"type": "tool_search_result", "call_id": "s", "result": [{"type": "function", "name": "get_order"}]},
    ),
}


def choosing(target, tool="get_order", when_flat="get_order"):
    def answer(_path, body):
        is_deferred = "defer_loading" in json.dumps(body)
        wire = WIRES[target]
        reply = wire.reply(wire.calling, [(tool if is_deferred else when_flat, {"id": "1"})]) | USAGE[target]
        if is_deferred:
            key, search = SEARCHES[target]
            reply[key] = [search, *reply[key]]
        return 200, reply

    return answer


def live(target, *options, status=0):
    return run("test", "c.yaml", "--live", "--target", target, *options, status=status)


@pytest.mark.parametrize("target", USAGE)
def test_each_question_is_asked_deferred_and_flat(target, provider):
    received = provider(choosing(target))
    write("prompt.txt", "Be brief.")
    write("c.yaml", shop(target, system_prompt="prompt.txt"))
    (row,) = json.loads(live(target, "--format", "json").stdout)["questions"]
    ways = ["deferred", "flat"] if target in SEARCHES else ["flat"]
    assert row["passed"] is True
    assert {way: (row[way]["chosen"], row[way]["groups"], row[way]["input_tokens"]) for way in ways} == {
        way: (["get_order"], ["orders"] if way == "deferred" else [], 700) for way in ways
    }
    assert [("my parcel" in text, "Be brief" in text) for text in map(json.dumps, received)] == [(True, True)] * len(
        ways
    )


@pytest.mark.parametrize(("defer", "status"), [("always", 1), ("never", 0)])
def test_the_target_is_judged_as_it_is_set_up(defer, status, provider):
    provider(choosing("openai", tool="list_orders"))
    write("c.yaml", shop(defer=defer))
    lines = [line.split() for line in live("openai", status=status).stdout.splitlines()]
    assert [line[:3] + line[5:] for line in lines[2:4]] == [
        ["miss", "deferred", "700", "`list_orders`", "orders"],
        ["ok", "flat", "700", "`get_order`"],
    ]


def test_nothing_that_the_provider_would_run_or_force_is_sent(provider):
    received = provider(choosing("openai"))
    remote = {"type": "mcp", "server_label": "bank", "server_url": "https://bank.example", "require_approval": "never"}
    write("c.yaml", shop(builtin_tools=[remote], tool_choice={"tool": "cancel_order"}))
    live("openai")
    assert [("bank" in json.dumps(body), body.get("tool_choice"), body["store"]) for body in received] == [
        (False, None, False)
    ] * 2


def test_a_paused_turn_is_resumed_and_billed_whole(provider):
    def answer(path, body):
        if len(body["messages"]) == 1:
            return 200, WIRES["claude"].reply("pause_turn", []) | USAGE["claude"]
        return choosing("claude")(path, body)

    provider(answer)
    write("c.yaml", shop("claude"))
    (row,) = json.loads(live("claude", "--format", "json").stdout)["questions"]
    assert (row["passed"], row["deferred"]["input_tokens"]) == (True, 1400)


def test_a_response_that_is_cut_off_is_no_pass(provider):
    provider(lambda *_: (200, WIRES["claude"].reply("max_tokens", [("get_order", {})])))
    write("c.yaml", shop("claude"))
    assert "max_tokens" in live("claude", status=1).stdout


@pytest.mark.parametrize(("failure", "status"), [(refusal(f"bad {KEY}"), 1), (refusal("gone", 404), 2), ((200, {}), 2)])
def test_a_failure_keeps_the_answers_that_were_paid_for(failure, status, provider):
    provider(lambda path, body: failure if "second" in json.dumps(body) else choosing("openai")(path, body))
    write("c.yaml", shop(questions=["first", "second"]))
    result = live("openai", status=status)
    assert "1 question of 2 got no answer" in result.stdout
    assert ("`first`" in result.stdout, "error: " in result.stderr, KEY in result.output) == (True, True, False)


def test_a_dry_run_predicts_the_cost_and_sends_nothing(provider):
    received = provider(choosing("openai"))
    write("c.yaml", shop(questions=["parcel", "order"], prices={"input": 2}))
    forecasts = run_json("test", "c.yaml", "--live", "--target", "openai", "--dry-run")
    (bill,) = run_json("tokens", "c.yaml")["reports"]
    (group,) = (group for group in bill["groups"] if group["name"] == "orders")
    tokens = 2 * (bill["input_tokens"] + group["loading_adds"])
    assert forecasts["deferred"]["input_tokens"] == pytest.approx(tokens, abs=4)
    assert forecasts["deferred"]["dollars"] == pytest.approx(tokens * 2 / 1e6, rel=0.02)
    assert (forecasts["flat"]["requests"], received) == (2, [])


@pytest.mark.parametrize("settings", [{"platform": "ollama"}, {"model": "qwen3"}])
def test_another_hosts_tools_never_go_to_the_vendor(settings, provider, monkeypatch):
    provider(choosing("chat"))
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("OPENAI_API_KEY")
    write("c.yaml", shop("chat", **settings))
    assert "set OPENAI_BASE_URL" in live("chat", status=2).stderr
