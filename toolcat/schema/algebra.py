"""Combining schemas without changing what they accept."""

import math
from collections.abc import Callable
from functools import reduce
from itertools import combinations

from toolcat.schema.detection import COMBINATORS, has_type
from toolcat.schema.keywords import CONSTRAINTS, KEYWORDS_OF_TYPE, TYPE_KEYWORDS, UNEVALUATED
from toolcat.schema.validate import first_mismatch
from toolcat.schema.walk import ANNOTATIONS, APPLICATORS, UNIONS, literals_of, spelled_out, types_of
from toolcat.util.data import Json, JsonObject, as_list, canonical, distinct, type_name, without

NULL: JsonObject = {"type": "null"}
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties", "minContains")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties", "maxContains")

# The keywords of each of these groups change each other's meaning.
_OBJECT_SHAPE = ("properties", "patternProperties", "additionalProperties")
_ARRAY_SHAPE = ("prefixItems", "items")
_INSEPARABLE = (("if", "then", "else"), ("contains", "minContains", "maxContains"))


def intersect(first: JsonObject, second: JsonObject) -> JsonObject:
    """One schema for the values that fit both. What cannot be combined stays, under `allOf`."""
    if _evaluates_for(first, second) or _evaluates_for(second, first):
        notes = annotations_of(second) | annotations_of(first)
        return {"allOf": [without(first, *ANNOTATIONS), without(second, *ANNOTATIONS)], **notes}
    merged = dict(first)
    leftover: JsonObject = {}
    for group in (_OBJECT_SHAPE, _ARRAY_SHAPE, *_INSEPARABLE):
        if first.keys().isdisjoint(group) or second.keys().isdisjoint(group):
            continue
        ours, theirs = ({key: node[key] for key in group if key in node} for node in (first, second))
        second = without(second, *group)
        if (combined := _combine_group(group, ours, theirs)) is not None:
            merged |= combined
        elif canonical(ours) != canonical(theirs):
            leftover |= theirs
    for keyword, value in second.items():
        if keyword not in first:
            merged[keyword] = value
        elif (both := _combine(keyword, first[keyword], value)) is not None:
            merged[keyword] = both
        elif keyword in CONSTRAINTS and canonical(first[keyword]) != canonical(value):
            leftover[keyword] = value
    if leftover:
        merged["allOf"] = [*merged.get("allOf", ()), leftover]
    return merged


def _evaluates_for(first: JsonObject, second: JsonObject) -> bool:
    """Whether, in one node, the first's subschemas would count for the second's `unevaluated` keywords."""
    return not UNEVALUATED.isdisjoint(second) and ("$ref" in first or not APPLICATORS.isdisjoint(first))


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
        case "type":
            ours, theirs = types_of({"type": first}), types_of({"type": second})
            shared = distinct(t for t in ours + theirs if _covers(ours, t) and _covers(theirs, t))
            return shared[0] if len(shared) == 1 else shared or None
    return None


def _covers(types: list[str], name: str) -> bool:
    return name in types or (name == "integer" and "number" in types)


def _combine_group(group: tuple[str, ...], first: JsonObject, second: JsonObject) -> JsonObject | None:
    if group is _ARRAY_SHAPE:
        return _intersect_arrays(first, second)
    return _intersect_objects(first, second) if group is _OBJECT_SHAPE else None


def _both(first: Json, second: Json) -> Json:
    if first is False or second is False:
        return False
    if first is True or second is True:
        return second if first is True else first
    return intersect(first, second)


def _intersect_arrays(first: JsonObject, second: JsonObject) -> JsonObject:
    def schema_at(node: JsonObject, index: int) -> Json:
        prefix = node.get("prefixItems", ())
        return prefix[index] if index < len(prefix) else node.get("items", True)

    merged: JsonObject = {}
    if length := max(len(node.get("prefixItems", ())) for node in (first, second)):
        merged["prefixItems"] = [_both(schema_at(first, index), schema_at(second, index)) for index in range(length)]
    if "items" in first or "items" in second:
        merged["items"] = _both(first.get("items", True), second.get("items", True))
    return merged


def _intersect_objects(first: JsonObject, second: JsonObject) -> JsonObject | None:
    """None where one side's patterns would exempt keys from the other's `additionalProperties`."""
    for one, other in ((first, second), (second, first)):
        if "patternProperties" in one and other.get("additionalProperties", True) is not True:
            return None

    def schema_for(node: JsonObject, name: str) -> Json:
        if name in node.get("properties", ()):
            return node["properties"][name]
        patterns = node.get("patternProperties", ())
        is_matched = any(not first_mismatch({}, {"pattern": pattern}, name) for pattern in patterns)
        return True if is_matched else node.get("additionalProperties", True)

    names = first.get("properties", {}) | second.get("properties", {})
    merged: JsonObject = {
        "properties": {name: _both(schema_for(first, name), schema_for(second, name)) for name in names}
    }
    ours, theirs = first.get("patternProperties", {}), second.get("patternProperties", {})
    if ours or theirs:
        merged["patternProperties"] = {key: _both(ours.get(key, True), theirs.get(key, True)) for key in ours | theirs}
    if "additionalProperties" in first or "additionalProperties" in second:
        others = _both(first.get("additionalProperties", True), second.get("additionalProperties", True))
        merged["additionalProperties"] = others
        if others is False and not ours and not theirs:
            merged["properties"] = {name: form for name, form in merged["properties"].items() if form is not False}
    return merged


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
    part = without(node, *foreign, *ANNOTATIONS)
    if "format" in part and name not in ("string", "number", "integer"):
        part = without(part, "format")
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
    needed = list(node.get("allOf", ()))
    if "$ref" in node:
        needed.append(resolve(node["$ref"]))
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
    """Whether it is certain that no value fits two branches, so that `oneOf` equals `anyOf`."""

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
