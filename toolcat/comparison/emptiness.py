"""Schemas whose parts each take some value, and together take none."""

from collections.abc import Iterator

from toolcat.comparison.solver import Solver
from toolcat.findings import Violation
from toolcat.schema.keywords import CONSTRAINTS
from toolcat.schema.refs import gather, reference_to
from toolcat.schema.survey import Survey
from toolcat.schema.walk import keywords_along, walk
from toolcat.util.data import JsonObject, KeyPath, without

_MOST_COMBINATIONS = 200
_POINTER = "contentSchema"  # A keyword that constrains nothing, under which a reference is followed.


def contradictory_parts(schema: Survey, shared: JsonObject) -> Iterator[Violation]:
    """The schema is as it is written, and `shared` holds the catalog's."""
    if schema.keywords.isdisjoint(("$ref", "allOf")) or "shape:invalid" in schema.distant or "$id" in schema.keywords:
        return
    combined = [(path, node) for path, node in schema.nodes if _part_count(node) > 1 and not _is_a_test(path)]
    for path, node in combined[:_MOST_COMBINATIONS]:
        if _is_empty(schema.root, path, shared):
            keyword = "allOf" if "allOf" in node else "$ref"
            message = f"no value can fit all that this `{keyword}` brings together"
            yield Violation(
                message, (*path, keyword), "mend the types, bounds or closed objects that exclude each other"
            )


def _part_count(node: JsonObject) -> int:
    if "$ref" not in node and type(node.get("allOf")) is not list:
        return 0
    has_own = not CONSTRAINTS.isdisjoint(without(node, "$ref", "allOf"))
    return len(node.get("allOf", ())) + ("$ref" in node) + has_own


def _is_a_test(path: KeyPath) -> bool:
    return not {"not", "if"}.isdisjoint(keywords_along(path))


def _is_empty(root: JsonObject, path: KeyPath, shared: JsonObject) -> bool:
    gathered, _ = gather({**root, _POINTER: {"$ref": reference_to(path)}}, shared)
    nodes = [node for _, node in walk(gathered)]
    if any("nullable" in node or node.get("$ref", "#/$defs/")[:8] != "#/$defs/" for node in nodes):
        return False  # Null may fit after all; or a reference dangles, which has its own finding.
    solver = Solver(gathered["$defs"])
    node = solver.resolve(gathered[_POINTER]["$ref"])
    parts = [without(node, "$ref", "allOf"), *node.get("allOf", ())]
    if "$ref" in node:
        parts.append({"$ref": node["$ref"]})
    return solver.covers(False, node) and not any(solver.covers(False, part) for part in parts)
