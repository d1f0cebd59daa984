"""Lowering: a valid, self-contained schema rewritten into what one dialect takes.

A construct is rewritten exactly, or moved into the description, or left for the payload rules to report.
"""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

from msgspec import Struct

from toolcat.lowering.closing import declare_contained, optional_to_nullable, report_closed_branches
from toolcat.lowering.constructs import REWRITES
from toolcat.lowering.context import Context, Narrowed
from toolcat.lowering.dialect import Dialect, objections
from toolcat.lowering.rewrites import Rewrite, one_of_to_any_of
from toolcat.lowering.unevaluated import settle_unevaluated
from toolcat.schema.algebra import are_exclusive
from toolcat.schema.detection import constructs_in
from toolcat.schema.inline import TooLarge, inline
from toolcat.schema.keywords import CONSTRAINTS, UNEVALUATED
from toolcat.schema.refs import LOCAL, resolve
from toolcat.schema.survey import Survey, is_twice_described, survey
from toolcat.schema.tidy import tidy
from toolcat.schema.walk import APPLICATORS, UNIONS, keywords_along, rewrite, types_of, walk
from toolcat.util.data import JsonObject, KeyPath, compact, without

_STRUCTURE = frozenset({"type", "properties", "items", "$defs", "$ref"})
_MOVABLE = ("keyword:", "root:", "format:", "pattern:")
_INLINED = frozenset(
    {"keyword:$ref", "keyword:allOf", "root:$ref", "root:allOf", "shape:ref-constraints", "shape:twice-described-ref"}
)
_MERGED = frozenset({"root:anyOf", "root:oneOf", "shape:mixed-union"})
_REWRITTEN = frozenset({"shape:optional-property"}).union(_INLINED, *(constructs for _, constructs in REWRITES))
_MOST_ROUNDS = 6
# Loosening what stands under one of these would tighten the whole.
_CONDITIONS = frozenset({"not", "if"})
# `dependencies` is left out: its rewrite only renames it, and drops no subschema.
_SUBSCHEMA_CONSTRUCTS = frozenset(
    f"{family}:{keyword}" for family in ("keyword", "root") for keyword in APPLICATORS - {"dependencies"}
)


class Moved(Struct, frozen=True):
    """A constraint that is now only words in a description."""

    path: KeyPath
    keyword: str
    is_union: bool = False  # Its alternatives were merged into one object.


class Lowered(Struct, frozen=True):
    schema: Survey
    moved: tuple[Moved, ...] = ()
    narrowed: tuple[Narrowed, ...] = ()
    remark: str = ""  # What moved from the root, for the tool's own description.
    too_large: bool = False


class _Losses(Struct, frozen=True):
    """What the passes over one schema could not keep."""

    moved: list[Moved] = []
    narrowed: list[Narrowed] = []
    remarks: list[str] = []


def lower(schema: Survey, dialect: Dialect, name: str) -> Lowered:
    """The schema must be tidy. `name` is its tool's."""
    objected = objections(dialect, schema.constructs)
    is_lowerable = objected and any(construct in _REWRITTEN or construct.startswith(_MOVABLE) for construct in objected)
    if not is_lowerable and not (dialect.openapi and not schema.root.get("properties")):
        return Lowered(schema)
    if (key := (dialect, name)) not in schema.derived:
        schema.derived[key] = _rewritten(schema, dialect, name, objected)
    lowered: Lowered = schema.derived[key]
    return lowered


def _rewritten(schema: Survey, dialect: Dialect, name: str, objected: Collection[str]) -> Lowered:
    root, losses = schema.root, _Losses()
    needs_flattening = not _INLINED.isdisjoint(objected) or not _MERGED.isdisjoint(objected)
    if not UNEVALUATED.isdisjoint(schema.keywords) and (
        needs_flattening or dialect.strict or not _SUBSCHEMA_CONSTRUCTS.isdisjoint(objected)
    ):
        root = _apply(settle_unevaluated, root, dialect, losses)
    if needs_flattening:
        try:
            root = _flatten(root, dialect, losses.moved)
        except TooLarge:
            return Lowered(survey({"type": "object", "properties": {}, "additionalProperties": False}), too_large=True)
    root = _apply(_lower_node, root, dialect, losses)
    if losses.moved and dialect.verdict("shape:twice-described-ref") != "ok":  # Moving gives a target a description.
        with suppress(TooLarge):
            root = _flatten(root, dialect, losses.moved)
    if losses.moved and "keyword:oneOf" in schema.constructs:
        root = _apply(_loosen_one_of, root, dialect, losses)
    if dialect.openapi and not root.get("properties"):
        root = _apply(_empty_root, root, dialect, losses)
    if dialect.verdict("shape:optional-property") != "ok":  # Last, since other rewrites change what takes null.
        resolver = partial(resolve, root)
        root = rewrite(root, lambda node, _: optional_to_nullable(node, resolver))
    result = tidy(survey(root), name)
    kept = result.root.get("$defs", {})

    def is_reachable(item: Moved | Narrowed) -> bool:
        return item.path[:1] != ("$defs",) or item.path[1] in kept

    moved, narrowed = tuple(filter(is_reachable, losses.moved)), tuple(filter(is_reachable, losses.narrowed))
    return Lowered(result, moved, narrowed, " ".join(losses.remarks))


def _apply(step: Rewrite, root: JsonObject, dialect: Dialect, losses: _Losses) -> JsonObject:
    """Run a rewrite on every node, and put what it moves into that node's description."""
    resolver = partial(resolve, root)
    tested = _definitions_in_conditions(root, dialect)

    def visit(node: JsonObject, path: KeyPath) -> JsonObject:
        context = Context(path, dialect, resolver, {}, [], [])
        lowered = step(node, context)
        if not context.moved and not context.narrowed:
            return lowered
        if path[:2] in tested or not _CONDITIONS.isdisjoint(keywords_along(path)):
            return node
        losses.narrowed.extend(context.narrowed)
        losses.moved.extend(Moved(path, "anyOf", is_union=True) for _ in context.unions)
        losses.moved.extend(Moved(path, label) for label in context.moved if label not in context.unions)
        if not context.moved:
            return lowered
        if not path:
            remark = _describe({"description": context.moved.pop("description", "")}, context.moved)
            losses.remarks.append(remark["description"])
            return lowered
        described = _describe(lowered, context.moved)
        # A description is not allowed everywhere, so the node may need another rewrite.
        return _lower_node(described, context) if step is not settle_unevaluated else described

    return rewrite(root, visit)


def _definitions_in_conditions(root: JsonObject, dialect: Dialect) -> set[KeyPath]:
    """The paths of the definitions that a `not` or an `if` leads to, where the dialect keeps those."""
    if "$defs" not in root or all(dialect.verdict(f"keyword:{keyword}") != "ok" for keyword in _CONDITIONS):
        return set()
    pending = [node[keyword] for _, node in walk(root) for keyword in _CONDITIONS if keyword in node]
    found: set[KeyPath] = set()
    for schema in pending:
        for name in (node["$ref"].removeprefix(LOCAL) for _, node in walk(schema) if "$ref" in node):
            if ("$defs", name) not in found:
                found.add(("$defs", name))
                pending.append(root["$defs"][name])
    return found


def _empty_root(node: JsonObject, context: Context) -> JsonObject:
    """The OpenAPI subset has no object without properties, so such a root is not sent at all."""
    if context.path:
        return node
    said = [key for key, value in node.items() if key in CONSTRAINTS and key != "type" and value not in ([], {})]
    if node.get("additionalProperties") is False:  # A function without a schema takes no arguments anyway.
        said.remove("additionalProperties")
    return context.move(node, *said)


def _flatten(root: JsonObject, dialect: Dialect, moved: list[Moved]) -> JsonObject:
    """Inline the references, and merge the `allOf`s, that stand in the dialect's way."""
    refuses = {construct for construct in _INLINED | _MERGED if dialect.verdict(construct) != "ok"}
    mixed = {path for path, node in walk(root) if "properties" in node and not node.keys().isdisjoint(UNIONS)}

    def is_merged(path: KeyPath) -> bool:
        """Whether the node is a branch of a union that will become one object."""
        while len(path) > 1 and path[-2] in UNIONS and type(path[-1]) is int:
            path = path[:-2]
            if ("shape:mixed-union" in refuses and path in mixed) or (not path and "root:anyOf" in refuses):
                return True
        return False

    def wanted(node: JsonObject, path: KeyPath) -> bool:
        has_constraints = "shape:ref-constraints" in refuses and "shape:ref-constraints" in constructs_in(node, path)
        if "shape:twice-described-ref" in refuses and is_twice_described(node, root):
            return True
        return "keyword:$ref" in refuses or not path or has_constraints or is_merged(path)

    def merge_all_of(path: KeyPath) -> bool:
        return "keyword:allOf" in refuses or (not path and "root:allOf" in refuses) or is_merged(path)

    def cut(node: JsonObject, path: KeyPath) -> JsonObject:
        if "shape:twice-described-ref" in refuses and is_twice_described(node, root):
            return {"anyOf": [{"$ref": node["$ref"]}], **without(node, "$ref")}
        if "keyword:$ref" not in refuses:
            return node
        target = resolve(root, node["$ref"])
        moved.append(Moved(path, "$ref"))
        stub = without(node, "$ref")
        if target.get("type") == "object":
            stub = {"type": "object"} | stub
        return _describe(stub, {"same shape as the enclosing": node["$ref"].removeprefix(LOCAL)})

    flat = inline(root, wanted, merge_all_of=merge_all_of, on_recursion=cut)
    return without(flat, "$defs") if "keyword:$ref" in refuses else flat


def _lower_node(node: JsonObject, context: Context) -> JsonObject:
    if context.dialect.strict and context.path and "anyOf" in node and "properties" not in node:
        report_closed_branches(node, context)
    if context.dialect.strict and "contains" in node:
        node = declare_contained(node, context)
    objected = objections(context.dialect, constructs_in(node, context.path))
    if not objected:
        return node
    for _ in range(_MOST_ROUNDS):  # One rewrite can uncover work for an earlier one.
        before = node
        for rewrite_node, constructs in REWRITES:
            if not constructs.isdisjoint(objected) and (rewritten := rewrite_node(node, context)) is not node:
                node, objected = rewritten, objections(context.dialect, constructs_in(rewritten, context.path))
        if not objected or node is before:
            break
    keywords = {_keyword_of(construct) for construct in objected if construct.startswith(_MOVABLE)} - _STRUCTURE
    if "patternProperties" in keywords:
        # Without the patterns, `additionalProperties` would apply to keys that they allowed.
        if context.dialect.strict and "object" in (types_of(node) or ["object"]):
            return {"type": "object", "properties": {}, **node, "additionalProperties": True}  # A free-form map.
        keywords.add("additionalProperties")
    return context.move(node, *(keyword for keyword in node if keyword in keywords))


def _loosen_one_of(node: JsonObject, context: Context) -> JsonObject:
    """With a constraint gone, a value may fit two branches, which `oneOf` would refuse."""
    overlaps = "oneOf" in node and not are_exclusive(node["oneOf"], context.resolve)
    return one_of_to_any_of(node, context) if overlaps else node


def _keyword_of(construct: str) -> str:
    family, _, name = construct.partition(":")
    return name if family in ("keyword", "root") else family


def _in_words(constraints: JsonObject) -> str:
    said = (
        f"{keyword}: {value if isinstance(value, str) else compact(value)}" for keyword, value in constraints.items()
    )
    return f"({', '.join(said)})"


def _describe(node: JsonObject, constraints: JsonObject) -> JsonObject:
    words = _in_words(constraints) if constraints else ""
    return {**node, "description": f"{node.get('description', '')} {words}".strip()}
