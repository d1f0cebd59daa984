"""What one target gets of a catalog: which tools, loaded when, with their schemas lowered."""

from collections.abc import Sequence

from msgspec import Struct

from toolcat.catalog.model import Extent, Group, Target, Tool
from toolcat.lowering.lower import Lowered
from toolcat.schema.signature import says_something, signature
from toolcat.util.data import Json, JsonObject, KeyPath, present


class Sourced(Struct, frozen=True):
    """A part of a payload, with the path in the catalog that it came from. The compiler unwraps it."""

    value: Json
    origin: KeyPath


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

    def from_tool(self, fields: JsonObject) -> Sourced:
        """For the object that holds the tool's name."""
        return Sourced(present(fields), ("tools", self.name))

    def from_key(self, key: str, value: Json) -> Sourced | None:
        """For one of its fields that the API calls something else than the catalog does."""
        return None if value is None else Sourced(value, self.tool.at(key))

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
    extent: Extent

    @property
    def defers(self) -> bool:
        return self.extent.deferred > 0

    @property
    def runs_code(self) -> bool:
        return self.extent.scripted > 0

    def from_setting(self, key: str, value: Json) -> Sourced | None:
        """For what one of the target's keys causes."""
        return None if value is None else Sourced(value, self.target.at(key))

    def implied(self, entry: JsonObject, *key: str) -> Sourced:
        """For a built-in tool that the others need, by the target's key that makes them need it, if there is one."""
        return Sourced(entry, self.target.at(*key))

    def from_group(self, group: Group, value: JsonObject) -> Sourced:
        return Sourced(value, ("groups", group.name))

    @property
    def builtins(self) -> list[Sourced]:
        listed = enumerate(self.target.builtin_tools)
        return [Sourced(entry, self.target.at("builtin_tools", index)) for index, entry in listed]

    def has_builtin(self, *roles: str) -> bool:
        kinds = self.target.profile.entries
        types = (str(entry.get("type")) for entry in self.target.builtin_tools)
        return any(kind in kinds and kinds[kind].role in roles for kind in types)

    @property
    def hides_groups(self) -> bool:
        """Whether the model learns of the groups only from the system hint."""
        return self.defers and self.target.profile.hides_groups

    @property
    def system_hint(self) -> str:
        """The groups, for the system prompt of a model that cannot see its deferred tools' groups."""
        lines = list(map(hint_line, self.groups))
        lead = "Search for tools in these groups when you need them:" if self.defers else "Your tools cover:"
        return "\n".join([lead, *lines]) if lines else ""


def hint_line(group: Group) -> str:
    return f"- {group.name}: {' '.join(group.description.split())}"


def extent_of(tools: Sequence[Planned]) -> Extent:
    return Extent(len(tools), sum(each.deferred for each in tools), sum(each.programmatic for each in tools))
