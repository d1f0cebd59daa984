"""Code actions: one finding's fix, all of a file's fixes, and an ignore comment."""

from collections.abc import Iterator

from lsprotocol import types as lsp

from toolcat.engine.fix import fix_tree
from toolcat.findings import Finding, Severity
from toolcat.report.inert import printable
from toolcat.server.diagnostics import diagnostic, is_shown
from toolcat.server.ignoring import ignoring
from toolcat.server.project import Project
from toolcat.server.workspace import Workspace
from toolcat.source.edited import Fix, apply_fixes
from toolcat.source.yaml_reader import read_yaml

FIX_ALL = "source.fixAll.toolcat"
KINDS = [lsp.CodeActionKind.QuickFix.value, FIX_ALL]

_MOST_FINDINGS = 20  # Each action is proved by parsing the file again, and a selection may hold thousands.


class Actions:
    """Those of one file."""

    def __init__(self, workspace: Workspace, project: Project, name: str, *, with_versions: bool) -> None:
        self._workspace, self._project, self._name, self._with_versions = workspace, project, name, with_versions
        self._text = workspace.current_text(name)
        self._findings = [finding for finding in project.findings if finding.file == name]

    def quick_fixes(self, selection: lsp.Range, least: Severity) -> Iterator[lsp.CodeAction]:
        """For the findings on the selected lines, wherever in a line the cursor is."""
        lines = range(selection.start.line, selection.end.line + 1)
        shown = [finding for finding in self._findings if is_shown(finding, least)]
        chosen = [each for each in shown if self._text.range_of(each.spans[0]).start.line in lines][:_MOST_FINDINGS]
        offered = []
        for action in filter(None, [*map(self._fix, chosen), *map(self._ignore, chosen)]):
            if action.edit not in offered:  # One comment may silence several findings.
                offered.append(action.edit)
                yield action

    @property
    def can_fix(self) -> bool:
        return any(finding.fix for finding in self._findings)

    def fix_all(self) -> lsp.WorkspaceEdit | None:
        """What `--fix` would do to this file. An editor may ask on saving it, so no other file changes."""
        contents, _ = fix_tree(self._project.tree())
        if self._name not in contents:
            return None
        return self._edit(self._name, self._text.edits_to(contents[self._name].decode("utf-8-sig")))

    def _fix(self, finding: Finding) -> lsp.CodeAction | None:
        if not finding.fix:
            return None
        document = read_yaml(self._name, self._workspace.files.read(self._name))
        fixed = apply_fixes(document, [Fix(finding.path, finding.fix)])
        if fixed is None:
            return None
        edit = self._edit(self._name, self._text.edits_to(fixed.text))
        return self._action(f"Fix: {finding.message}", finding, edit, is_preferred=True)

    def _ignore(self, finding: Finding) -> lsp.CodeAction | None:
        found = ignoring(self._project.catalog(), finding, self._text.start_of(finding.spans[0]))
        if found is None:
            return None
        place = self._workspace.current_text(found.file).range(found.offset, found.offset)
        edit = self._edit(found.file, [lsp.TextEdit(place, found.insertion)])
        return self._action(found.title, finding, edit, is_preferred=False)

    def _action(self, title: str, finding: Finding, edit: lsp.WorkspaceEdit, *, is_preferred: bool) -> lsp.CodeAction:
        answered = diagnostic(finding, self._workspace.current_text, self._workspace.uri)
        return lsp.CodeAction(printable(title), lsp.CodeActionKind.QuickFix, [answered], is_preferred, edit=edit)

    def _edit(self, name: str, edits: list[lsp.TextEdit]) -> lsp.WorkspaceEdit:
        """With a version, the editor refuses an edit to text that has changed meanwhile."""
        uri, buffer = self._workspace.uri(name), self._workspace.files.buffer(name)
        if not self._with_versions:
            return lsp.WorkspaceEdit(changes={uri: edits})
        document = lsp.OptionalVersionedTextDocumentIdentifier(uri, buffer.version if buffer else None)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(document, edits)])
