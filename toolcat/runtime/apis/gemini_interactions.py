"""The loop on Gemini's Interactions API."""

from typing import Any

from toolcat.runtime.apis.turns import (
    ANY_NAME,
    Answer,
    Body,
    Stop,
    ToolCall,
    Turn,
    as_data,
    meaning_of,
    objects,
    picked,
)
from toolcat.runtime.errors import IncompleteResponseError
from toolcat.runtime.manifest import TargetEntry
from toolcat.runtime.results import Image

STOPS: dict[str, Stop] = {
    "requires_action": "calls",
    "completed": "calls",
    "incomplete": "cut-off",
    "budget_exceeded": "cut-off",
    "requires_continuation": "cut-off",
    "failed": "failed",
    "cancelled": "failed",
    "in_progress": "unfinished",
    "queued": "unfinished",
    "idle": "unfinished",
}


def read_turn(request: Body, response: Body) -> Turn:
    status = response["status"]
    meaning_of(status, STOPS, "; ".join(str(error.get("message")) for error in response.get("errors") or ()))
    steps = _new_steps(response)
    answered = {step["call_id"] for step in steps if step["type"] == "function_result"}
    calls = [step for step in steps if step["type"] == "function_call" and step["id"] not in answered]
    if status == "requires_action" and not calls:
        raise IncompleteResponseError("unfinished", "requires_action, and it holds no function call")
    return Turn([ToolCall(call, call["name"], call.get("arguments")) for call in calls])


def _new_steps(response: Body) -> list[Body]:
    """A retrieved interaction also lists its input."""
    steps: list[Body] = response.get("steps") or []
    inputs = [index for index, step in enumerate(steps) if step["type"] == "user_input"]
    return steps[inputs[-1] + 1 :] if inputs else steps


def declarations(request: Body) -> list[Body] | None:
    if "tools" not in request:
        return None
    return [{"name": ANY_NAME} if tool.get("type") == "computer_use" else tool for tool in objects(request["tools"])]


def choosable(request: Body) -> list[str] | None:
    choice = _choice(request)
    return [] if choice.get("mode") == "none" else choice.get("tools") or None


def _choice(request: Body) -> Body:
    choice = (as_data(request.get("generation_config")) or {}).get("tool_choice")
    return choice.get("allowed_tools") or {} if isinstance(choice, dict) else {"mode": choice}


def follow_up(request: Body, response: Body, answers: list[Answer], target: TargetEntry) -> Body:
    request = _without_forced_choice(request)
    results = list(map(_result, answers))
    if request.get("store") is not False:
        return {**request, "input": results, "previous_interaction_id": response["id"]}
    said = [picked(step, *step) for step in _new_steps(response)]
    return {**request, "input": [*_as_steps(request.get("input", [])), *said, *results]}


def _as_steps(given: Any) -> list[Any]:
    """The input may also be text or content, which cannot stand in one list with steps."""
    if isinstance(given, str):
        given = {"type": "text", "text": given}
    items = given if isinstance(given, list) else [given]
    if any(item.get("type") in ("text", "image", "audio", "video", "document") for item in objects(items)):
        return [{"type": "user_input", "content": items}]
    return items


def _without_forced_choice(request: Body) -> Body:
    config, allowed = as_data(request.get("generation_config")) or {}, _choice(request)
    if allowed.get("mode") != "any":
        return request
    # Several names also limit what may be called, and that limit must stay in later turns.
    lifted = {"allowed_tools": {**allowed, "mode": "auto"}} if len(allowed.get("tools") or ()) > 1 else "auto"
    return {**request, "generation_config": {**config, "tool_choice": lifted}}


def _result(answer: Answer) -> Body:
    output = answer.output
    content: Any = [_content(part) for part in output.parts] if output.images else output.text
    result = {"type": "function_result", "call_id": answer.call["id"], "name": answer.call["name"], "result": content}
    return {**result, "is_error": True} if output.is_error else result


def _content(part: str | Image) -> Body:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image", "mime_type": part.media_type, "data": part.data}
