"""Claude bills each tool as one line of sorted JSON, after a fixed tool-use prompt."""

import json

from toolcat.providers.payload import Function, Payload
from toolcat.tokens.messages import Conversation
from toolcat.tokens.meter import Features, Meter, TokenCounter, conversation_features, no_summary
from toolcat.tokens.tokenizers import languages

_ENCODERS = {escapes: json.JSONEncoder(sort_keys=True, ensure_ascii=escapes) for escapes in (False, True)}


def render(function: Function, *, escapes: bool) -> str:
    fields = {"name": function.name, "parameters": function.schema.root if function.schema else {}}
    if function.description:
        fields["description"] = function.description
    if examples := function.fields.get("input_examples"):
        fields["input_examples"] = examples
    return f"<function>{_ENCODERS[escapes].encode(fields)}</function>"


def _definition(function: Function, payload: Payload, tokens_in: TokenCounter) -> Features:
    profile, unescaped = payload.profile, render(function, escapes=False)
    features: Features = {"text": tokens_in(unescaped), "tool": 1, **languages(unescaped)}
    is_assumed = profile.escaping_assumed or not profile.measured
    if unescaped.isascii() or not (profile.escapes_tools or is_assumed):
        return features

    escaping = tokens_in(render(function, escapes=True)) - features["text"]
    if not profile.escapes_tools:
        return features | {"if_model_differs": escaping}
    features["escaping"] = escaping
    if is_assumed:
        features["if_model_differs"] = -escaping
    elif languages(unescaped):  # The recordings show only punctuation and emoji escaped.
        features["if_letters_are_unescaped"] = -escaping
    return features


def _tool_frame(payload: Payload, _conversation: Conversation, tokens_in: TokenCounter) -> Features:
    profile, choice = payload.profile, payload.choice
    saving = profile.serial_saving if payload.serial and choice.mode == "named" else 0
    features: Features = {"fixed": profile.overhead[choice.is_forced] - saving, "tools": 1}
    if choice.mode == "named":
        features |= {"text": tokens_in(choice.names[0]), "named": 1, "named_serial": bool(payload.serial)}
    if any(function.programmatic for function in payload.functions):
        features["programmatic"] = 1
    if len(payload.loaded) < len(payload.functions) and not payload.with_role("search"):
        features["deferral_without_search"] = 1
    return features


def _conversation(payload: Payload, conversation: Conversation, tokens_in: TokenCounter) -> Features:
    is_thinking = payload.thinking is not None and payload.thinking[1] == "enabled"
    extras: Features = {"thinking": is_thinking, "fixed": payload.profile.longer_frame}
    extras |= languages("".join(text for message in conversation.messages for text in message.texts))
    return conversation_features(payload, conversation, tokens_in) | extras


METER = Meter(_definition, no_summary, _tool_frame, _conversation)
