"""What to call a source, and each group that is drafted from it."""

import re
from collections import Counter
from itertools import groupby

from toolcat.importer.topics import (
    COMMON_VERBS,
    VAGUE,
    VERBS,
    Outline,
    Phrase,
    common_start,
    is_modifier,
    name_words,
    stems,
)
from toolcat.importer.vocabulary import Vocabulary
from toolcat.search.terms import STOP_WORDS, stem

Offer = dict[Phrase, tuple[float, Phrase]]  # By a phrase's stems, its weight and its words.

OTHER = ("other",)
# A file of tools is often named for its format, or for the provider that it is sent to.
_NO_NAME = frozenset(
    """api catalog com default function functions imported json list main mcp openapi py request server servers tool
    tools toolsets www anthropic bedrock claude gemini openai payload""".split()  # noqa: SIM905
)
_PRODUCT_SHARE = 0.7
_LONGEST_SOURCE, _LONGEST_TOPIC = 4, 3  # In words.
_COVERED_SHARE = 0.6
_FROM_SUMMARY, _FROM_VERB = 0.55, 0.5  # Beside a word of a name, which weighs 1.


def product_prefix(names: list[str]) -> Phrase:
    """A word that most of the names start with, such as `jira`. It tells no tool from another."""
    firsts = Counter(parts[0] for parts in map(name_words, names) if len(parts) > 1)
    for first, uses in firsts.most_common(1):
        if uses > 1 and uses > _PRODUCT_SHARE * len(names) and first not in VERBS:
            return (first,)
    return ()


def source_words(label: str, product: Phrase) -> Phrase:
    """`mcp-atlassian`, with tools that start with `jira`, is `atlassian jira`. `tools-1.0` names nothing."""
    own = [word for word in re.findall(r"[a-z][a-z0-9]*|[0-9]{3,}", label.lower()) if word not in _NO_NAME][
        :_LONGEST_SOURCE
    ]
    return (*own, *(word for word in product if word not in _NO_NAME and word not in "".join(own)))


def shared_prefix(tools: list[Outline]) -> str:
    prefixes = {tool.prefix for tool in tools}
    return prefixes.pop() if len(prefixes) == 1 else ""


def titles(clusters: list[list[Outline]], source: Phrase, vocabulary: Vocabulary) -> list[Phrase]:
    """For each cluster, the topic that covers it best, or the two that do. The larger cluster has the first choice."""
    product = {*source, *name_words(" ".join(map(vocabulary.proper, source)))}
    offers = [[_candidates(tool, product) for tool in cluster] for cluster in clusters]
    everywhere = Counter(key for cluster in offers for offer in cluster for key in offer)
    prefixes = Counter(map(shared_prefix, clusters))
    chosen: dict[int, Phrase] = {}
    taken: set[Phrase] = set()
    for index in sorted(range(len(clusters)), key=lambda index: -len(clusters[index])):
        first, _ = _best(offers[index], everywhere)
        # Beside `pull_requests`, a group of their reviews is `reviews`.
        used = first if first in taken and not shared_prefix(clusters[index]) else ()
        options = _options(clusters[index], _without(offers[index], used), everywhere, vocabulary)
        if (prefix := shared_prefix(clusters[index])) and prefixes[prefix] > 1:
            options = [option for option in options if option != (prefix,)] or options
        chosen[index] = next((option for option in options if stems(option) not in taken), options[0])
        taken.add(stems(chosen[index]))
    return [chosen[index] for index in range(len(clusters))]


def _candidates(tool: Outline, product: set[str]) -> Offer:
    """Runs of words that end in a noun; and the verbs, for a tool such as `click`."""

    def is_telling(word: str) -> bool:
        return len(word) > 1 and word not in STOP_WORDS and word not in product and word not in VAGUE

    offer: Offer = {(stem(verb),): (_FROM_VERB, (verb,)) for verb in tool.verbs if verb not in COMMON_VERBS}
    summary = name_words(tool.summary.replace("'s ", " "))[1:]  # Less its verb.
    runs = [(_FROM_SUMMARY, tuple(run)) for is_run, run in groupby(summary, is_telling) if is_run]
    for weight, run in (*runs, *((1.0, topic) for topic in tool.topics)):
        keys = stems(run)
        for end, last in enumerate(run, 1):
            if is_modifier(last) or not is_telling(last) or (weight < 1 and last in COMMON_VERBS):
                continue
            for start in range(max(0, end - _LONGEST_TOPIC), end):
                offer[keys[start:end]] = (weight, run[start:end])
    return offer


def _options(
    cluster: list[Outline], offers: list[Offer], everywhere: Counter[Phrase], vocabulary: Vocabulary
) -> list[Phrase]:
    """Titles, the best first."""
    first, first_words = _best(offers, everywhere)
    title = vocabulary.plural(first_words) if first else OTHER
    if prefix := shared_prefix(cluster):
        first_words = _with_its_noun(prefix, cluster)
        first, title = stems(first_words), vocabulary.plural(first_words) if first_words[1:] else first_words
    rest = [offer for offer in offers if first not in offer]
    second, second_words = _best(_without(rest or offers, first), everywhere)
    if not second:
        return [title]
    other = vocabulary.plural(second_words)
    if prefix or not rest:
        return [title, (*first_words, *other)]
    is_covered = len(rest) <= (1 - _COVERED_SHARE) * len(offers)
    return [title, (*title, "and", *other)] if is_covered else [(*title, "and", *other)]


def _without(offers: list[Offer], used: Phrase) -> list[Offer]:
    return [{key: value for key, value in offer.items() if set(key).isdisjoint(used)} for offer in offers]


def _with_its_noun(prefix: str, cluster: list[Outline]) -> Phrase:
    """`time_series_daily` and `time_series_weekly` share more than `time`. Two tools may do so by chance."""
    shared = common_start([tool.topics[0] if tool.topics else () for tool in cluster])[:_LONGEST_TOPIC]
    return shared if len(shared) > 1 and (len(cluster) > 2 or is_modifier(prefix)) else (prefix,)


def _best(offers: list[Offer], everywhere: Counter[Phrase]) -> tuple[Phrase, Phrase]:
    """The phrase that most of these tools have and few others do. Of equals, the longer: `pull request`."""
    weights: dict[Phrase, list[float]] = {}
    spelled: dict[Phrase, Phrase] = {}
    for offer in offers:
        for key, (weight, phrase) in offer.items():
            weights.setdefault(key, []).append(weight)
            if weight == 1 or key not in spelled:
                spelled[key] = phrase

    def merit(key: Phrase) -> tuple[float, int, Phrase]:
        own_share = len(weights[key]) / everywhere[key]
        return round(sum(weights[key]) * own_share**0.3, 9), len(key), key

    best = max(weights, key=merit, default=())
    return best, spelled.get(best, ())
