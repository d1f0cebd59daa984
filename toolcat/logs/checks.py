"""Running the rules on one request after another, without repeating a check whose input has not changed.

A check is a pure function of the payload. So each run notes which fields it read, and its violations stand for the
next request with these tools unless one of those fields differs. No rule has to declare what it reads.
"""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from toolcat.findings import Violation
from toolcat.providers.payload import Entry, Payload
from toolcat.providers.recognize import TOOL_LISTS, TURN_KEYS
from toolcat.rules.ruleset import Check, Rule, RuleSet
from toolcat.util.data import compact, without

T = TypeVar("T")

_WHOLE_REQUEST = frozenset(("request", "body"))
_ENTRY_FIELDS = ("entries", "functions", "namespaces", "builtins")
_OTHER_FIELDS = tuple(
    name for name in Payload.__struct_fields__ if name not in (*_WHOLE_REQUEST, *_ENTRY_FIELDS, "memo")
)
_NOT_SETTINGS = (*TURN_KEYS, *(path[0] for path in TOOL_LISTS if len(path) == 1))


class _Watched(Payload, frozen=True, eq=False, kw_only=True):
    reads: set[str]  # A field, so that a copy which a check makes adds to the same set.

    def __getattribute__(self, name: str) -> Any:
        object.__getattribute__(self, "reads").add(name)
        return object.__getattribute__(self, name)


class _Run(Struct, Generic[T], frozen=True):
    reads: set[str]
    results: list[T]


def run_checks(payload: Payload, rules: RuleSet, convert: Callable[[Rule, Violation], T]) -> Iterator[T]:
    """Each violation, converted when it was first found for these tools."""
    runs: dict[Check[Payload], _Run[T]]
    previous, runs = payload.memo.get("checks", (None, {}))
    payload.memo["checks"] = replace(payload, memo={}), runs  # Without a cycle, it is freed with its tools.
    changed = _changed_fields(previous, payload) if previous else set()
    # A rule for any payload, compiled ones too, reads no turns. One for requests may.
    has_same_settings = previous and _settings(previous) == _settings(payload) and "entries" not in changed
    scopes = (
        (rules.payload, changed if has_same_settings else changed | _WHOLE_REQUEST),
        (rules.request, changed | _WHOLE_REQUEST),
    )
    for scope, outdated in scopes:
        for rule, check in scope.checks:
            run = runs.get(check)
            if run is None or not outdated.isdisjoint(run.reads):
                reads, violations = _run(check, payload, run.reads if run else set(), scope is rules.request)
                run = runs[check] = _Run(reads, [convert(rule, violation) for violation in violations])
            yield from run.results


def _run(
    check: Check[Payload], payload: Payload, reads: set[str], sees_turns: bool
) -> tuple[set[str], list[Violation]]:
    if sees_turns and not _WHOLE_REQUEST.isdisjoint(reads):  # It runs every time, and watching would only slow it.
        return reads, list(check(payload))
    watched = _Watched(**asdict(payload), reads=set())
    violations = list(check(watched))
    return watched.reads, violations


def _changed_fields(old: Payload, new: Payload) -> set[str]:
    changed = {name for name in _OTHER_FIELDS if getattr(old, name) != getattr(new, name)}
    if old.entries == new.entries:
        return changed
    if len(old.entries) == len(new.entries) and all(map(_is_same, old.entries, new.entries)):
        return changed
    return changed.union(_ENTRY_FIELDS)


def _is_same(old: Entry, new: Entry) -> bool:
    """A tool that is defined in a turn is read anew with each request."""
    return old is new or (old.path == new.path and compact(old.fields) == compact(new.fields))


def _settings(payload: Payload) -> object:
    return without(payload.body, *_NOT_SETTINGS)
