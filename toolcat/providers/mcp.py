"""An MCP `tools/list` result. It keeps all that the author wrote."""

from toolcat.catalog.model import Effect, Tool
from toolcat.providers.plan import Plan, Planned, Sourced
from toolcat.providers.reader import Reader
from toolcat.util.data import JsonObject, as_list, as_object, as_text, dig, present

REQUEST_KEYS = ("jsonrpc", "result", "resultType")
_FLAGS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
HINTS: dict[Effect | None, JsonObject] = {
    None: {},
    "read": {"readOnlyHint": True},
    "write": {"readOnlyHint": False, "destructiveHint": False},
    "destructive": {"readOnlyHint": False, "destructiveHint": True},
}


def emit(plan: Plan) -> JsonObject:
    tools = [_tool(planned) for planned in plan.tools]
    return {"tools": tools, "resultType": "complete", "ttlMs": 0, "cacheScope": "private"}


def annotations(tool: Tool) -> JsonObject:
    """`effect` decides the hints. A null in `mcp.annotations` leaves one out."""
    own = tool.mcp.get("annotations", {})
    return present(own | HINTS[tool.effect] | {key: None for key in own if own[key] is None})


def _tool(planned: Planned) -> Sourced:
    tool = planned.tool
    hints = annotations(tool)
    fields = {
        "name": tool.name,
        "title": tool.title,
        "description": tool.description,
        "inputSchema": tool.parameters.written.root,
        "outputSchema": planned.from_key("returns", tool.returns and tool.returns.written.root),
        "annotations": hints if hints or "annotations" in tool.mcp else None,
    }
    return planned.from_tool(fields | {key: value for key, value in tool.mcp.items() if key not in fields})


def owns(tool: JsonObject) -> bool:
    return "inputSchema" in tool


def read(reader: Reader) -> None:
    start = ("result",) if "result" in reader.body else ()
    for path, raw in reader.tools(*start, "tools"):
        reader.function(
            path,
            raw,
            raw.get("inputSchema"),
            ("inputSchema",),
            returns=raw.get("outputSchema"),
            returns_key="outputSchema",
        )
        for hint, value in present(as_object(raw.get("annotations"))).items():
            if hint in _FLAGS and type(value) is not bool:
                reader.complain((*path, "annotations", hint), f"`{hint}` is not true or false", "make it one", "error")
        for index, icon in enumerate(as_list(raw.get("icons"))):
            if not as_text(dig(icon, "src")):
                reader.complain((*path, "icons", index), "an icon lacks `src`", "add its URL", "error")
