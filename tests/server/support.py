import re
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from benchmarks.lsp_client import Editor
from tests.support import run_json

TARGETS = "targets:\n  claude: {api: anthropic, model: claude-sonnet-5}\n"
GROUPS = "groups:\n  orders:\n    description: Look up an order.\n    tools: [get_order]\n"
TOOLS = """\
tools:
  get_order:
    description: Read an order's status.
    effect: read
    parameters:
      type: object
      properties:
        id: {type: string, description: The order's id.}
"""
WHOLE = TARGETS + GROUPS + TOOLS
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def capable(encoding):
    """As Neovim and VS Code are."""
    return lsp.ClientCapabilities(
        general=lsp.GeneralClientCapabilities(position_encodings=[encoding]),
        workspace=lsp.WorkspaceClientCapabilities(
            workspace_edit=lsp.WorkspaceEditClientCapabilities(document_changes=True)
        ),
        text_document=lsp.TextDocumentClientCapabilities(
            hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
            code_action=lsp.CodeActionClientCapabilities(resolve_support=lsp.ClientCodeActionResolveOptions(["edit"])),
        ),
    )


def offset_of(text, position, encoding):
    """Written apart from the server's conversion, to check it."""
    codec, size = CODECS[encoding]
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    before = lines[position.line].encode(codec)[: position.character * size].decode(codec)
    return len("".join(lines[: position.line]) + before)


def edited(text, edits, encoding):
    spans = [(*(offset_of(text, at, encoding) for at in (e.range.start, e.range.end)), e.new_text) for e in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def checked(root):
    """What the command line finds."""
    findings = run_json("check", root, status=None)["findings"]
    return sorted((each["file"], each["line"], each["rule"]) for each in findings)


class User(Editor):
    @property
    def encoding(self):
        return self.capabilities.position_encoding

    def settle(self):
        """The server publishes all that is due before it answers a request."""
        document = lsp.TextDocumentIdentifier("file:///none.txt")
        self.request(lsp.TEXT_DOCUMENT_HOVER, lsp.HoverParams(document, lsp.Position(0, 0)))

    def shown(self):
        self.settle()
        pairs = [(path, each) for path, found in self.diagnostics.items() for each in found]
        return sorted((str(path), each.range.start.line + 1, each.code) for path, each in pairs)

    def rules(self, path):
        self.settle()
        return [each.code for each in self.diagnostics.get(path, [])]

    def only(self, path, rule):
        self.settle()
        (found,) = (each for each in self.diagnostics[path] if each.code == rule)
        return found

    def text(self, path):
        return self.texts[path] if path in self.texts else path.read_bytes().decode("utf-8-sig")

    def covered(self, path, span):
        text = self.text(path)
        return text[offset_of(text, span.start, self.encoding) : offset_of(text, span.end, self.encoding)]

    def at(self, path, marked):
        """The place of the `|` in a piece of the file's text."""
        text, (codec, size) = self.text(path), CODECS[self.encoding]
        lines = text[: text.index(marked.replace("|", "")) + marked.index("|")].split("\n")
        position = lsp.Position(len(lines) - 1, len(lines[-1].encode(codec)) // size)
        return lsp.TextDocumentIdentifier(path.as_uri()), position

    def hover(self, path, marked):
        answer = self.request(lsp.TEXT_DOCUMENT_HOVER, lsp.HoverParams(*self.at(path, marked)))
        return answer and answer.contents.value

    def definitions(self, path, marked):
        found = self.request(lsp.TEXT_DOCUMENT_DEFINITION, lsp.DefinitionParams(*self.at(path, marked))) or []
        return [(_path(each.uri).name, self.covered(_path(each.uri), each.range)) for each in found]

    def actions(self, path, span, only=None):
        document, context = lsp.TextDocumentIdentifier(path.as_uri()), lsp.CodeActionContext([], only)
        return list(self.request(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionParams(document, span, context)))

    def action(self, path, rule, title):
        (found,) = (each for each in self.actions(path, self.only(path, rule).range) if each.title.startswith(title))
        return found

    def apply(self, action):
        edit = action.edit or self.request(lsp.CODE_ACTION_RESOLVE, action).edit
        for change in edit.document_changes or ():
            assert change.text_document.version == self.versions.get(_path(change.text_document.uri))
        for uri, edits in (edit.changes or {c.text_document.uri: c.edits for c in edit.document_changes}).items():
            path = _path(uri)
            if path not in self.texts:
                self.open(path)
            self.change(path, edited(self.texts[path], edits, self.encoding))


def _path(uri):
    return Path(to_fs_path(uri))
