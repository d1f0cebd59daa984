"""The loop on Gemini's generateContent, whose keys may be in camel case or in snake case."""

import re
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

_FILTERS = ("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "ESCALATION", "MODEL_ARMOR")
# Any other reason is a failure, such as MALFORMED_FUNCTION_CALL.
STOPS: dict[str, Stop] = {
    "STOP": "calls",
    "MAX_TOKENS": "cut-off",
    "CONTINUATION": "cut-off",
    "FINISH_REASON_UNSPECIFIED": "unfinished",
    **dict.fromkeys((*_FILTERS, "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION"), "filtered"),
}
_CALLING_CONFIG = ("toolConfig", "functionCallingConfig")


def _snake_case(key: str) -> str:
    return re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", key)


def _get(source: Any, *keys: str) -> Any:
    """From a dict or one of the SDK's objects."""
    for key in keys:
        if isinstance(source, dict):
            source = source.get(key, source.get(_snake_case(key)))
        else:
            source = getattr(source, _snake_case(key), None)
    return source


def _with(source: Any, keys: tuple[str, ...], value: Any) -> Any:
    """A copy in which the value under those keys is replaced."""
    if not keys:
        return value
    key, inner = keys[0], _with(_get(source, keys[0]), keys[1:], value)
    if not isinstance(source, dict):
        return source.model_copy(update={_snake_case(key): inner})
    return {**source, key if key in source else _snake_case(key): inner}


def read_turn(request: Body, response: Body) -> Turn:
    if blocked := _get(response, "promptFeedback", "blockReason"):
        raise IncompleteResponseError("filtered", getattr(blocked, "value", blocked))
    candidate = (response["candidates"] or [{}])[0]
    meaning_of(_get(candidate, "finishReason"), STOPS, _get(candidate, "finishMessage"))
    calls = [call for part in _get(candidate, "content", "parts") or () if (call := _get(part, "functionCall"))]
    if any(_get(call, "willContinue") or _get(call, "partialArgs") or not call.get("name") for call in calls):
        raise IncompleteResponseError("unfinished", "it holds a part of a streamed call")
    return Turn([ToolCall(call, call["name"], call.get("args")) for call in calls])


def declarations(request: Body) -> list[Body] | None:
    tools = _get(request, "tools") or _get(request, "config", "tools")
    if tools is None:
        return None
    declared = [objects(_get(tool, "functionDeclarations")) or [tool] for tool in objects(tools)]
    # Computer use brings functions of its own, under names that the request does not list.
    others = [{"name": ANY_NAME} for tool in objects(tools) if _get(tool, "computerUse") is not None]
    return [declaration for listed in declared for declaration in listed] + others


def choosable(request: Body) -> list[str] | None:
    config = _get(request, *_CALLING_CONFIG) or _get(request, "config", *_CALLING_CONFIG)
    return [] if _mode(config) == "NONE" else _get(config, "allowedFunctionNames") or None


def _mode(config: Any) -> str:
    mode = _get(config, "mode") or "AUTO"
    return str(getattr(mode, "value", mode)).upper()


def assembled(chunks: list[Any]) -> Body:
    """The SDK gives a stream only as its chunks. The last one that has a candidate says how it ended."""
    bodies = [as_data(chunk) for chunk in chunks]
    candidates = [body["candidates"][0] for body in bodies if body.get("candidates")]
    if not candidates:
        return dict(bodies[0])
    parts = [part for candidate in candidates for part in _get(candidate, "content", "parts") or ()]
    return {**bodies[-1], "candidates": [{**candidates[-1], "content": {"role": "model", "parts": parts}}]}


def follow_up(request: Body, response: Body, answers: list[Answer], target: TargetEntry) -> Body:
    earlier = request["contents"]
    if isinstance(earlier, str):
        earlier = [{"role": "user", "parts": [{"text": earlier}]}]
    elif not isinstance(earlier, list):
        earlier = [earlier]
    turn = [response["candidates"][0]["content"], {"role": "user", "parts": list(map(_result, answers))}]
    return {**_without_forced_choice(request), "contents": [*earlier, *turn]}


def _without_forced_choice(request: Body) -> Body:
    """The REST body has the setting at its top, and the SDK takes it under `config`."""
    for keys in (_CALLING_CONFIG, ("config", *_CALLING_CONFIG)):
        config = as_data(_get(request, *keys))
        if _mode(config) != "ANY":
            continue
        names = _get(config, "allowedFunctionNames") or []
        # Several names also limit what may be called. VALIDATED keeps that, and lets the model answer.
        lifted = {"mode": "VALIDATED", "allowedFunctionNames": names} if len(names) > 1 else {"mode": "AUTO"}
        old = _get(request, *keys)
        request = _with(request, keys, lifted if isinstance(old, dict) else type(old).model_validate(lifted))
    return request


def _result(answer: Answer) -> Body:
    output = answer.output
    result = {**picked(answer.call, "id", "name"), "response": {"error" if output.is_error else "output": output.text}}
    if output.images:
        result["parts"] = [
            {"inlineData": {"mimeType": image.media_type, "data": image.data}} for image in output.images
        ]
    return {"functionResponse": result}
