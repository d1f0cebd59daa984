"""Telling which API a tool, a request or a whole file is written for."""

from collections import Counter

from toolcat.facts.apis import apis
from toolcat.providers.table import PROVIDERS, ClaimsFiles
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, as_text, compact, dig

TOOL_LISTS = (("tools",), ("toolConfig", "tools"), ("result", "tools"), ("config", "tools"), ("functions",))

AUTO = "auto"  # In place of an API's name: tell it from each request.
TURN_KEYS = ("messages", "input", "contents")
# Where the batch files of OpenAI, Anthropic, Gemini and Bedrock have the request, as do many logs.
_WRAPPERS = ("body", "params", "request", "modelInput")
_ENDPOINTS = {
    "/responses": "openai-responses",
    "/chat/completions": "openai-chat",
    "/messages": "anthropic",
    "/interactions": "gemini-interactions",
    "/converse": "bedrock",
    ":generateContent": "gemini",
}
# Keys that only one API has at the top of a request. They count before the tools, which may be in the wrong shape.
_OWN_KEYS = {
    "gemini": ("contents",),
    "bedrock": ("modelId", "inferenceConfig", "additionalModelRequestFields"),
    "anthropic": ("anthropic_version", "mcp_servers"),
    "openai-chat": ("max_completion_tokens", "stream_options", "reasoning_effort"),
    "openai-responses": ("previous_response_id", "instructions", "max_output_tokens"),
    "gemini-interactions": ("previous_interaction_id", "generation_config", "system_instruction"),
}
_TELLING_TOOLS = 5  # Asking every tool would take longer than all else that is done for a request in a log.


def api_of_tool(tool: JsonObject) -> str | None:
    if owner := next((api for api, provider in PROVIDERS.items() if provider.owns(tool)), None):
        return owner
    kind = as_text(tool.get("type"))
    owners = [name for name, api in apis().items() if kind in api.facts["entries"] and kind != "function"]
    return owners[0] if len(owners) == 1 else None


def api_of_file(data: Json) -> str | None:
    tools = _listed_tools(data)
    owners = [api for api, _ in Counter(filter(None, map(api_of_tool, tools))).most_common()]
    for api, provider in PROVIDERS.items():
        if isinstance(provider, ClaimsFiles) and provider.claims(data, tools, owners):
            return api
    return owners[0] if owners else None


def wrapper_path(data: Json) -> KeyPath:
    """Where a record has its request. That is the empty path if it is one itself."""
    record = as_object(data)
    if "jsonrpc" in record or record.get("tools") or "toolConfig" in record or _has_turns(record):
        return ()
    key = next((key for key in _WRAPPERS if type(record.get(key)) is dict), None)
    return (key, *wrapper_path(record[key])) if key else ()


def api_of_request(request: Json, url: str = "") -> str | None:
    """By its endpoint, else by its own keys, else by its tools, else by its messages and model."""
    endpoint = url.partition("?")[0]
    if api := next((api for ending, api in _ENDPOINTS.items() if endpoint.endswith(ending)), None):
        return api
    body = as_object(request)
    turn_keys = body.keys() & TURN_KEYS
    if not turn_keys:
        return api_of_file(request) or ("openai-responses" if "previous_response_id" in body else None)
    possible = [api for api, provider in PROVIDERS.items() if not turn_keys.isdisjoint(provider.REQUEST_KEYS)]
    for api, keys in _OWN_KEYS.items():
        if api in possible and not body.keys().isdisjoint(keys):
            return api
    model = as_text(body.get("model")).lower()
    if "messages" not in body:
        is_google = model.removeprefix("models/").startswith(("gemini", "gemma")) or "agent" in body
        return (
            "gemini-interactions" if is_google or _api_of_tools(body) == "gemini-interactions" else "openai-responses"
        )
    if "toolConfig" in body or _has_untyped_blocks(body):
        return "bedrock"
    if "system" in body:
        return "anthropic"
    if (api := _api_of_tools(body)) in possible:
        return api
    # Gateways serve Claude through Chat Completions too, mostly under a name with a prefix.
    return "anthropic" if model.startswith("claude") and not _has_chat_roles(body) else "openai-chat"


def _has_turns(record: JsonObject) -> bool:
    return any(type(record.get(key)) is list for key in TURN_KEYS)


def _api_of_tools(body: JsonObject) -> str | None:
    tools = as_list(body.get("tools"))[:_TELLING_TOOLS]
    return next(filter(None, (api_of_tool(as_object(tool)) for tool in tools)), None)


def _has_untyped_blocks(body: JsonObject) -> bool:
    block = dig(body, "messages", 0, "content", 0)
    return type(block) is dict and "type" not in block and "model" not in body


def _has_chat_roles(body: JsonObject) -> bool:
    """Claude has system messages too, but not as the first."""
    roles = [dig(message, "role") for message in as_list(body["messages"])]
    return roles[:1] == ["system"] or "tool" in roles or "developer" in roles


def as_request(data: Json) -> tuple[Json, int]:
    """Wrap a lone tool, or bare functions, as a request. Also returns how many steps that puts before a path."""
    steps = 0
    if type(data) is dict and not _listed_tools(data) and (api_of_tool(data) or "parameters" in data):
        data, steps = [data], 1
    keys = {key for tool in as_list(data) for key in as_object(tool)}
    if "name" not in keys or not keys.isdisjoint(("type", "input_schema", "inputSchema")):
        return data, steps
    if api_of_file(data) == "gemini" or '"type":"OBJECT"' in compact(data):
        return [{"functionDeclarations": data}], steps + 2
    return {"functions": data}, steps + 1


def _listed_tools(data: Json) -> list[JsonObject]:
    found = next(filter(None, (dig(data, *path) for path in TOOL_LISTS)), data if type(data) is list else [])
    if type(found) is dict:
        return [found]
    return [as_object(tool) for tool in as_list(found)]
