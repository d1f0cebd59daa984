"""Reading and answering messages. One thread reads, and the other does all the work, so nothing needs a lock.

The worker takes every message that is waiting before it checks. A burst of changes so costs one check, and a single
change waits for nothing.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, BinaryIO

from lsprotocol import types as lsp
from pygls.io_ import StdoutWriter, run
from pygls.protocol import LanguageServerProtocol

_IDLE_SECONDS = 1


class QueuedProtocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        self._queue = SimpleQueue[Any]()  # None is the end of the input.
        self._cancelled: set[int | str] = set()
        super().__init__(*arguments)

    def handle_message(self, message: Any) -> None:
        self._queue.put(message)

    def is_cancelled(self) -> bool:
        """Whether the editor has withdrawn the request that is being answered."""
        return self.msg_id in self._cancelled

    def serve(self, reader: BinaryIO, writer: BinaryIO, after: Callable[[], None], idle: Callable[[], None]) -> None:
        """Until the input ends. `after` follows each batch of messages, and `idle` each second without any."""
        self.set_writer(StdoutWriter(writer))
        Thread(target=self._read, args=(reader,), daemon=True).start()
        gc.freeze()  # The modules stay for good, so no collection need visit them.
        while True:
            batch = self._waiting()
            with _collection_put_off():
                if not batch:
                    idle()
                if not self._handle(batch):
                    return
                after()

    def _read(self, reader: BinaryIO) -> None:
        try:
            run(Event(), reader, self)
        finally:
            self._queue.put(None)

    def _waiting(self) -> list[Any]:
        try:
            first = self._queue.get(timeout=_IDLE_SECONDS)
        except Empty:
            return []
        return [first, *(self._queue.get() for _ in range(self._queue.qsize()))]

    def _handle(self, batch: list[Any]) -> bool:
        """Returns whether there may be more."""
        self._cancelled = {each.params.id for each in batch if isinstance(each, lsp.CancelNotification)}
        for message in batch:
            if hasattr(message, "jsonrpc") and not isinstance(message, lsp.CancelNotification):
                super().handle_message(message)
        # pygls keeps the finished future of every notification, which is a leak at each keystroke.
        self._request_futures = {key: future for key, future in self._request_futures.items() if not future.done()}
        return None not in batch


@contextmanager
def _collection_put_off() -> Iterator[None]:
    """A check makes many objects, and the collector's turn comes once the editor has its answer."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
