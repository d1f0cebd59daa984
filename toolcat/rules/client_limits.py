"""Names, counts and lengths in the MCP clients that load a tool list."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from toolcat.facts.clients import Audience, Fault, Objection
from toolcat.findings import Violation
from toolcat.providers.payload import Function, Payload
from toolcat.rules.gists import Share
from toolcat.rules.objections import Occurrence, folded
from toolcat.rules.ruleset import RuleSet
from toolcat.util.data import dig
from toolcat.util.wording import code

rules = RuleSet()

# Without `server_name`, the longest that VS Code keeps is assumed, and only what fails with the shortest is certain.
_ASSUMED_SERVER, _SHORTEST_SERVER = "s" * 13, "s"
_RESULT_SIZE = "anthropic/maxResultSizeChars"


@rules.payload.rule("warning")
def unportable_name(payload: Payload) -> Iterator[Violation]:
    """An MCP client cuts or refuses a tool's name, or cannot tell two tools apart.

    Clients put the server's name before the tool's, replace odd characters with `_`, and keep 60 to 64 characters.
    Without `server_name`, one of 13 characters is assumed. Letters, digits, `_` and `-` pass everywhere, up to 57
    for both names together.

    Bad:

        targets:
          server: {api: mcp, server_name: apiary}
        tools:
          hives.list: {effect: read}
          hives_list: {effect: read}

    Good:

        targets:
          server: {api: mcp, server_name: apiary}
        tools:
          list_hives: {effect: read}
          list_yards: {effect: read}
    """
    if not payload.profile.is_listing:
        return
    audience = payload.audience
    yield from folded(_long_name(function, payload) for function in payload.functions)
    yield from folded(_changed_name(function, audience) for function in payload.functions)
    yield from folded(_same_names(payload))
    if "_" in (server := audience.server_name or ""):
        clause, location = f"the server's name {code(server)} has `_`", ("server_name",)
        objections = audience.objections("server-underscore")
        yield from folded([Occurrence("server-underscore", "", clause, location, "use `-` instead", objections)])


def _uncertain(objection: Objection) -> Objection:
    return replace(objection, level="warning") if objection.level == "error" else objection


def _with_server(audience: Audience) -> str:
    if audience.server_name:
        return f"with the server's name {code(audience.server_name)}"
    return f"with a server's name of {len(_ASSUMED_SERVER)} characters"


def _or_name_the_server(payload: Payload) -> str:
    if payload.audience.server_name:
        return ", or the server's"
    return f", or give the real {'`server_name`' if payload.target else '`--server-name`'}"


def _long_name(function: Function, payload: Payload) -> Occurrence:
    audience, name = payload.audience, function.name

    def excess(objection: Objection, server: str) -> int:
        return len(objection.client.naming.prefixed(audience.server_name or server, name)) - objection.fact.limit

    over = [each for each in audience.objections("long-name") if excess(each, _ASSUMED_SERVER) > 0]
    most = max((excess(each, _ASSUMED_SERVER) for each in over), default=0)
    clause = f"{code(name)} is too long {_with_server(audience)}"
    help = f"shorten this name by {most}{_or_name_the_server(payload)}"
    objections = tuple(each if excess(each, _SHORTEST_SERVER) > 0 else _uncertain(each) for each in over)
    return Occurrence("long-name", name, clause, function.at("name"), help, objections)


def _changed_name(function: Function, audience: Audience) -> Occurrence:
    name = function.name
    objections = tuple(
        each
        for each in audience.objections("changed-name")
        if each.client.naming.replaces and re.search(each.client.naming.replaces, name)
    )
    clause, help = f"{code(name)} has characters that not every client keeps", "use only letters, digits, `_` and `-`"
    return Occurrence("changed-name", name, clause, function.at("name"), help, objections)


def _same_names(payload: Payload) -> Iterator[Occurrence]:
    audience = payload.audience
    pairs: dict[tuple[Function, str], list[Objection]] = {}
    for objection in audience.objections("same-name"):
        firsts: dict[str, str] = {}
        for function in payload.functions:
            name = function.name
            other = firsts.setdefault(_shown(name, objection, audience.server_name or _ASSUMED_SERVER), name)
            if other != name:
                shortest = audience.server_name or _SHORTEST_SERVER
                is_certain = _shown(name, objection, shortest) == _shown(other, objection, shortest)
                pairs.setdefault((function, other), []).append(objection if is_certain else _uncertain(objection))
    for (function, other), objections in pairs.items():
        clause = f"{code(other)} and {code(function.name)} become one name once they are prefixed, cleaned and cut"
        help = "make them differ in a letter or digit near the start"
        yield Occurrence("same-name", function.name, clause, function.at("name"), help, tuple(objections))


def _shown(name: str, objection: Objection, server: str) -> str:
    """The name as the client's model gets it."""
    naming, length = objection.client.naming, objection.client.faults.get("long-name")
    prefixed = naming.prefixed(server, name)
    return naming.cut(prefixed, length.limit) if length else prefixed


@rules.payload.rule("warning")
def client_limit_exceeded(payload: Payload) -> Iterator[Violation]:
    """An MCP server has more tools, or a longer description, than a client keeps.

    A client's limit on tools is shared by all its servers. Claude Code cuts a description at 2,048 characters.

    Bad:

        targets:
          server: {api: mcp, clients: [vscode]}
        tools:
          get_record: {effect: read}
          # ...and 128 more tools

    Good:

        targets:
          server: {api: mcp, clients: [vscode]}
        tools:
          get_record: {effect: read}
          # ...and 127 more tools
    """
    if payload.profile.is_listing:
        yield from folded(_over_limits(payload))


@rules.gist()
def _long_descriptions(share: Share) -> list[int] | None:
    target = share.compiled.target
    if not target.profile.is_listing or not (objections := target.audience.objections("long-description")):
        return None
    limit = min(each.fact.limit for each in objections)
    return [len(each.description) if len(each.description) > limit else 0 for each in share.functions]


def _over_limits(payload: Payload) -> Iterator[Occurrence]:
    def over(fault: Fault, value: float) -> tuple[Objection, ...]:
        return tuple(each for each in payload.audience.objections(fault) if value > each.fact.limit)

    count = len(payload.functions)
    help = "give the target fewer `groups`" if payload.target else "list fewer, or split the server"
    yield Occurrence(
        "many-tools", "", f"there are {count:,} tools", payload.tools_path, help, over("many-tools", count)
    )
    for function in payload.functions:
        name, length = function.name, len(function.description)
        if objections := over("long-description", length):
            clause = f"the description of {code(name)} is {length:,} characters long"
            help = "shorten it, and put what matters first"
            yield Occurrence("long-description", name, clause, function.at("description"), help, objections)
        size = dig(function.fields, "_meta", _RESULT_SIZE)
        if type(size) in (int, float):
            clause, location = f"{code(name)} asks for results of {size:,} characters", ("_meta", _RESULT_SIZE)
            objections = over("large-result-size", size)
            yield Occurrence("large-result-size", name, clause, function.at(*location), "lower it", objections)
