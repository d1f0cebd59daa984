"""The messages of a request to Anthropic."""

from collections.abc import Iterator

from toolcat.findings import Severity, Violation
from toolcat.providers.payload import Payload
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_text, dig
from toolcat.util.wording import code

Block = tuple[KeyPath, JsonObject]

_NESTING_KEYS = ("content", "tool_references", "tool", "tool_changes")


def faults(payload: Payload) -> Iterator[Violation]:
    messages = as_list(payload.body.get("messages"))
    blocks = [block for index, message in enumerate(messages) for block in _blocks(message, ("messages", index))]
    # A thread keeps its tools, earlier messages and container on the server.
    if dig(payload.body, "thread", "type") != "continue":
        yield from _references(payload, blocks)
        yield from _container(payload, messages)


def _blocks(value: Json, path: KeyPath) -> Iterator[Block]:
    """However deep they lie. A call's `input` is the user's data, and holds none."""
    if type(value) is list:
        for index, item in enumerate(value):
            yield from _blocks(item, (*path, index))
    elif type(value) is dict:
        yield path, value
        for key in _NESTING_KEYS:
            if type(value.get(key)) in (list, dict):
                yield from _blocks(value[key], (*path, key))


def _references(payload: Payload, blocks: list[Block]) -> Iterator[Violation]:
    found = [(path, block) for path, block in blocks if block.get("type") == "tool_reference"]
    references = [(path, as_text(block.get("tool_name") or block.get("name"))) for path, block in found]
    known = {entry.name for entry in payload.entries} if references else set()
    if all(known):  # A toolset's members are not listed.
        for path, name in references:
            if name not in known:
                message = f"a message refers to {code(name)}, which is not among the tools"
                # Only a search result's is known to be rejected, and not that of a tool's addition or removal.
                level: Severity = "warning" if path[-1] == "tool" else "error"
                yield Violation(message, path, "go on sending that tool, deferred if you like", severity=level)
    if not payload.defers or any(block.get("type") == "compaction" for _, block in blocks):
        return
    unloaded = {each.name for each in payload.functions if each.deferred} - {name for _, name in references}
    for path, block in blocks:
        if block.get("type") == "tool_use" and (name := as_text(block.get("name"))) in unloaded:
            unloaded.remove(name)
            yield Violation(
                f"{code(name)} is deferred and was called, but the search result that loaded it is not sent back",
                path,
                "send the assistant's content back whole, or the model must search for the tool again",
                severity="warning",
            )


def _container(payload: Payload, messages: list[Json]) -> Iterator[Violation]:
    """A script waits in its container for the results of the last turn's calls."""
    container = payload.body.get("container")
    if as_text(container) or dig(container, "id"):
        return
    turn = next(
        (index for index in reversed(range(len(messages))) if dig(messages[index], "role") == "assistant"), None
    )
    if turn is None:
        return
    for index, block in enumerate(as_list(dig(messages[turn], "content"))):
        if dig(block, "type") == "tool_use" and dig(block, "caller", "type") not in (None, "direct"):
            yield Violation(
                f"a script waits for the result of {code(block.get('name'))}, and the request has no `container`",
                ("messages", turn, "content", index, "caller"),
                "send `container` with the id from the response that made this call",
                subject="container",
            )
            return
