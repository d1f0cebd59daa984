"""A store that many processes share. When Redis fails, calls go on uncached."""

import logging
import os
import threading
import time
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from toolcat.runtime.errors import ToolboxError

_log = logging.getLogger("toolcat.runtime")
_EPOCH = "epoch"


class RedisStore:
    """All counters are fields of one hash, beside a random epoch that is part of every stamp.

    A new epoch outdates everything. One starts when the hash is lost, when this process could not deliver an
    invalidation, and when the epoch or a counter is behind where this process left it, as after a restore
    from a snapshot.
    """

    is_remote = True

    def __init__(self, url: str, *, namespace: str = "toolcat", timeout: float = 0.5, retry_after: float = 1) -> None:
        try:
            import redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        except ImportError:
            raise ToolboxError("a Redis store needs the `redis` extra: pip install '.[redis]'") from None
        try:
            self._redis: Any = redis.Redis.from_url(
                url, socket_timeout=timeout, socket_connect_timeout=timeout, retry=Retry(NoBackoff(), 1)
            )
        except ValueError:
            raise ToolboxError("`store` must be a redis://, rediss:// or unix:// URL, or a store") from None
        self._redis.connection_pool.connection_kwargs["decode_responses"] = False  # Whatever the URL says.
        self._failure = (redis.RedisError, OSError)
        self._prefix, self._hash = f"{namespace}:result:", f"{namespace}:generations"
        self._retry_after, self._down_until = retry_after, 0.0
        self._lock = threading.Lock()
        self._lost = 0  # Invalidations that did not reach Redis, and have not been made good.
        self._newest = b""  # The latest epoch that this process invalidated in. Epochs sort by time.
        self._floors: dict[str, tuple[bytes, int]] = {}  # By counter: an epoch, and the value it reached there.

    def lookup(self, key: bytes, counters: Sequence[str]) -> tuple[bytes | None, bytes | None]:
        if time.monotonic() < self._down_until:
            return None, None
        try:
            if self._lost:
                self._start_epoch()
            newest = self._newest
            floors = [self._floors.get(counter, (b"", 0)) for counter in counters]
            (epoch, *values), entry = self._read(key, counters)
            is_behind = any(
                at == epoch and int(value or 0) < least for value, (at, least) in zip(values, floors, strict=True)
            )
            if epoch is None or is_behind or epoch < newest:
                self._start_epoch(unless_started=epoch is None)
                (epoch, *values), entry = self._read(key, counters)
        except self._failure as error:
            self._note(error)
            return None, None
        if epoch is None:
            return None, None
        stamp = b",".join([epoch, *(value or b"0" for value in values)])
        stored_stamp, _, value = (entry or b"").partition(b" ")
        return value if stored_stamp == stamp else None, stamp

    def save(self, key: bytes, stamp: bytes, value: bytes, ttl: float) -> None:
        try:
            self._redis.set(self._name(key), stamp + b" " + value, px=max(1, int(ttl * 1000)))
        except self._failure as error:
            self._note(error)

    def bump(self, counters: Sequence[str]) -> None:
        """Tried even while Redis is thought to be down, since other processes may be reading from it."""
        try:
            if self._lost:
                self._start_epoch()
            transaction = self._redis.pipeline()
            transaction.hsetnx(self._hash, _EPOCH, self._new_epoch()).hget(self._hash, _EPOCH)
            for counter in counters:
                transaction.hincrby(self._hash, counter)
            _, epoch, *values = transaction.execute()
        except self._failure as error:
            with self._lock:
                self._lost += 1
            self._note(error)
            return
        self._down_until = 0
        with self._lock:
            for counter, value in zip(counters, values, strict=True):
                self._floors[counter] = max(self._floors.get(counter, (b"", 0)), (epoch, value))
            self._newest = max(self._newest, epoch)

    def _new_epoch(self) -> bytes:
        moment = max(time.time_ns(), int(self._newest[:20] or 0) + 1)
        return f"{moment:020}-{os.urandom(8).hex()}".encode()

    def _start_epoch(self, *, unless_started: bool = False) -> None:
        lost, epoch = self._lost, self._new_epoch()
        if unless_started:
            self._redis.hsetnx(self._hash, _EPOCH, epoch)
            return
        self._redis.hset(self._hash, _EPOCH, epoch)
        with self._lock:
            self._lost = 0 if self._lost == lost else self._lost
            self._newest = max(self._newest, epoch)

    def _read(self, key: bytes, counters: Sequence[str]) -> Any:
        pipeline = self._redis.pipeline(transaction=False)
        return pipeline.hmget(self._hash, [_EPOCH, *counters]).get(self._name(key)).execute()

    def _name(self, key: bytes) -> str:
        return self._prefix + sha256(key).hexdigest()

    def _note(self, error: Exception) -> None:
        self._down_until = time.monotonic() + self._retry_after
        _log.warning("the result cache is unavailable (%s); calls run uncached", type(error).__name__)
