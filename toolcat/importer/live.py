"""Listing the tools of a running MCP server, through the official SDK."""

import logging
import os
import shlex
import sys
from typing import Any
from urllib.parse import urlsplit

from toolcat.credentials import masked
from toolcat.data import JsonObject, compact
from toolcat.errors import UsageError
from toolcat.importer.sources import Source, read_source
from toolcat.source.json_reader import read_json

_MOST_PAGES = 10_000


def is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def read_server(address: str, headers: dict[str, str], timeout: float) -> Source:
    """`address` is a URL, or a command that speaks MCP on its standard streams."""
    try:
        import anyio
        import mcp  # noqa: F401
    except ImportError:
        raise UsageError("importing from a server needs toolcat's `mcp` extra: pip install '.[mcp]'") from None
    logging.getLogger("mcp").addHandler(logging.NullHandler())  # It logs tracebacks for what is reported below.
    try:
        # Only the host or the program is ever shown, since the rest may hold a credential.
        origin = str(urlsplit(address).hostname) if is_url(address) else shlex.split(address)[0]
    except (ValueError, IndexError):
        raise UsageError("the server's command or URL cannot be parsed") from None
    try:
        name, tools = anyio.run(_list_tools, address, headers, timeout)
    except Exception as error:
        raise UsageError(f"cannot list the tools of {origin}: {_reason(error, timeout)}") from None
    label = name or origin
    return read_source(label, read_json(label, compact({"tools": tools}).encode()), "mcp")


async def _list_tools(address: str, headers: dict[str, str], timeout: float) -> tuple[str, list[JsonObject]]:
    import anyio
    import httpx2
    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client
    from mcp.client.streamable_http import streamable_http_client

    with anyio.fail_after(timeout):
        async with httpx2.AsyncClient(headers=headers, timeout=timeout) as http:
            if is_url(address):
                server: Any = streamable_http_client(address, http_client=http, max_sse_event_size=None)
            else:
                command, *arguments = shlex.split(address)
                parameters = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
                server = stdio_client(parameters, errlog=sys.__stderr__ or sys.stderr)
            async with Client(server) as client:
                tools: list[JsonObject] = []
                cursor, seen = None, set[str]()
                while True:
                    page = await client.list_tools(cursor=cursor)
                    tools += [tool.model_dump(mode="json", by_alias=True, exclude_unset=True) for tool in page.tools]
                    if (cursor := page.next_cursor) is None:  # An empty string is a cursor like any other.
                        return client.server_info.name if client.server_info else "", tools
                    if cursor in seen or len(seen) > _MOST_PAGES:
                        raise ValueError("its pages never end")
                    seen.add(cursor)


def _reason(error: BaseException, timeout: float) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return f"it did not answer within {timeout:g} seconds; raise `--timeout`"
    return masked((str(error).splitlines() or [type(error).__name__])[0])[:300]
