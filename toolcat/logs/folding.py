"""One finding for a fault that many lines of a log have, at the first of them."""

import re
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain

from msgspec.structs import replace

from toolcat.findings import Finding
from toolcat.source.document import Span
from toolcat.util.wording import plural, series

# More than an excerpt shows, or looks at to mask a credential. A whole line for each finding would fill the memory.
_KEPT_BEFORE, _KEPT_AFTER = 2200, 800
_CODE_OR_NUMBER = re.compile(r"(`[^`]*`)|\d[\d,.]*")


class Folder:
    def __init__(self) -> None:
        self.has_secret = False
        self._firsts: list[Finding] = []
        self._numbers: dict[object, int] = {}
        # Most lines have the same set of findings as many others.
        self._lines: dict[tuple[int, ...], array[int]] = {}

    def number_of(self, key: object) -> int | None:
        return self._numbers.get(key)

    def add(self, key: object, finding: Finding, line: int) -> int:
        """Keep the first finding with this key, and return its number."""
        if key not in self._numbers:
            self._numbers[key] = len(self._firsts)
            self._firsts.append(on_line(finding, line))
        return self._numbers[key]

    def note(self, line: int, numbers: Iterable[int]) -> None:
        self._lines.setdefault(tuple(numbers), array("Q")).append(line)

    def findings(self) -> list[Finding]:
        groups: list[list[array[int]]] = [[] for _ in self._firsts]
        for numbers, lines in self._lines.items():
            for number in set(numbers):
                groups[number].append(lines)
        return [folded(first, sorted(chain(*own))) for first, own in zip(self._firsts, groups, strict=True)]


def without_numbers(message: str) -> str:
    """Counts in a message grow with the conversation, and do not make it another fault. Quoted names do."""
    return _CODE_OR_NUMBER.sub(r"\1", message)


def on_line(finding: Finding, line: int) -> Finding:
    """For a finding in the document of one line."""
    return replace(finding, spans=tuple(_clipped(span, line) for span in finding.spans))


def _clipped(span: Span, line: int) -> Span:
    start = max(0, span.column - _KEPT_BEFORE)
    return replace(span, line=line, text=span.text[start : span.column + _KEPT_AFTER], skipped=start)


def folded(first: Finding, lines: Sequence[int]) -> Finding:
    runs = runs_of(lines)
    notes = [f"on {plural(len(lines), 'line')}: {runs_text(runs)}"] if len(lines) > 1 else []
    return replace(first, lines=runs, notes=(*first.notes, *notes))


def runs_of(lines: Iterable[int]) -> tuple[tuple[int, int], ...]:
    runs: list[tuple[int, int]] = []
    for line in lines:
        if runs and runs[-1][1] == line - 1:
            runs[-1] = runs[-1][0], line
        else:
            runs.append((line, line))
    return tuple(runs)


def runs_text(runs: Sequence[tuple[int, int]], limit: int = 6) -> str:
    shown = [str(first) if first == last else f"{first}-{last}" for first, last in runs[:limit]]
    if more := sum(last - first + 1 for first, last in runs[limit:]):
        shown.append(f"{more:,} more")
    return series(shown)
