"""An API that does not exist, in a shape that no other has. It is the example in docs/architecture.md."""

from toolcat.providers.payload import Choice
from toolcat.providers.plan import Plan, Planned
from toolcat.providers.reader import Reader
from toolcat.util.data import Json, JsonObject, as_text, dig, present

REQUEST_KEYS = ("dialogue",)


def emit(plan: Plan) -> JsonObject:
    target = plan.target
    choice = {"skill": target.forced_tool} if target.forced_tool else target.tool_choice
    tools = [*map(_skill, plan.tools), *plan.builtins]
    return present({"tools": tools, "pick": plan.from_setting("tool_choice", choice)})


def _skill(planned: Planned) -> Json:
    return {
        "skill": planned.from_tool({"name": planned.name, "description": planned.description(), "args": planned.schema})
    }


def owns(tool: JsonObject) -> bool:
    return "skill" in tool


def read(reader: Reader) -> None:
    for path, raw in reader.tools("tools"):
        if type(skill := raw.get("skill")) is dict:
            reader.function((*path, "skill"), skill, skill.get("args"), ("args",))
        else:
            reader.foreign(path, raw, "it lacks `skill`", "put the definition under `skill`")
    pick = reader.body.get("pick")
    if pick in ("auto", "required", "none"):
        reader.choice = Choice(pick, ("pick",))
    elif name := as_text(dig(pick, "skill")):
        reader.choice = Choice("named", ("pick",), (name,))
    elif pick is not None:
        reader.bad_choice(("pick",), '`auto`, `required`, `none` or `{"skill": NAME}`')
