"""Keywords that no value can satisfy, or that say nothing about the type they stand beside."""

import math
from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.schema.detection import fitting_literals, has_type
from toolcat.schema.keywords import KEYWORDS_OF_TYPE, TYPE_KEYWORDS, bound_keyword
from toolcat.schema.survey import Survey
from toolcat.schema.validate import TYPES
from toolcat.schema.walk import literals_of, types_of
from toolcat.util.data import Json, JsonObject, KeyPath, as_object, is_among
from toolcat.util.wording import code, names

_COUNT_BOUNDS = tuple((f"min{unit}", f"max{unit}") for unit in ("Length", "Items", "Properties", "Contains"))
_UPPER_BOUNDS = frozenset({"maximum", "exclusiveMaximum", *(upper for _, upper in _COUNT_BOUNDS)})
_SUSPECTS = _UPPER_BOUNDS | {"enum", "const", "pattern", "minProperties"}
_FOREIGN_TO = {name: TYPE_KEYWORDS.difference(KEYWORDS_OF_TYPE.get(name, ())) for name in TYPES}


def unsatisfiable_keywords(schema: Survey) -> Iterator[Violation]:
    if _SUSPECTS.isdisjoint(schema.keywords):
        return
    for path, node in schema.nodes:
        if _SUSPECTS.isdisjoint(node):
            continue
        if not _UPPER_BOUNDS.isdisjoint(node):
            yield from _empty_ranges(path, node)
        if "enum" in node or "const" in node:
            yield from _refused_literals(path, node)
        if "minProperties" in node:
            yield from _too_few_properties(path, node)
        if type(node.get("pattern")) is str and "\b" in node["pattern"]:
            message = "this `pattern` holds a backspace, which is what `\\b` means inside double quotes"
            yield Violation(message, (*path, "pattern"), "use single quotes, or write `\\\\b`", severity="warning")


def _numbers(node: JsonObject, *keywords: str) -> list[str]:
    return [keyword for keyword in keywords if type(node.get(keyword)) in (int, float)]


def _empty_ranges(path: KeyPath, node: JsonObject) -> Iterator[Violation]:
    pairs = [
        (lower, upper)
        for lower in _numbers(node, "minimum", "exclusiveMinimum")
        for upper in _numbers(node, "maximum", "exclusiveMaximum")
    ]
    pairs += [pair for pair in _COUNT_BOUNDS if len(_numbers(node, *pair)) == 2]
    for lower, upper in pairs:
        if _applies(lower, node) and _is_empty(node, lower, upper):
            message = f"no value can fit both {code(f'{lower}: {node[lower]}')} and {code(f'{upper}: {node[upper]}')}"
            yield Violation(message, (*path, lower), "mend one of them", related=(((*path, upper), ""),))
            return


def _is_empty(node: JsonObject, lower: str, upper: str) -> bool:
    least, most = node[lower], node[upper]
    # In draft 4, a bound is made exclusive by a flag beside it.
    skips_least = lower == "exclusiveMinimum" or (lower == "minimum" and node.get("exclusiveMinimum") is True)
    skips_most = upper == "exclusiveMaximum" or (upper == "maximum" and node.get("exclusiveMaximum") is True)
    if "integer" not in types_of(node) or "number" in types_of(node) or lower not in KEYWORDS_OF_TYPE["integer"]:
        return bool(least > most or (least == most and (skips_least or skips_most)))
    least = math.floor(least) + 1 if skips_least else math.ceil(least)
    most = math.ceil(most) - 1 if skips_most else math.floor(most)
    step = node["multipleOf"] if type(node.get("multipleOf")) is int and node["multipleOf"] > 0 else 1
    return bool(most // step * step < least)


def _applies(keyword: str, node: JsonObject) -> bool:
    return any(keyword not in _FOREIGN_TO.get(name, ()) for name in types_of(node) or TYPES)


def _refused_literals(path: KeyPath, node: JsonObject) -> Iterator[Violation]:
    keyword = "const" if "const" in node else "enum"
    values = literals_of(node)
    if node[keyword] == [] and keyword == "enum":
        yield Violation("`enum` is empty, so no value can fit", (*path, "enum"), "list the values, or remove it")
        return
    if keyword == "const" and type(node.get("enum")) is list and not is_among(node["const"], node["enum"]):
        yield Violation("`const` is not in `enum`, so no value can fit", (*path, "const"), "keep one of the two")
        return
    if not set(types_of(node)).issubset(TYPES):
        return
    fitting = fitting_literals(node)
    if len(fitting) == len(values):
        return
    # Generators put null into the enum of an optional value, and leave the type as it is.
    refused = [value for value in values if value is not None and not is_among(value, fitting)]
    if not fitting and not (node.get("nullable") is True and None in values):
        message = f"no value of this {code(keyword)} fits the rest of its schema"
        yield Violation(message, (*path, keyword), _literal_help(node, values))
    elif refused:
        message = f"the rest of this schema refuses {names(refused)}, which `enum` lists"
        yield Violation(message, (*path, keyword), _literal_help(node, refused), severity="warning")


def _literal_help(node: JsonObject, refused: list[Json]) -> str:
    types = types_of(node)
    if not types or any(has_type(value, types) for value in refused):
        return "remove the values, or mend the bounds or `pattern`"
    if "array" in types:
        return "to limit what the list holds, move it under `items`"
    if "string" in types:
        return "put the values in quotes, or change `type`"
    return "change the values, or `type`"


def _too_few_properties(path: KeyPath, node: JsonObject) -> Iterator[Violation]:
    is_closed = node.get("additionalProperties") is False and "patternProperties" not in node
    if is_closed and _numbers(node, "minProperties") and node["minProperties"] > len(as_object(node.get("properties"))):
        message = "`minProperties` is more than this closed object declares, so no value can fit"
        yield Violation(message, (*path, "minProperties"), "lower it, or declare more properties")


def inapplicable_keywords(schema: Survey) -> Iterator[Violation]:
    for path, node in schema.nodes:
        declared = node.get("type")
        if declared is None or (type(declared) is str and _FOREIGN_TO.get(declared, frozenset()).isdisjoint(node)):
            continue
        for keyword in node:
            if keyword in TYPE_KEYWORDS and not _applies(keyword, node) and _says_something(keyword, node[keyword]):
                message = f"{code(keyword)} has no effect on {names(types_of(node), 'or')}"
                yield Violation(message, (*path, keyword), _inapplicable_help(node, keyword))


def _says_something(keyword: str, value: Json) -> bool:
    """Generators put these on every node. `required: true` is reported as invalid."""
    return value not in ([], {}) and not (type(value) is bool and keyword in ("additionalProperties", "required"))


def _inapplicable_help(node: JsonObject, keyword: str) -> str:
    kind = next((name for name in types_of(node) if name != "null"), "null")
    item_types = types_of(as_object(node.get("items")))
    if kind == "array" and item_types and keyword in KEYWORDS_OF_TYPE.get(item_types[0], ()):
        on_the_list = f", or write {code(keyword[:3] + 'Items')}" if keyword.startswith(("min", "max")) else ""
        return f"move it under `items`{on_the_list}"
    if keyword.startswith(("min", "max")) and kind in KEYWORDS_OF_TYPE:
        return f"did you mean {code(bound_keyword(keyword[:3], kind))}?"
    return "remove it, or correct `type`"
