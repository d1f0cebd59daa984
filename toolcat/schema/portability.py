"""What some MCP client minds in a schema that the protocol allows. The facts say which client, and how much."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Literal, TypeAlias

import jsonschema_rs
from msgspec import Struct

from toolcat.schema.invalidity import patterns_in
from toolcat.schema.javascript import compiles_in_javascript, for_javascript
from toolcat.schema.refs import pointer
from toolcat.schema.survey import Survey
from toolcat.schema.validate import describe_error
from toolcat.schema.walk import DEFINITIONS, children, keywords_along, types_of
from toolcat.util.data import JsonObject, KeyPath, as_list, as_object, as_text, dig, distinct
from toolcat.util.wording import code

SchemaFault: TypeAlias = Literal[
    "boolean-property", "argument-pattern", "not-draft-7", "array-without-items", "root-union", "map-values",
    "result-not-object", "result-pattern", "result-keyword", "result-old-draft", "result-unknown-draft",
]  # fmt: skip

_BOUNDS = ("exclusiveMinimum", "exclusiveMaximum")
_FORMAT_BOUNDS = ("formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum")
# A draft-7 validator does not look below these, unless a reference leads there.
_NOT_COMPILED = frozenset(
    {*DEFINITIONS, "defs", "prefixItems", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties"}
    | {"contentSchema"}
)


class Flaw(Struct, frozen=True):
    fault: SchemaFault
    path: KeyPath
    what: str  # Completes "the tool has".
    help: str


def argument_flaws(schema: Survey) -> Iterator[Flaw]:
    if not schema.nodes:
        return
    yield from _boolean_properties(schema.root, "an argument")
    yield from _patterns(schema.nodes, "argument-pattern")
    yield from _against_draft_7(schema)
    for path, node in schema.nodes:
        if node.get("type") == "array" and "items" not in node:
            yield Flaw("array-without-items", path, "an array without `items`", "add `items`, with a type")
    for keyword in ("anyOf", "oneOf", "allOf"):
        if keyword in schema.root:
            help = "make the root one object, and state the alternatives in the description"
            yield Flaw("root-union", (keyword,), f"{code(keyword)} at the root of its arguments", help)
    for path, node in schema.nodes_with("keyword:additionalProperties"):
        if as_object(node["additionalProperties"]):
            what = "a map whose values `additionalProperties` describes"
            yield Flaw("map-values", (*path, "additionalProperties"), what, "say in its description what they are")


def result_flaws(schema: Survey) -> Iterator[Flaw]:
    root = schema.root
    if "type" not in root:
        help = "add `type: object`, or put the result in a property of an object"
        yield Flaw("result-not-object", (), "a result schema without `type: object`", help)
    elif root["type"] != "object":
        help = "return an object, with this as one of its properties"
        yield Flaw("result-not-object", ("type",), "a result that is not an object", help)
    if declares_another_draft(root):
        is_known = re.fullmatch(r"https?://json-schema.org/(draft-0[67]|draft/2019-09)/schema#?", root["$schema"])
        what, help = (
            "a result schema that declares another draft than 2020-12",
            "write it in 2020-12, without `$schema`",
        )
        yield Flaw("result-old-draft" if is_known else "result-unknown-draft", ("$schema",), what, help)
    yield from _boolean_properties(root, "a result field")
    compiled = _compiled_nodes(root)
    yield from _patterns(compiled, "result-pattern")
    ids = Counter(as_text(node.get("$id")) for _, node in compiled)
    for path, node in compiled:
        for keyword, what, help in refused_keywords(node):
            yield Flaw("result-keyword", (*path, keyword), f"a result schema with {what}", help)
    for path, node in compiled:
        if as_text(node.get("$id")) and ids[node["$id"]] > 1 and not _are_alike(compiled, node):
            yield Flaw("result-keyword", (*path, "$id"), "a result schema with one `$id` on two parts", "remove it")


def declares_another_draft(root: JsonObject) -> bool:
    declared = as_text(root.get("$schema"))
    return bool(declared) and not re.fullmatch(r"https?://json-schema.org/draft/2020-12/schema#?", declared)


def refused_keywords(node: JsonObject) -> Iterator[tuple[str, str, str]]:
    """Each keyword at which Ajv, the TypeScript clients' validator, throws, with a wording and a remedy."""
    if "id" in node:
        yield "id", "the keyword `id`", "remove it, or put it under `properties`"
    if "nullable" in node:
        nullable, types = node["nullable"], types_of(node)
        if not types or type(nullable) is not bool or (not nullable and "null" in types):
            yield "nullable", "a `nullable` that no `type` agrees with", "allow null with `anyOf`, or remove it"
    if node.get("enum") == []:
        yield "enum", "an empty `enum`", "list its values, or remove it"
    if node.get("$async"):
        yield "$async", "the keyword `$async`", "remove it"
    for keyword in node:
        if keyword in _BOUNDS and type(node[keyword]) is bool:
            yield keyword, f"a boolean {code(keyword)}", "give the bound as its value"
        elif keyword in _FORMAT_BOUNDS and "format" not in node:
            yield keyword, f"{code(keyword)} and no `format`", "add the format, or remove it"


def _are_alike(nodes: list[tuple[KeyPath, JsonObject]], node: JsonObject) -> bool:
    return all(other == node for _, other in nodes if other.get("$id") == node["$id"])


def _boolean_properties(root: JsonObject, owner: str) -> Iterator[Flaw]:
    for name, schema in as_object(root.get("properties")).items():
        if type(schema) is bool:
            help = 'write `{}` for `true`, and `{"not": {}}` for `false`'
            yield Flaw("boolean-property", ("properties", name), f"{code(schema)} as the schema of {owner}", help)


def _patterns(nodes: list[tuple[KeyPath, JsonObject]], fault: SchemaFault) -> Iterator[Flaw]:
    for path, pattern in patterns_in(nodes):
        if not compiles_in_javascript(pattern):
            mended = for_javascript(pattern)
            help = "write it as JavaScript would" if mended == pattern else f"write {code(mended, 400)}"
            yield Flaw(fault, path, "a pattern that JavaScript's `u` flag forbids", help)


def _compiled_nodes(root: JsonObject) -> list[tuple[KeyPath, JsonObject]]:
    nodes: list[tuple[KeyPath, JsonObject]] = [((), root)]
    seen: set[KeyPath] = {()}
    for path, node in nodes:
        below = [(path + steps, child) for steps, child in children(node) if steps[0] not in _NOT_COMPILED]
        if (target := pointer(root, as_text(node.get("$ref")))) is not None:
            below.append((target, dig(root, *target)))
        for at, child in below:
            if type(child) is dict and at not in seen:
                seen.add(at)
                nodes.append((at, child))
    return nodes


@cache
def _draft_7() -> jsonschema_rs.Validator:
    meta_schema = {"$ref": "http://json-schema.org/draft-07/schema#"}
    return jsonschema_rs.Draft7Validator(meta_schema, offline=True, validate_formats=False)


def _against_draft_7(schema: Survey) -> Iterator[Flaw]:
    problems = {}
    if not _draft_7().is_valid(schema.root):
        problems = {tuple(e.instance_path): describe_error(e) for e in _draft_7().iter_errors(schema.root)}
    # The validator's own copy of the meta-schema leaves these two out.
    for path, node in schema.nodes_with("keyword:enum"):
        values = as_list(node["enum"])
        if (not values or len(distinct(values)) < len(values)) and _is_read_by_draft_7(path):
            problems[(*path, "enum")] = "lists a value twice" if values else "is empty"
    for path, problem in problems.items():
        what = f"arguments that are not valid in draft 7, where {code(path[-1])} {problem}"
        yield Flaw("not-draft-7", path, what, "write it so that both draft 7 and 2020-12 take it")


def _is_read_by_draft_7(path: KeyPath) -> bool:
    return (_NOT_COMPILED - {"definitions"}).isdisjoint(keywords_along(path))
