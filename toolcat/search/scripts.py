"""Which writing systems a text is in. Words cannot match across two of them."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from toolcat.search.terms import STOP_WORDS

# About how many Latin letters one character says as much as.
_WEIGHTS = {"CJK": 3, "HANGUL": 3, "KANA": 2}
_LEAST_SHARE = 0.2
_FEWEST_SMALL_WORDS = 2
_SHORTEST_CHINESE = 8  # A shorter text without kana may well be Japanese.


def can_match(question: str, description: str) -> bool:
    """Whether a fair part of the description is in the script of the question."""
    asked, described = _scripts(question), _scripts(description)
    if not asked or not described:
        return True
    main = _script_of_question(question)
    if described[main] < _LEAST_SHARE * described.total():
        return False
    languages = {_han_language(question), _han_language(description)} if main == "CJK" else set()
    return languages != {"Chinese", "Japanese"}


def _script_of_question(question: str) -> str:
    """A name in another script can be most of a question's letters. Its small words show the language."""
    scripts = _scripts(question)
    others = Counter({script: size for script, size in scripts.items() if script != "LATIN"})
    if not others:
        return "LATIN"
    latin = re.findall("[A-Za-z]+", question)
    is_english = sum(len(word) > 1 and word.lower() in STOP_WORDS for word in latin) >= _FEWEST_SMALL_WORDS
    has_only_names = not any(word.islower() for word in latin)
    if is_english or (scripts["LATIN"] > others.total() and not has_only_names):
        return "LATIN"
    return others.most_common(1)[0][0]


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
    letters = Counter[str]()
    for character, count in Counter(unicodedata.normalize("NFKC", text)).items():
        if character.isalpha():
            letters[_script_of(character)] += count
    return letters


def _script_of(letter: str) -> str:
    script = unicodedata.name(letter, "CJK").split()[0]
    return "KANA" if script.startswith(("HIRAGANA", "KATAKANA")) else script


def _han_language(text: str) -> str | None:
    letters = _letters(text)
    if letters["KANA"]:
        return "Japanese"
    return "Chinese" if letters["CJK"] >= _SHORTEST_CHINESE else None
