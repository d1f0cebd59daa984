"""Real Redis servers on 127.0.0.1, to use as context managers. A test skips where redis-server is absent.

`Server(folder)` and `Cluster(folder)` both have `url`, `save()`, `kill()`, `start()`, `restart()` and `flush()`.
A restart is a crash: it goes back to the last `save()`, or to nothing. A cluster takes two seconds to start.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support import needs

HOST = "127.0.0.1"
_BUS_OFFSET = 10000  # Nodes of a cluster talk to each other on their ports plus this.
_SLOTS = 16384
_reserved = []


def eventually(condition, seconds=30):
    """The first true value of `condition()`. An error from Redis counts as "not yet"."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(redis.RedisError):
            if value := condition():
                return value
        time.sleep(0.02)
    raise AssertionError(f"still false after {seconds} s")


def free_port(*, with_bus=False):
    """A port that refuses connections until a server listens on it.

    On Linux it stays bound for the life of this process, so that no other test takes it while its server is down.
    """
    while True:
        with ExitStack() as stack:
            sockets = [stack.enter_context(socket.socket()) for _ in range(2 if with_bus else 1)]
            sockets[0].bind((HOST, 0))
            port = sockets[0].getsockname()[1]
            if with_bus:
                try:
                    sockets[1].bind((HOST, port + _BUS_OFFSET))
                except (OSError, OverflowError):
                    continue
            if sys.platform == "linux":
                for bound in sockets:
                    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # Lets Redis listen beside it.
                _reserved.append(stack.pop_all())
            return port


class Server:
    """Started when made. `options` are further arguments for redis-server; `client` is a redis-py client."""

    def __init__(self, folder, *options, port=None):
        self._program = needs(shutil.which("redis-server"), "redis-server is not installed")
        self.folder, self.options, self.port = Path(folder), options, port or free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"redis://{HOST}:{self.port}"
        self.client = redis.Redis(HOST, self.port, protocol=2, socket_timeout=10, retry=Retry(NoBackoff(), 1))
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """On the same port and folder, so it loads what was saved."""
        command = [self._program, "--bind", HOST, "--port", str(self.port), "--save", "", "--logfile", "log"]
        command += ["--repl-diskless-sync-delay", "0", *map(str, self.options)]
        self.process = subprocess.Popen(command, cwd=self.folder)
        try:
            eventually(lambda: self.process.poll() is not None or self.client.ping())
            assert self.process.poll() is None, (self.folder / "log").read_text()
        except BaseException:
            self.kill()
            raise

    def save(self):
        eventually(self.client.save)  # It is refused while a snapshot for a replica is being made.

    def flush(self):
        """Forget every key, and the snapshot."""
        self.client.flushall()
        (self.folder / "dump.rdb").unlink(missing_ok=True)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.client.close()

    def restart(self):
        self.kill()
        self.start()

    @contextmanager
    def hung(self):
        """Connections are accepted, and nothing is answered."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)


class Cluster:
    """Three primaries, in `nodes`. `url` is that of the first."""

    def __init__(self, folder):
        self.folder, self.nodes = Path(folder), []
        try:
            for index in range(3):
                slots = range(_SLOTS * index // 3, _SLOTS * (index + 1) // 3)
                self.add_node().client.execute_command("CLUSTER ADDSLOTS", *slots)
            self.wait()
        except BaseException:
            self.kill()
            raise
        self.url = self.nodes[0].url

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def add_node(self):
        """One with no slots."""
        folder = self.folder / str(len(self.nodes))
        node = Server(folder, "--cluster-enabled", "yes", port=free_port(with_bus=True))
        self.nodes.append(node)
        # With equal epochs, nodes would still be settling who is newest when a test moves a slot.
        node.client.execute_command("CLUSTER SET-CONFIG-EPOCH", len(self.nodes))
        for other in self.nodes[:-1]:
            node.client.execute_command("CLUSTER MEET", HOST, other.port)
        return node

    def wait(self):
        """Until every node knows the others and serves its slots."""

        def is_ready(node):
            known = node.client.execute_command("CLUSTER NODES").values()
            has_met_all = sum("handshake" not in other["flags"] for other in known) == len(self.nodes)
            return has_met_all and node.client.execute_command("CLUSTER INFO")["cluster_state"] == "ok"

        eventually(lambda: all(map(is_ready, self.nodes)))

    def save(self):
        for node in self.nodes:
            node.save()

    def flush(self):
        for node in self.nodes:
            node.flush()

    def kill(self):
        for node in self.nodes:
            node.kill()

    def start(self):
        for node in self.nodes:
            node.start()
        self.wait()

    def restart(self):
        self.kill()
        self.start()
