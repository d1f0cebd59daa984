"""Keeps callers from waiting for a Redis that has failed, and makes good the invalidations that it missed."""

import atexit
import logging
import os
import threading
import weakref
from collections.abc import Callable, Hashable
from contextlib import suppress

_log = logging.getLogger("toolcat.runtime")
_URGENT_PAUSE = 0.1  # Between probes while an invalidation is owed, since others may be served what it outdates.
_LEAST_PAUSE = 0.01


class UnavailableError(Exception):
    """Its message is safe to log."""

    def __init__(self, reason: str, *, is_slow: bool = False) -> None:
        super().__init__(reason)
        self.is_slow = is_slow


class CircuitBreaker:
    """Open from a failure until a probe succeeds with no invalidation owed. Probes run in a thread of their own.

    `probe(is_owed)` raises `UnavailableError`, or else has outdated everything if `is_owed`. So an outage of any
    length needs no queue. Breakers with the same `keyspace` guard the same results.
    """

    def __init__(self, keyspace: Hashable, probe: Callable[[bool], None], retry_after: float) -> None:
        self.is_hung = False  # One caller has timed out in this outage, so later ones do not wait.
        self._keyspace, self._probe, self._retry_after = keyspace, probe, max(retry_after, _LEAST_PAUSE)
        self._is_open = self._is_stopped = self._is_probing = False
        self._missed = 0  # Only rises, so that a probe can tell whether it covers the latest one.
        self._forget_threads()
        _breakers.add(self)

    def allows_caching(self) -> bool:
        if self._is_open:
            self._keep_probing()  # A forked child does not inherit the probing thread.
            return False
        # Two toolboxes with one URL have separate stores, and the other may still owe an invalidation.
        return not any(other._keyspace == self._keyspace for other in list(_owing))

    def trip(self, error: UnavailableError) -> None:
        with self._lock:
            was_open, self._is_open = self._is_open, True
            self.is_hung |= error.is_slow
        if not was_open:
            # As text, since a handler may keep the record, and the error leads to the frames that hold the password.
            _log.warning("the result cache is unavailable (%s); calls run uncached until Redis answers", str(error))
        self._keep_probing()

    def owe(self) -> None:
        """Note an invalidation that may not have arrived."""
        with self._lock:
            self._is_open = True
            self._missed += 1
            if self not in _owing:
                _owing.add(self)
                self._wake.set()
        self._keep_probing()

    def stop(self) -> None:
        """End the probes, with a last one if an invalidation is owed."""
        self._is_stopped = True
        self._wake.set()
        if self in _owing:
            self._try_probe()
        if self in _owing:
            _owing.discard(self)
            _log.warning("an invalidation never reached Redis; outdated results may be served until their ttl ends")

    def _keep_probing(self) -> None:
        with self._lock:
            if self._is_probing or self._is_stopped or not self._is_open:
                return
            thread = threading.Thread(target=_probe_on, args=(weakref.ref(self),), name="toolcat-redis", daemon=True)
            with suppress(RuntimeError):  # If no thread can be started, the next call tries again.
                thread.start()
                self._is_probing = True

    def _try_probe(self) -> bool:
        with self._lock:
            missed, is_owed = self._missed, self in _owing
        try:
            self._probe(is_owed)
        except UnavailableError as error:
            with self._lock:
                self.is_hung |= error.is_slow and self._is_open
            return False
        with self._lock:
            self.is_hung = False
            if self._missed == missed:  # The probe may not cover an invalidation that was missed while it ran.
                self._is_open = False
                _owing.discard(self)
        return True

    def _probe_and_choose_pause(self) -> float | None:
        """None when the thread's work is over."""
        self._wake.clear()
        has_answered = not self._is_stopped and self._try_probe()
        with self._lock:
            if self._is_stopped or not self._is_open:
                self._is_probing = False
                return None
        if has_answered:
            return 0
        return min(self._retry_after, _URGENT_PAUSE) if self in _owing else self._retry_after

    def _forget_threads(self) -> None:
        self._lock, self._wake = threading.Lock(), threading.Event()
        self._is_probing = False


_breakers = weakref.WeakSet[CircuitBreaker]()
_owing = set[CircuitBreaker]()  # Keeps them alive, even if the application drops their stores.


def _probe_on(reference: weakref.ref[CircuitBreaker]) -> None:
    """The reference is weak so that the thread ends with a store that owes nothing."""
    while breaker := reference():
        pause, wake = breaker._probe_and_choose_pause(), breaker._wake
        del breaker
        if pause is None:
            return
        wake.wait(pause)


def _after_fork() -> None:
    for breaker in list(_breakers):
        breaker._forget_threads()
    for breaker in list(_owing):  # The parent may be about to exit, as a daemon's does.
        breaker._keep_probing()


@atexit.register
def _before_exit() -> None:
    for breaker in list(_owing):
        breaker.stop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
