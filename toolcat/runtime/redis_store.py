"""A store that many processes share. When Redis fails, calls go on uncached.

A counter is a key that holds a random token, and invalidating deletes it. That works on a full server, and a counter
that is evicted or expires costs only a miss. A stamp is a digest of the tokens and of the server's replication id,
which is new after each restart and promotion: the two ways in which Redis brings a deleted key back.
"""

import logging
import math
import os
import re
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from toolcat.runtime.errors import ToolboxError
from toolcat.runtime.redis_outage import CircuitBreaker, UnavailableError

if TYPE_CHECKING:
    from toolcat.runtime.redis_client import Command, Send

_log = logging.getLogger("toolcat.runtime")
_LEAST_COUNTER_MS = 60 * 60 * 1000
_MOST_TTL_SECONDS = 365 * 24 * 60 * 60
_REPLICATION = ("INFO", "replication")
_NO_ID = (
    "Redis does not tell its replication id, so a restart would go unnoticed; calls run uncached. "
    "Allow the INFO command, or connect without a proxy"
)
_REFUSED = "Redis is full or refuses to store results; calls that miss run uncached"


class RedisStore:
    """For a single server or any node of a cluster. Nothing connects until the first call.

    `timeout` limits each wait for Redis, and `retry_after` is the pause between probes in an outage, in seconds.
    """

    is_remote = True

    def __init__(self, url: str, *, namespace: str | None = None, timeout: float = 0.5, retry_after: float = 1) -> None:
        try:
            from toolcat.runtime.redis_client import Client
        except ImportError:
            raise ToolboxError("a Redis store needs the `redis` extra: pip install '.[redis]'") from None
        if not 0 <= retry_after < math.inf:
            raise ToolboxError("`retry_after` must be zero or more seconds")
        self.namespace = namespace
        self._client = Client(url, timeout)
        self._prefix = _key_prefix("toolcat" if namespace is None else namespace)
        self._epoch = self._prefix + b"epoch"  # A counter that is in every stamp.
        self._absent = self._prefix + b"absent"  # Never set.
        self._counter_ms = _LEAST_COUNTER_MS
        self._warned: set[str] = set()
        self._breaker = CircuitBreaker((self._client.database, self._prefix), self._probe, retry_after)

    def lookup(self, key: bytes, counters: Sequence[str]) -> tuple[bytes | None, bytes | None]:
        if not self._breaker.allows_caching():
            return None, None
        names = [self._epoch, *self._counter_names(counters)]
        try:
            return self._client.run(lambda send: self._lookup(send, self._result_name(key), names))
        except UnavailableError as error:
            self._breaker.trip(error)
            return None, None

    def save(self, key: bytes, stamp: bytes, value: bytes, ttl: float) -> None:
        if not self._breaker.allows_caching():
            return
        digest, *names = stamp.split()
        ttl_ms = max(1, int(min(ttl, _MOST_TTL_SECONDS) * 1000))
        self._counter_ms = max(self._counter_ms, ttl_ms)  # Results with different ttls share counters.
        commands: list[Command] = [("SET", self._result_name(key), digest + b" " + value, "PX", ttl_ms)]
        commands += [("PEXPIRE", name, self._counter_ms) for name in names]
        try:
            stored, *_ = self._client.run(lambda send: send(commands))
        except UnavailableError as error:
            self._breaker.trip(error)
            return
        if isinstance(stored, Exception):
            self._warn_once(_REFUSED)

    def bump(self, counters: Sequence[str]) -> None:
        """Tried in an outage too, unless that means waiting, since other processes may be reading from Redis."""
        if not counters:
            return
        if self._breaker.is_hung:
            self._breaker.owe()
            return
        try:
            self._client.run(lambda send: _delete(send, self._counter_names(counters)))
        except UnavailableError as error:
            self._breaker.trip(error)
            self._breaker.owe()
        except BaseException:  # Such as KeyboardInterrupt. The write has happened all the same.
            self._breaker.owe()
            raise

    def close(self) -> None:
        """Stop probing, after a last try at any invalidation that is owed, and close the connections."""
        self._breaker.stop()
        self._client.disconnect()

    def _lookup(self, send: "Send", result: bytes, names: list[bytes]) -> tuple[bytes | None, bytes | None]:
        replication_id, (entry, *tokens) = self._read(send, [result, *names])
        if replication_id is None:
            self._warn_once(_NO_ID)
            return None, None
        if None in tokens:
            missing = [name for name, token in zip(names, tokens, strict=True) if token is None]
            claims = [("SET", name, os.urandom(16).hex(), "NX", "PX", self._counter_ms) for name in missing]
            replication_id, (entry, *tokens) = self._read(send, [result, *names], claims)
        if replication_id is None or None in tokens:
            return None, None
        digest = sha256(b" ".join([replication_id, *tokens])).hexdigest().encode()
        stamp = b" ".join([digest, *names])  # `save` needs the names, to make the counters outlive the value.
        stored_digest, _, value = (entry or b"").partition(b" ")
        return value if stored_digest == digest else None, stamp

    def _read(self, send: "Send", names: list[bytes], claims: Sequence["Command"] = ()) -> tuple[bytes | None, Any]:
        """The replication id, and the keys' values."""
        # The DEL deletes nothing. It fails where another process's invalidation would: on a replica, on a server
        # that cannot write to its disk, and in a slot that is moving. No hit can be trusted there.
        # The id is asked for each time, since a connection can outlast a demotion and a promotion.
        *claimed, deleted, values, info = send([*claims, ("DEL", self._absent), ("MGET", *names), _REPLICATION])
        _check(deleted, values)
        if any(isinstance(reply, Exception) for reply in claimed):
            self._warn_once(_REFUSED)
        return _primary_id(info), values

    def _probe(self, is_owed: bool) -> None:
        def probe(send: "Send") -> None:
            if is_owed:
                _delete(send, [self._epoch])
            self._read(send, [self._epoch])

        try:
            self._client.run(probe)
        except UnavailableError:
            self._client.try_next_node()
            raise

    def _result_name(self, key: bytes) -> bytes:
        return self._prefix + b"result:" + sha256(key).hexdigest().encode()

    def _counter_names(self, counters: Sequence[str]) -> list[bytes]:
        return [self._prefix + b"counter:" + digest for digest in sorted(set(map(_digest, counters)))]

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            _log.warning(message)


@lru_cache(maxsize=4096)
def _digest(counter: str) -> bytes:
    return sha256(counter.encode(errors="surrogatepass")).hexdigest()[:32].encode()


def _key_prefix(namespace: str) -> bytes:
    """The braces put all the keys in one slot of a cluster, so that one command reads a value with its counters."""
    name = quote(namespace, safe=":/", errors="surrogatepass").encode()
    return b"%s:{%s}:" % (name, sha256(name).hexdigest()[:8].encode())


def _delete(send: "Send", names: list[bytes]) -> None:
    deleted, info = send([("DEL", *names), _REPLICATION])
    _check(deleted)
    _primary_id(info)  # A writable replica takes the DEL and tells nobody.


def _check(*replies: Any) -> None:
    for reply in replies:
        if isinstance(reply, Exception):
            raise reply


def _primary_id(info: Any) -> bytes | None:
    """The replication id in a reply to INFO, if it has one. Raises if the server is a replica."""
    if not isinstance(info, bytes):
        return None
    if b"role:slave" in info or b"role:replica" in info:
        raise UnavailableError("the server is a replica")
    found = re.search(rb"master_replid:(\w+)", info)
    return found[1] if found else None
