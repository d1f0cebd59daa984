"""How a source's own descriptions write the words of its names: `keyvault` as `Key Vault`, and `dag` as `DAGs`."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from toolcat.importer.topics import Outline, Phrase, is_modifier, name_words
from toolcat.search.terms import STOP_WORDS

_TOKEN = re.compile(r"[A-Za-z0-9_]+|\S")
# The last word of what follows an article: `table`, in "a new pivot table in a sheet".
_COUNTED = re.compile(
    r"\b(?:an?|each) (?:[a-z-]+ ){0,3}?([a-z]+)(?=[.,]|$| (?:and|as|by|for|from|in|o[fnr]|to|with)\b)"
)
_UNCOUNTED = frozenset(
    """access cash code config configuration content context data db documentation feedback gas guidance health history
    html information intraday json knowledge maintenance markdown metadata protection read research sql state storage
    telemetry text time usage weather web""".split()  # noqa: SIM905
)
_SHORTEST_PART = 3


class Vocabulary:
    def __init__(self, tools: list[Outline]) -> None:
        pairs: Counter[tuple[str, str]] = Counter()
        self._counted: set[str] = set()
        for tool in tools:
            pairs.update(pairwise([".", *_TOKEN.findall(tool.description)]))
            self._counted.update(_COUNTED.findall(tool.summary.lower()))
            if tool.topics and "create" in tool.verbs:
                self._counted.add(tool.topics[0][-1])  # What can be created can be counted.
        self._spellings = _spellings(pairs)
        described = {word.lower() for _, word in pairs}
        self._words = described | {word for tool in tools for word in name_words(tool.name)}
        self._expansions = _expansions(tools, described | self._spellings.keys())

    def spelled(self, word: str) -> str:
        """Its commonest spelling. A first capital is kept only if the word recurs, and never goes without one."""
        if not (uses := self._spellings.get(word)):
            singular = word.removesuffix("s")
            return self.spelled(singular) + "s" if singular != word and singular in self._spellings else word
        commonest = max(uses, key=lambda spelling: (uses[spelling], spelling))
        is_common_noun = commonest.istitle() and (
            commonest.lower() in uses or (uses[commonest] == 1 and " " not in commonest)
        )
        return commonest.lower() if is_common_noun else commonest

    def proper(self, word: str) -> str:
        """As a part of a product's name."""
        uses = self._spellings.get(word, Counter())
        commonest = max(uses, key=lambda spelling: (not spelling.islower(), uses[spelling], spelling), default=word)
        return commonest.title() if commonest.islower() else commonest

    def expanded(self, phrase: Phrase) -> Phrase:
        return tuple(self._expansions.get(word, word) for word in phrase)

    def plural(self, phrase: Phrase) -> Phrase:
        """Only if the source shows that the last word can be counted, since `inflation` and `Heroku` cannot."""
        *start, last = phrase = self.expanded(phrase)
        if last in _UNCOUNTED or is_modifier(last) or re.search(r"[^s]s\Z", last):
            return phrase
        ending = "es" if last.endswith(("s", "x", "z", "ch", "sh")) else "s"
        many = last[:-1] + "ies" if re.search(r"[^aeiou]y\Z", last) else last + ending
        is_counted = last in self._counted and not self.spelled(last).istitle()
        return (*start, many) if many in self._words or is_counted else phrase


def _spellings(pairs: Counter[tuple[str, str]]) -> dict[str, Counter[str]]:
    """By a word in small letters, or by two that a name may run together."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for (before, word), uses in pairs.items():
        if not word.isascii() or not word.isalnum():
            continue
        # A capital at the start of a sentence says nothing.
        if before.isalnum() or not word.istitle():
            spellings[word.lower()][word] += uses
        is_compound = before.isascii() and before.isalpha() and min(len(before), len(word)) >= _SHORTEST_PART
        if is_compound and STOP_WORDS.isdisjoint((before.lower(), word.lower())):
            spellings[(before + word).lower()][f"{before} {word}"] += uses
    return spellings


def _expansions(tools: list[Outline], described: set[str]) -> dict[str, str]:
    """A word that only names use, such as `sims`, is short for one in its tool's summary, such as `simulators`."""
    expansions: dict[str, str] = {}
    for tool in tools:
        for short in (word for topic in tool.topics for word in topic if word not in described):
            start = short.removesuffix("s")
            for word in name_words(tool.summary):
                if len(start) >= _SHORTEST_PART and len(word) > len(short) + 2 and word.startswith(start):
                    expansions.setdefault(
                        short, word if short.endswith("s") else re.sub(r"(?<=[^su])(?<!ie)s\Z", "", word)
                    )
    return expansions
