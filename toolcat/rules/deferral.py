"""Deferred loading: when it pays, and when it breaks."""

from collections.abc import Iterator

import msgspec

from toolcat.compiler.compile import Compiled
from toolcat.findings import Violation
from toolcat.providers.payload import Function, Payload
from toolcat.providers.plan import MOST_LOADED_TOOLS, can_defer
from toolcat.rules.ruleset import also, rule
from toolcat.tokens import LARGE_GROUP_TOKENS
from toolcat.util.data import KeyPath, canonical
from toolcat.util.wording import code, plural

_SURELY_WORTH_DEFERRING, _SURELY_WORTH_DEFERRING_BYTES = 100, 12_000
_FEWEST_BYTES_A_TOKEN = 2


@rule("target", "warning")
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
    if loaded <= MOST_LOADED_TOOLS or target.profile.api == "mcp":
        return
    if not can_defer(target):
        help = "this model or API cannot defer; give the target fewer `groups`"
    elif target.defer == "never":
        help = "set `defer: auto`, or give the target fewer `groups`"
    elif target.cache in ("5m", "1h"):
        help = "the cache marker keeps them loaded; use `cache: auto` to defer, or give the target fewer `groups`"
    else:
        help = "defer more of them, or give the target fewer `groups`"
    message = f"{code(target.name)} loads {loaded:,} tools up front; providers advise at most {MOST_LOADED_TOOLS}"
    yield Violation(message, target.at(), help, severity=None if can_defer(target) else "info")


@also("request", too_many_loaded_tools)
def _in_a_request(payload: Payload) -> Iterator[Violation]:
    if (loaded := len(payload.loaded)) > MOST_LOADED_TOOLS and payload.profile.api != "mcp":
        message = f"{loaded:,} tools are loaded up front; providers advise at most {MOST_LOADED_TOOLS}"
        could = payload.profile.tool_search == "yes"
        help = "defer most of them, and add tool search" if could else "send only those that this request needs"
        yield Violation(message, payload.tools_path, help, severity=None if could else "info")


@rule("payload", "warning")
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


@rule("target", "warning")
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


@also("request", oversized_deferred_group)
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


@rule("payload", "error")
def broken_deferral(payload: Payload) -> Iterator[Violation]:
    """Deferred tools and tool search do not fit together.

    Deferred tools need a search tool, a hosted search needs something deferred, and something must stay
    loaded. Which of these an API rejects, and which only leave tools unseen, sets the level.

    Bad, with `--api openai-responses`:

        [{"type": "function", "name": "ping", "strict": false, "defer_loading": true}]

    Good, with `--api openai-responses`:

        [{"type": "function", "name": "ping", "strict": false, "defer_loading": true}, {"type": "tool_search"}]
    """
    for kind, message, location, help in _mismatches(payload):
        if level := payload.profile.conflicts.get(kind):
            # Whether a namespace with nothing deferred satisfies the search is disputed.
            is_disputed = kind == "search-without-deferred" and payload.namespaces
            yield Violation(message, location, help, severity="warning" if is_disputed else level)


def _mismatches(payload: Payload) -> Iterator[tuple[str, str, KeyPath, str]]:
    deferred = [entry for entry in payload.entries if entry.deferred]
    searches = payload.with_role("search")
    if deferred and not searches:
        message = f"{code(deferred[0].title)} is deferred, but no tool search is there to find it"
        yield "deferred-without-search", message, deferred[0].at("defer_loading"), "add the API's tool search"
    if deferred and len(deferred) == len(payload.entries):
        yield ("all-deferred", "every tool is deferred", deferred[0].at("defer_loading"), "keep the search tool loaded")
    if searches[1:]:
        yield "repeated-search", "there are two tool searches", searches[1].path, "keep one"
    for search in searches:
        if search.deferred:
            yield ("deferred-search", "the search tool is deferred", search.at("defer_loading"), "keep it loaded")
        if search.fields.get("execution") == "client":
            for kind, key in (("client-search-undescribed", "description"), ("client-search-unnamed", "name")):
                if not search.fields.get(key):
                    yield kind, f"a search that the client runs lacks `{key}`", search.path, f"add `{key}`"
            if deferred:
                message = "tools are deferred beside a search that the client runs"
                yield "deferred-with-client-search", message, search.path, "use the server's search"
            continue
        if not deferred:
            yield ("search-without-deferred", "nothing is deferred for this search", search.path, "remove it, or defer")
        for key in ("name", "description", "parameters"):
            if search.fields.get(key):
                yield ("server-search-described", f"the server's search takes no `{key}`", search.at(key), "remove it")
    for function in payload.loaded:
        if function.fields.get("short_description"):
            message = f"{code(function.name)} has a `short_description`, but is not deferred"
            yield ("summary-not-deferred", message, function.at("short_description"), "remove it, or defer the tool")
