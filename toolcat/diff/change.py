"""One entry of a diff."""

from msgspec import Struct


class Change(Struct, frozen=True):
    tool: str | None  # None for a change to a target, a group or the gate.
    kind: str
    breaking: bool
    message: str
    renamed_to: str | None = None
