"""Telling which API a tool, or a whole file, is written for."""

from collections import Counter

from toolcat.facts import table
from toolcat.util.data import Json, JsonObject, as_list, as_object, as_text, dig

_TELLING_KEYS = {
    "toolSpec": "bedrock",
    "functionDeclarations": "gemini",
    "function_declarations": "gemini",
    "parametersJsonSchema": "gemini",
    "parameters_json_schema": "gemini",
    "function": "openai-chat",
    "input_schema": "anthropic",
    "inputSchema": "mcp",
    "short_description": "gemini-interactions",
}
_TOOL_LISTS = (("tools",), ("toolConfig", "tools"), ("result", "tools"), ("config", "tools"), ("functions",))


def api_of_tool(tool: JsonObject) -> str | None:
    for key, api in _TELLING_KEYS.items():
        if key in tool:
            return api
    kind = as_text(tool.get("type"))
    if kind == "function" and "name" in tool:
        return "openai-responses"
    owners = [api for api, facts in table("apis").items() if kind in facts["entries"] and kind != "function"]
    return owners[0] if len(owners) == 1 else None


def listed_tools(data: Json) -> list[JsonObject]:
    found = next(filter(None, (dig(data, *path) for path in _TOOL_LISTS)), data if type(data) is list else [])
    return [as_object(tool) for tool in ([found] if type(found) is dict else as_list(found))]


def api_of_file(data: Json) -> str | None:
    tools = listed_tools(data)
    votes = Counter(filter(None, map(api_of_tool, tools)))
    is_gemini = dig(data, "generation_config") or as_text(dig(data, "model")).startswith("gemini")
    if "gemini-interactions" in votes or ("openai-responses" in votes and is_gemini):
        return "gemini-interactions"
    if votes:
        return votes.most_common(1)[0][0]
    # Bare functions, as in the legacy `functions` list.
    return "openai-chat" if tools and all("name" in tool and "type" not in tool for tool in tools) else None
