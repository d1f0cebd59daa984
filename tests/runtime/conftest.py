import shutil
import subprocess
import time
import uuid

import pytest
import redis

from tests.support import INTEGER, STRING, needs, obj, run, spec, write
from toolcat.runtime import MemoryStore, RedisStore


def cached(scope="user", ttl="1h", **more):
    parameters = obj(
        id={"type": ["number", "string", "boolean"]},
        limit=INTEGER | {"default": 10},
        filter=obj(page=INTEGER | {"default": 1}),
    )
    return {"effect": "read", "parameters": parameters, "result_cache": {"ttl": ttl, "scope": scope} | more}


TOOLS = {
    "get": cached(),
    "other": cached(),
    "write_limit": {"parameters": obj(key=INTEGER), "invalidates": [{"tool": "other", "match": {"limit": "key"}}]},
    "mine": cached("session"),
    "public": cached("global"),
    "brief": cached(ttl="100ms"),
    "small": cached(max_bytes=20),
    "live": {"effect": "read"},
    "write": {"parameters": obj(key={"type": ["integer", "string"]})},
    "write_get": {"effect": "write", "invalidates": ["get"]},
    "write_one": {
        "parameters": obj(key={"type": ["integer", "string"]}),
        "invalidates": [{"tool": "get", "match": {"id": "key"}}],
    },
    "notify": {"effect": "write", "parameters": obj(text=STRING), "invalidates": []},
}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runtime")
    run("build", write(folder / "c.yaml", spec(TOOLS, "mcp", rules={"global-cache-scope": "ignore"})), "--out", folder)
    return folder


class RedisServer:
    def __init__(self, folder):
        self.folder, self.url = folder, f"unix://{folder}/s"
        self.start()

    def start(self):
        program = needs(shutil.which("redis-server"), "redis-server is not installed")
        command = [program, "--port", "0", "--unixsocket", "s", "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        self.client = redis.Redis.from_url(self.url)
        for _ in range(200):
            try:
                self.client.ping()
                return
            except redis.RedisError:
                time.sleep(0.025)
        raise AssertionError("redis-server did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def server(tmp_path_factory):
    started = RedisServer(tmp_path_factory.mktemp("r"))
    yield started
    started.kill()


@pytest.fixture(params=["memory", "redis"])
def new_store(request):
    if request.param == "memory":
        return MemoryStore
    url = request.getfixturevalue("server").url
    return lambda: RedisStore(url, namespace=uuid.uuid4().hex, timeout=10)
