"""Between toolcat's offsets, which count characters after any BOM, and the protocol's positions."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate

from lsprotocol import types as lsp

from toolcat.source.document import Span

_BOM = "\ufeff"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}  # With the bytes in a unit.
_LINES = r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+"
_WORDS = r"(?s)\r\n|\w+|."
_LONGEST_COMPARED_BY_WORD = 5000  # The comparison takes quadratic time.


class Text:
    """A file as the editor has it. pygls's own conversion also breaks lines at U+2028, which the protocol does not."""

    def __init__(self, shown: str, encoding: str) -> None:
        self.text = shown.removeprefix(_BOM)
        self._codec, self._unit = _CODECS[encoding]
        self._bom_units = self._units(_BOM) if shown.startswith(_BOM) else 0

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", self.text))]

    @cached_property
    def _span_starts(self) -> list[int]:
        """A span's lines end at a lone carriage return only in a file that has no line feed."""
        if "\r" not in self.text or "\n" not in self.text:
            return self._starts
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self._starts, offset) - 1
        units = self._units(self.text[self._starts[line] : offset])
        return lsp.Position(line, units if line else units + self._bom_units)

    def offset(self, position: lsp.Position) -> int:
        """A position beyond its line, or beyond the text, is at the end of that."""
        if position.line >= len(self._starts):
            return len(self.text)
        start, *following = self._starts[position.line : position.line + 2]
        line = self.text[start : following[0] if following else None].rstrip("\r\n")
        units = position.character if position.line else position.character - self._bom_units
        return start + bisect_right(list(accumulate(map(self._units, line))), units)

    def range(self, start: int, end: int) -> lsp.Range:
        return lsp.Range(self.position(start), self.position(end))

    def start_of(self, span: Span) -> int:
        return self._span_starts[min(span.line, len(self._span_starts)) - 1] + span.column - 1

    def range_of(self, span: Span) -> lsp.Range:
        start = self.start_of(span)
        return self.range(start, start + len(self.text[start : start + span.width].rstrip("\r\n")))

    def edits_to(self, new: str) -> list[lsp.TextEdit]:
        """They touch only the words that differ, so that cursors, marks and folds stay where they are."""
        edits = []
        for start, end, lines in _differences(_LINES, self.text, new):
            parts = [(0, end - start, lines)]
            if max(end - start, len(lines)) <= _LONGEST_COMPARED_BY_WORD:
                parts = list(_differences(_WORDS, self.text[start:end], lines))
            edits += [lsp.TextEdit(self.range(start + first, start + last), words) for first, last, words in parts]
        return edits


def _differences(piece: str, old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each run of pieces that differs, with what replaces it."""
    before, after = re.findall(piece, old), re.findall(piece, new)
    offsets = [0, *accumulate(map(len, before))]
    # Left to itself, the matcher is slow on a long file, and may pair a line with a copy of it elsewhere.
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    for tag, first, last, new_first, new_last in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            yield offsets[head + first], offsets[head + last], "".join(after[new_first:new_last])


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """How many pieces both start with."""
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)
