"""Checking a file against the catalog format, which `schemas/catalog.schema.json` defines."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import jsonschema_rs
import msgspec
from msgspec import Struct

from toolcat.facts.apis import apis, platforms_of
from toolcat.findings import Violation
from toolcat.schema.validate import describe_error, kind_of
from toolcat.source.document import Document
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, dig
from toolcat.util.validator import validator
from toolcat.util.wording import code, names, suggest

SECTIONS = ("targets", "sources", "rules", "schemas", "groups", "tools")

_OTHER_NAMES = {
    **dict.fromkeys(("inputSchema", "input_schema", "parametersJsonSchema"), "parameters"),
    **dict.fromkeys(("args", "arguments", "input", "inputs", "schema"), "parameters"),
    **dict.fromkeys(("output", "result", "response"), "returns"),
    **dict.fromkeys(("doc", "docs", "summary", "help", "about"), "description"),
    **dict.fromkeys(("outputSchema", "output_schema"), "returns"),
    "input_examples": "examples",
    "provider": "api",
    "members": "tools",
    "cache": "result_cache",
}


class UnusablePart(Struct, frozen=True):
    rule: str
    path: KeyPath  # What cannot be used.
    violation: Violation


def schema_text() -> bytes:
    """For editors. `make docs` keeps its lists of APIs and platforms in step with the facts."""
    package = Path(__file__).parents[1]
    folder = package / "schemas" if (package / "schemas").is_dir() else package.parent / "schemas"
    return (folder / "catalog.schema.json").read_bytes()


def enumerations() -> dict[str, list[str]]:
    """The values of a target's keys that come from the facts."""
    hosts = sorted({platform for api in apis() for platform in platforms_of(api)} - {"direct"})
    return {"api": list(apis()), "platform": ["direct", *hosts]}


@cache
def _schema() -> JsonObject:
    schema = as_object(msgspec.json.decode(schema_text()))
    for key, values in enumerations().items():
        schema["$defs"]["target"]["properties"][key]["enum"] = values
    return schema


@cache
def _validator() -> jsonschema_rs.Validator:
    return validator(_schema(), formats=False)


def unusable_parts(document: Document, mended: Json = None) -> Iterator[UnusablePart]:
    """Of the document's data, or of a `mended` form of it."""
    data = document.data if mended is None else mended
    current = _schema()["properties"]["version"]["const"]
    if type(data) is not dict:
        message = f"a catalog file must be a mapping, but this one is {kind_of(data)}"
        help = f"its top-level keys are {names(SECTIONS)}; `toolcat import` converts tool lists"
        yield UnusablePart("invalid-value", (), Violation(message, document.position(()), help))
    elif type(data.get("version")) is int and data["version"] > current:
        message = f"this file has format version {data['version']}; this toolcat reads up to {current}"
        yield UnusablePart("invalid-value", (), Violation(message, document.position(("version",)), "upgrade toolcat"))
    elif not _validator().is_valid(data):
        for error in _validator().iter_errors(data):
            yield from _explain(document, error)


def _explain(document: Document, error: jsonschema_rs.ValidationError) -> Iterator[UnusablePart]:
    path = tuple(error.instance_path)
    kind, details = error.kind.name, error.kind.as_dict()
    owner = as_object(dig(_schema(), *error.schema_path[:-1]))

    def unusable(rule: str, at: KeyPath, message: str, help: str) -> UnusablePart:
        return UnusablePart(rule, at, Violation(message, document.position(at), help))

    if kind == "additionalProperties":
        known = list(owner["properties"])
        for key in as_list(details["unexpected"]):
            meant = _OTHER_NAMES.get(key)
            help = f"did you mean {code(meant)}?" if meant in known else suggest(key, known)
            yield unusable("unknown-key", (*path, key), f"unknown key {code(key)}", help)
    elif kind == "propertyNames":
        inner = details["error"]
        assert isinstance(inner, jsonschema_rs.ValidationError)
        name = str(inner.instance)
        message = f"{code(name)} cannot name a {str(path[0])[:-1]}"
        yield unusable("invalid-value", (*path, name), message, f"use {owner['description']}")
    elif kind == "falseSchema":
        yield unusable("unknown-key", path, f"an override cannot hold {code(path[-1])}", "move it up to the tool")
    else:
        name = code(path[-1]) if isinstance(path[-1], str) else f"an item of {code(path[-2])}"
        yield unusable("invalid-value", path, f"{name} {describe_error(error)}", _remedy(path, error))


def _remedy(path: KeyPath, error: jsonschema_rs.ValidationError) -> str:
    details, value = error.kind.as_dict(), error.instance
    match error.kind.name:
        case "enum":
            options = as_list(details["options"]) + (["{tool: NAME}"] if path[-1] == "tool_choice" else [])
            return suggest(str(value), options)
        case "required":
            return f"add {code(details['property'])}"
        case "const":
            return f"write {code(details['expected_value'])}"
        case "type":
            wanted = as_list(details["types"])
            if "boolean" in wanted:
                return "write `true` or `false`, without quotes; `yes`, `no`, `on` and `off` are text in YAML 1.2"
            if "string" in wanted and value is not None:
                return "put it in quotes"
            if "array" in wanted and isinstance(value, str):
                return f"write {code(f'[{value}]')}"
            if path == ("tools",) and isinstance(value, list):
                return "key each tool by its name; for a provider's list, use `toolcat import` or `check --api`"
            if "object" in wanted and isinstance(value, list):
                return "write each entry as `name: ...`, without the dashes"
    return "give it a valid value, or remove it; docs/catalog.md describes each key"
