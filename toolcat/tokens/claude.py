"""Claude bills each tool as one line of sorted, ASCII-escaped JSON, after a fixed tool-use prompt."""

import json

from toolcat.providers.payload import Function, Payload
from toolcat.tokens.messages import Conversation
from toolcat.tokens.meter import Features, Measure, Meter, nothing, plain_conversation

_ENCODER = json.JSONEncoder(sort_keys=True)


def render(function: Function) -> str:
    fields = {"name": function.name, "parameters": function.schema.root if function.schema else {}}
    if function.description:
        fields["description"] = function.description
    if examples := function.fields.get("input_examples"):
        fields["input_examples"] = examples
    return f"<function>{_ENCODER.encode(fields)}</function>"


def _definition(function: Function, _payload: Payload, measure: Measure) -> Features:
    text = render(function)
    is_foreign = text.count("\\u") * len("\\u0000") > len(text) / 5
    return {"text": measure(text), "tool": 1} | ({"escaped_script": 1} if is_foreign else {})


def _tool_frame(payload: Payload, _conversation: Conversation, measure: Measure) -> Features:
    profile, choice = payload.profile, payload.choice
    saving = profile.serial_saving if payload.serial and choice.mode == "named" else 0
    features: Features = {"fixed": profile.overhead[choice.is_forced] - saving, "tools": 1}
    if choice.mode == "named":
        features |= {"text": measure(choice.names[0]), "named": 1, "named_serial": bool(payload.serial)}
    if any(function.programmatic for function in payload.functions):
        features["programmatic"] = 1
    if len(payload.loaded) < len(payload.functions) and not payload.with_role("search"):
        features["deferral_without_search"] = 1
    return features


def _conversation(payload: Payload, conversation: Conversation, measure: Measure) -> Features:
    is_thinking = payload.thinking is not None and payload.thinking[1] == "enabled"
    extras: Features = {"thinking": is_thinking, "fixed": payload.profile.longer_frame}
    return plain_conversation(payload, conversation, measure) | extras


METER = Meter(_definition, nothing, _tool_frame, _conversation)
