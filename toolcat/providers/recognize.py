"""Telling which API a tool, or a whole file, is written for."""

from collections import Counter

from toolcat.facts.apis import apis
from toolcat.providers.table import PROVIDERS, ClaimsFiles
from toolcat.util.data import Json, JsonObject, as_list, as_object, as_text, compact, dig

_TOOL_LISTS = (("tools",), ("toolConfig", "tools"), ("result", "tools"), ("config", "tools"), ("functions",))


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
    found = next(filter(None, (dig(data, *path) for path in _TOOL_LISTS)), data if type(data) is list else [])
    if type(found) is dict:
        return [found]
    return [as_object(tool) for tool in as_list(found)]
