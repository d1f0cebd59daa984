"""`# toolcat: ignore[rule] why` comments, and the positions that they cover."""

import re
from bisect import bisect_right
from typing import Any

from msgspec import Struct
from yaml.events import AliasEvent, CollectionStartEvent, ScalarEvent

from toolcat.source.document import Document, Position
from toolcat.source.yaml_events import events
from toolcat.util.data import dig

_COMMENT = r"(?<!\S)#[ \t]*toolcat:[ \t]*ignore\b(?:[ \t]*\[([^\]\n]*)\])?[ \t:-]*([^\r\n]*)"


class Ignore(Struct, frozen=True):
    rule: str
    reason: str
    position: Position
    line: int  # Of the key or item that the comment stands on, or above.


def may_have_ignores(document: Document) -> bool:
    return not document.error and document.has_directives


def read_ignores(document: Document) -> list[Ignore]:
    text = document.text
    if not may_have_ignores(document) or not (comments := list(re.finditer(_COMMENT, text))):
        return []
    nodes: list[Any] = [e for e in events(text) if isinstance(e, ScalarEvent | AliasEvent | CollectionStartEvent)]
    starts = [node.start_mark.index for node in nodes]
    ignores = []
    for comment in comments:
        offset = comment.start()
        following = bisect_right(starts, offset)
        before = nodes[following - 1] if following else None
        if isinstance(before, ScalarEvent) and _inside(before, offset, text):
            continue
        alone = not text[text.rfind("\n", 0, offset) + 1 : offset].strip()
        index = following if alone and following < len(nodes) else following - 1
        line = document.line_at(starts[index] if nodes else offset)
        for rule in (comment[1] or "").split(","):
            ignores.append(Ignore(rule.strip(), comment[2].strip(), Position(document, offset), line))
    return ignores


def _inside(scalar: ScalarEvent, offset: int, text: str) -> bool:
    """Whether a `#` is part of a scalar's text. The header line of a block scalar may hold a comment."""
    assert scalar.start_mark and scalar.end_mark
    on_header = scalar.style in ("|", ">") and "\n" not in text[scalar.start_mark.index : offset]
    return offset < scalar.end_mark.index and not on_header


def covering_lines(position: Position, *, with_children: bool) -> set[int]:
    """The lines on which a comment covers a position: its own, and those of the keys that lead to it."""
    document = position.document
    offsets = [position.offset, *position.trail]
    value = dig(document.data, *position.path)
    if with_children and position.path and isinstance(value, dict):
        offsets += document.offsets(position.path, position.offset).values()
    return set(map(document.line_at, offsets))
