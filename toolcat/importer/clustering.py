"""Which tools belong together: those with one prefix, and then those with like words."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable

from toolcat.importer.topics import COMMON_VERBS, Outline, stems, without_prefix
from toolcat.rules.groups import MOST_GROUP_TOOLS
from toolcat.search.terms import stem, terms

Vector = dict[str, float]
Cluster = list[int]  # Indexes of tools.

# How much each part of a tool counts.
_NAME, _SUMMARY, _DESCRIPTION, _ARGUMENTS = 1.0, 0.8, 0.35, 0.2
_FIRST_WORD = 2.5  # In `issue_comment`, the first noun owns the second.

_ALIKE = 0.14  # The mean cosine at which two clusters are one topic.
_RELATED = 0.06  # For each tool of a fragment, the mean cosine at which it is better off in a cluster than alone.
_FRAGMENT = 2
_FAINT = 0.015  # Less than this is chance.
_LEAST_MEAN_SIZE = 3
_PREFIXED_SHARE = 0.8
_LARGEST_FAMILY = 2 * MOST_GROUP_TOOLS

# These bound the work for each tool, so that time grows in step with the number of tools.
_MOST_TERMS, _MOST_COMPARED, _MOST_NEIGHBOURS = 24, 80, 40

_VERB_TERMS = frozenset(map(stem, COMMON_VERBS))


def cluster_tools(tools: list[Outline]) -> tuple[list[list[Outline]], list[Outline]]:
    """Clusters that are small enough to be groups, and the tools that are like no other."""
    uses = Counter(tool.prefix for tool in tools if tool.prefix)
    services: dict[str, list[Outline]] = defaultdict(list)
    for tool in tools:
        # A prefix of very many tools is as good as a source of its own.
        services[tool.prefix if uses[tool.prefix] > _LARGEST_FAMILY else ""].append(tool)
    clusters, strays = _cluster_source(services.pop("", []))
    for _, service in sorted(services.items()):
        whole = {tool.name: tool for tool in service}
        parts, left = cluster_tools([without_prefix(tool) for tool in service])
        clusters += [[whole[tool.name] for tool in part] for part in parts]
        strays += [whole[tool.name] for tool in left]
    return clusters, strays


def _cluster_source(tools: list[Outline]) -> tuple[list[list[Outline]], list[Outline]]:
    tools = sorted(tools, key=lambda tool: (tool.topics, tool.name))
    vectors = _vectors(tools)
    by_prefix: dict[str, Cluster] = defaultdict(list)
    for index, tool in enumerate(tools):
        by_prefix[tool.prefix].append(index)
    bare = by_prefix.pop("", [])
    families = [family for family in by_prefix.values() if len(family) > 1]

    clusters: list[Cluster] = []
    if sum(map(len, families)) >= _PREFIXED_SHARE * len(tools):
        # The author has grouped them already, so even a prefix with one tool stands.
        for family in by_prefix.values():
            clusters += _link([[index] for index in family], vectors, is_family=True)
        rest = [[index] for index in bare]
    else:
        seeds = [family for family in families if _FRAGMENT < len(family) <= MOST_GROUP_TOOLS]
        seeded = {index for seed in seeds for index in seed}
        rest = seeds + [[index] for index in range(len(tools)) if index not in seeded]
    linked = _link(rest, vectors, is_family=False)
    clusters += [cluster for cluster in linked if len(cluster) > 1]
    strays = [tools[cluster[0]] for cluster in linked if len(cluster) == 1]
    return [[tools[index] for index in sorted(cluster)] for cluster in clusters], strays


def _fields(tool: Outline) -> list[tuple[float, Vector]]:
    def counted(text: str) -> Vector:
        return {term: 1.0 for term in terms(text) if term not in _VERB_TERMS}

    name: Vector = {} if tool.name.isascii() else counted(tool.name)
    for topic in map(stems, tool.topics):
        name |= dict.fromkeys(topic, 1.0)
    if tool.topics:
        name[stem(tool.topics[0][0])] = _FIRST_WORD
    return [
        (_NAME, name),
        (_SUMMARY, counted(tool.summary)),
        (_DESCRIPTION, counted(tool.description)),
        (_ARGUMENTS, counted(" ".join(tool.arguments))),
    ]


def _vectors(tools: list[Outline]) -> list[Vector]:
    """TF-IDF. Each part of a tool is scaled apart, so that a long description does not drown a short name."""
    fields = [_fields(tool) for tool in tools]
    uses = Counter(term for parts in fields for term in {term for _, part in parts for term in part})
    rarity = {term: math.log((len(tools) + 1) / count) for term, count in uses.items()}
    vectors = []
    for parts in fields:
        total: Vector = defaultdict(float)
        for weight, part in parts:
            # A noun that many names have is still their topic, so rarity counts for less there.
            power = 0.5 if weight == _NAME else 1
            for term, value in _unit({term: count * rarity[term] ** power for term, count in part.items()}).items():
                total[term] += weight * value
        shared = [(term, value) for term, value in _unit(total).items() if uses[term] > 1]
        vectors.append(dict(heapq.nlargest(_MOST_TERMS, shared, key=lambda item: item[1])))
    return vectors


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values())
    return {term: value / length for term, value in vector.items()}


def _cosines(members: list[int], vectors: list[Vector]) -> dict[tuple[int, int], float]:
    """Of each tool and its nearest neighbours, the lower index first."""
    users: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for index in members:
        for term, value in vectors[index].items():
            users[term].append((index, value))
    cosines = {}
    seen: Counter[str] = Counter()
    for index in members:
        products: dict[int, float] = defaultdict(float)
        for term, value in vectors[index].items():
            # The tools are sorted by topic, so the likeliest users of a common term are the nearby ones.
            start = max(0, min(seen[term] - _MOST_COMPARED // 2, len(users[term]) - _MOST_COMPARED))
            seen[term] += 1
            for other, weight in users[term][start : start + _MOST_COMPARED]:
                products[other] += value * weight
        products.pop(index, None)
        for other in sorted(products, key=products.__getitem__, reverse=True)[:_MOST_NEIGHBOURS]:
            cosines[min(index, other), max(index, other)] = products[other]
    return cosines


def _link(seeds: list[Cluster], vectors: list[Vector], *, is_family: bool) -> list[Cluster]:
    members = sorted(index for seed in seeds for index in seed)
    if is_family and len(members) <= MOST_GROUP_TOOLS:
        return [members]
    cosines = _cosines(members, vectors)
    topics = _agglomerate(seeds, cosines, lambda mean, _: mean >= _ALIKE)
    merged = _agglomerate(
        topics, cosines, lambda mean, size: size <= _FRAGMENT and (is_family or mean >= _RELATED * size)
    )
    # Where tools have few words in common, a faint likeness is better than a great many tiny groups.
    enough = len(members) // _LEAST_MEAN_SIZE
    merged = _agglomerate(merged, cosines, lambda mean, size: size <= _FRAGMENT and mean >= _FAINT, enough)
    if sum(len(cluster) == 1 for cluster in merged) == 1:  # It would be a group by itself.
        return _agglomerate(merged, cosines, lambda mean, size: size == 1 and mean >= _FAINT)
    return merged


def _agglomerate(
    seeds: list[Cluster], cosines: dict[tuple[int, int], float], accepts: Callable[[float, int], bool], fewest: int = 1
) -> list[Cluster]:
    """Average linkage. `accepts` is given two clusters' mean cosine and the size of the smaller."""
    clusters = dict(enumerate(seeds))
    home = {index: key for key, seed in clusters.items() for index in seed}
    sums: dict[int, dict[int, float]] = {key: defaultdict(float) for key in clusters}
    for (first, second), cosine in cosines.items():
        if home[first] != home[second]:
            sums[home[first]][home[second]] += cosine
            sums[home[second]][home[first]] += cosine
    queue: list[tuple[float, int, int]] = []

    def offer(key: int) -> None:
        for other, total in sums[key].items():
            sizes = len(clusters[key]), len(clusters[other])
            mean = total / math.prod(sizes)
            if other < key and sum(sizes) <= MOST_GROUP_TOOLS and accepts(mean, min(sizes)):
                # Rounded, so that a platform's last digit does not break a tie.
                heapq.heappush(queue, (-round(mean, 9), other, key))

    for key in clusters:
        offer(key)
    merged = len(seeds)
    while queue and len(clusters) > fewest:
        _, *pair = heapq.heappop(queue)
        if not all(key in clusters for key in pair):
            continue
        clusters[merged] = [index for key in pair for index in clusters.pop(key)]
        _merge_sums(sums, pair, merged)
        offer(merged)
        merged += 1
    return list(clusters.values())


def _merge_sums(sums: dict[int, dict[int, float]], pair: list[int], merged: int) -> None:
    sums[merged] = defaultdict(float)
    for key in pair:
        for other, total in sums.pop(key).items():
            if other not in pair:
                del sums[other][key]
                sums[other][merged] += total
                sums[merged][other] += total
