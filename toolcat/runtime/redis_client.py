"""Sends pipelines to the one server that holds a store's keys, be it alone or a node of a cluster.

redis-py's own clients do not fit. `RedisCluster` connects when it is made, and waits for node after node when one
fails. Both clients retry by sending the same bytes again, which would bring back a counter's deleted token.
"""

import os
import re
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import redis
from redis.exceptions import MovedError

from toolcat.runtime.redis_outage import UnavailableError
from toolcat.runtime.redis_url import connection_options

T = TypeVar("T")
Command = Sequence[bytes | str | int]
Send = Callable[[Sequence[Command]], list[Any]]  # One round trip. An error reply is returned as an exception.
Address = tuple[str, int] | None  # None is the one in the URL.

_MOST_ATTEMPTS = 4  # A closed connection, a redirect, a redirect by a node with an old map, and the owner.


class Client:
    def __init__(self, url: str, timeout: float) -> None:
        self._options = connection_options(url, timeout)
        self._connection_class = self._options.pop("connection_class")
        self.database = tuple(self._options.get(name) for name in ("host", "port", "path", "db"))
        self._address: Address = None
        self._nodes: list[Address] = [None]
        self._turn = 0
        self._idle = deque[tuple[Address, Any]]()  # Its operations are atomic, so there is no lock for a fork to copy.

    def run(self, operation: Callable[[Send], T]) -> T:
        """Raises only `UnavailableError`. After a redirect or a closed connection, the operation starts afresh."""
        started = time.monotonic()
        try:
            return self._run(operation)
        except Exception as error:  # What is not Redis can make the parser raise anything.
            self.disconnect()  # The host name may lead to another server by now.
            timeout = min(self._options["socket_timeout"], self._options["socket_connect_timeout"])
            raise UnavailableError(describe(error), is_slow=time.monotonic() - started > timeout / 2) from None

    def try_next_node(self) -> None:
        """Any live node of a cluster redirects to the one that has taken over from a failed one."""
        nodes = self._nodes
        self._turn += 1
        self._address = nodes[self._turn % len(nodes)]

    def disconnect(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop()[1].disconnect()

    def _run(self, operation: Callable[[Send], T]) -> T:
        for _ in range(_MOST_ATTEMPTS):
            address = self._address
            idle = self._take_idle(address)
            connection = idle or self._connect(address)
            try:
                return self._use(address, connection, operation)
            except MovedError as moved:
                self._address = moved.host or connection.host, moved.port
            except redis.ConnectionError:
                if idle is None:
                    raise
                self.disconnect()  # A restart or an idle timeout has closed the others too.
        raise UnavailableError("too many redirects")

    def _use(self, address: Address, connection: Any, operation: Callable[[Send], T]) -> T:
        try:
            result = operation(lambda commands: _send(connection, commands))
        except BaseException:
            connection.disconnect()  # It may have unread replies.
            raise
        self._idle.append((address, connection))
        return result

    def _take_idle(self, address: Address) -> Any:
        with suppress(IndexError):
            while True:
                at, connection = self._idle.pop()
                if at == address and connection.pid == os.getpid():
                    return connection
                connection.disconnect()  # In a forked child, this leaves the parent's end open.
        return None

    def _connect(self, address: Address) -> Any:
        endpoint = {"host": address[0], "port": address[1]} if address else {}
        connection = self._connection_class(**self._options | endpoint)
        (slots,) = _send(connection, [("CLUSTER", "SLOTS")])
        if isinstance(slots, list) and hasattr(connection, "host"):  # A single server answers with an error.
            # A node that does not know a host's name leaves it out, which means "where you found me".
            nodes = {((node[0] or b"").decode() or connection.host, node[1]) for slot in slots for node in slot[2:]}
            self._nodes = [None, *sorted(nodes)]
        return connection


def _send(connection: Any, commands: Sequence[Command]) -> list[Any]:
    connection.send_packed_command(connection.pack_commands(commands))
    replies = []
    for _ in commands:
        try:
            replies.append(connection.read_response())
        except MovedError:
            raise
        except redis.ResponseError as error:
            replies.append(error.with_traceback(None))
    return replies


def describe(error: Exception) -> str:
    """Fit for a log. The message is left out, since a server may quote the AUTH command in it."""
    if isinstance(error, UnavailableError):
        return str(error)
    if isinstance(error.__context__, OSError) and error.__context__.strerror:
        return error.__context__.strerror
    code = re.match(r"(MISCONF|NOREPLICAS|BUSY) ", str(error))  # redis-py has no class for these.
    return code[1] if code else type(error).__name__
