"""Deferred loading: when it pays, and when it breaks."""

from collections.abc import Iterator

import msgspec

from toolcat.compiler.compile import Compiled
from toolcat.compiler.deferral import MOST_LOADED_TOOLS, Obstacle, can_defer, obstacle
from toolcat.facts.profiles import Conflict
from toolcat.findings import Violation
from toolcat.providers.payload import Entry, Function, Payload
from toolcat.rules.conflicts import Clash, minded
from toolcat.rules.gists import Share
from toolcat.rules.ruleset import RuleSet
from toolcat.tokens import LARGE_GROUP_TOKENS
from toolcat.util.data import KeyPath, canonical, digest
from toolcat.util.wording import code, plural

rules = RuleSet()

_SURELY_WORTH_DEFERRING, _SURELY_WORTH_DEFERRING_BYTES = 100, 12_000
_FEWEST_BYTES_A_TOKEN = 2
_TO_LOAD_FEWER: dict[Obstacle | None, str] = {
    "unsupported": "this model or API cannot defer; give the target fewer `groups`",
    "never": "set `defer: auto`, or give the target fewer `groups`",
    "marker": "the cache marker keeps them loaded; use `cache: auto` to defer, or give the target fewer `groups`",
    None: "defer more of them, or give the target fewer `groups`",
}


@rules.target.rule("warning")
def too_many_loaded_tools(compiled: Compiled) -> Iterator[Violation]:
    """More than 20 tools are loaded up front.

    Each is billed on every request, and a model chooses less well among many. This is info on a target that
    cannot defer.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, defer: never}
        tools:
          get_record: {effect: read}
          # ...and 24 more tools

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, defer: auto}
        tools:
          get_record: {effect: read}
          # ...and 24 more tools
    """
    target, loaded = compiled.target, len(compiled.payload.loaded)
    if loaded <= MOST_LOADED_TOOLS or target.profile.is_listing:
        return
    help = _TO_LOAD_FEWER[obstacle(target)]
    message = f"{code(target.name)} loads {loaded:,} tools up front; providers advise at most {MOST_LOADED_TOOLS}"
    yield Violation(message, target.at(), help, severity=None if can_defer(target) else "info")


@rules.request.also(too_many_loaded_tools)
def _in_a_request(payload: Payload) -> Iterator[Violation]:
    if (loaded := len(payload.loaded)) > MOST_LOADED_TOOLS and not payload.profile.is_listing:
        message = f"{loaded:,} tools are loaded up front; providers advise at most {MOST_LOADED_TOOLS}"
        could = payload.profile.tool_search == "yes"
        help = "defer most of them, and add tool search" if could else "send only those that this request needs"
        yield Violation(message, payload.tools_path, help, severity=None if could else "info")


@rules.payload.rule("warning")
def needless_deferral(payload: Payload) -> Iterator[Violation]:
    """Tool search costs more than deferring saves.

    The search tool is billed on every request, and each search is one more step.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, defer: always}
        tools:
          ping: {description: Check the line.}

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, defer: auto}
        tools:
          ping: {description: Check the line.}
    """
    search = [entry for entry in payload.with_role("search") if entry.fields.get("execution") != "client"]
    deferred = len(payload.functions) - len(payload.loaded) if search else 0
    if not 0 < deferred < _SURELY_WORTH_DEFERRING or any(e.deferred or "mcp" in e.kind for e in payload.builtins):
        return
    if len(canonical([f.fields for f in payload.functions if f.deferred])) > _SURELY_WORTH_DEFERRING_BYTES:
        return
    from toolcat.tokens.bounds import estimate

    count = estimate(payload)
    if count.tool_tokens > count.flat_tool_tokens:
        yield Violation(
            f"deferring {plural(deferred, 'tool')} costs more than it saves: about {count.tool_tokens:,} tokens "
            f"up front, against {count.flat_tool_tokens:,} with all loaded",
            search[0].path,
            "load them up front" + (": set `defer: never`" if payload.target else ", and remove the search"),
        )


def _unless_surely_worth_it(groups: list[tuple[int, str]]) -> list[tuple[int, str]] | None:
    return None if sum(size for size, _ in groups) > _SURELY_WORTH_DEFERRING_BYTES else groups


@rules.gist(_unless_surely_worth_it)
def _what_deferring_saves(share: Share) -> tuple[int, str] | None:
    if not 0 < share.compiled.plan.extent.deferred < _SURELY_WORTH_DEFERRING:
        return None
    size = sum(len(canonical(function.fields)) for function in share.functions if function.deferred)
    return size, digest([share.group.description, *(function.fields for function in share.functions)])


@rules.target.rule("warning", local=True)
def oversized_deferred_group(compiled: Compiled) -> Iterator[Violation]:
    """The deferred tools of one group come to more than 20,000 tokens.

    Deferring only puts the cost off. What is loaded is billed outside the cached prefix, and stays in the
    context for the rest of the conversation. The size is an estimate; `toolcat tokens` counts and prices it.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5}
        groups:
          records: {description: Look up records., tools: [get_record]}
        tools:
          get_record: {effect: read}
          # ...and 400 more tools in this group

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5}
        groups:
          records: {description: Look up records., tools: [get_record]}
        tools:
          get_record: {effect: read}
          # ...and 24 more tools in this group
    """
    if not compiled.plan.defers:
        return
    members: dict[str | None, list[Function]] = {}
    for function in compiled.payload.functions:
        if function.deferred and function.name in compiled.planned:
            members.setdefault(compiled.planned[function.name].group, []).append(function)
    for group in compiled.plan.groups:
        yield from _oversized(compiled.payload, group.name, members.get(group.name, []), ("groups", group.name))


@rules.request.also(oversized_deferred_group)
def _in_a_namespace(payload: Payload) -> Iterator[Violation]:
    members: dict[str | None, list[Function]] = {}
    for function in payload.functions:
        if function.deferred:
            members.setdefault(function.namespace, []).append(function)
    for namespace in payload.namespaces:
        yield from _oversized(payload, namespace.name, members.get(namespace.name, []), namespace.at("name"))


def _oversized(payload: Payload, group: str, deferred: list[Function], location: KeyPath) -> Iterator[Violation]:
    if len(msgspec.json.encode([f.fields for f in deferred])) < LARGE_GROUP_TOKENS * _FEWEST_BYTES_A_TOKEN:
        return
    from toolcat.tokens.bounds import estimate_loading

    if (tokens := estimate_loading(payload, deferred)) > LARGE_GROUP_TOKENS:
        loads = "loads them all to use one" if payload.namespaces else "loads those that a search finds"
        yield Violation(
            f"the deferred tools of {code(group)} come to more than {LARGE_GROUP_TOKENS:,} tokens",
            location,
            "trim its largest tools, or split it; `toolcat tokens` prices loading it",
            because=f"{loads}: roughly {round(tokens, -3):,} tokens for the group",
        )


@rules.payload.rule("error")
def broken_deferral(payload: Payload) -> Iterator[Violation]:
    """Deferred tools and tool search do not fit together.

    Deferred tools need a search tool, a hosted search needs something deferred, and something must stay
    loaded. Which of these an API rejects, and which only leave tools unseen, sets the level.

    Bad, with `--api openai-responses`:

        [{"type": "function", "name": "ping", "strict": false, "defer_loading": true}]

    Good, with `--api openai-responses`:

        [{"type": "function", "name": "ping", "strict": false, "defer_loading": true}, {"type": "tool_search"}]
    """
    yield from minded(payload, _deferred_tool_clashes(payload))
    yield from minded(payload, _search_clashes(payload))


def _deferred_tool_clashes(payload: Payload) -> Iterator[Clash]:
    deferred = [entry for entry in payload.entries if entry.deferred]
    if deferred and not payload.with_role("search"):
        message = f"{code(deferred[0].title)} is deferred, but no tool search is there to find it"
        yield Clash("deferred-without-search", message, deferred[0].at("defer_loading"), "add the API's tool search")
    if deferred and len(deferred) == len(payload.entries):
        yield Clash(
            "all-deferred", "every tool is deferred", deferred[0].at("defer_loading"), "keep the search tool loaded"
        )
    for function in payload.loaded:
        if function.fields.get("short_description"):
            message = f"{code(function.name)} has a `short_description`, but is not deferred"
            yield Clash(
                "summary-not-deferred", message, function.at("short_description"), "remove it, or defer the tool"
            )


def _search_clashes(payload: Payload) -> Iterator[Clash]:
    searches = payload.with_role("search")
    if len(searches) > 1:
        yield Clash("repeated-search", "there are two tool searches", searches[1].path, "keep one")
    for search in searches:
        if search.deferred:
            yield Clash("deferred-search", "the search tool is deferred", search.at("defer_loading"), "keep it loaded")
        is_clients = search.fields.get("execution") == "client"
        yield from _client_search_clashes(payload, search) if is_clients else _server_search_clashes(payload, search)


def _client_search_clashes(payload: Payload, search: Entry) -> Iterator[Clash]:
    needs: dict[Conflict, str] = {"client-search-undescribed": "description", "client-search-unnamed": "name"}
    for conflict, key in needs.items():
        if not search.fields.get(key):
            yield Clash(conflict, f"a search that the client runs lacks `{key}`", search.path, f"add `{key}`")
    if any(entry.deferred for entry in payload.entries):
        message = "tools are deferred beside a search that the client runs"
        yield Clash("deferred-with-client-search", message, search.path, "use the server's search")


def _server_search_clashes(payload: Payload, search: Entry) -> Iterator[Clash]:
    if not any(entry.deferred for entry in payload.entries):
        # Whether a namespace with nothing deferred satisfies the search is disputed.
        message, help = "nothing is deferred for this search", "remove it, or defer"
        yield Clash("search-without-deferred", message, search.path, help, is_disputed=bool(payload.namespaces))
    for key in ("name", "description", "parameters"):
        if search.fields.get(key):
            yield Clash("server-search-described", f"the server's search takes no `{key}`", search.at(key), "remove it")
