"""What finished in turns that then failed, so that a retry repeats no write."""

import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeAlias

from cachetools import LRUCache

from toolcat.runtime.apis.turns import Body
from toolcat.runtime.errors import ToolboxError
from toolcat.runtime.results import Output
from toolcat.runtime.routing import Routed
from toolcat.runtime.tasks import uncancelled

if TYPE_CHECKING:
    from asyncio import Future

# The outcome of a call that ran. A result that cannot be sent must not make a retry run the call again.
Outcome: TypeAlias = Output | ToolboxError

_MOST_FAILED_TURNS = 10_000


class Progress:
    """Of one turn's calls, by position."""

    def __init__(self) -> None:
        self.outcomes: dict[int, Outcome] = {}
        self._writes: dict[int, Future[None]] = {}

    async def write(self, index: int, run: Callable[[], Awaitable[None]]) -> None:
        """A write goes on when its turn is cancelled, so a retry waits for it rather than start another."""
        import asyncio

        if index not in self._writes or self._writes[index].done():
            self._writes[index] = asyncio.ensure_future(run())
        await uncancelled(self._writes[index])


class FailedTurns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._progress: LRUCache[bytes, Progress] = LRUCache(_MOST_FAILED_TURNS)

    @contextmanager
    def progress(self, request: Body, turn: Routed, user: str | None, session: str | None) -> Iterator[Progress]:
        """It is kept if the block raises, and forgotten once it does not."""
        key = _identity(request, turn, user, session) if self._progress else None
        with self._lock:
            progress = self._progress.get(key or b"") or Progress()
        try:
            yield progress
        except BaseException:
            key = key or _identity(request, turn, user, session)
            with self._lock:
                self._progress[key] = progress
            raise
        with self._lock:
            self._progress.pop(key or b"", None)


def _identity(request: Body, turn: Routed, user: str | None, session: str | None) -> bytes:
    """Gemini's calls may have no ids, so the same ones later in a conversation must be told apart by what led there."""
    calls = [(job.name, job.call.arguments, _id_of(job.call.wire)) for job in turn.jobs]
    history = None if all(id for _, _, id in calls) else _id_of(turn.response) or request.get("contents")
    return sha256(ascii((user, session, turn.response.get("id"), calls, history)).encode()).digest()


def _id_of(body: Body) -> Any:
    return next(filter(None, map(body.get, ("call_id", "toolUseId", "id", "responseId", "response_id"))), None)
