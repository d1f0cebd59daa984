"""What to call a source, and each group that is drafted from it."""

import re
from collections import Counter

from toolcat.importer.topics import COMMON_VERBS, VERBS, Outline, Phrase, name_words, stems
from toolcat.importer.vocabulary import Vocabulary
from toolcat.search.terms import words

_NO_NAME = frozenset(
    """api catalog com default function functions imported json list main mcp openapi py request server servers tool
    tools toolsets www""".split()  # noqa: SIM905
)
_PRODUCT_SHARE = 0.7
_LONGEST_SOURCE, _LONGEST_TOPIC = 4, 3  # In words.
_COVERED_SHARE = 0.6
_FROM_SUMMARY = 0.6  # Beside a word of a name, which weighs 1.


def product_prefix(names: list[str]) -> Phrase:
    """A word that most of the names start with, such as `jira`. It tells no tool from another."""
    firsts = Counter(parts[0] for parts in map(name_words, names) if len(parts) > 1)
    for first, uses in firsts.most_common(1):
        if uses > 1 and uses > _PRODUCT_SHARE * len(names) and first not in VERBS:
            return (first,)
    return ()


def source_words(label: str, product: Phrase) -> Phrase:
    """`mcp-atlassian`, with tools that start with `jira`, is `atlassian jira`. `tools.json` names nothing."""
    own = [word for word in re.findall(r"[a-z0-9]+", label.lower()) if word not in _NO_NAME][:_LONGEST_SOURCE]
    return (*own, *(word for word in product if word not in _NO_NAME and word not in "".join(own)))


def titles(clusters: list[list[Outline]], vocabulary: Vocabulary) -> list[Phrase]:
    """For each cluster, the topic that covers it best, or the two that do. The larger cluster has the first choice."""
    offers = [[_candidates(tool) for tool in cluster] for cluster in clusters]
    everywhere = Counter(key for cluster in offers for offer in cluster for key in offer)
    chosen: dict[int, Phrase] = {}
    taken: set[Phrase] = set()
    for index in sorted(range(len(clusters)), key=lambda index: -len(clusters[index])):
        options = _options(clusters[index], offers[index], everywhere, vocabulary)
        chosen[index] = next((option for option in options if stems(option) not in taken), options[0])
        taken.add(stems(chosen[index]))
    return [chosen[index] for index in range(len(clusters))]


Offer = dict[Phrase, tuple[float, Phrase]]  # By a phrase's stems, its weight and its words.


def _candidates(tool: Outline) -> Offer:
    offer: Offer = {}
    for word in words(tool.summary):
        if word.isascii() and word.isalpha() and word not in COMMON_VERBS and word not in _NO_NAME:
            offer.setdefault(stems((word,)), (_FROM_SUMMARY, (word,)))
    for topic in tool.topics:
        for start in range(len(topic)):
            for end in range(start + 1, min(start + _LONGEST_TOPIC, len(topic)) + 1):
                offer[stems(topic[start:end])] = (1.0, topic[start:end])
    return offer


def _options(cluster: list[Outline], offers: list[Offer], everywhere: Counter[Phrase], vocabulary: Vocabulary) -> list[Phrase]:
    """Titles, the best first."""
    first, first_words = _best(offers, everywhere, ())
    if not first:
        return [("other",)]
    prefixes = {tool.prefix for tool in cluster}
    shared = {topic for tool in cluster for topic in tool.topics[:1]}
    title = vocabulary.plural(first_words)
    if len(prefixes) == 1 and "" not in prefixes and (len(shared) > 1 or len(cluster) <= 2):
        first_words = title = (cluster[0].prefix,)
        first = stems(title)
    rest = [offer for offer in offers if first not in offer]
    second, second_words = _best(rest or offers, everywhere, first)
    if not second:
        return [title]
    both = (*title, "and", *vocabulary.plural(second_words))
    if not rest:
        return [title, (*first_words, *vocabulary.plural(second_words))]
    is_covered = len(rest) <= (1 - _COVERED_SHARE) * len(offers)
    return [title, both] if is_covered else [both]


def _best(offers: list[Offer], everywhere: Counter[Phrase], used: Phrase) -> tuple[Phrase, Phrase]:
    """The phrase that most of these tools have and few others do. Of equals, the longer: `pull request`."""
    weights: dict[Phrase, list[float]] = {}
    spelled: dict[Phrase, Phrase] = {}
    for offer in offers:
        for key, (weight, phrase) in offer.items():
            if set(key).isdisjoint(used):
                weights.setdefault(key, []).append(weight)
                if weight == 1 or key not in spelled:
                    spelled[key] = phrase

    def merit(key: Phrase) -> tuple[float, int, Phrase]:
        own_share = len(weights[key]) / everywhere[key]
        return round(sum(weights[key]) * own_share**0.3, 9), len(key), key

    best = max(weights, key=merit, default=())
    return best, spelled.get(best, ())
