"""JSON files. Offsets are found only when a finding asks for one."""

import json
import math
import re
from collections.abc import Collection
from functools import cache, partial
from typing import Any

from toolcat.source.document import MAX_NESTING, Document, Unreadable, read_document, too_deep
from toolcat.util.data import Json, JsonObject, KeyPath
from toolcat.util.wording import code

_GAP = re.compile(r"[\s,:]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder()


class _Repeated(dict[str, Json]):
    """An object in which `key` stands twice."""

    key = ""


def read_json(name: str, content: bytes) -> Document:
    return read_document(name, content, parse_json)


def parse_json(name: str, text: str) -> Document:
    if not text.strip():
        raise Unreadable("the file is empty", 0, "give a JSON request or tool list")
    try:
        data = json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise _explain(error) from None
    except RecursionError:
        raise too_deep(0) from None
    except ValueError:
        raise Unreadable("a number has too many digits", 0, "quote it as text") from None
    return _document(name, text, data)


def parse_around(name: str, text: str, known: list[tuple[int, int, Json]]) -> Document:
    """As `parse_json`, given the start, end and value of some containers in the text that were parsed before."""
    if not known:
        return parse_json(name, text)
    # Each is cut out, and a constant that JSON lacks stands in for it.
    ends = [0, *(end for _, end, _ in known)]
    starts = [*(start for start, _, _ in known), len(text)]
    rest = "NaN".join([text[end:start] for end, start in zip(ends, starts, strict=True)])
    values = [value for _, _, value in reversed(known)]
    try:
        data = json.loads(rest, object_pairs_hook=_object, parse_constant=lambda _: values.pop())
    except (ValueError, IndexError, RecursionError):
        return parse_json(name, text)  # It says what is wrong, and where.
    if values:
        return parse_json(name, text)
    return _document(name, text, data, {id(value) for _, _, value in known})


def value_text(document: Document, path: KeyPath) -> str:
    """The value under a key, as it is written."""
    text = document.text
    start = _skip(text, _DECODER.raw_decode(text, document.position(path).offset)[1])
    return text[start : _DECODER.raw_decode(text, start)[1]]


def _document(name: str, text: str, data: Json, checked: Collection[int] = ()) -> Document:
    members = cache(lambda offset: _members(text, offset))
    document = Document(name, text, data, lambda _, offset: members(offset))
    _refuse_lossy(data, (), document, checked)
    return document


def _explain(error: json.JSONDecodeError) -> Unreadable:
    rest = error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return Unreadable("JSON does not allow comments", error.pos, "remove the comment")
    if "trailing comma" in error.msg or (rest.startswith(("]", "}")) and error.doc[: error.pos].rstrip()[-1:] == ","):
        return Unreadable("JSON does not allow a trailing comma", error.pos, "remove the comma")
    if error.msg == "Extra data":
        return Unreadable("the file holds more than one JSON value", error.pos, "give each a line or a file of its own")
    help = "write valid JSON, in UTF-8, with straight double quotes"
    return Unreadable(f"bad JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}", error.pos, help)


def _object(pairs: list[tuple[str, Json]]) -> JsonObject:
    mapping = dict(pairs)
    if len(mapping) == len(pairs):
        return mapping
    repeated = _Repeated()
    for key, value in pairs:
        if key in repeated:
            repeated.key = key
        repeated[key] = value
    return repeated


def _refuse_lossy(value: Json, path: KeyPath, document: Document, checked: Collection[int]) -> None:
    """Python's parser takes several things that cannot be written back as JSON. `checked` holds containers' ids."""
    kind = type(value)
    if kind is dict or kind is list:
        if id(value) in checked:
            return
        if len(path) >= MAX_NESTING:
            raise too_deep(document.position(path).offset)
        if kind is dict:
            _refuse_lossy("".join(value), path, document, checked)
        members = value.items() if kind is dict else enumerate(value)
        for step, item in members:
            if type(item) is not str or not item.isascii():
                _refuse_lossy(item, (*path, step), document, checked)
        return
    if kind is _Repeated:
        problem, help = f"the key {code(ascii(value.key)[1:-1])} stands twice here", "keep one of the two"
    elif kind is float and not math.isfinite(value):
        problem, help = f"JSON has no number `{value}`", "use a finite number"
    elif kind is str and _SURROGATE.search(value):
        problem, help = "this text holds half of a surrogate pair", "remove the escape, or complete it"
    else:
        return
    raise Unreadable(problem, document.position(path).offset, help)


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _members(text: str, offset: int) -> dict[Any, int]:
    """The offsets of the keys or items of the container that stands at an offset, after any key."""
    skip = partial(_skip, text)
    position = skip(offset)
    if text[position] == '"':
        position = skip(_DECODER.raw_decode(text, position)[1])
    is_object = text[position] == "{"
    members: dict[Any, int] = {}
    position = skip(position + 1)
    while text[position] not in "]}":
        first, end = _DECODER.raw_decode(text, position)
        if is_object:
            members[first] = position
            _, end = _DECODER.raw_decode(text, skip(end))
        else:
            members[len(members)] = position
        position = skip(end)
    return members
