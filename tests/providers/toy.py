"""An API that does not exist, in a shape that no other has. It is the example in docs/architecture.md."""

from toolcat.providers.plan import Plan, Planned
from toolcat.providers.reader import Reader
from toolcat.util.data import Json, JsonObject

REQUEST_KEYS = ("dialogue",)


def emit(plan: Plan) -> JsonObject:
    return {"tools": [*map(_skill, plan.tools), *plan.builtins]}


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
