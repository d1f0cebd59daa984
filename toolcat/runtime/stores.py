"""Where cached results are kept.

A result is stored with a stamp: the values that its generation counters had before the handler ran. It is a hit
only while they still have them, so invalidating is raising a counter, and a slow read cannot undo that.
"""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

from cachetools import TLRUCache

from toolcat.runtime.counters import shared_counters

_ENTRY_OVERHEAD_BYTES = 400


class Store(Protocol):
    is_remote: bool  # Whether its methods block.
    namespace: str | None

    def lookup(self, key: bytes, counters: tuple[str, ...]) -> tuple[bytes | None, bytes | None]:
        """The current value if there is one, and the stamp to store a new one under (None: do not)."""

    def save(self, key: bytes, stamp: bytes, value: bytes, ttl: float) -> None: ...

    def bump(self, counters: tuple[str, ...]) -> None: ...


class _Entry(NamedTuple):
    stamp: bytes
    value: bytes
    ttl: float
    size: int


class MemoryStore:
    """Values stay in this process, up to `max_bytes` of the most recently used. Invalidations reach the machine."""

    is_remote = False

    def __init__(
        self,
        max_bytes: int = 64 * 1024 * 1024,
        *,
        namespace: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.namespace = namespace
        self._lock = threading.Lock()
        self._counters = shared_counters()
        self._entries: TLRUCache[bytes, _Entry] = TLRUCache(
            max_bytes, ttu=lambda _key, entry, now: now + entry.ttl, timer=clock, getsizeof=lambda entry: entry.size
        )

    def lookup(self, key: bytes, counters: tuple[str, ...]) -> tuple[bytes | None, bytes | None]:
        stamp = self._counters.stamp(self.namespace or "", counters)
        with self._lock:
            try:
                entry = self._entries[key]
            except KeyError:
                return None, stamp
        return entry.value if entry.stamp == stamp else None, stamp

    def save(self, key: bytes, stamp: bytes, value: bytes, ttl: float) -> None:
        size = len(key) + len(stamp) + len(value) + _ENTRY_OVERHEAD_BYTES
        with self._lock:
            if size <= self._entries.maxsize:
                self._entries[key] = _Entry(stamp, value, ttl, size)

    def bump(self, counters: tuple[str, ...]) -> None:
        self._counters.bump(self.namespace or "", counters)
