"""Applying edits to YAML text in place, so that every character outside them survives."""

import io
import re
from functools import lru_cache
from typing import Any

from msgspec import Struct
from yaml import CBaseLoader, YAMLError, compose
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from toolcat.source.document import Document
from toolcat.source.edits import Edit, Nest, Quote, Remove, Rename, Replace
from toolcat.source.yaml_events import with_stand_ins
from toolcat.source.yaml_reader import plain_scalar
from toolcat.util.data import KeyPath


class Splice(Struct, frozen=True):
    start: int
    end: int
    text: str

    def moved(self, offset: int) -> "Splice":
        return Splice(self.start + offset, self.end + offset, self.text)


class Unfixable(Exception):
    """The location is reached through an alias or a merge, or is laid out in a way that has no safe edit."""


class FileEditor:
    """Parses only the lines around each edit, where those can be read alone."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._newline = "\r\n" if "\r\n" in document.text else "\n"
        self._has_merges = "<<" in document.text  # A merged key is written elsewhere than its path says.
        self._editors: dict[tuple[int, int], _Editor | None] = {}

    def splice(self, path: KeyPath, edit: Edit) -> Splice:
        """For any edit but `Append`, since several of those may have to make one list."""
        if isinstance(edit, Quote):
            quote = "'" if '"' in edit.text or "\\" in edit.text else '"'
            return Splice(edit.start, edit.end, _scalar(edit.text, quote, in_flow=True))
        editor, depth, offset = self._around(path[:-1])
        return editor.splice(path[depth:], edit).moved(offset)

    def append(self, path: KeyPath, key: str, values: list[str]) -> Splice:
        """Add to the list under a key of the mapping at a path, making the list if needed."""
        editor, depth, offset = self._around(path)
        return editor.append(path[depth:], key, values).moved(offset)

    def _around(self, container: KeyPath) -> tuple["_Editor", int, int]:
        """An editor of lines that hold the container, how many steps of the path lie outside them, and their offset."""
        text, trail = self._document.text, self._document.position(container).trail
        if len(trail) == len(container) and not self._has_merges:
            for depth in reversed(range(len(trail))):
                start = text.rfind("\n", 0, trail[depth]) + 1
                indent = text[start : trail[depth]]
                if isinstance(container[depth], int) or indent.strip(" "):
                    continue
                editor = self._editor(start, _end_of_entry(text, start, len(indent)))
                if editor and editor.has(container[depth:]):
                    return editor, depth, start
        if whole := self._editor(0, len(text)):
            return whole, 0, 0
        raise Unfixable

    def _editor(self, start: int, end: int) -> "_Editor | None":
        if (start, end) not in self._editors:
            try:
                self._editors[start, end] = _Editor(self._document.text[start:end], self._newline)
            except YAMLError:  # An anchor or a bracket lies outside these lines.
                self._editors[start, end] = None
        return self._editors[start, end]


def _end_of_entry(text: str, start: int, indent: int) -> int:
    """Before the next line that is indented no further, and is no comment and no item of the entry's own list."""
    following = re.compile(rf"\n(?! {{{indent}}}-\s) {{0,{indent}}}[^\s#]").search(text, start)
    return following.start() + 1 if following else len(text)


class _Editor:
    def __init__(self, text: str, newline: str) -> None:
        self.text = text
        self._root = compose(with_stand_ins(text)[0], Loader=CBaseLoader)
        self._newline = newline
        self._indexes: dict[int, dict[str, tuple[Node, Node]]] = {}

    def has(self, path: KeyPath) -> bool:
        try:
            self._find(path)
        except Unfixable:
            return False
        return True

    def splice(self, path: KeyPath, edit: Edit) -> Splice:
        match edit:
            case Replace(pairs):
                return self._replace(self._find(path)[1], pairs, in_flow=self._in_flow(path))
            case Remove():
                return self._remove(path)
            case Rename(key):
                old = self._find(path)[0]
                return self._replace(old, ((old.value, key),), in_flow=self._in_flow(path))
            case Nest(keys, under):
                return self._nest(path[:-1], keys, under)
        raise Unfixable

    def append(self, path: KeyPath, key: str, values: list[str]) -> Splice:
        mapping = self._find(path)[1]
        items = [_scalar(value, "", in_flow=True) for value in values]
        listed = next((node for name, node in mapping.value if name.value == key), None)
        if listed is None:
            return self._add_entry(mapping, f"{key}: [{', '.join(items)}]")
        if not isinstance(listed, SequenceNode):
            raise Unfixable
        return self._add_items(listed, items)

    def _find(self, path: KeyPath) -> tuple[Any, Any]:
        """The node where an entry starts (its key, if it has one), and its value."""
        first = node = self._root
        for step in path:
            if isinstance(node, MappingNode):
                if id(node) not in self._indexes:
                    self._indexes[id(node)] = {key.value: (key, value) for key, value in node.value}
                if step not in self._indexes[id(node)]:
                    raise Unfixable
                first, node = self._indexes[id(node)][str(step)]
            elif isinstance(node, SequenceNode) and isinstance(step, int):
                first = node = node.value[step]
            else:
                raise Unfixable
        return first, node

    def _in_flow(self, path: KeyPath) -> bool:
        return bool(self._find(path[:-1])[1].flow_style)

    def _replace(self, node: Any, pairs: tuple[tuple[str, str], ...], *, in_flow: bool) -> Splice:
        start, end = node.start_mark.index, node.end_mark.index
        written = self.text[start:end]
        if not isinstance(node, ScalarNode) or written.startswith(("&", "!")):
            raise Unfixable
        if "\n" not in written:
            return Splice(start, end, _scalar(swapped(node.value, pairs), node.style or "", in_flow=in_flow))
        if node.style in ("|", ">"):  # Its header line may hold a comment.
            start += written.index("\n")
        escapes = {"'": {"'": "''"}, '"': {'"': '\\"'}}.get(node.style or "", {})
        return Splice(
            start, end, swapped(self.text[start:end], tuple((old, escapes.get(new, new)) for old, new in pairs))
        )

    def _remove(self, path: KeyPath) -> Splice:
        first, value = self._find(path)
        parent = self._find(path[:-1])[1]
        start, end = first.start_mark.index, value.end_mark.index
        if parent.flow_style and (comma := re.search(r", *$", self.text[self._line_start(start) : start])):
            return Splice(start - len(comma[0]), end, "")
        rest = self.text[end : self._line_end(end)]
        end += len(comma[0]) if parent.flow_style and (comma := re.match(r" *, *", rest)) else 0
        before, rest = self.text[self._line_start(start) : start], self.text[end : self._line_end(end)]
        if not parent.flow_style and len(parent.value) == 1:
            return Splice(start, end, "{}")
        if parent.flow_style and (before.strip() or rest.strip()[:1] not in ("", "#")):
            return Splice(start, end, "")
        if rest.strip():  # A comment stays.
            indent = len(before) - len(before.lstrip())
            return Splice(self._line_start(start) + indent, end + len(rest) - len(rest.lstrip()), "")
        return Splice(self._line_start(start), min(self._line_end(end) + 1, len(self.text)), "")

    def _nest(self, path: KeyPath, keys: tuple[str, ...], under: str) -> Splice:
        first, last = self._find((*path, keys[0]))[0], self._find((*path, keys[-1]))[1]
        start = first.start_mark.index
        if self._find(path)[1].flow_style:
            return Splice(start, last.end_mark.index, f"{under}: {{{self.text[start : last.end_mark.index]}}}")
        end = self._end_of(last)
        indented = re.sub(r"\n(?![\r\n])", "\n  ", self.text[start:end])
        return Splice(start, end, f"{under}:{self._newline}{' ' * (first.start_mark.column + 2)}{indented}")

    def _add_items(self, sequence: Any, items: list[str]) -> Splice:
        if not sequence.value:
            return Splice(sequence.end_mark.index - 1, sequence.end_mark.index - 1, ", ".join(items))
        last = sequence.value[-1]
        if sequence.flow_style:
            return Splice(last.end_mark.index, last.end_mark.index, f", {', '.join(items)}")
        dash = self.text[self._line_start(last.start_mark.index) : last.start_mark.index]
        return self._new_line(last.end_mark.index, self._newline.join(dash + item for item in items))

    def _add_entry(self, mapping: Any, entry: str) -> Splice:
        """After the mapping's last value, which is where people put `required`."""
        key, last = mapping.value[-1]
        if mapping.flow_style:
            return Splice(last.end_mark.index, last.end_mark.index, f", {entry}")
        return self._new_line(self._end_of(last), " " * key.start_mark.column + entry)

    def _end_of(self, node: Any) -> int:
        """After the node's last character. The parser's own mark lies past any blank lines and comments."""
        while not isinstance(node, ScalarNode) and not node.flow_style:
            node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
        end: int = node.end_mark.index
        while self.text[end - 1].isspace():
            end -= 1
        return end

    def _new_line(self, after: int, line: str) -> Splice:
        end = self._line_end(after)
        if end == len(self.text):
            return Splice(end, end, self._newline + line)
        return Splice(end + 1, end + 1, line + self._newline)

    def _line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def _line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end


def swapped(text: str, pairs: tuple[tuple[str, str], ...]) -> str:
    for old, new in pairs:
        text = text.replace(old, new)
    return text


@lru_cache(maxsize=1024)
def _scalar(value: str, style: str, *, in_flow: bool) -> str:
    """The value on one line, in the given quotes, or unquoted if it needs none."""
    if not style and value.isascii() and value.isidentifier() and plain_scalar(value) == value:
        return value  # Most fixes write a keyword, and importing the writer would take longer than they do.
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

    quoted = {"'": SingleQuotedScalarString, '"': DoubleQuotedScalarString}.get(style, str)
    writer, output = YAML(), io.StringIO()
    writer.width, writer.default_flow_style = 1 << 30, in_flow
    writer.dump([quoted(value)], output)
    line = output.getvalue().rstrip("\n")
    return line[1:-1] if in_flow else line[2:]
