"""Schemas that are wrong in themselves, whichever provider reads them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from toolcat.catalog.model import Catalog, Tool
from toolcat.findings import InSchema, Severity, Violation
from toolcat.providers.payload import Function, Payload
from toolcat.rules.ruleset import RuleSet
from toolcat.schema.detection import undefined_required as undeclared_names
from toolcat.schema.drafts import as_declared
from toolcat.schema.identifiers import localize
from toolcat.schema.invalidity import broken_defaults, broken_example, endless_reference, invalidity
from toolcat.schema.survey import Survey
from toolcat.schema.validate import Mismatch
from toolcat.schema.walk import types_of
from toolcat.util.data import Json, KeyPath, as_list, as_object, as_text, dig
from toolcat.util.wording import code, suggest

rules = RuleSet()

_HEADER_TOKEN = r"[!#$%&'*+.^_`|~0-9A-Za-z-]+"


def _level(function: Function, construct: str) -> Severity | None:
    verdict = function.dialect.verdict(construct)
    return verdict if verdict in ("error", "warning", "info") else None


@rules.catalog.rule("error", mandatory=True)
def invalid_schema(catalog: Catalog) -> list[Violation]:
    """A schema is not valid JSON Schema 2020-12.

    In a catalog, the tuples and boolean bounds of older drafts are mended silently. `--fix` mends Python's type
    names, and `required: true` on a property.

    Bad:

        tools:
          get_mark:
            parameters:
              type: object
              properties: {symbol: {type: str, required: true}}

    Good:

        tools:
          get_mark:
            parameters:
              type: object
              properties: {symbol: {type: string}}
              required: [symbol]
    """
    return catalog.violations["invalid-schema"]


@rules.request.also(invalid_schema)
def _invalid_in_a_request(payload: Payload) -> Iterator[Violation]:
    for function in payload.functions:
        for schema, path in function.schemas:
            # A listed schema may declare an older draft. No provider is known to check a result's.
            is_listed = payload.profile.is_listing
            for violation in invalidity(as_declared(schema) if is_listed else schema, path):
                level = _level(function, "shape:invalid") if is_listed or schema is function.schema else "warning"
                yield replace(
                    violation, message=f"in {code(function.name)}, {violation.message}", severity=level, fix=()
                )


@rules.catalog.rule("error", mandatory=True)
def dangling_ref(catalog: Catalog) -> list[Violation]:
    """A `$ref` leads nowhere.

    A reference may name a shared schema, or a part of its own schema by pointer, `$id` or anchor. Files and
    URLs are never read. In a request, the level depends on what the provider does with it.

    Bad:

        tools:
          get_mark:
            parameters: {type: object, properties: {symbol: {$ref: "#/schemas/Symbol"}}}

    Good:

        schemas:
          Symbol: {type: string}
        tools:
          get_mark:
            parameters: {type: object, properties: {symbol: {$ref: "#/schemas/Symbol"}}}
    """
    return catalog.violations["dangling-ref"]


@rules.payload.also(dangling_ref, local=True)
def _dangling_in_a_payload(payload: Payload) -> Iterator[Violation]:
    for function in payload.functions:
        if not function.schema or not function.schema.distant:
            continue
        for path in function.schema.distant.get("shape:ref-loop", ()):
            yield endless_reference((*function.schema_path, *path, "$ref"))
        schema = localize(function.schema)
        for construct in ("shape:dangling-ref", "shape:external-ref"):
            if construct not in schema.distant or not (level := _level(function, construct)):
                continue
            for path, node in schema.nodes_with(construct):
                message = f"in {code(function.name)}, {code(node['$ref'])} leads to no schema in the request"
                yield Violation(
                    message, (*function.schema_path, *path, "$ref"), "define it under `$defs`", severity=level
                )


@rules.request.also(dangling_ref)
def _dangling_in_a_result(payload: Payload) -> Iterator[Violation]:
    """An MCP client may refuse the whole list for it, and a script cannot know the result's shape."""
    for function in payload.functions:
        if not function.result:
            continue
        schema = localize(function.result)
        for path in schema.distant.get("shape:ref-loop", ()):
            yield endless_reference((*function.returns_path, *path, "$ref"))
        for construct in ("shape:dangling-ref", "shape:external-ref"):
            for path in schema.distant.get(construct, ()):
                ref = dig(schema.root, *path, "$ref")
                yield Violation(
                    f"in the result of {code(function.name)}, {code(ref)} leads to no schema",
                    (*function.returns_path, *path, "$ref"),
                    "define it under `$defs`",
                    severity="warning" if "//json-schema.org/" in ref else None,  # Validators have a meta-schema.
                )


@rules.tool.rule("warning")
def undefined_required(tool: Tool) -> Iterator[Violation]:
    """`required` names a property that is not declared.

    The model is told nothing about it. This is an error on a closed object, which no value then fits, and
    wherever a provider rejects it: on Gemini, and in OpenAI's strict mode.

    Bad:

        tools:
          get_mark:
            parameters: {type: object, properties: {symbol: {type: string}}, required: [symbols]}

    Good:

        tools:
          get_mark:
            parameters: {type: object, properties: {symbol: {type: string}}, required: [symbol]}
    """
    for path, violation in _undeclared(tool.name, tool.parameters.normalized):
        yield replace(violation, location=InSchema(tool.at("parameters"), path))


@rules.payload.also(undefined_required, local=True)
def _undefined_in_a_payload(payload: Payload) -> Iterator[Violation]:
    for function in payload.functions:
        if not function.schema:
            continue
        for path, violation in _undeclared(function.name, function.schema):
            level = _level(function, "shape:undefined-required") or "warning"
            because = "rejects this" if level == "error" else ""
            yield replace(violation, location=function.schema_path + path, severity=level, because=because)


def _undeclared(name: str, schema: Survey) -> Iterator[tuple[KeyPath, Violation]]:
    if "shape:undefined-required" not in schema.constructs:
        return
    for path, node in schema.nodes_with("shape:undefined-required"):
        for missing in undeclared_names(node):
            yield (
                (*path, "required"),
                Violation(
                    f"in {code(name)}, `required` names {code(missing)}, which is not among the properties",
                    (),
                    suggest(missing, as_object(node.get("properties")), "declare it, or remove it from `required`"),
                    severity="error" if node.get("additionalProperties") is False else None,
                    subject=missing,
                ),
            )


@rules.tool.rule("error")
def invalid_example(tool: Tool) -> Iterator[Violation]:
    """An example does not fit its tool's schema.

    Anthropic rejects the request, and any other reader is misled.

    Bad:

        tools:
          get_mark:
            parameters: {type: object, properties: {symbol: {type: string}}}
            examples: [{symbol: 7}]

    Good:

        tools:
          get_mark:
            parameters: {type: object, properties: {symbol: {type: string}}}
            examples: [{symbol: BTC}]
    """
    if tool.examples and tool.is_sound:
        for violation, _ in _misfits(tool.name, tool.parameters.normalized, list(tool.examples), tool.at("examples")):
            yield violation


@rules.payload.also(invalid_example, local=True)
def _examples_in_a_payload(payload: Payload) -> Iterator[Violation]:
    for function in payload.functions:
        examples = as_list(function.fields.get("input_examples"))
        if not examples or not function.schema or not function.schema.nodes:
            continue
        for violation, mismatch in _misfits(function.name, function.schema, examples, function.at("input_examples")):
            # Nothing shows that a provider checks formats.
            yield replace(violation, severity="warning") if mismatch.keyword == "format" else violation


def _misfits(name: str, schema: Survey, examples: list[Json], at: KeyPath) -> Iterator[tuple[Violation, Mismatch]]:
    if "shape:ref-loop" in schema.constructs:
        return
    for index, example in enumerate(examples):
        if mismatch := broken_example(schema, example):
            message = f"an example of {code(name)} does not fit its schema: {mismatch}"
            location = (*at, index, *mismatch.path)
            yield Violation(message, location, "mend the example, or the schema", subject="misfit"), mismatch


@rules.tool.rule("warning")
def invalid_default(tool: Tool) -> Iterator[Violation]:
    """A default does not fit its own schema.

    A model that copies it sends a value that is then refused. A null default, which generators write for
    "none", is info.

    Bad:

        tools:
          list_marks:
            parameters: {type: object, properties: {limit: {type: integer, default: ten}}}

    Good:

        tools:
          list_marks:
            parameters: {type: object, properties: {limit: {type: integer, default: 10}}}
    """
    for path, violation in _bad_defaults(tool.name, tool.parameters.normalized):
        yield replace(violation, location=InSchema(tool.at("parameters"), path))


@rules.request.also(invalid_default)
def _defaults_in_a_request(payload: Payload) -> Iterator[Violation]:
    for function in payload.functions:
        if function.schema and function.schema.constructs.isdisjoint(("shape:invalid", "shape:ref-loop")):
            for path, violation in _bad_defaults(function.name, function.schema):
                yield replace(violation, location=function.schema_path + path)


def _bad_defaults(name: str, schema: Survey) -> Iterator[tuple[KeyPath, Violation]]:
    for path, value, mismatch in broken_defaults(schema):
        message = f"in {code(name)}, the default {code(value)} does not fit its schema: {mismatch}"
        level: Severity | None = "info" if value is None else None
        yield path, Violation(message, (), "mend it, or remove it", severity=level, subject="default")


@rules.payload.rule("error", local=True)
def invalid_mcp_header(payload: Payload) -> Iterator[Violation]:
    """An `x-mcp-header` breaks MCP's rules, so HTTP clients silently drop the tool.

    It must be a token, unique in its schema, on a string, integer or boolean reached through `properties` alone.

    Bad:

        targets:
          server: {api: mcp}
        tools:
          get_mark:
            parameters: {type: object, properties: {size: {type: number, x-mcp-header: Size}}}

    Good:

        targets:
          server: {api: mcp}
        tools:
          get_mark:
            parameters: {type: object, properties: {size: {type: integer, x-mcp-header: Size}}}
    """
    if not payload.profile.is_listing:
        return
    for function in payload.functions:
        if not function.schema:
            continue
        seen = set()
        for path, node in function.schema.nodes_with("keyword:x-mcp-header"):
            header = as_text(node["x-mcp-header"])
            if not re.fullmatch(_HEADER_TOKEN, header) or header.lower() in seen:
                problem = "is not a header name of its own"
            elif not path or set(path[::2]) != {"properties"}:
                problem = "is not reached through `properties` alone"
            elif set(types_of(node)) - {"null"} not in ({"string"}, {"integer"}, {"boolean"}):
                problem = "is not on a string, integer or boolean"
            else:
                seen.add(header.lower())
                continue
            message = f"in {code(function.name)}, the header {code(node['x-mcp-header'])} {problem}"
            yield Violation(message, (*function.schema_path, *path, "x-mcp-header"), "mend it, or remove it")
