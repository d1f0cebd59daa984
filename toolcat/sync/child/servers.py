"""The tools of MCP servers, listed in the process: FastMCP's, and both kinds in the official SDK."""

import sys
from collections.abc import Coroutine, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from .found import Found, Part, Skipped, Tool, is_a

_T = TypeVar("_T")
_REMOTE = "its tools are on another server; add that as a `url` or `stdio` source"


def remote(name: str) -> Skipped:
    return Skipped(name, _REMOTE)


def listed_tool(tool: Any, function: Any = None) -> Tool:
    fields = tool.model_dump(mode="json", by_alias=True, exclude_none=True)
    return Tool(
        fields.pop("name"),
        fields.pop("description", None),
        fields.pop("inputSchema"),
        function,
        returns=fields.pop("outputSchema", None),
        mcp=fields,
    )


def official_server(server: Any) -> Iterator[Found]:
    for tool in run(server.list_tools()):
        yield listed_tool(tool, getattr(server._tool_manager.get_tool(tool.name), "fn", None))


def low_level_server(server: Any) -> Iterator[Found]:
    yield from map(listed_tool, run(_list_in_memory(server)))


def fastmcp_server(server: Any) -> Iterator[Found]:
    if not hasattr(server, "providers"):  # Before FastMCP 3.
        yield from (fastmcp_tool(tool, name) for name, tool in run(server.get_tools()).items() if tool.enabled)
        return
    yield from _prepare(server)
    yield from run(_list_fastmcp(server))


def fastmcp_tool(tool: Any, name: str | None = None, function: Any = None) -> Tool:
    function = function or getattr(tool, "fn", None)
    found = listed_tool(tool.to_mcp_tool(name=name or tool.name), function)
    # FastMCP makes up a title, and adds a `_meta` whose shape depends on its version.
    meta = {key: value for key, value in (found.mcp.get("_meta") or {}).items() if key not in ("fastmcp", "_fastmcp")}
    fields = found.mcp | {"title": tool.title, "_meta": meta or None}
    return replace(found, mcp=fields, tags=tuple(sorted(tool.tags)), is_signature=function is not None)


def fastmcp_function(function: Any) -> Iterator[Found]:
    """One that `@tool` has marked, for a server to take later."""
    yield fastmcp_tool(sys.modules["fastmcp.tools"].Tool.from_function(function))


def _prepare(provider: Any) -> Iterator[Found]:
    """Makes a listing local and whole. FastMCP would hide a provider that fails, and a tool that needs a login."""
    provider.provider_error_strategy = "raise"
    for component in getattr(provider, "_components", {}).values():
        component.auth = None
        yield Part(getattr(component, "fn", component))
    if is_a(provider, "fastmcp", "FastMCP"):
        provider.middleware = [item for item in provider.middleware if not is_a(item, "fastmcp", "AuthMiddleware")]
    for child in list(getattr(provider, "providers", ())):
        inner = child
        while hasattr(inner, "_inner"):
            inner = inner._inner
        if is_a(inner, "fastmcp", "ProxyProvider"):
            provider.providers.remove(child)
            yield remote("proxy")
            continue
        inner = getattr(inner, "server", inner)
        yield Part(inner)
        yield from _prepare(inner)


async def _list_fastmcp(server: Any) -> list[Tool]:
    tools = []
    for listed in await server.list_tools():
        if listed.version is not None and listed.version != (await server.get_tool(listed.name)).version:
            continue  # Clients are shown the newest.
        source = listed
        transformed: dict[str, str] = {}
        while is_a(source, "fastmcp", "FastMCPProviderTool", "TransformedTool"):
            changes = {change.name if isinstance(change.name, str) else old: old for old, change in _changes(source)}
            transformed = changes | {new: changes.get(old, old) for new, old in transformed.items()}
            source = getattr(source, "parent_tool", None) or await source._server.get_tool(source._original_name)
        tools.append(replace(fastmcp_tool(listed, function=getattr(source, "fn", None)), transformed=transformed))
    return tools


def _changes(tool: Any) -> list[tuple[str, Any]]:
    return list(getattr(tool, "transform_args", {}).items())


async def _list_in_memory(server: Any) -> list[Any]:
    mcp = sys.modules["mcp"]
    if hasattr(server, "request_handlers"):  # Before version 2 of the SDK.
        handler = server.request_handlers.get(mcp.types.ListToolsRequest)
        return list((await handler(mcp.types.ListToolsRequest(method="tools/list"))).root.tools) if handler else []
    if not server.get_request_handler("tools/list"):
        return []
    async with mcp.Client(server, raise_exceptions=True) as client:
        pages = [await client.list_tools()]
        while pages[-1].next_cursor:
            pages.append(await client.list_tools(cursor=pages[-1].next_cursor))
    return [tool for page in pages for tool in page.tools]


def run(coroutine: Coroutine[Any, Any, _T]) -> _T:
    import asyncio

    return asyncio.run(coroutine)
