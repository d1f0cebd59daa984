"""Tables, lists and wrapped lines for a terminal of 80 columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from msgspec import Struct

from toolcat.report.inert import printable
from toolcat.report.text import cell_width, paint

_WIDTH, _BAR = 80, 16
_GAP, _BULLET = "  ", " - "


class Row(Struct, frozen=True):
    name: str
    figures: list[str]
    bar_size: int = 0


class Page:
    def __init__(self, colour: bool) -> None:
        self._colour = colour
        self._lines: list[str] = []

    def add_gap(self) -> None:
        self._lines.append("")

    def add_lines(self, texts: Iterable[str], style: str = "") -> None:
        for text in texts:
            lines = _wrapped(printable(text), _WIDTH)
            self._lines += [paint(line, style, self._colour) for line in lines] if style else lines

    def add_list(self, heading: str, items: list[str]) -> None:
        self.add_gap()
        self.add_lines([heading], "bold")
        for item in items:
            first, *rest = _wrapped(printable(item), _WIDTH - len(_BULLET))
            self._lines += [_BULLET + first, *(" " * len(_BULLET) + line for line in rest)]

    def add_table(self, headings: list[str], rows: list[Row], *, has_bars: bool) -> None:
        widths = [max(map(len, column)) for column in zip(headings[1:], *(row.figures for row in rows), strict=True)]
        taken = sum(width + len(_GAP) for width in widths) + (_BAR + len(_GAP) if has_bars else 0)
        names = [printable(row.name) for row in rows]
        room = max(len(headings[0]), min(_WIDTH - taken, max(map(cell_width, names), default=0)))

        def line(name: str, figures: list[str]) -> str:
            return _GAP.join([_padded(name, room), *map(str.rjust, figures, widths)])

        self._lines.append(paint(line(headings[0], headings[1:]), "bold", self._colour))
        largest = max([1, *(row.bar_size for row in rows)])
        for name, row in zip(names, rows, strict=True):
            if has_bars:
                bar = paint("█" * round(_BAR * row.bar_size / largest) or "▏", "bar", self._colour)
                self._lines.append(line(_shortened(name, room), row.figures) + _GAP + bar)
            else:  # The names of requests' files may differ only at their ends, so none is cut.
                first, *rest = _wrapped(name, room)
                self._lines += [line(first, row.figures), *rest]

    def text(self) -> str:
        return "\n".join(line.rstrip() for line in self._lines).rstrip()


def _wrapped(text: str, width: int) -> list[str]:
    """Unlike `textwrap`, it counts a wide character as two columns."""
    lines = [""]
    for word in re.findall(r"\s*\S+\s*", text):
        if cell_width(lines[-1] + word.rstrip()) <= width:
            lines[-1] += word
            continue
        if not lines[-1]:
            lines.pop()
        lines += _folded(word, width)
    return [line.rstrip() for line in lines]


def _folded(word: str, width: int) -> Iterator[str]:
    while cell_width(word.rstrip()) > width:
        start = _start_of(word, width)
        yield start
        word = word[len(start) :]
    yield word


def _shortened(text: str, width: int) -> str:
    if cell_width(text) <= width:
        return text
    return _padded(_start_of(text, width - 1), width - 1) + "…"


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_width(text))


def _start_of(text: str, width: int) -> str:
    """As much as fits, and one character at least."""
    size = sum(end <= width for end in accumulate(map(cell_width, text[: 4 * width])))
    return text[: max(size, 1)]
