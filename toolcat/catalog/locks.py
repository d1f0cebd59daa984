"""A source's lock: the tools that `sync` last read from it. They join the catalog's own."""

from collections.abc import Callable

from toolcat.catalog.format import unusable_parts
from toolcat.catalog.merge import FROM_SOURCES, Merged
from toolcat.catalog.sources import Source
from toolcat.findings import Location, Violation
from toolcat.source.document import Document, Position
from toolcat.util.data import JsonObject, as_object, without
from toolcat.util.errors import UsageError
from toolcat.util.wording import code

LOCK_FORMAT = 1
UPSTREAM = "x-upstream"  # In a locked tool: its `name` upstream where that differs, and what it is `defined_in`.

_OWN_KEYS = ("format", "settings", "skipped")
_SYNC = "run `toolcat sync`, and commit the lock"


def contents(lock: Document) -> JsonObject:
    """Its tools and shared schemas, in the catalog's format."""
    return without(as_object(lock.data), *_OWN_KEYS)


def skipped_in(lock: Document) -> JsonObject:
    """Why each of these could not become a tool."""
    return as_object(as_object(lock.data).get("skipped"))


def is_newer(lock: Document) -> bool:
    version = as_object(lock.data).get("format")
    return type(version) is int and version > LOCK_FORMAT


def damage(lock: Document) -> Violation | None:
    """Why it cannot be used, whatever settings it was made for. The label is the bare cause."""

    def damaged(cause: str, location: Location) -> Violation:
        return Violation("this lock is damaged", location, _SYNC, label=cause)

    if lock.error:
        return damaged(lock.error.message, Position(lock, lock.error.offset))
    if is_newer(lock):
        message = f"this lock has format {lock.data['format']}; this toolcat reads up to {LOCK_FORMAT}"
        return Violation(message, lock.position(("format",)), "upgrade toolcat")
    for key, again, _ in lock.repeats:
        return damaged(f"{code(key)} stands twice", Position(lock, again))
    data = contents(lock)
    if as_object(lock.data).get("format") != LOCK_FORMAT or not data.get("tools") or data.keys() - {"schemas", "tools"}:
        return damaged("it is not as `toolcat sync` writes it", Position(lock, 0))
    for unusable in unusable_parts(lock, data):
        return damaged(
            f"in {code(unusable.path[1])}, {unusable.violation.message}"
            if unusable.path[1:]
            else unusable.violation.message,
            unusable.violation.location,
        )
    return None


def read_locks(sources: dict[str, Source], read: Callable[[str], Document], merged: Merged) -> dict[str, Document]:
    """By source. One that cannot be used is left out, and reported in `merged`."""
    locks = {}
    for name, source in sources.items():
        file, declaration = code(source.lock_file, 300), ("sources", name)
        try:
            lock = read(source.lock_file)
        except UsageError:
            violation: Violation | None = Violation(
                f"the source {code(name)} has no lock at {file}", declaration, _SYNC
            )
        else:
            violation = damage(lock)
            if not violation and lock.data.get("settings") != source.fingerprint:
                violation = Violation(f"{file} was made for other settings than these", declaration, _SYNC)
        if violation:
            merged.violations["stale-lock"].append(violation)
            merged.partial.update(FROM_SOURCES)
        else:
            locks[name] = lock
    return locks
