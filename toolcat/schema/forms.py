"""A schema as a list of forms, each of one type, with no reference or combinator at its top."""

from toolcat.data import Json, JsonObject, canonical, compact, distinct, without
from toolcat.schema.algebra import annotations_of, are_exclusive, intersect, only_type, types_for, with_inclusive_bounds
from toolcat.schema.refs import resolve
from toolcat.schema.walk import literals_of, spelled_out, types_of

_EVERY_TYPE = ["string", "number", "boolean", "object", "array", "null"]
_MOST_FORMS, _DEEPEST_REFERENCE = 300, 40
_OVERLAP = "overlapping oneOf"


class TooComplex(Exception):
    """A schema has too many forms, or too deep a chain of references, to be compared."""


def forms_of(schema: Json, root: JsonObject) -> tuple[list[JsonObject], JsonObject]:
    """The forms, and the annotations that the schema has in all."""
    alternatives = [] if schema is False else _alternatives(spelled_out(schema), root, 0)
    forms: list[JsonObject] = []
    for node in alternatives:
        node = {**without(node, "const"), "enum": [node["const"]]} if "const" in node else node
        for name in types_of(node) or types_for(literals_of(node)) or _EVERY_TYPE:
            _add(forms, _normal(only_type(node, name)))
    notes: JsonObject = {}
    for node in alternatives:
        notes = annotations_of(node) | notes
    if len({node.get("description") for node in alternatives}) > 1:  # Then it matters which one says what.
        said = ((types_of(node), literals_of(node), node.get("description")) for node in alternatives)
        notes["description"] = sorted(map(compact, said))
    return forms, notes


def _alternatives(node: JsonObject, root: JsonObject, depth: int) -> list[JsonObject]:
    if depth > _DEEPEST_REFERENCE:
        raise TooComplex
    factors = [[part] for part in node.get("allOf", ())]
    factors += [[resolve(root, node["$ref"])]] if "$ref" in node else []
    factors += [node[key] for key in ("anyOf", "oneOf") if key in node]
    results = [without(node, "allOf", "$ref", "anyOf", "oneOf")]
    if "oneOf" in node and not are_exclusive(node["oneOf"], lambda ref: resolve(root, ref)):
        results[0][_OVERLAP] = sorted(
            canonical(branch).decode() for branch in node["oneOf"]
        )  # Any change may make two branches fit.
    for choices in factors:
        options = [
            form
            for choice in choices
            if choice is not False
            for form in _alternatives(spelled_out(choice), root, depth + 1)
        ]
        if len(results) * len(options) > _MOST_FORMS:
            raise TooComplex
        results = [intersect(result, option) for result in results for option in options]
    return [result for result in results if not any("type" in rest for rest in result.get("allOf", ()))]


def _normal(form: JsonObject) -> JsonObject:
    if form["type"] in ("null", "boolean") and len(form.get("enum", ())) >= (form["type"] == "boolean") + 1:
        return without(form, "enum")
    return with_inclusive_bounds(form)


def _add(forms: list[JsonObject], form: JsonObject) -> None:
    """Forms that differ only in their values are one."""
    if form.get("enum") == []:
        return
    for index, other in enumerate(forms):
        if "enum" in form and "enum" in other and without(form, "enum") == without(other, "enum"):
            forms[index] = {**other, "enum": distinct([*other["enum"], *form["enum"]])}
            return
    forms.append(form)


def expanded(value: Json, root: JsonObject) -> tuple[bytes, ...]:
    """A value together with every definition that it leads to, in a form to compare."""
    texts = [canonical(value)]
    seen = set()
    for text in texts:
        for name, definition in root.get("$defs", {}).items():
            if name not in seen and f'"#/$defs/{name}"'.encode() in text:
                seen.add(name)
                texts.append(canonical(definition))
    return tuple(texts)
