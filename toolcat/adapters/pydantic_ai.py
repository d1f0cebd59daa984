"""A toolbox's tools for Pydantic AI."""

from base64 import b64decode
from collections import Counter
from importlib import import_module
from typing import Any, TypeAlias

from pydantic_core import SchemaValidator, core_schema

from toolcat.adapters.calls import Calls, FromContext
from toolcat.adapters.extras import needs_extra
from toolcat.adapters.losses import Loss, builtins_loss, loss_of, losses_of, warn
from toolcat.adapters.offer import Function, Offer, kind_of, offer_of
from toolcat.adapters.stops import stop_refusal
from toolcat.runtime.errors import InvalidArgumentsError, ToolCallError, failure_words
from toolcat.runtime.toolbox import Toolbox
from toolcat.schema.walk import ANNOTATIONS, walk
from toolcat.util.data import JsonObject

with needs_extra("pydantic-ai"):
    from pydantic_ai import BinaryContent, ModelResponse, ModelRetry, RunContext
    from pydantic_ai.exceptions import ToolFailed
    from pydantic_ai.tools import ToolAnnotations, ToolDefinition
    from pydantic_ai.toolsets import AbstractToolset, ToolsetTool

Context: TypeAlias = RunContext[Any]

_ANY_OBJECT = SchemaValidator(core_schema.dict_schema())  # The toolbox does the validating.
_SEARCH_NAME = "search_tools"
# What Pydantic AI passes every schema through on its way to an API.
_TRANSFORMERS = {
    "openai-responses": ("pydantic_ai.profiles.openai", "OpenAIJsonSchemaTransformer"),
    "openai-chat": ("pydantic_ai.profiles.openai", "OpenAIJsonSchemaTransformer"),
    "anthropic": ("pydantic_ai.providers.anthropic", "AnthropicJsonSchemaTransformer"),
    "gemini": ("pydantic_ai.profiles.google", "GoogleJsonSchemaTransformer"),
}
# A transformer drops these, or spells them another way, at no loss of meaning.
_RESPELLED = ANNOTATIONS | {"$schema", "const", "oneOf", "anyOf", "discriminator", "type"}


class _Toolset(AbstractToolset[Any]):
    def __init__(self, name: str | None, definitions: list[ToolDefinition], calls: Calls[Context]) -> None:
        self._name, self._definitions, self._calls = name, definitions, calls

    @property
    def id(self) -> str | None:
        return self._name

    async def get_tools(self, ctx: Context) -> dict[str, ToolsetTool[Any]]:
        return {
            each.name: ToolsetTool(
                toolset=self,
                tool_def=each,
                max_retries=ctx.max_retries,
                args_validator=_ANY_OBJECT,
                args_validator_func=_require_whole_response,
            )
            for each in self._definitions
        }

    async def call_tool(self, name: str, tool_args: dict[str, Any], ctx: Context, tool: ToolsetTool[Any]) -> Any:
        try:
            output = await self._calls.acall(name, tool_args, ctx)
        except InvalidArgumentsError as error:
            raise ModelRetry(str(error)) from error
        except ToolCallError as error:
            raise ToolFailed(failure_words(name, str(error))) from error
        if output.is_error:
            raise ToolFailed(failure_words(name, output.text))
        if not output.images:
            return output.text
        return [
            part if isinstance(part, str) else BinaryContent(b64decode(part.data), media_type=part.media_type)
            for part in output.parts
        ]


def _require_whole_response(ctx: Context, /, **_: Any) -> None:
    """As a validator, it runs before anyone is asked for approval."""
    responses = (message for message in reversed(ctx.messages) if isinstance(message, ModelResponse))
    response = next((r for r in responses if any(c.tool_call_id == ctx.tool_call_id for c in r.tool_calls)), None)
    if response is None:
        return
    reasons = (response.provider_details or {}).get("finish_reason"), response.finish_reason, response.state
    if refusal := stop_refusal(ctx.tool_name or "the tool", reasons):
        raise ModelRetry(refusal)


def toolset(
    box: Toolbox,
    *,
    target: str | None = None,
    user: FromContext[Context] = None,
    session: FromContext[Context] = None,
    approval: bool = True,
    id: str | None = None,
) -> AbstractToolset[Any]:
    """A toolset for `Agent(toolsets=[...])`. `user` and `session` get each call's `RunContext`.

    A destructive tool is deferred for approval, unless `approval` is false. Durable execution needs an `id`.
    """
    box = box.for_target(target)
    offer = offer_of(box)
    calls = Calls(box, offer, user, session)
    losses = losses_of(offer, ("strict", "defer_loading"), _remedies(offer)) + _builtin_losses(offer)
    rewritten = loss_of("parameters", _rewritten(offer), "say such constraints in the arguments' descriptions too")
    warn("Pydantic AI", losses + rewritten + _name_losses(offer))
    return _Toolset(id, [_definition(f, asks=approval and f.is_destructive) for f in offer.functions], calls)


def _definition(function: Function, *, asks: bool) -> ToolDefinition:
    effect = function.entry.effect
    hints = ToolAnnotations(read_only=effect == "read", destructive=function.is_destructive) if effect else None
    return ToolDefinition(
        name=function.name,
        description=function.description or None,
        parameters_json_schema=function.schema,
        strict="strict" in function.options,  # With None, Pydantic AI would turn it on where it can.
        defer_loading="defer_loading" in function.options,
        sequential=effect != "read",
        kind="unapproved" if asks else "function",
        annotations=hints,
        return_schema=function.options.get("output_schema"),
    )


def _builtin_losses(offer: Offer) -> list[Loss]:
    """Pydantic AI adds a search of its own beside deferred tools: the provider's default, or else a local one."""
    searches = [builtin for builtin in offer.builtins if kind_of(builtin).startswith("tool_search")]
    others = [builtin for builtin in offer.builtins if builtin not in searches]
    special = [search for search in searches if "regex" in kind_of(search) or search.get("execution") == "client"]
    return [
        *builtins_loss(others, "give the agent Pydantic AI's own native tool, if it has one, in `capabilities=[...]`"),
        *builtins_loss(special, "choose the search with `capabilities=[ToolSearch(strategy=...)]`"),
    ]


def _name_losses(offer: Offer) -> list[Loss]:
    """Not an error, since the toolset can still be renamed."""
    if not offer.names_with("defer_loading"):
        return []
    remedy = f"rename the tool, or call `.renamed({ {'my_' + _SEARCH_NAME: _SEARCH_NAME} })` on the toolset"
    return loss_of("name", [function.name for function in offer.functions if function.name == _SEARCH_NAME], remedy)


def _rewritten(offer: Offer) -> list[str]:
    """The tools whose schemas lose a constraint on the way."""
    if offer.api not in _TRANSFORMERS:
        return []
    module, name = _TRANSFORMERS[offer.api]
    # Only Google's changes more than annotations outside strict mode, and Anthropic's is slow to import.
    exposed = [function for function in offer.functions if offer.api == "gemini" or "strict" in function.options]
    if not exposed:
        return []
    try:
        transformer = getattr(import_module(module), name)
    except ImportError:  # Without the provider's SDK, no request goes that way.
        return []
    return [
        function.name
        for function in exposed
        if _constraints(function.schema)
        - _constraints(transformer(function.schema, strict="strict" in function.options).walk())
    ]


def _constraints(schema: JsonObject) -> Counter[str]:
    return Counter(keyword for _, node in walk(schema) for keyword in node.keys() - _RESPELLED)


def _remedies(offer: Offer) -> dict[str, str]:
    settings = offer.settings
    cache, choice = settings.get("cache"), settings.get("tool_choice")
    marker = "bedrock_cache_tool_definitions" if offer.api == "bedrock" else "anthropic_cache_tool_definitions"
    given = {
        "cache": {"anthropic_cache": True} if cache == "auto" else {marker: cache},
        "parallel_tool_calls": {"parallel_tool_calls": False},
        "reasoning_effort": {"openai_reasoning_effort": settings.get("reasoning_effort")},
        "tool_choice": {"tool_choice": [settings["forced_tool"]] if choice == "named" else choice},
    }
    remedies = {key: f"give the agent `model_settings={value}`" for key, value in given.items()}
    if choice != "none":  # Pydantic AI refuses a choice that would force a call at every step.
        remedies["tool_choice"] = f"return `{given['tool_choice']}` from a capability's `get_model_settings` at step 1"
    return remedies | {
        "namespace": "add `box.system_hint()` to the agent's instructions",
        "output_schema": "call `.include_return_schemas()` on the toolset",
    }
