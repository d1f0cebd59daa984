"""libyaml's events, made to follow YAML 1.2 where libyaml follows 1.1."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import yaml
from yaml.events import ScalarEvent
from yaml.tokens import KeyToken

from toolcat.source.document import Unreadable
from toolcat.util.wording import code

# YAML 1.1 breaks lines at these, and 1.2 does not.
_OLD_LINE_BREAKS = "\x85\u2028\u2029"
# JSON writes an emoji as two escapes, which libyaml refuses.
_SURROGATE_PAIR = r"\\u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})"
_PRIVATE_USE = 0xF0000
_LEADING_QUESTION_MARK = r"\?(?<![^\s\[{,]\?)\S"


def events(text: str) -> Iterator[Any]:
    """Each event has its offsets in `text`."""
    parseable, originals = with_stand_ins(text)
    parsed = iter(yaml.CBaseLoader(parseable).get_event, None)
    return _restored(parsed, originals) if originals else parsed


def with_stand_ins(text: str) -> tuple[str, dict[int, str]]:
    """The text with an unused character for each that libyaml would misread, and the table that undoes this."""
    misread = [character for character in _OLD_LINE_BREAKS if character in text]
    has_pairs = re.search(_SURROGATE_PAIR, text)
    if not misread and not has_pairs:
        return text, {}
    used = set(text)
    unused = (chr(point) for point in count(_PRIVATE_USE) if chr(point) not in used)
    stand_ins = dict(zip(["\\", *misread], unused, strict=False))

    def hide_escapes(match: re.Match[str]) -> str:
        return match[0].replace("\\", stand_ins["\\"]) if match[1] else match[0]

    parseable = re.sub(rf"\\\\|{_SURROGATE_PAIR}", hide_escapes, text)
    for character in misread:
        parseable = parseable.replace(character, stand_ins[character])
    return parseable, {ord(stand_in): character for character, stand_in in stand_ins.items()}


def _restored(parsed: Iterator[Any], originals: dict[int, str]) -> Iterator[Any]:
    backslash = chr(next(iter(originals)))
    hidden_pair = re.compile(_SURROGATE_PAIR.replace(r"\\", backslash))
    for event in parsed:
        if type(event) is ScalarEvent and not event.value.isascii():
            if event.style == '"':
                event.value = hidden_pair.sub(_joined_pair, event.value)
            event.value = event.value.translate(originals)
        yield event


def _joined_pair(match: re.Match[str]) -> str:
    return bytes.fromhex(match[1] + match[2]).decode("utf-16-be")


def refuse_question_marks(text: str) -> None:
    """Inside brackets, YAML 1.2 reads `?x` as text, and libyaml as the key `x`."""
    if not re.search(_LEADING_QUESTION_MARK, text):
        return
    tokens = iter(yaml.CBaseLoader(with_stand_ins(text)[0]).get_token, None)
    keys: list[Any] = [token for token in tokens if type(token) is KeyToken]
    for key in keys:
        start, end = key.start_mark.index, key.end_mark.index
        if end > start and text[end : end + 1].strip():  # Only an explicit key's token has a width.
            raise Unreadable("YAML parsers disagree on text that starts with `?` here", start, "put it in quotes")


def refuse_cut_anchor(event: Any, text: str) -> None:
    """YAML 1.2 reads `&a:b` as one name, and libyaml as the anchor `a` before the text `:b`."""
    start = text.index(f"&{event.anchor}", event.start_mark.index)
    written = re.compile(r"[^\s,\[\]{}]+").match(text, start)
    if written and written[0] != f"&{event.anchor}":
        message = f"YAML parsers disagree on the anchor {code(written[0])}"
        raise Unreadable(message, start, "name it with letters, digits, `_` and `-`; quote text that starts with `&`")
