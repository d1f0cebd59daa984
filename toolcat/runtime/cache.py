"""The result cache: hits, and identical calls in flight that run once, across threads and tasks."""

import copy
import os
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

from msgspec import Struct

from toolcat.runtime.manifest import CachePolicy
from toolcat.runtime.results import is_failure
from toolcat.runtime.stores import Store
from toolcat.runtime.values import Codec

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

T = TypeVar("T")
Outcome: TypeAlias = Literal["hits", "misses", "skips"]
InThread: TypeAlias = Callable[[Callable[[], Any]], Awaitable[Any]]

_MISS = object()
_PATIENCE_SECONDS = 0.25


class Read(Struct, frozen=True):
    tool: str
    key: bytes
    counters: tuple[str, ...]
    policy: CachePolicy
    codec: Codec


class _Flight(futures.Future[Any]):
    """A call that others wait for. Its result is a function that gives each a copy, or `_MISS` to try again."""

    def __init__(self, loop: "AbstractEventLoop | None") -> None:
        super().__init__()
        self.process = os.getpid()  # A forked child inherits the flight, but not the thread that would finish it.
        self.leader = threading.get_ident()
        self.loop, self.has_thread = loop, loop is None
        self.set_running_or_notify_cancel()  # So that no waiter can cancel it for the rest.

    async def in_thread(self, function: Callable[[], Any]) -> Any:
        import asyncio

        def run() -> Any:
            self.has_thread = True
            try:
                return function()
            finally:
                self.has_thread = False

        return await asyncio.to_thread(run)

    def block(self) -> bool:
        """Wait for it, unless it may need this very thread: the event loop's, or the last free one of the pool."""
        if self.leader == threading.get_ident():
            return False
        while not futures.wait([self], _PATIENCE_SECONDS).done:
            if not self.has_thread:
                return False
        return True

    async def wait(self) -> bool:
        """Wait for it, unless the event loop that it runs on has stopped."""
        import asyncio

        waiter = asyncio.wrap_future(self)
        waiter.add_done_callback(lambda done: done.exception())  # The caller takes it from the flight itself.
        while not (await asyncio.wait([waiter], timeout=_PATIENCE_SECONDS))[0]:
            if self.loop and not self.loop.is_running():
                return False
        return True


class ResultCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._flights: dict[tuple[int, bytes, bytes], _Flight] = {}
        self._counts = Counter[tuple[str, Outcome]]()

    def count(self, tool: str, *outcomes: Outcome) -> None:
        with self._lock:
            for outcome in outcomes:
                self._counts[tool, outcome] += 1

    def counts(self, tool: str) -> dict[str, int]:
        return {outcome: self._counts[tool, outcome] for outcome in ("hits", "misses", "skips")}

    def read(self, read: Read, run: Callable[[], Any]) -> Any:
        while True:
            result, stamp = self._lookup(read)
            if result is not _MISS:
                return result
            if stamp is None:
                break
            flight, is_mine = self._join(read, stamp, None)
            if is_mine:
                with self._leading(read, stamp, flight):
                    result, _ = self._lookup(read)  # Another call may have stored the result since the first lookup.
                    if result is not _MISS:
                        return result
                    self.count(read.tool, "misses")
                    return self._land(read, stamp, run(), flight)
            if not flight.block():
                break
            if (share := flight.result()) is not _MISS:
                self.count(read.tool, "hits")
                return share()
        self.count(read.tool, "misses", "skips")
        return run()

    async def aread(self, read: Read, run: Callable[[InThread], Awaitable[Any]]) -> Any:
        import asyncio

        while True:
            result, stamp = await self._off_loop(self._lookup, read)
            if result is not _MISS:
                return result
            if stamp is None:
                break
            flight, is_mine = self._join(read, stamp, asyncio.get_running_loop())
            if is_mine:
                with self._leading(read, stamp, flight):
                    result, _ = await self._off_loop(self._lookup, read)
                    if result is not _MISS:
                        return result
                    self.count(read.tool, "misses")
                    return await self._off_loop(self._land, read, stamp, await run(flight.in_thread), flight)
            if not await flight.wait():
                break
            if (share := flight.result()) is not _MISS:
                self.count(read.tool, "hits")
                return share()
        self.count(read.tool, "misses", "skips")
        return await run(asyncio.to_thread)

    def invalidate(self, counters: tuple[str, ...]) -> None:
        if counters:
            self._store.bump(counters)

    async def ainvalidate(self, counters: tuple[str, ...]) -> None:
        if counters:
            await self._off_loop(self._store.bump, counters)

    async def _off_loop(self, function: Callable[..., T], *arguments: Any) -> T:
        """Use the store without blocking the event loop. Cancelling does not stop the operation."""
        import asyncio

        if not self._store.is_remote:
            return function(*arguments)
        return await asyncio.shield(asyncio.to_thread(function, *arguments))

    def _lookup(self, read: Read) -> tuple[Any, bytes | None]:
        stored, stamp = self._store.lookup(read.key, read.counters)
        if stored is None:
            return _MISS, stamp
        try:
            result = read.codec.decode(stored)
        except (LookupError, ValueError):  # A class that this process does not know yet, or that has changed.
            return _MISS, stamp
        self.count(read.tool, "hits")
        return result, stamp

    def _join(self, read: Read, stamp: bytes, loop: "AbstractEventLoop | None") -> tuple[_Flight, bool]:
        """A read that starts after a write has another stamp, so it never joins one that started before it."""
        new = _Flight(loop)
        with self._lock:
            flight = self._flights.setdefault((new.process, read.key, stamp), new)
        return flight, flight is new

    @contextmanager
    def _leading(self, read: Read, stamp: bytes, flight: _Flight) -> Iterator[None]:
        failure = None
        try:
            yield
        except Exception as error:
            failure = error
            raise
        finally:
            with self._lock:
                del self._flights[flight.process, read.key, stamp]
                if failure is not None and not flight.done():
                    flight.set_exception(failure)
                elif not flight.done():  # It was cancelled, or found a hit. Each waiter starts again.
                    flight.set_result(_MISS)

    def _land(self, read: Read, stamp: bytes, result: Any, flight: _Flight) -> Any:
        value = read.codec.encode(result)
        if value is None or is_failure(result) or len(value) > read.policy.max_bytes:
            self.count(read.tool, "skips")
        else:
            self._store.save(read.key, stamp, value, read.policy.ttl_seconds)
        share = _copier(result) if value is None else lambda: read.codec.decode(value)
        with self._lock:
            if not flight.done():
                flight.set_result(share)
        return result


def _copier(result: Any) -> object:
    try:
        snapshot = copy.deepcopy(result)
    except (TypeError, copy.Error, RecursionError):
        return _MISS
    return lambda: copy.deepcopy(snapshot)
