"""The tools in an object: an agent, a toolset, a server, a list or a module."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from types import ModuleType
from typing import Any

from .factories import is_factory
from .found import Failure, Found, Part, Skipped, Tool, captured, derives, is_a, package_of
from .functions import function_tool, model_schema, model_tool, needs_arguments, returns_of
from .servers import (
    fastmcp_function,
    fastmcp_server,
    fastmcp_tool,
    listed_tool,
    low_level_server,
    official_server,
    remote,
)

Reader = Callable[[Any], Iterable[Found]]

_HOSTED = "the provider defines this tool; list it under a target's `builtin_tools`"
_AT_RUN_TIME = "its tools are known only during a run; name the tools or the function toolset behind it"
_PER_RUN = "a function may change or hide it in each run; this is the tool as it is declared"
_MADE_STRICT = "the SDK keeps only the strict form of its schema; pass `strict_json_schema=False` to keep yours"


def read(value: Any) -> Iterable[Found]:
    is_plain = not _framework_reader(value) and (_is_function(value) or isinstance(value, functools.partial))
    if is_plain and is_factory(value, _is_framework_class):
        raise Failure("needs-arguments" if needs_arguments(value) else "factory")
    if reader := _framework_reader(value) or _plain_reader(value):
        return reader(value)
    raise Failure("not-tools", type(value).__name__)


def _framework_reader(value: Any) -> Reader | None:
    if inspect.isfunction(value) and is_a(getattr(value, "__fastmcp__", None), "fastmcp", "ToolMeta"):
        return fastmcp_function
    return next((reader for reader, package, names in _READERS if is_a(value, package, *names)), None)


def _is_framework_class(cls: Any) -> bool:
    return any(derives(cls, package, *names) for _, package, names in _READERS)


def _plain_reader(value: Any) -> Reader | None:
    if isinstance(value, ModuleType):
        return _module
    if isinstance(value, (list, tuple)):
        return _items
    if isinstance(value, (set, frozenset)):
        return lambda items: sorted(_items(items), key=lambda found: getattr(found, "name", ""))
    if isinstance(value, dict) and all(callable(item) or _framework_reader(item) for item in value.values()):
        return lambda registry: _items(registry.values())
    if derives(value, "pydantic", "BaseModel"):
        return lambda model: [model_tool(model)]
    if _is_function(value) or isinstance(value, functools.partial):
        return lambda function: [function_tool(function)]
    return None


def _is_function(value: Any) -> bool:
    is_wrapper = inspect.getattr_static(value, "__wrapped__", None) is not None and not isinstance(value, type)
    return inspect.isfunction(value) or inspect.ismethod(value) or (is_wrapper and callable(value))


def _items(values: Iterable[Any]) -> Iterator[Found]:
    for value in values:
        yield Part(value)
        if reader := _framework_reader(value) or _plain_reader(value):
            yield from reader(value)
        else:
            yield _unreadable(value)


def _unreadable(value: Any) -> Skipped:
    if isinstance(value, dict):
        name = str(value.get("name") or value.get("type") or next(iter(value), "dict"))
        return Skipped(name, "it is in a provider's own format; use a target's `builtin_tools`, or a `file` source")
    if package_of(type(value)) == "agents":
        return Skipped(str(getattr(value, "name", type(value).__name__)), _HOSTED)
    name = value.__name__ if isinstance(value, type) else type(value).__name__
    return Skipped(name, "it is no function, tool, agent or server")


def _module(module: ModuleType) -> Iterable[Found]:
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    if holders := [value for value in public.values() if _holds_tools(value)]:
        readings = [(value, list(read(value))) for value in holders]
        # A toolset that an agent takes under a prefix must not also count without it.
        parts = {id(item.value) for _, found in readings for item in found if isinstance(item, Part)}
        items = [item for value, found in readings if id(value) not in parts for item in found]
        # Nor must a list of tools count without the approvals that an agent gives them.
        approved = [replace(item, effect=None) for item in items if isinstance(item, Tool) and item.effect]
        return [item for item in items if not isinstance(item, Tool) or item not in approved]
    if hasattr(module, "__all__"):
        functions = filter(_is_function, (getattr(module, name) for name in module.__all__))
    else:
        functions = filter(lambda value: _is_function(value) and value.__module__ == module.__name__, public.values())
    return map(_module_function, functions)


def _module_function(function: Any) -> Found:
    if not is_factory(function, _is_framework_class):
        return function_tool(function)
    name = function.__name__
    if needs_arguments(function):
        return Skipped(
            name, "it makes tools and is none; call it in a function without arguments, and name that with `()`"
        )
    return Skipped(name, f"it makes tools and is none; to read them, end the source's `python` in `:{name}()`")


def _holds_tools(value: Any) -> bool:
    return any(map(_framework_reader, value if type(value) in (list, tuple) else [value]))


def _approval_effect(needs_approval: Any) -> str | None:
    return "destructive" if needs_approval else None


def _openai_agent(agent: Any) -> Iterator[Found]:
    yield from _items(agent.tools)
    for server in agent.mcp_servers:
        yield remote(type(server).__name__)  # Its own name holds its URL or command.
    for handoff in getattr(agent, "handoffs", ()):
        name = getattr(handoff, "agent_name", None) or handoff.name
        yield Skipped(f"handoff to {name}", "the SDK makes this tool for each run; name that agent to read its tools")


def _openai_tool(tool: Any) -> Iterator[Found]:
    is_enabled = getattr(tool, "is_enabled", True)
    if not is_enabled:
        yield Skipped(tool.name, "its `is_enabled` is false, so the model is never offered it")
        return
    invoke = getattr(tool.on_invoke_tool, "_invoke_tool_impl", tool.on_invoke_tool)
    function = getattr(tool, "__wrapped__", None) or captured(invoke, "the_func")
    found = Tool(tool.name, tool.description, tool.params_json_schema, function, returns=returns_of(function))
    schema, adapter = captured(invoke, "schema"), captured(invoke, "params_adapter")
    if is_a(schema, "agents", "FuncSchema") and schema.params_json_schema == tool.params_json_schema:
        found = replace(found, parameters=model_schema(schema.params_pydantic_model), is_signature=True)
    elif is_a(adapter, "pydantic", "TypeAdapter"):  # From `Agent.as_tool`.
        found = replace(found, parameters=adapter.json_schema(), models=(adapter._type,), function=None, returns=None)
    elif tool.strict_json_schema:
        found = replace(found, notes=(_MADE_STRICT,))
    if output := getattr(tool, "_output_type_adapter", None):
        found = replace(found, returns=output.json_schema(mode="serialization"), models=(output._type,))
    elif declared := getattr(tool, "output_json_schema", None):
        found = replace(found, returns=declared)
    if namespace := getattr(tool, "_tool_namespace", None):
        found = replace(found, group=(namespace, tool._tool_namespace_description or ""))
    if callable(is_enabled):
        found = replace(found, notes=(*found.notes, _PER_RUN))
    yield replace(found, effect=_approval_effect(getattr(tool, "needs_approval", False)))


def _pydantic_agent(agent: Any) -> Iterator[Found]:
    yield from _items(agent.toolsets)
    for tool in getattr(agent, "_cap_native_tools", None) or getattr(agent, "_builtin_tools", ()):
        if getattr(tool, "kind", None) == "tool_search" and getattr(tool, "optional", False):
            continue  # Every agent is given this one.
        yield Skipped(getattr(tool, "kind", None) or getattr(tool, "__name__", type(tool).__name__), _HOSTED)


def _pydantic_toolset(toolset: Any) -> Iterable[Found]:
    if is_a(toolset, "pydantic_ai", "FunctionToolset"):
        return _items(toolset.tools.values())
    if is_a(toolset, "pydantic_ai", "CombinedToolset"):
        return _items(toolset.toolsets)
    if is_a(toolset, "pydantic_ai", "ExternalToolset"):
        return map(_pydantic_definition, toolset.tool_defs)
    if is_a(toolset, "pydantic_ai", "WrapperToolset"):
        return [_wrapped(found, toolset) if isinstance(found, Tool) else found for found in _items([toolset.wrapped])]
    name = type(toolset).__name__
    return [remote(name) if "MCP" in name else Skipped(name, _AT_RUN_TIME)]


def _wrapped(tool: Tool, toolset: Any) -> Tool:
    if is_a(toolset, "pydantic_ai", "PrefixedToolset"):
        return replace(tool, name=f"{toolset.prefix}_{tool.name}")
    if is_a(toolset, "pydantic_ai", "RenamedToolset"):
        return replace(tool, name=next((new for new, old in toolset.name_map.items() if old == tool.name), tool.name))
    if is_a(toolset, "pydantic_ai", "ApprovalRequiredToolset"):
        applies_to_all = package_of(toolset.approval_required_func) == "pydantic_ai"
        return replace(tool, effect=tool.effect or _approval_effect(applies_to_all))
    if type(toolset).__name__ in ("FilteredToolset", "PreparedToolset"):
        return replace(tool, notes=(*tool.notes, _PER_RUN))
    return tool


def _pydantic_tool(tool: Any) -> Iterator[Found]:
    schema, found = tool.function_schema, _pydantic_definition(tool.tool_def)
    # From a docstring with a `Returns` section, pydantic-ai makes XML.
    is_markup = tool.description == schema.description and str(tool.description).startswith("<summary>")
    yield replace(
        found,
        description=None if is_markup else found.description,
        function=tool.function,
        is_signature=not schema.single_arg_name,
        returns=returns_of(tool.function),
        notes=(_PER_RUN,) if tool.prepare else (),
    )


def _pydantic_definition(definition: Any) -> Tool:
    hints = getattr(definition, "annotations", None)
    effect = _approval_effect(definition.kind == "unapproved")
    if hints and hints.read_only:
        effect = "read"
    elif hints and hints.destructive is not None:
        effect = "destructive" if hints.destructive else "write"
    elif hints and hints.read_only is False:
        effect = effect or "write"
    return Tool(definition.name, definition.description, definition.parameters_json_schema, effect=effect)


def _langchain_tool(tool: Any) -> Iterator[Found]:
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run
    schema = tool.tool_call_schema
    if is_a(tool, "langchain_core", "Tool") and not tool.args_schema:  # It takes one string, under this name.
        schema = {"type": "object", "properties": {"__arg1": {"type": "string"}}, "required": ["__arg1"]}
    parameters = schema if isinstance(schema, dict) else model_schema(schema)
    returns = returns_of(function) if tool.response_format == "content" else None
    hints = {key: value for key, value in (tool.metadata or {}).items() if key in ("readOnlyHint", "destructiveHint")}
    yield Tool(
        tool.name,
        tool.description,
        {key: value for key, value in parameters.items() if key != "description"},  # A copy of the tool's.
        function,
        models=(tool.args_schema,),
        returns=returns,
        mcp={"annotations": hints} if hints else {},
        tags=tuple(sorted(tool.tags or ())),
    )


def _langchain_graph(graph: Any) -> Iterator[Found]:
    runnables = [getattr(node, "bound", None) or getattr(node, "runnable", None) for node in graph.nodes.values()]
    reviewed = {name for runnable in runnables for name in _reviewed_by(runnable)}
    for runnable in runnables:
        if is_a(runnable, "langgraph", "ToolNode"):
            for found in _items([runnable]):
                yield (
                    replace(found, effect=_approval_effect(found.name in reviewed))
                    if isinstance(found, Tool)
                    else found
                )
        elif is_a(runnable, "langgraph", "Pregel"):
            yield from _items([runnable])
        offered = captured(getattr(runnable, "func", None), "default_tools") or ()
        yield from (_unreadable(tool) for tool in offered if isinstance(tool, dict))


def _reviewed_by(runnable: Any) -> Iterable[str]:
    """The tools that wait for approval, where the node is a hook of that middleware."""
    middleware: Any = getattr(getattr(runnable, "func", None), "__self__", None)
    return list(middleware.interrupt_on) if is_a(middleware, "langchain", "HumanInTheLoopMiddleware") else []


_READERS: tuple[tuple[Reader, str, tuple[str, ...]], ...] = (
    (_openai_agent, "agents", ("AgentBase", "Agent")),
    (_openai_tool, "agents", ("FunctionTool",)),
    (_pydantic_agent, "pydantic_ai", ("AbstractAgent",)),
    (_pydantic_toolset, "pydantic_ai", ("AbstractToolset",)),
    (_pydantic_tool, "pydantic_ai", ("Tool",)),
    (lambda definition: [_pydantic_definition(definition)], "pydantic_ai", ("ToolDefinition",)),
    (_langchain_tool, "langchain_core", ("BaseTool",)),
    (lambda toolkit: _items(toolkit.get_tools()), "langchain_core", ("BaseToolkit",)),
    (lambda node: _items(node.tools_by_name.values()), "langgraph", ("ToolNode",)),
    (_langchain_graph, "langgraph", ("Pregel", "StateGraph")),
    (fastmcp_server, "fastmcp", ("FastMCP",)),
    (lambda tool: [fastmcp_tool(tool)], "fastmcp", ("Tool",)),
    (official_server, "mcp", ("MCPServer", "FastMCP")),
    (low_level_server, "mcp", ("Server",)),
    (lambda tool: [listed_tool(tool)], "mcp", ("Tool",)),
    (lambda tool: [listed_tool(tool)], "mcp_types", ("Tool",)),
)
