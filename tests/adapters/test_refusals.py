"""A call that is cut off, malformed or ruled out does not run, and the agent goes on."""

import json

import pytest
from pydantic import BaseModel

from tests.adapters.frameworks import (
    FRAMEWORKS,
    PAIRS,
    WHO,
    box_of,
    functions,
    langchain_agent,
    model_server,
    reply,
    results,
)
from tests.runtime.wire import WIRES
from tests.support import STRING, loopback, obj
from toolcat.runtime import IncompleteResponseError, current_call

SAVE = ("save", {"id": "A12"})
CUT_OFF = {"openai": "max_output_tokens", "chat": "length", "claude": "max_tokens", "gemini": "MAX_TOKENS"}


def recording(target, effect="write", **settings):
    """A toolbox, and the tools that have run."""
    ran = []
    tools = {"save": {"effect": effect, "parameters": obj(id=STRING)}, "get": {"effect": "read"}}
    handlers = dict.fromkeys(tools, lambda **_: ran.append(current_call().tool) or "ok")
    return box_of(tools, target, handlers, **settings), ran


def stopped(target, reason):
    whole = reply(target, [SAVE])
    return whole | WIRES[target].reply(reason, [SAVE])


def with_text(target, text, name="save"):
    turn = reply(target, [(name, {})])
    call = turn["output"][0] if target == "openai" else turn["choices"][0]["message"]["tool_calls"][0]["function"]
    call["arguments"] = text
    return turn


@pytest.mark.parametrize("effect", ["write", "destructive"])
@pytest.mark.parametrize(("name", "target"), [pair for pair in PAIRS if pair[0] != "agents"])
def test_a_cut_off_call_neither_runs_nor_asks_for_approval(name, target, effect):
    box, ran = recording(target, effect)
    received = FRAMEWORKS[name].converse(box, stopped(target, CUT_OFF[target]), [("get", {})])
    assert f"cut off at a limit ({CUT_OFF[target]})" in results(target, received[1])[0]
    assert ran == ["get"]


@pytest.mark.parametrize(
    ("target", "reason"), [("claude", "model_context_window_exceeded"), ("gemini", "MALFORMED_FUNCTION_CALL")]
)
@pytest.mark.parametrize("name", ["pydantic", "langchain"])
def test_other_reasons_refuse_too(name, target, reason):
    box, ran = recording(target)
    assert "may be incomplete" in results(target, FRAMEWORKS[name].converse(box, stopped(target, reason))[1])[0]
    assert ran == []


def test_the_agents_sdk_raises_for_an_incomplete_response():
    from agents import ModelBehaviorError

    box, ran = recording("openai")
    with pytest.raises(ModelBehaviorError):
        FRAMEWORKS["agents"].converse(box, stopped("openai", "max_output_tokens"))
    assert ran == []


def claude_events(text, reason):
    whole = reply("claude", [("save", {})] if text else [])
    delta = {"type": "input_json_delta", "partial_json": text} if text else {"type": "text_delta", "text": "."}
    return [
        {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": whole["content"][0]},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    ]


def responses_events(text, _reason):
    whole = with_text("openai", text) if text else reply("openai", []) | {"id": "r2"}
    added = {"type": "response.output_item.added", "output_index": 0, "item": whole["output"][0]}
    return [
        {"type": "response.created", "response": whole | {"output": []}},
        added,
        {"type": "response.completed", "response": whole},
    ]


@pytest.mark.parametrize(("target", "reason"), [("claude", "max_tokens"), ("claude", "tool_use"), ("openai", None)])
@pytest.mark.parametrize("name", ["langchain", "middleware"])
def test_a_streams_unfinished_json_is_not_completed(name, target, reason):
    box, ran = recording(target)
    events = claude_events if target == "claude" else responses_events
    turns = iter([events('{"id": "A12', reason), events("", "end_turn")])

    def answer(*_):
        return 200, "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in next(turns))

    with loopback(answer) as (url, received):
        agent = langchain_agent(FRAMEWORKS[name].adapt(box)[0], target, url)
        list(agent.stream({"messages": "Hi"}, context=WHO, stream_mode="messages"))
    assert ("cut off" if reason == "max_tokens" else "not valid JSON") in results(target, received[1])[0]
    assert ran == []


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("target", ["openai", "chat"])
def test_the_middleware_answers_malformed_json_and_takes_no_text_for_no_arguments(target, is_async):
    box, ran = recording(target)
    turns = with_text(target, '{"id": A1}'), with_text(target, "", "get")
    refused, answered = results(target, FRAMEWORKS["middleware"].converse(box, *turns, is_async=is_async)[-1])
    assert refused.startswith("Invalid arguments for save: they are not valid JSON")
    assert (answered, ran) == ("ok", ["get"])


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(("target", "text"), [("openai", "[1]"), ("openai", "null"), ("chat", "[1]")])
def test_the_middleware_asks_again_after_json_that_is_no_object(target, text, is_async):
    box, ran = recording(target)
    bad = with_text(target, text)
    received = FRAMEWORKS["middleware"].converse(box, bad, [("get", {})], is_async=is_async)
    assert "must be a JSON object" in json.dumps(received[1])
    with pytest.raises(IncompleteResponseError, match="no JSON object"):
        FRAMEWORKS["middleware"].converse(box, bad, bad, bad, is_async=is_async)
    assert ran == ["get"]


@pytest.mark.parametrize(("choice", "allowed"), [("none", []), ({"tool": "get"}, ["get"])], ids=str)
@pytest.mark.parametrize("target", FRAMEWORKS["middleware"].targets)
def test_the_middleware_refuses_what_its_choice_rules_out(target, choice, allowed):
    box, ran = recording(target, tool_choice=choice)
    received = FRAMEWORKS["middleware"].converse(box, [SAVE, ("get", {})])
    assert any("save is not available here" in each for each in results(target, received[1]))
    assert ran == allowed


def test_the_middleware_refuses_a_tool_that_a_filter_took_out_and_yields_to_the_applications_choice():
    from langchain.agents.middleware import wrap_model_call

    @wrap_model_call
    def hide(request, handler):
        return handler(request.override(tools=[t for t in request.tools if t.name != "save"], tool_choice="auto"))

    box, ran = recording("chat", tool_choice="none")
    with model_server("chat", [SAVE, ("get", {})]) as (url, _):
        agent = langchain_agent(FRAMEWORKS["middleware"].adapt(box)[0], "chat", url, middleware=[hide])
        agent.invoke({"messages": "Hi"}, context=WHO)
    assert ran == ["get"]


class Answer(BaseModel):
    text: str


@pytest.mark.parametrize("choice", [{"tool": "get"}, "required", "none"], ids=str)
@pytest.mark.parametrize("strategy", ["ToolStrategy", "ProviderStrategy"])
@pytest.mark.parametrize("target", ["openai", "claude"])
def test_the_choice_holds_beside_a_response_format(target, strategy, choice):
    from langchain.agents import structured_output

    box, _ = recording(target, tool_choice=choice)
    last = [("Answer", {"text": "a"})]
    if strategy == "ProviderStrategy":
        last = json.loads(json.dumps(reply(target, [])).replace('"Done."', json.dumps('{"text": "a"}')))
    turns = [last] if choice == "none" else [[("get", {})], last]
    with model_server(target, *turns) as (url, received):
        made, _ = FRAMEWORKS["middleware"].adapt(box)
        agent = langchain_agent(made, target, url, response_format=getattr(structured_output, strategy)(Answer))
        assert agent.invoke({"messages": "Hi"}, context=WHO)["structured_response"] == Answer(text="a")
    offered = functions({"tools": []} | received[0]).keys()
    if choice == "none":
        assert offered <= {"Answer"}
    else:
        assert (offered, received[0]["tool_choice"]) == ({"get", "save"}, box.payload()["tool_choice"])
