"""Schemas and fields that MCP allows, or lets pass, and that some client cannot load."""

from collections.abc import Iterator

from msgspec.structs import replace

from toolcat.compiler.compile import Compiled
from toolcat.facts.clients import Audience, Fault
from toolcat.findings import InSchema, Location, Violation
from toolcat.lowering.listing import listed_result
from toolcat.providers.mcp import FLAGS, is_withheld
from toolcat.providers.payload import Function, Payload
from toolcat.rules.gists import Share
from toolcat.rules.objections import Occurrence, folded
from toolcat.rules.ruleset import RuleSet
from toolcat.schema.drafts import as_declared
from toolcat.schema.invalidity import invalidity
from toolcat.schema.portability import Flaw, argument_flaws, result_flaws
from toolcat.schema.survey import Survey, survey
from toolcat.util.data import Json, KeyPath, as_list, as_object, dig, digest, has
from toolcat.util.wording import code, names

rules = RuleSet()

_TEXT, _MAPPING, _LIST = (str, "text"), (dict, "a mapping"), (list, "a list")
# A tool's optional fields, with the type or the values that each takes. None where the reader checks that.
_FIELDS: dict[KeyPath, tuple[type, str] | list[str] | None] = {
    ("title",): _TEXT,
    ("description",): None,
    ("outputSchema",): None,
    ("annotations",): None,
    ("annotations", "title"): _TEXT,
    **{("annotations", flag): None for flag in FLAGS},
    ("_meta",): _MAPPING,
    ("icons",): _LIST,
    ("execution",): _MAPPING,
    ("execution", "taskSupport"): ["forbidden", "optional", "required"],
}
_ICON_FIELDS: dict[str, tuple[type, str] | list[str]] = {"mimeType": _TEXT, "sizes": _LIST, "theme": ["light", "dark"]}


@rules.payload.rule("warning")
def unportable_schema(payload: Payload) -> Iterator[Violation]:
    """A schema is valid in MCP, but a client refuses or mishandles it.

    `build` rewrites what has an exact equivalent, such as `true` as a property's schema. It leaves out a result
    schema that would still make a client refuse the list. This is an error for a client that the target names
    under `clients`, if the refusal is well evidenced. docs/mcp.md lists what each client minds.

    Bad:

        targets:
          server: {api: mcp}
        tools:
          list_hives:
            returns: {type: array, items: {type: string}}

    Good:

        targets:
          server: {api: mcp}
        tools:
          list_hives:
            returns: {type: object, properties: {hives: {type: array, items: {type: string}}}}
    """
    if payload.profile.is_listing:
        yield from folded(each for function in payload.functions for each in _in_schemas(function, payload))


def _in_schemas(function: Function, payload: Payload) -> Iterator[Occurrence]:
    """An invalid schema has its own rule. A compiled result is judged before it can be left out."""
    is_compiled = payload.target is not None
    if function.schema and (is_compiled or _is_valid(function.schema)):
        for flaw in argument_flaws(function.schema):
            yield _occurrence(flaw, function.name, function.schema_path + flaw.path, payload.audience)
    if not is_compiled and function.returns is not None and _is_valid(result := survey(function.returns)):
        for flaw in result_flaws(result):
            yield _occurrence(flaw, function.name, function.returns_path + flaw.path, payload.audience)


def _is_valid(schema: Survey) -> bool:
    return not any(invalidity(as_declared(schema), ()))


def _occurrence(flaw: Flaw, tool: str, location: Location, audience: Audience) -> Occurrence:
    clause = f"{code(tool)} has {flaw.what}"
    return Occurrence(flaw.fault, tool, clause, location, flaw.help, audience.objections(flaw.fault))


@rules.target.also(unportable_schema)
def _unportable_results(compiled: Compiled) -> Iterator[Violation]:
    if compiled.target.profile.is_listing:
        yield from folded(_in_results(compiled))


def _in_results(compiled: Compiled) -> Iterator[Occurrence]:
    audience = compiled.target.audience
    for tool in (planned.tool for planned in compiled.plan.tools):
        if not tool.returns:
            continue
        result = listed_result(tool.returns.written)
        for flaw in result_flaws(result):
            found = _occurrence(flaw, tool.name, InSchema(tool.at("returns"), flaw.path), audience)
            if is_withheld(result, audience) and all(each.level != "error" for each in found.objections):
                found = replace(found, help=f"{flaw.help}; until then, `build` lists the tool without `outputSchema`")
            yield found


@rules.gist()
def _flaws(share: Share) -> str | None:
    if not share.compiled.target.profile.is_listing:
        return None
    flaws = []
    for function in share.functions:
        returns = share.compiled.planned[function.name].tool.returns
        flaws.append(list(argument_flaws(function.schema)) if function.schema else [])
        flaws.append(list(result_flaws(listed_result(returns.written))) if returns else [])
    return digest(flaws)


@rules.payload.rule("warning")
def unportable_field(payload: Payload) -> Iterator[Violation]:
    """An optional field of an MCP tool is null or of the wrong type, and the official clients refuse the list.

    Serializers often write null for what is absent. The TypeScript clients take only absence.

    Bad, with `--api mcp`:

        [{"name": "ping", "description": "Check the line.", "inputSchema": {"type": "object"}, "annotations": null}]

    Good, with `--api mcp`:

        [{"name": "ping", "description": "Check the line.", "inputSchema": {"type": "object"}}]
    """
    if payload.profile.is_listing:
        yield from folded(_in_fields(payload))


def _in_fields(payload: Payload) -> Iterator[Occurrence]:
    objections = payload.audience.objections
    cursor = (*payload.tools_path[:-1], "nextCursor")
    if has(dig(payload.body, *cursor[:-1]), "nextCursor") and dig(payload.body, *cursor) is None:
        yield Occurrence("null-cursor", "", "`nextCursor` is null", cursor, "leave it out", objections("null-field"))
    for function in payload.functions:
        for path, wanted in _optional_fields(function):
            value = dig(function.fields, *path)
            fault: Fault = "null-field" if value is None else "mistyped-field"
            if help := "leave it out" if value is None else _remedy(value, wanted):
                field = next(step for step in reversed(path) if isinstance(step, str))
                clause = f"in {code(function.name)}, {code(field)} holds {code(value)}"
                yield Occurrence(fault, function.name, clause, function.at(*path), help, objections(fault))


def _optional_fields(function: Function) -> Iterator[tuple[KeyPath, tuple[type, str] | list[str] | None]]:
    for path, wanted in _FIELDS.items():
        if path[0] in function.fields and has(dig(function.fields, *path[:-1]), path[-1]):
            yield path, wanted
    for index, icon in enumerate(as_list(function.fields.get("icons"))):
        yield from ((("icons", index, key), _ICON_FIELDS[key]) for key in as_object(icon) if key in _ICON_FIELDS)
        yield from ((("icons", index, "sizes", each), _TEXT) for each in range(len(as_list(dig(icon, "sizes")))))


def _remedy(value: Json, wanted: tuple[type, str] | list[str] | None) -> str:
    """Empty if the value is right."""
    if isinstance(wanted, list):
        return "" if value in wanted else f"use {names(wanted, 'or')}"
    return f"make it {wanted[1]}" if wanted and type(value) is not wanted[0] else ""
