"""The loop helpers: what runs, and what goes back through each official client."""

import asyncio
import base64
import datetime
import json
from contextlib import suppress

import anthropic
import numpy
import openai
import pydantic
import pytest
from google.genai import types as gemini
from mcp.types import CallToolResult, ImageContent, TextContent

from tests.runtime.wire import HELLO, WIRES, claude_client, openai_client, scripted
from tests.support import STRING, loopback, obj, run, spec, write
from toolcat.runtime import (
    IdentityError,
    Toolbox,
    ToolboxError,
    anext_request,
    input_total,
    next_request,
    other_calls,
)

TOOLS = {
    "read": {"effect": "read", "strict": True, "parameters": obj(text=STRING)},
    "order": {"effect": "write"},
    "mine": {"effect": "read", "result_cache": {"ttl": 60}},
}
READ, ORDER = ("read", {}), ("order", {})
PIXEL = base64.b64encode(b"an image").decode()
every_api = pytest.mark.parametrize("target", WIRES)


@pytest.fixture
def ran():
    return []


@pytest.fixture
def load(here, ran):
    def load(target, settings=None, tools=TOOLS, **handlers):
        run("build", write("c.yaml", spec(tools, (target, settings or {}))))
        defaults = {name: lambda name=name, **_: ran.append(name) or f"{name} done" for name in tools}
        return Toolbox.load("payloads", defaults | handlers, target=target)

    return load


def reply(target, *calls):
    wire = WIRES[target]
    return wire.reply(wire.calling if calls else wire.finished, calls)


def converse(box, first, **extra):
    """The bodies that the server gets in a loop of two turns."""
    request = WIRES[box.target].opening(box.payload()) | extra
    with scripted(box.target, first, reply(box.target)) as (send, received):
        following = next_request(box, request, send(**request))
        assert next_request(box, following, send(**following)) is None
    return received


def events(*items):
    return "".join(f"event: {item.get('type', 'chunk')}\ndata: {json.dumps(item)}\n\n" for item in items)


@pytest.mark.parametrize(
    ("target", "key", "expected"),
    [
        ("openai", "input", {"type": "function_call_output", "call_id": "c0", "output": "read done"}),
        ("chat", "messages", {"role": "tool", "tool_call_id": "c0", "content": "read done"}),
        (
            "claude",
            "messages",
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c0", "content": "read done"}]},
        ),
        (
            "gemini",
            "contents",
            {"role": "user", "parts": [{"functionResponse": {"name": "read", "response": {"output": "read done"}}}]},
        ),
        ("interactions", "input", {"type": "function_result", "call_id": "c0", "name": "read", "result": "read done"}),
        (
            "bedrock",
            "messages",
            {"role": "user", "content": [{"toolResult": {"toolUseId": "c0", "content": [{"text": "read done"}]}}]},
        ),
    ],
)
def test_a_result_goes_back(target, key, expected, load):
    assert converse(load(target), reply(target, READ))[1][key][-1] == expected


def choice_in(body):
    nested = body.get("toolConfig") or body.get("generation_config") or body
    return nested.get("tool_choice") or nested.get("toolChoice") or nested.get("functionCallingConfig")


@every_api
@pytest.mark.parametrize("choice", ["required", {"tool": "order"}])
def test_a_forced_choice_holds_for_one_turn(target, choice, load):
    free = ["auto", {"type": "auto"}, {"mode": "AUTO"}, None]
    first, second = converse(load(target, {"tool_choice": choice}), reply(target, ORDER))
    assert choice_in(first) not in free
    assert choice_in(second) in free


def test_lifting_a_choice_keeps_what_else_it_says(load):
    allowed = {"type": "allowed_tools", "mode": "required", "tools": [{"type": "function", "name": "read"}]}
    following = next_request(load("openai"), {"tool_choice": allowed}, reply("openai", READ))
    assert following["tool_choice"] == allowed | {"mode": "auto"}
    request = {"messages": [], "tool_choice": {"type": "any", "disable_parallel_tool_use": True}}
    following = next_request(load("claude"), request, reply("claude", READ))
    assert following["tool_choice"] == {"type": "auto", "disable_parallel_tool_use": True}


def test_gemini_with_the_sdks_own_config_and_snake_case(load):
    box = load("gemini", {"tool_choice": "required"})
    response = gemini.GenerateContentResponse.model_validate(reply("gemini", READ))
    request = {"contents": "Hi", "config": gemini.GenerateContentConfig(**box.payload())}
    for form in (response, response.to_json_dict(), response.model_dump()):
        following = next_request(box, request, form)
        assert following["config"].tool_config.function_calling_config.mode == "AUTO"
        assert gemini.Content.model_validate(following["contents"][1]) == response.candidates[0].content


@every_api
def test_a_retry_repeats_no_write(target, load, ran):
    failures = [TimeoutError()]

    def read(text=None):
        if failures:
            raise failures.pop()
        return "fine"

    box, response = load(target, read=read), reply(target, ORDER, READ)
    request = WIRES[target].opening(box.payload())
    with pytest.raises(TimeoutError):
        next_request(box, request, response, user="a")
    next_request(box, request, response, user="b")
    assert ran == ["order"] * 2
    assert "order done" in str(next_request(box, request, response, user="a"))
    assert ran == ["order"] * 2
    next_request(box, request, response, user="a")  # That turn is over, so this is a new one.
    assert ran == ["order"] * 3


def test_a_write_whose_result_cannot_be_sent_is_not_repeated(load, ran):
    box = load("claude", order=lambda: ran.append(1) or object())
    for _ in range(2):
        with pytest.raises(ToolboxError, match="result of order cannot be sent"):
            next_request(box, {"messages": []}, reply("claude", ORDER))
    assert ran == [1]


def test_a_retry_waits_for_the_write_that_a_timeout_left_running(load, ran):
    async def order():
        ran.append(1)
        await asyncio.sleep(0.2)
        return "placed"

    async def main():
        arguments = load("claude", order=order), {"messages": []}, reply("claude", ORDER)
        with suppress(TimeoutError):
            await asyncio.wait_for(anext_request(*arguments), 0.05)
        return await anext_request(*arguments)

    assert (asyncio.run(main())["messages"][-1]["content"][0]["content"], ran) == ("placed", [1])


@pytest.mark.parametrize("helper", [next_request, lambda *a, **k: asyncio.run(anext_request(*a, **k))])
def test_on_error_tells_the_model(helper, load):
    box = load("bedrock", read=lambda text=None: 1 / 0)
    following = helper(box, {"messages": []}, reply("bedrock", READ, ORDER), on_error=lambda error: repr(error)[:9])
    assert [block["toolResult"] for block in following["messages"][-1]["content"]] == [
        {"toolUseId": "c0", "content": [{"text": "ZeroDivis"}], "status": "error"},
        {"toolUseId": "c1", "content": [{"text": "order done"}]},
    ]
    with pytest.raises(IdentityError):
        helper(box, {"messages": []}, reply("bedrock", ("mine", {})), on_error=str)


@pytest.mark.parametrize(("concurrent", "expected"), [(True, "((a)b)W(c)"), (False, "(a)(b)W(c)")])
def test_only_consecutive_reads_run_together(concurrent, expected, load, ran):
    async def read(text):
        ran.append("(")
        await asyncio.sleep(0)
        ran.append(f"{text})")

    tools = TOOLS | {"read": {"effect": "read", "parameters": obj("text", text=STRING)}}
    box = load("claude", tools=tools, read=read, order=lambda: ran.append("W"))
    a, b, c = (("read", {"text": text}) for text in "abc")
    following = asyncio.run(
        anext_request(box, {"messages": []}, reply("claude", a, b, ORDER, c), concurrent=concurrent)
    )
    assert "".join(ran) == expected
    assert [result["tool_use_id"] for result in following["messages"][-1]["content"]] == ["c0", "c1", "c2", "c3"]


def with_first_call(response, **fields):
    calls = response.get("content") or response["output"]
    (calls["message"]["content"][0]["toolUse"] if isinstance(calls, dict) else calls[0]).update(fields)
    return response


@pytest.mark.parametrize(
    ("target", "fields", "is_left_to_the_application"),
    [
        ("claude", {"toolset_name": "browser"}, True),
        ("claude", {"name": "memory"}, True),
        ("openai", {"namespace": "crm"}, True),
        ("openai", {"type": "custom_tool_call", "input": ""}, True),
        ("bedrock", {"type": "server_tool_use"}, False),
    ],
)
@pytest.mark.parametrize("ours", [[], [READ]])
def test_a_call_that_is_not_ours_is_neither_run_nor_answered(
    target, fields, is_left_to_the_application, ours, load, ran
):
    box, response = load(target), with_first_call(reply(target, ORDER, *ours), **fields)
    request = WIRES[target].opening(box.payload())
    with scripted(target, response) as (send, _):
        response = send(**request)
    following = json.dumps(next_request(box, request, response))
    assert ran == [name for name, _ in ours]
    assert following.count('"c0"') == (target != "openai")  # In the model's own message, where that is sent again.
    assert len(other_calls(box, request, response)) == is_left_to_the_application


@pytest.mark.parametrize(
    ("target", "limit"),
    [
        ("claude", {"tools": []}),
        ("claude", {"tool_choice": {"type": "none"}}),
        ("chat", {"extra_body": {"tool_choice": "none"}}),
        (
            "chat",
            {"tool_choice": {"type": "allowed_tools", "allowed_tools": {"tools": [{"function": {"name": "read"}}]}}},
        ),
        ("openai", {"tool_choice": {"type": "allowed_tools", "tools": [{"type": "function", "name": "read"}]}}),
        ("gemini", {"toolConfig": {"functionCallingConfig": {"mode": "VALIDATED", "allowedFunctionNames": ["read"]}}}),
        (
            "interactions",
            {"generation_config": {"tool_choice": {"allowed_tools": {"mode": "auto", "tools": ["read"]}}}},
        ),
    ],
)
def test_a_tool_that_the_request_rules_out_does_not_run(target, limit, load, ran):
    box = load(target)
    following = next_request(box, WIRES[target].opening(box.payload()) | limit, reply(target, ORDER))
    assert ("order is not available" in str(following), ran) == (True, [])


def test_settings_in_extra_body_count(load):
    extra = {"tool_choice": "required", "store": False, "provider": {"sort": "price"}}
    second = converse(load("openai"), reply("openai", ORDER), extra_body=extra)[1]
    assert (second["tool_choice"], len(second["input"]), second["provider"]) == ("auto", 3, {"sort": "price"})


def test_geminis_chunks_are_put_together(load, ran):
    chunks = [
        gemini.GenerateContentResponse.model_validate(body)
        for body in (WIRES["gemini"].reply(None, [ORDER]), reply("gemini"))
    ]
    following = next_request(load("gemini"), {"contents": "Hi"}, chunks)
    assert (len(following["contents"][1]["parts"]), ran) == (2, ["order"])


def test_messages_that_sending_used_up_are_not_silently_lost(load):
    with pytest.raises(ToolboxError, match="`messages` is an iterator"):
        next_request(load("chat"), {"messages": iter(())}, reply("chat", READ))


def test_the_requests_own_tools_decide(load, ran):
    box = load("chat")
    tools = [tool for tool in box.payload()["tools"] if tool["function"]["name"] != "order"]
    request = {"messages": [], "tools": [*tools, {"type": "function", "function": {"name": "theirs"}}]}
    _, refused, unknown = next_request(box, request, reply("chat", ORDER, ("theirs", {}), ("raed", {})))["messages"]
    assert ("not available" in refused["content"], "Did you mean read" in unknown["content"], ran) == (True, True, [])


@pytest.mark.parametrize(("target", "code"), [("claude", "code_execution_20260120"), ("openai", "program")])
@pytest.mark.parametrize("allowed", [["direct"], ["code_execution"], ["direct", "code_execution"]])
@pytest.mark.parametrize("caller", ["direct", "code_execution"])
def test_only_an_allowed_caller_runs_a_tool(target, code, allowed, caller, load, ran):
    box = load(target, tools={"order": {"allowed_callers": allowed, "returns": STRING}})
    response = with_first_call(reply(target, ORDER), caller={"type": "direct" if caller == "direct" else code})
    next_request(box, WIRES[target].opening(box.payload()), response)
    assert bool(ran) == (caller in allowed)


class Order(pydantic.BaseModel):
    id: str = pydantic.Field(default_factory=lambda: "o1")
    warnings: list[str] = []
    day: datetime.date = datetime.date(2027, 1, 4)


def warned():
    order = Order()
    order.warnings.append("not filled")
    return order


@pytest.mark.parametrize(
    ("result", "text", "is_error"),
    [
        ([warned()], '[{"id":"o1","warnings":["not filled"],"day":"2027-01-04"}]', None),
        ({"v": numpy.float64(1.5), "n": numpy.arange(2)}, '{"v":1.5,"n":[0,1]}', None),
        ({"is_error": True}, '{"is_error":true}', True),
        ({"content": []}, '{"content":[]}', None),
        (CallToolResult(content=[TextContent(text="No.")], is_error=True), "No.", True),
        (CallToolResult(content=[TextContent(text='{"a": 1}')], structured_content={"a": 1}), '{"a": 1}', None),
        ({"content": [{"type": "text", "text": "One."}], "structuredContent": {"a": 1}}, 'One.\n{"a":1}', None),
    ],
)
def test_a_result_arrives_whole(result, text, is_error, load):
    (sent,) = converse(load("claude", order=lambda: result), reply("claude", ORDER))[1]["messages"][-1]["content"]
    assert (sent["content"], sent.get("is_error")) == (text, is_error)


@pytest.mark.parametrize(
    ("target", "image"),
    [
        ("openai", {"type": "input_image", "image_url": f"data:image/png;base64,{PIXEL}"}),
        ("chat", {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PIXEL}"}}),
        ("claude", {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PIXEL}}),
        ("gemini", {"inline_data": {"mime_type": "image/png", "data": PIXEL}}),
        ("interactions", {"type": "image", "mime_type": "image/png", "data": PIXEL}),
        ("bedrock", {"image": {"format": "png", "source": {"bytes": PIXEL}}}),
    ],
)
def test_an_image_goes_as_an_image(target, image, load):
    result = CallToolResult(content=[TextContent(text="A chart."), ImageContent(data=PIXEL, mime_type="image/png")])
    body = json.dumps(converse(load(target, order=lambda: result), reply(target, ORDER))[1], sort_keys=True)
    assert (json.dumps(image, sort_keys=True) in body, body.count(PIXEL), "A chart." in body) == (True, 1, True)


@pytest.mark.parametrize(
    ("settings", "asked", "told", "is_stored"),
    [
        ({}, {}, {}, True),
        ({}, {"store": False}, {}, False),
        ({}, {}, {"store": False}, False),
        ({}, {"model": "openai/gpt-5"}, {}, False),
        ({"platform": "ollama", "model": "qwen3"}, {}, {}, False),
    ],
)
def test_responses_continues_by_id_only_where_it_is_stored(settings, asked, told, is_stored, load):
    second = converse(load("openai", settings), reply("openai", READ) | told, **asked)[1]
    assert (second.get("previous_response_id"), len(second["input"])) == (("r1", 1) if is_stored else (None, 3))


@pytest.mark.parametrize(("store", "kinds"), [(True, []), (False, ["user_input", "function_call"])])
def test_an_interaction_continues_by_id_only_where_it_is_stored(store, kinds, load):
    second = converse(load("interactions"), reply("interactions", READ), store=store)[1]
    assert [step["type"] for step in second["input"]] == [*kinds, "function_result"]
    assert (second.get("previous_interaction_id"), "tools" in second) == ("r1" if store else None, True)


def test_chat_carries_a_hosts_reasoning(load):
    first = reply("chat", READ)
    message = first["choices"][0]["message"]
    message["reasoning_details"] = [{"type": "reasoning.encrypted", "data": "x"}]
    assert converse(load("chat"), first)[1]["messages"][1] == message


def test_a_claude_thread_gets_only_what_is_new(load):
    second = converse(load("claude"), reply("claude", READ), thread={"type": "create"}, system="Be brief.")[1]
    assert second["thread"] == {"type": "continue", "previous_message_id": "r1"}
    assert ([message["role"] for message in second["messages"]], second.keys() & {"system", "tools"}) == (
        ["user"],
        set(),
    )


@pytest.mark.parametrize(("asked", "before"), [({}, HELLO), ({"compaction": {"type": "summarize"}}, [])])
def test_claude_goes_on_after_a_compaction(asked, before, load):
    summary = [{"type": "compaction", "content": "So far."}]
    second = converse(load("claude"), reply("claude") | {"content": summary, "stop_reason": "compaction"}, **asked)[1]
    assert (second["messages"], "compaction" in second) == ([*before, {"role": "assistant", "content": summary}], False)


def test_a_streamed_response_goes_back_as_the_sdk_would_send_it(load):
    box = load("openai")
    text = {"type": "output_text", "text": "One moment.", "annotations": []}
    whole = reply("openai", READ)
    whole["output"].insert(0, {"type": "message", "id": "m", "role": "assistant", "content": [text]})
    stream = events(
        {"type": "response.created", "response": whole | {"output": []}},
        {"type": "response.completed", "response": whole},
    )
    request = WIRES["openai"].opening(box.payload()) | {"store": False}
    with loopback(lambda _, body: (200, stream if body.get("stream") else whole)) as (url, received):
        responses = openai_client(url).responses
        with responses.stream(**request) as streamed:
            final = streamed.get_final_response()
        for response in (final, responses.parse(**request), final.model_dump()):
            assert next_request(box, request, response)["input"][1:3] == whole["output"]
        responses.create(model="m", input=final.output)
        assert received[-1]["input"] == whole["output"]
        with (
            responses.create(**request, stream=True) as raw,
            pytest.raises(ToolboxError, match="Stream is not a whole"),
        ):
            next_request(box, request, raw)


def test_a_streamed_or_parsed_chat_completion_goes_back_plain(load):
    box, whole = load("chat", tools={"read": TOOLS["read"]}), reply("chat", READ)
    message = whole["choices"][0]["message"]
    delta = {"role": "assistant", "tool_calls": [message["tool_calls"][0] | {"index": 0}]}
    stream = events(
        {
            "id": "r1",
            "object": "chat.completion.chunk",
            "choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls"}],
        }
    )
    request = WIRES["chat"].opening(box.payload())
    with loopback(lambda _, body: (200, stream if body.get("stream") else whole)) as (url, _):
        completions = openai_client(url).chat.completions
        with completions.stream(**request) as streamed:
            for response in (streamed.get_final_completion(), completions.parse(**request)):
                assert next_request(box, request, response)["messages"][1] == message


def test_a_streamed_claude_message_goes_back_as_the_sdk_would_send_it(load):
    box, whole = load("claude"), reply("claude", READ) | {"usage": {"input_tokens": 1, "output_tokens": 1}}
    blocks = [{"type": "text", "text": "One moment."}, *whole["content"]]
    stream = events(
        {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
        *(
            event
            for index, block in enumerate(blocks)
            for event in (
                {"type": "content_block_start", "index": index, "content_block": block},
                {"type": "content_block_stop", "index": index},
            )
        ),
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    )
    request = WIRES["claude"].opening(box.payload())
    with loopback(lambda _, body: (200, stream if body.get("stream") else whole)) as (url, received):
        messages = claude_client(url).messages
        with messages.stream(**request) as streamed:
            final = streamed.get_final_message()
        messages.create(**next_request(box, request, final))
        messages.create(**request | {"messages": [*HELLO, {"role": "assistant", "content": final.content}]})
    assert received[1]["messages"][1] == received[2]["messages"][1]


def test_the_helpers_need_a_target(load):
    load("chat")
    with pytest.raises(ToolboxError, match="target="):
        next_request(Toolbox.load("payloads", dict.fromkeys(TOOLS, lambda **_: None)), {}, {})


@pytest.mark.parametrize(
    "usage",
    [
        anthropic.types.Usage(
            input_tokens=10, output_tokens=1, cache_read_input_tokens=60, cache_creation_input_tokens=30
        ),
        anthropic.types.Usage(input_tokens=100, output_tokens=1, cache_read_input_tokens=None),
        openai.types.responses.ResponseUsage.construct(input_tokens=100, input_tokens_details={"cached_tokens": 60}),
        openai.types.CompletionUsage(prompt_tokens=100, completion_tokens=1, total_tokens=101),
        gemini.GenerateContentResponseUsageMetadata(prompt_token_count=100, cached_content_token_count=60),
        {"total_input_tokens": 70, "total_tool_use_tokens": 30},
        {"inputTokens": 10, "cacheReadInputTokens": 60, "cacheWriteInputTokens": 30},
    ],
)
def test_the_true_input_total(usage):
    assert input_total(usage) == 100
