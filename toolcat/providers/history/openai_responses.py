"""The input items of a request to OpenAI's Responses API."""

from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_text, dig
from toolcat.util.wording import code, names

Item = tuple[KeyPath, JsonObject]
Name = tuple[str | None, str]  # A tool's namespace, and its own name.

_STATE_KEYS = ("previous_response_id", "conversation")
_SEND_EVERYTHING = "send the whole conversation in `input`"


def faults(payload: Payload) -> Iterator[Violation]:
    yield from _state(payload)
    listed = enumerate(as_list(payload.body.get("input")))
    items: list[Item] = [(("input", index), item) for index, item in listed if type(item) is dict]
    calls = [(path, item) for path, item in items if item.get("type") in ("function_call", "custom_tool_call")]
    searches = [(path, item) for path, item in items if item.get("type") == "tool_search_output"]
    if not payload.is_legible or not (searches or (calls and (payload.namespaces or payload.defers))):
        return
    loaded = {name for path, item in searches for _, name in _found(path, item)}
    sent = {(each.namespace, each.name): each.deferred for each in payload.functions} | _custom_tools(payload)
    yield from _lost_namespaces(calls, {*sent, *loaded})
    yield from _stale_results(payload, searches, sent)
    # Otherwise the search may be among what the server keeps.
    is_whole = all(item.get("type") not in ("item_reference", "compaction") for _, item in items)
    if is_whole and not any(map(payload.body.get, _STATE_KEYS)):
        yield from _lost_searches(calls, {name for name, deferred in sent.items() if deferred}, loaded)


def _custom_tools(payload: Payload) -> dict[Name, bool]:
    namespaces = {namespace.path: namespace.name for namespace in payload.namespaces}
    return {(namespaces.get(each.path[:-2]), each.name): each.deferred for each in payload.builtins if each.name}


def client_loaded(payload: Payload) -> Iterator[tuple[KeyPath, list[Json]]]:
    """The tools that a search of the client's own has put into the input."""
    for index, item in enumerate(as_list(payload.body.get("input"))):
        if dig(item, "type") == "tool_search_output" and item.get("execution") == "client":
            yield ("input", index, "tools"), as_list(item.get("tools"))


def _state(payload: Payload) -> Iterator[Violation]:
    conflicts, body = payload.profile.conflicts, payload.body
    for key in filter(body.get, _STATE_KEYS):
        if level := conflicts.get("previous-response"):
            yield Violation(
                f"`{key}` is set, and this host keeps no responses", (key,), _SEND_EVERYTHING, severity=level
            )
    if body.get("store") is True and (level := conflicts.get("stored-response")):
        message = "`store` is true, and this host keeps no responses"
        yield Violation(message, ("store",), f"set it to false, and {_SEND_EVERYTHING}", severity=level)


def _found(path: KeyPath, output: JsonObject) -> Iterator[tuple[KeyPath, Name]]:
    """The tools in a search's result."""
    for index, tool in enumerate(as_list(output.get("tools"))):
        at, name = (*path, "tools", index), as_text(dig(tool, "name"))
        if dig(tool, "type") in ("function", "custom"):
            yield at, (None, name)
        for inner, member in enumerate(as_list(dig(tool, "tools")) if dig(tool, "type") == "namespace" else []):
            if dig(member, "type") in ("function", "custom"):
                yield (*at, "tools", inner), (name, as_text(member.get("name")))


def _lost_namespaces(calls: list[Item], known: set[Name]) -> Iterator[Violation]:
    for path, call in calls:
        name, given = as_text(call.get("name")), as_text(call.get("namespace")) or None
        if (given, name) in known or (None, name) in known:
            continue
        if not (homes := sorted(namespace for namespace, own in known if own == name and namespace)):
            continue
        help = f"send the item back with its `namespace`, {names(homes, 'or')}"
        if given is None:
            yield Violation(f"a call to {code(name)} has lost its `namespace`", path, help, because="rejects this")
        else:
            message = f"a call to {code(name)} has the namespace {code(given)}, which does not hold it"
            yield Violation(message, (*path, "namespace"), help, severity="warning")


def _stale_results(payload: Payload, searches: list[Item], sent: dict[Name, bool]) -> Iterator[Violation]:
    """A search that the client runs, or one over an MCP server, may find tools that were never sent."""
    if any(entry.kind == "mcp" for entry in payload.builtins):
        return
    for start, output in searches:
        if output.get("execution") == "client":
            continue
        for path, (namespace, name) in _found(start, output):
            if (namespace, name) not in sent:
                message = f"a search result has {code(name)}, which is not among the tools"
                yield Violation(message, path, "go on sending that tool, deferred if you like", severity="warning")


def _lost_searches(calls: list[Item], deferred: set[Name], loaded: set[Name]) -> Iterator[Violation]:
    unloaded = deferred - loaded
    for path, call in calls:
        name = as_text(call.get("name"))
        # A deferred function outside any namespace is called in one of its own name.
        if lost := unloaded & {(as_text(call.get("namespace")), name), (None, name)}:
            unloaded -= lost
            yield Violation(
                f"{code(name)} is deferred and was called, but the search that loaded it is not sent back",
                path,
                "keep the `tool_search_call` and `tool_search_output` items in `input`, or the tool is unloaded",
                severity="warning",
            )
