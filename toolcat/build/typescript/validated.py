"""A schema with the same meaning, in a spelling that JavaScript's validators check in full."""

from toolcat.catalog.model import ToolSchema
from toolcat.lowering.listing import with_portable_patterns
from toolcat.schema.walk import rewrite_nodes
from toolcat.util.data import JsonObject, KeyPath

_PROTO = "__proto__"


def for_validators(schema: ToolSchema) -> JsonObject:
    """Ajv compiles patterns with the `u` flag, as it does in an MCP client."""
    respelt = with_portable_patterns(schema.normalized)
    root: JsonObject = respelt.root
    if any(_PROTO in node.get("properties", ()) for _, node in respelt.nodes):
        root = rewrite_nodes(root, respelt.nodes, _with_proto_as_pattern)
    return root


def _with_proto_as_pattern(node: JsonObject, _path: KeyPath) -> JsonObject:
    """Ajv passes over this name in `properties`, and does check a key that a pattern matches."""
    if _PROTO not in node.get("properties", ()):
        return node
    patterns, key, own = node.get("patternProperties", {}), f"^{_PROTO}$", node["properties"][_PROTO]
    return node | {"patternProperties": patterns | {key: {"allOf": [patterns[key], own]} if key in patterns else own}}
