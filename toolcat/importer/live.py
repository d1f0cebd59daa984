"""Listing the tools of a running MCP server, through the official SDK."""

import logging
import os
import re
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import urlsplit

from toolcat.importer.redaction import Redactor
from toolcat.importer.sources import Source, read_source
from toolcat.source.json_reader import read_json
from toolcat.util.command_line import Command
from toolcat.util.data import Json, JsonObject, compact
from toolcat.util.errors import UsageError

Listing = tuple[str, list[Json]]  # The server's name, and its tools as it sent them.

_HEADER = r"[A-Za-z0-9!#$%&'*+.^_`|~-]+ *:[\t -~]*"  # The HTTP client's own refusal would repeat the value.
_SEND_A_CREDENTIAL = "; send a valid credential with `--header 'Authorization: Bearer ...'`, or in a source's `headers`"
_MOST_PAGES = 10_000
_EMPTY_PAGE: JsonObject = {"tools": [], "resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
_WRONG_TRANSPORT = (400, 404, 405, 406)
_LAST_WORDS_SECONDS = 1


class _HttpError(Exception):
    def __init__(self, status: int) -> None:
        phrase = next((known.phrase for known in HTTPStatus if known == status), "")
        help = _SEND_A_CREDENTIAL if status in (401, 403) else ""
        super().__init__(f"HTTP {status} {phrase}".strip() + help)
        self.status = status


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def parse_headers(lines: Iterable[str]) -> dict[str, str]:
    headers = {}
    for line in lines:
        if not re.fullmatch(_HEADER, line.strip()):
            raise UsageError("each header needs a name with no spaces, a `:`, and a value of one line of ASCII")
        name, _, value = line.partition(":")
        headers[name.strip()] = value.strip()
    return headers


def read_url(url: str, headers: dict[str, str], timeout: float, redactor: Redactor) -> Source:
    try:
        host = urlsplit(url).hostname
    except ValueError:
        host = None
    if not host:
        raise UsageError("the server's URL cannot be parsed")
    return _read(host, partial(_list_over_http, url, headers, timeout), timeout, redactor)


def read_command(
    command: Command, timeout: float, redactor: Redactor, log: Callable[[str], None], cwd: Path | None = None
) -> Source:
    """`log` gets each line of the server's standard error, which often repeats its settings."""
    redactor.learn_settings([*os.environ.items(), *command.settings()])
    with _piped_to(lambda text: log(redactor.server_message(text))) as errors:
        return _read(command.program, partial(_list_over_stdio, command, cwd, errors), timeout, redactor)


def _read(
    origin: str, listing: Callable[[], Coroutine[Any, Any, Listing]], timeout: float, redactor: Redactor
) -> Source:
    """`origin` is only the host or the program, since the rest may hold a credential."""
    try:
        import anyio
        import mcp  # noqa: F401
    except ImportError:
        raise UsageError("reading a server needs toolcat's `mcp` extra: pip install '.[mcp]'") from None
    for logger in ("mcp", "client"):  # The SDK logs tracebacks for what is reported below.
        logging.getLogger(logger).addHandler(logging.NullHandler())

    async def in_time() -> Listing:
        with anyio.fail_after(timeout):
            return await listing()

    try:
        name, tools = anyio.run(in_time)
    except Exception as error:
        reason = redactor.server_message(_reason(error, timeout))[:300]
        raise UsageError(f"cannot list the tools of {origin}: {reason}") from None
    label = name or origin
    return read_source(label, read_json(label, compact({"tools": tools}).encode()), "mcp", is_live=True)


@contextmanager
def _piped_to(log: Callable[[str], None]) -> Iterator[TextIO]:
    def relay() -> None:
        with os.fdopen(reading, encoding="utf-8", errors="replace") as lines:
            for line in lines:
                log(line.rstrip("\n"))

    reading, writing = os.pipe()
    thread = threading.Thread(target=relay, daemon=True)
    thread.start()
    try:
        with os.fdopen(writing, "w") as pipe:
            yield pipe
    finally:
        thread.join(_LAST_WORDS_SECONDS)  # A child of the server may keep the pipe open.


async def _list_over_stdio(command: Command, cwd: Path | None, errors: TextIO) -> Listing:
    from mcp import MCPError, StdioServerParameters
    from mcp.client.stdio import stdio_client
    from mcp.types import CONNECTION_CLOSED

    server = StdioServerParameters(
        command=command.program, args=command.arguments, env=os.environ | command.variables, cwd=cwd
    )
    # Servers on older SDKs crash or hang on the newer protocol's first request, so the older one is tried first.
    try:
        return await _list_tools(stdio_client(server, errlog=errors), "legacy")
    except Exception as error:
        cause = _first_cause(error)
        if not isinstance(cause, MCPError) or cause.code == CONNECTION_CLOSED:
            raise
    return await _list_tools(stdio_client(server, errlog=errors), "auto")


async def _list_over_http(url: str, headers: dict[str, str], timeout: float) -> Listing:
    """By streamable HTTP or the older SSE transport, the likelier first."""
    is_sse = urlsplit(url).path.rstrip("/").endswith("/sse")
    try:
        return await _list_by(url, headers, timeout, is_sse=is_sse)
    except _HttpError as error:
        if error.status not in _WRONG_TRANSPORT:
            raise
        first = error
    try:
        return await _list_by(url, headers, timeout, is_sse=not is_sse)
    except _HttpError as error:
        raise first if error.status in _WRONG_TRANSPORT else error from None


async def _list_by(url: str, headers: dict[str, str], timeout: float, *, is_sse: bool) -> Listing:
    import anyio
    import httpx2
    from mcp.client.sse import sse_client
    from mcp.client.streamable_http import streamable_http_client

    status = 0  # The SDK's errors do not say it.

    async def note_status(response: httpx2.Response) -> None:
        nonlocal status
        if response.request.method == "POST" or is_sse:
            status = response.status_code
        if is_sse and response.is_error:
            refusal.cancel()  # The SDK would wait for an answer until the time is up.

    def client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(headers=headers, timeout=timeout, event_hooks={"response": [note_status]})

    with anyio.CancelScope() as refusal:
        try:
            if is_sse:
                return await _list_tools(
                    sse_client(url, httpx_client_factory=client, max_sse_event_size=None), "legacy"
                )
            async with client() as http:
                return await _list_tools(streamable_http_client(url, http_client=http, max_sse_event_size=None), "auto")
        except Exception:
            if status < HTTPStatus.BAD_REQUEST:
                raise
    raise _HttpError(status)


async def _list_tools(transport: Any, mode: str) -> Listing:
    from mcp import Client

    pages: list[JsonObject] = []

    async def keep_page(message: Any, call_next: Any) -> Any:
        """The SDK's models would refuse a page for one imperfect tool, and drop the fields that they do not know."""
        result = await call_next(message)
        if message.method != "tools/list":
            return result
        pages.append(result)
        return dict(_EMPTY_PAGE)

    async with Client(transport, mode=mode, middleware=[keep_page], cache=None) as client:
        tools: list[Json] = []
        cursor, seen = None, set[str]()
        while True:
            await client.list_tools(cursor=cursor)
            page = pages.pop()
            if not isinstance(page.get("tools"), list):
                raise ValueError("its answer has no list of `tools`")
            tools += page["tools"]
            if (cursor := page.get("nextCursor")) is None:  # An empty string is a cursor like any other.
                return client.server_info.name if client.server_info else "", tools
            if cursor in seen or len(seen) > _MOST_PAGES:
                raise ValueError("its pages never end")
            seen.add(cursor)


def _first_cause(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def _reason(error: BaseException, timeout: float) -> str:
    error = _first_cause(error)
    if isinstance(error, TimeoutError):
        return f"it did not answer within {timeout:g} seconds; raise `--timeout`"
    return (str(error).splitlines() or [type(error).__name__])[0]
