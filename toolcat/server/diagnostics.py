"""Findings as the protocol's diagnostics, and which files' have changed."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from lsprotocol import types as lsp
from msgspec import Struct

from toolcat.findings import RANK, Finding, Severity
from toolcat.report.inert import printable
from toolcat.server.text import Text
from toolcat.server.workspace import Workspace
from toolcat.util.wording import names

SOURCE = "toolcat"

_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "info": lsp.DiagnosticSeverity.Information,
}


def is_shown(finding: Finding, least: Severity) -> bool:
    """As in `check`, an unknown model is always told of, since it limits what a pass promises."""
    return RANK[finding.severity] >= RANK[least] or finding.rule == "unknown-model"


def diagnostic(finding: Finding, text_of: Callable[[str], Text], uri_of: Callable[[str], str]) -> lsp.Diagnostic:
    own, *others = finding.spans
    lines = [f"{finding.message} ({own.label})" if own.label and not others else finding.message]
    lines += [f"note: {note}" for note in finding.notes]
    if finding.targets:
        lines.append(f"targets: {names(finding.targets)}")
    if finding.help:
        lines.append(f"help: {finding.help}")
    related = [
        lsp.DiagnosticRelatedInformation(
            lsp.Location(uri_of(span.file), text_of(span.file).range_of(span)), printable(span.label or "also here")
        )
        for span in others
    ]
    return lsp.Diagnostic(
        range=text_of(own.file).range_of(own),
        message="\n".join(map(printable, lines)),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source=SOURCE,
        related_information=related or None,
    )


class _Shown(Struct):
    """All that one file's diagnostics are made from."""

    findings: list[Finding] = []
    contents: dict[str, bytes] = {}  # Of each file that they point into.
    failures: list[str] = []


class Publisher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._shown: dict[str, _Shown] = {}  # By URI.

    def changes(self, edited: set[Path], least: Severity) -> Iterator[lsp.PublishDiagnosticsParams]:
        """For each file whose diagnostics differ from those last sent, and for each that was edited."""
        before, self._shown = self._shown, self._gather(least)
        buffers = self._workspace.files.buffers.values()
        versions = {buffer.uri: buffer.version for buffer in buffers}
        due = [buffer.uri for buffer in buffers if buffer.path in edited]
        # Clearing comes first, because the editor may take an old and a new URI for the same file.
        cleared = [uri for uri in before if uri not in self._shown]
        changed = [uri for uri, shown in self._shown.items() if shown != before.get(uri)]
        for uri in [*(uri for uri in (*cleared, *changed) if uri not in due), *due]:
            yield lsp.PublishDiagnosticsParams(
                uri, self._diagnostics(self._shown.get(uri, _Shown())), versions.get(uri)
            )

    def _gather(self, least: Severity) -> dict[str, _Shown]:
        workspace, by_uri = self._workspace, dict[str, _Shown]()
        uri_of = cache(workspace.uri)
        for project in workspace.projects.values():
            for finding in project.findings:
                if not is_shown(finding, least):
                    continue
                shown = by_uri.setdefault(uri_of(finding.file), _Shown())
                shown.findings.append(finding)
                shown.contents.update({span.file: project.contents.get(span.file, b"") for span in finding.spans})
            for buffer in workspace.files.buffers.values():
                if project.failure and project.name_of(buffer.path):
                    by_uri.setdefault(buffer.uri, _Shown()).failures.append(project.failure)
        return by_uri

    def _diagnostics(self, shown: _Shown) -> list[lsp.Diagnostic]:
        texts = {name: self._workspace.text(name, content) for name, content in shown.contents.items()}
        found = [diagnostic(finding, texts.__getitem__, self._workspace.uri) for finding in shown.findings]
        start = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
        for failure in shown.failures:
            message = printable(f"the catalog is not checked: {failure}")
            found.append(lsp.Diagnostic(start, message, lsp.DiagnosticSeverity.Error, source=SOURCE))
        # Two catalogs may share a file, and find the same in it.
        return list({(repr(each.range), each.code, each.message): each for each in found}.values())
