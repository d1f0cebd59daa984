"""What one target gets of a catalog: which tools, loaded when, with their schemas lowered."""

from msgspec import Struct

from toolcat.catalog.model import Catalog, Group, Target, Tool
from toolcat.facts.profiles import is_sent
from toolcat.lowering.lower import Lowered, lower
from toolcat.schema.signature import says_something, signature
from toolcat.util.data import JsonObject

MOST_LOADED_TOOLS = 20


class Planned(Struct, frozen=True, eq=False):
    tool: Tool
    group: str | None
    lowered: Lowered
    deferred: bool
    strict: bool
    programmatic: bool

    @property
    def name(self) -> str:
        return self.tool.name

    @property
    def schema(self) -> JsonObject:
        root: JsonObject = self.lowered.schema.root
        return root

    def description(self, *, with_result: bool = False) -> str | None:
        text, returns = self.tool.description, self.tool.returns
        result = (
            signature(returns.normalized.root)
            if with_result and returns and says_something(returns.normalized.root)
            else ""
        )
        if self.lowered.remark or result:
            return "\n\n".join(filter(None, ((text or "").rstrip(), self.lowered.remark, result)))
        return text or None


class Plan(Struct, frozen=True, eq=False):
    target: Target
    tools: tuple[Planned, ...]  # By name.
    groups: tuple[Group, ...]  # Those with a tool on this target.
    defers: bool
    runs_code: bool

    def has_builtin(self, *roles: str) -> bool:
        kinds = self.target.profile.entries
        types = (str(entry.get("type")) for entry in self.target.builtin_tools)
        return any(kind in kinds and kinds[kind].role in roles for kind in types)

    @property
    def hides_groups(self) -> bool:
        """Whether the model learns of the groups only from the system hint."""
        return self.defers and self.target.profile.api == "anthropic"

    @property
    def system_hint(self) -> str:
        """The groups, for the system prompt of a model that cannot see its deferred tools' groups."""
        lines = [f"- {group.name}: {' '.join(group.description.split())}" for group in self.groups]
        lead = "Search for tools in these groups when you need them:" if self.defers else "Your tools cover:"
        return "\n".join([lead, *lines]) if lines else ""


def make_plan(catalog: Catalog, target: Target) -> Plan:
    profile = target.profile
    group_of = catalog.group_of
    if target.groups is not None:
        chosen = [catalog.groups[name] for name in sorted(target.groups, reverse=True) if name in catalog.groups]
        group_of = {member: group.name for group in chosen for member in group.tools}
    tools = [t.on(target.name) for t in catalog.tools.values() if target.groups is None or t.name in group_of]
    sends_strict, sends_callers = profile.strict == "yes", is_sent(profile.programmatic)
    plain = profile.dialect("openapi" if target.schema_dialect == "openapi" else "default")

    planned = []
    for tool in tools:
        strict, programmatic = tool.strict and sends_strict, tool.programmatic and sends_callers
        if profile.api == "mcp":
            lowered = Lowered(tool.parameters.written)
        else:
            lowered = lower(tool.parameters.normalized, profile.dialect("strict") if strict else plain, tool.name)
        deferred = _is_deferred(tool, programmatic, target, len(tools))
        planned.append(Planned(tool, group_of.get(tool.name), lowered, deferred, strict, programmatic))
    used = {entry.group for entry in planned}
    return Plan(
        target,
        tuple(planned),
        tuple(group for group in catalog.groups.values() if group.name in used),
        defers=any(entry.deferred for entry in planned),
        runs_code=any(entry.programmatic for entry in planned),
    )


def can_defer(target: Target) -> bool:
    """Disputed support is enough only for a target that asks outright."""
    support = target.profile.tool_search
    return support == "yes" or (support == "disputed" and target.defer == "always")


def _is_deferred(tool: Tool, programmatic: bool, target: Target, count: int) -> bool:
    if target.defer == "never" or not can_defer(target) or tool.name == target.forced_tool:
        return False
    if tool.defer_loading is not None:
        return tool.defer_loading
    if target.defer == "always":
        return True
    # A running script cannot search, and deferred tools are outside a cached prefix.
    return count > MOST_LOADED_TOOLS and not programmatic and target.cache not in ("5m", "1h")
