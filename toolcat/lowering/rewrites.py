"""Rewrites of one node. Each is exact, or hands what it gives up to `Context.move`."""

import math
from collections.abc import Callable
from typing import TypeAlias

from toolcat.lowering.context import Context
from toolcat.schema import patterns
from toolcat.schema.algebra import (
    NULL,
    annotations_of,
    are_exclusive,
    flat_branches,
    intersect,
    only_type,
    or_null,
    types_for,
    with_inclusive_bounds,
)
from toolcat.schema.detection import fitting_literals, huge_keywords, misplaced_keywords, undefined_required
from toolcat.schema.walk import ANNOTATIONS, NEVER, UNIONS, literals_of, spelled_out, types_of, union_keyword
from toolcat.util.data import Json, JsonObject, distinct, without

Rewrite: TypeAlias = Callable[[JsonObject, Context], JsonObject]


# Older spellings


def nullable_to_type(node: JsonObject, context: Context) -> JsonObject:
    rest = without(node, "nullable")
    return or_null(rest) if node["nullable"] is True and context.path else rest


def drop_never_branches(node: JsonObject, _context: Context) -> JsonObject:
    """Zod writes `{not: {}}` for undefined."""
    return {**node, "anyOf": [branch for branch in node["anyOf"] if branch != NEVER] or [NEVER]}


def split_dependencies(node: JsonObject, _context: Context | None = None) -> JsonObject:
    result = without(node, "dependencies")
    for name, needs in node["dependencies"].items():
        keyword = "dependentRequired" if type(needs) is list else "dependentSchemas"
        result[keyword] = {**result.get(keyword, {}), name: needs}
    return result


# References and unions


def wrap_reference(node: JsonObject, context: Context) -> JsonObject:
    """Set a reference apart from its siblings. Those that inlining could merge are gone by now."""
    if context.dialect.strict and "properties" in node:
        message = "properties beside a recursive `$ref` would be forbidden as undeclared"
        context.narrow(
            "properties", message, "declare them in the schema that is referred to, or drop `strict`", "error"
        )
    node = context.move(node, *(keyword for keyword in node if keyword != "$ref" and keyword not in ANNOTATIONS))
    siblings = without(node, "$ref")
    return {"anyOf": [{"$ref": node["$ref"]}], **siblings} if siblings else node


def merge_union(node: JsonObject, context: Context) -> JsonObject:
    """Make one object of the alternatives. It takes all that they took, and some mixtures besides."""
    while keyword := union_keyword(node):
        every_branch = flat_branches({keyword: node[keyword]})
        branches = [branch for branch in every_branch if "object" in (types_of(branch) or ["object"])]
        if not branches or (len(branches) < len(every_branch) and types_of(node) != ["object"]):
            node = context.move(node, keyword)
            continue
        node = without(node, keyword)
        if len(branches) == 1:
            node = intersect(node, branches[0])
            continue
        names = {name: None for branch in branches for name in branch.get("properties", {})}
        merged: JsonObject = {"properties": {name: _any_of_property(branches, name, node) for name in names}}
        if required := [
            n for n in branches[0].get("required", ()) if all(n in b.get("required", ()) for b in branches)
        ]:
            merged["required"] = required
        if all(b.get("additionalProperties") is False and "patternProperties" not in b for b in branches):
            merged["additionalProperties"] = False
        elif any(b.get("additionalProperties", False) is not False for b in branches):
            merged["additionalProperties"] = True
        node = intersect(node, merged)
        choices = [_outline(branch, merged["properties"]) for branch in branches]
        context.move_union(choices)
    return node


def _any_of_property(branches: list[JsonObject], name: str, parent: JsonObject) -> Json:
    """A property that the parent declares is only narrowed by some branches, so it stays as it is."""
    if name in parent.get("properties", {}):
        return True
    forms = distinct(branch["properties"][name] for branch in branches if name in branch.get("properties", {}))
    forms = [spelled_out(form) for form in forms if form is not False] or [NEVER]
    if len(forms) > 1 and all(literals_of(form) and form.keys() <= {"type", "enum", "const"} for form in forms):
        values = distinct(value for form in forms for value in literals_of(form))
        return _typed({"enum": values}, types_for(values))
    return forms[0] if len(forms) == 1 else {"anyOf": forms}


def _outline(branch: JsonObject, merged: JsonObject) -> JsonObject:
    """What a branch says that the merged object does not."""
    properties: JsonObject = {
        name: {} if schema == merged[name] else schema for name, schema in branch.get("properties", {}).items()
    }
    return without(branch, "type", "title", "properties") | ({"properties": properties} if properties else {})


def separate_union(node: JsonObject, context: Context) -> JsonObject:
    """Leave a union with no constraints beside it."""
    if "properties" in node or not context.path:
        return merge_union(node, context)
    keyword = union_keyword(node) or "anyOf"
    common, types = without(node, keyword, *ANNOTATIONS), types_of(node)
    branches = [intersect(spelled_out(branch), common) for branch in node[keyword]]
    branches = [
        branch if "$ref" not in branch or common.keys() != {"type"} else without(branch, "type")
        for branch in branches
        if not any("type" in part for part in branch.get("allOf", ())) or not types
    ]
    return {keyword: branches, **annotations_of(node)} if branches else context.move(node, keyword)


def one_of_to_any_of(node: JsonObject, context: Context) -> JsonObject:
    if "anyOf" in node:
        return context.move(node, "oneOf")
    if not are_exclusive(node["oneOf"], context.resolve):
        context.moved["oneOf"] = "exactly one alternative must fit"
    return {"anyOf" if keyword == "oneOf" else keyword: value for keyword, value in node.items()}


def union_to_enum(node: JsonObject, _context: Context) -> JsonObject:
    values = distinct(literals_of(branch)[0] for branch in node["anyOf"])
    return intersect({"type": "string", "enum": values}, without(node, "anyOf"))


def to_openapi_union(node: JsonObject, _context: Context) -> JsonObject:
    """OpenAPI has one type a node, `nullable` for null, and nothing beside `anyOf`."""
    if "anyOf" in node:
        branches = flat_branches({"anyOf": node["anyOf"]}, ("anyOf",))
    else:
        branches = [only_type(node, name) for name in types_of(node)]
        branches = [branch for branch in branches if branch.get("enum", True)] or branches
    values = [branch for branch in branches if types_of(branch) != ["null"]]
    rest = without(node, "anyOf") if "anyOf" in node else annotations_of(node)
    if not values:
        return NULL | rest
    if len(values) < len(branches):
        rest["nullable"] = True
    values = [intersect(branch, rest) for branch in values]
    return values[0] if len(values) == 1 else {"anyOf": values}


# Types and literals


def infer_type(node: JsonObject, context: Context) -> JsonObject:
    if values := literals_of(node):
        return _typed(node, types_for(values))
    for keyword, kind in (("properties", "object"), ("items", "array")):
        if keyword in node:
            context.narrow(keyword, f"a value without a `type` is taken to be an {kind}", f"add `type: {kind}`", "info")
            return _typed(node, [kind])
    return node


def _typed(node: JsonObject, types: list[str]) -> JsonObject:
    if not types:
        return node
    return {"type": types if len(types) > 1 else types[0], **node}


def spell_out_booleans(node: JsonObject, context: Context) -> JsonObject:
    node = dict(node)
    if "properties" in node:
        forbidden = [name for name, schema in node["properties"].items() if schema is False]
        if forbidden and not context.dialect.strict and node.get("additionalProperties") is not False:
            context.moved["properties"] = dict.fromkeys(forbidden, False)
        node["properties"] = {name: spelled_out(p) for name, p in node["properties"].items() if p is not False}
    if node.get("items") is False:
        # Some dialects want a type even where there can be no item.
        filler = {} if node.get("prefixItems") else {"type": "string"}
        node |= {"items": filler, "maxItems": min(len(node.get("prefixItems", ())), node.get("maxItems", math.inf))}
    elif node.get("items") is True:
        node["items"] = {}
    for keyword in node.keys() & UNIONS:
        node[keyword] = [spelled_out(branch) for branch in node[keyword] if branch is not False] or [{"not": {}}]
    return node


def const_to_enum(node: JsonObject, _context: Context) -> JsonObject:
    return intersect(without(node, "const"), {"enum": [node["const"]]})


def drop_unreachable_literals(node: JsonObject, context: Context) -> JsonObject:
    values = fitting_literals(node)
    return {**node, "enum": values} if values and "const" not in node else move_literals(node, context)


def drop_type_beside_enum(node: JsonObject, context: Context) -> JsonObject:
    node = drop_unreachable_literals(node, context)
    return without(node, "type") if "enum" in node else node


def move_literals(node: JsonObject, context: Context) -> JsonObject:
    return context.move(node if "type" in node else infer_type(node, context), "enum", "const")


def inclusive_bounds(node: JsonObject, context: Context) -> JsonObject:
    return with_inclusive_bounds(node) if context.dialect.verdict("keyword:minimum") == "ok" else node


def respell_pattern(node: JsonObject, _context: Context) -> JsonObject:
    return {**node, "pattern": patterns.respell(node["pattern"])}


def spell_out_classes(node: JsonObject, _context: Context) -> JsonObject:
    pattern = patterns.for_a_grammar(node["pattern"])
    return node if pattern == node["pattern"] else {**node, "pattern": pattern}


def move_huge_numbers(node: JsonObject, context: Context) -> JsonObject:
    return context.move(node if "type" in node else infer_type(node, context), *huge_keywords(node))


# Arrays and objects


def move_prefix_items(node: JsonObject, context: Context) -> JsonObject:
    rest = node.get("items", True)
    if rest is False:
        node = intersect(without(node, "items"), {"maxItems": len(node["prefixItems"])})
    forms = distinct(map(spelled_out, node["prefixItems"]))
    if node.get("maxItems", math.inf) > len(node["prefixItems"]):
        if rest is True and context.dialect.strict:  # Strict mode has no untyped values.
            message = "items after the tuple would have to be like those in it"
            context.narrow("prefixItems", message, "add `items`, with their schema or `false`", "info")
        else:
            forms = distinct([*forms, spelled_out(rest)])
    rest_of_node = without(node, "prefixItems") if len(forms) == 1 else context.move(node, "prefixItems", "items")
    return {**rest_of_node, "items": _any_of(forms)}


def _any_of(forms: list[JsonObject]) -> JsonObject:
    if {} in forms:
        return {}
    return forms[0] if len(forms) == 1 else {"anyOf": forms}


def allow_any_items(node: JsonObject, context: Context) -> JsonObject:
    return node if context.dialect.strict else {**node, "items": {}}


def move_min_items(node: JsonObject, context: Context) -> JsonObject:
    return {**context.move(node, "minItems"), "minItems": 1}


def drop_misplaced_keywords(node: JsonObject, _context: Context) -> JsonObject:
    return without(node, *misplaced_keywords(node))


def drop_empty_properties(node: JsonObject, _context: Context) -> JsonObject:
    return without(node, "properties")


def add_properties(node: JsonObject, _context: Context) -> JsonObject:
    return {**node, "properties": {}}


def declare_required(node: JsonObject, context: Context) -> JsonObject:
    others = node.get("additionalProperties", True)
    if others is False or context.dialect.strict:
        return node
    if context.dialect.openapi or "patternProperties" in node:
        missing = context.moved["required"] = undefined_required(node)
        return {**node, "required": [name for name in node["required"] if name not in missing]}
    declared = dict.fromkeys(undefined_required(node), spelled_out(others))
    return {**node, "properties": node.get("properties", {}) | declared}


def drop_lone_required(node: JsonObject, context: Context) -> JsonObject:
    if not node["required"]:
        return without(node, "required")
    declared = node if "$ref" in node or union_keyword(node) else declare_required(node, context)
    return declared if declared.get("properties") else context.move(declared, "required")


def drop_implied_constraints(node: JsonObject, context: Context) -> JsonObject:
    if node.get("propertyNames") in ({"type": "string"}, {}, True):
        node = without(node, "propertyNames")
    if node.get("uniqueItems") is False:
        node = without(node, "uniqueItems")
    if node.get("additionalProperties") in (True, {}) and not context.dialect.strict:
        node = without(node, "additionalProperties")
    return node
