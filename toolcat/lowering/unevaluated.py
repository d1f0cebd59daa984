"""`unevaluatedProperties` and `unevaluatedItems`, whose meaning depends on the subschemas around them.

Merging or moving those subschemas would change it, so these keywords are settled before any other rewrite.
"""

from toolcat.lowering.context import Context
from toolcat.schema.walk import ALWAYS, DESCRIBING, parts_of
from toolcat.util.data import JsonObject, without


def settle_unevaluated(node: JsonObject, context: Context) -> JsonObject:
    """Use `additionalProperties` or `items` if what is evaluated is the same for every value; else describe it."""
    if "unevaluatedProperties" in node:
        node = _settle_properties(node, context)
    if "unevaluatedItems" in node:
        node = _settle_items(node, context)
    return node


def _settle_properties(node: JsonObject, context: Context) -> JsonObject:
    rest = without(node, "unevaluatedProperties")
    certain, possible = _parts(rest, context)
    if any(_evaluates_every_property(part) for part in certain):
        return rest
    evaluated = _declared(certain)
    if any(map(_evaluates_every_property, possible)) or _declared(possible) != evaluated:
        return context.move(node, "unevaluatedProperties")
    for keyword, keys in evaluated.items():
        rest[keyword] = {key: rest.get(keyword, {}).get(key, True) for key in keys}
    return {**rest, "additionalProperties": node["unevaluatedProperties"]}


def _evaluates_every_property(part: JsonObject) -> bool:
    return "additionalProperties" in part or "unevaluatedProperties" in part


def _declared(parts: list[JsonObject]) -> dict[str, dict[str, None]]:
    declared: dict[str, dict[str, None]] = {}
    for keyword in ("properties", "patternProperties"):
        if keys := {key: None for part in parts for key in part.get(keyword, ())}:
            declared[keyword] = keys
    return declared


def _settle_items(node: JsonObject, context: Context) -> JsonObject:
    rest = without(node, "unevaluatedItems")
    certain, possible = _parts(rest, context)
    if any("items" in part or "unevaluatedItems" in part for part in certain):
        return rest
    length = max(len(part.get("prefixItems", ())) for part in certain)
    for part in possible:
        if part.keys() & {"items", "unevaluatedItems", "contains"} or len(part.get("prefixItems", ())) > length:
            return context.move(node, "unevaluatedItems")
    if length:
        own = rest.get("prefixItems", [])
        rest["prefixItems"] = own + [True] * (length - len(own))
    return {**rest, "items": node["unevaluatedItems"]}


def _parts(node: JsonObject, context: Context) -> tuple[list[JsonObject], list[JsonObject]]:
    """The subschemas that evaluate the node's own value: always, and at least for some values."""
    return parts_of([node], context.resolve, ALWAYS), parts_of([node], context.resolve, (*DESCRIBING, "if"))
