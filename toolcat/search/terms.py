"""Turning names and prose into search terms."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from toolcat.search.unspaced import SPLITTERS

if TYPE_CHECKING:
    from Stemmer import Stemmer

STOP_WORDS = frozenset(
    """a about all also am an and any are as at be been being but by can could d did do does for from had has have he
    her here him his how i if in into is it its just ll m me might mine my of on onto or our ours please re s shall she
    should so some such t than that the their them then there these they this those to us ve very was we were what
    when where which while who whom whose why will with would you your yours""".split()  # noqa: SIM905
)
# Hiragana after Han or katakana is an ending or a particle. `\w` leaves out combining marks, which are the vowels of
# the Indic scripts. This pattern is slow to compile.
_HAN, _KATAKANA = "\u3005\u3400-\u9fff\U00020000-\U0003134f", "\u30a1-\u30fa\u30fc-\u30ff"
_HANGUL, _HIRAGANA, _THAI = "\uac00-\ud7a3", "\u3041-\u309f", "\u0e01-\u0e4e"
_ANY_WORD = (
    f"(?P<korean>[{_HANGUL}]+)|(?P<han>[{_HAN}]+)[{_HIRAGANA}]*|(?P<paired>[{_KATAKANA}{_THAI}]+)[{_HIRAGANA}]*"
    f"|(?P<hiragana>[{_HIRAGANA}]+)"
    f"|(?P<other>(?:[^\\W_{_HAN}{_KATAKANA}{_HANGUL}{_HIRAGANA}{_THAI}]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])+)"
)
_ASCII_WORD = "(?P<other>[A-Za-z0-9]+)"
# The last capital of a run starts the next word, as in `HTTPServer`, unless a plural follows, as in `URLs`.
_CASE_CHANGE = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?![A-Z]s(?![a-z]))"


def terms(text: str) -> list[str]:
    """What a text is found by, in order and with repeats."""
    return list(chain.from_iterable(map(_terms_of_chunk, text.split())))


@lru_cache(maxsize=4096)
def spellings(text: str) -> Mapping[str, str]:
    """Each term of a text, with the first word that gave it."""
    found: dict[str, str] = {}
    for word in words(text):
        found.setdefault(stem(word), word)
    return found


def words(text: str) -> list[str]:
    """The words that are not stop words, in small letters. Identifiers are split into theirs."""
    if text.isascii() and (bare := text.strip(".,").lower()).isalnum() and text[1:].islower():  # By far the commonest.
        return [] if bare in STOP_WORDS else [bare]
    found: list[str] = []
    for match in re.finditer(_ASCII_WORD if text.isascii() else _ANY_WORD, unicodedata.normalize("NFKC", text)):
        kind = str(match.lastgroup)
        found += _identifier_parts(match[kind]) if kind == "other" else SPLITTERS[kind](match[kind])
    return [word for word in found if word not in STOP_WORDS]


def _identifier_parts(run: str) -> Iterable[str]:
    parts = [run] if run[1:].islower() else re.split(_CASE_CHANGE, run)
    # `GitHub` is also written `github`.
    return map(str.casefold, parts if len(parts) == 1 else [*parts, run])


def stem(word: str) -> str:
    stemmed: str = _stemmer().stemWord(word)
    return stemmed


@lru_cache(maxsize=1 << 16)
def _terms_of_chunk(chunk: str) -> tuple[str, ...]:
    """Catalogs repeat their words, so most chunks are split and stemmed once."""
    return tuple(map(stem, words(chunk)))


@cache
def _stemmer() -> "Stemmer":
    from Stemmer import Stemmer

    return Stemmer("english")
