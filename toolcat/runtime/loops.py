"""Helpers for an agent loop. They take the SDKs' own objects, or the same as plain data."""

from typing import Any

from toolcat.runtime.errors import ToolboxError, ToolCallError
from toolcat.runtime.toolbox import Toolbox
from toolcat.runtime.turns import PROTOCOLS, Answer, Body, Protocol, as_data, as_text

# The fields that add up to the input, by API. Elsewhere the first already includes what was cached.
_INPUT_FIELDS = (
    ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
    ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"),
    ("prompt_tokens",),
    ("promptTokenCount", "toolUsePromptTokenCount"),
    ("prompt_token_count", "tool_use_prompt_token_count"),
    ("total_input_tokens", "total_tool_use_tokens"),
)


def next_request(
    box: Toolbox, request: Body, response: Any, *, user: str | None = None, session: str | None = None
) -> Body | None:
    """Run the response's tool calls in order, and return the request that continues; None once it is final.

    A ToolCallError goes back to the model. Any other exception from a handler is raised.
    """
    protocol, data = _protocol(box), as_data(response)
    answers = []
    for call, name, arguments in protocol.calls(data):
        try:
            answers.append(_answer(call, box.call(name, arguments, user=user, session=session)))
        except ToolCallError as error:
            answers.append(Answer(call, str(error), is_error=True))
    return protocol.follow_up(request, data, answers)


async def anext_request(
    box: Toolbox, request: Body, response: Any, *, user: str | None = None, session: str | None = None
) -> Body | None:
    """As `next_request`, through `acall`."""
    protocol, data = _protocol(box), as_data(response)
    answers = []
    for call, name, arguments in protocol.calls(data):
        try:
            answers.append(_answer(call, await box.acall(name, arguments, user=user, session=session)))
        except ToolCallError as error:
            answers.append(Answer(call, str(error), is_error=True))
    return protocol.follow_up(request, data, answers)


def input_total(usage: Any) -> int:
    """All the input tokens of a request, cached or not, from any provider's usage."""
    data = as_data(usage)
    for fields in _INPUT_FIELDS:
        if isinstance(data, dict) and data.get(fields[0]) is not None:
            return sum(data.get(field) or 0 for field in fields)
    raise ToolboxError("this is not the usage of a response: it has no input token count")


def _protocol(box: Toolbox) -> Protocol:
    if box.target is None:
        raise ToolboxError("the loop helpers need a toolbox that was loaded with `target=`")
    if (api := box.about().api) not in PROTOCOLS:
        raise ToolboxError(f"there is no loop helper for {api}; run its calls with `box.call`")
    return PROTOCOLS[api]


def _answer(call: Body, result: Any) -> Answer:
    data = as_data(result)
    return Answer(call, as_text(data), is_error=isinstance(data, dict) and bool(data.get("isError")))
