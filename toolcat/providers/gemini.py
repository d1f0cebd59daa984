"""Gemini's generateContent API, in its REST form."""

from toolcat.providers.payload import Choice
from toolcat.providers.plan import Plan, Planned
from toolcat.providers.reader import Reader
from toolcat.schema.openapi import camel_case, normalize
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, as_text, dig, present

REQUEST_KEYS = ("contents", "generationConfig", "generation_config", "systemInstruction", "config")
MIXING_FLAG = "includeServerSideToolInvocations"

_MODES = {"auto": "AUTO", "required": "ANY", "named": "ANY", "none": "NONE"}


def emit(plan: Plan) -> JsonObject:
    target = plan.target
    declarations = [_declaration(planned, target.schema_dialect == "openapi") for planned in plan.tools]
    config: JsonObject = {}
    if target.tool_choice:
        allowed = [target.forced_tool] if target.forced_tool else None
        config["functionCallingConfig"] = present({"mode": _MODES[target.tool_choice], "allowedFunctionNames": allowed})
    if target.builtin_tools and target.profile.platform == "direct" and target.profile.mixed_tools == "yes":
        config[MIXING_FLAG] = True
    tools = [{"functionDeclarations": declarations}, *target.builtin_tools]
    return present({"tools": tools, "toolConfig": config or None})


def _declaration(planned: Planned, openapi: bool) -> JsonObject:
    declaration: JsonObject = {"name": planned.name, "description": planned.description()}
    if not openapi:
        declaration["parametersJsonSchema"] = planned.schema
    elif planned.schema.get("properties") or planned.schema.get("type") != "object":
        declaration["parameters"] = planned.schema
    return present(declaration)


def spelled(mapping: Json, *keys: str) -> tuple[KeyPath, Json]:
    """Follow camel-case keys, which protobuf JSON also takes in snake case. Gives the path as written."""
    path: list[str] = []
    for key in keys:
        path.append(next((own for own in as_object(mapping) if camel_case(own) == key), key))
        mapping = dig(mapping, path[-1])
    return tuple(path), mapping


def read(reader: Reader) -> None:
    start = ("config",) if "config" in reader.body and "tools" not in reader.body else ()
    lone = dig(reader.body, *start, "tools")
    if type(lone) is dict:
        reader.tools_path = (*start, "tools")
    for path, raw in [(reader.tools_path, lone)] if type(lone) is dict else reader.tools(*start, "tools"):
        _read_tool(reader, path, raw)
    path, config = spelled(reader.body, *start, "toolConfig", "functionCallingConfig")
    if config is not None:
        _read_choice(reader, path, config)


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
            read_declaration(reader, inner, declaration)


def read_declaration(reader: Reader, path: KeyPath, raw: JsonObject) -> None:
    fields = {camel_case(key): value for key, value in raw.items() if value is not None}
    for one, other in (("parameters", "parametersJsonSchema"), ("response", "responseJsonSchema")):
        if one in fields and other in fields:
            reader.complain((*path, one), f"`{one}` and `{other}` exclude each other", f"keep `{other}`")
    returns = fields.get("responseJsonSchema", normalize(fields.get("response")))
    if fields.get("parameters"):
        reader.function(path, fields, normalize(fields["parameters"]), ("parameters",), mode="openapi", returns=returns)
    else:
        steps = ("parametersJsonSchema" if "parametersJsonSchema" in raw else "parameters_json_schema",)
        reader.function(path, fields, fields.get("parametersJsonSchema") or None, steps, returns=returns)


def _read_choice(reader: Reader, path: KeyPath, config: Json) -> None:
    mode = as_text(dig(config, "mode")).upper().removeprefix("MODE_UNSPECIFIED") or "AUTO"
    steps, listed = spelled(config, "allowedFunctionNames")
    allowed = tuple(map(as_text, as_list(listed)))
    if mode == "ANY":
        reader.choice = Choice("named" if len(allowed) == 1 else "required", path, allowed)
    elif mode in ("AUTO", "VALIDATED", "NONE"):
        reader.choice = Choice("none" if mode == "NONE" else "auto", path, allowed)
        if allowed and mode != "VALIDATED":
            message = f"the mode `{mode}` takes no `allowedFunctionNames`"
            reader.complain(path + steps, message, "use `ANY` or `VALIDATED`, or remove the list")
    else:
        reader.bad_choice(path, "a `mode` of `AUTO`, `ANY`, `VALIDATED` or `NONE`")
