"""Replacing references and `allOf` with what they stand for, within a budget."""

from collections.abc import Callable

from toolcat.schema.algebra import intersect_all
from toolcat.schema.keywords import UNEVALUATED
from toolcat.schema.refs import LOCAL
from toolcat.schema.walk import map_children, spelled_out
from toolcat.util.data import JsonObject, KeyPath, without

MAX_INLINED_NODES = 20_000
MAX_INLINED_DEPTH = 100


class TooLarge(Exception):
    """Inlining would pass the limits."""


def inline(
    root: JsonObject,
    wanted: Callable[[JsonObject, KeyPath], bool],
    *,
    merge_all_of: Callable[[KeyPath], bool] = lambda _path: False,
    on_recursion: Callable[[JsonObject, KeyPath], JsonObject] = lambda node, _path: node,
) -> JsonObject:
    """Inline the references that are `wanted`. The schema must be gathered; `$defs` is left for tidying."""
    definitions = root.get("$defs", {})
    budget = MAX_INLINED_NODES

    def visit(node: JsonObject, path: KeyPath, active: tuple[str, ...], forced: bool = False) -> JsonObject:
        nonlocal budget
        budget -= bool(active[1:])
        if budget < 0 or len(path) + len(active) > MAX_INLINED_DEPTH * 2:
            raise TooLarge
        parts = []
        if "$ref" in node and (forced or wanted(node, path)):
            name = node["$ref"].removeprefix(LOCAL)
            if name in active:
                node = on_recursion(node, path)
            else:
                forced = forced or len(node) > 1
                parts.append(visit(definitions[name], path, (*active, name), forced and "$ref" in definitions[name]))
                node = without(node, "$ref")
        if "allOf" in node and merge_all_of(path):
            parts += [visit(spelled_out(part), path, active, True) for part in node["allOf"]]
            node = without(node, "allOf")
        node = map_children(node, path, lambda child, at: visit(child, at, active))
        if parts and not UNEVALUATED.isdisjoint(node):  # These look into the parts, so the parts stay beneath them.
            return {**node, "allOf": [*node.get("allOf", ()), *parts]}
        return _in_reading_order(intersect_all([node, *parts])) if parts else node

    result = visit(without(root, "$defs"), (), ("",))
    if definitions:
        own = {name: visit(schema, ("$defs", name), (name,)) for name, schema in definitions.items()}
        result = {**result, "$defs": own}
    return result


def _in_reading_order(node: JsonObject) -> JsonObject:
    return {"type": node["type"], **node} if "type" in node else node
