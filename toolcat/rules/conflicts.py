"""Combinations that only some APIs mind. An API's facts give the level of each one that it does."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from toolcat.facts.profiles import Conflict
from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.util.data import KeyPath


class Clash(Struct, frozen=True):
    conflict: Conflict
    message: str
    path: KeyPath
    help: str
    is_disputed: bool = False


def minded(payload: Payload, clashes: Iterable[Clash]) -> Iterator[Violation]:
    for clash in clashes:
        if level := payload.profile.conflicts.get(clash.conflict):
            yield Violation(clash.message, clash.path, clash.help, severity="warning" if clash.is_disputed else level)
