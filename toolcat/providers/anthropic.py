"""Anthropic's Messages API."""

from collections.abc import Iterator

from toolcat.findings import Severity, Violation
from toolcat.providers.payload import Choice, Payload, RequestEdit
from toolcat.providers.plan import Plan, Planned, Sourced
from toolcat.providers.reader import Reader
from toolcat.providers.sdk import ANTHROPIC, Asking, Client, Counting, Prompt
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_text, dig, present, without
from toolcat.util.wording import code

REQUEST_KEYS = ("messages", "system", "max_tokens")
CODE_EXECUTION = "code_execution_20260120"

_MOST_ANSWER_TOKENS = 8192
_INPUT_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_MODES = {"auto": "auto", "required": "any", "named": "tool", "none": "none"}


def emit(plan: Plan) -> JsonObject:
    target, profile = plan.target, plan.target.profile
    tools: list[Sourced] = plan.builtins
    if plan.runs_code and not plan.has_builtin("code", "old-code"):
        tools.append(plan.implied({"type": CODE_EXECUTION, "name": "code_execution"}))
    if plan.defers and profile.search_tool and not plan.has_builtin("search"):
        search = {"type": profile.search_tool, "name": profile.entries[profile.search_tool].name}
        tools.append(plan.implied(search, "defer"))
    tools += map(_tool, sorted(plan.tools, key=lambda planned: planned.deferred))
    loaded = [index for index, tool in enumerate(tools) if not tool.value.get("defer_loading")]
    if target.marks_tools and loaded:
        last = tools[loaded[-1]]
        marker = present({"type": "ephemeral", "ttl": "1h" if target.cache == "1h" else None})
        tools[loaded[-1]] = Sourced({**last.value, "cache_control": plan.from_setting("cache", marker)}, last.origin)
    automatic = plan.from_setting("cache", {"type": "ephemeral"} if target.cache == "auto" else None)
    return present(
        {"tools": tools, "tool_choice": plan.from_setting("tool_choice", _choice(plan)), "cache_control": automatic}
    )


def _tool(planned: Planned) -> Sourced:
    tool = planned.tool
    callers = ["direct", CODE_EXECUTION] if tool.direct else [CODE_EXECUTION]
    examples = list(tool.examples) if tool.examples and tool.is_sound else None
    return planned.from_tool(
        {
            "name": tool.name,
            "description": planned.description(with_result=planned.programmatic),
            "input_schema": planned.schema,
            "strict": planned.strict or None,
            "allowed_callers": callers if planned.programmatic else None,
            "input_examples": planned.from_key("examples", examples),
            "defer_loading": planned.deferred or None,
        }
    )


def _choice(plan: Plan) -> JsonObject | None:
    target = plan.target
    is_serial = target.parallel_tool_calls is False and target.tool_choice != "none"
    if not target.tool_choice and not is_serial:
        return None
    mode = _MODES[target.tool_choice or "auto"]
    serial = plan.from_setting("parallel_tool_calls", is_serial or None)
    return present({"type": mode, "name": target.forced_tool, "disable_parallel_tool_use": serial})


def owns(tool: JsonObject) -> bool:
    return "input_schema" in tool


def read(reader: Reader) -> None:
    for path, raw in reader.tools("tools"):
        _read_tool(reader, path, raw)
        if "cache_control" in raw:
            reader.marker((*path, "cache_control"), raw["cache_control"], "tools", "ephemeral")
    reader.later_markers("cache_control", "ephemeral")
    _read_inline_tools(reader)
    reader.marker(("cache_control",), reader.body.get("cache_control"), "request", "ephemeral")
    _read_choice(reader, reader.body.get("tool_choice"))
    reader.note_thinking("thinking", "type")
    if "disable_parallel_tool_use" in reader.body:
        message = "`disable_parallel_tool_use` is not a top-level field"
        reader.complain(("disable_parallel_tool_use",), message, "move it into `tool_choice`", "error")
    reader.option_errors += _mcp_server_errors(reader)


def _read_tool(reader: Reader, path: KeyPath, raw: JsonObject) -> None:
    if raw.get("type") in (None, "custom"):
        reader.function(path, raw, raw.get("input_schema"), ("input_schema",))
    elif raw["type"] == "function":
        reader.foreign(path, raw, "there is no tool type `function`", "give `name` and `input_schema`")
    else:
        reader.builtin(raw["type"], path, raw)


def _read_inline_tools(reader: Reader) -> None:
    """A `tool_addition` block may define a tool, and a compaction block keeps those of the turns that it replaces."""
    for start, block in reader.message_blocks():
        if type(block) is not dict or block.get("type") not in ("tool_addition", "compaction"):
            continue
        kept = enumerate(as_list(block.get("tool_changes")))
        for at, change in [(start, block), *(((*start, "tool_changes", index), each) for index, each in kept)]:
            if dig(change, "type") != "tool_addition" or dig(change, "tool", "type") != "tool_definition":
                continue
            path, raw = (*at, "tool", "definition"), change["tool"].get("definition")
            if type(raw) is not dict:
                reader.refuse(path, "a `tool_definition` lacks its `definition`", "give an element of `tools` there")
                continue
            _read_tool(reader, path, raw)
            reader.marker((*path, "cache_control"), raw.get("cache_control"), "messages", "ephemeral")
    reader.markers.sort(key=lambda marker: marker.path[:4] if marker.on == "messages" else ())


def _mcp_server_errors(reader: Reader) -> Iterator[Violation]:
    if reader.body.keys().isdisjoint(("mcp_servers", "messages")):  # Only a whole request shows its servers.
        return
    servers = [as_text(dig(server, "name")) for server in as_list(reader.body.get("mcp_servers"))]
    toolsets = [entry for entry in reader.entries if entry.kind == "mcp_toolset"]
    used = [entry.fields["mcp_server_name"] for entry in toolsets]
    for index, (entry, name) in enumerate(zip(toolsets, used, strict=True)):
        if name not in servers or (name in used[:index] and not entry.may_redefine):
            problem = "has a toolset already" if name in servers else "is not in `mcp_servers`"
            yield Violation(
                f"the server {code(name)} {problem}", entry.at("mcp_server_name"), "give each server one toolset"
            )
    for index, name in enumerate(servers):
        if name not in used:
            message = f"the server {code(name)} has no toolset"
            level: Severity = "error" if used else "warning"  # An older beta needs no toolset.
            yield Violation(message, ("mcp_servers", index), "add an `mcp_toolset` for it", severity=level)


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
            reader.refuse(reader.serial, "`none` takes no `disable_parallel_tool_use`", "remove it")


def cache_edits(payload: Payload) -> list[RequestEdit]:
    if payload.markers:
        return [
            RequestEdit("stop caching: remove `cache_control`", tuple((each.path, None) for each in payload.markers))
        ]
    marker = {"type": "ephemeral"}
    if payload.profile.cache_marker != "yes":
        return []
    if payload.profile.auto_cache == "yes" and payload.body:
        return [RequestEdit("cache the prefix: add a top-level `cache_control`", ((("cache_control",), marker),))]
    return [
        RequestEdit(
            f"cache the prefix: add `cache_control` to {code(last.name)}", ((last.at("cache_control"), marker),)
        )
        for last in payload.loaded[-1:]
    ]


def _request(prompt: Prompt) -> JsonObject:
    messages = [{"role": "user", "content": prompt.text}]
    return present({"model": prompt.model, "system": prompt.system or None, "messages": messages}) | prompt.payload


def _count(client: Client, prompt: Prompt) -> int:
    return int(client.messages.count_tokens(**_request(prompt)).input_tokens)


def _loaded(response: JsonObject) -> Iterator[str]:
    for block in as_list(response.get("content")):
        yield from (as_text(dig(each, "tool_name")) for each in as_list(dig(block, "content", "tool_references")))


def _input_tokens(response: JsonObject) -> Json:
    return response.get("usage") and sum(response["usage"].get(key) or 0 for key in _INPUT_USAGE)


def _countable(body: JsonObject, plan: Plan) -> JsonObject:
    """Less the server tools, and whatever cannot stand without them."""
    kept = [tool for tool in body["tools"] if plan.target.profile.can_count(str(tool.get("type")))]
    if all(tool.get("defer_loading") for tool in kept):  # A request must keep one tool loaded.
        return {}
    if plan.target.forced_tool not in {None, *(tool.get("name") for tool in kept)}:
        body = body | {"tool_choice": without(body["tool_choice"], "name") | {"type": "any"}}
    return body | {"tools": [without(tool, "allowed_callers") for tool in kept]}


COUNTING = Counting(ANTHROPIC, _count, _countable)
ASKING = Asking(
    ANTHROPIC,
    lambda prompt: _request(prompt) | {"max_tokens": _MOST_ANSWER_TOKENS},
    lambda client, request: client.messages.create(**request),
    _input_tokens,
    _loaded,
)
