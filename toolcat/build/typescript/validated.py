"""A schema with the same meaning, in a spelling that JavaScript's validators check in full."""

from toolcat.catalog.model import ToolSchema
from toolcat.lowering.listing import with_portable_patterns
from toolcat.schema.javascript import compiles_in_javascript
from toolcat.schema.survey import Survey
from toolcat.schema.walk import rewrite_nodes
from toolcat.util.data import JsonObject, KeyPath
from toolcat.util.errors import InputError
from toolcat.util.wording import code

_PROTO = "__proto__"


def for_validators(schema: ToolSchema) -> JsonObject:
    """Ajv compiles patterns with the `u` flag, as it does in an MCP client."""
    respelt = with_portable_patterns(schema.normalized)
    _refuse_foreign_patterns(schema.name, respelt)
    root: JsonObject = respelt.root
    if any(_PROTO in node.get("properties", ()) for _, node in respelt.nodes):
        root = rewrite_nodes(root, respelt.nodes, _with_proto_as_pattern)
    return root


def _refuse_foreign_patterns(tool: str, schema: Survey) -> None:
    """A validator could not compile the schema, and so would reject every call."""
    for _, node in schema.nodes:
        for pattern in (node.get("pattern", ""), *node.get("patternProperties", ())):
            if not compiles_in_javascript(pattern):
                raise InputError(
                    f"JavaScript cannot compile the pattern {code(pattern)} of {code(tool)}, so nothing was written; "
                    "write it in JavaScript's syntax, such as `[aA]` for `(?i)a`"
                )


def _with_proto_as_pattern(node: JsonObject, _path: KeyPath) -> JsonObject:
    """Ajv passes over this name in `properties`, and does check a key that a pattern matches."""
    if _PROTO not in node.get("properties", ()):
        return node
    patterns, key, own = node.get("patternProperties", {}), f"^{_PROTO}$", node["properties"][_PROTO]
    return node | {"patternProperties": patterns | {key: {"allOf": [patterns[key], own]} if key in patterns else own}}
