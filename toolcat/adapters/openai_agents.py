"""A toolbox's tools for the OpenAI Agents SDK."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias, cast

import msgspec

from toolcat.adapters.calls import Calls, FromContext, text_only
from toolcat.adapters.extras import needs_extra
from toolcat.adapters.losses import Loss, builtins_loss, loss_of, losses_of, warn
from toolcat.adapters.offer import Function, Offer, kind_of, offer_of
from toolcat.runtime.errors import ToolCallError, failure_words
from toolcat.runtime.results import Output
from toolcat.runtime.toolbox import Toolbox
from toolcat.util.data import JsonObject, compact, without

with needs_extra("openai-agents"):
    import agents
    from agents.tool_context import ToolContext

Context: TypeAlias = ToolContext[Any]

_RESPONSES_FEATURES = ("strict", "defer_loading", "namespace", "allowed_callers", "output_schema")
# The built-in tools that OpenAI runs. The SDK's classes for the others need the application's code.
_HOSTED: dict[str, Callable[[Any], agents.Tool]] = {
    "code_interpreter": lambda entry: agents.CodeInterpreterTool(entry),
    "file_search": lambda entry: agents.FileSearchTool(**without(entry, "type")),
    "image_generation": lambda entry: agents.ImageGenerationTool(entry),
    "mcp": lambda entry: agents.HostedMCPTool(entry),
    "programmatic_tool_calling": lambda _: agents.ProgrammaticToolCallingTool(),
    "shell": lambda entry: agents.ShellTool(**without(entry, "type")),
    "tool_search": lambda entry: agents.ToolSearchTool(**without(entry, "type")),
    "web_search": lambda entry: agents.WebSearchTool(**without(entry, "type")),
}


def tools(
    box: Toolbox,
    *more: Toolbox,
    target: str | None = None,
    user: FromContext[Context] = None,
    session: FromContext[Context] = None,
    approval: bool = True,
) -> list[agents.Tool]:
    """A list for `Agent(tools=...)`. `user` and `session` get each call's `ToolContext`.

    Give all of an agent's toolboxes in one call, since it takes only one tool search. A destructive tool interrupts
    the run for approval, unless `approval` is false.
    """
    joined: list[agents.Tool] = []
    for each in (box, *more):
        made, losses = _tools_of(each.for_target(target or _openai_target(each)), user, session, approval)
        warn("the OpenAI Agents SDK", losses)
        joined += [tool for tool in made if not _is_repeated(tool, joined)]
    return joined


def _openai_target(box: Toolbox) -> str | None:
    """The only one, if there is just one."""
    names = [name for name, entry in box.targets.items() if entry.api in ("openai-responses", "openai-chat")]
    return names[0] if len(names) == 1 else None


def _is_repeated(tool: agents.Tool, earlier: list[agents.Tool]) -> bool:
    if isinstance(tool, agents.ToolSearchTool):
        return any(isinstance(each, agents.ToolSearchTool) for each in earlier)
    return not isinstance(tool, agents.FunctionTool) and tool in earlier


def _tools_of(
    box: Toolbox, user: FromContext[Context], session: FromContext[Context], approval: bool
) -> tuple[list[agents.Tool], list[Loss]]:
    offer = offer_of(box)
    calls = Calls(box, offer, user, session)
    is_responses = offer.api == "openai-responses"
    made = [
        _tool(function, calls, offer.api, asks=approval and function.is_destructive) for function in offer.functions
    ]
    hosted = [_hosted(builtin) if is_responses else None for builtin in offer.builtins]

    losses = losses_of(offer, _RESPONSES_FEATURES if is_responses else ["strict"], _remedies(offer))
    left_out = [builtin for builtin, tool in zip(offer.builtins, hosted, strict=True) if tool is None]
    losses += builtins_loss(left_out, "add the SDK's own tool, if it has one, to `Agent(tools=...)`")
    if is_responses:
        pairs = list(zip(offer.functions, made, strict=True))
        bare = [f.name for f, tool in pairs if f.namespace and tool.qualified_name == f.name]
        losses += loss_of("namespace", bare, "give the group a description, and a name that none of its tools has")
        untyped = [f.name for f, tool in pairs if "output_schema" in f.options and not tool.output_json_schema]
        losses += loss_of("output_schema", untyped, "make `returns` an object that lists all its properties")

    if any(tool.defer_loading for tool in made) and not any(isinstance(t, agents.ToolSearchTool) for t in hosted):
        hosted.append(agents.ToolSearchTool())  # In place of a search that the client was to run.
    return [*made, *filter(None, hosted)], losses


def _tool(function: Function, calls: Calls[Context], api: str, *, asks: bool) -> agents.FunctionTool:
    options = function.options if api == "openai-responses" else {}
    output_schema = _accepted(options.get("output_schema"))

    async def invoke(context: Context, arguments: str) -> Any:
        try:
            output = await calls.acall(function.name, arguments, context)
        except ToolCallError as error:
            output = Output((failure_words(function.name, str(error)),), is_error=True)
        return _as_object(output) if output_schema else _result(output, api)

    tool = agents.FunctionTool(
        function.name,
        function.description,
        function.schema,
        invoke,
        strict_json_schema=False,
        needs_approval=asks,
        defer_loading="defer_loading" in options,
        allowed_callers=options.get("allowed_callers"),
    )
    if group := function.namespace:
        with suppress(agents.UserError):  # It stays outside, and `tools` says so.
            (tool,) = agents.tool_namespace(name=group.name, description=group.description, tools=[tool])
    # Set last, because the constructor would rewrite schemas that are already as the API takes them.
    tool.strict_json_schema, tool.output_json_schema = "strict" in function.options, output_schema
    return tool


def _accepted(output_schema: JsonObject | None) -> JsonObject | None:
    """The SDK takes fewer output schemas than the API does, and only its constructor can tell which."""
    if output_schema is None:
        return None
    try:
        agents.FunctionTool("probe", "", {}, cast(Any, None), False, output_json_schema=output_schema)
    except agents.UserError:
        return None
    return output_schema


def _result(output: Output, api: str) -> Any:
    if not output.images or api == "openai-chat":
        return text_only(output)
    return [
        agents.ToolOutputText(text=part) if isinstance(part, str) else agents.ToolOutputImage(image_url=part.url)
        for part in output.parts
    ]


def _as_object(output: Output) -> str:
    """The SDK ends the run if a tool with an output schema gives anything but a JSON object."""
    if output.is_error:
        return compact({"error": text_only(output)})
    last = output.parts[-1]  # Of an MCP result, the structured content.
    if isinstance(last, str):
        with suppress(ValueError):
            msgspec.json.decode(last, type=dict)
            return last
    return compact({"result": text_only(output)})


def _hosted(builtin: JsonObject) -> agents.Tool | None:
    make = _HOSTED.get(kind_of(builtin))
    if make is None or builtin.get("execution") == "client":
        return None
    try:
        return make(builtin)
    except (agents.UserError, TypeError):  # A local shell, or a field that the SDK's class lacks.
        return None


def _remedies(offer: Offer) -> dict[str, str]:
    settings = offer.settings
    arguments = {
        "tool_choice": f"tool_choice={settings.get('forced_tool') or settings.get('tool_choice')!r}",
        "parallel_tool_calls": "parallel_tool_calls=False",
        "reasoning_effort": f"reasoning={ {'effort': settings.get('reasoning_effort')} }",
    }
    return {key: f"give the agent `model_settings=ModelSettings({argument})`" for key, argument in arguments.items()}
