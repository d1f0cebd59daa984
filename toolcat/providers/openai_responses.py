"""OpenAI's Responses API."""

from collections.abc import Iterator

from toolcat.facts.profiles import Mode
from toolcat.providers.payload import Choice
from toolcat.providers.plan import Plan, Planned, Sourced
from toolcat.providers.reader import Reader
from toolcat.providers.sdk import OPENAI, Asking, Client, Counting, Prompt
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_text, dig, present

REQUEST_KEYS = ("input", "instructions", "previous_response_id")


def emit(plan: Plan) -> JsonObject:
    target = plan.target
    members: dict[str | None, list[Sourced]] = {}
    for planned in plan.tools:
        # Forcing a function inside a namespace is not known to work.
        is_nested = plan.defers and planned.name != target.forced_tool
        members.setdefault(planned.group if is_nested else None, []).append(_function(planned))
    tools = members.get(None, [])
    for group in plan.groups:
        if group.name in members:
            namespace = {"type": "namespace", "name": group.name, "description": group.description}
            tools.append(plan.from_group(group, {**namespace, "tools": members[group.name]}))
    tools += plan.builtins
    if plan.runs_code and not plan.has_builtin("code"):
        tools.append(plan.implied({"type": "programmatic_tool_calling"}))
    if plan.defers and not plan.has_builtin("search"):
        tools.append(plan.implied({"type": "tool_search"}, "defer"))
    choice = {"type": "function", "name": target.forced_tool} if target.forced_tool else target.tool_choice
    reasoning = {"effort": target.reasoning_effort} if target.reasoning_effort else None
    return present(
        {
            "tools": tools,
            "tool_choice": plan.from_setting("tool_choice", choice),
            "parallel_tool_calls": plan.from_setting("parallel_tool_calls", target.parallel_tool_calls),
            "reasoning": plan.from_setting("reasoning_effort", reasoning),
        }
    )


def _function(planned: Planned) -> Sourced:
    tool = planned.tool
    function: JsonObject = {
        "type": "function",
        "name": tool.name,
        "description": planned.description(),
        "parameters": planned.schema,
        "strict": planned.strict,  # Left out, the server would make optional arguments required.
        "defer_loading": planned.deferred or None,
    }
    if planned.programmatic:
        function["allowed_callers"] = ["direct", "programmatic"] if tool.direct else ["programmatic"]
        function["output_schema"] = planned.from_key("returns", tool.returns and tool.returns.normalized.root)
    return planned.from_tool(function)


def owns(tool: JsonObject) -> bool:
    return tool.get("type") == "function" and "name" in tool


def read(reader: Reader) -> None:
    for path, raw in reader.tools("tools"):
        _read_tool(reader, path, raw)
    for index, item in enumerate(as_list(reader.body.get("input"))):
        if dig(item, "type") == "additional_tools":
            for path, raw in reader.objects(item.get("tools"), ("input", index, "tools")):
                _read_tool(reader, path, raw)
    _read_choice(reader, reader.body.get("tool_choice"))
    if reader.body.get("parallel_tool_calls") is False:
        reader.serial = ("parallel_tool_calls",)
    reader.note_thinking("reasoning", "effort")


def _read_tool(reader: Reader, path: KeyPath, raw: JsonObject, namespace: str | None = None) -> None:
    kind = raw.get("type")
    if kind == "function":
        mode: Mode = "implicit" if raw.get("strict") is None else "default"
        schema, returns = raw.get("parameters") or None, raw.get("output_schema")
        reader.function(
            path,
            raw,
            schema,
            ("parameters",),
            mode=mode,
            returns=returns,
            returns_key="output_schema",
            namespace=namespace,
        )
    elif namespace is not None and kind != "custom":
        reader.refuse(path, "a namespace holds only function and custom tools", "move this one to the top level")
    elif kind == "namespace":
        reader.namespace(path, raw)
        if raw.get("tools") == []:
            reader.refuse((*path, "tools"), "a namespace must hold at least one tool", "add one, or remove it")
        for inner, member in reader.objects(as_list(raw.get("tools")), (*path, "tools")):
            _read_tool(reader, inner, member, as_text(raw.get("name")))
    else:
        reader.builtin(kind, path, raw)


def _read_choice(reader: Reader, choice: Json) -> None:
    path, kind = ("tool_choice",), dig(choice, "type")
    if choice in ("auto", "required", "none"):
        reader.choice = Choice(choice, path)
    elif kind in ("function", "custom") and as_text(choice.get("name")):
        reader.choice = Choice("named", path, (choice["name"],))
    elif kind == "allowed_tools" and choice.get("mode") in ("auto", "required"):
        allowed = [tool for tool in as_list(choice.get("tools")) if dig(tool, "type") in ("function", "custom")]
        reader.choice = Choice(choice["mode"], path, tuple(as_text(tool.get("name")) for tool in allowed))
    elif kind == "computer_use":  # It stands for either computer tool.
        has_new_tool = any(entry.kind == "computer" for entry in reader.entries)
        reader.choice = Choice("required", path, builtins=("computer" if has_new_tool else "computer_use_preview",))
    elif as_text(kind) in reader.profile.entries and kind not in ("function", "custom", "namespace"):
        reader.choice = Choice("required", path, builtins=(kind,))
    elif choice is not None:
        reader.bad_choice(path, '`auto`, `required`, `none` or `{"type": "function", "name": ...}`')


def _request(prompt: Prompt) -> JsonObject:
    return (
        present({"model": prompt.model, "instructions": prompt.system or None, "input": prompt.text}) | prompt.payload
    )


def _count(client: Client, prompt: Prompt) -> int:
    return int(client.responses.input_tokens.count(**_request(prompt)).input_tokens)


def _loaded(response: JsonObject) -> Iterator[str]:
    for item in as_list(response.get("output")):
        if dig(item, "type") == "tool_search_output":
            yield from (as_text(dig(tool, "name")) for tool in as_list(item.get("tools")))


COUNTING = Counting(OPENAI, _count)
ASKING = Asking(
    OPENAI,
    lambda prompt: _request(prompt) | {"store": False},
    lambda client, request: client.responses.create(**request),
    lambda response: dig(response, "usage", "input_tokens"),
    _loaded,
)
