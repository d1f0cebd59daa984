"""A request's tools in one shape, whatever the API. Rules and token counts read this, never the catalog."""

from functools import cached_property
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from toolcat.facts.clients import Audience
from toolcat.facts.profiles import Profile, Support
from toolcat.findings import Violation
from toolcat.lowering.dialect import Dialect
from toolcat.schema.survey import Survey, survey
from toolcat.util.data import Json, JsonObject, KeyPath


class Entry(Struct, frozen=True, eq=False):
    """An element of `tools`: a built-in tool, unless it is one of the classes below."""

    kind: str
    path: KeyPath
    fields: JsonObject
    name: str  # Empty where the kind has none.
    role: str | None
    deferred: bool
    direct: bool
    programmatic: bool

    @property
    def title(self) -> str:
        return self.name or self.kind

    @property
    def is_inline(self) -> bool:
        """Whether a turn of the conversation defines it."""
        return self.path[0] in ("messages", "input")

    @property
    def may_redefine(self) -> bool:
        """A tool that a message adds takes the place of any earlier one of its name."""
        return self.path[0] == "messages"

    def at(self, *rest: str | int) -> KeyPath:
        return self.path + rest


class Function(Entry, frozen=True, eq=False, dict=True):
    description: str
    schema: Survey | None
    schema_path: KeyPath
    dialect: Dialect
    strict: bool
    returns: Json
    returns_path: KeyPath
    returns_dialect: Dialect | None  # Where the provider restricts the result's schema too.
    namespace: str | None
    schema_keys: tuple[str, ...]  # Those of `fields` that may hold its schemas.

    @cached_property
    def result(self) -> Survey | None:
        return survey(self.returns) if self.returns else None

    @property
    def schemas(self) -> list[tuple[Survey, KeyPath]]:
        """Those of its arguments and its result, with their paths."""
        both = (self.schema, self.schema_path), (self.result, self.returns_path)
        return [(schema, path) for schema, path in both if schema]


class Namespace(Entry, frozen=True, eq=False):
    description: str


class Marker(Struct, frozen=True):
    """A cache breakpoint."""

    path: KeyPath
    ttl: str | None
    on: Literal["tools", "system", "messages", "request"]
    entries_before: int = 0  # On tools: how many entries the prefix holds.


class Thinking(NamedTuple):
    """Where thinking or reasoning is set, and to what."""

    path: KeyPath
    setting: str


class Choice(Struct, frozen=True):
    mode: Literal["auto", "required", "named", "none"] = "auto"
    path: KeyPath = ()  # Empty where the request makes no choice.
    names: tuple[str, ...] = ()  # The tools that it forces or allows.
    builtins: tuple[str, ...] = ()

    @property
    def is_forced(self) -> bool:
        return self.mode in ("required", "named")


class Requirement(Struct, frozen=True):
    """Something that a request uses, and that a model or platform may lack."""

    support: Support
    feature: str  # Completes "does not support".
    use: str  # What the request does, as a clause.
    path: KeyPath
    help: str


class RequestEdit(Struct, frozen=True):
    description: str
    values: tuple[tuple[KeyPath, Json], ...]  # None removes what stands there.


class Payload(Struct, frozen=True, eq=False, kw_only=True, dict=True):
    profile: Profile
    target: str | None = None  # Its name, if this was compiled from a catalog.
    system_hint: str = ""  # What `build` tells the user to add to the system prompt for these tools.
    audience: Audience = Audience()  # Of an MCP tool list.
    request: Json
    body: JsonObject  # The request, or nothing if that is a bare list of tools.
    model_path: KeyPath
    tools_path: KeyPath
    entries: tuple[Entry, ...]  # In order, with a namespace before its members.
    functions: tuple[Function, ...]
    namespaces: tuple[Namespace, ...]
    builtins: tuple[Entry, ...]
    markers: tuple[Marker, ...]
    choice: Choice
    serial: KeyPath | None  # Where parallel calls are turned off.
    thinking: Thinking | None
    malformed: tuple[Violation, ...]  # All that is not in the API's shape.
    unreadable: tuple[Violation, ...]  # The malformed parts that kept something from being read.
    requirements: tuple[Requirement, ...]  # Those that only this API's reader can see.
    option_errors: tuple[Violation, ...]  # Options that this API's reader found to contradict the request.
    memo: dict[object, Any] = {}  # Slow results. The requests of a log that have the same tools share one.

    def with_role(self, *roles: str) -> list[Entry]:
        return [entry for entry in self.builtins if entry.role in roles]

    @property
    def is_legible(self) -> bool:
        """Whether every tool could be read."""
        return not self.unreadable

    @cached_property
    def defers(self) -> bool:
        return any(function.deferred for function in self.functions)

    @cached_property
    def loaded(self) -> list[Function]:
        return [function for function in self.functions if not function.deferred]
