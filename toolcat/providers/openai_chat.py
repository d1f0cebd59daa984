"""OpenAI's Chat Completions API, and the servers that copy it."""

from toolcat.providers.payload import Choice
from toolcat.providers.plan import Plan, Planned
from toolcat.providers.reader import Reader
from toolcat.providers.sdk import OPENAI, Asking, Prompt
from toolcat.util.data import Json, JsonObject, as_list, as_text, dig, present

REQUEST_KEYS = ("messages",)


def emit(plan: Plan) -> JsonObject:
    target = plan.target
    forced = {"type": "function", "function": {"name": target.forced_tool}}
    return present(
        {
            "tools": [*map(_function, plan.tools), *plan.builtins],
            "tool_choice": plan.from_setting("tool_choice", forced if target.forced_tool else target.tool_choice),
            "parallel_tool_calls": plan.from_setting("parallel_tool_calls", target.parallel_tool_calls),
            "reasoning_effort": plan.from_setting("reasoning_effort", target.reasoning_effort),
        }
    )


def _function(planned: Planned) -> JsonObject:
    function = {
        "name": planned.name,
        "description": planned.description(),
        "parameters": planned.schema,
        "strict": planned.strict or None,
    }
    return {"type": "function", "function": planned.from_tool(function)}


def owns(tool: JsonObject) -> bool:
    return "function" in tool


def claims(request: Json, tools: list[JsonObject], owners: list[str]) -> bool:
    """Bare functions, as in the legacy `functions` list."""
    return bool(tools) and not owners and all("name" in tool and "type" not in tool for tool in tools)


def read(reader: Reader) -> None:
    for path, raw in reader.tools("tools"):
        kind = raw.get("type")
        if kind not in ("function", "custom"):
            reader.builtin(kind, path, raw)
        elif type(inner := raw.get(kind)) is not dict:
            reader.foreign(path, raw, f"it lacks `{kind}`", f"put the definition under `{kind}`")
        elif kind == "function":
            reader.function((*path, kind), inner, inner.get("parameters") or None, ("parameters",))
        else:
            reader.builtin(kind, (*path, kind), inner)
    for path, raw in reader.objects(reader.body.get("functions"), ("functions",)):
        reader.function(path, raw, raw.get("parameters") or None, ("parameters",))
    _read_choice(reader, reader.body.get("tool_choice"))
    if forced := as_text(dig(reader.body, "function_call", "name")):
        reader.choice = Choice("named", ("function_call",), (forced,))
    if reader.body.get("parallel_tool_calls") is False:
        reader.serial = ("parallel_tool_calls",)
    reader.note_thinking("reasoning_effort")


def _read_choice(reader: Reader, choice: Json) -> None:
    path = ("tool_choice",)
    if choice in ("auto", "required", "none"):
        reader.choice = Choice(choice, path)
    elif name := _name_in(choice):
        reader.choice = Choice("named", path, (name,))
    elif (mode := dig(choice, "allowed_tools", "mode")) in ("auto", "required"):
        reader.choice = Choice(mode, path, tuple(map(_name_in, as_list(choice["allowed_tools"].get("tools")))))
    elif choice is not None:
        reader.bad_choice(path, '`auto`, `required`, `none` or `{"type": "function", "function": {"name": ...}}`')


def _name_in(reference: Json) -> str:
    return as_text(dig(reference, as_text(dig(reference, "type")), "name"))


def _request(prompt: Prompt) -> JsonObject:
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    return {"model": prompt.model, "messages": [*system, {"role": "user", "content": prompt.text}], **prompt.payload}


ASKING = Asking(
    OPENAI,
    _request,
    lambda client, request: client.chat.completions.create(**request),
    lambda response: dig(response, "usage", "prompt_tokens"),
)
