"""Anthropic's Messages API."""

from toolcat.providers.payload import Choice
from toolcat.providers.plan import Plan, Planned
from toolcat.providers.reader import Reader
from toolcat.util.data import Json, JsonObject, as_text, dig, present
from toolcat.util.wording import code

REQUEST_KEYS = ("messages", "system", "max_tokens")
CODE_EXECUTION = "code_execution_20260120"

_MODES = {"auto": "auto", "required": "any", "named": "tool", "none": "none"}


def emit(plan: Plan) -> JsonObject:
    target, profile = plan.target, plan.target.profile
    tools = list(target.builtin_tools)
    if plan.runs_code and not plan.has_builtin("code", "old-code"):
        tools.append({"type": CODE_EXECUTION, "name": "code_execution"})
    if plan.defers and profile.search_tool and not plan.has_builtin("search"):
        tools.append({"type": profile.search_tool, "name": profile.entries[profile.search_tool].name})
    tools += map(_tool, sorted(plan.tools, key=lambda planned: planned.deferred))
    loaded = [index for index, tool in enumerate(tools) if not tool.get("defer_loading")]
    if target.cache in ("5m", "1h") and loaded:
        marker = {"type": "ephemeral"} | ({"ttl": "1h"} if target.cache == "1h" else {})
        tools[loaded[-1]] = {**tools[loaded[-1]], "cache_control": marker}
    automatic = {"type": "ephemeral"} if target.cache == "auto" else None
    return present({"tools": tools, "tool_choice": _choice(plan), "cache_control": automatic})


def _tool(planned: Planned) -> JsonObject:
    tool = planned.tool
    callers = ["direct", CODE_EXECUTION] if tool.direct else [CODE_EXECUTION]
    return present(
        {
            "name": tool.name,
            "description": planned.description(with_result=planned.programmatic),
            "input_schema": planned.schema,
            "strict": planned.strict or None,
            "allowed_callers": callers if planned.programmatic else None,
            "input_examples": list(tool.examples) if tool.examples and tool.is_sound else None,
            "defer_loading": planned.deferred or None,
        }
    )


def _choice(plan: Plan) -> JsonObject | None:
    target = plan.target
    is_serial = target.parallel_tool_calls is False and target.tool_choice != "none"
    if not target.tool_choice and not is_serial:
        return None
    mode = _MODES[target.tool_choice or "auto"]
    return present({"type": mode, "name": target.forced_tool, "disable_parallel_tool_use": is_serial or None})


def read(reader: Reader) -> None:
    for path, raw in reader.tools("tools"):
        if raw.get("type") in (None, "custom"):
            reader.function(path, raw, raw.get("input_schema"), ("input_schema",))
        elif raw["type"] == "function":
            reader.foreign(path, raw, "there is no tool type `function`", "give `name` and `input_schema`")
        else:
            reader.builtin(raw["type"], path, raw)
        if "cache_control" in raw:
            reader.marker((*path, "cache_control"), raw["cache_control"], "tools", "ephemeral")
    reader.later_markers("cache_control", "ephemeral")
    reader.marker(("cache_control",), reader.body.get("cache_control"), "request", "ephemeral")
    _read_choice(reader, reader.body.get("tool_choice"))
    reader.note_thinking("thinking", "type")
    if "disable_parallel_tool_use" in reader.body:
        message = "`disable_parallel_tool_use` is not a top-level field"
        reader.complain(("disable_parallel_tool_use",), message, "move it into `tool_choice`", "error")
    known = {entry.name for entry in reader.entries}
    for path, block in reader.message_blocks() if all(known) else ():  # A toolset's members are not listed.
        if dig(block, "type") == "tool_reference" and (name := as_text(block.get("tool_name"))) not in known:
            reader.complain(path, f"a message refers to {code(name)}, which is not among the tools", "add it", "error")


def _read_choice(reader: Reader, choice: Json) -> None:
    path, kind = ("tool_choice",), dig(choice, "type")
    if kind == "tool" and as_text(choice.get("name")):
        reader.choice = Choice("named", path, (choice["name"],))
    elif kind in ("auto", "any", "none"):
        reader.choice = Choice("required" if kind == "any" else kind, path)
    elif choice is not None:
        reader.bad_choice(path, 'a `type` of `auto`, `any` or `none`, or `{"type": "tool", "name": ...}`')
    if dig(choice, "disable_parallel_tool_use") is True:
        reader.serial = (*path, "disable_parallel_tool_use")
        if kind == "none":
            reader.complain(reader.serial, "`none` takes no `disable_parallel_tool_use`", "remove it")
