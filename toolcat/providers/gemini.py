"""Gemini's generateContent API, in its REST form."""

from collections.abc import Iterator
from functools import partial

from toolcat.facts.profiles import Mode
from toolcat.providers.payload import Choice, Requirement
from toolcat.providers.plan import Plan, Planned, Sourced
from toolcat.providers.reader import Reader
from toolcat.providers.sdk import GOOGLE, Asking, Client, Counting, Prompt
from toolcat.schema.openapi import camel_case, normalize
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, as_text, dig, present

REQUEST_KEYS = ("contents", "generationConfig", "generation_config", "systemInstruction", "config")
_MIXING_FLAG = "includeServerSideToolInvocations"

_MODES = {"auto": "AUTO", "required": "ANY", "named": "ANY", "none": "NONE"}


def emit(plan: Plan) -> JsonObject:
    target = plan.target
    declarations = [_declaration(planned, target.schema_dialect == "openapi") for planned in plan.tools]
    config: JsonObject = {}
    if target.tool_choice:
        allowed = [target.forced_tool] if target.forced_tool else None
        choice = present({"mode": _MODES[target.tool_choice], "allowedFunctionNames": allowed})
        config["functionCallingConfig"] = plan.from_setting("tool_choice", choice)
    if target.builtin_tools and target.profile.platform == "direct" and target.profile.mixed_tools == "yes":
        config[_MIXING_FLAG] = True
    tools = [{"functionDeclarations": declarations}, *plan.builtins]
    return present({"tools": tools, "toolConfig": config or None})


def _declaration(planned: Planned, openapi: bool) -> Sourced:
    declaration: JsonObject = {"name": planned.name, "description": planned.description()}
    if not openapi:
        declaration["parametersJsonSchema"] = planned.schema
    elif planned.schema.get("properties") or planned.schema.get("type") != "object":
        declaration["parameters"] = planned.schema
    return planned.from_tool(declaration)


def _spelled(mapping: Json, *keys: str) -> tuple[KeyPath, Json]:
    """Follow camel-case keys, which protobuf JSON also takes in snake case. Gives the path as written."""
    path: list[str] = []
    for key in keys:
        path.append(next((own for own in as_object(mapping) if camel_case(own) == key), key))
        mapping = dig(mapping, path[-1])
    return tuple(path), mapping


def owns(tool: JsonObject) -> bool:
    return any(camel_case(key) in ("functionDeclarations", "parametersJsonSchema") for key in tool)


def read(reader: Reader) -> None:
    start = ("config",) if "config" in reader.body and "tools" not in reader.body else ()
    lone = dig(reader.body, *start, "tools")
    if type(lone) is dict:
        reader.tools_path = (*start, "tools")
        _read_tool(reader, reader.tools_path, lone)
    else:
        for path, raw in reader.tools(*start, "tools"):
            _read_tool(reader, path, raw)
    path, config = _spelled(reader.body, *start, "toolConfig", "functionCallingConfig")
    if config is not None:
        _read_choice(reader, path, config)
    if any(entry.kind == "function" for entry in reader.entries):
        reader.requirements += _beside_built_ins(reader, start)
        reader.requirements += _beside_settings(reader)


def _beside_built_ins(reader: Reader, start: tuple[str, ...]) -> Iterator[Requirement]:
    profile = reader.profile
    is_direct = profile.platform == "direct"
    flag_path, has_flag = _spelled(reader.body, *start, "toolConfig", _MIXING_FLAG)
    builtin = next((entry for entry in reader.entries if entry.kind != "function"), None)
    if builtin is None:
        if has_flag and is_direct:
            yield Requirement(profile.mixed_tools, "it", f"`{_MIXING_FLAG}` is set", flag_path, "remove it")
        return
    use = "built-in tools stand beside functions"
    support = profile.mixed_tools if is_direct or profile.mixed_tools == "yes" else "disputed"
    yield Requirement(support, "both in one request", use, builtin.path, "send one kind, or use Gemini 3 or later")
    if support == "yes" and is_direct and not has_flag:
        yield Requirement("no", "that without a flag", use, builtin.path, f"set `toolConfig.{_MIXING_FLAG}` to true")


def _beside_settings(reader: Reader) -> Iterator[Requirement]:
    path, mime_type = _spelled(reader.body, "generationConfig", "responseMimeType")
    if mime_type == "application/json":
        use = "JSON output is asked for beside functions"
        yield Requirement(reader.profile.mixed_tools, "both", use, path, "use Gemini 3 or later")
    path, cached = _spelled(reader.body, "cachedContent")
    if cached:
        yield Requirement(
            "no", "both", "tools are sent beside `cachedContent`", path, "put the tools in the cached content"
        )


def _read_tool(reader: Reader, path: KeyPath, raw: JsonObject) -> None:
    if not raw.keys().isdisjoint(("name", "type", "toolSpec")):
        reader.foreign(path, raw, "it lacks `functionDeclarations`", "put functions in a `functionDeclarations` list")
        return
    for key, value in present(raw).items():
        if camel_case(key) != "functionDeclarations":
            reader.builtin(camel_case(key), (*path, key), as_object(value))
            continue
        declarations = [((*path, key), value)] if type(value) is dict else reader.objects(value, (*path, key))
        for inner, declaration in declarations:
            _read_declaration(reader, inner, declaration)


def _read_declaration(reader: Reader, path: KeyPath, raw: JsonObject) -> None:
    fields = {camel_case(key): value for key, value in raw.items() if value is not None}
    for one, other in (("parameters", "parametersJsonSchema"), ("response", "responseJsonSchema")):
        if one in fields and other in fields:
            reader.refuse((*path, one), f"`{one}` and `{other}` exclude each other", f"keep `{other}`")
    returns = fields.get("responseJsonSchema", normalize(fields.get("response")))
    returns_mode: Mode | None = "openapi" if "response" in fields else None
    function = partial(
        reader.function,
        path,
        fields,
        returns=returns,
        returns_key="response",
        returns_mode=returns_mode,
        other_schema_keys=("parameters", "parametersJsonSchema", "responseJsonSchema"),
    )
    if fields.get("parameters"):
        function(normalize(fields["parameters"]), ("parameters",), mode="openapi")
    else:
        key = "parametersJsonSchema" if "parametersJsonSchema" in raw else "parameters_json_schema"
        function(fields.get("parametersJsonSchema") or None, (key,))


def _read_choice(reader: Reader, path: KeyPath, config: Json) -> None:
    mode = as_text(dig(config, "mode")).upper().removeprefix("MODE_UNSPECIFIED") or "AUTO"
    steps, listed = _spelled(config, "allowedFunctionNames")
    allowed = tuple(map(as_text, as_list(listed)))
    if mode == "ANY":
        reader.choice = Choice("named" if len(allowed) == 1 else "required", path, allowed)
    elif mode in ("AUTO", "VALIDATED", "NONE"):
        reader.choice = Choice("none" if mode == "NONE" else "auto", path, allowed)
        if allowed and mode != "VALIDATED":
            message = f"the mode `{mode}` takes no `allowedFunctionNames`"
            reader.refuse(path + steps, message, "use `ANY` or `VALIDATED`, or remove the list")
    else:
        reader.bad_choice(path, "a `mode` of `AUTO`, `ANY`, `VALIDATED` or `NONE`")


def _request(prompt: Prompt) -> JsonObject:
    instruction = {"systemInstruction": {"parts": [{"text": prompt.system}]}} if prompt.system else {}
    contents = [{"role": "user", "parts": [{"text": prompt.text}]}]
    return {"model": prompt.model, "contents": contents, "config": instruction | prompt.payload}


def _count(client: Client, prompt: Prompt) -> int:
    # The SDK has no parameter for tools here, but the endpoint takes a whole request.
    request = _request(prompt)
    model = f"models/{prompt.model.removeprefix('models/')}"
    whole = {"model": model, "contents": request["contents"], **request["config"]}
    config = {"http_options": {"extra_body": {"generateContentRequest": whole}}}
    return int(client.models.count_tokens(**request | {"config": config}).total_tokens)


COUNTING = Counting(GOOGLE, _count)
ASKING = Asking(
    GOOGLE,
    _request,
    lambda client, request: client.models.generate_content(**request),
    lambda response: dig(response, "usageMetadata", "promptTokenCount"),
)
