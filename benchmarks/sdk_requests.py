"""Valid requests for every tool type, tool field and tool choice that the installed SDKs know.

A type does not say that a deferred tool needs a search tool, or a choice the tool that it names. So each example is
given the companions that its API's documentation asks for.
"""

from collections.abc import Callable, Iterator

from benchmarks.corpus import TARGETS
from benchmarks.sdk_examples import NAME, SCHEMA, SERVER, examples, shape_examples
from benchmarks.sdk_types import converse_shape, fields_of, request_type
from toolcat.util.data import Json, JsonObject, as_list, compact, dig

_ASK = [{"role": "user", "content": "What is the weather in Oslo?"}]
_FUNCTION = {"name": NAME, "description": "Gives the weather.", "parameters": SCHEMA}
_OTHER = _FUNCTION | {"name": "get_time"}
_CACHEABLE = {"description": "Gives the time in a city. " * 250}  # A marker needs a prefix of some length.


def _of_field(owner: type, key: str) -> Iterator[Json]:
    return examples(fields_of(owner)[key][0], key)


def anthropic() -> Iterator[JsonObject]:
    from anthropic.types.beta import BetaRequestToolAdditionBlockParam, BetaRequestToolRemovalBlockParam
    from anthropic.types.beta.message_create_params import MessageCreateParamsBase as Beta

    plain = {"name": NAME, "description": "Gives the weather.", "input_schema": SCHEMA}

    def request(tools: list[JsonObject], subject: Json, **rest: Json) -> JsonObject:
        text = compact(subject)
        tools = [plain | {"name": "get_time"} | (_CACHEABLE if "cache_control" in text else {}), *tools]
        if '"defer_loading":true' in text and "tool_search" not in text:
            tools.append({"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"})
        if '["code_execution' in text and '"name":"code_execution"' not in text:
            tools.append({"type": "code_execution_20260120", "name": "code_execution"})
        if '"mcp_toolset"' in compact([tools, subject]):
            rest["mcp_servers"] = [{"type": "url", "name": SERVER, "url": "https://example.com/mcp"}]
        return {"model": TARGETS["claude"]["model"], "max_tokens": 9, "messages": _ASK, "tools": tools} | rest

    for owner in (request_type("anthropic"), Beta):
        yield from (request(tools, tools) for tools in _of_field(owner, "tools"))
        yield from (request([plain], None, tool_choice=choice) for choice in _of_field(owner, "tool_choice"))
    for block in (*examples(BetaRequestToolAdditionBlockParam), *examples(BetaRequestToolRemovalBlockParam)):
        kind, name = block["tool"]["type"], dig(block, "tool", "definition", "name")
        toolset = {"type": "mcp_toolset", "mcp_server_name": SERVER}
        tools = {"tool_definition": [], "tool_reference": [plain | {"defer_loading": True}]}.get(kind, [toolset])
        choice = (
            {"type": "tool", "name": name}
            if name == NAME and "code_execution" not in compact(block)
            else {"type": "auto"}
        )
        yield request(
            tools, [block, tools], messages=[*_ASK, {"role": "system", "content": [block]}], tool_choice=choice
        )


def openai_responses() -> Iterator[JsonObject]:
    from openai.types.beta.response_create_params import ResponseCreateParamsBase as Beta

    plain = {"type": "function", **_FUNCTION, "strict": False}

    def request(tools: list[JsonObject], **rest: Json) -> JsonObject:
        text, tools = compact(tools), list(map(_completed, tools))
        if '"defer_loading":true' in text:
            tools.append({"type": "tool_search"})
        if tools[0]["type"] == "tool_search":
            tools.append(plain | {"name": "get_time", "defer_loading": True})
        if '["programmatic"]' in text:
            tools.append({"type": "programmatic_tool_calling"})
        model = "gpt-6-sol" if '"async":true' in text else TARGETS["openai"]["model"]
        return {"model": model, "input": _ASK, "tools": tools} | rest

    for owner in (request_type("openai-responses"), Beta):
        all_tools = list(_of_field(owner, "tools"))
        yield from map(request, all_tools)
        least = {tools[0]["type"]: tools for tools in reversed(all_tools)}
        least["computer_use"] = least["computer"]
        for choice in _of_field(owner, "tool_choice"):
            if dig(choice, "type") == "allowed_tools":
                choice["tools"] = [{"type": "function", "name": NAME}]
            yield request(least.get(dig(choice, "type"), [plain]), tool_choice=choice)


def _completed(tool: JsonObject) -> JsonObject:
    """With the fields that are optional by their type, and needed beside the others."""
    if tool["type"] == "mcp" and tool.keys().isdisjoint(("connector_id", "tunnel_id")):
        return {"server_url": "https://example.com/mcp"} | tool
    if tool["type"] == "tool_search" and tool.get("execution") == "client":
        return {"description": "Finds tools.", "parameters": SCHEMA} | tool
    return tool


def openai_chat() -> Iterator[JsonObject]:
    owner, base = request_type("openai-chat"), {"model": TARGETS["chat"]["model"], "messages": _ASK}
    for key in ("tools", "functions"):
        yield from (base | {key: tools} for tools in _of_field(owner, key))
    for choice in _of_field(owner, "tool_choice"):
        kind = "custom" if dig(choice, "type") == "custom" else "function"
        if dig(choice, "type") == "allowed_tools":
            choice["allowed_tools"]["tools"] = [{"type": "function", "function": {"name": NAME}}]
        yield base | {"tools": [{"type": kind, kind: {"name": NAME}}], "tool_choice": choice}
    yield from (base | {"functions": [_FUNCTION], "function_call": each} for each in _of_field(owner, "function_call"))


def gemini() -> Iterator[JsonObject]:
    from google.genai import types

    base = {"model": TARGETS["gemini"]["model"], "contents": [{"role": "user", "parts": [{"text": "Hello."}]}]}

    def both_spellings(key: str, value: JsonObject, rest: JsonObject) -> Iterator[JsonObject]:
        config = types.GenerateContentConfig.model_validate({key: value})
        for by_alias in (True, False):
            yield base | rest | config.model_dump(mode="json", by_alias=by_alias, exclude_none=True)

    for tool in filter(None, examples(types.ToolDict)):
        for declaration in as_list(tool.get("function_declarations")):
            declaration.setdefault("name", NAME)
        yield from both_spellings("tools", [tool], {})
    for config in examples(types.ToolConfigDict):
        if dig(config, "function_calling_config", "allowed_function_names"):
            config["function_calling_config"]["mode"] = "ANY"
        yield from both_spellings("tool_config", config, {"tools": [{"functionDeclarations": [{"name": NAME}]}]})


def gemini_interactions() -> Iterator[JsonObject]:
    from google.genai._gaos.types.interactions import GenerationConfigParam

    base, plain = {"model": TARGETS["interactions"]["model"], "input": "Hello."}, {"type": "function", **_FUNCTION}
    for (tool,) in _of_field(request_type("gemini-interactions"), "tools"):
        yield base | {"tools": _interaction_tools(tool, plain)}
    for choice in _of_field(GenerationConfigParam, "tool_choice"):
        if dig(choice, "allowed_tools", "tools"):
            choice["allowed_tools"]["tools"] = [NAME]
        yield base | {"tools": [plain], "generation_config": {"tool_choice": choice}}


def _interaction_tools(tool: JsonObject, plain: JsonObject) -> list[JsonObject]:
    if tool["type"] == "mcp_server":
        server = {"name": SERVER, "url": "https://example.com/mcp"} | tool
        return [server, {"type": "tool_search"}] if tool.get("defer_loading") else [server]
    if tool["type"] == "function" and (tool.get("defer_loading") or "short_description" in tool):
        return [plain | tool | {"defer_loading": True}, {"type": "tool_search"}]
    if tool["type"] == "function":
        return [{"name": NAME} | tool]
    if tool["type"] != "tool_search":
        return [tool]
    if tool.get("execution") == "client" or not tool.keys().isdisjoint(_OTHER):
        return [_OTHER | tool | {"execution": "client"}]
    return [tool, plain | {"defer_loading": True}]


def bedrock() -> Iterator[JsonObject]:
    base = {"modelId": TARGETS["bedrock"]["model"], "messages": [{"role": "user", "content": [{"text": "Hello."}]}]}
    for config in shape_examples(converse_shape().members["toolConfig"]):
        if "toolSpec" not in config["tools"][0]:
            config["tools"].insert(0, {"toolSpec": {"name": "get_time", **_CACHEABLE, "inputSchema": {"json": SCHEMA}}})
        yield base | {"toolConfig": config}


def mcp() -> Iterator[JsonObject]:
    from mcp.types import Tool

    return ({"tools": [tool]} for tool in examples(Tool))


REQUESTS: dict[str, Callable[[], Iterator[JsonObject]]] = {
    each.__name__.replace("_", "-"): each
    for each in (anthropic, openai_responses, openai_chat, gemini, gemini_interactions, bedrock, mcp)
}
