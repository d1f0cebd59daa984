"""The middleware that puts a built payload into each request to the model."""

from collections.abc import Awaitable, Callable
from copy import deepcopy
from typing import Any, TypeGuard

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool
from pydantic import ValidationError

from toolcat.adapters.langchain.carried import hosted_builtins, is_carried, mixing_flags
from toolcat.adapters.langchain.responses import is_about_arguments, with_refusals
from toolcat.adapters.losses import Loss, warn
from toolcat.adapters.offer import Function, Offer
from toolcat.runtime.errors import IncompleteResponseError
from toolcat.runtime.toolbox import Toolbox
from toolcat.util.data import JsonObject, dig, present, without

_MOST_REMINDERS = 2
_REMINDER = "Your last tool calls did not run, since a call's arguments must be a JSON object. Call again."


class PayloadMiddleware(AgentMiddleware[Any, Any]):
    """What the application or an earlier middleware has set stands, and a tool that it took out stays out."""

    def __init__(self, box: Toolbox, offer: Offer, tools: list[BaseTool]) -> None:
        self.tools, self._offer = tools, offer
        self._target, self._mixing = box.about(), mixing_flags(box)
        self._by_name = {tool.name: tool for tool in tools}
        self._builtins = hosted_builtins(offer)

    @property
    def name(self) -> str:
        """An agent refuses two middlewares of one name, and may have two toolboxes."""
        return f"toolcat_{min(self._by_name, default='')}"

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        sent = self._as_built(request)
        while True:
            try:
                return with_refusals(handler(sent), self._availability(request))
            except ValidationError as error:
                sent = _with_reminder(sent, error)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        sent = self._as_built(request)
        while True:
            try:
                return with_refusals(await handler(sent), self._availability(request))
            except ValidationError as error:
                sent = _with_reminder(sent, error)

    def _availability(self, request: ModelRequest[Any]) -> Callable[[str], bool]:
        """Whether the request lets the model call a tool. A provider does not always hold it to that."""
        choice = self._choice(request)
        if choice == "none":
            return lambda _: False
        if choice and self._offer.settings["tool_choice"] == "named":
            return lambda name: name == choice
        taken_out = self._by_name.keys() - set(map(_name_of, _offered(request)))
        return lambda name: name not in taken_out

    def _as_built(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        """With a `response_format`, LangChain ignores the tool choice, so this has the same effect by other means."""
        choice = self._choice(request)
        if request.response_format and choice not in (None, "auto", "none"):
            request = request.override(response_format=None)  # This turn is for calls, and cannot be the answer.
        choice = request.tool_choice or choice
        if request.response_format and choice == "none":
            settings = without(self._settings(request), "parallel_tool_calls", "tool_config")  # These need tools.
            return request.override(tools=[], tool_choice=choice, model_settings=settings)
        return self._with_tools(request, choice)

    def _with_tools(self, request: ModelRequest[Any], choice: Any) -> ModelRequest[Any]:
        offered, names = _offered(request), self._own_names(request)
        functions = [function for function in self._offer.functions if function.name in names]
        others = [tool for tool in offered if not self._is_own(tool)]
        builtins = [deepcopy(builtin) for builtin in self._builtins if builtin not in others]
        own: list[Any] = [self._by_name[function.name] for function in functions]
        settings = self._settings(request)
        match self._offer.api:
            case "openai-responses" | "openai-chat":
                own = [*_for_openai(functions), *builtins]
            case "anthropic":
                own = [*builtins, *own]
                choice = {"type": "none"} if choice == "none" else choice
            case "gemini":
                own += builtins
                if declared := _for_gemini(request, functions):
                    # `bind_tools` would convert the schemas. An agent without tools binds its settings as they are.
                    settings = present({"tools": [declared, *builtins, *others], "tool_choice": choice}) | settings
                    return request.override(tools=[], model_settings=settings)
            case _:
                return request
        return request.override(tools=[*own, *others], tool_choice=choice, model_settings=settings)

    def _is_own(self, tool: object) -> TypeGuard[BaseTool]:
        return isinstance(tool, BaseTool) and self._by_name.get(tool.name) is tool

    def _own_names(self, request: ModelRequest[Any]) -> set[str]:
        return {tool.name for tool in _offered(request) if self._is_own(tool)}

    def _choice(self, request: ModelRequest[Any]) -> str | None:
        """The payload's, unless the request has one. A forced one holds for one turn, or the model could not answer."""
        if request.tool_choice or "tool_choice" in request.model_settings or not is_carried(self._offer, "tool_choice"):
            return None
        mode: str | None = self._offer.settings.get("tool_choice")
        if mode not in ("required", "named"):
            return mode
        names = self._own_names(request)
        if not names or (request.messages and isinstance(request.messages[-1], ToolMessage)):
            return None
        forced: str = self._offer.settings.get("forced_tool", "any")
        return forced if mode == "required" or forced in names else None

    def _settings(self, request: ModelRequest[Any]) -> JsonObject:
        built: JsonObject = {}
        match self._offer.api:
            case "openai-responses" | "openai-chat":
                built = self._openai_settings()
            case "anthropic":
                built = self._anthropic_settings(request)
            case "gemini" if self._mixing:
                built = {"tool_config": self._mixing}
        return built | without(request.model_settings, "tools")

    def _openai_settings(self) -> JsonObject:
        """The chat model itself spells the effort for Responses."""
        return {
            key: self._offer.settings[key]
            for key in ("parallel_tool_calls", "reasoning_effort")
            if key in self._offer.settings
        }

    def _anthropic_settings(self, request: ModelRequest[Any]) -> JsonObject:
        built = self._offer.settings
        settings = {"parallel_tool_calls": built.get("parallel_tool_calls")}
        if built.get("cache") == "auto":
            settings["cache_control"] = {"type": "ephemeral"}
        if self._target.betas:
            settings["betas"] = sorted({*self._target.betas, *(getattr(request.model, "betas", None) or ())})
        last = next((message for message in reversed(request.messages) if isinstance(message, AIMessage)), None)
        container = last and last.tool_calls and dig(last.response_metadata, "container", "id")
        if container:  # A script waits there for its calls' results.
            given = getattr(request.model, "container", None)
            settings["container"] = given | {"id": container} if isinstance(given, dict) else container
        return present(settings)


def _offered(request: ModelRequest[Any]) -> list[Any]:
    """For Gemini, another toolbox's middleware may have moved the tools into the settings."""
    return [*request.tools, *request.model_settings.get("tools", ())]


def _name_of(tool: Any) -> Any:
    return tool.name if isinstance(tool, BaseTool) else dig(tool, "function", "name") or dig(tool, "name")


def _with_reminder(request: ModelRequest[Any], error: ValidationError) -> ModelRequest[Any]:
    """The chat model has thrown the whole response away, so there is no call for a ToolMessage to answer."""
    if not is_about_arguments(error):
        raise error
    if sum(message.content == _REMINDER for message in request.messages) >= _MOST_REMINDERS:
        raise IncompleteResponseError("failed", "the model keeps giving arguments that are no JSON object") from error
    return request.override(messages=[*request.messages, HumanMessage(_REMINDER)])


def _for_openai(functions: list[Function]) -> list[JsonObject]:
    """A function outside a namespace has the shape for Chat Completions, which the chat model takes for both APIs."""
    entries: list[JsonObject] = []
    members: dict[str, list[JsonObject]] = {}
    for function in functions:
        declaration = without(function.declaration, "allowed_callers", "output_schema")
        if (group := function.namespace) is None:
            outer = present({"type": "function", "defer_loading": declaration.get("defer_loading")})
            entries.append(outer | {"function": without(declaration, *outer)})
            continue
        if group.name not in members:
            namespace = {"type": "namespace", "name": group.name, "description": group.description}
            entries.append(namespace | {"tools": members.setdefault(group.name, [])})
        members[group.name].append(declaration)
    return entries


def _for_gemini(request: ModelRequest[Any], functions: list[Function]) -> Any:
    """The declarations as the SDK's own object, which LangChain leaves alone. None where it cannot be sent."""
    if not functions:
        return None
    is_genai = any(kind.__name__ == "ChatGoogleGenerativeAI" for kind in type(request.model).__mro__)
    if not is_genai or request.response_format:
        remedy = "use `ChatGoogleGenerativeAI`, in an agent without a `response_format`"
        warn("LangChain", [Loss("parameters", [function.name for function in functions], remedy)])
        return None
    from google.genai.types import Tool

    return Tool.model_validate({"functionDeclarations": [function.declaration for function in functions]})
