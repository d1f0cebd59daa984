"""The words in tool names and descriptions that say what a tool is about."""

import re
from functools import lru_cache

_VERBS = frozenset(
    """add all analyze apply assign browse by call cancel change check clear close copy count create del delete
    describe detail details disable dismiss do download edit enable exec execute fetch find for from generate get in
    info insert is list load look lookup make manage modify move new of on open patch place post put query read
    remove rename replace reset retrieve run save search send set show start stop submit to toggle trigger
    update upload upsert use view with write""".split()  # noqa: SIM905
)
_FILLER = frozenset(
    """a about also an and any api are as at be can data each etc given has have if into it its like more not
    one operation operations or other provide provides related return returns specific specified such that the
    their them these this tool tools used using various when which will you your""".split()  # noqa: SIM905
)
_DELETING = re.compile("delete|remove|destroy|purge|erase|wipe|truncate|drop|revoke|terminate", re.IGNORECASE)
# These make a name ask about deleting, as in `can_delete` and `delete_preview`, or mean something else: `drop_down`.
_ASKING_BEFORE = frozenset(
    """analyze can check count describe dry estimate explain fetch find get has is list lookup plan preview query
    read search show simulate validate view""".split()  # noqa: SIM905
)
_ASKING_AFTER = frozenset({"preview", "dry", "down", "off"})
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words(text: str) -> list[str]:
    """Lower-case words, split at punctuation and at capitals."""
    return " ".join(_WORD.findall(text)).lower().split()


def nouns(name: str) -> list[str]:
    return [word for word in words(name) if word not in _VERBS and word not in _FILLER and len(word) > 1]


def deleting_verb(name: str) -> str | None:
    """The word by which a tool's name says that it deletes."""
    if not _DELETING.search(name):
        return None
    parts = words(name)
    index = next((index for index, word in enumerate(parts) if _DELETING.fullmatch(word)), None)
    if index is None or not _ASKING_BEFORE.isdisjoint(parts[:index]):
        return None
    return None if _ASKING_AFTER.intersection(parts[index + 1 :]) else parts[index]


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    return re.sub(r"(?<=...)(?:(?<=([bgmnprt]))\1(?:ed|ing)|ies|ing|ions?|ed|es|(?<!s)s|e|y)$", "", word)
