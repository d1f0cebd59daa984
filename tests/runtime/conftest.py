from contextlib import ExitStack, closing

import pytest

from tests.runtime.servers import Cluster, Server
from tests.support import INTEGER, STRING, obj, run, spec, write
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


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "server") as started:
        yield started


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.wait()
    shared_cluster.flush()
    return shared_cluster


@pytest.fixture(params=["memory", "server", "cluster"])
def new_store(request):
    """Makes a store. Those with one namespace, or none, are on the same data."""
    if request.param == "memory":
        yield MemoryStore
        return
    url = request.getfixturevalue(request.param).url
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(closing(RedisStore(url, timeout=10, **options)))
