"""Strict mode's demands on objects: no undeclared property, and on OpenAI no optional one."""

from collections.abc import Callable
from itertools import combinations

from toolcat.lowering.context import Context
from toolcat.schema.algebra import admits_null, are_exclusive, intersect, or_null
from toolcat.schema.detection import optional_properties
from toolcat.schema.walk import DESCRIBING, UNIONS, parts_of, spelled_out
from toolcat.util.data import Json, JsonObject, as_object, distinct, without
from toolcat.util.wording import code, names

_MOST_BRANCHES_COMPARED = 50
_DEEPEST_CONDITION = 8
_STRUCTURE = frozenset({"properties", "required", "items", "contains"})


def close_object(node: JsonObject, context: Context) -> JsonObject:
    return {**_declaring(node, _conditional_parts(node, context), context, 0), "additionalProperties": False}


def declare_contained(node: JsonObject, context: Context) -> JsonObject:
    """The items get the properties that only `contains` declares."""
    if "items" not in node:
        return node
    return {**node, "items": _with_declarations(node["items"], [node["contains"]], context, 0)}


def _declaring(node: JsonObject, parts: list[JsonObject], context: Context, depth: int) -> JsonObject:
    """A property that only a condition declares becomes an optional one, or closing would forbid it."""
    properties = dict(node.get("properties", {}))
    for name in distinct(name for part in parts for name in part.get("properties", ())):
        declared = (part["properties"][name] for part in parts if name in part.get("properties", ()))
        forms = distinct(spelled_out(form) for form in declared if form is not False)
        if name in properties:
            own = parts_of([properties[name]], context.resolve, DESCRIBING)  # As merging a union leaves them.
            properties[name] = _with_declarations(
                properties[name], [f for f in forms if f not in own], context, depth + 1
            )
        elif forms:
            properties[name] = forms[0] if len(forms) == 1 else {"anyOf": forms}
    _report_undeclared_demands(node, parts, properties, context)
    return {**node, "properties": properties}


def _with_declarations(schema: Json, conditions: list[Json], context: Context, depth: int) -> Json:
    """The same for the objects further down, which conditions may describe as well."""
    parts = parts_of(conditions, context.resolve, DESCRIBING)
    if type(schema) is not dict or depth > _DEEPEST_CONDITION or all(_STRUCTURE.isdisjoint(part) for part in parts):
        return schema
    node = schema
    if "$ref" in node:
        target = context.resolve(node["$ref"])
        changed = _with_declarations(target, conditions, context, depth + 1)
        return node if changed == target else intersect(without(node, "$ref"), changed)
    for keyword in node.keys() & UNIONS:
        node = {
            **node,
            keyword: [_with_declarations(branch, conditions, context, depth + 1) for branch in node[keyword]],
        }
    if "items" in node:
        inner = [part[keyword] for part in parts for keyword in ("items", "contains") if keyword in part]
        node = {**node, "items": _with_declarations(node["items"], inner, context, depth + 1)}
    is_open = "properties" in node and "additionalProperties" not in node
    return _declaring(node, parts, context, depth) if is_open else node


def _conditional_parts(node: JsonObject, context: Context) -> list[JsonObject]:
    """The other schemas that may apply to this same object, with those that are only words by now."""
    outlines = [outline for label in context.unions for outline in context.moved[label]]
    return parts_of([node, context.moved, *outlines], context.resolve, DESCRIBING)[2:]


def _report_undeclared_demands(
    node: JsonObject, parts: list[JsonObject], properties: JsonObject, context: Context
) -> None:
    demanded = [name for part in parts for name in part.get("required", ())]
    for part in (node, *parts):
        for trigger, needs in part.get("dependentRequired", {}).items():
            if trigger in properties:
                demanded += needs
    if undeclared := distinct(name for name in demanded if name not in properties):
        message = f"{names(undeclared)} can be required, but would be forbidden as undeclared"
        context.narrow("properties", message, "declare it under `properties`, or drop `strict`", "error")
    if node.get("minProperties", 0) > len(properties):
        message = "`minProperties` demands more properties than are declared, and no others would be allowed"
        context.narrow("minProperties", message, "declare them under `properties`, or drop `strict`", "error")


def report_closed_branches(node: JsonObject, context: Context) -> None:
    """Open branches of an `anyOf` take each other's properties. Once each is closed, a mixture fits none."""
    branches = [as_object(branch) for branch in node["anyOf"][:_MOST_BRANCHES_COMPARED]]
    branches = [
        as_object(context.resolve(branch["$ref"])) | branch if "$ref" in branch else branch for branch in branches
    ]
    open_objects = [branch for branch in branches if branch.get("properties") and "additionalProperties" not in branch]
    for first, second in combinations(open_objects, 2):
        ours = [name for name in first["properties"] if name not in second["properties"]]
        theirs = [name for name in second["properties"] if name not in first["properties"]]
        if ours and theirs and not are_exclusive([first | {"type": "object"}, second], context.resolve):
            message = f"{code(ours[0])} and {code(theirs[0])} could no longer be given together"
            help = (
                "if that is meant, add `additionalProperties: false` to each alternative; if not, make them one object"
            )
            context.narrow("anyOf", message, help, "warning")
            return


def optional_to_nullable(node: JsonObject, resolve: Callable[[str], Json]) -> JsonObject:
    """The model sends null for what it leaves out; the runtime takes that null away again."""
    optional = optional_properties(node)
    if not optional:
        return node
    properties = dict(node["properties"])
    for name in optional:
        if not admits_null(properties[name], resolve):
            properties[name] = or_null(spelled_out(properties[name]))
    return {**node, "properties": properties, "required": distinct([*properties, *node.get("required", ())])}
