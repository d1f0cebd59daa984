"""Mending the spellings of drafts 4 to 7 that 2020-12 does not allow."""

import re

from toolcat.schema.identifiers import localize
from toolcat.schema.refs import SHARED, pointer, reference_to
from toolcat.schema.survey import Survey, survey
from toolcat.schema.validate import DRAFT_2020
from toolcat.schema.walk import rewrite_nodes
from toolcat.util.data import Json, JsonObject, KeyPath, as_text, dig, without


def modernize(schema: Survey, shared: JsonObject) -> Survey:
    """The schema need not be valid. `shared` holds the catalog's schemas as they are written."""
    schema = localize(schema)
    if "shape:invalid" not in schema.distant and not _points_into_a_shared_tuple(schema):
        return schema

    def visit(node: JsonObject, _path: KeyPath) -> JsonObject:
        if type(ref := node.get("$ref")) is str:
            node = {**node, "$ref": _past_tuples({"schemas": shared} if ref.startswith(SHARED) else schema.root, ref)}
        return modern_keywords(node)

    root = rewrite_nodes(schema.root, schema.nodes, visit)
    if root == schema.root:
        return schema
    return survey({**root, "$schema": DRAFT_2020} if "$schema" in root else root)


def as_declared(schema: Survey) -> Survey:
    """Modernized only if it declares an older draft, as an MCP tool's schema may."""
    return modernize(schema, {}) if "draft-0" in as_text(dig(schema.root, "$schema")) else schema


def modern_keywords(node: JsonObject) -> JsonObject:
    """One node, with its tuple and exclusive bounds as 2020-12 spells them."""
    return _modern_bounds(_modern_tuple(node))


def _points_into_a_shared_tuple(schema: Survey) -> bool:
    if "shape:dangling-ref" not in schema.distant:
        return False
    return any(
        re.search("/items/|/additionalItems", node["$ref"]) for _, node in schema.nodes_with("shape:dangling-ref")
    )


def _past_tuples(root: Json, ref: str) -> str:
    """The reference as it must read once the tuples on its way have their new keywords."""
    old = pointer(root, ref) or ()
    new = list(old)
    for index, step in enumerate(old):
        if step in ("items", "additionalItems") and type(dig(root, *old[:index], "items")) is list:
            new[index] = "prefixItems" if step == "items" else "items"
    return ref if tuple(new) == old else reference_to(tuple(new))


def _modern_tuple(node: JsonObject) -> JsonObject:
    if type(node.get("items")) is not list:
        return node
    first = {"prefixItems": node["items"]} if node["items"] else {}
    rest = {"items": node["additionalItems"]} if "additionalItems" in node else {}
    return {**without(node, "items", "additionalItems"), **first, **rest}


def _modern_bounds(node: JsonObject) -> JsonObject:
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if node.get(flag) is True and bound in node:
            node = {**without(node, bound), flag: node[bound]}
        elif node.get(flag) is False:
            node = without(node, flag)
    return node
