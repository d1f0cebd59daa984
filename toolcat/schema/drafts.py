"""Mending the spellings of drafts 4 to 7 that 2020-12 does not allow."""

from toolcat.data import JsonObject, KeyPath, without
from toolcat.schema.survey import Survey, survey
from toolcat.schema.validate import DRAFT_2020
from toolcat.schema.walk import rewrite


def modernize(schema: Survey) -> Survey:
    """The schema need not be valid."""
    if "shape:invalid" not in schema.distant:
        return schema
    root = rewrite(schema.root, _modernize)
    if root is schema.root:
        return schema
    return survey({**root, "$schema": DRAFT_2020} if "$schema" in root else root)


def _modernize(node: JsonObject, _path: KeyPath) -> JsonObject:
    if type(node.get("items")) is list:
        first = {"prefixItems": node["items"]} if node["items"] else {}
        rest = {"items": node["additionalItems"]} if "additionalItems" in node else {}
        node = {**without(node, "items", "additionalItems"), **first, **rest}
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if node.get(flag) is True and bound in node:
            node = {**without(node, bound), flag: node[bound]}
        elif node.get(flag) is False:
            node = without(node, flag)
    return node
