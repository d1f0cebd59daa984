"""Generation counters that all of one OS user's processes on a machine share, in a memory-mapped file.

Raising a counter writes a random number to its slot, so writers need no lock. The file holds nothing else.
"""

import getpass
import logging
import mmap
import os
import stat
import struct
import sys
import tempfile
from collections.abc import Callable
from functools import cache, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any
from zlib import crc32

from msgspec import Struct

_log = logging.getLogger("toolcat.runtime")
_SLOTS = 65536
_FILE_BYTES = _SLOTS * 8
_LOST_WRITES = "lost writes"  # A counter that is in every stamp.


class _Mapping(Struct, frozen=True):
    slots: memoryview
    inode: int
    epoch: bytes  # In every stamp, since a file that is made again starts with the old one's first values.


class SharedCounters:
    def __init__(self, path: Path) -> None:
        self._path = os.fspath(path)
        self._mapping: _Mapping | None = None
        self._has_warned = self._has_lost_write = False

    def stamp(self, namespace: str, counters: tuple[str, ...]) -> bytes | None:
        """Changes whenever one of the counters is raised. None while they cannot be shared."""
        mapping = self._current()
        return None if mapping is None else mapping.epoch + _reader(namespace, counters)(mapping.slots)

    def bump(self, namespace: str, counters: tuple[str, ...]) -> None:
        mapping = self._current()
        if mapping is None:
            self._has_lost_write = True
            return
        _raise(mapping, [_slot(namespace, counter) for counter in counters])

    def _current(self) -> _Mapping | None:
        """A cleaner of temporary files may remove the file at any time, and other processes then make a new one."""
        mapping = self._mapping
        try:
            status = os.stat(self._path)  # noqa: PTH116 (this runs on every hit)
            if mapping and status.st_ino == mapping.inode and status.st_size == _FILE_BYTES:
                return mapping
        except OSError:
            pass
        try:
            mapping = self._mapping = _map(Path(self._path))
        except (OSError, ValueError) as error:
            self._warn(error)
            return None
        if self._has_lost_write:
            self._has_lost_write = False
            _raise(mapping, [_slot("", _LOST_WRITES)])
        return mapping

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            _log.warning(
                "calls run uncached, because invalidations cannot be shared with other processes through %s (%s). "
                "Set TOOLCAT_CACHE_DIR to a folder that they can all write, or use Redis",
                self._path,
                error,
            )


def shared_counters() -> SharedCounters:
    return _counters_at(_folder() / "counters")


_counters_at = cache(SharedCounters)


def _folder() -> Path:
    """It does not follow HOME or TMPDIR, which often differ between an application's processes."""
    name = f"toolcat-{getpass.getuser() if sys.platform == 'win32' else os.geteuid()}"
    if chosen := os.environ.get("TOOLCAT_CACHE_DIR"):
        return Path(chosen, name).absolute()
    if sys.platform == "win32":
        return Path(tempfile.gettempdir(), name)
    return Path("/dev/shm" if Path("/dev/shm").is_dir() else "/tmp", name)


def _map(path: Path) -> _Mapping:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32":
        folder = path.parent.lstat()
        if not stat.S_ISDIR(folder.st_mode) or folder.st_uid != os.geteuid() or folder.st_mode & 0o077:
            raise PermissionError("the folder is not private to this user")
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
        file.truncate(_FILE_BYTES)
        if sys.platform == "linux":  # On a full disk this raises, where touching a missing page would kill us.
            os.posix_fallocate(file.fileno(), 0, _FILE_BYTES)
        slots = memoryview(mmap.mmap(file.fileno(), _FILE_BYTES)).cast("Q")
        return _Mapping(slots, os.fstat(file.fileno()).st_ino, os.urandom(8))


def _raise(mapping: _Mapping, slots: list[int]) -> None:
    token = int.from_bytes(os.urandom(8))
    for slot in slots:
        mapping.slots[slot] = token


def _slot(namespace: str, counter: str) -> int:
    return crc32(f"{namespace} {counter}".encode(errors="surrogatepass")) % _SLOTS


@lru_cache(maxsize=4096)
def _reader(namespace: str, counters: tuple[str, ...]) -> Callable[[Any], bytes]:
    slots = [_slot("", _LOST_WRITES), *(_slot(namespace, counter) for counter in counters)]
    read, pack = itemgetter(*slots), struct.Struct(f"{len(slots)}Q").pack
    return lambda mapped: pack(*read(mapped))
