"""A schema as a list of forms, each of one type, with no reference or union of shapes at its top."""

from collections.abc import Callable
from typing import TypeAlias

from toolcat.schema.algebra import intersect, only_type, types_for, with_inclusive_bounds
from toolcat.schema.keywords import CONSTRAINTS, UNEVALUATED
from toolcat.schema.walk import UNIONS, literals_of, spelled_out, types_of
from toolcat.util.data import Json, JsonObject, canonical, compact, distinct, without

Resolve: TypeAlias = Callable[[str], Json]

_EVERY_TYPE = ["string", "number", "boolean", "object", "array", "null"]
_MOST_FORMS, _DEEPEST_REFERENCE = 2000, 40


class TooComplex(Exception):
    """A schema has too many forms, or too deep a chain of references, to be taken apart."""


def forms_of(schema: Json, resolve: Resolve) -> list[JsonObject]:
    """They take all that the schema takes, and perhaps more: a `oneOf` counts as an `anyOf` here."""
    forms: list[JsonObject] = []
    for node in _alternatives(schema, resolve, 0):
        node = {keyword: value for keyword, value in node.items() if keyword in CONSTRAINTS}
        if "const" in node:
            node = {**without(node, "const"), "enum": [node["const"]]}
        for name in types_of(node) or types_for(literals_of(node)) or _EVERY_TYPE:
            _add(forms, with_inclusive_bounds(only_type(node, name)))
    return forms


def annotations_in(schema: Json, resolve: Resolve) -> JsonObject:
    """All that the schema and its alternatives say beside their constraints."""
    alternatives = _alternatives(schema, resolve, 0)
    notes: JsonObject = {}
    for key in dict.fromkeys(key for node in alternatives for key in node if key not in CONSTRAINTS):
        owners = [node for node in alternatives if key in node]
        values = sorted(distinct(node[key] for node in owners), key=canonical)
        if len(values) > 1 and key == "description":  # Then it matters which alternative says what.
            notes[key] = "; ".join(sorted(f"{_label(node)}: {node[key]}" for node in owners))
        else:
            notes[key] = values if len(values) > 1 else values[0]
    return notes


def _label(node: JsonObject) -> str:
    return " or ".join(map(compact, literals_of(node))) or " or ".join(types_of(node))


def _alternatives(schema: Json, resolve: Resolve, depth: int) -> list[JsonObject]:
    if schema is False:
        return []
    if depth > _DEEPEST_REFERENCE:
        raise TooComplex
    node = spelled_out(schema)
    unions = [keyword for keyword in UNIONS if keyword in node and not _only_adds_conditions(node, keyword)]
    factors = [[part] for part in node.get("allOf", ())] + [node[keyword] for keyword in unions]
    if "$ref" in node:
        factors.append([resolve(node["$ref"])])
    results = [without(node, "allOf", "$ref", *unions)]
    for choices in factors:
        options = [form for choice in choices for form in _alternatives(choice, resolve, depth + 1)]
        if len(results) * len(options) > _MOST_FORMS:
            raise TooComplex
        results = [_merged(result, option) for result in results for option in options]
    # Types that exclude each other are left over under `allOf`.
    return [result for result in results if not any("type" in spelled_out(rest) for rest in result.get("allOf", ()))]


def _merged(first: JsonObject, second: JsonObject) -> JsonObject:
    """Exact merging stops at the `unevaluated` keywords. Naming what changed needs the properties in one place."""
    kept = {key: node[key] for node in (second, first) for key in UNEVALUATED if key in node}
    return intersect(without(first, *kept), without(second, *kept)) | kept if kept else intersect(first, second)


def _only_adds_conditions(node: JsonObject, keyword: str) -> bool:
    """As in `anyOf: [{required: [a]}, {required: [b]}]`, which leaves the object one shape."""
    declared = node.get("properties", {}).keys()
    branches = map(spelled_out, node[keyword])
    return bool(declared) and all(
        branch.keys().isdisjoint(("$ref", "allOf", *UNIONS)) and branch.get("properties", {}).keys() <= declared
        for branch in branches
    )


def _add(forms: list[JsonObject], form: JsonObject) -> None:
    """Forms that differ only in their values are one."""
    if form.get("enum") == []:
        return
    if "enum" not in form:
        forms.append(form)
        return
    for index, other in enumerate(forms):
        if "enum" in other and canonical(without(form, "enum")) == canonical(without(other, "enum")):
            forms[index] = {**other, "enum": distinct([*other["enum"], *form["enum"]])}
            return
    forms.append(form)


def item_schema(node: JsonObject, index: int) -> Json:
    prefix = node.get("prefixItems", ())
    return prefix[index] if index < len(prefix) else node.get("items", True)
