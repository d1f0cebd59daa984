"""Where cached results are kept.

A result is stored with a stamp: the values that its generation counters had before the handler ran. It is a hit
only while they still have them, so invalidating is raising a counter, and a slow read cannot undo that.
"""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Protocol

from cachetools import TLRUCache

_ENTRY_OVERHEAD_BYTES = 400


class Store(Protocol):
    is_remote: bool  # Whether its methods block.

    def lookup(self, key: bytes, counters: Sequence[str]) -> tuple[bytes | None, bytes | None]:
        """The current value if there is one, and the stamp to store a new one under (None: do not)."""

    def save(self, key: bytes, stamp: bytes, value: bytes, ttl: float) -> None: ...

    def bump(self, counters: Sequence[str]) -> None: ...


class MemoryStore:
    """For one process. Past `max_bytes`, the least recently used results go."""

    is_remote = False

    def __init__(self, max_bytes: int = 64 * 1024 * 1024, *, clock: Callable[[], float] = time.monotonic) -> None:
        self._lock = threading.Lock()
        self._generations: dict[str, int] = {}
        self._entries: TLRUCache[bytes, tuple[bytes, bytes, float, int]] = TLRUCache(
            max_bytes, ttu=lambda _key, entry, now: now + entry[2], timer=clock, getsizeof=lambda entry: entry[3]
        )

    def lookup(self, key: bytes, counters: Sequence[str]) -> tuple[bytes | None, bytes | None]:
        with self._lock:
            # Counters only rise, so their sum changes whenever one does.
            stamp = b"%d" % sum([self._generations.get(counter, 0) for counter in counters])
            try:
                entry = self._entries[key]
            except KeyError:
                return None, stamp
        return entry[1] if entry[0] == stamp else None, stamp

    def save(self, key: bytes, stamp: bytes, value: bytes, ttl: float) -> None:
        size = len(key) + len(value) + _ENTRY_OVERHEAD_BYTES
        with self._lock:
            if size <= self._entries.maxsize:
                self._entries[key] = stamp, value, ttl, size

    def bump(self, counters: Sequence[str]) -> None:
        with self._lock:
            for counter in counters:
                self._generations[counter] = self._generations.get(counter, 0) + 1
