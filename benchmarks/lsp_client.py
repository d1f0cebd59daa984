"""An editor for tests and benchmarks: pygls's client, talking to `toolcat server` in a process of its own."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Self

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

import toolcat

_PATIENCE = 60  # Seconds.


class Editor:
    def __init__(self, folder: Path, capabilities: lsp.ClientCapabilities | None = None, options: Any = None) -> None:
        self.diagnostics: dict[Path, list[lsp.Diagnostic]] = {}
        self.published: list[tuple[Path, int | None]] = []  # With the version.
        self.messages: list[str] = []
        self.texts: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}
        self.log = ""  # The server's standard error, once it has ended.
        self.client = LanguageClient("editor", "1")
        self._runner, self._news = asyncio.Runner(), asyncio.Event()

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def on_diagnostics(params: lsp.PublishDiagnosticsParams) -> None:
            path = Path(to_fs_path(params.uri))
            self.diagnostics[path] = list(params.diagnostics)
            self.published.append((path, params.version))
            self._news.set()

        @self.client.feature(lsp.WINDOW_SHOW_MESSAGE)
        def on_message(params: lsp.ShowMessageParams) -> None:
            self.messages.append(params.message)

        environment = os.environ | {"PYTHONPATH": str(Path(toolcat.__file__).parents[1])}
        self._run(lambda: self.client.start_io(sys.executable, "-m", "toolcat", "server", env=environment))
        self.process = self.client._server
        capabilities = capabilities or lsp.ClientCapabilities()
        params = lsp.InitializeParams(capabilities, root_uri=folder.as_uri(), initialization_options=options)
        self.capabilities = self.request(lsp.INITIALIZE, params).capabilities
        self.notify(lsp.INITIALIZED, lsp.InitializedParams())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.request(lsp.SHUTDOWN, None)
            self.notify(lsp.EXIT, None)
            self.log = self._run(self.process.stderr.read).decode()
            self._run(self.client.stop)
        finally:
            if self.process.returncode is None:
                self.process.kill()
            self._runner.close()

    def _run(self, start: Callable[[], Awaitable[Any]]) -> Any:
        async def patiently() -> Any:
            return await asyncio.wait_for(start(), _PATIENCE)

        return self._runner.run(patiently())

    def request(self, method: str, params: Any) -> Any:
        return self._run(lambda: self.client.protocol.send_request_async(method, params))

    def notify(self, method: str, params: Any) -> None:
        self.client.protocol.notify(method, params)

    def wait_until(self, is_done: Callable[[], object]) -> None:
        async def watch() -> None:
            while not is_done():
                self._news.clear()
                await self._news.wait()

        self._run(watch)

    def open(self, path: Path, text: str | None = None) -> None:
        self.texts[path] = path.read_bytes().decode("utf-8-sig") if text is None else text
        self.versions[path] = 1
        item = lsp.TextDocumentItem(path.as_uri(), "yaml", 1, self.texts[path])
        self.notify(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))

    def change(self, path: Path, text: str) -> None:
        self.texts[path] = text
        self.versions[path] += 1
        document = lsp.VersionedTextDocumentIdentifier(self.versions[path], path.as_uri())
        changes = [lsp.TextDocumentContentChangeWholeDocument(text)]
        self.notify(lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.DidChangeTextDocumentParams(document, changes))

    def close(self, path: Path) -> None:
        del self.texts[path], self.versions[path]
        document = lsp.TextDocumentIdentifier(path.as_uri())
        self.notify(lsp.TEXT_DOCUMENT_DID_CLOSE, lsp.DidCloseTextDocumentParams(document))

    def wait_for_findings(self, path: Path) -> None:
        """Those of the file's latest version. The server sends them after those of all other files."""
        self.wait_until(lambda: self.published[-1:] == [(path, self.versions[path])])
