"""The loop on Anthropic's Messages API."""

from typing import Any

from toolcat.runtime.apis.turns import Answer, Body, Stop, ToolCall, Turn, meaning_of, objects, omitting
from toolcat.runtime.manifest import TargetEntry
from toolcat.runtime.results import Image

STOPS: dict[str, Stop] = {
    "tool_use": "calls",
    "pause_turn": "resume",
    "compaction": "resume",
    "end_turn": "finished",
    "stop_sequence": "finished",
    "max_tokens": "cut-off",
    "model_context_window_exceeded": "cut-off",
    "server_timeout": "cut-off",
    "refusal": "filtered",
    "schema_enforcement_failed": "failed",
}
# Anthropic defines these tools, and the client runs them.
_CLIENT_TOOLS = ("memory", "bash", "computer", "str_replace_based_edit_tool", "str_replace_editor")


def read_turn(request: Body, response: Body) -> Turn:
    blocks = response["content"]
    stop = meaning_of(response.get("stop_reason"), STOPS)
    if stop != "calls":
        return Turn([], resumes=stop == "resume")
    calls: list[ToolCall] = []
    for block in blocks:
        if block["type"] == "tool_use":
            calls.append(_call(block))
        elif block["type"] == "fallback" and response.get("incomplete_content") is not None:
            calls.clear()  # Another model took over, and the calls of the one that declined are void.
    return Turn(calls)


def _call(block: Body) -> ToolCall:
    is_from_code = (block.get("caller") or {}).get("type", "direct") != "direct"
    name = None if block.get("toolset_name") else block["name"]
    return ToolCall(block, name, block["input"], is_from_code=is_from_code, is_built_in=name in _CLIENT_TOOLS)


def declarations(request: Body) -> list[Body] | None:
    if "tools" not in request:
        return None
    notices = [message for message in objects(request.get("messages")) if message.get("role") == "system"]
    blocks = [block for message in notices for block in objects(message.get("content"))]
    added = [block["tool"] for block in blocks if block.get("type") == "tool_addition"]
    return objects(request["tools"]) + [tool.get("definition", tool) for tool in objects(added)]


def choosable(request: Body) -> list[str] | None:
    choice = request.get("tool_choice")
    return [] if isinstance(choice, dict) and choice.get("type") == "none" else None


def follow_up(request: Body, response: Body, answers: list[Answer], target: TargetEntry) -> Body:
    said = {"role": "assistant", "content": [omitting(block, ["parsed_output"]) for block in response["content"]]}
    results = (
        [{"role": "user", "content": list(map(_result, answers))}] if response["stop_reason"] == "tool_use" else []
    )
    if request.get("compaction"):  # The response is a summary that stands in for all the messages.
        following = omitting(request, ["compaction"]) | {"messages": [said]}
    elif request.get("thread") and not _is_from_a_fallback(response):
        thread = {"type": "continue", "previous_message_id": response["id"]}
        # The thread holds these two, and refuses a request that repeats them.
        following = omitting(request, ["system", "tools"]) | {"thread": thread, "messages": results}
    else:
        following = {**request, "messages": [*request["messages"], said, *results]}
    if container := (response.get("container") or {}).get("id"):
        own = request.get("container")
        following["container"] = {**own, "id": container} if isinstance(own, dict) else container
    choice = request.get("tool_choice")
    if isinstance(choice, dict) and choice.get("type") in ("any", "tool"):
        following["tool_choice"] = omitting(choice, ["name"]) | {"type": "auto"}
    return following


def _is_from_a_fallback(response: Body) -> bool:
    """A thread does not keep a turn that a fallback model wrote."""
    iterations = (response.get("usage") or {}).get("iterations") or ()
    return any(iteration.get("type") == "fallback_message" for iteration in iterations)


def _result(answer: Answer) -> Body:
    output = answer.output
    content: Any = [_block(part) for part in output.parts if part] if output.images else output.text
    result = {"type": "tool_result", "tool_use_id": answer.call["id"], "content": content}
    return {**result, "is_error": True} if output.is_error else result


def _block(part: str | Image) -> Body:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": part.data}}
