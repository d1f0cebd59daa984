"""A catalog compiled for a target, read back as a payload, with the way back to the catalog."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.model import Catalog, Target
from toolcat.providers import provider
from toolcat.providers.payload import Entry, Function, Namespace, Payload
from toolcat.providers.plan import Plan, Planned, make_plan
from toolcat.providers.request import read_request
from toolcat.schema.survey import Survey, survey
from toolcat.util.data import Json, JsonObject, KeyPath, as_object, dig, without
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, suggest

_TOOL_KEYS = {"input_examples": "examples", "output_schema": "returns", "outputSchema": "returns"}
_TARGET_KEYS = {
    **dict.fromkeys(("cache_control", "cachePoint"), "cache"),
    **dict.fromkeys(("parallel_tool_calls", "disable_parallel_tool_use"), "parallel_tool_calls"),
    **dict.fromkeys(("tool_choice", "toolChoice", "functionCallingConfig"), "tool_choice"),
    **dict.fromkeys(("reasoning", "reasoning_effort"), "reasoning_effort"),
    "model": "model",
}


class Compiled(Struct, frozen=True, eq=False, dict=True):
    catalog: Catalog
    plan: Plan
    payload: Payload

    @property
    def target(self) -> Target:
        return self.plan.target

    @cached_property
    def planned(self) -> dict[str, Planned]:
        return {planned.name: planned for planned in self.plan.tools}

    @cached_property
    def _entries(self) -> dict[KeyPath, Entry]:
        return {entry.path: entry for entry in self.payload.entries}

    def origin(self, wire: KeyPath) -> KeyPath:
        """The place in the catalog that a place in the payload came from."""
        size = next((size for size in range(len(wire), 0, -1) if wire[:size] in self._entries), 0)
        entry, rest = self._entries.get(wire[:size]), wire[size:]
        if isinstance(entry, Function) and entry.name in self.planned and rest != ("cache_control",):
            return self._in_tool(entry, wire, rest)
        if isinstance(entry, Namespace) and entry.name in self.catalog.groups:
            return ("groups", entry.name, *(rest if rest == ("description",) else ()))
        for size in range(len(wire), 0, -1):
            for index, written in enumerate(self.target.builtin_tools):
                if _is_copy(dig(self.payload.body, *wire[:size]), written, wire[size:]):
                    return self.target.at("builtin_tools", index, *wire[size:])
        if key := next((_TARGET_KEYS[step] for step in reversed(wire) if step in _TARGET_KEYS), None):
            return self.target.at(key)
        return self.target.at("defer") if entry and entry.role == "search" else self.target.at()

    def _in_tool(self, function: Function, wire: KeyPath, rest: KeyPath) -> KeyPath:
        tool, size = self.planned[function.name].tool, len(function.schema_path)
        if wire[:size] == function.schema_path:
            return self.catalog.in_schema(tool, "parameters", wire[size:])
        if not rest or rest == ("name",):
            return ("tools", tool.name)
        key = str(rest[0])
        return tool.at(_TOOL_KEYS.get(key, key), *(() if key == "allowed_callers" else rest[1:]))


def _is_copy(sent: Json, written: JsonObject, below: KeyPath) -> bool:
    """The last loaded tool gains the target's cache marker, and is then no longer the very object that was written."""
    if sent is written:
        return True
    is_marked = "cache_control" in as_object(sent) and below[:1] != ("cache_control",)
    return is_marked and without(sent, "cache_control") == without(written, "cache_control")


def compile_target(catalog: Catalog, target: Target) -> Compiled:
    plan = make_plan(catalog, target)
    body: JsonObject = provider(target.profile.api).emit(plan)
    surveyed = {id(planned.schema): planned.lowered.schema for planned in plan.tools}

    def surveyor(schema: Json) -> Survey:
        return surveyed.get(id(schema)) or survey(schema)

    payload = read_request(body, target.profile, surveyor)
    hint = plan.system_hint if plan.hides_groups else ""
    return Compiled(catalog, plan, replace(payload, target=target.name, system_hint=hint))


def compile_targets(catalog: Catalog, only: tuple[str, ...] = ()) -> list[Compiled]:
    """All targets, or those named. A catalog that declares none gets the assumed ones."""
    targets = catalog.targets or (catalog.assumed_targets if catalog.has_all("targets") else {})
    for name in only:
        if name not in targets and catalog.has_all("targets"):
            raise UsageError(f"there is no target {code(name)}; {suggest(name, targets)}")
    return [compile_target(catalog, target) for name, target in targets.items() if not only or name in only]
