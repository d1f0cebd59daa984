"""A parsed file that can say where each of its keys stands."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeAlias

from msgspec import Struct

from toolcat.util.data import Json, KeyPath, dig, has

MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_NESTING = 100

# Given the path of a container and its own offset, the offset of each of its keys or items.
Offsets: TypeAlias = Callable[[KeyPath, int], Mapping[Any, int]]

_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_SCALAR = rf"""{_QUOTED}|[^\s,\[\]{{}}](?:[^,\]}}:#]|:(?!\s|$)|(?<!\s)#)*"""
_ENTRY = rf"(?:{_SCALAR})(?:: *(?:\[[^\[\]]*\]|\{{[^{{}}]*\}}|(?!#)(?:{_SCALAR})))?"
_TOKEN_WINDOW = 400


class Unreadable(Exception):
    """Why a file cannot be parsed, and where."""

    def __init__(self, message: str, offset: int, help: str) -> None:
        super().__init__(message)
        self.message, self.offset, self.help = message, offset, help


def too_deep(offset: int) -> Unreadable:
    return Unreadable(
        f"values are nested more than {MAX_NESTING} levels deep",
        offset,
        "move deep parts into named schemas, and use them through `$ref`",
    )


class Span(Struct, frozen=True, array_like=True):
    """A stretch of one line. Lines and columns count from 1, in characters."""

    file: str
    line: int
    column: int
    width: int
    text: str
    label: str
    skipped: int = 0  # How many characters of a very long line stand before `text`.


def _no_offsets(_path: KeyPath, _offset: int) -> Mapping[Any, int]:
    return {}


class Document:
    def __init__(
        self,
        name: str,
        text: str = "",
        data: Json = None,
        offsets: Offsets = _no_offsets,
        *,
        error: Unreadable | None = None,
        repeats: tuple[tuple[str, int, int], ...] = (),
        has_odd_keys: bool = False,
    ) -> None:
        self.name = name
        self.text = text
        self.data = data
        self.offsets = offsets
        self.error = error
        self.repeats = repeats  # Each key that a mapping holds twice, with both offsets.
        self.has_odd_keys = has_odd_keys  # Some key has a space or no value, as the rest of a cut text would.

    def renamed(self, name: str) -> "Document":
        return Document(name, self.text, self.data, self.offsets, repeats=self.repeats, has_odd_keys=self.has_odd_keys)

    def inside(self, prefix: KeyPath) -> "Document":
        """The value at a path as a document of its own, with the positions that it has in this one."""

        def offsets(path: KeyPath, offset: int) -> Mapping[Any, int]:
            return self.offsets(prefix + path, offset if path else self.position(prefix).offset)

        return Document(self.name, self.text, dig(self.data, *prefix), offsets)

    def position(self, path: KeyPath) -> "Position":
        """Where the path leads, as far as it exists."""
        value, trail = self.data, list[int]()
        for step in path:
            if not has(value, step):
                break
            trail.append(self.offsets(path[: len(trail)], trail[-1] if trail else 0)[step])
            value = value[step]
        return Position(self, trail[-1] if trail else 0, tuple(trail), path[: len(trail)])

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self._lines[:-1]], initial=0))

    @cached_property
    def has_directives(self) -> bool:
        """Whether it may hold a comment that speaks to toolcat."""
        return bool(re.search(r"#[ \t]*toolcat:", self.text))

    def line(self, number: int) -> str:
        return self._lines[number - 1].removesuffix("\r")

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def span(self, offset: int, label: str = "") -> Span:
        line = self.line_at(offset)
        text = self.line(line)
        start = offset - self._line_starts[line - 1]
        entry = re.match(_ENTRY, text[start : start + _TOKEN_WINDOW])
        return Span(self.name, line, start + 1, len(entry[0].rstrip()) if entry else 1, text, label)


class Position(Struct, frozen=True):
    document: Document
    offset: int
    trail: tuple[int, ...] = ()  # The offset of every key on the way here.
    path: KeyPath = ()


def read_document(name: str, content: bytes, parse: Callable[[str, str], Document]) -> Document:
    """Parse a file. What cannot be parsed gives a document that holds the reason."""
    if len(content) > MAX_FILE_BYTES:
        message = f"the file is larger than {MAX_FILE_BYTES >> 20} MB"
        return Document(name, error=Unreadable(message, 0, "split it into several files"))
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        text = error.object[: error.start].decode()
        is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        cause = "it is UTF-16" if is_wide else f"byte 0x{error.object[error.start]:02x}"
        message = f"the file is not UTF-8 ({cause})"
        return Document(name, text, error=Unreadable(message, len(text), "save it as UTF-8"))
    if "\n" not in text:
        text = text.replace("\r", "\n")
    try:
        return parse(name, text)
    except Unreadable as error:
        return Document(name, text, error=error)
