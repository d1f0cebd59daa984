"""Combining schemas without changing what they accept."""

import math
from collections.abc import Callable
from functools import reduce
from itertools import combinations

from toolcat.data import Json, JsonObject, as_list, canonical, distinct, type_name, without
from toolcat.schema.keywords import KEYWORDS_OF_TYPE, TYPE_KEYWORDS
from toolcat.schema.marks import COMBINATORS, has_type
from toolcat.schema.walk import ANNOTATIONS, UNIONS, literals_of, spelled_out, types_of

NULL: JsonObject = {"type": "null"}
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties", "minContains")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties", "maxContains")

_OBJECT_SHAPE = ("properties", "additionalProperties")


def intersect(first: JsonObject, second: JsonObject) -> JsonObject:
    """One schema for the values that fit both. What cannot be combined stays, under `allOf`."""
    merged, leftover = dict(first), {}
    for keyword, value in second.items():
        if keyword in _OBJECT_SHAPE or keyword not in first:
            merged.setdefault(keyword, value)
        elif (both := _combine(keyword, first[keyword], value)) is not None:
            merged[keyword] = both
        elif keyword not in ANNOTATIONS and canonical(first[keyword]) != canonical(value):
            leftover[keyword] = value
    if not any(first.keys().isdisjoint(_OBJECT_SHAPE) for first in (first, second)):
        merged |= _intersect_objects(first, second)
    if leftover:
        merged["allOf"] = [*merged.get("allOf", ()), leftover]
    return merged


def intersect_all(schemas: list[JsonObject]) -> JsonObject:
    return reduce(intersect, schemas)


def _combine(keyword: str, first: Json, second: Json) -> Json:
    if keyword in LOWER_BOUNDS or keyword == "uniqueItems":
        return max(first, second)
    if keyword in UPPER_BOUNDS:
        return min(first, second)
    match keyword:
        case "description":
            return first if second in first else f"{first}\n{second}".strip()
        case "required" | "allOf":
            return distinct([*first, *second])
        case "enum":
            allowed = set(map(canonical, second))
            return [value for value in first if canonical(value) in allowed] or None
        case "prefixItems" if len(first) == len(second):
            return [intersect(spelled_out(a), spelled_out(b)) for a, b in zip(first, second, strict=True)]
        case "items" if first is False or second is False:
            return False
        case "items":
            return intersect(spelled_out(first), spelled_out(second))
        case "type":
            ours, theirs = types_of({"type": first}), types_of({"type": second})
            shared = distinct(t for t in ours + theirs if _covers(ours, t) and _covers(theirs, t))
            return shared[0] if len(shared) == 1 else shared or None
    return None


def _covers(types: list[str], name: str) -> bool:
    return name in types or (name == "integer" and "number" in types)


def _intersect_objects(first: JsonObject, second: JsonObject) -> JsonObject:
    def both(ours: Json, theirs: Json) -> Json:
        if ours is False or theirs is False:
            return False
        return theirs if ours is True else ours if theirs is True else intersect(ours, theirs)

    def schema_for(node: JsonObject, name: str) -> Json:
        others = True if "patternProperties" in node else node.get("additionalProperties", True)
        return node.get("properties", {}).get(name, others)

    names = first.get("properties", {}) | second.get("properties", {})
    properties = {name: both(schema_for(first, name), schema_for(second, name)) for name in names}
    others = both(first.get("additionalProperties", True), second.get("additionalProperties", True))
    if others is False:
        properties = {name: schema for name, schema in properties.items() if schema is not False}
    return {"properties": properties} | ({} if others is True else {"additionalProperties": others})


def with_inclusive_bounds(node: JsonObject) -> JsonObject:
    """For whole numbers, more than 0 is at least 1."""
    if types_of(node) != ["integer"]:
        return node
    bounds = {}
    if "exclusiveMinimum" in node:
        bounds["minimum"] = math.floor(node["exclusiveMinimum"]) + 1
    if "exclusiveMaximum" in node:
        bounds["maximum"] = math.ceil(node["exclusiveMaximum"]) - 1
    return intersect(without(node, "exclusiveMinimum", "exclusiveMaximum"), bounds)


def types_for(values: list[Json]) -> list[str]:
    types = distinct(map(type_name, values))
    return [name for name in types if name != "integer" or "number" not in types]


def only_type(node: JsonObject, name: str) -> JsonObject:
    """The part of a node that applies to values of one type, without annotations."""
    foreign = TYPE_KEYWORDS.difference(KEYWORDS_OF_TYPE.get(name, ()))
    part = without(node, *foreign, *ANNOTATIONS, *(() if name in ("string", "number", "integer") else ("format",)))
    if "enum" in node:
        part["enum"] = [value for value in node["enum"] if has_type(value, [name])]
    return {**part, "type": name}


def annotations_of(node: JsonObject) -> JsonObject:
    return {keyword: value for keyword, value in node.items() if keyword in ANNOTATIONS}


def admits_null(schema: Json, resolve: Callable[[str], Json], depth: int = 0) -> bool:
    node = spelled_out(schema)
    if depth > 8 or ("type" in node and "null" not in types_of(node)):
        return False
    if ("enum" in node or "const" in node) and None not in literals_of(node):
        return False
    needed = [*node.get("allOf", ()), *([resolve(node["$ref"])] if "$ref" in node else ())]
    either = node.get("anyOf") or node.get("oneOf") or [True]
    return all(admits_null(part, resolve, depth + 1) for part in needed) and any(
        branch is True or admits_null(branch, resolve, depth + 1) for branch in either
    )


def or_null(node: JsonObject) -> JsonObject:
    """The node, widened to take null."""
    if "$ref" in node or not COMBINATORS.isdisjoint(node):
        rest = without(node, *ANNOTATIONS)
        branches = rest["anyOf"] if rest.keys() == {"anyOf"} else [rest]
        return {"anyOf": distinct([*branches, NULL]), **annotations_of(node)}
    widened = without(node, "const")
    if "type" in node:
        types = distinct([*types_of(node), "null"])
        widened["type"] = types if len(types) > 1 else "null"
    if "enum" in node or "const" in node:
        widened["enum"] = distinct([*literals_of(node), None])
    return widened


def are_exclusive(branches: list[Json], resolve: Callable[[str], Json]) -> bool:
    """Whether it is plain that no value fits two branches, so that `oneOf` equals `anyOf`."""

    def opened(schema: Json) -> JsonObject:
        node = spelled_out(schema)
        return spelled_out(resolve(node["$ref"])) | node if "$ref" in node else node

    def exclusive(first: JsonObject, second: JsonObject, look_inside: bool = True) -> bool:
        ours, theirs = ([*types_of(node)] or types_for(literals_of(node)) for node in (first, second))
        shared = [name for name in ours + theirs if _covers(ours, name) and _covers(theirs, name)]
        if ours and theirs and not shared:
            return True
        if literals_of(first) and literals_of(second):
            return not any(value in literals_of(second) for value in literals_of(first))
        return look_inside and {*shared} == {"object"} and (told_apart(first, second) or told_apart(second, first))

    def told_apart(first: JsonObject, second: JsonObject) -> bool:
        ours, theirs = first.get("properties", {}), second.get("properties", {})
        closed = second.get("additionalProperties") is False and "patternProperties" not in second
        return any(
            exclusive(opened(ours.get(name, True)), opened(theirs[name]), False) if name in theirs else closed
            for name in as_list(first.get("required"))
        )

    return len(branches) <= 200 and all(exclusive(*pair) for pair in combinations(map(opened, branches), 2))


def flat_branches(node: JsonObject, keywords: tuple[str, ...] = UNIONS) -> list[JsonObject]:
    """The branches of a union, with unions directly inside them opened up."""
    keyword = next((keyword for keyword in keywords if keyword in node), None)
    if keyword is None:
        return [node]
    rest = without(node, keyword)
    return [
        intersect(inner, rest) for branch in node[keyword] for inner in flat_branches(spelled_out(branch), keywords)
    ]
