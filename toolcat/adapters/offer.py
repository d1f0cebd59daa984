"""What a built payload offers the model, in a form that is the same for every API."""

from collections.abc import Callable

from msgspec import Struct

from toolcat.runtime.errors import ToolboxError
from toolcat.runtime.manifest import ToolEntry
from toolcat.runtime.toolbox import Toolbox
from toolcat.util.data import Json, JsonObject, as_list, as_object, as_text, dig, present, without

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema")
_MODES = {"any": "required", "tool": "named", "function": "named"}


class Namespace(Struct, frozen=True):
    name: str
    description: str


class Function(Struct, frozen=True):
    name: str
    description: str
    schema: JsonObject
    entry: ToolEntry
    declaration: JsonObject  # As it stands in the payload.
    options: JsonObject  # All else that the declaration asks for, such as `strict` and `defer_loading`.
    namespace: Namespace | None

    @property
    def is_destructive(self) -> bool:
        return self.entry.effect == "destructive"


class Offer(Struct, frozen=True):
    api: str
    functions: list[Function]
    builtins: list[JsonObject]
    # By the catalog's keys, except that a forced tool is the choice `named` with a `forced_tool`.
    settings: JsonObject

    def names_with(self, option: str) -> list[str]:
        return [function.name for function in self.functions if option in function.options]


class _Parts(Struct, frozen=True):
    declarations: list[JsonObject]
    builtins: list[JsonObject]
    settings: JsonObject
    namespaces: dict[str, Namespace] = {}  # By the name of a member.


def offer_of(box: Toolbox) -> Offer:
    """The toolbox is one that `for_target` gave."""
    api = box.about().api
    if api not in _READERS:
        raise ToolboxError(f"there is no adapter for a target of {api}; load another target")
    parts = _READERS[api](box.payload())
    functions, builtins = [], list(parts.builtins)
    for declaration in parts.declarations:
        if entry := box.entry(declaration["name"]):
            functions.append(_function(api, declaration, entry, parts.namespaces.get(declaration["name"])))
        else:  # One of the target's `builtin_tools`, in the shape of a function.
            builtins.append(declaration)
    return Offer(api, functions, builtins, present(parts.settings))


def kind_of(builtin: JsonObject) -> str:
    """Gemini and Bedrock name a built-in tool by its only key."""
    return as_text(dig(builtin, "systemTool", "name") or builtin.get("type") or builtin.get("name")) or ", ".join(
        builtin
    )


def _function(api: str, declaration: JsonObject, entry: ToolEntry, namespace: Namespace | None) -> Function:
    schema = next((declaration[key] for key in _SCHEMA_KEYS if key in declaration), None)
    options = without(declaration, "type", "name", "description", "cache_control", *_SCHEMA_KEYS)
    if api == "bedrock":
        schema = dig(schema, "json")
    elif api == "gemini" and "parametersJsonSchema" not in declaration:
        schema, options = entry.parameters, options | {"schema_dialect": "openapi"}
    elif api == "mcp":  # Its other fields are for a client's user interface, and reach no model.
        schema, options = entry.parameters, {"output_schema": declaration.get("outputSchema")}
    options = {key: value for key, value in options.items() if value}
    description = declaration.get("description") or ""
    return Function(declaration["name"], description, as_object(schema), entry, declaration, options, namespace)


def _split(tools: Json, is_own: Callable[[JsonObject], bool]) -> tuple[list[JsonObject], list[JsonObject]]:
    return [tool for tool in as_list(tools) if is_own(tool)], [tool for tool in as_list(tools) if not is_own(tool)]


def _choice(mode: Json, forced: Json) -> JsonObject:
    return {"tool_choice": "named" if forced else _MODES.get(mode, mode), "forced_tool": forced}


def _openai_choice(choice: Json) -> JsonObject:
    return _choice(as_text(choice) or None, dig(choice, "name") or dig(choice, "function", "name"))


def _responses(payload: JsonObject) -> _Parts:
    own, builtins = _split(payload.get("tools"), lambda tool: tool.get("type") in ("function", "namespace"))
    groups = [tool for tool in own if tool["type"] == "namespace"]
    namespaces = {
        member["name"]: Namespace(group["name"], group["description"]) for group in groups for member in group["tools"]
    }
    settings = without(payload, "tools", "reasoning") | _openai_choice(payload.get("tool_choice"))
    settings["reasoning_effort"] = dig(payload, "reasoning", "effort")
    return _Parts([member for tool in own for member in tool.get("tools", [tool])], builtins, settings, namespaces)


def _chat(payload: JsonObject) -> _Parts:
    own, builtins = _split(payload.get("tools"), lambda tool: "function" in tool)
    settings = without(payload, "tools") | _openai_choice(payload.get("tool_choice"))
    return _Parts([tool["function"] for tool in own], builtins, settings)


def _anthropic(payload: JsonObject) -> _Parts:
    own, builtins = _split(payload.get("tools"), lambda tool: "input_schema" in tool)
    choice = as_object(payload.get("tool_choice"))
    settings = without(payload, "tools", "cache_control") | _choice(choice.get("type"), choice.get("name"))
    if choice.get("disable_parallel_tool_use"):
        settings["parallel_tool_calls"] = False
    for tool in own + builtins:
        if "cache_control" in tool:
            settings["cache"] = tool["cache_control"].get("ttl", "5m")
    if "cache_control" in payload:
        settings["cache"] = "auto"
    return _Parts(own, builtins, settings)


def _gemini(payload: JsonObject) -> _Parts:
    own, builtins = _split(payload.get("tools"), lambda tool: "functionDeclarations" in tool)
    config = as_object(dig(payload, "toolConfig", "functionCallingConfig"))
    choice = _choice(as_text(config.get("mode")).lower() or None, dig(config, "allowedFunctionNames", 0))
    declarations = [declaration for tool in own for declaration in tool["functionDeclarations"]]
    return _Parts(declarations, builtins, without(payload, "tools", "toolConfig") | choice)


def _interactions(payload: JsonObject) -> _Parts:
    own, builtins = _split(payload.get("tools"), lambda tool: tool.get("type") == "function")
    given = dig(payload, "generation_config", "tool_choice")
    choice = _choice(as_text(given) or None, dig(given, "allowed_tools", "tools", 0))
    return _Parts(own, builtins, without(payload, "tools", "generation_config") | choice)


def _bedrock(payload: JsonObject) -> _Parts:
    own, others = _split(dig(payload, "toolConfig", "tools"), lambda tool: "toolSpec" in tool)
    markers, builtins = _split(others, lambda tool: "cachePoint" in tool)
    choice = as_object(dig(payload, "toolConfig", "toolChoice"))
    settings = without(payload, "toolConfig") | _choice(next(iter(choice), None), dig(choice, "tool", "name"))
    if markers:
        settings["cache"] = markers[-1]["cachePoint"].get("ttl", "5m")
    return _Parts([tool["toolSpec"] for tool in own], builtins, settings)


_READERS: dict[str, Callable[[JsonObject], _Parts]] = {
    "anthropic": _anthropic,
    "bedrock": _bedrock,
    "gemini": _gemini,
    "gemini-interactions": _interactions,
    "mcp": lambda payload: _Parts(payload["tools"], [], {}),
    "openai-chat": _chat,
    "openai-responses": _responses,
}
