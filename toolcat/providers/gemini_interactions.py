"""Gemini's Interactions API."""

from collections.abc import Iterator

from toolcat.providers.payload import Choice
from toolcat.providers.plan import Plan, Planned, Sourced
from toolcat.providers.reader import Reader
from toolcat.providers.sdk import GOOGLE, Asking, Prompt
from toolcat.util.data import Json, JsonObject, as_list, as_text, dig, present

REQUEST_KEYS = ("input", "system_instruction", "generation_config", "previous_interaction_id")


def emit(plan: Plan) -> JsonObject:
    target = plan.target
    tools = [*map(_function, plan.tools), *plan.builtins]
    if plan.defers and not plan.has_builtin("search"):
        tools.append(plan.implied({"type": "tool_search"}, "defer"))
    choice: Json = "any" if target.tool_choice == "required" else target.tool_choice
    if target.forced_tool:
        choice = {"allowed_tools": {"mode": "any", "tools": [target.forced_tool]}}
    return present(
        {"tools": tools, "generation_config": choice and {"tool_choice": plan.from_setting("tool_choice", choice)}}
    )


def _function(planned: Planned) -> Sourced:
    return planned.from_tool(
        {
            "type": "function",
            "name": planned.name,
            "description": planned.description(),
            "parameters": planned.schema,
            "defer_loading": planned.deferred or None,
        }
    )


def owns(tool: JsonObject) -> bool:
    return "short_description" in tool


def claims(request: Json, tools: list[JsonObject], owners: list[str]) -> bool:
    """Its functions look like those of Responses."""
    is_gemini = dig(request, "generation_config") or as_text(dig(request, "model")).startswith("gemini")
    return "gemini-interactions" in owners or ("openai-responses" in owners and bool(is_gemini))


def read(reader: Reader) -> None:
    for path, raw in reader.tools("tools"):
        if raw.get("type") == "function":
            reader.function(path, raw, raw.get("parameters") or None, ("parameters",))
        else:
            reader.builtin(raw.get("type"), path, raw)
    path = ("generation_config", "tool_choice")
    choice = dig(reader.body, *path)
    is_config = choice == {} or type(dig(choice, "allowed_tools")) is dict  # Each of its fields is optional.
    mode = dig(choice, "allowed_tools", "mode") or ("auto" if is_config else choice)
    allowed = tuple(map(as_text, as_list(dig(choice, "allowed_tools", "tools"))))
    if mode == "any":
        reader.choice = Choice("named" if len(allowed) == 1 else "required", path, allowed)
    elif mode in ("auto", "validated", "none"):
        reader.choice = Choice("none" if mode == "none" else "auto", path, allowed)
    elif choice is not None:
        reader.bad_choice(path, '`auto`, `any`, `validated`, `none` or `{"allowed_tools": ...}`')
    if "tool_choice" in reader.body:
        reader.refuse(("tool_choice",), "`tool_choice` is not a top-level field", "move it into `generation_config`")


def _request(prompt: Prompt) -> JsonObject:
    request = {"model": prompt.model, "system_instruction": prompt.system or None, "input": prompt.text, "store": False}
    return present(request) | prompt.payload


def _loaded(response: JsonObject) -> Iterator[str]:
    for step in as_list(response.get("steps")):
        if dig(step, "type") == "tool_search_result":
            yield from (as_text(dig(tool, "name")) for tool in as_list(step.get("result")))


ASKING = Asking(
    GOOGLE,
    _request,
    lambda client, request: client.interactions.create(**request),
    lambda response: dig(response, "usage", "total_input_tokens"),
    _loaded,
)
