"""Validation with jsonschema-rs, and its errors put into words. No reference is ever fetched."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

import jsonschema_rs
import msgspec
from msgspec import Struct
from msgspec.structs import replace

from toolcat.findings import Violation
from toolcat.schema.walk import DEFINITIONS
from toolcat.source.edits import Append, Edit, Remove, Replace
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_text, compact, dig, type_name, without
from toolcat.util.validator import validator
from toolcat.util.wording import code, series, suggest

DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema"
TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")

TYPE_SPELLINGS = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "double": "number",
    "bool": "boolean",
    "dict": "object",
    "list": "array",
    "tuple": "array",
    "none": "null",
    **{name: name for name in TYPES},
}
_KINDS = {"object": "a mapping", "array": "a list", "string": "text", "integer": "a whole number"}
_KINDS |= {"number": "a number", "boolean": "true or false", "null": "nothing"}


class Mismatch(Struct, frozen=True):
    """How a value breaks a schema."""

    path: KeyPath
    keyword: str
    problem: str

    def __str__(self) -> str:
        return f"{code('.'.join(map(str, self.path))) if self.path else 'it'} {self.problem}"


@cache
def _meta_schema() -> jsonschema_rs.Validator:
    return validator({"$ref": DRAFT_2020}, formats=False)


def is_valid_schema(schema: Json) -> bool:
    return _meta_schema().is_valid(schema)


@lru_cache(maxsize=1024)
def is_runnable_pattern(pattern: str) -> bool:
    """Whether the runtime's validator can compile it."""
    try:
        validator({"pattern": pattern})
    except ValueError:
        return False
    return True


def kind_of(value: Json) -> str:
    return code(value) if type(value) is bool else _KINDS[type_name(value)]


def describe_error(error: jsonschema_rs.ValidationError) -> str:
    """What a value should have been, as the end of a sentence that starts with its name."""
    details = error.kind.as_dict()
    match error.kind.name:
        case "type":
            wanted = [_KINDS[name] for name in as_list(details["types"])]
            wanted = [kind for kind in wanted if kind != _KINDS["null"]] or wanted
            found = "is empty" if error.instance is None else f"is {kind_of(error.instance)}"
            return f"must be {series(wanted, 'or')}, but {found}"
        case "enum":
            return f"cannot be {code(error.instance)}"
        case "const":
            return f"must be {compact(details['expected_value'])}, but is {code(compact(error.instance))}"
        case "required":
            return f"lacks {code(details['property'])}"
        case "additionalProperties":
            return f"has the unknown key {code(as_list(details['unexpected'])[0])}"
        case "minItems" | "minLength" if not error.instance:
            return "is empty"
        case "format":
            return f"is not in the format {code(details['format'])}"
        case "uniqueItems":
            return "lists a value twice"
    keyword = error.schema_path[-1] if error.schema_path else "false"
    bound = details.get("limit", details.get("pattern"))
    return f"breaks {code(keyword if bound is None else f'{keyword}: {bound}')}"


def first_mismatch(root: JsonObject, node: JsonObject, value: Json) -> Mismatch | None:
    """How a value breaks one node of a schema, if it does. A schema that cannot be compiled passes."""
    text = compact(without(node, "description", "title", "default", "$schema"))
    if '"$ref"' in text:
        definitions = {keyword: root[keyword] for keyword in DEFINITIONS if keyword in root}
        text = compact(definitions | without(node, "$schema"))
    try:
        errors = _validator_of(text).iter_errors(value)
    except ValueError:
        return None
    # Providers do not check formats, so any other violation matters more.
    error = min(errors, key=lambda error: error.kind.name == "format", default=None)
    return None if error is None else Mismatch(tuple(error.instance_path), error.kind.name, describe_error(error))


@lru_cache(maxsize=1024)
def _validator_of(text: str) -> jsonschema_rs.Validator:
    return validator(msgspec.json.decode(text))


def schema_violations(schema: JsonObject, at: KeyPath) -> Iterator[Violation]:
    """Where and why the schema at a path breaks the 2020-12 meta-schema."""
    seen = set()
    for error in _meta_schema().iter_errors(schema):
        path = tuple(error.instance_path)
        if path not in seen:
            seen.add(path)
            for violation in _explain(schema, path, error):
                assert isinstance(violation.location, tuple)
                yield replace(violation, location=at + violation.location)


def _explain(schema: JsonObject, path: KeyPath, error: jsonschema_rs.ValidationError) -> Iterator[Violation]:
    value, key = error.instance, path[-1] if path else "schema"
    wants_schema = error.kind.name == "type" and {*as_list(error.kind.as_dict()["types"])} == {"boolean", "object"}
    if wants_schema and key == "items" and type(value) is list:
        yield Violation("`items` is a list, as in draft 7", path, "write a tuple with `prefixItems`")
    elif wants_schema:
        help = f"write {code(f'{{type: {value}}}')}" if value in TYPES else "write a mapping, such as `{type: string}`"
        if key in ("type", "required", "additionalProperties", "description"):
            help = f"if {code(key)} is meant as a keyword, move it out of {code(path[-2] if path[1:] else key)}"
        yield Violation(f"{code(key)} must be a schema, but is {kind_of(value)}", path, help)
    elif path and type(value) is dict and value.get("type") in TYPES:
        help = f"if {code(key)} is meant as an argument, put it under `properties`"
        yield Violation(f"{code(key)} is a keyword here, but holds a schema", path, help)
    elif key == "type":
        yield from _type_violations(path, value)
    elif key == "required" and type(value) is bool and len(path) > 2 and path[-3] == "properties":
        listed = path[-2] in as_list(dig(schema, *path[:-3], "required"))
        fix: tuple[Edit, ...] = (Remove(),)
        if value and not listed:
            fix = (Append(3, "required", str(path[-2])), Remove())
        help = "list required properties by name in the parent's `required`"
        yield Violation(f"`required` is {code(value)} on a property", path, help, fix=fix)
    elif str(key).startswith("exclusiveM") and type(value) is bool:
        yield Violation(f"{code(key)} is {code(value)}, as in draft 4", path, "give the bound itself as its value")
    else:
        name = code(key) if isinstance(key, str) else f"an item of {code(path[-2])}"
        yield Violation(f"{name} {describe_error(error)}", path, "write it as JSON Schema 2020-12 defines it")


def _type_violations(path: KeyPath, value: Json) -> Iterator[Violation]:
    listed = [((*path, index), name) for index, name in enumerate(value)] if type(value) is list else [(path, value)]
    unknown = [(at, name) for at, name in listed if name not in TYPES]
    if not unknown:
        yield Violation("`type` is an empty list, or repeats a name", path, "name each type once")
    for at, name in unknown:
        if name is None:
            yield Violation("YAML reads this type as nothing", at, 'name a type; for null, write `"null"` in quotes')
        elif meant := TYPE_SPELLINGS.get(as_text(name).lower()):
            fix = (Replace(((name, meant),)),)
            yield Violation(f"{code(name)} is not a JSON Schema type", at, f"write {code(meant)}", fix=fix)
        else:
            help = suggest(re.sub(r"\W", "", str(name)), TYPES)
            yield Violation(f"{code(name)} is not a JSON Schema type", at, help)
