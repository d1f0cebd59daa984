"""What a catalog declares."""

import re
from functools import cached_property, partial
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.catalog.sources import Source
from toolcat.facts.clients import Audience
from toolcat.facts.dialects import dialects
from toolcat.facts.layers import profile_for
from toolcat.facts.profiles import Profile
from toolcat.findings import InSchema, Location, Severity, Violation
from toolcat.lowering.lower import lower
from toolcat.schema.refs import resolve, trace
from toolcat.schema.survey import Survey
from toolcat.schema.tidy import tidy
from toolcat.schema.walk import ALWAYS, UNIONS, parts_of
from toolcat.source.document import Document, Position
from toolcat.source.trees import Tree
from toolcat.util.data import JsonObject, KeyPath

Effect: TypeAlias = Literal["read", "write", "destructive"]
Scope: TypeAlias = Literal["session", "user", "global"]

DEFAULT_TARGETS: dict[str, JsonObject] = {
    "openai": {"api": "openai-responses", "model": "gpt-5.6-terra"},
    "claude": {"api": "anthropic", "model": "claude-sonnet-5"},
}

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}


class ToolSchema(Struct, frozen=True, dict=True, eq=False):
    """A valid schema that needs nothing outside itself."""

    name: str
    written: Survey  # As near to the author's as it can be.
    source: Survey  # The author's own, which may use shared schemas and older drafts.

    @cached_property
    def normalized(self) -> Survey:
        """With the same meaning, less all that says nothing."""
        return lower(tidy(self.written, self.name), dialects()["normal"], self.name).schema

    @cached_property
    def arguments(self) -> list[str]:
        """The top-level properties, with those that the root takes in by reference or combination."""
        root = self.normalized.root
        nodes = parts_of([root], partial(resolve, root), (*ALWAYS, *UNIONS))
        return list({name: None for node in nodes for name in node.get("properties", ())})


class ResultCache(Struct, frozen=True):
    ttl: str | float | None = None
    scope: Scope = "session"
    max_bytes: int = 1_000_000

    @property
    def seconds(self) -> float | None:
        """The lifetime, if `ttl` is a duration."""
        match = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]+)?) ?(ms|s|m|h|d)?", str(self.ttl))
        return float(match[1]) * _SECONDS[match[2] or "s"] if match else None


class Invalidation(Struct, frozen=True):
    tool: str
    match: dict[str, str] = {}  # The cached tool's argument, and the writer's that equals it.


class Question(Struct, frozen=True):
    """Something that a user asks, and that a tool answers."""

    text: str
    within: int = 5  # The last place in a search at which the tool counts as found.


class Origin(Struct, frozen=True, kw_only=True):
    """Where a source's tool comes from, and what the catalog lays over it."""

    source: str
    name: str  # What the source calls it.
    defined_in: str
    overlay: JsonObject
    overlay_home: Document | None

    @property
    def hidden(self) -> tuple[str, ...]:
        return tuple(sorted(name for name, change in self.overlay.get("arguments", {}).items() if change.get("hidden")))

    def in_overlay(self, path: KeyPath) -> KeyPath | None:
        """The path below the tool's `from` entry that gave it this part, or None if its lock did."""
        arguments = self.overlay.get("arguments", {})
        match path:
            case ("parameters", "properties", name, "description") if "description" in arguments.get(name, ()):
                return ("arguments", name, "description")
            case ("parameters", "properties", name, *rest) if "schema" in arguments.get(name, ()):
                return ("arguments", name, "schema", *rest)
            case (key, *_) if key in self.overlay:
                return path
        return None


class Tool(Struct, frozen=True, kw_only=True, eq=False):
    name: str
    description: str | None = None
    title: str | None = None
    parameters: ToolSchema
    returns: ToolSchema | None = None
    is_sound: bool = True  # False where a faulty schema was replaced with an empty one.
    strict: bool | None = None  # None leaves it to the target.
    direct: bool = True
    programmatic: bool = False
    defer_loading: bool | None = None
    examples: tuple[JsonObject, ...] = ()
    questions: tuple[Question, ...] = ()
    effect: Effect | None = None
    volatile: bool = False
    result_cache: ResultCache | None = None
    invalidates: tuple[Invalidation, ...] | None = None
    mcp: JsonObject = {}
    http: JsonObject | None = None  # Where an OpenAPI operation takes each argument.
    origin: Origin | None = None
    variants: dict[str, "Tool"] = {}  # By target, with its overrides applied.
    override: tuple[str, frozenset[str]] | None = None  # On a variant: its target, and the keys replaced.

    def on(self, target: str) -> "Tool":
        return self.variants.get(target, self)

    def at(self, key: str, *rest: str | int) -> KeyPath:
        """Where a key of this tool is written."""
        if self.override and key in self.override[1]:
            return ("tools", self.name, "overrides", self.override[0], key, *rest)
        return ("tools", self.name, key, *rest)


class Group(Struct, frozen=True):
    name: str
    description: str
    tools: tuple[str, ...]


class Target(Struct, frozen=True, kw_only=True):
    name: str
    profile: Profile
    groups: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    effects: tuple[Effect, ...] | None = None
    strict: bool | None = None
    defer: Literal["auto", "always", "never"] = "auto"
    cache: Literal["none", "5m", "1h", "auto"] = "none"
    budget: int | None = None
    tool_choice: Literal["auto", "required", "none", "named"] | None = None
    forced_tool: str | None = None
    parallel_tool_calls: bool | None = None
    reasoning_effort: str | None = None
    system_prompt: str = ""  # The file's text.
    builtin_tools: tuple[JsonObject, ...] = ()
    schema_dialect: Literal["json-schema", "openapi"] | None = None
    prices: dict[str, float] | None = None
    server_name: str | None = None
    clients: tuple[str, ...] | None = None

    @property
    def audience(self) -> Audience:
        return Audience(self.server_name, self.clients)

    @property
    def marks_tools(self) -> bool:
        return self.cache in ("5m", "1h")

    def at(self, *rest: str | int) -> KeyPath:
        return ("targets", self.name, *rest)


class Extent(Struct, frozen=True):
    """How many tools a target gets, how many of them are deferred, and how many code may call."""

    tools: int
    deferred: int
    scripted: int


class Catalog(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    tree: Tree
    targets: dict[str, Target]
    groups: dict[str, Group]
    tools: dict[str, Tool]
    shared_schemas: dict[str, Survey]  # As they are written.
    levels: dict[str, Severity | Literal["ignore"]]
    sources: dict[str, Source] = {}
    documents: tuple[Document, ...]  # The user's own files.
    locks: dict[str, Document] = {}  # By source.
    unread_files: tuple[str, ...]  # JSON files in its folder that seem to hold tools.
    written: dict[str, JsonObject]  # The files merged, by section and name.
    homes: dict[tuple[str, str], Document]  # The file of each name in each section.
    violations: dict[str, list[Violation]]  # What loading met, by rule.
    partial: frozenset[str]  # Sections of which something may not have been read.
    extents: dict[str, Extent] = {}  # Where this holds only some groups of a catalog: that catalog's, by target.

    def __repr__(self) -> str:
        return f"<Catalog {self.root!r}: {len(self.tools)} tools, {len(self.groups)} groups>"

    @property
    def root(self) -> str:
        return self.tree.root

    @property
    def is_sound(self) -> bool:
        """Whether all of it was read, and nothing had to be left out."""
        return not any(violations for rule, violations in self.violations.items() if rule != "cut-text")

    def has_all(self, *sections: str) -> bool:
        """Whether these were read whole, so that a name's absence from them means something."""
        return self.partial.isdisjoint(sections)

    @cached_property
    def assumed_targets(self) -> dict[str, Target]:
        """What a catalog without targets is checked against."""
        return {
            name: Target(name=name, profile=profile_for(entry["api"], entry["model"]))
            for name, entry in DEFAULT_TARGETS.items()
        }

    @cached_property
    def group_of(self) -> dict[str, str]:
        return {member: group.name for group in reversed(self.groups.values()) for member in group.tools}

    @cached_property
    def variants(self) -> list[Tool]:
        """Every tool, and every form that an override gives it."""
        return [form for tool in self.tools.values() for form in (tool, *tool.variants.values())]

    def origin_at(self, path: KeyPath) -> Origin | None:
        """That of the tool which the path leads into."""
        tool = self.tools.get(str(path[1])) if len(path) > 1 and path[0] == "tools" else None
        return tool.origin if tool else None

    def position(self, path: KeyPath) -> Position:
        origin = self.origin_at(path)
        if origin and origin.overlay_home and (inside := origin.in_overlay(path[2:])):
            return origin.overlay_home.position(path[:2] + inside)
        if len(path) > 1 and (document := self.homes.get((str(path[0]), str(path[1])))):
            return document.position(path)
        return Position(self.documents[0] if self.documents else Document(self.root), 0)

    def locate(self, location: Location) -> Position:
        if isinstance(location, InSchema):
            return self.position(trace(self.written, location.schema, location.path))
        return location if isinstance(location, Position) else self.position(location)

    def in_schema(self, tool: Tool, key: str, lowered: KeyPath) -> KeyPath:
        """Where a part of a tool's schema is written, given its path in any derived form."""
        return trace(self.written, tool.at(key), lowered)
