"""Deciding what a source's lock should hold now, and writing its text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from toolcat.catalog.locks import LOCK_FORMAT, UPSTREAM, contents, damage, is_newer, skipped_in
from toolcat.catalog.sources import Source
from toolcat.diff.change import Change
from toolcat.importer.yaml_writer import section, to_yaml
from toolcat.source.document import Document
from toolcat.source.trees import read_file
from toolcat.source.yaml_reader import read_yaml
from toolcat.sync.upstream import Upstream
from toolcat.util.data import JsonObject, canonical, without
from toolcat.util.errors import UsageError
from toolcat.util.wording import code

_PREAMBLE = "# Written by `toolcat sync`. Commit it, and do not edit it.\n"


class Update(Struct, frozen=True, kw_only=True):
    source: Source
    tools: int
    problem: Literal["missing", "damaged", "other-settings"] | None = None  # With the lock that is there.
    changes: list[Change] = []
    text: bytes | None = None  # None where the lock stays as it is.

    @property
    def has_drifted(self) -> bool:
        return bool(self.problem or self.changes)


def plan_update(source: Source, upstream: Upstream) -> Update:
    new, count = _contents(upstream.tools, upstream.schemas), len(upstream.tools)
    lock = _existing(source)
    if lock is None or damage(lock):
        text = lock_text(source, new, upstream.skipped)
        return Update(source=source, tools=count, problem="damaged" if lock else "missing", text=text)
    old, changes = contents(lock), []
    if canonical(old) != canonical(new):
        from toolcat.sync.drift import drift  # Comparing is slow to import, and seldom needed.

        changes = drift(old, new)
        new = _with_old_spelling(old, new, changes)
    changes += _skipping_changes(skipped_in(lock), upstream.skipped)
    is_for_these = lock.data.get("settings") == source.fingerprint
    is_current = is_for_these and not changes and canonical(old) == canonical(new)
    return Update(
        source=source,
        tools=count,
        problem=None if is_for_these else "other-settings",
        changes=changes,
        text=None if is_current else lock_text(source, new, upstream.skipped),
    )


def _skipping_changes(old: JsonObject, new: dict[str, str]) -> Iterator[Change]:
    """What cannot be read must not come or go unseen. The reasons may vary with a library's version."""
    for name in sorted(old.keys() ^ new.keys()):
        statement = f"it cannot be a tool, and is skipped: {new[name]}" if name in new else "it is no longer skipped"
        yield Change(tool=name, kind="source-changed", statement=statement)


def lock_text(source: Source, held: JsonObject, skipped: dict[str, str]) -> bytes:
    """Raises UsageError for a lock that could not be read back."""
    header = f"{_PREAMBLE}format: {LOCK_FORMAT}\nsettings: {source.fingerprint}\n"
    if skipped:
        header += "\n" + to_yaml({"skipped": dict(sorted(skipped.items()))}, spread=1)
    text = "\n".join([header, *(section(name, dict(sorted(entries.items()))) for name, entries in held.items())])
    if violation := damage(read_yaml(source.lock_file, text.encode())):
        raise UsageError(f"the tools of the source {code(source.name)} do not fit a catalog: {violation.label}")
    return text.encode()


def _contents(tools: JsonObject, schemas: JsonObject) -> JsonObject:
    return {"tools": tools, "schemas": schemas} if schemas else {"tools": tools}


def _existing(source: Source) -> Document | None:
    if not Path(source.lock_file).exists():
        return None
    lock = read_yaml(source.lock_file, read_file(source.lock_file))
    if is_newer(lock):
        raise UsageError(f"{source.lock_file} was written by a newer toolcat; upgrade this one")
    return lock


def _with_old_spelling(old: JsonObject, new: JsonObject, changes: list[Change]) -> JsonObject:
    """A tool that has not drifted keeps its text, so that a review shows no one's library versions."""
    if changes and canonical(old.get("schemas")) != canonical(new.get("schemas")):
        return new
    drifted = {change.tool for change in changes}
    tools = dict(new["tools"])
    for name in tools.keys() & old["tools"].keys() - drifted:
        origin = {key: value for key, value in tools[name].items() if key == UPSTREAM}
        tools[name] = origin | without(old["tools"][name], UPSTREAM)
    return _contents(tools, old.get("schemas", {}))
