"""How close a tool is to each group, by the words that it shares with the group and its other tools."""

import heapq
import math
from collections import Counter, defaultdict
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct

from toolcat.catalog.model import Catalog, Tool
from toolcat.search.documents import DESCRIPTION_WEIGHT, NAME_WEIGHT, group_document
from toolcat.search.ranking import rarity, weighted_counts

Vector: TypeAlias = dict[str, float]  # By term.

_LEAD_CHARACTERS = 300  # What follows in a description is mostly about how to call the tool.
_MOST_GROUPS_A_TERM = 20  # A term that more groups have says little, and would make the work quadratic.
_LEAST_CLOSENESS, _LEAST_RATIO = 0.25, 2.0


class Stray(Struct, frozen=True):
    tool: str
    group: str
    nearer: str


class Affinity:
    """The cosine between a tool's TF-IDF vector and the sum of a group's."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        tools = {name: _counts(tool) for name, tool in catalog.tools.items()}
        having = Counter(term for counts in tools.values() for term in counts)
        self._rarity = {term: rarity(count, len(tools)) for term, count in having.items()}
        self._tools = {name: self._unit(counts) for name, counts in tools.items()}
        self._sums = {
            name: defaultdict(float, self._unit(weighted_counts(group_document(group))))
            for name, group in catalog.groups.items()
        }
        self._sizes = Counter[str]()
        for name, vector in self._tools.items():
            if (group := catalog.group_of.get(name)) is not None:
                self._sizes[group] += 1
                for term, weight in vector.items():
                    self._sums[group][term] += weight
        self._lengths = {name: math.hypot(*vector.values()) for name, vector in self._sums.items()}
        shares: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for name, vector in self._sums.items():
            for term, weight in vector.items():
                shares[term].append((weight / self._lengths[name], name))
        self._shares = {term: heapq.nlargest(_MOST_GROUPS_A_TERM, groups) for term, groups in shares.items()}

    def nearest(self, tool: str) -> str | None:
        """Among the groups that it is not in."""
        return self._nearest(tool)[1]

    def strays(self) -> list[Stray]:
        """The tools that are much closer to another group than to their own."""
        found = []
        for tool in self._tools:
            own = self._catalog.group_of.get(tool)
            if own is None or self._sizes[own] == 1:
                continue
            closeness, nearer = self._nearest(tool)
            if nearer and closeness >= max(_LEAST_CLOSENESS, _LEAST_RATIO * self._to_companions(tool, own)):
                found.append(Stray(tool, own, nearer))
        return found

    def _nearest(self, tool: str) -> tuple[float, str | None]:
        scores: dict[str, float] = defaultdict(float)
        for term, weight in self._tools[tool].items():
            for share, group in self._shares.get(term, ()):
                scores[group] += weight * share
        scores.pop(self._catalog.group_of.get(tool, ""), None)
        return max(((score, group) for group, score in scores.items()), default=(0, None))

    def _to_companions(self, tool: str, group: str) -> float:
        """Its own vector is taken out of the group's sum."""
        product = sum(weight * self._sums[group][term] for term, weight in self._tools[tool].items())
        squared_length = self._lengths[group] ** 2 - 2 * product + 1
        return (product - 1) / math.sqrt(squared_length) if squared_length > 1e-9 else 0

    def _unit(self, counts: dict[str, float]) -> Vector:
        vector = {term: math.sqrt(count) * self._rarity[term] for term, count in counts.items() if term in self._rarity}
        length = math.hypot(*vector.values())
        return {term: weight / length for term, weight in vector.items()}


@lru_cache(maxsize=1)  # Each target asks.
def strays(catalog: Catalog) -> list[Stray]:
    return Affinity(catalog).strays()


def _counts(tool: Tool) -> dict[str, float]:
    lead = (tool.description or "")[:_LEAD_CHARACTERS]
    counts = weighted_counts(((tool.name, NAME_WEIGHT**2), (lead, DESCRIPTION_WEIGHT)))
    # No term has a space, so a source's cannot be taken for a word.
    return counts | {f"source {tool.origin.source}": 1} if tool.origin else counts
