"""The part of JSON Schema that a provider takes."""

from functools import cache, lru_cache
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from toolcat.facts import Limit, table
from toolcat.findings import Severity
from toolcat.util.data import JsonObject, without

Verdict: TypeAlias = Literal["ok", "lower", "info", "ignored", "warning", "error"]

_FAMILIES = ("keyword", "root", "format", "pattern", "shape")


class NameRule(Struct, frozen=True, forbid_unknown_fields=True):
    pattern: str
    allows: str
    level: Severity = "error"


class Dialect(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    name: str
    verdicts: dict[str, Verdict]  # By mark, such as `keyword:oneOf` or `format:*`.
    limits: dict[str, Limit]
    has_wildcard: bool
    strict: bool = False
    openapi: bool = False
    property_keys: NameRule | None = None
    untouched_below: str | None = None

    def verdict(self, construct: str) -> Verdict:
        return self.verdicts.get(construct) or self.verdicts.get(construct.partition(":")[0] + ":*", "ok")


@lru_cache(maxsize=4096)
def objections(dialect: Dialect, constructs: frozenset[str]) -> tuple[str, ...]:
    """Those of the marks that the dialect does not simply take."""
    suspects = constructs if dialect.has_wildcard else constructs.intersection(dialect.verdicts)
    return tuple(sorted(construct for construct in suspects if dialect.verdict(construct) != "ok"))


@cache
def dialect_named(name: str) -> Dialect:
    facts = _inherited(name)
    has_wildcard = any(construct.endswith(":*") for construct in facts["verdicts"])
    return msgspec.convert({**facts, "name": name, "has_wildcard": has_wildcard}, Dialect)


def _inherited(name: str) -> JsonObject:
    entry = table("dialects")[name]
    base = _inherited(entry["extends"]) if "extends" in entry else {"verdicts": {}, "limits": {}}
    verdicts = {
        f"{family}:{construct}": verdict
        for family in _FAMILIES
        for verdict, constructs in entry.get(family, {}).items()
        for construct in constructs
    }
    return {
        **base,
        **without(entry, "extends", *_FAMILIES),
        "verdicts": base["verdicts"] | verdicts,
        "limits": base["limits"] | entry.get("limits", {}),
    }
