"""Which writing systems a text is in. Words cannot match across two of them."""

import unicodedata
from collections import Counter
from functools import lru_cache

# About how many Latin letters one character says as much as.
_WEIGHTS = {"CJK": 3, "HANGUL": 3, "KANA": 2}
_LEAST_SHARE = 0.2
_SHORTEST_CHINESE = 8  # A shorter text without kana may well be Japanese.


def can_match(question: str, description: str) -> bool:
    """Whether a fair part of the description is in the script that most of the question is in."""
    asked, described = _scripts(question), _scripts(description)
    if not asked or not described:
        return True
    ((main, _),) = asked.most_common(1)
    if described[main] < _LEAST_SHARE * described.total():
        return False
    languages = {_han_language(question), _han_language(description)} if main == "CJK" else set()
    return languages != {"Chinese", "Japanese"}


def main_script(text: str) -> str | None:
    """As Unicode's character names call it, such as `LATIN` or `HANGUL`. Kana count as `CJK`."""
    return next((script for script, _ in _scripts(text).most_common(1)), None)


@lru_cache(maxsize=4096)
def _scripts(text: str) -> Counter[str]:
    if text.isascii():
        return Counter({"LATIN": 1} if text.lower() != text.upper() else {})
    sizes = Counter[str]()
    for script, count in _letters(text).items():
        sizes["CJK" if script == "KANA" else script] += count * _WEIGHTS.get(script, 1)
    return sizes


def _letters(text: str) -> Counter[str]:
    return Counter(map(_script_of, filter(str.isalpha, unicodedata.normalize("NFKC", text))))


def _script_of(letter: str) -> str:
    script = unicodedata.name(letter, "CJK").split()[0]
    return "KANA" if script.startswith(("HIRAGANA", "KATAKANA")) else script


def _han_language(text: str) -> str | None:
    letters = _letters(text)
    if letters["KANA"]:
        return "Japanese"
    return "Chinese" if letters["CJK"] >= _SHORTEST_CHINESE else None
