"""`tools.ts`: each tool's definition and types, and how each target sends it. `tools_head.ts` is its fixed part."""

from importlib.resources import files

from toolcat.build.typescript import syntax
from toolcat.build.typescript.schema_types import Aliases
from toolcat.build.typescript.validated import for_validators
from toolcat.catalog.model import Catalog, Tool, ToolSchema
from toolcat.compiler.compile import Compiled
from toolcat.providers.payload import Function
from toolcat.runtime.manifest import TargetEntry
from toolcat.util.data import JsonObject, canonical, present

# The AI SDK's name for each API that has options for a tool, and for each option by its field in the payload.
_PROVIDERS = {"openai-responses": "openai", "anthropic": "anthropic"}
_OPTIONS = {
    "defer_loading": "deferLoading",
    "allowed_callers": "allowedCallers",
    "output_schema": "outputSchema",
    "cache_control": "cacheControl",
}


def tools_file(catalog: Catalog, compiled: list[Compiled], entries: dict[str, TargetEntry]) -> list[str]:
    """Its statements."""
    aliases, tools = Aliases(), list(catalog.tools.values())
    arguments, results = _arguments(tools, aliases), _results(tools, aliases)
    targets = syntax.block(syntax.member(each.target.name, _target_type(each, aliases)) for each in compiled)
    definitions = {tool.name: _definition(tool, catalog) for tool in tools}
    differences = {each.target.name: _differences(each, entries[each.target.name]) for each in compiled}
    return [
        files(__package__).joinpath("tools_head.ts").read_text("utf-8").rstrip(),
        f"/** What each tool's handler is given. */\nexport interface Arguments {arguments}",
        f"/** What each tool's handler returns. */\nexport interface Results {results}",
        f"/** Each target's tools, and the types that its overrides replace. */\ninterface Targets {targets}",
        *aliases.declarations,
        f"export const tools: Record<ToolName, Tool> = {syntax.expression(definitions)};",
        f"const differences: Record<TargetName, Record<string, Difference>> = {syntax.expression(differences)};",
    ]


def _arguments(tools: list[Tool], aliases: Aliases) -> str:
    return syntax.block(
        syntax.member(tool.name, _type(tool.parameters, tool.name, aliases), about=tool.description or "")
        for tool in tools
    )


def _results(tools: list[Tool], aliases: Aliases) -> str:
    return syntax.block(syntax.member(tool.name, _type(tool.returns, f"{tool.name} result", aliases)) for tool in tools)


def _type(schema: ToolSchema | None, owner: str, aliases: Aliases) -> str:
    return aliases.type_of(schema.normalized.root, owner) if schema else "unknown"


def _target_type(compiled: Compiled, aliases: Aliases) -> str:
    tools = [planned.tool for planned in compiled.plan.tools]

    def overriding(key: str) -> list[Tool]:
        return [tool for tool in tools if tool.override and key in tool.override[1]]

    has_all = len(tools) == len(compiled.catalog.tools)
    names = "ToolName" if has_all else syntax.union(syntax.literal_type(tool.name) for tool in tools)
    return syntax.block(
        [
            syntax.member("tools", names),
            syntax.member("arguments", _arguments(overriding("parameters"), aliases)),
            syntax.member("results", _results(overriding("returns"), aliases)),
        ]
    )


def _definition(tool: Tool, catalog: Catalog) -> JsonObject:
    return present(
        {
            "description": tool.description or None,
            "group": catalog.group_of.get(tool.name),
            "effect": tool.effect,
            "parameters": for_validators(tool.parameters),
            "returns": tool.returns and for_validators(tool.returns),
            "hidden": (tool.origin and tool.origin.hidden) or None,
        }
    )


def _differences(compiled: Compiled, entry: TargetEntry) -> dict[str, JsonObject]:
    """In the payload's order, which a cache marker depends on. What equals the tool's definition is left out."""
    namespaces = {each.name: each.description for each in compiled.payload.namespaces}
    nullable = frozenset(entry.null_means_omitted)
    differences = {}
    for function in compiled.payload.functions:
        if not (planned := compiled.planned.get(function.name)):
            continue  # One of `builtin_tools`.
        tool = planned.tool
        is_lowered = canonical(planned.schema) != canonical(for_validators(tool.parameters))
        examples = [{"input": example} for example in function.fields.get("input_examples", ())]
        differences[tool.name] = present(
            {
                "override": _definition(tool, compiled.catalog) if tool.override else None,
                "description": function.description if function.description != (tool.description or "") else None,
                "inputSchema": planned.schema if is_lowered else None,
                "inputExamples": examples or None,
                "strict": planned.strict or None,
                "deferred": planned.deferred or None,
                "nullMeansOmitted": tool.name in nullable or None,
                "providerOptions": _provider_options(function, entry.api, namespaces),
            }
        )
    return differences


def _provider_options(function: Function, api: str, namespaces: dict[str, str]) -> JsonObject | None:
    options = {option: function.fields[field] for field, option in _OPTIONS.items() if field in function.fields}
    if function.namespace:
        options["namespace"] = {"name": function.namespace, "description": namespaces[function.namespace]}
    return {_PROVIDERS[api]: options} if options and api in _PROVIDERS else None
