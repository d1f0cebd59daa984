"""The examples, against scripted servers that refuse a request which omits a duty."""

import json
import runpy

import anthropic
import openai
import pytest

from tests.support import ROOT, loopback, run

SEARCH = [
    {
        "type": "tool_search_call",
        "id": "ts1",
        "arguments": {"paths": ["market"]},
        "execution": "server",
        "status": "completed",
    },
    {"type": "tool_search_output", "id": "ts2", "tools": [], "execution": "server", "status": "completed"},
]
CALL = {
    "type": "function_call",
    "id": "fc1",
    "call_id": "c1",
    "name": "list_accounts",
    "namespace": "portfolio",
    "arguments": "{}",
}


def refuse(duty):
    return 400, {"type": "error", "error": {"type": "invalid_request_error", "message": duty}}


def openai_server(_path, body):
    def reply(*output):
        return 200, {"id": "r1", "output": output, "usage": {"input_tokens": 9}}

    def say(text):
        return reply(
            {
                "type": "message",
                "id": "m",
                "role": "assistant",
                "content": [{"type": "output_text", "text": text, "annotations": []}],
            }
        )

    items = body["input"]
    if "tools" not in body:
        return say("계좌 자료입니다.") if "данные" in items[-1]["content"] else refuse("name the words")
    if isinstance(items, str):
        return reply(*SEARCH, CALL) if {"type": "tool_search"} in body["tools"] else refuse("tool search")
    if "previous_response_id" in body or items[1:4] != [*SEARCH, CALL]:
        return refuse("carry the search items and the namespace")
    result = items[4]
    return (
        say("계좌 данные입니다.")
        if result["call_id"] == "c1" and "trader-1" in result["output"]
        else refuse("the result")
    )


def claude_server(_path, body):
    def reply(reason, *content):
        usage = {"input_tokens": 1, "output_tokens": 1, "cache_read_input_tokens": 20}
        container = {"container": {"id": "box-1", "expires_at": "2027-01-01T00:00:00Z"}} if len(messages) == 1 else {}
        return 200, {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "content": content,
            "stop_reason": reason,
            "usage": usage,
        } | container

    def use(id, employee):
        caller = {"type": "code_execution_20260120", "tool_id": "srv1"}
        arguments = {"employee_id": employee, "month": "2026-06"}
        return {"type": "tool_use", "id": id, "name": "get_employee_hours", "input": arguments, "caller": caller}

    messages, uses = body["messages"], [use("t1", "E002"), use("t2", "nobody")]
    if len(messages) == 1:
        return reply("tool_use", *uses)
    if body.get("container") != "box-1" or messages[1]["content"] != uses:
        return refuse("send the container and the callers back")
    good, bad = messages[2]["content"]
    if json.loads(good["content"])["name"] != "Grace" or not bad.get("is_error"):
        return refuse("answer every call")
    if len(messages) == 3:
        return reply("pause_turn", {"type": "text", "text": "Working."})
    return (
        reply("end_turn", {"type": "text", "text": "Grace."})
        if messages[-1]["role"] == "assistant"
        else refuse("resume")
    )


def test_the_openai_example(here, monkeypatch):
    run("build", ROOT / "catalog")
    with loopback(openai_server) as (url, received):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.setenv("OPENAI_API_KEY", "test")
        assert runpy.run_path(ROOT / "examples/trading/agent.py")["ask"]("계좌 보여줘") == "계좌 자료입니다."
        with pytest.raises(openai.BadRequestError, match="search items"):
            openai.OpenAI().responses.create(**received[1] | {"input": received[1]["input"][2:]})


def test_the_claude_example(here, monkeypatch, capsys):
    run("build", ROOT / "examples/timesheet")
    with loopback(claude_server) as (url, received):
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
        monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
        assert runpy.run_path(ROOT / "examples/timesheet/agent.py")["ask"]("Who is under 70%?") == "Grace."
        with pytest.raises(anthropic.BadRequestError, match="container"):
            anthropic.Anthropic().messages.create(**received[1] | {"container": None})
    assert capsys.readouterr().err.count("21 input tokens") == 3
