"""Faults of a schema in itself, whichever provider reads it."""

from collections.abc import Iterator

from toolcat.data import Json, KeyPath, as_list, as_object, dig
from toolcat.findings import Fault
from toolcat.schema.survey import Survey
from toolcat.schema.validate import first_violation, is_valid_pattern, schema_faults
from toolcat.schema.walk import UNIONS
from toolcat.wording import code

_MOST_BRANCHES_TRIED = 20_000


def invalidity(schema: Survey, at: KeyPath) -> Iterator[Fault]:
    """Breaches of the meta-schema, and patterns that no engine compiles."""
    for path in schema.distant.get("shape:invalid", ()):
        yield from schema_faults(dig(schema.root, *path), at + path)
    for path, node in () if schema.keywords.isdisjoint(("pattern", "patternProperties")) else schema.nodes:
        patterns: list[tuple[KeyPath, Json]] = [(("pattern",), node.get("pattern"))]
        patterns += [(("patternProperties", key), key) for key in as_object(node.get("patternProperties"))]
        for steps, pattern in patterns:
            if type(pattern) is str and not is_valid_pattern(pattern):
                message = f"{code(pattern)} is not a regular expression"
                yield Fault(message, at + path + steps, "look for an open bracket, or a character to escape")


def broken_defaults(schema: Survey) -> Iterator[tuple[KeyPath, Json, str]]:
    """Each default that its own schema refuses: its path, its value and how."""
    if "default" in schema.keywords:
        for path, node in schema.sites("keyword:default"):
            if _is_too_costly(schema, node["default"]):
                continue
            if violation := first_violation(schema.root, node, node["default"]):
                yield (*path, "default"), node["default"], _in_words(*violation)


def broken_example(schema: Survey, example: Json) -> tuple[KeyPath, str] | None:
    violation = None if _is_too_costly(schema, example) else first_violation(schema.root, schema.root, example)
    return violation and (violation[0], _in_words(*violation))


def _is_too_costly(schema: Survey, value: Json) -> bool:
    """Through references, a validator may try every branch of a union again at each level of the value."""
    if "$ref" not in schema.keywords or not isinstance(value, dict | list):
        return False
    widest = max(sum(len(as_list(node.get(key))) for key in (*UNIONS, "allOf")) for _, node in schema.nodes)
    return bool(widest ** _depth(value) > _MOST_BRANCHES_TRIED)


def _depth(value: Json) -> int:
    items = value.values() if isinstance(value, dict) else value
    return 1 + max(map(_depth, items), default=0) if isinstance(value, dict | list) else 0


def _in_words(path: KeyPath, problem: str) -> str:
    return f"{code('.'.join(map(str, path))) if path else 'it'} {problem}"
