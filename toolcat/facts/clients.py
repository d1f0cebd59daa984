"""Loading `clients.yaml`, which happens only when an MCP tool list is compiled or checked."""

import re
from functools import cache
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from toolcat.facts.tables import FactError, require, require_date, require_pattern, table, typed
from toolcat.findings import Severity
from toolcat.schema.portability import SchemaFault
from toolcat.util.data import JsonObject, as_object

# Something in a tool list that the protocol allows, or leaves open, and that some client minds.
Fault: TypeAlias = Literal[
    SchemaFault, "null-field", "mistyped-field", "long-name", "changed-name", "same-name", "server-underscore",
    "many-tools", "long-description", "large-result-size", "some-hints", "no-hints", "no-title",
]  # fmt: skip

_FIRM = ("documented", "sdk", "recorded")
_WITH_A_LIMIT = ("long-name", "many-tools", "long-description", "large-result-size")


class Fact(Struct, frozen=True, forbid_unknown_fields=True):
    """What one client does about one fault."""

    source: str
    date: str
    certainty: Literal["documented", "sdk", "recorded", "outdated", "hearsay", "inferred"]
    does: str
    refuses: bool = False  # The list, a tool or a call is lost, and not merely changed.
    quiet: bool = False  # It is info unless the client is named.
    limit: int = 0  # The largest value that passes.


class Naming(Struct, frozen=True, forbid_unknown_fields=True):
    """How a client makes a tool's name unique among those of all its servers."""

    prefix: str
    server_length: int | None = None  # The server's name is cut to this.
    replaces: str | None = None  # The characters that become `_`.
    cuts: Literal["end", "middle"] | None = None

    def prefixed(self, server: str, tool: str) -> str:
        name = self.prefix.format(server=server[: self.server_length]) + tool
        return re.sub(self.replaces, "_", name) if self.replaces else name

    def cut(self, name: str, limit: int) -> str:
        if len(name) <= limit or not self.cuts:
            return name
        half = (limit - len("...")) // 2
        return name[:limit] if self.cuts == "end" else f"{name[:half]}...{name[-half:]}"


class Client(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    title: str
    faults: dict[Fault, Fact]
    built_on: str | None = None  # The SDK whose faults it is likely to share.
    naming: Naming = Naming("")
    hints: tuple[str, ...] = ()  # Those that every tool must state.
    either_hint: bool = False  # One of `hints` is enough.


class Objection(Struct, frozen=True):
    client: Client
    fact: Fact
    level: Severity


class Audience(Struct, frozen=True):
    """Who reads a tool list, and under which name they know its server."""

    server_name: str | None = None
    clients: tuple[str, ...] | None = None  # None stands for all that are known.

    def objections(self, fault: Fault) -> tuple[Objection, ...]:
        return _objections(self.clients, fault)


@cache
def clients() -> dict[str, Client]:
    facts = table("clients")
    loaded: dict[str, Client] = {}
    for name, entry in facts["clients"].items():
        where = f"clients.yaml: {name}"
        require(entry.get("built_on"), loaded, where)
        loaded[name] = _client(entry, facts["sources"], where)
    return loaded


def _client(entry: JsonObject, sources: JsonObject, where: str) -> Client:
    faults = {}
    for fault, fact in as_object(entry.get("faults")).items():
        require(fact.get("source", ""), sources, where)
        if ("limit" in fact) != (fault in _WITH_A_LIMIT):
            raise FactError(f"{where}: `{fault}` lacks its `limit`, or takes none")
        faults[fault] = fact | sources[fact["source"]]
    client = typed(entry | {"faults": faults}, Client, where)
    require_pattern(client.naming.replaces or "", where)
    for each in client.faults.values():
        require_date(each.date, where)
    return client


@cache
def _objections(named: tuple[str, ...] | None, fault: Fault) -> tuple[Objection, ...]:
    known = clients()
    names = [name for name in known if named is None or name in named]
    found = []
    for name in names:
        client = known[name]
        fact = client.faults.get(fault)
        if not fact and client.built_on and client.built_on not in names:
            fact = _inherited(known[client.built_on], fault)
        if fact:
            found.append(Objection(client, fact, _level(fact, is_named=named is not None)))
    return tuple(found)


def _inherited(sdk: Client, fault: Fault) -> Fact | None:
    fact = sdk.faults.get(fault)
    return fact and replace(fact, certainty="inferred", does=f"is at risk, as {sdk.title} in it {fact.does}")


def _level(fact: Fact, *, is_named: bool) -> Severity:
    if not is_named:
        return "info" if fact.quiet else "warning"
    return "error" if fact.refuses and fact.certainty in _FIRM else "warning"
