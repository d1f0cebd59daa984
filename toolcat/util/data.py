"""JSON values, and safe ways to look into ones that nobody has validated yet."""

from _blake2 import blake2b  # hashlib has the same, but loads OpenSSL, which is a thirtieth of a small check.
from collections.abc import Iterable
from typing import Any, TypeAlias

import msgspec

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]
KeyPath: TypeAlias = tuple[str | int, ...]

_TYPE_NAMES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def type_name(value: Json) -> str:
    """The JSON Schema type of a value."""
    return _TYPE_NAMES[type(value)]


def as_object(value: Json) -> JsonObject:
    return value if type(value) is dict else {}


def as_list(value: Json) -> list[Json]:
    return value if type(value) is list else []


def as_text(value: Json) -> str:
    return value if type(value) is str else ""


def has(container: Json, step: str | int) -> bool:
    if type(container) is list:
        return type(step) is int and 0 <= step < len(container)
    return type(container) is dict and step in container


def dig(value: Json, *path: str | int) -> Json:
    """The value at a path, or None where the path leads nowhere."""
    for step in path:
        if not has(value, step):
            return None
        value = value[step]
    return value


def without(mapping: JsonObject, *keys: str) -> JsonObject:
    return {key: value for key, value in mapping.items() if key not in keys}


def present(mapping: JsonObject) -> JsonObject:
    """The mapping less its null values."""
    return {key: value for key, value in mapping.items() if value is not None}


def compact(value: Json) -> str:
    return msgspec.json.encode(value).decode()


def canonical(value: Json) -> bytes:
    """A form that ignores key order and, unlike `==`, tells `true` from `1`."""
    return msgspec.json.encode(value, order="sorted")


def digest(value: Json) -> str:
    """Stands for a value, key order included, or for the bytes of a file."""
    return blake2b(value if type(value) is bytes else msgspec.json.encode(value), digest_size=12).hexdigest()


def json_equal(first: Json, second: Json) -> bool:
    """As JSON Schema compares: `1` equals `1.0`, and not `true`."""
    if type(first) is dict and type(second) is dict:
        return first.keys() == second.keys() and all(json_equal(first[key], second[key]) for key in first)
    if type(first) is list and type(second) is list:
        return len(first) == len(second) and all(map(json_equal, first, second))
    return bool(first == second) and (type(first) is bool) == (type(second) is bool)


def is_among(value: Json, values: list[Json]) -> bool:
    return value in values and any(json_equal(value, other) for other in values)


def distinct(values: Iterable[Json]) -> list[Json]:
    return list({canonical(value): value for value in values}.values())


def pretty(value: Json) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"
