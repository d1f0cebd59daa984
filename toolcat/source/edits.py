"""Changes that a rule can ask `--fix` to make. Paths are relative to the violation's location, or its parents."""

from typing import TypeAlias

from msgspec import Struct


class Replace(Struct, frozen=True, tag=True):
    """Swap pieces of the text that stands at the violation's location."""

    pairs: tuple[tuple[str, str], ...]


class Remove(Struct, frozen=True, tag=True):
    """Take the key or item at the violation's location out of its container."""


class Append(Struct, frozen=True, tag=True):
    """Add text to the list under `key` in the mapping `up` levels above the location, making the list if needed."""

    up: int
    key: str
    value: str


class Rename(Struct, frozen=True, tag=True):
    """Give the key at the violation's location another name."""

    key: str


class Nest(Struct, frozen=True, tag=True):
    """Move neighbouring keys, of which the violation's location is the first, under a new key."""

    keys: tuple[str, ...]
    under: str


class Quote(Struct, frozen=True, tag=True):
    """Put quotes around the text between two offsets, which YAML had cut into the value and some junk keys."""

    start: int
    end: int
    text: str
    junk_keys: tuple[str, ...]


Edit: TypeAlias = Replace | Remove | Append | Rename | Nest | Quote
