"""The result cache: hits, and identical calls in flight that run once, across threads and tasks."""

import copy
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from toolcat.runtime.manifest import CachePolicy
from toolcat.runtime.stores import Store

T = TypeVar("T")
Outcome = Literal["hits", "misses", "skips"]

_ABANDONED = object()  # The call that others waited for was cancelled; one of them takes over.


class Read(Struct, frozen=True):
    tool: str
    key: bytes
    counters: Sequence[str]
    policy: CachePolicy


class _Flight(Future[Any]):
    """Its result is a function that gives each waiter a copy of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.thread = threading.get_ident()
        self.set_running_or_notify_cancel()  # So that no waiter can cancel it for the rest.


class ResultCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._flights: dict[object, _Flight] = {}
        self._writes = 0
        self._counts = Counter[tuple[str, Outcome]]()

    def count(self, tool: str, outcome: Outcome) -> None:
        with self._lock:
            self._counts[tool, outcome] += 1

    def counts(self, tool: str) -> dict[str, int]:
        return {outcome: self._counts[tool, outcome] for outcome in ("hits", "misses", "skips")}

    def read(self, read: Read, run: Callable[[], Any]) -> Any:
        while True:
            stored, stamp = self._store.lookup(read.key, read.counters)
            if stored is not None:
                return self._hit(read, stored)
            name, flight, is_mine = self._join(read, stamp)
            if is_mine:
                with self._leading(name, flight):
                    stored, stamp = self._store.lookup(read.key, read.counters)  # One may have just landed.
                    if stored is not None:
                        return self._hit(read, stored)
                    self.count(read.tool, "misses")
                    return self._land(read, stamp, run(), flight)
            if flight.thread == threading.get_ident():  # Waiting would block the very thread that runs it.
                self.count(read.tool, "misses")
                return run()
            if (shared := flight.result()) is not _ABANDONED:
                self.count(read.tool, "hits")
                return shared()

    async def aread(self, read: Read, run: Callable[[], Awaitable[Any]]) -> Any:
        import asyncio

        while True:
            stored, stamp = await self._off_loop(self._store.lookup, read.key, read.counters)
            if stored is not None:
                return self._hit(read, stored)
            name, flight, is_mine = self._join(read, stamp)
            if is_mine:
                with self._leading(name, flight):
                    stored, stamp = await self._off_loop(self._store.lookup, read.key, read.counters)
                    if stored is not None:
                        return self._hit(read, stored)
                    self.count(read.tool, "misses")
                    return await self._off_loop(self._land, read, stamp, await run(), flight)
            if (shared := await asyncio.wrap_future(flight)) is not _ABANDONED:
                self.count(read.tool, "hits")
                return shared()

    def invalidate(self, counters: Sequence[str]) -> None:
        if counters:
            self._store.bump(counters)
            with self._lock:
                self._writes += 1

    async def ainvalidate(self, counters: Sequence[str]) -> None:
        if counters:
            await self._off_loop(self.invalidate, counters)

    async def _off_loop(self, function: Callable[..., T], *arguments: Any) -> T:
        """Use the store without blocking the event loop. Cancelling does not stop the operation."""
        import asyncio

        if not self._store.is_remote:
            return function(*arguments)
        return await asyncio.shield(asyncio.to_thread(function, *arguments))

    def _hit(self, read: Read, stored: bytes) -> Any:
        self.count(read.tool, "hits")
        return msgspec.json.decode(stored)

    def _join(self, read: Read, stamp: bytes | None) -> tuple[object, _Flight, bool]:
        """A read that starts after a write never joins one that started before it."""
        new = _Flight()
        with self._lock:
            name = read.key, stamp or self._writes
            flight = self._flights.setdefault(name, new)
        return name, flight, flight is new

    @contextmanager
    def _leading(self, name: object, flight: _Flight) -> Iterator[None]:
        failure = None
        try:
            yield
        except Exception as error:
            failure = error
            raise
        finally:
            with self._lock:
                del self._flights[name]
                if not flight.done():
                    flight.set_exception(failure) if failure else flight.set_result(_ABANDONED)

    def _land(self, read: Read, stamp: bytes | None, result: Any, flight: _Flight) -> Any:
        value = _as_json(result)
        is_failure = isinstance(result, dict) and bool(result.get("isError") or result.get("is_error"))
        if value is None or stamp is None or is_failure or len(value) > read.policy.max_bytes:
            self.count(read.tool, "skips")
        else:
            self._store.save(read.key, stamp, value, read.policy.ttl_seconds)
        with self._lock:
            if not flight.done():
                flight.set_result(_sharer(result, value))
        return result


def _as_json(result: Any) -> bytes | None:
    """None unless the result comes back from JSON as it went in."""
    try:
        value = msgspec.json.encode(result)
        return value if msgspec.json.decode(value) == result else None
    except (TypeError, ValueError, RecursionError):
        return None


def _sharer(result: Any, value: bytes | None) -> object:
    if value is not None:
        return lambda: msgspec.json.decode(value)
    try:
        snapshot = copy.deepcopy(result)
    except (TypeError, copy.Error, RecursionError):
        return _ABANDONED
    return lambda: copy.deepcopy(snapshot)
