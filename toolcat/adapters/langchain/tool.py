"""One of a toolbox's tools as a LangChain tool."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeAlias

from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.tools import BaseTool, InjectedToolArg, ToolException
from langgraph.types import interrupt
from pydantic import BaseModel, ConfigDict, PrivateAttr

from toolcat.adapters.calls import Calls, text_only
from toolcat.adapters.langchain.responses import incomplete_refusal
from toolcat.adapters.offer import Function
from toolcat.runtime.errors import ToolboxError, ToolCallError, failure_words
from toolcat.runtime.results import Output
from toolcat.runtime.routing import caller_refusal
from toolcat.util.data import JsonObject, as_list, dig

Context: TypeAlias = ToolRuntime[Any, Any]


class _Injected(BaseModel):
    """A tool node fills this in. The usual name, `runtime`, may be one of a tool's own arguments."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    toolcat_runtime: ToolRuntime


class CatalogTool(BaseTool):
    """Not a StructuredTool, which would take arguments named `config` or `run_manager` for its own."""

    _function: Function = PrivateAttr()
    _calls: Calls[Context] = PrivateAttr()
    _api: str = PrivateAttr()
    _asks: bool = PrivateAttr()

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return _Injected

    def _run(self, /, toolcat_runtime: Annotated[object, InjectedToolArg] = None, **arguments: Any) -> Any:
        with _for_the_model(self.name):
            runtime = self._admitted(toolcat_runtime, arguments)
            return self._content(self._calls.call(self._function.name, arguments, runtime))

    async def _arun(self, /, toolcat_runtime: Annotated[object, InjectedToolArg] = None, **arguments: Any) -> Any:
        with _for_the_model(self.name):
            runtime = self._admitted(toolcat_runtime, arguments)
            return self._content(await self._calls.acall(self._function.name, arguments, runtime))

    def _admitted(self, injected: object, arguments: JsonObject) -> Context:
        """The call's context, once the call may run. Raises ToolCallError."""
        if not isinstance(injected, ToolRuntime):  # Outside a tool node there is only the config.
            if self._asks:
                raise _cannot_ask(self.name)
            return ToolRuntime({}, None, ensure_config(), lambda _: None, None, None)
        message = _calling_message(injected)
        if message and (refusal := incomplete_refusal(self.name, injected.tool_call_id, message)):
            raise ToolCallError(refusal)
        if self._api == "anthropic" and message:
            is_from_code = _is_from_code(message, injected.tool_call_id)
            if refusal := caller_refusal(self._function.declaration, is_from_code=is_from_code):
                raise ToolCallError(refusal)
        if self._asks:
            _await_approval(self.name, arguments, injected, message)
        return injected

    def _content(self, output: Output) -> str | list[JsonObject]:
        if output.is_error:
            raise ToolCallError(text_only(output))
        if not output.images or self._api == "openai-chat":
            return text_only(output)
        return [
            {"type": "text", "text": part}
            if isinstance(part, str)
            else {"type": "image", "base64": part.data, "mime_type": part.media_type}
            for part in output.parts
            if part
        ]


def tool_of(function: Function, calls: Calls[Context], api: str, *, asks: bool) -> BaseTool:
    extras: JsonObject = {}
    if api == "anthropic":
        extras["provider_tool_definition"] = function.declaration
    elif api == "openai-responses" and "defer_loading" in function.options:
        extras["defer_loading"] = True
    tool = CatalogTool(
        name=function.name,
        description=function.description,
        args_schema=function.schema,
        extras=extras,
        handle_tool_error=True,
    )
    tool._function, tool._calls, tool._api, tool._asks = function, calls, api, asks
    return tool


@contextmanager
def _for_the_model(name: str) -> Iterator[None]:
    try:
        yield
    except ToolCallError as error:
        raise ToolException(failure_words(name, str(error))) from error


def _calling_message(runtime: Context) -> AIMessage | None:
    state = runtime.state
    messages = state.get("messages") if isinstance(state, dict) else getattr(state, "messages", state)
    for message in reversed(as_list(messages)):
        if isinstance(message, AIMessage) and any(call["id"] == runtime.tool_call_id for call in message.tool_calls):
            return message
    return None


def _is_from_code(message: AIMessage, call_id: str | None) -> bool:
    callers = [dig(block, "extras", "caller", "type") for block in message.content_blocks if block.get("id") == call_id]
    return any(caller not in (None, "direct") for caller in callers)


def _await_approval(name: str, arguments: JsonObject, runtime: Context, message: AIMessage | None) -> None:
    """Asks as HumanInTheLoopMiddleware does, so that the same interfaces can answer. Raises ToolCallError."""
    # A node that resumes runs all its calls again. An agent gives each call a task; a plain ToolNode does not.
    has_own_task = "__pregel_push" in runtime.config.get("metadata", {}).get("langgraph_triggers", ())
    if not has_own_task and message is None:
        raise _cannot_ask(name)
    if not has_own_task and message and len(message.tool_calls) > 1:
        raise ToolCallError(f"The tool {name} needs a person's approval. Call it again, with no other call beside it.")
    answer = interrupt(
        {
            "action_requests": [{"name": name, "args": arguments, "description": f"{name} is destructive."}],
            "review_configs": [{"action_name": name, "allowed_decisions": ["approve", "reject"]}],
        }
    )
    decision = dig(answer, "decisions", 0)
    if dig(decision, "type") != "approve":  # Also an answer of another shape, since raising would fail every resume.
        reason = dig(decision, "message") or "Do not call it again unless the user asks."
        raise ToolCallError(f"The call of {name} was not approved, and did not run. {reason}")


def _cannot_ask(name: str) -> ToolboxError:
    return ToolboxError(
        f"{name} is destructive, and can ask for approval only in an agent, or in a ToolNode over `messages`; "
        "pass `approval=False` if you ask for it yourself"
    )
