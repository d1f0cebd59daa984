"""A catalog compiled for a target, read back as a payload, with the way back to the catalog."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.model import Catalog, Target
from toolcat.compiler.origins import emitted
from toolcat.compiler.planner import make_plan
from toolcat.providers.payload import Function, Payload
from toolcat.providers.plan import Plan, Planned
from toolcat.providers.request import read_request
from toolcat.util.data import KeyPath
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, suggest


class Compiled(Struct, frozen=True, eq=False, dict=True):
    catalog: Catalog
    plan: Plan
    payload: Payload
    origins: dict[KeyPath, KeyPath]  # By path in the payload.

    @property
    def target(self) -> Target:
        return self.plan.target

    @cached_property
    def planned(self) -> dict[str, Planned]:
        return {planned.name: planned for planned in self.plan.tools}

    @cached_property
    def _functions(self) -> dict[KeyPath, Function]:
        return {function.path: function for function in self.payload.functions}

    def owner(self, wire: KeyPath) -> KeyPath:
        """The path of the tool, group or setting that a path in the payload is a part of."""
        return self.origins.get(wire[: self._known_steps(wire)], ())

    def _known_steps(self, wire: KeyPath) -> int:
        return next((size for size in range(len(wire), 0, -1) if wire[:size] in self.origins), 0)

    def origin(self, wire: KeyPath) -> KeyPath:
        """The path in the catalog that a path in the payload came from."""
        size = self._known_steps(wire)
        if not size:  # A rule may point at a setting that the payload does not carry, by its name in the catalog.
            is_setting = wire in (("model",), ("reasoning_effort",), ("server_name",))
            return self.target.at(*wire) if is_setting else self.target.at()
        rest = wire[size:]
        match origin := self.origins[wire[:size]]:
            case ("tools", str(name)):
                return self._in_tool(name, self._functions.get(wire[:size]), wire, rest)
            case ("groups", _):
                return origin + rest if rest == ("description",) else origin
            case ("targets", _) | ("targets", _, _):  # Below a setting, the payload has another shape.
                return origin
        return origin + rest

    def _in_tool(self, name: str, function: Function | None, wire: KeyPath, rest: KeyPath) -> KeyPath:
        tool = self.planned[name].tool
        if function and wire[: len(function.schema_path)] == function.schema_path:
            return self.catalog.in_schema(tool, "parameters", wire[len(function.schema_path) :])
        if not rest or rest == ("name",):
            return ("tools", name)
        # The catalog spells callers its own way.
        return tool.at("allowed_callers") if rest[0] == "allowed_callers" else tool.at(str(rest[0]), *rest[1:])


def compile_target(catalog: Catalog, target: Target) -> Compiled:
    plan = make_plan(catalog, target)
    body, origins = emitted(plan)
    payload = read_request(body, target.profile, {planned.name: planned.lowered.schema for planned in plan.tools})
    hint = plan.system_hint if plan.hides_groups else ""
    payload = replace(payload, target=target.name, system_hint=hint, audience=target.audience)
    return Compiled(catalog, plan, payload, origins)


def compile_targets(catalog: Catalog, only: tuple[str, ...] = ()) -> list[Compiled]:
    """All targets, or those named. A catalog that declares none gets the assumed ones."""
    targets = catalog.targets or (catalog.assumed_targets if catalog.has_all("targets") else {})
    for name in only:
        if name not in targets and catalog.has_all("targets"):
            raise UsageError(f"there is no target {code(name)}; {suggest(name, targets)}")
    return [compile_target(catalog, target) for name, target in targets.items() if not only or name in only]
