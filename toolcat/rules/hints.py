"""Whether a group's description would lead a model to each of its tools. It errs toward yes."""

import re
from functools import lru_cache
from typing import NamedTuple

from toolcat.catalog.model import Group
from toolcat.catalog.words import READING_VERBS, WRITING_VERBS, is_noun, words
from toolcat.search.scripts import can_match, main_script
from toolcat.search.terms import stem, terms
from toolcat.search.terms import words as search_words

_LEAD_CHARACTERS = 160
_FULL_DESCRIPTION_WORDS = 12
_WRITING_EFFECTS = ("write", "destructive")
_VAGUE = frozenset({"misc", "miscellaneous", "helpers", "utilities", "stuff", "only", "general", "common", "todo"})


class Member(NamedTuple):
    name: str
    description: str | None
    effect: str | None = None


def unhinted_tools(group: Group, tools: tuple[Member, ...]) -> list[str]:
    if len(tools) < 2 or not group.description or main_script(group.description) not in ("LATIN", None):
        return []
    said, names = _topics(group.description), {tool: _topics(tool.name) for tool in tools}
    # A lone word reads as the whole of what the group holds, whatever its name.
    title = set() if len(group.description.split()) == 1 else _topics(group.name)
    # A prefix that every name has, as in `market_marks`, tells no tool from another.
    first = words(tools[0].name)[:1]
    common = set(map(stem, first)) if all(words(tool.name)[:1] == first for tool in tools[1:]) else set()
    known = (title | said) - common
    unhinted = [
        tool
        for tool, name in names.items()
        if not _is_named(tool, name - common, known, group) and not _is_described(tool, said, title | common)
    ]
    writes = any(tool.effect in _WRITING_EFFECTS for tool in tools)
    offers_only_reading = writes and _offers_only_reading(group.description)
    if not unhinted and not offers_only_reading:
        return []
    spare = _spare(said - title, tools)
    # Where a tool's own description cannot be compared, the group's spare words may be synonyms for it.
    if len(unhinted) < len(tools) and len(spare) > len(unhinted):
        unhinted = [tool for tool in unhinted if tool.description and can_match(group.description, tool.description)]
    if not spare and offers_only_reading:
        unhinted = [tool for tool in tools if tool in unhinted or _is_unsaid_write(tool, group.description)]
    return [tool.name for tool in unhinted]


def _is_named(tool: Member, telling: set[str], known: set[str], group: Group) -> bool:
    if not telling or not telling.isdisjoint(known) or any(_is_known(word, known) for word in telling):
        return True
    return not telling.isdisjoint(_initials(group.description)) or not known.isdisjoint(_initials(tool.name))


def _is_described(tool: Member, said: set[str], shared_by_all: set[str]) -> bool:
    """If the name does not match, the tool's description may still share words with the group's."""
    _, *rest = (tool.description or "")[:_LEAD_CHARACTERS].split() or [""]
    if next(filter(None, map(_topics, rest)), set()) & said:  # What its opening verb acts on.
        return True
    shared = (_lead(tool) & said) - shared_by_all
    return len(shared) >= (1 if len(said) >= _FULL_DESCRIPTION_WORDS else 2)


def _spare(said: set[str], tools: tuple[Member, ...]) -> set[str]:
    """The description's words that no tool accounts for."""
    theirs = set[str]().union(*(_topics(tool.name) | _lead(tool) for tool in tools))
    return {word for word in said if not _is_known(word, theirs)}


def _offers_only_reading(description: str) -> bool:
    first, *rest = words(description) or [""]
    is_read_only = re.search(r"(?i)\bread[- ]only\b", description)
    if first not in READING_VERBS and not is_read_only:
        return False
    return set(map(stem, WRITING_VERBS)).isdisjoint(map(stem, rest))


def _is_unsaid_write(tool: Member, description: str) -> bool:
    verbs = {*terms(tool.name)[:1], *terms(tool.description or "")[:1]}
    return tool.effect in _WRITING_EFFECTS and verbs.isdisjoint(terms(description))


def _lead(tool: Member) -> set[str]:
    return _topics((tool.description or "")[:_LEAD_CHARACTERS])


def _topics(text: str) -> set[str]:
    return set().union(*map(_topics_of_word, text.replace("_", " ").split()))


@lru_cache(maxsize=1 << 16)
def _topics_of_word(text: str) -> tuple[str, ...]:
    return tuple(
        stem(word) for word in search_words(text) if is_noun(word) and word not in _VAGUE and not word.isdigit()
    )


def _is_known(word: str, known: set[str]) -> bool:
    """Abbreviations and compounds count: `repo` is in `repository`, and `keyvault` holds `vault`."""
    return word in known or any(len(a) > 2 and a in b for other in known for a, b in ((word, other), (other, word)))


def _initials(text: str) -> set[str]:
    """The acronyms of its phrases: `pr` and `prs` for "pull requests", `pnl` for "profit and loss"."""
    found = set()
    for phrase in re.split(r"[,.;:()]", text):
        letters = "".join("n" if word == "and" else word[0] for word in words(phrase))
        found |= {letters[start : start + size] for size in (2, 3, 4) for start in range(len(letters) - size + 1)}
    return found | {f"{acronym}s" for acronym in found}
