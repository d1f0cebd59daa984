"""Slow results, kept on disk by a hash of their input. Losing the file costs only time."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import msgspec

from toolcat.util.cache import is_bypassed, read_entry, write_entry
from toolcat.util.data import digest

_MOST_ENTRIES = 100_000

_unsaved: set["Memo"] = set()


class Memo:
    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def _values(self) -> dict[str, float]:
        try:
            return msgspec.json.decode(read_entry(self._name) or b"{}", type=dict[str, float])
        except ValueError:
            return {}

    def get(self, key: str, compute: Callable[[], float]) -> float:
        if is_bypassed():
            return compute()
        name = digest(key.encode())
        if (value := self._values.get(name)) is None:
            value = self._values[name] = compute()
            _unsaved.add(self)
        return value

    def save(self) -> None:
        write_entry(self._name, msgspec.json.encode(dict(list(self._values.items())[-_MOST_ENTRIES:])))


def save_memos() -> None:
    """For the end of a command or an API call, so that nothing below those writes to the disk."""
    while _unsaved:
        _unsaved.pop().save()


def release_of(package: str) -> str:
    """Something that changes when an installed package does, without importing it."""
    from importlib.util import find_spec

    spec = find_spec(package)
    return str(Path(spec.origin).stat().st_mtime_ns) if spec and spec.origin else ""
