"""The group that an ungrouped tool would fit best."""

from collections import Counter, defaultdict

from toolcat.catalog.model import Catalog, Tool
from toolcat.catalog.words import nouns, stem

# Beside a noun in the name, which weighs 1.
_SAME_SOURCE, _DESCRIBED = 0.25, 0.5


def nearest_groups(catalog: Catalog, tools: list[Tool]) -> dict[str, str]:
    """By tool. Its nouns and its source each count for the groups that have them, and the more the fewer those are."""
    users: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for member, group in sorted(catalog.group_of.items()):
        if member in catalog.tools:
            for trait in _traits(catalog.tools[member]):
                users[trait][group] += 1
    shares = {
        trait: [(group, count / groups.total()) for group, count in groups.most_common(5)]
        for trait, groups in users.items()
    }
    nearest = {}
    for tool in tools:
        scores: dict[str, float] = defaultdict(float)
        described = {("noun", stem(word)): _DESCRIBED for word in nouns((tool.description or "")[:100])}
        for trait, weight in (described | _traits(tool)).items():
            for group, share in shares.get(trait, ()):
                scores[group] += weight * share / len(users[trait])
        if scores:
            nearest[tool.name] = max(scores, key=scores.__getitem__)
    return nearest


def _traits(tool: Tool) -> dict[tuple[str, str], float]:
    traits = {("noun", stem(word)): 1.0 for word in nouns(tool.name)}
    return traits | {("source", tool.origin.source): _SAME_SOURCE} if tool.origin else traits
