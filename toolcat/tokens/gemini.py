"""Gemini's rendering is not known. The count is a linear fit over the pieces of a declaration."""

import re

from toolcat.providers.payload import Function, Payload
from toolcat.schema.refs import resolve
from toolcat.schema.walk import APPLICATORS, DEFINITIONS, children, literals_of, walk
from toolcat.tokens.messages import Conversation
from toolcat.tokens.meter import Features, Meter, TokenCounter, conversation_features
from toolcat.util.data import Json, JsonObject, as_list, as_object, as_text, compact

_STRUCTURAL = APPLICATORS | {"type", "description", "title", "required", "enum", "const", "$schema", "$ref"}
_BILLED = APPLICATORS - {*DEFINITIONS, "additionalProperties"}
_MOST_EXPANDED_NODES = 5000


def _splits(text: str) -> int:
    """Gemini's vocabulary gives each digit and line break a token of its own."""
    return len(re.findall(r"[0-9\n]", text))


def _expanded(root: Json) -> list[tuple[int, JsonObject]]:
    """Each node with its depth, as if references were written out."""
    nodes: list[tuple[int, JsonObject, tuple[str, ...]]] = [(0, as_object(root), ())]
    for index, (depth, node, active) in enumerate(nodes):
        ref = as_text(node.get("$ref"))
        if ref and ref not in active and len(nodes) < _MOST_EXPANDED_NODES:
            node, active = as_object(resolve(root, ref)) | node, (*active, ref)
            nodes[index] = depth, node, active
        nodes += [
            (depth + 1, child, active) for steps, child in children(node) if steps[0] in _BILLED and type(child) is dict
        ]
    return [(depth, node) for depth, node, _ in nodes]


def _definition(function: Function, _payload: Payload, tokens_in: TokenCounter) -> Features:
    expanded = _expanded(function.schema.root) if function.schema else []
    nodes = [node for _, node in expanded]
    results = [node for _, node in walk(function.returns)]
    descriptions = [text for node in nodes if (text := as_text(node.get("description")))]
    properties = [name for node in nodes for name in as_object(node.get("properties"))]
    required = [as_text(name) for node in nodes for name in as_list(node.get("required"))]
    values = [str(value) for node in nodes for value in literals_of(node)]
    others: list[Json] = [{key: node[key]} for node in nodes for key in node if key not in _STRUCTURAL]
    prose = " ".join([function.description, *descriptions])
    words = " ".join([function.name, *properties, *values])
    return {
        "tool": 1,
        "prose": tokens_in(prose.strip()),
        "splits": _splits(prose),
        "names": tokens_in(words),
        "underscores": words.count("_"),
        "has_description": bool(function.description),
        "has_properties": bool(properties),
        "nodes": max(0, len(nodes) - 1),
        "descriptions": len(descriptions),
        "required": tokens_in(" ".join(required)) + "".join(required).count("_"),
        "values": len(values),
        "other_keywords": tokens_in(compact(others)) if others else 0,
        "nested_nodes": sum(depth > 1 for depth, _ in expanded),
        "openapi_result": "response" in function.fields,
        "result_nodes": len(results),
    }


def _summary(function: Function, tokens_in: TokenCounter) -> Features:
    description = as_text(function.fields.get("short_description")) or function.description
    return {"text": tokens_in(f"{function.name} {description}"), "deferred_tool": 1}


def _tool_frame(payload: Payload, _conversation: Conversation, _tokens_in: TokenCounter) -> Features:
    return {"tools": bool(payload.functions)}


def _conversation(payload: Payload, conversation: Conversation, tokens_in: TokenCounter) -> Features:
    splits = sum(_splits(text) for message in conversation.messages for text in message.texts)
    return conversation_features(payload, conversation, tokens_in) | {"message_splits": splits}


METER = Meter(_definition, _summary, _tool_frame, _conversation)
