"""Drafting groups for a source's tools, and fitting given groups to the tools."""

import math
import re

from toolcat.facts.apis import apis
from toolcat.importer.clustering import cluster_tools
from toolcat.importer.describing import describe
from toolcat.importer.naming import product_prefix, source_words, titles
from toolcat.importer.topics import Outline, Phrase, name_words, outline, stems
from toolcat.importer.vocabulary import Vocabulary
from toolcat.rules.groups import MOST_GROUP_TOOLS
from toolcat.search.terms import stem
from toolcat.util.data import JsonObject
from toolcat.util.wording import closest, code, names, plural

LARGEST_KEPT_GROUP = 20  # A source's own group is worth keeping whole a little beyond the size of a draft.
_NAMED_WORDS = 2  # Of the source's name, in a group's.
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


def draft_description(label: str, tools: dict[str, JsonObject]) -> str:
    """For tools that the source `label` has grouped itself."""
    source, outlines, vocabulary = _read(label, tools, product=())
    return describe(_prose(source, vocabulary), outlines, vocabulary)


def propose_groups(label: str, tools: dict[str, JsonObject], topic: str = "") -> list[tuple[str, JsonObject]]:
    """Names with their `{description, tools}`. `topic` is the source's own name for all these tools, if it has one.

    The order of `tools` changes nothing, except that one group for all of them keeps it.
    """
    source, outlines, vocabulary = _read(label, tools, product_prefix(list(tools)))
    subject = _prose(source, vocabulary)
    if len(tools) <= MOST_GROUP_TOOLS:
        return [(group_name(topic or label), {"description": describe(subject, outlines, vocabulary), "tools": [*tools]})]
    clusters, strays = cluster_tools(outlines)
    named = list(zip(titles(clusters, vocabulary), clusters, strict=True))
    if len(strays) == 1:
        named += zip(titles([strays], vocabulary), [strays], strict=True)
    else:
        count = math.ceil(len(strays) / MOST_GROUP_TOOLS)
        named += [(("other",), part) for part in _divided(strays, count)]
    groups: dict[str, JsonObject] = {}
    for title, members in named:
        start = [word for word in (*source[:_NAMED_WORDS], *name_words(topic)) if stem(word) not in stems(title)]
        name = unique(group_name("_".join([*dict.fromkeys(start), *title])), set(groups))
        groups[name] = {
            "description": describe(subject, members, vocabulary),
            "tools": sorted(tool.name for tool in members),
        }
    return sorted(groups.items())


def _read(label: str, tools: dict[str, JsonObject], product: Phrase) -> tuple[Phrase, list[Outline], Vocabulary]:
    outlines = [outline(name, tools[name], product) for name in sorted(tools)]
    return source_words(label, product), outlines, Vocabulary(tools, (tool.description for tool in outlines))


def _prose(source: Phrase, vocabulary: Vocabulary) -> str:
    return " ".join(map(vocabulary.proper, source))


def _divided(tools: list[Outline], count: int) -> list[list[Outline]]:
    return [tools[part * len(tools) // count : (part + 1) * len(tools) // count] for part in range(count)]
