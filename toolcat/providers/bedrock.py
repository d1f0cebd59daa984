"""Amazon Bedrock's Converse API."""

from toolcat.providers.payload import Choice, Payload, RequestEdit
from toolcat.providers.plan import Plan, Planned
from toolcat.providers.reader import Reader
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, as_text, dig, present

REQUEST_KEYS = ("messages", "system", "modelId", "inferenceConfig", "toolConfig")


def emit(plan: Plan) -> JsonObject:
    target = plan.target
    tools: list[Json] = [*plan.builtins, *map(_tool, plan.tools)]
    if target.marks_tools:
        marker = present({"type": "default", "ttl": "1h" if target.cache == "1h" else None})
        tools.append({"cachePoint": plan.from_setting("cache", marker)})
    choices = {"auto": {"auto": {}}, "required": {"any": {}}, "named": {"tool": {"name": target.forced_tool}}}
    choice = plan.from_setting("tool_choice", choices.get(target.tool_choice or ""))
    return {"toolConfig": present({"tools": tools, "toolChoice": choice})}


def _tool(planned: Planned) -> JsonObject:
    specification = {
        "name": planned.name,
        "description": planned.description(),
        "inputSchema": {"json": planned.schema},
        "strict": planned.strict or None,
    }
    return {"toolSpec": planned.from_tool(specification)}


def owns(tool: JsonObject) -> bool:
    return "toolSpec" in tool


def read(reader: Reader) -> None:
    if "modelId" in reader.body:
        reader.model_path = ("modelId",)
    start = ("toolConfig",) if "toolConfig" in reader.body else ()
    for path, raw in reader.tools(*start, "tools"):
        _read_tool(reader, path, raw)
    if start and not dig(reader.body, *start, "tools"):
        message = "`toolConfig` must hold at least one tool"
        reader.refuse((*start, "tools"), message, "leave `toolConfig` out when there are none")
    reader.later_markers("cachePoint", "default")
    _read_choice(reader, (*start, "toolChoice"), dig(reader.body, *start, "toolChoice"))
    if reader.choice.path and dig(reader.body, "additionalModelRequestFields", "tool_choice"):
        reader.complain(reader.choice.path, "the tool choice is also in the model's own fields", "keep one", "error")
    reader.note_thinking("additionalModelRequestFields", "thinking", "type")


def _read_tool(reader: Reader, path: KeyPath, raw: JsonObject) -> None:
    kinds = list(present(raw))
    if kinds not in (["toolSpec"], ["systemTool"], ["cachePoint"]):
        problem = "it must hold exactly one of `toolSpec`, `systemTool` and `cachePoint`"
        reader.foreign(path, raw, problem, "give each an element of its own")
        return
    path, fields = (*path, kinds[0]), as_object(raw[kinds[0]])
    if kinds == ["cachePoint"]:
        reader.marker(path, fields, "tools", "default")
    elif kinds == ["systemTool"]:
        reader.builtin("systemTool", path, fields)
    else:
        schema = dig(fields, "inputSchema", "json")
        reader.function(path, fields, schema, ("inputSchema", "json"))
        if schema is None and "inputSchema" in fields:
            reader.refuse((*path, "inputSchema"), "`inputSchema` lacks `json`", "put the schema under `json`")
        if fields.get("description") == "":
            reader.refuse((*path, "description"), "a description must not be empty", "write one, or leave the key out")


def _read_choice(reader: Reader, path: KeyPath, choice: Json) -> None:
    kinds = list(present(as_object(choice)))
    if kinds == ["tool"] and (name := as_text(dig(choice, "tool", "name"))):
        reader.choice = Choice("named", path, (name,))
    elif kinds in (["auto"], ["any"]):
        reader.choice = Choice("auto" if kinds == ["auto"] else "required", path)
    elif choice is not None:
        reader.bad_choice(path, '`{"auto": {}}`, `{"any": {}}` or `{"tool": {"name": ...}}`')


def cache_edits(payload: Payload) -> list[RequestEdit]:
    if payload.profile.cache_marker != "yes" or payload.markers or not payload.loaded:
        return []
    end = (*payload.tools_path, len(as_list(dig(payload.request, *payload.tools_path))))
    return [
        RequestEdit(
            "cache the prefix: add a `cachePoint` after the tools", ((end, {"cachePoint": {"type": "default"}}),)
        )
    ]
