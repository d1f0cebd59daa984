"""`unevaluatedProperties` and `unevaluatedItems`, whose meaning depends on the subschemas around them.

Merging or moving those subschemas would change it, so these keywords are settled before any other rewrite.
"""

from toolcat.data import JsonObject, without
from toolcat.schema.site import Site
from toolcat.schema.walk import ALWAYS, DESCRIBING, parts_of


def settle_unevaluated(node: JsonObject, site: Site) -> JsonObject:
    """Use the plain keyword where it is the same for every value what counts as evaluated; move the rest."""
    if "unevaluatedProperties" in node:
        node = _settle_properties(node, site)
    if "unevaluatedItems" in node:
        node = _settle_items(node, site)
    return node


def _settle_properties(node: JsonObject, site: Site) -> JsonObject:
    rest = without(node, "unevaluatedProperties")
    certain, possible = _parts(rest, site)
    if any(_evaluates_every_property(part) for part in certain):
        return rest
    evaluated = _declared(certain)
    if any(map(_evaluates_every_property, possible)) or _declared(possible) != evaluated:
        return site.move(node, "unevaluatedProperties")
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


def _settle_items(node: JsonObject, site: Site) -> JsonObject:
    rest = without(node, "unevaluatedItems")
    certain, possible = _parts(rest, site)
    if any("items" in part or "unevaluatedItems" in part for part in certain):
        return rest
    length = max(len(part.get("prefixItems", ())) for part in certain)
    for part in possible:
        if part.keys() & {"items", "unevaluatedItems", "contains"} or len(part.get("prefixItems", ())) > length:
            return site.move(node, "unevaluatedItems")
    if length:
        own = rest.get("prefixItems", [])
        rest["prefixItems"] = own + [True] * (length - len(own))
    return {**rest, "items": node["unevaluatedItems"]}


def _parts(node: JsonObject, site: Site) -> tuple[list[JsonObject], list[JsonObject]]:
    """The subschemas that evaluate the node's own value: always, and at least for some values."""
    return parts_of([node], site.resolve, ALWAYS), parts_of([node], site.resolve, (*DESCRIBING, "if"))
