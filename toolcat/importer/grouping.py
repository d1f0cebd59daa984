"""Proposing groups of about ten, by the nouns in tool names, and fitting given groups to the tools."""

import re
from collections import Counter

from toolcat.catalog.words import nouns, stem
from toolcat.facts.apis import apis
from toolcat.util.data import JsonObject
from toolcat.util.wording import closest, code, names, plural, series

LARGEST_SINGLE_GROUP = 20
_MOST, _AIM, _FEW = 13, 10, 5
_MOST_SUGGESTIONS = 8


def group_name(text: str) -> str:
    """A name that every provider takes for a namespace."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", text).strip("_-")[:48] or "imported"
    reserved = [listed for api in apis().values() for listed in api.facts.get("reserved_namespaces", {}).values()]
    return f"{name}_tools" if any(name in listed for listed in reserved) else name


def unique(name: str, taken: set[str]) -> str:
    """The name, numbered if it is taken. Case is ignored, as some file systems do."""
    lowered = set(map(str.lower, taken))
    candidate, copy = name, 1
    while candidate.lower() in lowered:
        copy += 1
        candidate = f"{name}_{copy}"
    return candidate


def fit_groups(
    groups: dict[str, JsonObject], tools: set[str], housed: set[str]
) -> tuple[dict[str, JsonObject], list[str]]:
    """The groups with each of `tools` at most once and nothing else, and notes on what that changed."""
    listed = dict.fromkeys(member for group in groups.values() for member in group.get("tools", ()))
    absent = [member for member in listed if member not in tools]
    notes = [f"left out {plural(len(absent), 'name')} that no tool has: {names(absent)}"]
    for member in absent[:_MOST_SUGGESTIONS]:
        if match := closest(member, tools - listed.keys(), cutoff=0.9):
            notes.append(f"by {code(member)}, did you mean {code(match)}?")
    fitted: dict[str, JsonObject] = {}
    seen = set(housed)
    for name, group in groups.items():
        members = [member for member in dict.fromkeys(group.get("tools", ())) if member in tools]
        if repeated := [member for member in members if member in seen]:
            notes.append(f"left {names(repeated)} out of {code(name)}, since a tool is in one group only")
        if own := [member for member in members if member not in seen]:
            fitted[name] = group | {"tools": own}
        seen.update(members)
    if emptied := [name for name in groups if name not in fitted]:
        notes.append(f"left out {plural(len(emptied), 'group')} with no tools: {names(emptied)}")
    return fitted, notes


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
