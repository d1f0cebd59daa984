"""A schema's size, counted as providers count it: without following references."""

from typing import Literal, TypeAlias

from toolcat.schema.detection import optional_properties
from toolcat.schema.survey import Survey
from toolcat.schema.walk import DEFINITIONS, children, literals_of
from toolcat.util.data import Json, as_list, as_object

Size: TypeAlias = Literal["properties", "depth", "schema_depth", "characters", "enum_values", "long_enum_characters"]

_LONG_ENUM = 250


def strict_budget_use(schema: Json) -> tuple[int, int]:
    """Claude's counts of optional parameters, and of parameters with a union type."""
    optional = unions = 0
    nodes = [as_object(schema)]
    for node in nodes:
        properties = list(map(as_object, as_object(node.get("properties")).values()))
        optional += len(optional_properties(node))
        unions += sum("anyOf" in child or type(child.get("type")) is list for child in properties)
        nodes += properties + list(map(as_object, as_list(node.get("anyOf"))))
        if type(node.get("items")) is dict:
            nodes.append(node["items"])
    return optional, unions


def sizes(schema: Survey) -> dict[Size, tuple[int, str]]:
    """By the name of a dialect's limit: the size, and what it is a number of."""
    nodes = [node for _, node in schema.nodes]
    properties = [name for node in nodes for name in as_object(node.get("properties"))]
    definitions = [name for keyword in DEFINITIONS for name in as_object(as_object(schema.root).get(keyword))]
    enums = [[value for value in literals_of(node) if type(value) is str] for node in nodes]
    lengths = [sum(map(len, values)) for values in enums]
    long_enums = [length for values, length in zip(enums, lengths, strict=True) if len(values) > _LONG_ENUM]
    return {
        "properties": (len(properties), "properties"),
        "depth": (_depth(schema.root, objects_only=True), "levels of nested objects"),
        "schema_depth": (_depth(schema.root, objects_only=False), "levels of nesting"),
        "characters": (sum(map(len, properties + definitions)) + sum(lengths), "characters in names and enum values"),
        "enum_values": (sum(len(as_list(node.get("enum"))) for node in nodes), "enum values"),
        "long_enum_characters": (max(long_enums, default=0), f"characters in an enum of over {_LONG_ENUM} values"),
    }


def _depth(schema: Json, *, objects_only: bool) -> int:
    """Each definition is measured on its own."""
    node = as_object(schema)
    own = int("properties" in node or not objects_only)
    below = []
    for steps, child in children(node):
        depth = _depth(child, objects_only=objects_only)
        below.append(depth if steps[0] in DEFINITIONS else depth + own)
    return max(below, default=own)
