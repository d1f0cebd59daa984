"""The result cache's contract, on both stores."""

import asyncio
import enum
import itertools
import json
import multiprocessing
import os
import threading
import time
import unicodedata
import uuid
from collections import OrderedDict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from random import Random
from zoneinfo import ZoneInfo

import numpy
import pydantic
import pytest
from mcp.types import CallToolResult

from tests.runtime.conftest import TOOLS
from tests.runtime.servers import eventually
from toolcat.runtime import IdentityError, MemoryStore, RedisStore, Toolbox, ToolCallError, current_call

ME = {"user": "u1", "session": "s1"}


class Side(enum.StrEnum):
    BUY = "buy"


@dataclass
class Line:
    side: Side


class Order(pydantic.BaseModel):
    order_id: str = pydantic.Field(default_factory=lambda: uuid.uuid4().hex, serialization_alias="orderId")
    lines: list[Line] = [Line(Side.BUY)]
    note: object = None
    secret: pydantic.SecretStr | None = None


def toolbox(built, store, **handlers):
    """Unless given, a handler returns a new number each time that it runs."""
    numbers = itertools.count()
    return Toolbox.load(built, dict.fromkeys(TOOLS, lambda **_: next(numbers)) | handlers, store=store)


@pytest.fixture
def load(built, new_store):
    return lambda **handlers: toolbox(built, new_store(), **handlers)


def fail(**_):
    raise OSError("down")


@pytest.mark.parametrize(
    ("first", "second", "is_hit"),
    [
        ({"id": 1, "limit": 5}, {"limit": 5.0, "id": 1}, True),
        ({"id": 1}, {"id": 1.0}, False),
        ({}, {"limit": 10}, False),
        ({"filter": {}}, {"filter": {"page": 1}}, False),
        ({"filter": {"a": 1, "b": 1}}, {"filter": {"b": 1, "a": 1}}, False),
        ({"id": 1}, '{"id": 1}', True),
        ({"id": 1}, {"id": True}, False),
        ({"id": 1}, {"id": "1"}, False),
        ({"id": 1}, {"id": 1.5}, False),
        ({}, {"limit": 11}, False),
    ],
)
def test_only_calls_that_the_handler_sees_as_one_share_a_key(first, second, is_hit, load):
    box = load()
    assert (box.call("get", first, **ME) == box.call("get", second, **ME)) == is_hit


@pytest.mark.parametrize(("limit", "is_hit"), [(20, True), (10, False)])
def test_an_omitted_argument_is_the_handlers_default_and_not_the_schemas(limit, is_hit, load):
    box = load(get=lambda id=None, limit=20, filter=None: [limit, time.monotonic_ns()])
    assert (box.call("get", {}, **ME) == box.call("get", {"limit": limit}, **ME)) == is_hit


@pytest.mark.parametrize(
    ("tool", "other", "is_hit"),
    [
        ("get", {"user": "u1", "session": "s2"}, True),
        ("get", {"user": "u2", "session": "s1"}, False),
        ("mine", {"user": "u1", "session": "s2"}, False),
        ("mine", {"user": "u2", "session": "s1"}, False),
        ("mine", {"session": "s1"}, False),
        ("public", {}, True),
    ],
)
def test_scopes(tool, other, is_hit, load):
    box = load()
    assert (box.call(tool, **ME) == box.call(tool, **other)) == is_hit


@pytest.mark.parametrize(
    ("tool", "identity"), [("get", {"session": "s"}), ("get", {"user": ""}), ("mine", {"user": "u"})]
)
def test_a_call_without_its_identity_is_refused(tool, identity, load):
    with pytest.raises(IdentityError):
        load(get=fail, mine=fail).call(tool, **identity)


def test_failures_are_not_stored(load):
    results = iter([fail, lambda: {"isError": True}, lambda: "fine"])
    box = load(get=lambda **_: next(results)())
    with pytest.raises(OSError, match="down"):
        box.call("get", **ME)
    assert [box.call("get", **ME) for _ in range(3)] == [{"isError": True}, "fine", "fine"]


@pytest.mark.parametrize(
    "result",
    [
        *("x" * 1_000_000, (1, 2), {1: 2}, {1, 2}, b"ab", float("inf"), object(), OrderedDict(a=1), numpy.float64(1)),
        *(Order(note=(1, 2)), Order(secret="s"), datetime(2027, 1, 1, tzinfo=ZoneInfo("Asia/Seoul"))),
        CallToolResult(content=[], is_error=True),
    ],
    ids=lambda result: type(result).__name__,
)
def test_what_would_not_come_back_as_it_is_gets_returned_and_not_stored(result, load):
    box = load(get=lambda **_: result)
    assert all(box.call("get", **ME) is result for _ in range(2))
    assert box.stats()["get"] == {"hits": 0, "misses": 2, "skips": 2}


@pytest.mark.parametrize(
    "result",
    [
        Order(),
        [Line(Side.BUY)],
        {"side": Side.BUY, "on": date(2027, 1, 1)},
        Decimal("1.10"),
        None,
        "",
        0,
        1.0,
        {"설명 a": [10**30, "x y"]},
    ],
)
def test_a_hit_equals_the_miss(result, load):
    box = load(get=lambda **_: result)
    assert [repr(box.call("get", **ME)) for _ in range(2)] == [repr(result)] * 2
    assert box.stats()["get"] == {"hits": 1, "misses": 1, "skips": 0}


def test_changing_a_result_does_not_change_the_cache(load):
    box = load(get=lambda **_: {"items": [1]})
    for _ in range(2):
        box.call("get", **ME)["items"].append(2)
    assert box.call("get", **ME) == {"items": [1]}


def test_results_expire(load):
    box = load()
    first = box.call("brief", **ME)
    time.sleep(0.15)
    assert box.call("brief", **ME) != first


@pytest.mark.parametrize(
    ("write", "arguments", "outdated"),
    [
        ("write", {}, [True, True, True, True]),
        ("write_get", {}, [True, True, True, False]),
        ("write_one", {"key": 1}, [True, False, True, False]),
        ("write_one", {"key": "1"}, [True, False, True, False]),
        ("write_one", {}, [True, True, True, False]),
        ("notify", {}, [False] * 4),
        ("live", {}, [False] * 4),
    ],
)
def test_a_write_invalidates_for_all_users_even_when_it_fails(write, arguments, outdated, load):
    box = load(**{write: fail})
    reads = [("get", {"id": 1}), ("get", {"id": 2}), ("get", {}), ("other", {"id": 1})]
    before = [box.call(*read, **ME) for read in reads]
    with pytest.raises(OSError, match="down"):
        box.call(write, arguments, user="someone else")
    assert [box.call(*read, **ME) != old for read, old in zip(reads, before, strict=True)] == outdated


@pytest.mark.parametrize(
    ("read", "written"),
    [
        ("Bob@x.com", "bob@X.com"),
        ("3f2504e0-4f89", "3F2504E04F89"),
        ("김철수", unicodedata.normalize("NFD", "김철수")),
        (7.0, "007"),
        (10, "10.0"),
        ("E001", "e1"),
        (" a", "A "),
        *(("", "a"), ("*", "a"), ("a,b", "b"), ("b", "a,b")),
    ],
)
def test_a_write_outdates_an_entity_in_any_spelling(read, written, load):
    box = load()
    old = box.call("get", {"id": read}, **ME)
    box.call("write_one", {"key": written})
    assert box.call("get", {"id": read}, **ME) != old


def test_a_read_in_flight_neither_serves_nor_restores_the_old_value(load):
    state, has_read, may_finish = ["old"], threading.Event(), threading.Event()

    def get(**_):
        value = state[0]
        has_read.set()
        return value if value == "new" or may_finish.wait(10) else None

    box = load(get=get, write=lambda **_: state.__setitem__(0, "new"))
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(box.call, "get", **ME)
        has_read.wait(10)
        box.call("write")
        assert box.call("get", **ME) == "new"
        may_finish.set()
        assert slow.result() == "old"
    assert box.call("get", **ME) == "new"


def test_a_read_during_a_write_is_not_kept(load):
    box = load(write=lambda **_: box.call("get", **ME))
    assert box.call("write") != box.call("get", **ME)


@pytest.mark.parametrize("tool", ["get", "small"])
def test_identical_calls_in_threads_run_once(tool, load):
    runs = []
    box = load(**{tool: lambda **_: (runs.append(1), time.sleep(0.5), ["x" * 30])[2]})
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: box.call(tool, **ME), range(8)))
    assert (len(runs), results) == (1, [["x" * 30]] * 8)
    assert len(set(map(id, results))) == 8


def test_identical_calls_in_tasks_run_once_and_survive_a_cancelled_leader(load):
    runs = []

    async def get(**_):
        runs.append(current_call().user)
        await asyncio.sleep(30 if len(runs) == 2 else 0.3)  # The second is cancelled.
        return len(runs)

    async def main():
        box = load(get=get)
        assert await asyncio.gather(*(box.acall("get", **ME) for _ in range(8))) == [1] * 8
        leader = asyncio.create_task(box.acall("get", user="u2"))
        while len(runs) < 2:
            await asyncio.sleep(0.005)
        waiters = [asyncio.create_task(box.acall("get", user="u2")) for _ in range(3)]
        await asyncio.sleep(0.05)
        leader.cancel()
        waiters[0].cancel()
        assert await asyncio.gather(*waiters[1:]) == [3, 3]

    asyncio.run(main())
    assert runs == ["u1", "u2", "u2"]


@pytest.mark.parametrize("is_async", [True, False])
def test_a_cancelled_write_still_invalidates(is_async, load):
    started, may_finish = threading.Event(), threading.Event()

    async def slow_async(**_):
        started.set()
        await asyncio.sleep(10)

    box = load(write=slow_async if is_async else lambda **_: (started.set(), may_finish.wait(10)))

    async def main():
        writing = asyncio.create_task(box.acall("write"))
        await asyncio.to_thread(started.wait, 10)
        during = await box.acall("get", **ME)
        writing.cancel()
        await asyncio.gather(writing, return_exceptions=True)
        may_finish.set()
        return during

    assert asyncio.run(main()) != box.call("get", **ME)


def test_an_async_write_that_lands_after_its_timeout_invalidates(load):
    state, may_land = ["old"], threading.Event()

    async def write(**_):
        await asyncio.to_thread(lambda: (may_land.wait(10), state.__setitem__(0, "new")))

    async def main():
        box = load(get=lambda **_: state[0], write=write)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(box.acall("write"), 0.1)
        assert await box.acall("get", **ME) == "old"
        may_land.set()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        return await box.acall("get", **ME)

    assert asyncio.run(main()) == "new"


def test_a_result_that_holds_an_iterator_is_not_used_up(load):
    class Page(pydantic.BaseModel):
        rows: Iterable[int]

    assert list(load(get=lambda **_: Page(rows=[1, 2])).call("get", **ME).rows) == [1, 2]


def test_a_generator_runs_inside_its_call(load):
    def get(**_):
        yield current_call().user

    async def other(**_):
        yield current_call().user

    box = load(get=get, other=other, live=lambda: next(iter(())))
    assert box.call("get", **ME) == asyncio.run(box.acall("other", **ME)) == ["u1"]
    with pytest.raises(RuntimeError, match="StopIteration"):
        asyncio.run(box.acall("live"))


def test_a_call_left_on_a_stopped_event_loop_holds_up_no_other(built):
    delays = [30, 0]
    box = toolbox(built, None, get=lambda **_: asyncio.sleep(delays.pop(0), "done"))
    loop = asyncio.new_event_loop()
    left = loop.create_task(box.acall("get", **ME))
    loop.run_until_complete(asyncio.sleep(0.1))
    assert asyncio.run(asyncio.wait_for(box.acall("get", **ME), 10)) == "done"
    left.cancel()
    loop.run_until_complete(asyncio.wait([left]))
    loop.close()


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_child_does_not_wait_for_its_parents_call(built):
    parent, started, may_finish = os.getpid(), threading.Event(), threading.Event()
    box = toolbox(built, None, get=lambda **_: os.getpid() != parent or (started.set(), may_finish.wait(20))[1])
    with ThreadPoolExecutor() as pool:
        pool.submit(box.call, "get", **ME)
        started.wait(10)
        child = multiprocessing.get_context("fork").Process(target=lambda: box.call("get", **ME), daemon=True)
        child.start()
        child.join(10)
        may_finish.set()
    assert child.exitcode == 0


def test_handlers_that_call_the_toolbox_do_not_starve_the_call_that_they_wait_for(load):
    box = load(get=lambda **_: 1, live=lambda: (time.sleep(0.1), box.call("get", **ME))[1])

    async def main():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2))
        return await asyncio.wait_for(asyncio.gather(*(box.acall(tool, **ME) for tool in ("live", "live", "get"))), 30)

    assert asyncio.run(main()) == [1, 1, 1]


@pytest.mark.parametrize("seed", range(2))
def test_no_stale_read_and_no_value_crossing_users(seed, load):
    random, versions, failing = Random(seed), dict.fromkeys(range(3), 0), [False]

    def truth(id):
        return list(versions.values()) if id is None else versions[id]

    def read(id=None, **_):
        if failing[0]:
            raise OSError
        return [current_call().user, truth(id), time.monotonic()]

    def write(key=None):
        for id in versions if key is None else [key]:
            versions[id] += 1
        if failing[0]:
            raise OSError

    stored = {}  # By when a value was made: a time by which it was in the store.
    box = load(get=read, mine=read, brief=read, write=write, write_one=write)
    for _ in range(400):
        who = {"user": random.choice(["u1", "u2", "u3"]), "session": random.choice(["s1", "s2"])}
        id, action, failing[0] = random.choice([0, 1, 2, None]), random.random(), random.random() < 0.1
        tool = random.choice(["get", "mine", "brief"]) if seed % 2 else "get"
        try:
            if action < 0.01:
                time.sleep(0.11)
            elif action < 0.12:
                box.call("write" if seed % 2 else "write_one", {} if id is None else {"key": id}, **who)
            else:
                asked = time.monotonic()
                user, value, made = box.call(tool, {} if id is None else {"id": id}, **who)
                assert (user, value) == (who["user"], truth(id))
                assert tool != "brief" or asked - stored.setdefault(made, time.monotonic()) < 0.11
        except OSError:
            assert failing[0]
    assert box.stats()["get"]["hits"] > 0


def test_the_memory_store_is_bounded(built):
    box = toolbox(built, MemoryStore(max_bytes=5000))
    first = [box.call("get", {"id": id}, **ME) for id in range(100)]
    assert box.call("get", {"id": 99}, **ME) == first[99]
    assert box.call("get", {"id": 0}, **ME) != first[0]


def test_calls_go_on_without_redis_and_a_lost_invalidation_is_no_stale_hit(built, server):
    with closing(RedisStore(server.url, retry_after=0.01, timeout=10)) as store:
        box = toolbox(built, store)
        old = box.call("get", **ME)
        server.save()
        server.kill()
        box.call("write_get")
        assert box.call("get", **ME) != box.call("get", **ME)
        server.start()
        assert server.client.keys("*:result:*")
        eventually(lambda: box.call("get", **ME) == box.call("get", **ME))
        assert box.call("get", **ME) != old


def test_an_entity_that_is_also_the_default_is_invalidated(load):
    box = load()
    box.call("write_limit", {"key": 7})
    old = box.call("other", {}, **ME)
    box.call("write_limit", {"key": 10})
    assert box.call("other", {"limit": 10}, **ME) != old


def test_many_lambdas_around_async_handlers_do_not_exhaust_the_threads(load):
    box = load(get=lambda **given: asyncio.to_thread(int, given["id"]))

    async def main():
        return await asyncio.wait_for(asyncio.gather(*(box.acall("get", {"id": id}, **ME) for id in range(80))), 30)

    assert asyncio.run(main()) == list(range(80))


@pytest.mark.parametrize(
    "value",
    ["\ud800", float("inf"), float("nan"), {1}, json.loads("[" * 600 + "]" * 600)],
    ids=lambda value: type(value).__name__,
)
def test_what_is_not_plain_json_is_refused_in_words(value, built):
    with pytest.raises(ToolCallError, match="plain JSON"):
        toolbox(built, None).call("get", {"extra": value}, **ME)


def test_a_url_may_ask_for_decoded_responses(built, server):
    box = toolbox(built, server.url + "?decode_responses=True")
    assert box.call("get", **ME) == box.call("get", **ME)


@pytest.mark.parametrize("is_async", [False, True])
def test_the_old_value_is_gone_before_a_write_ends(is_async, load):
    """A process that dies inside the handler never reaches the invalidation after it."""
    state = ["old"]

    def write(**_):
        state[0] = "new"
        return box.call("get", **ME)

    async def awrite(**_):
        return write()

    box = load(get=lambda **_: state[0], write=awrite if is_async else write)
    assert box.call("get", **ME) == "old"
    assert (asyncio.run(box.acall("write")) if is_async else box.call("write")) == "new"
