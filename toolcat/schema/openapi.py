"""Gemini's OpenAPI schemas, in any of the spellings that protobuf JSON allows."""

import re

from toolcat.schema.walk import rewrite
from toolcat.util.data import Json, JsonObject, KeyPath, as_text

_TYPE_NUMBERS = dict(enumerate(("string", "number", "integer", "boolean", "array", "object", "null"), 1))
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")


def camel_case(key: str) -> str:
    return re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), key) if "_" in key else key


def normalize(schema: Json) -> Json:
    """The same schema with JSON Schema's spelling of keys, types and numbers."""
    return rewrite(schema, _normalize) if type(schema) is dict else schema


def _normalize(node: JsonObject, _path: KeyPath) -> JsonObject:
    node = {camel_case(key): value for key, value in node.items() if value is not None or key == "default"}
    if type(node.get("type")) is int:
        node["type"] = _TYPE_NUMBERS.get(node["type"], node["type"])
    elif type(node.get("type")) is str:
        node["type"] = node["type"].lower()
    for key in _COUNTS:
        if re.fullmatch(r"[0-9]{1,18}", as_text(node.get(key))):
            node[key] = int(node[key])
    return node


def to_json_schema(schema: JsonObject) -> JsonObject:
    """A normalised schema with Vertex's `ref` and `defs` given their dollar signs."""

    def visit(node: JsonObject, _path: KeyPath) -> JsonObject:
        node = {f"${key}" if key in ("ref", "defs") else key: value for key, value in node.items()}
        if "$ref" in node:
            node["$ref"] = as_text(node["$ref"]).replace("#/defs/", "#/$defs/")
        return node

    return rewrite(schema, visit)
