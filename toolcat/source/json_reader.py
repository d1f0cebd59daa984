"""JSON files. Offsets are found only when a finding asks for one."""

import json
import math
import re
from functools import cache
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
    members = cache(lambda offset: _members(text, offset))
    document = Document(name, text, data, lambda _, offset: members(offset))
    _refuse_lossy(data, (), document)
    return document


def _explain(error: json.JSONDecodeError) -> Unreadable:
    rest = error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return Unreadable("JSON does not allow comments", error.pos, "remove the comment")
    if "trailing comma" in error.msg or (rest.startswith(("]", "}")) and error.doc[: error.pos].rstrip()[-1:] == ","):
        return Unreadable("JSON does not allow a trailing comma", error.pos, "remove the comma")
    if error.msg == "Extra data":
        return Unreadable("the file holds more than one JSON value", error.pos, "give each a file of its own")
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


def _refuse_lossy(value: Json, path: KeyPath, document: Document) -> None:
    """Python's parser takes several things that cannot be written back as JSON."""
    kind = type(value)
    if kind is dict or kind is list:
        if len(path) >= MAX_NESTING:
            raise too_deep(document.position(path).offset)
        if kind is dict:
            _refuse_lossy("".join(value), path, document)
        members = value.items() if kind is dict else enumerate(value)
        for step, item in members:
            if type(item) is not str or not item.isascii():
                _refuse_lossy(item, (*path, step), document)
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


def _members(text: str, offset: int) -> dict[Any, int]:
    """The offsets of the keys or items of the container that stands at an offset, after any key."""

    def skip(position: int) -> int:
        gap = _GAP.match(text, position)
        return gap.end() if gap else position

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
