"""The words in tool names and descriptions that say what a tool is about."""

import re
from functools import lru_cache

READING_VERBS = frozenset(
    """analyze browse check count describe download fetch find get list load look lookup query read retrieve search
    show view""".split()  # noqa: SIM905
)
WRITING_VERBS = frozenset(
    """add apply assign call cancel change clear close copy create del delete disable dismiss do edit enable exec
    execute generate insert make manage modify move open patch place post put remove rename replace reset run save send
    set start stop submit toggle trigger update upload upsert write""".split()  # noqa: SIM905
)
_FILLER = frozenset(
    """a about all also an and any api are as at be by can data detail details each etc for from given has have if in
    info into is it its like more new not of on one operation operations or other provide provides related return
    returns specific specified such that the their them these this to tool tools use used using various when which will
    with you your""".split()  # noqa: SIM905
)
_NOT_NOUNS = READING_VERBS | WRITING_VERBS | _FILLER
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
    return list(filter(is_noun, words(name)))


def is_noun(word: str) -> bool:
    return word not in _NOT_NOUNS and len(word) > 1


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
