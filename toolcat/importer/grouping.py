"""Drafting groups for a source's tools, and fitting given groups to the tools."""

import math
import re

from toolcat.facts.apis import apis
from toolcat.importer.clustering import cluster_tools
from toolcat.importer.describing import describe
from toolcat.importer.naming import OTHER, product_prefix, shared_prefix, source_words, titles
from toolcat.importer.topics import Outline, Phrase, is_modifier, name_words, outline, without_prefix
from toolcat.importer.vocabulary import Vocabulary
from toolcat.rules.groups import MOST_GROUP_TOOLS
from toolcat.util.data import JsonObject
from toolcat.util.wording import closest, code, names, plural

LARGEST_KEPT_GROUP = 20  # A source's own group is worth keeping whole a little beyond the size of a draft.
_NAMED_WORDS = 2  # Of the source's name, in a group's.
_LONGEST_NAME = 48
_SERVICE_TOOLS = 5  # With fewer, a prefix is taken for a service only if it is written as a name.
_MOST_SUGGESTIONS = 8


def group_name(text: str) -> str:
    """A name that every provider takes for a namespace."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", text).strip("_-")[:_LONGEST_NAME] or "imported"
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
    outlines = _outlines(tools, ())
    return _description(source_words(label, ()), outlines, Vocabulary(outlines))


def propose_groups(label: str, tools: dict[str, JsonObject], topic: str = "") -> list[tuple[str, JsonObject]]:
    """Names with their `{description, tools}`. `topic` is the source's own name for all these tools, if it has one.

    The order of `tools` changes nothing, except that one group for all of them keeps it.
    """
    product = product_prefix(list(tools))
    source, outlines = source_words(label, product), _outlines(tools, product)
    vocabulary = Vocabulary(outlines)
    if len(tools) <= MOST_GROUP_TOOLS:
        return [
            (group_name(topic or label), {"description": _description(source, outlines, vocabulary), "tools": [*tools]})
        ]
    clusters, strays = cluster_tools(outlines)
    if len(strays) == 1:
        clusters, strays = [*clusters, strays], []
    named = list(zip(titles(clusters, source, vocabulary), clusters, strict=True))
    named += [(OTHER, part) for part in _divided(strays)]
    groups: dict[str, JsonObject] = {}
    for title, members in named:
        is_of_product = any(name_words(tool.name)[:1] == product for tool in members)
        owner = source if is_of_product else source_words(label, ())
        name = unique(_name((*owner[:_NAMED_WORDS], *name_words(topic)), title), set(groups))
        groups[name] = {
            "description": _description(owner, members, vocabulary),
            "tools": sorted(tool.name for tool in members),
        }
    return sorted(groups.items())


def _outlines(tools: dict[str, JsonObject], product: Phrase) -> list[Outline]:
    return [outline(name, tools[name], product) for name in sorted(tools)]


def _name(start: Phrase, title: Phrase) -> str:
    """Too long a name loses whole words."""
    parts = [*(word for word in dict.fromkeys(start) if word not in title and f"{word}s" not in title), *title]
    while len(parts) > 1 and (len("_".join(parts)) > _LONGEST_NAME or parts[-1] == "and"):
        parts.pop()
    return group_name("_".join(parts))


def _description(source: Phrase, tools: list[Outline], vocabulary: Vocabulary) -> str:
    """A prefix is a service in `keyvault_key_get`, and so joins the source's name. It is the topic in `pods_get`."""
    prefix = shared_prefix(tools)
    topical = sum(tool.topics == ((prefix,),) for tool in tools)
    acting = sum(bool(tool.verbs) for tool in tools)
    is_a_name = len(tools) >= _SERVICE_TOOLS or not vocabulary.spelled(prefix).islower()
    if prefix and is_a_name and not is_modifier(prefix) and topical <= len(tools) // 4 and acting > len(tools) // 2:
        source = source if prefix in source else (*source, prefix)
        tools = [without_prefix(tool) for tool in tools]
    return describe(" ".join(map(vocabulary.proper, source)), tools, vocabulary)


def _divided(tools: list[Outline]) -> list[list[Outline]]:
    count = math.ceil(len(tools) / MOST_GROUP_TOOLS)
    return [tools[part * len(tools) // count : (part + 1) * len(tools) // count] for part in range(count)]
