"""Slow results, kept on disk by a hash of their input. Losing the file costs only time."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from toolcat.util.errors import UsageError

_MOST_ENTRIES = 100_000

_unsaved: set["Memo"] = set()


class Memo:
    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def _path(self) -> Path:
        if folder := os.environ.get("TOOLCAT_CACHE_DIR"):
            return Path(folder, f"{self._name}.json")
        from platformdirs import user_cache_path

        return user_cache_path("toolcat") / f"{self._name}.json"

    @cached_property
    def _values(self) -> dict[str, float]:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, float])
        except (OSError, ValueError):
            return {}

    def get(self, key: str, compute: Callable[[], float]) -> float:
        from hashlib import blake2b

        digest = blake2b(key.encode(), digest_size=12).hexdigest()
        if (value := self._values.get(digest)) is None:
            value = self._values[digest] = compute()
            _unsaved.add(self)
        return value

    def save(self) -> None:
        from toolcat.util.files import write_files

        newest = dict(list(self._values.items())[-_MOST_ENTRIES:])
        with suppress(UsageError):
            write_files({self._path: msgspec.json.encode(newest)})


def save_memos() -> None:
    """For the end of a command or an API call, so that nothing below those writes to the disk."""
    while _unsaved:
        _unsaved.pop().save()


def release_of(package: str) -> str:
    """Something that changes when an installed package does, without importing it."""
    from importlib.util import find_spec

    spec = find_spec(package)
    return str(Path(spec.origin).stat().st_mtime_ns) if spec and spec.origin else ""
