"""What the server does for each message of the protocol."""

import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from toolcat import __version__
from toolcat.report.inert import printable
from toolcat.server.actions import FIX_ALL, KINDS, Actions
from toolcat.server.diagnostics import SOURCE, Publisher
from toolcat.server.hover import hover_at
from toolcat.server.loop import QueuedProtocol
from toolcat.server.options import Options, read_options
from toolcat.server.project import Project
from toolcat.server.references import definitions, named_by, scalar_at
from toolcat.server.workspace import Workspace
from toolcat.util.errors import UsageError
from toolcat.util.wording import code

Handler = TypeVar("Handler", bound=Callable[..., Any])

_FEATURES: list[tuple[str, Any, Callable[..., Any]]] = []


class Server(LanguageServer):
    protocol: QueuedProtocol

    def __init__(self) -> None:
        # Whole texts, because pygls misplaces a partial change that follows a character such as U+2028.
        super().__init__(SOURCE, __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=QueuedProtocol)
        self.catalogs = Workspace()
        self.options = Options()
        self.is_shut_down = False
        self._publisher = Publisher(self.catalogs)
        for method, options, handler in _FEATURES:
            self.feature(method, options)(handler)

    def publish(self) -> None:
        """Bring the findings up to date."""
        if self.is_shut_down or (edited := self.catalogs.update()) is None:
            return
        for change in self._publisher.changes(edited, self.options.show):
            self.text_document_publish_diagnostics(change)

    def publish_or_report(self) -> None:
        try:
            self.publish()
        except BrokenPipeError:
            raise
        except Exception as error:  # The server outlives whatever one state of the files brings about.
            traceback.print_exc()
            self.complain(f"the findings are out of date ({error}); the server's log has the traceback")

    def complain(self, message: str) -> None:
        self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, printable(f"toolcat: {message}")))

    def supports(self, capability: str) -> Any:
        """The value of a client's capability, given its dotted name."""
        value: Any = self.client_capabilities
        for step in capability.split("."):
            value = getattr(value, step, None)
        return value

    def place_of(self, uri: str) -> tuple[Project, str] | None:
        """For a request: the file's catalog, checked as it is now, and its name there."""
        if self.protocol.is_cancelled() or not (path := _path(uri)):
            return None
        self.catalogs.look_at_disk()
        self.publish()
        place = self.catalogs.place_of(path)
        return place if place and place[1] in place[0].contents and not place[0].failure else None

    def actions(self, uri: str) -> Actions | None:
        place = self.place_of(uri)
        with_versions = bool(self.supports("workspace.workspace_edit.document_changes"))
        return Actions(self.catalogs, *place, with_versions=with_versions) if place else None


def serve() -> int:
    """Speak on standard input and output until the editor leaves. Returns the exit status."""
    server = Server()
    # Copies, because pygls closes its writer, and the reader is still in use when the process ends.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with redirect_stdout(sys.stderr):
        server.protocol.serve(reader, writer, server.publish_or_report, server.catalogs.look_at_disk)
    return 0 if server.is_shut_down else 1


def _feature(method: str, options: Any = None) -> Callable[[Handler], Handler]:
    def add(handler: Handler) -> Handler:
        _FEATURES.append((method, options, handler))
        return handler

    return add


def _path(uri: str | None) -> Path | None:
    """None for a buffer that has no name yet, or that shows something other than a file."""
    name = to_fs_path(uri) if uri else None
    return Path(os.path.normpath(name)) if name and "\0" not in name else None


@_feature(lsp.INITIALIZE)
def _initialize(ls: Server, params: lsp.InitializeParams) -> None:
    ls.catalogs.encoding = lsp.PositionEncodingKind(ls.workspace.position_encoding).value
    try:
        ls.options = read_options(params.initialization_options)
    except UsageError as error:
        ls.complain(str(error))


@_feature(lsp.INITIALIZED)
def _initialized(ls: Server, _params: lsp.InitializedParams) -> None:
    _take_folders(ls)
    for name in ls.options.missing(ls.catalogs.finder.workspace_folders):
        ls.complain(f"the option `catalogs` names {code(name, 300)}, which does not exist")


@_feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _folders_changed(ls: Server, _params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    _take_folders(ls)


def _take_folders(ls: Server) -> None:
    uris = [folder.uri for folder in ls.workspace.folders.values()] or [ls.workspace.root_uri or ""]
    finder = ls.catalogs.finder
    finder.workspace_folders = list(filter(None, map(_path, uris)))
    finder.configured = ls.options.roots(finder.workspace_folders)
    ls.catalogs.search_again()


@_feature(lsp.SHUTDOWN)
def _shutdown(ls: Server, _params: None) -> None:
    ls.is_shut_down = True


@_feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    _take_text(ls, params.text_document.uri)


@_feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    _take_text(ls, params.text_document.uri)


@_feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    _take_text(ls, params.text_document.uri)
    ls.catalogs.search_again()


def _take_text(ls: Server, uri: str) -> None:
    document = ls.workspace.get_text_document(uri)
    if (path := _path(uri)) and document.version is not None:
        ls.catalogs.put(uri, path, document.version, document.source)


@_feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.catalogs.close(params.text_document.uri)


@_feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _disk_changed(ls: Server, _params: lsp.DidChangeWatchedFilesParams) -> None:
    """Not every editor watches files, so the server also looks whenever it is idle."""
    ls.catalogs.look_at_disk()


@_feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions(KINDS, resolve_provider=True))
def _code_actions(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    def is_wanted(kind: str) -> bool:
        return not params.context.only or any(f"{kind}.".startswith(each + ".") for each in params.context.only)

    actions = ls.actions(params.text_document.uri)
    if actions is None:
        return []
    found = list(actions.quick_fixes(params.range, ls.options.show)) if is_wanted("quickfix") else []
    if not (actions.can_fix and is_wanted(FIX_ALL)):
        return found
    fix_all = lsp.CodeAction("Fix all that toolcat can in this file", FIX_ALL, data=params.text_document.uri)
    # It takes several checks, and an editor asks for actions at every move of the cursor.
    if "edit" in (ls.supports("text_document.code_action.resolve_support.properties") or ()):
        return [*found, fix_all]
    fix_all.edit = actions.fix_all()
    return [*found, fix_all] if fix_all.edit else found


@_feature(lsp.CODE_ACTION_RESOLVE)
def _resolve(ls: Server, action: lsp.CodeAction) -> lsp.CodeAction:
    if action.kind == FIX_ALL and isinstance(action.data, str) and (actions := ls.actions(action.data)):
        action.edit = actions.fix_all()
    return action


@_feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(ls: Server, params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    if not (place := ls.place_of(params.text_document.uri)):
        return None
    (project, name), workspace = place, ls.catalogs
    text = workspace.current_text(name)
    scalar = scalar_at(text.text, text.offset(params.position))
    if not scalar or not (path := named_by(scalar, project.catalog())):
        return None
    spans = [each.document.span(each.offset) for each in definitions(path, project.catalog())]
    return [lsp.Location(workspace.uri(span.file), workspace.current_text(span.file).range_of(span)) for span in spans]


@_feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    if not (place := ls.place_of(params.text_document.uri)):
        return None
    project, name = place
    text = ls.catalogs.current_text(name)
    as_markdown = lsp.MarkupKind.Markdown in (ls.supports("text_document.hover.content_format") or ())
    found = hover_at(project, text.text, text.offset(params.position), as_markdown=as_markdown)
    if found is None:
        return None
    kind = lsp.MarkupKind.Markdown if as_markdown else lsp.MarkupKind.PlainText
    return lsp.Hover(lsp.MarkupContent(kind, found.text), text.range(found.start, found.end))
