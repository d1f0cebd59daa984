"""Counting the tokens of a text: exactly, or with a bound or an estimate that loads no vocabulary."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TypeAlias

from toolcat.facts.tables import table
from toolcat.util.data import compact

# Given a vocabulary (`o200k`, `claude-3` or `claude-4.7`) and a text, a number of tokens.
Tokenizer: TypeAlias = Callable[[str, str], float]

_CTOK_VERSIONS = {"claude-3": "3.0", "claude-4.7": "4.8"}
_CTOK_SEAM = r'(?<=[A-Za-z.,:]) (?=[A-Za-z"{\[])'  # Spaces that cost nothing, and that no token reaches across.
_AT_LEAST_A_TOKEN = r"[A-Za-z]+(?:'[a-z]+)?|[0-9]+|[^\x00-\x7f]+|[\"}\]][:,]"
_TRAITS = {
    "letters": r"[a-z]",
    "capitals": r"[A-Z]",
    "digits": r"[0-9]",
    "underscores": r"_[A-Za-z]",
    "line_breaks": r"\n",
    "escapes": r"\\u",
    "other_escapes": r"\\[^u]",
    "joints": r"\"[:,]",
    "punctuation": r"[!-/:-@\[-^`{-~]",
    "words": r"[A-Za-z]+",
    "long_words": r"[A-Za-z]{9,}",
    "humps": r"[a-z][A-Z]",
    "brackets": r"[{\[]",
    "tight_marks": r"[-/.$#][A-Za-z]",
    "indents": r"  +",
    "definitions": r"^<function>",
    "keywords": r'"(?:type|title|description|properties|required|additionalProperties)": ',
}
# Each is a list of ranges. As patterns, they would take longer to compile than a whole small count takes.
_SCRIPTS = {
    "hangul": ("\u1100\u11ff", "\u3130\u318f", "\uac00\ud7af"),
    "kana": ("\u3040\u30ff",),
    "han": ("\u3400\u9fff",),
    "cyrillic": ("\u0400\u04ff",),
    "cjk_punctuation": ("\u3000\u303f", "\uff00\uffef"),
}
_NOT_CJK = ("cyrillic", "other_characters")
_MOST_BULK_COUNTS = 200_000
_BYTES_A_TOKEN = {"o200k": 4.2, "claude-3": 3.5, "claude-4.7": 2.7}


def floor(_vocabulary: str, text: str) -> float:
    return len(re.findall(_AT_LEAST_A_TOKEN, text)) * 0.9


def ceiling(_vocabulary: str, text: str) -> float:
    return len(text.encode())


def rough(vocabulary: str, text: str) -> float:
    """An estimate from the size alone, for messages whose verdict does not depend on the count."""
    return len(text.encode()) / _BYTES_A_TOKEN[vocabulary]


@cache
def has_ctok() -> bool:
    from importlib.util import find_spec

    return find_spec("ctok") is not None


class ExactTokenizer:
    """Remembers counts across runs, because loading a vocabulary is slow and only new text needs one."""

    def __init__(self, *, use_ctok: bool | None = None) -> None:
        from toolcat.util.memo import Memo, release_of

        self.use_ctok = has_ctok() if use_ctok is None else use_ctok
        self._claude = release_of("ctok") if self.use_ctok else compact(table("fitted")["scalings"])
        self.memo = Memo("counts")

    def __call__(self, vocabulary: str, text: str) -> float:
        if not text:
            return 0
        method = "" if vocabulary == "o200k" else self._claude
        return self.memo.get(f"{vocabulary} {method} {text}", lambda: self._count(vocabulary, text))

    def _count(self, vocabulary: str, text: str) -> float:
        if vocabulary == "o200k":
            return o200k_count(text)
        if self.use_ctok:
            return ctok_count(vocabulary, text)
        weights = table("fitted")["scalings"][vocabulary]
        return max(1.0, float(sum(weights.get(trait, 0) * amount for trait, amount in traits(text).items())))


class BulkTokenizer(ExactTokenizer):
    """For the messages of a long log. ctok is too slow for them, and their counts are of no use to a later run."""

    def __init__(self) -> None:
        super().__init__(use_ctok=False)
        self._counts = dict[int, float]()

    def __call__(self, vocabulary: str, text: str) -> float:
        key = hash((vocabulary, text))
        if key not in self._counts:
            if len(self._counts) == _MOST_BULK_COUNTS:
                self._counts.clear()
            self._counts[key] = self._count(vocabulary, text) if text else 0
        return self._counts[key]


@cache
def bulk_tokenizer() -> BulkTokenizer:
    return BulkTokenizer()


@cache
def exact_tokenizer() -> ExactTokenizer:
    return ExactTokenizer()


def traits(text: str) -> dict[str, int]:
    """What a Claude count is estimated from where ctok cannot run."""
    counted = {trait: len(re.findall(pattern, text)) for trait, pattern in _TRAITS.items()}
    scripts = Counter(map(_script_of, _beyond_ascii(text)))
    del scripts["cjk_punctuation"]
    return {"o200k": o200k_count(text), **counted, **scripts}


def languages(text: str) -> dict[str, float]:
    """Features for the signs that a text is not English, on which that estimate is less sure."""
    found: dict[str, float] = {}
    for character in set(_beyond_ascii(text)):
        if _script_of(character) not in _NOT_CJK:
            found["cjk"] = 1
        elif character.isalnum():
            found["other_language"] = 1
    return dict(sorted(found.items()))


def _beyond_ascii(text: str) -> list[str]:
    return [] if text.isascii() else re.findall(r"[^\x00-\x7f]", text)


@cache
def _script_of(character: str) -> str:
    for script, ranges in _SCRIPTS.items():
        if any(ends[0] <= character <= ends[1] for ends in ranges):
            return script
    return "other_characters"


def o200k_count(text: str) -> int:
    from toolcat.tokens.o200k import encoding_for

    return sum(len(encoding_for(piece).encode_ordinary(piece)) for piece in _pieces(text))


def ctok_count(vocabulary: str, text: str) -> int:
    return sum(_ctok_by_words(_CTOK_VERSIONS[vocabulary], piece) for piece in _pieces(text))


def _ctok_by_words(version: str, text: str) -> int:
    """ctok is slow, and tools repeat their words, so each distinct one is counted once.

    A word's count depends on whether a space is beside it, so the one-token word `a` stands in for each neighbour.
    """
    first, *others = re.split(_CTOK_SEAM, text)
    if not others:
        return _ctok_whole(version, text)
    words = [f"{first} a", *(f"a {word} a" for word in others[:-1]), f"a {others[-1]}"]
    return sum([_ctok_whole(version, word) for word in words]) - 2 * len(others)


@lru_cache(maxsize=1 << 17)
def _ctok_whole(version: str, text: str) -> int:
    from ctok import token_count

    return int(token_count(text, version)) - _ctok_frame(version)


@cache
def _ctok_frame(version: str) -> int:
    from ctok import token_count

    return int(token_count("a", version)) - 1


def _pieces(text: str) -> list[str]:
    """Tokenizers take quadratic time on a very long word, so such a text is counted in slices."""
    if len(text) < 20_000 or max(map(len, re.findall(r"\S+|\s+", text))) < 2000:
        return [text]
    return [text[start : start + 2000] for start in range(0, len(text), 2000)]
