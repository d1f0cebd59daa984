"""BM25 over documents whose fields have weights."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TypeAlias

from msgspec import Struct

from toolcat.search.terms import spellings, stem, terms

Fields: TypeAlias = tuple[tuple[str, float], ...]  # Each text of a document, with its weight.

_SATURATION, _LENGTH_PENALTY = 1.2, 0.75  # BM25's usual k1 and b.
_TIE = 1e-9  # Scores that differ by less are a tie, whatever the order of their sums.


class Hit(Struct, frozen=True):
    name: str
    rank: int
    score: float


class Ranking:
    """The documents that share a term with one text. Those that tie all take the last of their places."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._scores, self._ascending = scores, sorted(scores.values())

    def hit(self, name: str) -> Hit | None:
        return self._hit(name) if name in self._scores else None

    def best(self, count: int) -> list[Hit]:
        least = min(self._ascending[-count:], default=0) - _TIE
        hits = [self._hit(name) for name, score in self._scores.items() if score >= least]
        return sorted(hits, key=lambda hit: (hit.rank, hit.name))[:count]

    def _hit(self, name: str) -> Hit:
        score = self._scores[name]
        return Hit(name, len(self._ascending) - bisect_left(self._ascending, score - _TIE), score)


class Index:
    def __init__(self, documents: Mapping[str, Fields]) -> None:
        self.documents = documents
        self._counts: dict[str, dict[str, float]] = defaultdict(dict)  # By term, then by document.
        lengths = {}
        for name, fields in documents.items():
            counts = weighted_counts(fields)
            lengths[name] = sum(counts.values())
            for term, count in counts.items():
                self._counts[term][name] = count
        mean = sum(lengths.values()) / len(lengths) if any(lengths.values()) else 1
        self._dampers = {
            name: _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * length / mean)
            for name, length in lengths.items()
        }
        self._scores: dict[str, dict[str, float]] = {}

    def ranking(self, text: str) -> Ranking:
        """Where a text has a topic, the verbs that ask for it only order the documents that share that topic."""
        asked = dict.fromkeys(terms(text))
        verbs = [term for term in asked if term in _asking_verbs()]
        if len(verbs) == len(asked):
            verbs = []
        parts = sorted((self._scores_for(term) for term in asked if term not in verbs), key=len, reverse=True)
        totals = dict(parts[0]) if parts else {}
        for part in parts[1:]:
            for name, score in part.items():
                totals[name] = totals.get(name, 0) + score
        for verb in verbs:
            scores, weight = self._scores_for(verb), _asking_verbs()[verb]
            for name in totals.keys() & scores.keys():
                totals[name] += weight * scores[name]
        return Ranking(totals)

    def matching_words(self, text: str, name: str) -> list[str]:
        """The words of a text that a document has, in some form."""
        return [word for term, word in spellings(text).items() if name in self._counts.get(term, ())]

    def lacking_words(self, text: str, name: str) -> list[str]:
        """Less the verbs that ask, and the pieces of a longer word that is listed."""
        lacking = {term: word for term, word in spellings(text).items() if name not in self._counts.get(term, ())}
        listed = [word for term, word in lacking.items() if term not in _asking_verbs()]
        return [word for word in listed if len(word) > 1 or not any(word in other for other in listed if other != word)]

    def _scores_for(self, term: str) -> dict[str, float]:
        if term not in self._scores:
            counts, dampers = self._counts.get(term, {}), self._dampers
            most = rarity(len(counts), len(dampers)) * (_SATURATION + 1)
            self._scores[term] = {name: most * count / (count + dampers[name]) for name, count in counts.items()}
        return self._scores[term]


@cache
def _asking_verbs() -> dict[str, float]:
    """With their weights. Users say `show` for any reading, but `list` tells one tool from another."""
    telling = dict.fromkeys(("get", "list", "find", "check", "fetch", "retrieve", "look"), 1.0)
    idle = dict.fromkeys(("show", "give", "tell", "see", "display", "want", "need", "like", "know", "let"), 0.2)
    return {stem(verb): weight for verb, weight in (telling | idle).items()}


def rarity(having: int, total: int) -> float:
    """The inverse document frequency, in the form that is never negative."""
    return math.log(1 + (total - having + 0.5) / (having + 0.5))


def weighted_counts(fields: Fields) -> dict[str, float]:
    counts: dict[str, float] = {}
    for text, weight in fields:
        for term, count in _term_counts(text):
            counts[term] = counts.get(term, 0) + count * weight
    return counts


@lru_cache(maxsize=1 << 16)
def _term_counts(text: str) -> tuple[tuple[str, int], ...]:
    """Targets, and the two sides of a diff, send mostly the same texts."""
    return tuple(Counter(terms(text)).items())
