"""The loop on Bedrock's Converse API, in the form that boto3 takes and gives."""

from base64 import b64decode

from toolcat.runtime.apis.turns import Answer, Body, Stop, ToolCall, Turn, meaning_of, objects, omitting
from toolcat.runtime.manifest import TargetEntry
from toolcat.runtime.results import Image

STOPS: dict[str, Stop] = {
    "tool_use": "calls",
    "end_turn": "finished",
    "stop_sequence": "finished",
    "max_tokens": "cut-off",
    "model_context_window_exceeded": "cut-off",
    "guardrail_intervened": "filtered",
    "content_filtered": "filtered",
    "malformed_model_output": "failed",
    "malformed_tool_use": "failed",
}
# These do not take a `status` on a result.
_FAMILIES_WITHOUT_STATUS = ("meta.", "mistral.", "cohere.", "writer.", "ai21.")


def read_turn(request: Body, response: Body) -> Turn:
    output = response["output"]
    if meaning_of(response.get("stopReason"), STOPS) != "calls":
        return Turn([])
    return Turn([ToolCall(use, use["name"], use["input"]) for use in _client_uses(output["message"])], resumes=True)


def _client_uses(message: Body) -> list[Body]:
    uses = [block["toolUse"] for block in message["content"] if block.get("toolUse")]
    return [use for use in uses if use.get("type") != "server_tool_use"]


def declarations(request: Body) -> list[Body] | None:
    if "toolConfig" not in request:
        return None
    own = [tool.get("toolSpec") or tool.get("systemTool") or {} for tool in objects(request["toolConfig"].get("tools"))]
    return own + objects((request.get("additionalModelRequestFields") or {}).get("tools"))


def choosable(request: Body) -> list[str] | None:
    return None


def follow_up(request: Body, response: Body, answers: list[Answer], target: TargetEntry) -> Body:
    said = response["output"]["message"]
    model = str(request.get("modelId") or target.model)
    has_status = not any(family in model for family in _FAMILIES_WITHOUT_STATUS)
    messages = [*request["messages"], said]
    if _client_uses(said):
        messages.append({"role": "user", "content": [_result(answer, has_status) for answer in answers]})
    following = {**request, "messages": messages}
    config = request.get("toolConfig") or {}
    if config.get("toolChoice", {}).keys() & {"any", "tool"}:
        following["toolConfig"] = omitting(config, ["toolChoice"])
    return following


def _result(answer: Answer, has_status: bool) -> Body:
    result = {"toolUseId": answer.call["toolUseId"], "content": [_block(part) for part in answer.output.parts]}
    return {"toolResult": {**result, "status": "error"} if answer.output.is_error and has_status else result}


def _block(part: str | Image) -> Body:
    if isinstance(part, str):
        return {"text": part}
    return {"image": {"format": part.media_type.removeprefix("image/"), "source": {"bytes": b64decode(part.data)}}}
