"""What toolboxes, applications, releases and processes share: every invalidation, and no value that is not theirs."""

import json
import logging
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from random import Random

import pytest

from tests.runtime import application
from tests.runtime.conftest import TOOLS
from tests.support import ROOT, STRING, obj, run, spec, write
from toolcat.runtime import MemoryStore, RedisStore, Toolbox

# The cached tool's name, and what the write says that it outdates.
RELEASES = [
    ("get", {}),
    ("get", {"invalidates": ["get"]}),
    ("get", {"invalidates": [{"tool": "get", "match": {"id": "id"}}]}),
    ("fetch", {"invalidates": [{"tool": "fetch", "match": {"id": "id"}}]}),
]


@pytest.fixture
def releases(here, monkeypatch):
    monkeypatch.setenv("TEST_DATABASE", str(here))
    for id in application.ENTITIES:
        write(id, "")
    parameters = obj("id", id=STRING)
    for number, (name, rules) in enumerate(RELEASES):
        read = {"effect": "read", "parameters": parameters, "result_cache": {"ttl": "1h", "scope": "user"}}
        tools = {name: read, "put": {"parameters": parameters} | rules}
        run("build", write("c.yaml", spec(tools, "mcp")), "--out", f"v{number}")
    return [(str(here / f"v{number}"), name) for number, (name, _) in enumerate(RELEASES)]


@pytest.fixture
def worker(releases):
    """Makes a call in another process, and gives its result and that toolbox's count of hits."""
    command = [sys.executable, "-m", "tests.runtime.application"]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def call(*request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


@pytest.mark.parametrize("backend", [None, "server", "cluster"])
def test_no_result_is_stale_or_crosses_users_or_applications(backend, releases, worker, request):
    random = Random(backend or "memory")
    redis = backend and request.getfixturevalue(backend)
    url = redis and redis.url
    with ExitStack() as stack:

        def store():
            return stack.enter_context(closing(RedisStore(url, timeout=10, retry_after=0.01))) if url else None

        boxes = {
            (folder, app, copy): application.load(folder, app, store())
            for folder, _ in releases
            for app in ("shop", "hr")
            for copy in range(2)
        }
        for step in range(900):
            (folder, read), app, copy = random.choice(releases), random.choice(["shop", "hr"]), random.randrange(3)
            tool = "put" if random.random() < 0.04 else read
            id, user = random.choice("aAb"), random.choice(["u1", "u2"])
            if redis and step in (500, 600):  # It comes back with results that writes have outdated since.
                redis.save() if step == 500 else redis.restart()
            if copy == 2:
                result, _ = worker(folder, app, url, tool, id, user)
            else:
                result = boxes[folder, app, copy].call(tool, {"id": id}, user=user)
            assert tool == "put" or result == [app, user, application.version(id)]
        assert sum(counts["hits"] for box in boxes.values() for counts in box.stats().values()) > 10


def test_processes_of_one_application_share_hits_through_redis(releases, worker, server):
    folder, tool = releases[0]
    application.load(folder, "shop", server.url).call(tool, {"id": "a"}, user="u")
    assert worker(folder, "shop", server.url, tool, "a", "u") == [["shop", "u", 0], 1]


def tenant_of(tenant, **_):
    return tenant


class Account:
    def __init__(self, tenant):
        self.tenant = tenant

    def __call__(self, **_):
        return self.tenant


@pytest.mark.parametrize(
    "bind",
    [
        lambda tenant: partial(tenant_of, tenant),
        lambda tenant: lambda **_: tenant,
        lambda tenant: Account(tenant).__call__,
        Account,
    ],
    ids=["partial", "closure", "method", "object"],
)
@pytest.mark.parametrize(("namespace", "second"), [(None, "globex"), ("one", "acme")])
def test_bound_state_is_private_unless_the_store_has_a_namespace(bind, namespace, second, built, new_store):
    store = new_store(namespace=namespace)
    boxes = [Toolbox.load(built, dict.fromkeys(TOOLS, bind(tenant)), store=store) for tenant in ("acme", "globex")]
    assert [box.call("get", user="u") for box in boxes] == ["acme", second]


@pytest.mark.parametrize(
    "handlers",
    [[lambda **_: "a", lambda **_: "b"], [lambda tenant=tenant, **_: tenant for tenant in "ab"]],
    ids=["code", "defaults"],
)
def test_lambdas_are_told_apart_though_they_have_one_name(handlers, built):
    store = MemoryStore()
    boxes = [Toolbox.load(built, dict.fromkeys(TOOLS, handler), store=store) for handler in handlers]
    assert [box.call("get", user="u") for box in boxes] == ["a", "b"]


def test_the_counters_are_private_and_survive_their_removal(releases, here, monkeypatch):
    monkeypatch.setenv("TOOLCAT_CACHE_DIR", str(here / "cache"))
    folder, tool = releases[0]
    box = application.load(folder, "shop", None)
    box.call(tool, {"id": "a"}, user="u")
    (path,) = Path("cache").glob("*/*")
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    shutil.rmtree("cache")
    subprocess.run(
        [sys.executable, "-m", "tests.runtime.application"],
        input=json.dumps([folder, "shop", None, "put", "a", "u"]).encode(),
        cwd=ROOT,
        capture_output=True,
        check=True,
    )
    assert box.call(tool, {"id": "a"}, user="u") == ["shop", "u", 1]


@pytest.mark.parametrize("obstacle", ["a file", "a folder that others can write"])
def test_without_shared_counters_calls_run_uncached_with_one_warning(obstacle, releases, here, monkeypatch, caplog):
    monkeypatch.setenv("TOOLCAT_CACHE_DIR", str(here / "cache"))
    if obstacle == "a file":
        write("cache", "")
    else:
        write(f"cache/toolcat-{os.geteuid()}/x", "").parent.chmod(0o777)
    folder, tool = releases[0]
    box = application.load(folder, "shop", None)
    for _ in range(3):
        box.call(tool, {"id": "a"}, user="u")
    assert box.stats()[tool] == {"hits": 0, "misses": 3, "skips": 3}
    assert [(record.levelno, "uncached" in record.message) for record in caplog.records] == [(logging.WARNING, True)]
