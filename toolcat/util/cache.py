"""The user's cache folder. Whatever goes wrong with it costs only time."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

_MOST_FILES, _MOST_BYTES = 64, 128 << 20
_CHECKSUM_BYTES = 4

_is_bypassed = False


@contextmanager
def bypassed() -> Iterator[None]:
    """Nothing is read from the folder, or written to it."""
    global _is_bypassed
    _is_bypassed = True
    try:
        yield
    finally:
        _is_bypassed = False


def is_bypassed() -> bool:
    return _is_bypassed


def read_entry(name: str) -> bytes | None:
    """None if it is missing or damaged."""
    if _is_bypassed:
        return None
    with suppress(OSError, RuntimeError):
        stored = (_folder() / f"{name}.entry").read_bytes()
        content = stored[_CHECKSUM_BYTES:]
        return content if stored[:_CHECKSUM_BYTES] == _checksum(content) else None
    return None


def write_entry(name: str, content: bytes) -> None:
    """A reader meets the old entry or the new one, whole."""
    if _is_bypassed:
        return
    with suppress(OSError, RuntimeError):  # The latter where there is no home folder.
        folder = _folder()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        staged = folder / f"{name}.{os.getpid()}.entry"
        try:
            staged.write_bytes(_checksum(content) + content)
            staged.replace(folder / f"{name}.entry")
        finally:
            staged.unlink(missing_ok=True)
        _prune(folder)


def _checksum(content: bytes) -> bytes:
    return crc32(content).to_bytes(_CHECKSUM_BYTES)


def _prune(folder: Path) -> None:
    """Keep the entries that were written last. The folder may be the user's choice, and hold other files."""
    entries = [(each.stat(), each.path) for each in os.scandir(folder) if each.name.endswith(".entry")]
    size = 0
    for count, (status, path) in enumerate(sorted(entries, key=lambda entry: -entry[0].st_mtime_ns), 1):
        size += status.st_size
        if count > 1 and (count > _MOST_FILES or size > _MOST_BYTES):
            Path(path).unlink(missing_ok=True)


def _folder() -> Path:
    """platformdirs gives the same, but importing it would take a twentieth of a run."""
    if chosen := os.environ.get("TOOLCAT_CACHE_DIR"):
        return Path(chosen)
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home(), "toolcat", "Cache")
    usual = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return Path(os.environ.get("XDG_CACHE_HOME") or usual, "toolcat")
