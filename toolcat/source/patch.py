"""A unified diff of a text with small edits. On a whole file, difflib's time grows with its length times its edits."""

import re
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

_RUN = 3  # Fewer equal lines in a row are often chance.


def patch_lines(name: str, before: str, after: str) -> Iterator[str]:
    """Without their line feeds."""
    old, new = (re.findall(r".*\n|.+", text) for text in (before, after))
    for index, hunk in enumerate(_Matcher(old, new).get_grouped_opcodes()):
        if index == 0:
            end = "\t" if " " in name else ""  # `patch` would stop at the space.
            yield from (f"--- a/{name}{end}", f"+++ b/{name}{end}")
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@"
        for tag, old_start, old_end, new_start, new_end in hunk:
            yield from _marked(" " if tag == "equal" else "-", old[old_start:old_end])
            if tag != "equal":
                yield from _marked("+", new[new_start:new_end])


def _range(start: int, end: int) -> str:
    if end - start == 1:
        return str(end)
    return f"{start + 1 if end > start else start},{end - start}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


class _Matcher(SequenceMatcher[str]):
    """difflib's hunks, made from matches that are found in linear time."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        return [*_matches(self._old, self._new, _RUN), Match(len(self._old), len(self._new), 0)]


def _matches(old: list[str], new: list[str], run: int) -> Iterator[Match]:
    """Walks both in step. An edit ends at `run` equal lines in a row, and single ones are then sought inside it."""
    left = right = 0
    while left < len(old) or right < len(new):
        if size := _equal_lines(old, new, left, right):
            yield Match(left, right, size)
        left, right = left + size, right + size
        left_end, right_end = _end_of_edit(old, new, left, right, run)
        if run > 1:
            for inner in _matches(old[left:left_end], new[right:right_end], 1):
                yield Match(left + inner.a, right + inner.b, inner.size)
        left, right = left_end, right_end


def _equal_lines(old: list[str], new: list[str], left: int, right: int) -> int:
    most = min(len(old) - left, len(new) - right)
    return next((size for size in range(most) if old[left + size] != new[right + size]), most)


def _end_of_edit(old: list[str], new: list[str], left: int, right: int, run: int) -> tuple[int, int]:
    """The nearest places from which both go on alike. At the latest, those are their ends."""
    old_runs: dict[tuple[str, ...], int] = {}
    new_runs: dict[tuple[str, ...], int] = {}
    while True:
        old_run, new_run = tuple(old[left : left + run]), tuple(new[right : right + run])
        old_runs.setdefault(old_run, left)
        new_runs.setdefault(new_run, right)
        for lines in (old_run, new_run):
            if lines in old_runs and lines in new_runs:
                return old_runs[lines], new_runs[lines]
        left, right = left + 1, right + 1
