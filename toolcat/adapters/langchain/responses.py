"""Which calls in a model's response must not run, and answering them so that the agent goes on."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from langchain.agents.middleware import ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.messages.tool import tool_call
from pydantic import ValidationError

from toolcat.adapters.stops import stop_refusal
from toolcat.runtime.errors import invalid_arguments
from toolcat.runtime.routing import unavailable
from toolcat.util.data import as_list, as_object, dig


def incomplete_refusal(name: str, call_id: str | None, message: AIMessage) -> str | None:
    """Why the call's arguments cannot be trusted. LangChain closes a stream's unfinished JSON, and runs the call."""
    blocks = map(as_object, as_list(message.content))
    block = next((each for each in blocks if each.get("call_id", each.get("id")) == call_id), {})
    about = message.response_metadata
    keys = ("stop_reason", "stopReason", "finish_reason", "status", "normalized_finish_reason")
    reasons = [dig(about, "incomplete_details", "reason"), *map(about.get, keys), block.get("status")]
    return stop_refusal(name, reasons) or _malformed(name, block.get("arguments") or block.get("partial_json"))


def _malformed(name: str, text: object) -> str | None:
    """No text is as good as `{}`, as in `box.call`."""
    if not text or not isinstance(text, str):
        return None
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        return str(invalid_arguments(name, f"they are not valid JSON ({error})"))
    return None if isinstance(value, dict | None) else str(invalid_arguments(name, "they must be a JSON object"))


def with_refusals(response: ModelResponse[Any], is_available: Callable[[str], bool]) -> ModelResponse[Any]:
    """An agent does not run a call that has its answer already."""
    answered = {message.tool_call_id for message in response.result if isinstance(message, ToolMessage)}
    result: list[BaseMessage] = []
    for message in response.result:
        result += _answered(message, answered, is_available) if isinstance(message, AIMessage) else [message]
    return replace(response, result=result)


def _answered(message: AIMessage, answered: set[str], is_available: Callable[[str], bool]) -> list[BaseMessage]:
    # An agent ends at a message without `tool_calls`, so those that LangChain could not parse must join them.
    unparsed = {call["id"]: call for call in message.invalid_tool_calls if call["id"]}
    calls = message.tool_calls + [
        tool_call(name=call["name"] or "unknown", args={}, id=call_id) for call_id, call in unparsed.items()
    ]
    refusals = []
    for call in calls:
        name, call_id = call["name"], call["id"]
        if call_id is None or call_id in answered:
            continue
        refusal = None if is_available(name) else unavailable(name)
        if refusal is None and call_id in unparsed:
            refusal = incomplete_refusal(name, call_id, message) or _malformed(name, unparsed[call_id]["args"])
        if refusal:
            refusals.append(ToolMessage(refusal, name=name, tool_call_id=call_id, status="error"))
    if unparsed:
        nameless = [call for call in message.invalid_tool_calls if not call["id"]]
        message = message.model_copy(update={"tool_calls": calls, "invalid_tool_calls": nameless})
    return [message, *refusals]


def is_about_arguments(error: ValidationError) -> bool:
    """Whether a chat model failed to make its message because a call's arguments are JSON but no object."""
    places = [each["loc"] for each in error.errors()]
    return error.title == "AIMessage" and all(at[:1] == ("tool_calls",) and at[2:] == ("args",) for at in places)
