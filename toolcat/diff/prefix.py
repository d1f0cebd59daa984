"""The tools in a cached prefix, and the first way in which two lists of them differ."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from operator import is_
from typing import Literal

from msgspec import Struct

from toolcat.providers.payload import Entry, Function, Namespace, Payload
from toolcat.util.data import JsonObject, canonical, compact, without
from toolcat.util.wording import code


class Digest(Struct, frozen=True):
    """Enough of an entry to compare it with another in this process. A log has too many to keep them whole."""

    noun: str
    name: str
    as_sent: int
    with_keys_sorted: int

    @property
    def identity(self) -> tuple[str, str]:
        return self.noun, self.name

    @property
    def title(self) -> str:
        return f"the {self.noun} {code(self.name, 200)}"


class Difference(Struct, frozen=True):
    kind: Literal["membership", "order", "key order", "wording"]
    index: int  # In the new list. It is just past the end if the last tool left.
    reason: str


def is_cached(payload: Payload) -> bool:
    """An API that has markers caches nothing without one."""
    profile = payload.profile
    return bool(payload.markers) if profile.cache_marker != "absent" else profile.auto_cache != "absent"


def cached_entries(payload: Payload) -> list[Entry]:
    """Only Anthropic documents that deferred tools are outside the prefix."""
    entries = [entry for entry in payload.entries if not entry.is_inline]
    if payload.markers and all(marker.on == "tools" for marker in payload.markers):
        entries = entries[: payload.markers[-1].entries_before]
    return [entry for entry in entries if not (entry.deferred and payload.profile.cache_skips_deferred)]


def digests(entries: Iterable[Entry]) -> tuple[Digest, ...]:
    return tuple(map(_digest, entries))


def first_difference_between(old: Sequence[Entry], new: Sequence[Entry]) -> Difference | None:
    """With both lists at hand, a pair that is made of the very same values needs no encoding."""
    changed = (
        index
        for index, (was, now) in enumerate(zip(old, new, strict=False))
        if not _is_shared(was.fields, now.fields) and _digest(was) != _digest(now)
    )
    index = next(changed, min(len(old), len(new)))
    before, after = ({(_noun(entry), entry.title) for entry in side} for side in (old, new))
    was, now = (_digest(side[index]) if index < len(side) else None for side in (old, new))
    return _difference(index, was, now, before, after)


def _is_shared(old: JsonObject, new: JsonObject) -> bool:
    return list(old) == list(new) and all(map(is_, old.values(), new.values()))


def first_difference(old: Sequence[Digest], new: Sequence[Digest]) -> Difference | None:
    before, after = ({each.identity for each in side} for side in (old, new))
    pairs = enumerate(zip_longest(old, new))
    return next((_difference(index, was, now, before, after) for index, (was, now) in pairs if was != now), None)


def _difference(
    index: int, was: Digest | None, now: Digest | None, before: set[tuple[str, str]], after: set[tuple[str, str]]
) -> Difference | None:
    """Between the entries at one place. `before` and `after` hold the identities of all."""
    if was and (now is None or was.identity not in after):
        return Difference("membership", index, f"{was.title} left the prefix")
    if now and (was is None or now.identity not in before):
        return Difference("membership", index, f"{now.title} joined the prefix")
    if was is None or now is None:
        return None
    if was.identity != now.identity:
        reason = f"the tools are in another order: {now.title} stands where {was.title} did"
        return Difference("order", index, reason)
    if was.with_keys_sorted != now.with_keys_sorted:
        return Difference("wording", index, f"{now.title} changed")
    return Difference("key order", index, f"{now.title} has its keys in another order")


def _digest(entry: Entry) -> Digest:
    sent = _sent(entry)
    return Digest(_noun(entry), entry.title, hash(compact(sent)), hash(canonical(sent)))


def _sent(entry: Entry) -> JsonObject:
    """A namespace's members are entries of their own."""
    if isinstance(entry, Namespace):
        return without(entry.fields, "cache_control", "tools")
    return without(entry.fields, "cache_control")


def _noun(entry: Entry) -> str:
    if isinstance(entry, Namespace):
        return "namespace"
    return "tool" if isinstance(entry, Function) else "built-in tool"
