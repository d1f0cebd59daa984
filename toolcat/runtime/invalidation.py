"""The counters that reads depend on and that writes raise. An extra invalidation costs only a miss."""

import re
import unicodedata
from functools import lru_cache
from typing import Any
from zlib import crc32

from toolcat.runtime.manifest import CachePolicy, Manifest, ToolEntry, digest

EVERYTHING = "*"

_ENTITY_BUCKETS = 65536  # Entities share counters, so that there is a bound on how many exist.
_RULES_BITS = 20
_LONGEST_ENTITY = 500
_SEVERAL = re.compile(r"[,;|*%]")  # A list or a wildcard in one text.
_DECIMAL = re.compile(r"[+-]?[0-9]+\.[0-9]*")
_LEADING_ZEROS = re.compile(r"(?<![0-9])0+")
_PUNCTUATION = re.compile(r"[\W_]+")


class Invalidation:
    """For one catalog.

    Another release may cache other tools or match on other arguments, so its `invalidates` cannot be trusted to
    cover this one's results. Each catalog therefore has a hash of its rules. A write raises one counter for each bit
    of it, and a read depends on the counters for the opposite bits. The two meet exactly when the rules differ.
    """

    def __init__(self, manifest: Manifest) -> None:
        bits = int(_rules_digest(manifest), 16)
        self._own_rules = tuple(f"rules:{index}:{bits >> index & 1}" for index in range(_RULES_BITS))
        self._other_rules = tuple(f"rules:{index}:{~bits >> index & 1}" for index in range(_RULES_BITS))

    def read_counters(self, tool: str, policy: CachePolicy, arguments: dict[str, Any]) -> tuple[str, ...]:
        entities = [
            _entity(tool, name, arguments.get(name)) or _listing(tool, name) for name in policy.entity_arguments
        ]
        return (EVERYTHING, f"tool:{tool}", *entities, *self._other_rules)

    def write_counters(self, entry: ToolEntry, arguments: dict[str, Any]) -> tuple[str, ...]:
        if entry.invalidates is None:
            return () if entry.effect == "read" else (EVERYTHING,)
        if entry.effect == "read" and not entry.invalidates:
            return ()
        counters = [
            counter for outdated in entry.invalidates for counter in _outdated(outdated.tool, outdated.match, arguments)
        ]
        return (*counters, *self._own_rules)


def _rules_digest(manifest: Manifest) -> str:
    entries = [
        *manifest.tools.items(),
        *(pair for target in manifest.targets.values() for pair in target.overrides.items()),
    ]
    rules = {
        digest([name, entry.result_cache is not None, entry.invalidates])
        for name, entry in entries
        if entry.result_cache or entry.invalidates is not None
    }
    return digest(sorted(rules))


def _outdated(tool: str, match: dict[str, str], arguments: dict[str, Any]) -> list[str]:
    """A result about the entity must match on every argument, so any one of them finds it."""
    for name, own in match.items():
        if entity := _entity(tool, name, arguments.get(own)):
            return [entity, _listing(tool, name)]
    return [f"tool:{tool}"]


def _entity(tool: str, argument: str, value: Any) -> str | None:
    """None where the value names no single entity."""
    if not isinstance(value, str | int | float):
        return None
    text = str.__str__(value) if isinstance(value, str) else str(value)
    bucket = _bucket(text) if len(text) <= _LONGEST_ENTITY else None
    return None if bucket is None else f"entity:{tool}:{argument}:{bucket}"


@lru_cache(maxsize=4096)
def _bucket(text: str) -> int | None:
    """The same for all spellings that a back end may take for one: `7` and `"007"`, or in another case or form."""
    text = unicodedata.normalize("NFKD", text).casefold().strip()
    if _SEVERAL.search(text) or text in ("all", "any"):
        return None
    if _DECIMAL.fullmatch(text):
        text = text.rstrip("0")
    letters = _PUNCTUATION.sub("", text)
    return crc32(_LEADING_ZEROS.sub("", letters).encode()) % _ENTITY_BUCKETS if letters else None


def _listing(tool: str, argument: str) -> str:
    """For reads that name no single entity. A write to any entity outdates them."""
    return f"entity:{tool}:{argument}:*"
