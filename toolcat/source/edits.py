"""Changes that a rule can ask `--fix` to make. Paths are relative to the fault's place, or its parents."""

from typing import TypeAlias

from msgspec import Struct


class Replace(Struct, frozen=True):
    """Swap pieces of the text that stands at the fault's place."""

    pairs: tuple[tuple[str, str], ...]


class Remove(Struct, frozen=True):
    """Take the key or item at the fault's place out of its container."""


class Append(Struct, frozen=True):
    """Add text to the list under `key` in the mapping `up` levels above the place, making the list if needed."""

    up: int
    key: str
    value: str


class Rename(Struct, frozen=True):
    """Give the key at the fault's place another name."""

    key: str


class Nest(Struct, frozen=True):
    """Move neighbouring keys, of which the fault's place is the first, under a new key."""

    keys: tuple[str, ...]
    under: str


class Quote(Struct, frozen=True):
    """Put quotes around the text between two offsets, which YAML had cut into the value and some junk keys."""

    start: int
    end: int
    text: str
    junk_keys: tuple[str, ...]


Edit: TypeAlias = Replace | Remove | Append | Rename | Nest | Quote
