"""Proposing groups of about ten, by the nouns in tool names."""

import re
from collections import Counter

from toolcat.catalog.words import nouns, stem
from toolcat.facts import table
from toolcat.wording import series

LARGEST_SINGLE_GROUP = 20
_MOST, _AIM, _FEW = 13, 10, 4

Cluster = tuple[tuple[str, ...], list[str]]  # The stems that its tools share, and the tools.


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
    everywhere = tuple(key for key, count in uses.items() if count > 0.7 * len(tools))  # A product's name.
    clusters = _packed(
        _split((), tools, {name: [k for k in keys if k not in everywhere] for name, keys in stems.items()})
    )
    return [
        (group_name("_".join(spelled[key] for key in keys[:2]) or label), members)
        for keys, members in clusters
    ]


def _split(shared: tuple[str, ...], tools: list[str], stems: dict[str, list[str]]) -> list[Cluster]:
    """Each tool goes to the commonest of its nouns; a part that is still too large is split again."""
    if len(tools) <= _MOST:
        return [(shared, tools)]
    uses = Counter(key for name in tools for key in stems[name] if key not in shared)
    parts: dict[str, list[str]] = {}
    for name in tools:
        parts.setdefault(
            max((k for k in stems[name] if k not in shared), key=uses.__getitem__, default=""), []
        ).append(name)
    bare = parts.pop("", [])
    clusters = [(shared, bare[start : start + _AIM]) for start in range(0, len(bare), _AIM)]
    clusters += [
        cluster for key, members in parts.items() for cluster in _split((*shared, key), members, stems)
    ]
    return _packed(clusters, keep=len(shared)) if shared else clusters


def _packed(clusters: list[Cluster], keep: int | None = None) -> list[Cluster]:
    """Put small clusters together. With `keep`, a merged one is named by that many stems, which all share."""
    packed = [cluster for cluster in clusters if len(cluster[1]) >= _FEW]
    bins: list[Cluster] = []
    for keys, members in sorted((c for c in clusters if len(c[1]) < _FEW), key=lambda c: (-len(c[1]), c[0])):
        if bins and len(bins[-1][1]) + len(members) <= _AIM:
            merged = tuple(dict.fromkeys(bins[-1][0] + keys))
            bins[-1] = merged[:keep], bins[-1][1] + members
        else:
            bins.append((keys, members))
    return packed + bins
