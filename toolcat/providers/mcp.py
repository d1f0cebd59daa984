"""An MCP `tools/list` result. It keeps what the author wrote, in a form that clients load."""

from toolcat.catalog.model import Effect, Tool
from toolcat.facts.clients import Audience
from toolcat.lowering.listing import listed_result
from toolcat.providers.plan import Plan, Planned, Sourced
from toolcat.providers.reader import Reader
from toolcat.schema.portability import result_flaws
from toolcat.schema.survey import Survey
from toolcat.util.data import JsonObject, as_list, as_object, as_text, dig, present

REQUEST_KEYS = ("jsonrpc", "result", "resultType")
FLAGS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
HINTS: dict[Effect | None, JsonObject] = {
    None: {},
    "read": {"readOnlyHint": True},
    "write": {"readOnlyHint": False, "destructiveHint": False},
    "destructive": {"readOnlyHint": False, "destructiveHint": True},
}
# What the protocol takes a missing hint for. Directories of servers want these three written out.
DEFAULT_HINTS = {"readOnlyHint": False, "destructiveHint": True, "openWorldHint": True}


def emit(plan: Plan) -> JsonObject:
    tools = [_tool(planned, plan.target.audience) for planned in plan.tools]
    return {"tools": tools, "resultType": "complete", "ttlMs": 0, "cacheScope": "private"}


def annotations(tool: Tool) -> JsonObject:
    """`effect` decides the hints. A null in `mcp.annotations` leaves one out."""
    own = tool.mcp.get("annotations", {})
    return present(own | HINTS[tool.effect] | {key: None for key in own if own[key] is None})


def is_withheld(result: Survey, audience: Audience) -> bool:
    """Whether a client would refuse this result schema. It is optional, and the tool works without it."""
    return any(each.fact.refuses for flaw in result_flaws(result) for each in audience.objections(flaw.fault))


def _written_out(tool: Tool, audience: Audience) -> JsonObject:
    """With the hints that are implied. None is added to a tool without any, or for a null, unless a client insists."""
    hints = annotations(tool)
    implied = DEFAULT_HINTS | ({"destructiveHint": False} if hints.get("readOnlyHint") else {})
    insisting = [each.client for each in audience.objections("no-hints") if each.level == "error"]
    wanted = {hint for client in insisting for hint in client.hints}
    if not hints.keys().isdisjoint(DEFAULT_HINTS):
        wanted |= implied.keys() - tool.mcp.get("annotations", {}).keys()
    return hints | {hint: value for hint, value in implied.items() if hint in wanted and hint not in hints}


def _tool(planned: Planned, audience: Audience) -> Sourced:
    tool = planned.tool
    hints = _written_out(tool, audience)
    result = tool.returns and listed_result(tool.returns.written)
    fields = {
        "name": tool.name,
        "title": tool.title,
        "description": tool.description,
        "inputSchema": planned.schema,
        "outputSchema": None
        if not result or is_withheld(result, audience)
        else planned.from_key("returns", result.root),
        "annotations": Sourced(hints, tool.at("mcp", "annotations")) if hints or "annotations" in tool.mcp else None,
    }
    passed = {key: Sourced(value, tool.at("mcp", key)) for key, value in present(tool.mcp).items() if key not in fields}
    return planned.from_tool(fields | passed)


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
            if hint in FLAGS and type(value) is not bool:
                reader.complain((*path, "annotations", hint), f"`{hint}` is not true or false", "make it one", "error")
        for index, icon in enumerate(as_list(raw.get("icons"))):
            if not as_text(dig(icon, "src")):
                reader.complain((*path, "icons", index), "an icon lacks `src`", "add its URL", "error")
