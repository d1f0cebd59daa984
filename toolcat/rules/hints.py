"""Whether a group's description would lead a model to each of its tools. It errs toward yes."""

from functools import lru_cache

from toolcat.catalog.model import Group, Tool
from toolcat.catalog.words import nouns, stem, words

_LEAD_CHARACTERS = 160
_FULL_DESCRIPTION_WORDS = 12


@lru_cache(maxsize=4096)  # Each target repeats the call with the same arguments.
def unhinted_tools(group: Group, tools: tuple[Tool, ...]) -> list[str]:
    if not group.description.isascii() or len(tools) < 2:
        return []
    title, said = _stems(group.name), _stems(group.description)
    known = title | said
    names = [_stems(tool.name) for tool in tools]
    # A prefix that every name has, as in `market_marks`, tells no tool from another.
    firsts = {"".join(words(tool.name)[:1]) for tool in tools}
    common = set(map(stem, firsts)) if len(firsts) == 1 else set()
    unhinted = []
    for tool, name in zip(tools, names, strict=True):
        telling = name - common
        if not telling or any(_is_known(word, known - common) for word in telling):
            continue
        lead = _stems((tool.description or "")[:_LEAD_CHARACTERS])
        # If the name does not match, the tool's description may still share words with the group's.
        shared = (lead & said) - title - common
        if len(shared) < (1 if len(said) >= _FULL_DESCRIPTION_WORDS else 2):
            unhinted.append(tool.name)
    return unhinted


def _stems(text: str) -> set[str]:
    return set(map(stem, nouns(text)))


def _is_known(word: str, known: set[str]) -> bool:
    """Abbreviations and compounds count: `repo` is in `repository`, and `keyvault` holds `vault`."""
    return word in known or any(len(a) > 2 and a in b for other in known for a, b in ((word, other), (other, word)))
