"""The Redis store, against real servers."""

import gc
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import redis

from tests.runtime.servers import HOST, Cluster, Server, eventually, free_port
from tests.support import ROOT, needs
from toolcat.runtime import RedisStore, ToolboxError
from toolcat.runtime.redis_outage import CircuitBreaker

COUNTERS = ["*", "tool:get"]
UNCACHED = (None, None)
PASSWORD = "s3cret"


@pytest.fixture
def spare_cluster(tmp_path):
    """For a test that leaves it changed."""
    with Cluster(tmp_path / "cluster") as started:
        yield started


@pytest.fixture
def connect():
    """Each store stands for a process, except that all stop serving while one owes an invalidation."""
    with ExitStack() as stack:

        def connect(url, **options):
            store = RedisStore(url, **{"timeout": 10, "retry_after": 0.02} | options)
            stack.callback(store.close)
            return store

        yield connect


@pytest.fixture
def sent(monkeypatch):
    """The thread of each attempt to send something to Redis."""
    threads, send = [], redis.Connection.send_packed_command

    def record(*arguments, **options):
        threads.append(threading.current_thread())
        return send(*arguments, **options)

    monkeypatch.setattr(redis.Connection, "send_packed_command", record)
    return threads


def put(store, value=b"old", key=b"key", counters=COUNTERS, ttl=600):
    store.save(key, eventually(lambda: store.lookup(key, counters)[1]), value, ttl)
    assert store.lookup(key, counters)[0] == value


def get(store, key=b"key", counters=COUNTERS):
    """The first answer that is a hit or a true miss, so that a store cannot pass by being unavailable."""
    return eventually(lambda: (found := store.lookup(key, counters)) != UNCACHED and found)[0]


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "toolcat.runtime"]


def user_url(server, *rules):
    server.client.execute_command("ACL SETUSER", "app", "on", f">{PASSWORD}", "~toolcat:*", *rules)
    return f"redis://app:{PASSWORD}@{HOST}:{server.port}"


def follow(replica, primary):
    replica.client.execute_command("REPLICAOF", HOST, primary.port)
    wait_for_sync(replica)


def wait_for_sync(replica):
    eventually(lambda: replica.client.info("replication").get("master_link_status") == "up")


def promote(replica):
    replica.client.execute_command("REPLICAOF", "NO", "ONE")


def holds_result(server):
    return bool(server.client.keys("*:result:*"))


# Hits and invalidations


@pytest.mark.parametrize("value", [b"", b" a b ", bytes(range(256)) * 4000], ids=len)
def test_any_bytes_are_shared(value, server, connect):
    put(connect(server.url), value)
    assert get(connect(server.url)) == value


def test_a_bump_outdates_only_results_that_name_its_counters(server, connect):
    store, many = connect(server.url), [f"entity:{{{index}}} \ud800" for index in range(30)]
    put(store, key=b"many", counters=many)
    put(store)
    put(store, key=b"none", counters=[])
    connect(server.url).bump([])
    connect(server.url).bump([*map(str, range(29)), many[17]])
    assert [get(store, b"many", many), get(store), get(store, b"none", [])] == [None, b"old", b"old"]


def test_a_slow_read_cannot_put_the_old_value_back(server, connect):
    store = connect(server.url)
    _, stamp = store.lookup(b"key", COUNTERS)
    assert store.lookup(b"key", COUNTERS) == (None, stamp)
    store.bump(["*"])
    put(store, b"new")
    store.save(b"key", stamp, b"old", 600)
    assert get(store) is None


def test_a_hit_is_one_round_trip(server, connect, sent):
    store, counters = connect(server.url), list(map(str, range(30)))
    put(store, counters=counters)
    sent.clear()
    assert (get(store, counters=counters), len(sent)) == (b"old", 1)


def test_namespaces_share_nothing(server, connect):
    namespaces = [None, "", "default", "a", "a:", "a}", "a%7D", "{a}", "}{", "a b", "한", "\ud800"]
    stores = [connect(server.url, namespace=namespace) for namespace in namespaces]
    assert [store.namespace for store in stores] == namespaces
    for index, store in enumerate(stores):
        put(store, b"%d" % index)
    for index, store in enumerate(stores):
        assert get(store) == b"%d" % index
        store.bump(COUNTERS)


def test_keys_start_with_the_namespace(server, connect):
    put(connect(server.url))
    put(connect(server.url, namespace="shop:eu"))
    assert {name.partition(b"{")[0] for name in server.client.scan_iter()} == {b"toolcat:", b"shop:eu:"}


def test_results_expire(server, connect):
    store = connect(server.url)
    store.save(b"key", store.lookup(b"key", COUNTERS)[1], b"old", 0.0001)
    assert eventually(lambda: get(store) is None)


def test_every_key_expires_and_counters_outlive_their_results(server, connect):
    store, week = connect(server.url), 7 * 24 * 3600
    store.lookup(b"never saved", ["unused"])
    store.bump(["never read"])
    put(store, ttl=week)
    put(store, key=b"brief", ttl=600)
    hours = sorted(round(server.client.ttl(name) / 3600, 1) for name in server.client.scan_iter())
    assert hours == [0.2, 1, 168, 168, 168, 168]


def test_no_thread_reads_a_value_older_than_a_finished_write(server, connect):
    stores, written, finished = [connect(server.url) for _ in range(2)], [0], [0]

    def read(store):
        hits = 0
        for _ in range(300):
            least = finished[0]
            value, stamp = store.lookup(b"key", COUNTERS)
            if value is not None:
                assert int(value) >= least
                hits += 1
            elif stamp is not None:
                store.save(b"key", stamp, b"%d" % written[0], 600)
        return hits

    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(read, store) for store in stores * 2]
        while not all(reader.done() for reader in readers):
            written[0] += 1
            stores[0].bump(["*"])
            finished[0] = written[0]
            time.sleep(0.005)
    assert sum(reader.result() for reader in readers) > 0


# Restarts and failovers


@pytest.mark.parametrize("reader", ["the writer", "another", "a new one"])
def test_a_snapshot_revives_nothing(reader, server, connect):
    stores = {name: connect(server.url) for name in ("the writer", "another")}
    put(stores["another"])
    server.save()
    stores["the writer"].bump(["*"])
    server.restart()
    assert holds_result(server)
    store = stores.get(reader) or connect(server.url)
    assert get(store) is None
    put(store, b"new")


def test_a_snapshot_that_records_the_replication_id_revives_nothing(server, tmp_path, connect):
    with Server(tmp_path / "replica") as replica:
        follow(replica, server)
    store = connect(server.url)
    put(store)
    server.save()
    assert b"repl-id" in (server.folder / "dump.rdb").read_bytes()
    connect(server.url).bump(["*"])
    server.restart()
    assert holds_result(server)
    assert get(store) is None


def test_a_read_that_outlasts_an_empty_restart_cannot_put_the_old_value_back(server, connect):
    store = connect(server.url)
    _, stamp = store.lookup(b"key", COUNTERS)
    store.bump(["*"])
    server.restart()
    store.save(b"key", stamp, b"old", 600)
    assert holds_result(server)
    assert get(store) is None


def test_an_append_only_file_that_lost_its_end_revives_nothing(tmp_path, connect):
    with Server(tmp_path, "--appendonly", "yes", "--appendfsync", "always") as server:
        store = connect(server.url)
        put(store)
        sizes = {file: file.stat().st_size for file in tmp_path.rglob("*.aof")}
        connect(server.url).bump(["*"])
        server.kill()
        for file, size in sizes.items():
            os.truncate(file, size)
        server.start()
        assert server.client.dbsize() == 4
        assert get(store) is None


def test_a_promoted_replica_that_missed_the_write_revives_nothing(server, tmp_path, connect):
    with Server(tmp_path / "replica") as replica:
        follow(replica, server)
        store = connect(server.url)
        put(store)
        eventually(lambda: holds_result(replica))
        promote(replica)
        connect(server.url).bump(["*"])
        assert get(connect(replica.url)) is None

        # The first server takes the old keys back, and `store` keeps its connection through it all.
        follow(server, replica)
        promote(server)
        assert server.client.dbsize() == 4
        assert get(store) is None


@pytest.mark.parametrize("read_only", ["yes", "no"])
def test_a_replica_serves_no_hit_and_takes_no_invalidation(read_only, server, tmp_path, connect, caplog):
    with Server(tmp_path / "replica", "--replica-read-only", read_only) as replica:
        follow(replica, server)
        put(connect(server.url))
        eventually(lambda: holds_result(replica))
        assert connect(replica.url).lookup(b"key", COUNTERS) == UNCACHED
        connect(replica.url).bump(["*"])
        assert len(warnings(caplog)) == 2


def test_a_closed_connection_is_no_outage(server, connect, caplog):
    store = connect(server.url)
    put(store)
    server.client.client_kill_filter(_type="normal", skipme=True)
    assert (store.lookup(b"key", COUNTERS)[0], warnings(caplog)) == (b"old", [])


def test_where_info_is_forbidden_nothing_is_served_and_invalidations_arrive(server, connect, caplog):
    store, other = connect(user_url(server, "+@all", "-info")), connect(server.url)
    put(other)
    assert [store.lookup(b"key", COUNTERS) for _ in range(3)] == [UNCACHED] * 3
    store.bump(["*"])
    assert get(other) is None
    (warning,) = warnings(caplog)
    assert "Allow the INFO command" in warning


def test_a_server_without_info_is_not_trusted(tmp_path, connect):
    with Server(tmp_path, "--rename-command", "INFO", "") as server:
        assert connect(server.url).lookup(b"key", COUNTERS) == UNCACHED
        assert server.client.dbsize() == 0


def test_five_commands_are_enough(server, connect, caplog):
    store = connect(user_url(server, "+info", "+mget", "+set", "+del", "+pexpire"))
    put(store)
    store.bump(["*"])
    assert (get(store), warnings(caplog)) == (None, [])


# A full server


def test_a_full_server_serves_hits_and_takes_invalidations(server, connect, caplog):
    store = connect(server.url)
    put(store)
    _, stamp = store.lookup(b"other", COUNTERS)
    server.client.config_set("maxmemory", 1)
    store.save(b"other", stamp, b"refused", 600)
    assert [get(store), get(store, b"other")] == [b"old", None]
    connect(server.url).bump(["*"])
    assert store.lookup(b"key", COUNTERS) == UNCACHED
    server.client.config_set("maxmemory", 0)
    assert get(store) is None
    (warning,) = warnings(caplog)
    assert "full" in warning


@pytest.mark.parametrize("evicted", ["*:epoch", "*:counter:*"])
def test_an_evicted_counter_revives_nothing(evicted, server, connect):
    store = connect(server.url)
    put(store)
    store.bump(["*"])
    store.lookup(b"other", COUNTERS)
    server.client.delete(*server.client.keys(evicted))
    assert get(store) is None


def test_a_server_that_refuses_invalidations_serves_no_hit(server, connect):
    reader, writer = connect(server.url), connect(server.url)
    put(reader)
    server.client.config_set("min-replicas-to-write", 1)
    assert reader.lookup(b"key", COUNTERS) == UNCACHED
    writer.bump(["*"])
    server.client.config_set("min-replicas-to-write", 0)
    assert eventually(lambda: get(reader) is None)


# Outages


@pytest.mark.parametrize("first", ["lookup", "save", "bump"])
def test_a_hung_server_costs_one_wait_and_one_warning(first, server, connect, sent, caplog):
    store = connect(server.url, timeout=0.3)
    stamp = eventually(lambda: store.lookup(b"key", COUNTERS)[1])
    calls = {
        "lookup": lambda: store.lookup(b"key", COUNTERS),
        "save": lambda: store.save(b"key", stamp, b"old", 600),
        "bump": lambda: store.bump(["*"]),
    }
    with server.hung():
        sent.clear()
        caplog.clear()
        calls[first]()
        eventually(lambda: [call() for call in calls.values()] and len(sent) > 3)  # Through several probes.
        assert (sent.count(threading.current_thread()), len(warnings(caplog))) == (1, 1)
    assert eventually(lambda: store.lookup(b"key", COUNTERS)[1])


def test_each_outage_has_its_warning(server, connect, caplog):
    store = connect(server.url)
    for outages in (1, 2):
        server.kill()
        for _ in range(3):
            store.bump(["*"])
            assert store.lookup(b"key", COUNTERS) == UNCACHED
        server.start()
        put(store)
        assert len(warnings(caplog)) == outages


@pytest.fixture
def shut_out(server):
    """The URL of a user who cannot log in, as if behind a network fault, and a function that lets the user in."""
    return user_url(server, "+@all", "off"), lambda: user_url(server)


def test_a_lost_invalidation_is_made_good_with_no_further_call(shut_out, server, connect):
    (url, let_in), reader = shut_out, connect(server.url)
    put(reader)
    RedisStore(url, retry_after=3600).bump(["*"])
    gc.collect()
    assert server.client.keys("*:epoch")
    let_in()
    eventually(lambda: not server.client.keys("*:epoch"))
    assert get(reader) is None


def test_a_lost_invalidation_stops_hits_in_every_store_of_the_process_that_it_covers(shut_out, server, connect):
    (url, let_in), sibling = shut_out, connect(server.url + "/0")
    unrelated = [connect(server.url + "/1"), connect(server.url, namespace="other")]
    for store in (sibling, *unrelated):
        put(store)
    connect(url).bump(["*"])
    assert sibling.lookup(b"key", COUNTERS) == UNCACHED
    assert [get(store) for store in unrelated] == [b"old", b"old"]
    let_in()
    assert get(sibling) is None


def test_a_probe_does_not_settle_an_invalidation_that_is_lost_after_it_was_sent():
    probes = []

    def probe(is_owed):
        probes.append(is_owed)
        if len(probes) == 1:
            breaker.owe()

    breaker = CircuitBreaker("keyspace", probe, 3600)
    breaker.owe()
    eventually(breaker.allows_caching)
    assert probes == [True, True]


def test_a_process_serves_nothing_that_its_lost_invalidation_outdates(shut_out, server, connect):
    url, let_in = shut_out
    put(connect(server.url))
    store = connect(url)
    store.bump(["*"])
    let_in()
    assert get(store) is None


def test_an_invalidation_during_a_hang_is_made_good(server, connect):
    reader, writer = connect(server.url), connect(server.url, timeout=0.2)
    put(reader)
    with server.hung():
        assert writer.lookup(b"key", COUNTERS) == UNCACHED
        writer.bump(["*"])
    assert eventually(lambda: get(reader) is None)


def test_a_write_reaches_a_server_that_is_back_before_a_probe_does(shut_out, server, connect):
    (url, let_in), reader = shut_out, connect(server.url)
    put(reader)
    writer = connect(url, retry_after=3600)
    assert writer.lookup(b"key", COUNTERS) == UNCACHED
    let_in()
    writer.bump(["*"])
    assert get(reader) is None


def test_an_interrupted_invalidation_is_made_good(server, connect, monkeypatch):
    def interrupt(*_):
        monkeypatch.undo()
        raise KeyboardInterrupt

    store = connect(server.url)
    put(store)
    monkeypatch.setattr(redis.Connection, "send_packed_command", interrupt)
    with pytest.raises(KeyboardInterrupt):
        store.bump(["*"])
    assert get(store) is None


def test_a_process_that_exits_says_what_it_could_not_deliver():
    code = f"from toolcat.runtime import RedisStore; RedisStore('redis://{HOST}:{free_port()}').bump(['*'])"
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0
    assert "an invalidation never reached Redis" in result.stderr


def test_probes_end_with_a_store_that_owes_nothing():
    before = set(threading.enumerate())
    store = RedisStore(f"redis://{HOST}:{free_port()}", retry_after=0.05)
    assert store.lookup(b"key", COUNTERS) == UNCACHED
    (prober,) = set(threading.enumerate()) - before
    del store
    assert eventually(lambda: gc.collect() >= 0 and not prober.is_alive())


@pytest.mark.parametrize("reply", [b"HTTP/1.1 400 Bad Request\r\n\r\n", b":x\r\n", b"+OK\r\n" * 20], ids=len)
def test_a_server_that_is_not_redis_is_an_outage(reply, connect, caplog):
    with socket.create_server((HOST, 0)) as listener, ThreadPoolExecutor(1) as pool:
        store = connect(f"redis://{HOST}:{listener.getsockname()[1]}", retry_after=3600)
        found = pool.submit(store.lookup, b"key", COUNTERS)
        with listener.accept()[0] as peer:
            peer.sendall(reply)
            assert (found.result(), len(warnings(caplog))) == (UNCACHED, 1)
        store.close()


# Forks


def fork(work):
    """Returns a function that waits for the child, and says whether `work()` was true."""
    pid = needs(getattr(os, "fork", None), "there is no fork")()
    if pid:
        return lambda: os.waitpid(pid, 0)[1] == 0
    try:
        signal.alarm(60)
        os._exit(0 if work() else 1)
    finally:
        os._exit(2)


def test_a_forked_child_has_connections_of_its_own(server, connect):
    store = connect(server.url)
    for key in (b"parent", b"child"):
        put(store, key, key)
    has_passed = fork(lambda: all(store.lookup(b"child", COUNTERS)[0] == b"child" for _ in range(200)))
    assert {store.lookup(b"parent", COUNTERS)[0] for _ in range(200)} == {b"parent"}
    assert has_passed()


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_child_forked_in_an_outage_makes_it_good_and_recovers(shut_out, server, connect):
    (url, let_in), reader = shut_out, connect(server.url)
    put(reader)
    store = connect(url)
    store.bump(["*"])
    has_passed = fork(lambda: eventually(lambda: get(reader) is None) and get(store) is None)
    store.close()
    let_in()
    assert has_passed()


# Clusters


def owner(cluster):
    return next(node for node in cluster.nodes if holds_result(node))


def test_any_node_of_a_cluster_gives_hits_and_invalidations(cluster, connect, caplog):
    counters = [f"{{{index}}}" for index in range(30)]
    for namespace in (None, "", "}", "{}", "a", "b", "c", "d"):
        stores = [connect(node.url, namespace=namespace) for node in cluster.nodes]
        for writer in stores:
            put(stores[0], counters=counters)
            assert [get(store, counters=counters) for store in stores] == [b"old"] * 3
            writer.bump(counters)
            assert [get(store, counters=counters) for store in stores] == [None] * 3
    assert all(map(holds_result, cluster.nodes))
    assert warnings(caplog) == []


def test_a_restarted_node_revives_nothing(cluster, connect):
    stores = [connect(node.url) for node in cluster.nodes]
    put(stores[0])
    cluster.save()
    stores[1].bump(["*"])
    owner(cluster).restart()
    assert holds_result(owner(cluster))
    assert [get(store) for store in stores] == [None] * 3
    put(stores[0], b"new")
    assert [get(store) for store in stores] == [b"new"] * 3


def test_a_cluster_is_followed_when_the_node_in_the_url_fails_over(spare_cluster, connect):
    cluster = spare_cluster
    put(connect(cluster.url))
    primary, replica = owner(cluster), cluster.add_node()
    cluster.wait()
    replica.client.execute_command("CLUSTER REPLICATE", primary.client.execute_command("CLUSTER MYID"))
    wait_for_sync(replica)
    store = connect(primary.url)
    put(store)
    assert get(connect(replica.url)) == b"old"
    primary.kill()
    replica.client.execute_command("CLUSTER FAILOVER", "TAKEOVER")
    assert get(store) is None
    put(store, b"new")


def test_a_write_while_the_slot_moves_is_not_lost(cluster, connect):
    reader, writer = connect(cluster.url), connect(cluster.url)
    put(reader)
    source = owner(cluster)
    target = next(node for node in cluster.nodes if node is not source)
    names = source.client.keys()
    slot = source.client.execute_command("CLUSTER KEYSLOT", names[0])
    source_id, target_id = (node.client.execute_command("CLUSTER MYID") for node in (source, target))
    target.client.execute_command("CLUSTER SETSLOT", slot, "IMPORTING", source_id)
    source.client.execute_command("CLUSTER SETSLOT", slot, "MIGRATING", target_id)
    assert reader.lookup(b"key", COUNTERS) == UNCACHED
    writer.bump(["*", "never read"])
    source.client.migrate(HOST, target.port, names, 0, 10_000)
    for node in (target, *cluster.nodes):
        node.client.execute_command("CLUSTER SETSLOT", slot, "NODE", target_id)
    assert [get(writer), get(reader)] == [None, None]
    put(reader, b"new")


# URLs


@pytest.mark.parametrize(
    "url",
    [
        "",
        "http://:{password}@{address}",
        "redis://:{password}@127.0.0.1:port",
        "redis://:{password}@127.0.0.1:99999",
        "redis://:{password}@127.0.0.1:0",
        "redis://:{password}@a..b",
        "redis://:{password}@[::1",
        "redis://:{password}@{address}/one",
        "redis://:{password}/x@{address}",
        "redis://:1/{password}@{address}",
        "redis://:1?{password}=x@{address}",
        "redis://:1#{password}@{address}",
        "redis://:[{password}]@{address}",
        "redis://:{password}@{address}?socket_timout=1",
        "redis://{address}?password={password}&db=one",
        "redis://{address}?db=-1",
        "redis://{address}?socket_timeout=0",
        "redis://{address}?socket_connect_timeout=nan",
        "redis://{address}?client_name=a+b",
        "redis://{address}?retry=3",
        "redis://{address}?ssl_cert_reqs=none",
        "rediss://{address}?ssl_cert_reqs=maybe",
        "rediss://{address}?ssl_ca_certs=missing.pem",
        "rediss://{address}?ssl_keyfile=missing.pem&ssl_password={password}",
        "rediss://{address}?ssl_ciphers=none-such",
        "rediss://{address}?ssl_min_version=5",
        "rediss://{address}?ssl_exclude_verify_flags=none-such",
        "unix://",
        "unix://relative/path",
    ],
)
def test_a_bad_url_fails_at_once_and_its_password_is_not_shown(url):
    url = url.format(password=PASSWORD, address=f"{HOST}:1")
    with pytest.raises(ToolboxError) as raised:
        RedisStore(url)
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_an_unset_url_fails_at_once():
    with pytest.raises(ToolboxError, match="must be a redis://"):
        RedisStore(None)


@pytest.mark.parametrize("options", [{"timeout": 0}, {"timeout": float("inf")}, {"retry_after": -1}], ids=str)
def test_a_bad_duration_fails_at_once(options):
    with pytest.raises(ToolboxError, match="seconds"):
        RedisStore(f"redis://{HOST}:1", **options)


@pytest.mark.parametrize(
    "ending", ["/", "/3", "?decode_responses=True&protocol=3", "?client_name=app&socket_timeout=9&max_connections=1"]
)
def test_a_url_that_other_clients_use_works(ending, server, connect):
    store = connect(server.url + ending)
    put(store, b"\xff")
    assert list(server.client.info("keyspace")) == ["db3" if ending == "/3" else "db0"]


def test_a_unix_socket_works(tmp_path_factory, connect):
    folder = tmp_path_factory.mktemp("s")  # The path of a socket must be short.
    with Server(folder, "--unixsocket", "s") as server:
        put(connect(f"unix://{folder}/s"))
        assert get(connect(server.url)) == b"old"


def test_tls_works_and_checks_the_certificate(tmp_path, connect):
    command = [needs(shutil.which("openssl"), "openssl is not installed"), "req", "-x509", "-nodes", "-subj", "/CN=t"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-addext", f"subjectAltName=IP:{HOST}"]
    subprocess.run([*command, "-keyout", "key", "-out", "cert"], cwd=tmp_path, check=True, capture_output=True)
    port, threads = free_port(), set(threading.enumerate())
    options = ["--tls-port", port, "--tls-cert-file", "cert", "--tls-key-file", "key", "--tls-auth-clients", "no"]
    with Server(tmp_path, *options):
        put(connect(f"rediss://{HOST}:{port}?ssl_ca_certs={tmp_path}/cert"))
        untrusting = connect(f"rediss://{HOST}:{port}")
        assert untrusting.lookup(b"key", COUNTERS) == UNCACHED
        untrusting.close()
        # Python leaks a socket if its server dies just before the handshake.
        eventually(lambda: set(threading.enumerate()) <= threads)


def test_making_a_store_contacts_no_server(connect, sent):
    connect(f"redis://{HOST}:{free_port()}")
    assert sent == []


@pytest.mark.parametrize("options", [(), ("--rename-command", "AUTH", "")], ids=["refused", "quoted"])
def test_a_failed_login_is_logged_without_the_password(options, tmp_path, connect, caplog):
    with Server(tmp_path, *options) as server:
        assert connect(f"redis://app:{PASSWORD}@{HOST}:{server.port}").lookup(b"key", COUNTERS) == UNCACHED
    assert len(warnings(caplog)) == 1
    assert PASSWORD not in caplog.text


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    monkeypatch.delitem(sys.modules, "toolcat.runtime.redis_client", raising=False)
    with pytest.raises(ToolboxError, match="`redis` extra"):
        RedisStore(f"redis://{HOST}:1")
