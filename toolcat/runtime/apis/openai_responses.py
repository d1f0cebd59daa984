"""The loop on OpenAI's Responses API."""

from typing import Any

from toolcat.runtime.apis.openai_chat import choosable as choosable
from toolcat.runtime.apis.openai_chat import without_forced_choice
from toolcat.runtime.apis.turns import Answer, Body, Stop, ToolCall, Turn, meaning_of, objects, omitting, picked
from toolcat.runtime.errors import IncompleteResponseError
from toolcat.runtime.manifest import TargetEntry
from toolcat.runtime.results import Image

STOPS: dict[str, Stop] = {
    "completed": "calls",
    "incomplete": "cut-off",
    "max_output_tokens": "cut-off",
    "max_messages": "cut-off",
    "reasoning_deadline_exceeded": "cut-off",
    "steered": "cut-off",
    "content_filter": "filtered",
    "failed": "failed",
    "cancelled": "failed",
    "in_progress": "unfinished",
    "queued": "unfinished",
}
_CLIENT_ITEMS = frozenset(
    {"function_call", "custom_tool_call", "computer_call", "local_shell_call", "shell_call", "apply_patch_call"}
    | {"mcp_approval_request"}
)
_NOT_INPUT = ("created_by", "parsed_arguments")
_REQUIRED_EVEN_IF_NULL = ("code", "outputs", "result")
_STORING_PLATFORMS = ("direct", "azure")


def read_turn(request: Body, response: Body) -> Turn:
    if error := response.get("error"):
        raise IncompleteResponseError("failed", str(error.get("message") if isinstance(error, dict) else error))
    items = response["output"]
    # The status is optional, and some hosts leave it out.
    meaning_of((response.get("incomplete_details") or {}).get("reason") or response.get("status") or "completed", STOPS)
    answered = {item.get("call_id") for item in items if item["type"].endswith("_output")} - {None}
    pending = [item for item in items if _is_for_the_client(item) and item.get("call_id") not in answered]
    for item in pending:
        if item["type"] == "function_call":
            meaning_of(item.get("status") or "completed", STOPS)
    return Turn(list(map(_call, pending)), resumes=bool(items) and items[-1]["type"] == "program_output")


def _is_for_the_client(item: Body) -> bool:
    return item["type"] in _CLIENT_ITEMS or (item["type"].endswith("_call") and item.get("execution") == "client")


def _call(item: Body) -> ToolCall:
    if item["type"] != "function_call":
        return ToolCall(item, None)
    is_from_code = (item.get("caller") or {}).get("type", "direct") != "direct"
    return ToolCall(item, item["name"], item["arguments"], item.get("namespace"), is_from_code)


def declarations(request: Body) -> list[Body] | None:
    if "tools" not in request:
        return None
    tools = objects(request["tools"])
    for item in objects(request.get("input")):
        if item.get("type") in ("additional_tools", "tool_search_output"):
            tools += objects(item.get("tools"))
    members = [member | {"namespace": tool.get("name")} for tool in tools for member in objects(tool.get("tools"))]
    return [tool.get("function", tool) for tool in tools if tool.get("type") != "namespace"] + members


def follow_up(request: Body, response: Body, answers: list[Answer], target: TargetEntry) -> Body:
    request = without_forced_choice(request)
    results = list(map(_result, answers))
    if request.get("conversation"):
        return {**request, "input": results}
    if _is_stored(request, response, target):
        return {**request, "input": results, "previous_response_id": response["id"]}
    # Nothing is stored, so every item goes back: searches and what they loaded, and each call's namespace.
    given = request.get("input", [])
    earlier = [{"role": "user", "content": given}] if isinstance(given, str) else given
    return {**request, "input": [*earlier, *map(_as_input, response["output"]), *results]}


def _is_stored(request: Body, response: Body, target: TargetEntry) -> bool:
    """Sending everything again is right on any host, so each sign of one that stores nothing counts."""
    if request.get("store") is False or response.get("store") is False or target.platform not in _STORING_PLATFORMS:
        return False
    # A router names the vendor in the model, and OpenRouter's ids start with `gen-`.
    is_routed = "/" in str(request.get("model") or target.model) or str(response.get("id")).startswith("gen-")
    return bool(response.get("id")) and not is_routed


def _as_input(item: Body) -> Body:
    """Less what the SDK's `parse` and `stream` add, and the nulls of a full dump."""
    sent = {key: value for key, value in item.items() if value is not None or key in _REQUIRED_EVEN_IF_NULL}
    if "async_" in sent:
        sent["async"] = sent.pop("async_")
    if item["type"] == "message":
        sent["content"] = [picked(part, *omitting(part, ["parsed"])) for part in item["content"]]
    return omitting(sent, _NOT_INPUT)


def _result(answer: Answer) -> Body:
    output: Any = [_content(part) for part in answer.output.parts] if answer.output.images else answer.output.text
    return {"type": "function_call_output", **picked(answer.call, "call_id", "caller"), "output": output}


def _content(part: str | Image) -> Body:
    return (
        {"type": "input_text", "text": part}
        if isinstance(part, str)
        else {"type": "input_image", "image_url": part.url}
    )
