"""Violations that make a schema invalid, whichever provider reads it."""

from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.schema.patterns import compiles_in_python
from toolcat.schema.refs import MAX_REFERENCES
from toolcat.schema.survey import Survey
from toolcat.schema.validate import Mismatch, first_mismatch, is_runnable_pattern, schema_violations
from toolcat.schema.walk import UNIONS
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, dig
from toolcat.util.wording import code

_MOST_BRANCHES_TRIED = 20_000


def invalidity(schema: Survey, at: KeyPath, *, must_run: bool = False) -> Iterator[Violation]:
    """Violations of the meta-schema, and patterns that no engine compiles; with `must_run`, that the runtime cannot."""
    for path in schema.distant.get("shape:invalid", ()):
        yield from schema_violations(dig(schema.root, *path), at + path)
    if schema.keywords.isdisjoint(("pattern", "patternProperties")):
        return
    for path, pattern in patterns_in(schema.nodes):
        if (not must_run and compiles_in_python(pattern)) or is_runnable_pattern(pattern):
            continue
        if compiles_in_python(pattern):
            message = f"{code(pattern)} is a regular expression for Python, but not for JSON Schema"
            yield Violation(message, at + path, "write it as JavaScript would")
        else:
            message = f"{code(pattern)} is not a regular expression"
            yield Violation(message, at + path, "look for an open bracket, or a character to escape")


def patterns_in(nodes: list[tuple[KeyPath, JsonObject]]) -> Iterator[tuple[KeyPath, str]]:
    for path, node in nodes:
        if type(pattern := node.get("pattern")) is str:
            yield (*path, "pattern"), pattern
        for pattern in as_object(node.get("patternProperties")):
            yield (*path, "patternProperties", pattern), pattern


def endless_reference(location: KeyPath) -> Violation:
    message = f"this reference leads back to itself, or through more than {MAX_REFERENCES:,} others"
    return Violation(message, location, "point it at a schema that says what the value is")


def broken_defaults(schema: Survey) -> Iterator[tuple[KeyPath, Json, Mismatch]]:
    """Each default that its own schema refuses: its path, its value and how."""
    if "default" in schema.keywords:
        for path, node in schema.nodes_with("keyword:default"):
            if _is_too_costly(schema, node["default"]):
                continue
            if mismatch := first_mismatch(schema.root, node, node["default"]):
                yield (*path, "default"), node["default"], mismatch


def broken_example(schema: Survey, example: Json) -> Mismatch | None:
    return None if _is_too_costly(schema, example) else first_mismatch(schema.root, schema.root, example)


def _is_too_costly(schema: Survey, value: Json) -> bool:
    """Through references, a validator may try every branch of a union again at each level of the value."""
    if "$ref" not in schema.keywords or not isinstance(value, dict | list):
        return False
    widest = max(sum(len(as_list(node.get(key))) for key in (*UNIONS, "allOf")) for _, node in schema.nodes)
    return bool(widest ** _depth(value) > _MOST_BRANCHES_TRIED)


def _depth(value: Json) -> int:
    items = value.values() if isinstance(value, dict) else value
    return 1 + max(map(_depth, items), default=0) if isinstance(value, dict | list) else 0
