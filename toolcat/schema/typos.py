"""Keys that JSON Schema silently ignores, and that were plainly meant as an argument or a keyword."""

import re
from collections.abc import Iterator
from functools import lru_cache

from toolcat.findings import Violation
from toolcat.schema.keywords import KEYWORDS_OF_TYPE, SCHEMA_KEYWORDS, bound_keyword
from toolcat.schema.refs import reference_to
from toolcat.schema.survey import Survey
from toolcat.schema.validate import TYPE_SPELLINGS, is_valid_schema
from toolcat.schema.walk import DEFINITIONS, types_of
from toolcat.source.edits import Nest, Rename
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, as_text
from toolcat.util.wording import code, names

# Keys of other dialects and of form builders, and words that only look like a keyword.
_FOREIGN_KEYS = frozenset(
    {"discriminator", "enumNames", "propertyOrdering", "externalDocs", "xml", "components", "comment", "cost"}
    | {"id", "schema", "tile", "theme", "formal"}
)
_ALIASES = {
    **dict.fromkeys(("desc", "descr"), "description"),
    **dict.fromkeys(("regex", "regexp"), "pattern"),
    **dict.fromkeys(("choices", "options", "allowedvalues", "enumvalues"), "enum"),
    **dict.fromkeys(("minvalue", "minval", "ge", "gte"), "minimum"),
    **dict.fromkeys(("maxvalue", "maxval", "le", "lte"), "maximum"),
    **dict.fromkeys(("exclusivemin", "gt"), "exclusiveMinimum"),
    **dict.fromkeys(("exclusivemax", "lt"), "exclusiveMaximum"),
    **dict.fromkeys(("props", "property", "args", "arguments", "fields", "params", "parameters"), "properties"),
    **dict.fromkeys(("additionalprops", "additionalproperty"), "additionalProperties"),
    "patternproperty": "patternProperties",
    "minlen": "minLength",
    "maxlen": "maxLength",
    "unique": "uniqueItems",
    "defaultvalue": "default",
}
# A schema pasted with the key that held it in a request.
_WRAPPERS = frozenset({"schema", "parameters", "input_schema", "inputSchema"})
_SHORTEST_MISSPELLABLE, _SHORTEST_WITH_TWO_SLIPS = 4, 8


def stray_arguments(schema: Survey) -> Iterator[Violation]:
    """Arguments that stand where keywords go."""
    for path, node in _nodes_with_unknown_keys(schema):
        strays = _strays(schema, path, node)
        if not strays:
            continue
        if len(strays) == 1 and strays[0] in _WRAPPERS and "properties" in node[strays[0]]:
            message = f"{code(strays[0])} is no keyword, so the schema inside it is ignored"
            yield Violation(message, (*path, strays[0]), f"remove {code(strays[0])}, and move its content up")
            continue
        is_fixable = "properties" not in node and all(type(node[key]) is dict for key in strays)
        verb = "is" if len(strays) == 1 else "are"
        yield Violation(
            f"{names(strays)} {verb} not under `properties`, and so {verb} ignored",
            (*path, strays[0]),
            "put each argument under `properties`, as in `properties: {city: {type: string}}`",
            fix=(Nest(tuple(strays), "properties"),) if is_fixable else (),
        )


def misspelt_keywords(schema: Survey) -> Iterator[Violation]:
    yield from _keywords_among_properties(schema)
    for path, node in _nodes_with_unknown_keys(schema):
        strays = _strays(schema, path, node)
        meanings = {key: meant for key in node if key not in strays and (meant := _meant_keyword(node, key))}
        for key, meant in meanings.items():
            message, location = f"{code(key)} is no keyword, so it is ignored", (*path, key)
            if meant == "enum" and types_of(node) == ["array"]:
                yield Violation(message, location, "did you mean `enum`, under `items`?")
            elif meant not in node:
                is_fixable = _has_one_fix(node, key, meanings)
                yield Violation(
                    message, location, f"did you mean {code(meant)}?", fix=(Rename(meant),) if is_fixable else ()
                )
            elif node[key] != node[meant] and (_letters(key) not in _ALIASES or type(node[key]) in (int, float)):
                # Only a warning, because another program may read this key.
                yield Violation(message, location, f"merge it into {code(meant)}", severity="warning")


def _has_one_fix(node: JsonObject, key: str, meanings: dict[str, str]) -> bool:
    is_for_any_type = key.lower() in ("min", "max") and len({*types_of(node)} - {"null"}) > 1
    has_rival = [*meanings.values()].count(meanings[key]) > 1
    is_quoted_bound = meanings[key].startswith(("min", "max", "exclusive")) and type(node[key]) is str
    return not (is_for_any_type or has_rival or is_quoted_bound)


def _keywords_among_properties(schema: Survey) -> Iterator[Violation]:
    """One level too deep, `additionalProperties: false` is still valid: it forbids a property of that name."""
    for path, node in schema.nodes:
        if "properties" in node and type(as_object(node["properties"]).get("additionalProperties")) is bool:
            message = "`additionalProperties` stands under `properties`, so it is taken for an argument's name"
            yield Violation(message, (*path, "properties", "additionalProperties"), "move it up, beside `properties`")


def _nodes_with_unknown_keys(schema: Survey) -> list[tuple[KeyPath, JsonObject]]:
    unknown = {key for key in schema.keywords - SCHEMA_KEYWORDS if not key.startswith("x-")}
    if not unknown:
        return []
    return [(path, node) for path, node in schema.nodes if not unknown.isdisjoint(node)]


def _strays(schema: Survey, path: KeyPath, node: JsonObject) -> list[str]:
    if "object" not in (types_of(node) or ["object"]):
        return []
    unknown = [key for key in node if key not in SCHEMA_KEYWORDS and not key.startswith(("x-", "$", "_"))]
    if "properties" in node or "$ref" in node:
        found = [key for key in unknown if _is_schema(node[key])]
    elif len(unknown) == len(node) and not path:
        found = [key for key in unknown if key not in _FOREIGN_KEYS or _is_schema(node[key])]
    else:
        is_object = not path or "type" in node
        found = [key for key in unknown if _could_be_an_argument(key, node[key], is_object=is_object)]
    found = [
        key for key in found if not _is_for_objects(_meant_keyword(node, key)) and not _is_referred_to(schema, key)
    ]
    if not found or "properties" in node:
        return found
    # Beside other arguments, `items` or `default` with a schema in it is one too.
    return [key for key in node if key in found or (key in ("items", "default", "const") and _is_schema(node[key]))]


def _is_schema(value: Json) -> bool:
    if type(value) is not dict:
        return False
    if "type" in value:
        return bool(types_of(value)) and all(name.lower() in TYPE_SPELLINGS for name in types_of(value))
    return bool(as_text(value.get("$ref")) or any(as_list(value.get(key)) for key in ("enum", "anyOf", "oneOf")))


def _could_be_an_argument(key: str, value: Json, *, is_object: bool) -> bool:
    """Where an object has no properties, a description alone is enough."""
    is_described = type(value) is dict and "description" in value and SCHEMA_KEYWORDS.issuperset(value)
    return _is_schema(value) or _is_shorthand(key, value) or (is_object and is_described and key not in _FOREIGN_KEYS)


def _is_shorthand(key: str, value: Json) -> bool:
    """As in `city: string`, but not in `tpye: string` or another dialect's `dataType: string`."""
    return as_text(value) in TYPE_SPELLINGS and "type" not in key.lower() and _nearest_keyword(key) != "type"


def _is_for_objects(keyword: str | None) -> bool:
    return keyword in (*KEYWORDS_OF_TYPE["object"], *DEFINITIONS, "$defs", "type", "description", "$ref")


def _is_referred_to(schema: Survey, key: str) -> bool:
    """A key that a reference passes through holds definitions. The reference may start from any `$id`."""
    step = reference_to((key,)).removeprefix("#/")
    return any(step in as_text(node["$ref"]).split("/")[1:] for _, node in schema.nodes_with("keyword:$ref"))


def _meant_keyword(node: JsonObject, key: str) -> str | None:
    if key in SCHEMA_KEYWORDS or key in _FOREIGN_KEYS or key.startswith(("x-", "_")):
        return None
    meant = _bound_for(node, key.lower()) if key.lower() in ("min", "max") else _nearest_keyword(key)
    return meant if meant and _could_be_value_of(meant, node[key]) else None


def _bound_for(node: JsonObject, side: str) -> str:
    kind = next((name for name in types_of(node) if name != "null"), "number")
    return bound_keyword(side, kind)


def _could_be_value_of(keyword: str, value: Json) -> bool:
    """A key whose value would not suit the keyword is something else."""
    match keyword:
        case "type":
            return _is_schema({"type": value})
        case "$ref":
            return as_text(value).startswith("#")
        case "required" | "nullable" if type(value) is bool:
            return True
        case "enum":
            return bool(as_list(value)) and not any(type(item) is dict for item in value)
        case "properties" | "$defs" | "definitions":
            return type(value) is dict and all(type(child) is dict for child in value.values())
    if keyword.startswith(("min", "max", "exclusive")) and re.fullmatch(r"-?[0-9]+", as_text(value)):
        return True
    return is_valid_schema({keyword: value})


@lru_cache(maxsize=4096)
def _nearest_keyword(key: str) -> str | None:
    written = _letters(key)
    spellings = {_letters(keyword): keyword for keyword in sorted(SCHEMA_KEYWORDS)}
    if exact := spellings.get(written) or _ALIASES.get(written):
        return exact
    near = [(slips, keyword) for letters, keyword in spellings.items() if (slips := _slips_to(letters, written))]
    return min(near)[1] if near else None


def _letters(key: str) -> str:
    return re.sub(r"[\s_$:-]", "", key).lower()


def _slips_to(keyword: str, written: str) -> int | None:
    """How many edits turn the keyword into what is written, if that is few enough to be a typo."""
    allowed = 2 if len(keyword) >= _SHORTEST_WITH_TWO_SLIPS else 1
    if (
        len(keyword) < _SHORTEST_MISSPELLABLE
        or written[:1] != keyword[:1]
        or abs(len(written) - len(keyword)) > allowed
    ):
        return None
    if written.startswith(keyword) and written[len(keyword) :] not in ("s", keyword[-1]):  # As in `description_ko`.
        return None
    slips = _edit_distance(keyword, written)
    return slips if slips <= allowed else None


def _edit_distance(first: str, second: str) -> int:
    """Insertions, deletions, substitutions and swaps of neighbours."""
    rows = [list(range(len(second) + 1))]
    for i, ours in enumerate(first, 1):
        row = [i]
        for j, theirs in enumerate(second, 1):
            cost = min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (ours != theirs))
            if i > 1 and j > 1 and ours == second[j - 2] and theirs == first[i - 2]:
                cost = min(cost, rows[-2][j - 2] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
