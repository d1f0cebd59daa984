"""Unquoted text that YAML ends early: at a comma inside braces, or at ` #`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

from msgspec import Struct
from yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, MappingStartEvent, ScalarEvent

from toolcat.source.document import Document
from toolcat.source.yaml_events import events
from toolcat.util.data import KeyPath

_PROSE_KEYS = frozenset({"description", "title", "$comment"})
_VALUE_KEYS = frozenset({"default", "const", "example", "pattern", "$ref"})
_LIST_KEYS = frozenset({"enum", "examples"})
_DATA_KEYS = _VALUE_KEYS | _LIST_KEYS | {"_meta", "builtin_tools"}
_USUAL_KEYS = _PROSE_KEYS | _DATA_KEYS | {"type", "in", "name"}
# One word that leads from a comma to a colon in prose, and is no keyword: `e.g.:`, `note:`, `예:`.
_LEAD_IN = r"(?i:e\.?g|i\.?e|ex|nb|note|see|like|warning|caution|important)|[\w.]++(?<=\.)|[a-zA-Z]*+[^\W\x00-\x7f]\w*+"
_WORDS_AFTER_A_HASH = re.compile(r" +#(?!#| *(?i:todo|fixme|xxx|hack|note|noqa|toolcat)\b).*?(?=\s+#\s|\s*$)", re.M)
# A `#` between single spaces that is a word of the sentence: what precedes it cannot end one, or what follows it
# cannot start a comment.
_HASH_AS_A_WORD = (
    r"(?i)(?:\b(?:the|an?|its|of|with|without|by|and|or|use|max|min|maximum|minimum)|[(,]) #(?: |$)"
    r"|(?:^|[^\s.!?] )# (?:of|or|and|signs?|symbols?|prefix|characters?"
    r"|기호\w*|문자[를로는가]?|없이|[은는을를가로와])(?!\S)"
    r"|\b(?:order|issue|pr|ticket|invoice|phone|account|tracking|serial|part|line|page|room) #"
    r"(?:$| (?:to|for|in|on|from|that|as)\b| \()"
)


class Cut(Struct, frozen=True):
    by: Literal[",", "#"]
    path: KeyPath  # Of the value that was cut.
    start: int  # The whole text, as the author meant it, lies between these two offsets.
    end: int
    kept: str  # What YAML reads.
    whole: str
    junk_keys: tuple[str, ...] = ()  # What YAML makes of the rest.


class _Entry(Struct, frozen=True):
    key: Any  # The event; None in a list.
    value: Any


def find_cuts(document: Document) -> list[Cut]:
    text = document.text
    if document.data is None or not (document.has_odd_keys or _may_be_cut(text)):
        return []
    cuts: list[Cut] = []
    for path, opening, entries in _collections(text):
        if not opening.flow_style:
            cuts += _hash_cuts(text, path, entries)
        elif isinstance(opening, MappingStartEvent):
            cuts += _comma_cuts(text, path, entries)
    return sorted(cuts, key=lambda cut: cut.start)


def _may_be_cut(text: str) -> bool:
    """This runs on every file, so each search starts with a literal character."""
    if "#" in text and re.search(r" #(?<=\S #)(?!#)", text):
        return True
    return any(map(is_lead_in, set(re.findall(r",\s*+([\w.]++):", text)).difference(_USUAL_KEYS)))


def _collections(text: str) -> Iterator[tuple[KeyPath, Any, list[_Entry]]]:
    """Each mapping and list: its path, its opening event and its entries."""
    stack: list[tuple[KeyPath, Any, list[Any]]] = []
    for event in events(text):
        if stack and isinstance(event, ScalarEvent | AliasEvent | CollectionStartEvent):
            stack[-1][2].append(event)
        if isinstance(event, CollectionStartEvent):
            path = _path_of_last(*stack[-1]) if stack else ()
            stack.append((path, event, []))
        elif isinstance(event, CollectionEndEvent):
            path, opening, nodes = stack.pop()
            if isinstance(opening, MappingStartEvent):
                yield path, opening, [_Entry(key, value) for key, value in zip(nodes[::2], nodes[1::2], strict=True)]
            else:
                yield path, opening, [_Entry(None, value) for value in nodes]


def _path_of_last(path: KeyPath, opening: Any, nodes: list[Any]) -> KeyPath:
    return (*path, _text_of(nodes[-2]) if isinstance(opening, MappingStartEvent) else len(nodes) - 1)


def _text_of(event: Any) -> str:
    return event.value if isinstance(event, ScalarEvent) else ""


def _is_unquoted(event: Any) -> bool:
    return isinstance(event, ScalarEvent) and not (event.style or event.tag or event.anchor)


def _comma_cuts(text: str, path: KeyPath, entries: list[_Entry]) -> Iterator[Cut]:
    index = 0
    while index < len(entries):
        entry, index = entries[index], index + 1
        key, junk = _text_of(entry.key), list[_Entry]()
        while _is_unquoted(entry.value) and index < len(entries) and _continues(entry, entries[index], text, path):
            junk.append(entries[index])
            index += 1
        if junk:
            last = junk[-1].key if _is_bare(junk[-1], text) else junk[-1].value
            start, end = entry.value.start_mark.index, last.end_mark.index
            whole = re.sub(r"\s*\n\s*", " ", text[start:end])
            yield Cut(",", (*path, key), start, end, entry.value.value, whole, tuple(each.key.value for each in junk))


def _continues(entry: _Entry, following: _Entry, text: str, path: KeyPath) -> bool:
    """Whether what YAML takes for the next key is the rest of this entry's value."""
    key, value = _text_of(entry.key), entry.value.value
    if not value or not _is_unquoted(following.key) or not isinstance(following.value, ScalarEvent):
        return False
    rest = following.key.value
    if key in _PROSE_KEYS and is_lead_in(rest) and not _holds_data(path):
        return True
    if not _is_unquoted(following.value):
        return False
    if not _is_bare(following, text):
        return key in _PROSE_KEYS and " " in rest
    is_thousands = value[-1].isdigit() and re.fullmatch(r"\d{3}(\.\d+)?", rest)
    return key in _PROSE_KEYS or key in _VALUE_KEYS or bool(is_thousands)


def is_lead_in(key: str) -> bool:
    return bool(re.fullmatch(_LEAD_IN, key))


def _holds_data(path: KeyPath) -> bool:
    """Whether the mapping's keys are the user's own, as in an example, and not keywords."""
    keywords = [str(step) for before, step in pairwise(("", *path)) if before != "properties"]
    return any(step in _DATA_KEYS or step.startswith("x-") for step in keywords)


def _is_bare(entry: _Entry, text: str) -> bool:
    """Whether the key has no colon after it."""
    return not entry.value.value and ":" not in text[entry.key.end_mark.index : entry.value.end_mark.index + 1]


def _hash_cuts(text: str, path: KeyPath, entries: list[_Entry]) -> Iterator[Cut]:
    """People put a space after the `#` of a comment, and none in `#2` or `#general`. Prose has `Max # of rows` too."""
    is_list_of_values = bool(path) and path[-1] in _LIST_KEYS
    for index, entry in enumerate(entries):
        key, value = _text_of(entry.key), entry.value
        holds_text = key in _PROSE_KEYS or key in _VALUE_KEYS if entry.key else is_list_of_values
        if not holds_text or not _is_unquoted(value):
            continue
        if not (rest := _WORDS_AFTER_A_HASH.match(text, value.end_mark.index)):
            continue
        start = value.start_mark.index if value.value else text.index("#", rest.start())
        whole = (value.value + rest[0]).strip()
        is_spaced = not rest[0].lstrip()[1:2].strip()
        if is_spaced and not (key in _PROSE_KEYS and re.search(_HASH_AS_A_WORD, whole)):
            continue
        yield Cut("#", (*path, key if entry.key else index), start, rest.end(), value.value, whole)
