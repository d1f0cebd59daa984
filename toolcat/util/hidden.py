"""Characters that a reviewer cannot see, or that change the order in which text is shown. A model reads them all."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from toolcat.util.data import Json, KeyPath

_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_REORDERING = "\u202a-\u202e\u2066-\u2069"
_BLANKS = "\u00ad\u034f\u115f\u1160\u17b4\u17b5\u180e\u200b\u2060-\u2064\u206a-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb"
_TAGS = "\U000e0000-\U000e007f"
_SHAPING = "\u061c\u200c-\u200f\ufe00-\ufe0f\U000e0100-\U000e01ef"  # Emoji and several scripts need these.
INVISIBLE = f"{_CONTROLS}{_REORDERING}{_BLANKS}{_TAGS}{_SHAPING}"  # For a character class.
_BELOW_DELETE = bytes(range(0x7F))
_TAG_OFFSET = 0xE0000
_FLAGS = ("gbeng", "gbsct", "gbwls")  # The only emoji that are spelt with tags.


@cache
def _runs() -> re.Pattern[str]:
    return re.compile(f"[{INVISIBLE}]+")


def hidden_runs(text: str) -> list[re.Match[str]]:
    if text.isascii() and text.isprintable():
        return []
    return [run for run in _runs().finditer(text) if not _is_spelling(run)]


def may_hide_text(source: str) -> bool:
    """A quick test of YAML or JSON, which can also spell these characters as escapes."""
    has_escapes = "\\" in source and re.search(r"\\[uUxN0abefv]", source)
    unusual = source.encode(errors="replace").translate(None, _BELOW_DELETE).decode()  # Far less to search.
    return bool(has_escapes or (unusual and _runs().search(unusual)))


def revealed(text: str) -> str:
    """The text with each hidden run written out in angle brackets."""
    pieces, start = [], 0
    for run in hidden_runs(text):
        pieces += [text[start : run.start()], f"<{spelt_out(run[0])}>"]
        start = run.end()
    return "".join([*pieces, text[start:]])


def spelt_out(run: str) -> str:
    """Tag characters mirror ASCII, and so can spell a whole sentence."""
    letters = "".join(chr(ord(tag) - _TAG_OFFSET) for tag in run if 0x20 <= ord(tag) - _TAG_OFFSET < 0x7F)
    if letters:
        return f"hidden text: {letters}"
    points = " ".join(f"U+{ord(character):04X}" for character in run[:4])
    return points if len(run) <= 4 else f"{points} and {len(run) - 4} more"


def _is_spelling(run: re.Match[str]) -> bool:
    """Whether the run only shapes the letters or the emoji beside it."""
    text, start, end = run.string, run.start(), run.end()
    before, after = text[start - 1 : start], text[end : end + 1]
    if before == "\U0001f3f4" and run[0][-1] == "\U000e007f":
        return spelt_out(run[0]).removeprefix("hidden text: ") in _FLAGS and len(run[0]) == 6
    if len(run[0]) > 2 or not re.fullmatch(f"[{_SHAPING}]+", run[0]):
        return run[0] == "\u200b" and unicodedata.name(before or " ", "").startswith(
            ("THAI", "KHMER", "LAO", "MYANMAR")
        )
    if run[0] in "\u061c\u200e\u200f":
        return any(
            unicodedata.bidirectional(character) in ("R", "AL") for character in text[max(0, start - 40) : end + 40]
        )
    return not before.isascii() or after == "\u20e3"  # The second is a keycap.


def texts_in(value: Json) -> Iterator[tuple[KeyPath, str]]:
    """Every key and text in a JSON value, with its path."""
    pending: list[tuple[KeyPath, Json]] = [((), value)]
    for path, item in pending:
        if type(item) is str:
            yield path, item
        elif type(item) is dict:
            yield from (((*path, key), key) for key in item)
            pending += [((*path, key), child) for key, child in item.items()]
        elif type(item) is list:
            pending += [((*path, index), child) for index, child in enumerate(item)]
