"""Applying edits to YAML text in place, so that every character outside them survives."""

import io
import re
from typing import Any

from msgspec import Struct
from yaml import CBaseLoader, compose
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from toolcat.data import KeyPath
from toolcat.source.edits import Append, Edit, Remove, Replace


class Splice(Struct, frozen=True, order=True):
    start: int
    end: int
    text: str


class Unfixable(Exception):
    """The place is reached through an alias or a merge, or is laid out in a way that has no safe edit."""


class Editor:
    def __init__(self, text: str) -> None:
        self.text = text
        self._root = compose(text, Loader=CBaseLoader)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._indexes: dict[int, dict[str, tuple[Node, Node]]] = {}

    def splice(self, path: KeyPath, edit: Edit) -> Splice:
        match edit:
            case Replace(pairs):
                return self._replace(self._find(path)[1], pairs, in_flow=self._in_flow(path))
            case Remove():
                return self._remove(path)
            case Append(up, key, value):
                return self._append(path[:-up], key, value)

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

    def _append(self, path: KeyPath, key: str, value: str) -> Splice:
        mapping = self._find(path)[1]
        item = _scalar(value, "", in_flow=True)
        listed = next((node for name, node in mapping.value if name.value == key), None)
        if listed is None:
            return self._add_entry(mapping, f"{key}: [{item}]")
        if not isinstance(listed, SequenceNode):
            raise Unfixable
        return self._add_item(listed, item)

    def _add_item(self, sequence: Any, item: str) -> Splice:
        if not sequence.value:
            return Splice(sequence.end_mark.index - 1, sequence.end_mark.index - 1, item)
        last = sequence.value[-1]
        if sequence.flow_style:
            return Splice(last.end_mark.index, last.end_mark.index, f", {item}")
        dash = self.text[self._line_start(last.start_mark.index) : last.start_mark.index]
        return self._new_line(last.end_mark.index, dash + item)

    def _add_entry(self, mapping: Any, entry: str) -> Splice:
        """After the mapping's last value, which is where people put `required`."""
        key, last = mapping.value[-1]
        if mapping.flow_style:
            return Splice(last.end_mark.index, last.end_mark.index, f", {entry}")
        while not isinstance(last, ScalarNode) and not last.flow_style:
            last = last.value[-1][1] if isinstance(last, MappingNode) else last.value[-1]
        return self._new_line(len(self.text[: last.end_mark.index].rstrip()), " " * key.start_mark.column + entry)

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


def _scalar(value: str, style: str, *, in_flow: bool) -> str:
    """The value on one line, in the given quotes, or plain unless it then needs some."""
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

    quoted = {"'": SingleQuotedScalarString, '"': DoubleQuotedScalarString}.get(style, str)
    writer, output = YAML(), io.StringIO()
    writer.width, writer.default_flow_style = 1 << 30, in_flow
    writer.dump([quoted(value)], output)
    line = output.getvalue().rstrip("\n")
    return line[1:-1] if in_flow else line[2:]
