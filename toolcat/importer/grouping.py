"""Proposing groups of about ten, by the nouns in tool names."""

import re
from collections import Counter

from toolcat.catalog.words import nouns, stem
from toolcat.facts import table
from toolcat.wording import series

LARGEST_SINGLE_GROUP = 20
_MOST, _AIM, _FEW = 13, 10, 5


def group_name(text: str) -> str:
    """A name that every provider takes for a namespace."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", text).strip("_-")[:48] or "imported"
    reserved = table("apis")["openai-responses"]["reserved_namespaces"].values()
    return f"{name}_tools" if any(name in listed for listed in reserved) else name


def draft_description(tools: list[str]) -> str:
    """It names the nouns of every tool, which is the least that a description must do."""
    spelled = {stem(word): word for name in reversed(tools) for word in reversed(nouns(name))}
    uses = Counter(stem(word) for name in tools for word in nouns(name))
    topics = [spelled[key] for key, _ in uses.most_common()] or [name for name in tools if name.isascii()]
    return f"Work with {series(topics, limit=len(topics))}." if topics else "Imported tools."


def propose_groups(label: str, tools: list[str]) -> list[tuple[str, list[str]]]:
    if len(tools) <= LARGEST_SINGLE_GROUP:
        return [(group_name(label), tools)]
    spelled = {stem(word): word for name in reversed(tools) for word in nouns(name)}
    stems = {name: list(dict.fromkeys(map(stem, nouns(name)))) for name in tools}
    uses = Counter(key for keys in stems.values() for key in keys)
    everywhere = {key for key, count in uses.items() if count > 0.7 * len(tools)}  # A product's name.
    stems = {name: [key for key in keys if key not in everywhere] for name, keys in stems.items()}
    groups: list[tuple[str, list[str]]] = []
    titles: set[str] = set()
    for members in _split(frozenset(), tools, stems):
        options = ["_".join(spelled[key] for key in keys) for keys in _titles(members, stems)]
        titles.add(
            title := next((option for option in options if option not in titles), options[0] if options else label)
        )
        groups.append((group_name(title), members))
    return groups


def _split(shared: frozenset[str], tools: list[str], stems: dict[str, list[str]]) -> list[list[str]]:
    """Each tool goes to the commonest of its nouns. Large parts are split again, and small ones put together."""
    if len(tools) <= _MOST:
        return [tools]
    uses = Counter(key for name in tools for key in stems[name] if key not in shared)
    parts: dict[str, list[str]] = {}
    for name in tools:
        own = (key for key in stems[name] if key not in shared)
        parts.setdefault(max(own, key=uses.__getitem__, default=""), []).append(name)
    bare = parts.pop("", [])
    clusters = [bare[start : start + _AIM] for start in range(0, len(bare), _AIM)]
    clusters += [cluster for key, members in parts.items() for cluster in _split(shared | {key}, members, stems)]
    bins: list[list[str]] = []
    for small in sorted((cluster for cluster in clusters if len(cluster) < _FEW), key=len, reverse=True):
        if bins and len(bins[-1]) + len(small) <= _AIM:
            bins[-1] += small
        else:
            bins.append(small.copy())
    return [cluster for cluster in clusters if len(cluster) >= _FEW] + bins


def _titles(members: list[str], stems: dict[str, list[str]]) -> list[list[str]]:
    """The nouns that could name a group, the fewest first: those that all its tools have, then the commonest."""
    ranked = Counter(key for name in members for key in stems[name]).most_common(4)
    least = sum(count == len(members) for _, count in ranked) or 2
    return [[key for key, _ in ranked[:size]] for size in range(min(least, 3), 5) if ranked]
