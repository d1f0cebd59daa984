"""The loop on OpenAI's Chat Completions API."""

from toolcat.runtime.apis.turns import Answer, Body, Stop, ToolCall, Turn, meaning_of, objects, omitting, picked
from toolcat.runtime.manifest import TargetEntry

STOPS: dict[str, Stop] = {
    # A forced call ends with `stop`. The last four are compatible hosts' words for it.
    **dict.fromkeys(("tool_calls", "function_call", "stop", "eos", "eos_token", "end_turn", "stop_sequence"), "calls"),
    "length": "cut-off",
    "model_length": "cut-off",
    "content_filter": "filtered",
}
# Every other key goes back, since hosts carry their reasoning in keys of their own.
_NOT_INPUT = ("annotations", "parsed")
_IMAGE_FOLLOWS = "The image follows in the next message."


def read_turn(request: Body, response: Body) -> Turn:
    choice = response["choices"][0]
    message = choice["message"]
    meaning_of(choice.get("finish_reason", "stop"), STOPS)  # It is null while a stream is still going.
    calls = [_call(call) for call in message.get("tool_calls") or ()]
    if message.get("function_call") and not calls:
        calls.append(ToolCall(message["function_call"], None))
    return Turn(calls)


def _call(call: Body) -> ToolCall:
    function = call.get("function")
    return ToolCall(call, function["name"], function.get("arguments")) if function else ToolCall(call, None)


def declarations(request: Body) -> list[Body] | None:
    return [tool.get("function", {}) for tool in objects(request["tools"])] if "tools" in request else None


def choosable(request: Body) -> list[str] | None:
    choice = request.get("tool_choice")
    if not isinstance(choice, dict) or choice.get("type") != "allowed_tools":
        return [] if choice == "none" else None
    return [
        tool.get("function", tool).get("name") for tool in objects(choice.get("allowed_tools", choice).get("tools"))
    ]


def follow_up(request: Body, response: Body, answers: list[Answer], target: TargetEntry) -> Body:
    results = [_result(answer) for answer in answers]
    # A tool message holds only text.
    if images := [part for answer in answers for part in _image_parts(answer)]:
        results.append({"role": "user", "content": images})
    said = _as_input(response["choices"][0]["message"])
    return {**without_forced_choice(request), "messages": [*request["messages"], said, *results]}


def without_forced_choice(request: Body) -> Body:
    """For Responses too, which differs only in not nesting `allowed_tools`."""
    choice = request.get("tool_choice")
    if not isinstance(choice, dict):
        return {**request, "tool_choice": "auto"} if choice in ("required", "any") else request
    if choice.get("type") != "allowed_tools":
        return {**request, "tool_choice": "auto"}
    if "allowed_tools" in choice:
        return {**request, "tool_choice": {**choice, "allowed_tools": {**choice["allowed_tools"], "mode": "auto"}}}
    return {**request, "tool_choice": {**choice, "mode": "auto"}}


def _as_input(message: Body) -> Body:
    said = picked(message, *omitting(message, _NOT_INPUT))
    if "audio" in said:
        said["audio"] = picked(said["audio"], "id")
    if "tool_calls" in said:
        said["tool_calls"] = [_call_as_input(call) for call in said["tool_calls"]]
    return said


def _call_as_input(call: Body) -> Body:
    """Less what the SDK's `parse` and `stream` add."""
    sent = picked(call, *omitting(call, ["index"]))
    if "function" in sent:
        sent["function"] = omitting(sent["function"], ["parsed_arguments"])
    return sent


def _result(answer: Answer) -> Body:
    text = answer.output.text or (_IMAGE_FOLLOWS if answer.output.images else "")
    return {"role": "tool", "tool_call_id": answer.call["id"], "content": text}


def _image_parts(answer: Answer) -> list[Body]:
    images: list[Body] = [{"type": "image_url", "image_url": {"url": image.url}} for image in answer.output.images]
    return [{"type": "text", "text": f"The result of the tool call {answer.call['id']}:"}, *images] if images else []
