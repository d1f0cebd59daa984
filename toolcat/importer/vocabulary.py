"""How a source's own descriptions write the words of its names: `keyvault` as `Key Vault`, and `dag` as `DAGs`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from toolcat.importer.topics import Phrase, name_words
from toolcat.search.terms import STOP_WORDS

_TOKEN = re.compile(r"[A-Za-z0-9_]+|\S")
_LONGEST_DESCRIPTION = 600
_UNCOUNTED = frozenset(
    """access cash code configuration content context data documentation feedback gas guidance health history html
    information json knowledge maintenance markdown metadata pdf protection sql state telemetry text usage""".split()  # noqa: SIM905
)
_SHORTEST_HALF = 3


class Vocabulary:
    def __init__(self, names: Iterable[str], descriptions: Iterable[str]) -> None:
        self._words = {word for name in names for word in name_words(name)}
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._counted: set[str] = set()
        pairs: Counter[tuple[str, str]] = Counter()
        for description in descriptions:
            pairs.update(pairwise([".", *_TOKEN.findall(description[:_LONGEST_DESCRIPTION]), "."]))
        for (before, word), uses in pairs.items():
            if not word.isascii() or not word.isalnum():
                continue
            self._words.add(word.lower())
            # A capital at the start of a sentence says nothing.
            if before.isalnum() or not word.istitle():
                self._spellings[word.lower()][word] += uses
            if before.lower() in ("a", "an", "each", "specific", "new", "existing"):
                self._counted.add(word.lower())
            is_compound = before.isascii() and before.isalpha() and min(len(before), len(word)) >= _SHORTEST_HALF
            if is_compound and STOP_WORDS.isdisjoint((before.lower(), word.lower())):
                self._spellings[(before + word).lower()][f"{before} {word}"] += uses

    def spelled(self, word: str) -> str:
        """Its commonest spelling. A capital is kept only if the word never goes without one."""
        if not (uses := self._spellings.get(word)):
            singular = word.removesuffix("s")
            return self.spelled(singular) + "s" if singular != word and singular in self._spellings else word
        commonest = max(uses, key=lambda spelling: (uses[spelling], spelling))
        return commonest.lower() if commonest.istitle() and commonest.lower() in uses else commonest

    def proper(self, word: str) -> str:
        """As a part of a product's name."""
        capitalized = Counter({key: uses for key, uses in self._spellings.get(word, {}).items() if key != key.lower()})
        return max(capitalized, key=lambda spelling: (capitalized[spelling], spelling), default=word.capitalize())

    def plural(self, phrase: Phrase) -> Phrase:
        """Only if the source shows that the last word can be counted, since `weather` and `daily` cannot."""
        *start, last = phrase
        if last in _UNCOUNTED or last.endswith(("ing", "ed")) or (last.endswith("s") and not last.endswith("ss")):
            return phrase
        ending = "es" if last.endswith(("s", "x", "ch", "sh")) else "s"
        many = last[:-1] + "ies" if re.search(r"[^aeiou]y\Z", last) else last + ending
        return (*start, many) if many in self._words or last in self._counted else phrase
