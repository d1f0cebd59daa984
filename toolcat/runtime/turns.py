"""For each API: the tool calls in a response, and the request that carries their results."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

Body = dict[str, Any]


class Answer(Struct, frozen=True):
    call: Body  # As the response had it.
    text: str
    is_error: bool


class Protocol(Struct, frozen=True):
    calls: Callable[[Body], list[tuple[Body, str, Any]]]  # Each call, with its tool's name and its arguments.
    follow_up: Callable[[Body, Body, list[Answer]], Body | None]  # From the request, the response and the answers.


def as_data(value: Any) -> Any:
    """An SDK's object as the data that it came from."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True, warnings=False)
    return value


def as_text(result: Any) -> str:
    return result if isinstance(result, str) else msgspec.json.encode(result, enc_hook=_encodable).decode()


def _encodable(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return as_data(value)
    raise TypeError(f"a tool result cannot hold a {type(value).__name__}")


def _picked(call: Body, *keys: str) -> Body:
    return {key: call[key] for key in keys if call.get(key) is not None}


def _responses_calls(response: Body) -> list[tuple[Body, str, Any]]:
    return [(item, item["name"], item["arguments"]) for item in response["output"] if item["type"] == "function_call"]


def _responses_follow_up(request: Body, response: Body, answers: list[Answer]) -> Body | None:
    kinds = [item["type"] for item in response["output"]]
    if not answers and kinds[-1:] != ["program_output"]:
        return None
    results = [
        {"type": "function_call_output", **_picked(answer.call, "call_id", "caller"), "output": answer.text}
        for answer in answers
    ]
    if request.get("conversation"):
        return {**request, "input": results}
    if request.get("store") is not False:
        return {**request, "input": results, "previous_response_id": response["id"]}
    # Nothing is stored, so every item goes back: searches and what they loaded, and each call's namespace.
    given = request.get("input", [])
    earlier = [{"role": "user", "content": given}] if isinstance(given, str) else given
    items = [_picked(item, *(key for key in item if key != "created_by")) for item in response["output"]]
    return {**request, "input": [*earlier, *items, *results]}


def _chat_calls(response: Body) -> list[tuple[Body, str, Any]]:
    calls = response["choices"][0]["message"].get("tool_calls") or []
    return [(call, call["function"]["name"], call["function"]["arguments"]) for call in calls if "function" in call]


def _chat_follow_up(request: Body, response: Body, answers: list[Answer]) -> Body | None:
    results = [{"role": "tool", "tool_call_id": answer.call["id"], "content": answer.text} for answer in answers]
    said = _picked(response["choices"][0]["message"], "role", "content", "tool_calls", "reasoning_content")
    return {**request, "messages": [*request["messages"], said, *results]} if answers else None


def _anthropic_calls(response: Body) -> list[tuple[Body, str, Any]]:
    """A call that was cut off at the token limit is never run."""
    blocks = response["content"] if response.get("stop_reason") == "tool_use" else []
    return [(block, block["name"], block["input"]) for block in blocks if block["type"] == "tool_use"]


def _anthropic_follow_up(request: Body, response: Body, answers: list[Answer]) -> Body | None:
    if not answers and response.get("stop_reason") != "pause_turn":
        return None
    messages = [*request["messages"], {"role": "assistant", "content": response["content"]}]
    results = [
        {"type": "tool_result", "tool_use_id": answer.call["id"], "content": answer.text}
        | ({"is_error": True} if answer.is_error else {})
        for answer in answers
    ]
    following = {**request, "messages": messages + [{"role": "user", "content": results}] * bool(results)}
    if container := (response.get("container") or {}).get("id"):
        own = request.get("container")
        following["container"] = {**own, "id": container} if isinstance(own, dict) else container
    return following


def _gemini_content(response: Body) -> Body:
    content: Body = (response.get("candidates") or [{}])[0].get("content") or {}
    return content


def _gemini_calls(response: Body) -> list[tuple[Body, str, Any]]:
    calls = [part["functionCall"] for part in _gemini_content(response).get("parts") or [] if part.get("functionCall")]
    return [(call, call["name"], call.get("args")) for call in calls]


def _gemini_follow_up(request: Body, response: Body, answers: list[Answer]) -> Body | None:
    results = [
        {
            "functionResponse": {
                **_picked(a.call, "id", "name"),
                "response": {"error" if a.is_error else "output": a.text},
            }
        }
        for a in answers
    ]
    given = request["contents"]
    earlier = given if isinstance(given, list) else [given]
    contents = [*earlier, _gemini_content(response), {"role": "user", "parts": results}]
    return {**request, "contents": contents} if answers else None


def _bedrock_calls(response: Body) -> list[tuple[Body, str, Any]]:
    blocks = response["output"]["message"]["content"] if response.get("stopReason") == "tool_use" else []
    return [(use, use["name"], use["input"]) for block in blocks if (use := block.get("toolUse"))]


def _bedrock_follow_up(request: Body, response: Body, answers: list[Answer]) -> Body | None:
    results = [{"toolResult": {"toolUseId": a.call["toolUseId"], "content": [{"text": a.text}]}} for a in answers]
    messages = [*request["messages"], response["output"]["message"], {"role": "user", "content": results}]
    return {**request, "messages": messages} if answers else None


PROTOCOLS = {
    "openai-responses": Protocol(_responses_calls, _responses_follow_up),
    "openai-chat": Protocol(_chat_calls, _chat_follow_up),
    "anthropic": Protocol(_anthropic_calls, _anthropic_follow_up),
    "gemini": Protocol(_gemini_calls, _gemini_follow_up),
    "bedrock": Protocol(_bedrock_calls, _bedrock_follow_up),
}
