"""What LangChain's chat models send of a payload, from a list of tools and from the middleware."""

from langchain_core.tools import StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_function
from langchain_core.utils.json_schema import dereference_refs

from toolcat.adapters.losses import Loss, builtins_loss, loss_of, losses_of
from toolcat.adapters.offer import Offer, kind_of
from toolcat.runtime.toolbox import Toolbox
from toolcat.schema.survey import survey
from toolcat.schema.walk import ANNOTATIONS, walk
from toolcat.util.data import Json, JsonObject, as_list, dig, without

_USE_MIDDLEWARE = "use `create_agent(middleware=[toolcat.adapters.langchain.middleware(box)])` in place of the list"
_SETTINGS = {"tool_choice", "parallel_tool_calls", "reasoning_effort"}
_ANTHROPIC_FIELDS = {"strict", "defer_loading", "allowed_callers", "input_examples"}
_BY_TOOLS = {"openai-responses": {"defer_loading"}, "anthropic": _ANTHROPIC_FIELDS}
_BY_MIDDLEWARE = {
    "openai-responses": {"strict", "defer_loading", "namespace", *_SETTINGS},
    "openai-chat": {"strict", *_SETTINGS},
    "anthropic": {"cache", *_ANTHROPIC_FIELDS, *_SETTINGS},
    "gemini": {"tool_choice", "schema_dialect"},
}
# How the kinds start that the provider runs and that its chat model passes on.
_HOSTED = {
    "openai-responses": ("code_interpreter", "file_search", "image_generation", "mcp", "tool_search", "web_search"),
    "anthropic": ("advisor_", "code_execution_", "mcp_toolset", "tool_search_", "web_fetch_", "web_search_"),
    "gemini": ("codeExecution", "enterpriseWebSearch", "fileSearch", "googleMaps", "googleSearch", "urlContext"),
}
_KEPT_FOR_GEMINI = ANNOTATIONS | {"type", "enum", "items"}
_ROOT_KEPT_FOR_GEMINI = ANNOTATIONS | {"type", "properties", "required", "additionalProperties"}


def hosted_builtins(offer: Offer) -> list[JsonObject]:
    hosted = [builtin for builtin in offer.builtins if _is_hosted(offer.api, builtin)]
    is_deferring = offer.api == "openai-responses" and offer.names_with("defer_loading")
    if is_deferring and "tool_search" not in map(kind_of, hosted):
        hosted.append({"type": "tool_search"})  # In place of a search that the client was to run.
    return hosted


def mixing_flags(box: Toolbox) -> JsonObject:
    """What Gemini needs in its `toolConfig` to take built-in tools beside functions."""
    return without(box.payload().get("toolConfig", {}), "functionCallingConfig")


def is_carried(offer: Offer, feature: str) -> bool:
    """By the middleware."""
    return feature in _BY_MIDDLEWARE.get(offer.api, ())


def losses_of_middleware(offer: Offer) -> list[Loss]:
    losses = losses_of(offer, _BY_MIDDLEWARE.get(offer.api, ()), {}) + _builtin_losses(offer)
    return losses if offer.api in _BY_MIDDLEWARE else losses + loss_of("parameters", _rewritten(offer))


def losses_of_tools(offer: Offer, box: Toolbox) -> list[Loss]:
    carried = set(_BY_TOOLS.get(offer.api, ()))
    if offer.api == "anthropic" and offer.settings.get("cache") != "auto":
        carried.add("cache")  # The marker is on a tool.
    losses = losses_of(offer, carried, dict.fromkeys(_BY_MIDDLEWARE.get(offer.api, ()), _USE_MIDDLEWARE))
    losses += loss_of("parameters", _rewritten(offer), _USE_MIDDLEWARE if offer.api in _BY_MIDDLEWARE else None)
    if offer.api == "anthropic":
        remedy = f"give the model `reuse_last_container=True`, or {_USE_MIDDLEWARE}"
        losses += loss_of("container", offer.names_with("allowed_callers"), remedy)
        if betas := list(box.about().betas):
            losses.append(Loss("betas", remedy=f"give the model `betas={betas}`, or {_USE_MIDDLEWARE}"))
    if offer.api == "gemini" and hosted_builtins(offer):
        losses += [Loss(flag, remedy=_USE_MIDDLEWARE) for flag in mixing_flags(box)]
    return losses + _builtin_losses(offer)


def _builtin_losses(offer: Offer) -> list[Loss]:
    left_out = [builtin for builtin in offer.builtins if not _is_hosted(offer.api, builtin)]
    return builtins_loss(left_out, "add LangChain's own tool or middleware for each, if it has one")


def _is_hosted(api: str, builtin: JsonObject) -> bool:
    kind = kind_of(builtin)
    is_known = kind.startswith(_HOSTED.get(api, ())) and kind != "web_search_2025_08_26"  # LangChain refuses that one.
    return is_known and builtin.get("execution") != "client"


def _rewritten(offer: Offer) -> list[str]:
    """The tools whose schemas change in meaning when a chat model converts them."""
    if offer.api == "anthropic":
        return []
    changes = _is_changed_for_gemini if offer.api.startswith("gemini") else _is_changed_for_openai
    return [function.name for function in offer.functions if changes(function.schema)]


def _is_changed_for_openai(schema: JsonObject) -> bool:
    return _is_recursive(schema) or _loses_a_title(schema)


def _loses_a_title(schema: JsonObject) -> bool:
    """LangChain removes the key `title` even where it is no annotation, as inside a `default` or a `const`."""
    if not _titles_with_meaning(schema):
        return False
    sent = convert_to_openai_function(StructuredTool(name="probe", args_schema=schema))["parameters"]
    return _titles_with_meaning(sent) < _titles_with_meaning(without(dereference_refs(schema), "$defs", "definitions"))


def _titles_with_meaning(schema: JsonObject) -> int:
    return _titles_in(schema) - sum("title" in node for _, node in walk(schema))


def _titles_in(value: Json) -> int:
    if isinstance(value, dict):
        return ("title" in value) + sum(map(_titles_in, value.values()))
    return sum(map(_titles_in, as_list(value)))


def _is_recursive(schema: JsonObject) -> bool:
    """LangChain writes references out, and cuts a recursive one short."""
    return "shape:any-recursion" in survey(schema, is_valid=True).distant


def _is_changed_for_gemini(schema: JsonObject) -> bool:
    """Only arguments that are scalars or lists of them, with no constraint but an enum, come through whole."""
    if not schema.keys() <= _ROOT_KEPT_FOR_GEMINI or schema.get("additionalProperties"):
        return True
    if "title" in schema.get("properties", {}) and not dig(schema, "properties", "title", "description"):
        return True  # LangChain makes one up for an argument of this name.
    return not all(_is_kept_for_gemini(node) for path, node in walk(schema) if path)


def _is_kept_for_gemini(node: JsonObject) -> bool:
    if "enum" in node and node.get("type") != "string":
        return False
    return node.keys() <= _KEPT_FOR_GEMINI and node.get("type") in ("string", "number", "integer", "boolean", "array")
