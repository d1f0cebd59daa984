"""A real MCP server that lists its tools a page at a time: `python server.py [PORT [sse] | loop | hang]`."""

import sys

import anyio
import uvicorn
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.sse import SseServerTransport
from mcp.server.stdio import stdio_server
from starlette.responses import Response

MODE = sys.argv[1] if sys.argv[1:] else ""
SCHEMA = {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]}
PAGES = {
    None: ("find_book", ""),  # An empty string is a valid cursor.
    "": ("lend_book", "last"),
    "last": ("return_book", "" if MODE == "loop" else None),
}


async def list_tools(_context, parameters):
    if MODE == "hang":
        await anyio.sleep(30)
    name, following = PAGES[parameters.cursor if parameters else None]
    hints = types.ToolAnnotations(read_only_hint=True) if name == "find_book" else None
    tool = types.Tool(name=name, description=name.replace("_", " a "), input_schema=SCHEMA, annotations=hints)
    return types.ListToolsResult(tools=[tool], next_cursor=following)


server = Server("library", on_list_tools=list_tools)


async def serve():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


sse = SseServerTransport("/messages/")


async def sse_app(scope, receive, send):
    if scope["path"] == "/messages/":
        await sse.handle_post_message(scope, receive, send)
    elif scope["method"] != "GET":
        await Response(status_code=405)(scope, receive, send)
    else:
        async with sse.connect_sse(scope, receive, send) as streams:
            await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    if MODE.isdigit():
        app = sse_app if "sse" in sys.argv else server.streamable_http_app()
        uvicorn.run(app, host="127.0.0.1", port=int(MODE), log_level="error")
    else:
        anyio.run(serve)
