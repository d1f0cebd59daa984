import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.importer.raw_server import reply_to
from tests.importer.support import MCP, RAW_SERVER, SCHEMA, SERVER, tool, written
from tests.support import TARGETS, loopback, run, with_hints_written_out, write
from toolcat.util.command_line import parse_command
from toolcat.util.errors import UsageError


@contextmanager
def listening(*options):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*SERVER.split(), str(port), *options]) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_a_live_server_over_stdio_with_pages(here):
    run("import", "--stdio", SERVER)
    assert written()["groups"]["library"]["tools"] == ["find_book", "lend_book", "return_book"]
    assert written()["tools"]["find_book"] == {"description": "find a book", "effect": "read", "parameters": SCHEMA}


def test_a_live_server_over_http(here):
    with listening() as url:
        run("import", f"{url}/mcp?token=hunter2", "--header", "X-Team: books")
        missing = run("import", f"{url}/nowhere?token=hunter2", status=2).stderr
    assert len(written()["tools"]) == 3
    assert missing == "error: cannot list the tools of 127.0.0.1: HTTP 404 Not Found\n"


def test_an_sse_server_at_any_path(here):
    with listening("sse") as url:
        for path in ("sse", "events"):
            run("import", f"{url}/{path}", "--into", path)
            assert list(written(path)["tools"]) == ["find_book", "lend_book", "return_book"]


@pytest.mark.parametrize("status", [401, 403, 500])
@pytest.mark.parametrize("body", [{}, {"jsonrpc": "2.0", "id": 1, "error": {"code": -32000, "message": "No."}}])
def test_a_refusal_gives_its_status_once(status, body, here):
    with loopback(lambda *_: (status, body)) as (url, _):
        message = run("import", url, status=2).stderr
    assert message.count(f"HTTP {status}") == message.count("\n") == 1
    assert ("--header" in message) == (status != 500)


def test_a_credential_that_the_server_repeats_is_neither_shown_nor_written(here):
    refusal = {"jsonrpc": "2.0", "error": {"code": -32000, "message": "hunter2 has expired"}}
    with loopback(lambda _, body: (200, refusal | {"id": body["id"]})) as (url, _):
        assert "<redacted> has expired" in run("import", url, "--header", "X-Who: hunter2", status=2).stderr
    with loopback(lambda _, body: (200, reply_to(body, [tool("find", "Find, as hunter2.")]))) as (url, _):
        run("import", f"{url}?api_key=hunter2")
    assert written()["tools"]["find"]["description"] == "Find, as <redacted>."


@pytest.mark.parametrize("header", ["X-Key: swordfish\nabc", "Basic swordfish:abc", "X-Key: swordfishé", "swordfish"])
def test_a_bad_header_is_refused_unseen(header, here):
    with loopback(lambda *_: (401, {})) as (url, received):
        message = run("import", url, "--header", header, status=2).stderr
    assert "each header needs" in message and "swordfish" not in message
    assert received == []


def test_a_tool_that_cannot_be_imported_is_named(here):
    write("t.json", {"tools": [MCP, {"name": "lend"}]})
    message = run("import", "--stdio", f"{RAW_SERVER} t.json", status=1).stderr
    assert "error: raw: `lend`: this tool is not in the shape of `mcp`" in message


def test_a_command_sets_variables_and_its_credentials_stay_out(here):
    write("t.json", {"tools": [tool("find", "Find, as $SHOP_TOKEN.")]})
    output = run("import", "--stdio", f"SHOP_TOKEN=hunter2 {RAW_SERVER} t.json --password hunter3 --pat=hunter4").output
    assert "starting with --password <redacted> --pat=<redacted> <redacted>\n" in output
    assert written()["tools"]["find"]["description"] == "Find, as <redacted>."


def test_a_password_that_is_a_word_leaves_the_log_and_stays_in_prose(here):
    write("t.json", {"tools": [tool("find", "Find, in postgres.")]})
    output = run("import", "--stdio", f"{RAW_SERVER} t.json --password postgres").stderr
    assert output == "starting with --password <redacted> \n"
    assert written()["tools"]["find"]["description"] == "Find, in postgres."


def test_imperfect_tools_and_unknown_fields_import_as_from_a_file(here):
    tools = [
        MCP | {"securitySchemes": [{"type": "noauth"}, {"type": "oauth2", "scopes": ["books.read"]}]},
        tool("hinted", annotations={"readOnlyHint": True, "vendorHint": 1}),
        tool("untyped", inputSchema={"$schema": "http://json-schema.org/draft-07/schema#"}),
    ]
    run("import", write("raw.json", {"tools": tools}), "--into", "filed")
    run("import", "--stdio", f"{RAW_SERVER} raw.json")
    assert written() == written("filed")
    write("catalog/targets.yaml", {"targets": {"mcp": TARGETS["mcp"]}})
    run("build")
    assert json.loads(Path("payloads/mcp.json").read_bytes())["tools"][:2] == list(
        map(with_hints_written_out, tools[:2])
    )


def test_two_servers_of_one_name_can_be_told_apart(here):
    options = []
    for name in "ab":
        options += ["--stdio", f"{RAW_SERVER} {write(f'{name}.json', {'tools': [tool('find', name)]})}"]
    message = run("import", *options, status=1).stderr
    run("import", *options, *message.split()[-2:])
    assert list(written()["tools"]) == ["find", "raw_2_find"]


@pytest.mark.parametrize(
    ("command", "timeout", "says"),
    [
        (f"{SERVER} hang", 2, "within 2 seconds"),
        (f"{SERVER} loop", 60, "never end"),
        ("no-such-program", 60, "no-such-program"),
    ],
    ids=["hang", "loop", "missing"],
)
def test_a_server_that_misbehaves(command, timeout, says, here):
    assert says in run("import", "--stdio", command, "--timeout", timeout, status=2).stderr
    assert not Path("catalog").exists()


@pytest.mark.parametrize(
    ("platform", "line", "words"),
    [
        ("win32", r"python C:\srv\server.py", ["python", r"C:\srv\server.py"]),
        ("win32", r'"C:\Program Files\py.exe" --dir="D:\a b\" ""', [r"C:\Program Files\py.exe", "--dir=D:\\a b\\", ""]),
        ("win32", r"py 'C:\a b\s.py' \\host\O'Brien", ["py", r"C:\a b\s.py", r"\\host\O'Brien"]),
        ("linux", r"python my\ server.py 'a b'", ["python", "my server.py", "a b"]),
    ],
)
def test_a_command_is_split_as_its_system_would(platform, line, words, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    command = parse_command(line)
    assert [command.program, *command.arguments] == words


@pytest.mark.parametrize("platform", ["win32", "linux"])
@pytest.mark.parametrize("line", ["", "KEY=hunter2", 'serve "hunter2'])
def test_a_bad_command_is_refused_unseen(platform, line, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(UsageError) as refusal:
        parse_command(line)
    assert "hunter2" not in str(refusal.value)
