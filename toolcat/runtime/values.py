"""Results as stored bytes. A hit has the types that the miss had, or the result is not stored."""

import dataclasses
import datetime
import decimal
import enum
import uuid
from collections.abc import Iterator
from typing import Any, TypeAlias

import msgspec

Path: TypeAlias = tuple[str | int, ...]

_JSON_SCALARS = (str, int, float, bool, type(None))
_VALUE_TYPES = (enum.Enum, datetime.date, datetime.time, datetime.timedelta, decimal.Decimal, uuid.UUID)
_TYPED = b"!"  # No JSON text starts with this.


class Codec:
    """For one tool's results: JSON, with a list of the paths that hold objects.

    Stored bytes can name only a class that this process's own handler has returned, so they cannot make it import
    or build anything else.
    """

    def __init__(self) -> None:
        self._adapters: dict[str, tuple[type, Any]] = {}

    def encode(self, result: Any) -> bytes | None:
        """None unless the result comes back as it went in."""
        objects: list[tuple[Path, str, str]] = []
        try:
            data = self._without_objects(result, (), objects)
            stored = _TYPED + msgspec.json.encode(([data], objects)) if objects else msgspec.json.encode(data)
            return stored if _is_same(self.decode(stored), result) else None
        except Exception:  # A model's own validators and serialisers run here, and may raise anything.
            return None

    def decode(self, stored: bytes) -> Any:
        """Raises KeyError for a class that only another process has returned so far."""
        if not stored.startswith(_TYPED):
            return msgspec.json.decode(stored)
        holder, objects = msgspec.json.decode(stored[1:])
        for path, name, text in objects:
            parent, last = holder, 0
            for step in path:
                parent, last = parent[last], step
            parent[last] = self._adapters[name][1].validate_json(text, by_alias=False, by_name=True)
        return holder[0]

    def _without_objects(self, value: Any, path: Path, objects: list[tuple[Path, str, str]]) -> Any:
        kind = type(value)
        if kind in _JSON_SCALARS:
            return value
        if kind is dict:
            return {key: self._without_objects(item, (*path, key), objects) for key, item in value.items()}
        if kind is list:
            return [self._without_objects(item, (*path, index), objects) for index, item in enumerate(value)]
        if not (isinstance(value, _VALUE_TYPES) or _is_record(value)):
            raise TypeError(kind)
        if _holds_an_iterator(value):  # Serialising would use it up, and leave the caller nothing.
            raise TypeError(kind)
        name, adapter = self._adapter(kind)
        text = adapter.dump_json(value, by_alias=False, round_trip=True, warnings=False)
        objects.append((path, name, text.decode()))
        return None

    def _adapter(self, kind: type) -> tuple[str, Any]:
        name = f"{kind.__module__}:{kind.__qualname__}"
        if name not in self._adapters:
            import pydantic

            self._adapters[name] = kind, pydantic.TypeAdapter(kind)
        known, adapter = self._adapters[name]
        if known is not kind:
            raise TypeError(f"two classes are named {name}")
        return name, adapter


def _is_record(value: Any) -> bool:
    return dataclasses.is_dataclass(value) or hasattr(value, "__pydantic_fields__")


def _holds_an_iterator(value: Any) -> bool:
    if _is_record(value):
        value = _state(value)
    if isinstance(value, dict):
        value = list(value.values())
    return any(map(_holds_an_iterator, value)) if isinstance(value, list | tuple) else isinstance(value, Iterator)


def _is_same(first: Any, second: Any) -> bool:
    """Equality takes a `StrEnum` for its text and `1` for `True`, and ignores the order of keys."""
    if type(first) is not type(second):
        return False
    if isinstance(first, dict):
        return _is_same(list(first.items()), list(second.items()))
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(_is_same, first, second))
    if _is_record(first):
        return _is_same(_state(first), _state(second))
    if isinstance(first, datetime.datetime) and type(first.tzinfo) is not type(second.tzinfo):
        # JSON keeps an offset, but not a zone with its summer time.
        return isinstance(second.tzinfo, datetime.timezone) and first == second
    return bool(first == second)


def _state(record: Any) -> list[Any]:
    if dataclasses.is_dataclass(record):
        fields = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
        return sorted((getattr(record, "__dict__", {}) | fields).items())
    return [sorted(vars(record).items()), record.__pydantic_extra__, record.__pydantic_private__]
