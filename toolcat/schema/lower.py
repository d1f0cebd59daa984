"""Lowering: a valid, self-contained schema rewritten into what one dialect takes.

A construct is rewritten exactly, or moved into the description, or left for the payload rules to report.
"""

from collections.abc import Callable

from msgspec import Struct

from toolcat.data import JsonObject, KeyPath, compact, without
from toolcat.facts.dialects import Dialect, objections
from toolcat.schema.algebra import are_exclusive
from toolcat.schema.inline import TooLarge, inline
from toolcat.schema.marks import all_marks
from toolcat.schema.refs import LOCAL, resolve
from toolcat.schema.rewrites import REWRITES, Rewrite, Site, one_of_to_any_of
from toolcat.schema.survey import Survey, survey
from toolcat.schema.tidy import tidy
from toolcat.schema.walk import UNIONS, keywords_along, rewrite, walk

_STRUCTURE = frozenset({"type", "properties", "items", "$defs", "$ref"})
_MOVABLE = ("keyword:", "root:", "format:", "pattern:")
_INLINED = frozenset({"keyword:$ref", "keyword:allOf", "root:$ref", "root:allOf", "shape:ref-constraints"})
_REWRITTEN = frozenset[str]().union(*(marks for _, marks in REWRITES))
_MOST_ROUNDS = 6
_MERGED = frozenset({"root:anyOf", "root:oneOf", "shape:mixed-union"})


class Moved(Struct, frozen=True):
    """A constraint that is now only words in a description."""

    path: KeyPath
    keyword: str


class Lowered(Struct, frozen=True):
    schema: Survey
    moved: tuple[Moved, ...] = ()
    remark: str = ""  # What moved from the root, for the tool's own description.
    too_large: bool = False


def lower(schema: Survey, dialect: Dialect, name: str) -> Lowered:
    """The schema must be tidy. `name` is its tool's."""
    objected = objections(dialect, schema.marks)
    if not objected or not any(mark in _REWRITTEN or mark.startswith(_MOVABLE) for mark in objected):
        return Lowered(schema)
    moved: list[Moved] = []
    root = schema.root
    if not _INLINED.isdisjoint(objected) or not _MERGED.isdisjoint(objected):
        try:
            root = _flatten(root, dialect, moved)
        except TooLarge:
            return Lowered(survey({"type": "object", "properties": {}, "additionalProperties": False}), too_large=True)
    remarks: list[str] = []

    def applying(step: Rewrite) -> Callable[[JsonObject, KeyPath], JsonObject]:
        def visit(node: JsonObject, path: KeyPath) -> JsonObject:
            site = Site(path, dialect, lambda ref: resolve(root, ref), {})
            lowered = step(node, site)
            if not site.moved:
                return lowered
            if {"not", "if"}.intersection(keywords_along(path)):  # Loosening here would tighten the whole.
                return node
            moved.extend(Moved(path, keyword) for keyword in site.moved)
            if path:
                return _lower_node(_describe(lowered, site.moved), site)
            remarks.append(_describe({"description": site.moved.pop("description", "")}, site.moved)["description"])
            return lowered

        return visit

    root = rewrite(root, applying(_lower_node))
    if moved and "keyword:oneOf" in schema.marks:
        root = rewrite(root, applying(_loosen_one_of))
    result = tidy(survey(root), name)
    kept = result.root.get("$defs", {})
    reachable = [item for item in moved if item.path[:1] != ("$defs",) or item.path[1] in kept]
    return Lowered(result, tuple(reachable), " ".join(remarks))


def _flatten(root: JsonObject, dialect: Dialect, moved: list[Moved]) -> JsonObject:
    """Inline the references, and merge the `allOf`s, that stand in the dialect's way."""
    refuses = {mark for mark in _INLINED | _MERGED if dialect.verdict(mark) != "ok"}
    mixed = {path for path, node in walk(root) if "properties" in node and not node.keys().isdisjoint(UNIONS)}

    def is_merged(path: KeyPath) -> bool:
        """Whether the node is a branch of a union that will become one object."""
        while len(path) > 1 and path[-2] in UNIONS and type(path[-1]) is int:
            path = path[:-2]
            if ("shape:mixed-union" in refuses and path in mixed) or (not path and "root:anyOf" in refuses):
                return True
        return False

    def wanted(node: JsonObject, path: KeyPath) -> bool:
        has_constraints = "shape:ref-constraints" in refuses and "shape:ref-constraints" in all_marks(node, path)
        return "keyword:$ref" in refuses or not path or has_constraints or is_merged(path)

    def merge_all_of(path: KeyPath) -> bool:
        return "keyword:allOf" in refuses or (not path and "root:allOf" in refuses) or is_merged(path)

    def cut(node: JsonObject, path: KeyPath) -> JsonObject:
        if "keyword:$ref" not in refuses:
            return node
        target = resolve(root, node["$ref"])
        moved.append(Moved(path, "$ref"))
        stub = {key: target[key] for key in ("type",) if target.get(key) == "object"} | without(node, "$ref")
        return _describe(stub, {"same shape as the enclosing": node["$ref"].removeprefix(LOCAL)})

    flat = inline(root, wanted, merge_all_of=merge_all_of, on_recursion=cut)
    return without(flat, "$defs") if "keyword:$ref" in refuses else flat


def _lower_node(node: JsonObject, site: Site) -> JsonObject:
    objected = objections(site.dialect, all_marks(node, site.path))
    if not objected:
        return node
    for _ in range(_MOST_ROUNDS):  # One rewrite can uncover work for an earlier one.
        before = node
        for rewrite_node, marks in REWRITES:
            if not marks.isdisjoint(objected) and (rewritten := rewrite_node(node, site)) is not node:
                node, objected = rewritten, objections(site.dialect, all_marks(rewritten, site.path))
        if not objected or node is before:
            break
    keywords = {_keyword_of(mark) for mark in objected if mark.startswith(_MOVABLE)} - _STRUCTURE
    if "patternProperties" in keywords:
        # Without the patterns, `additionalProperties` would apply to keys that they allowed.
        if site.dialect.strict:
            return {**node, "additionalProperties": True}
        keywords.add("additionalProperties")
    return site.move(node, *(keyword for keyword in node if keyword in keywords))


def _loosen_one_of(node: JsonObject, site: Site) -> JsonObject:
    """With a constraint gone, a value may fit two branches, which `oneOf` would refuse."""
    overlaps = "oneOf" in node and not are_exclusive(node["oneOf"], site.resolve)
    return one_of_to_any_of(node, site) if overlaps else node


def _keyword_of(mark: str) -> str:
    family, _, name = mark.partition(":")
    return name if family in ("keyword", "root") else family


def _in_words(constraints: JsonObject) -> str:
    said = (
        f"{keyword}: {value if isinstance(value, str) else compact(value)}" for keyword, value in constraints.items()
    )
    return f"({', '.join(said)})"


def _describe(node: JsonObject, constraints: JsonObject) -> JsonObject:
    words = _in_words(constraints) if constraints else ""
    return {**node, "description": f"{node.get('description', '')} {words}".strip()}
