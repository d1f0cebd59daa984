"""The part of JSON Schema that a provider takes. `facts/dialects.yaml` has each one."""

from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.findings import Limit, Severity
from toolcat.schema.sizes import Size

Verdict: TypeAlias = Literal["ok", "lower", "info", "ignored", "warning", "error"]


class NameRule(Struct, frozen=True, forbid_unknown_fields=True):
    pattern: str
    allows: str
    level: Severity = "error"


class Dialect(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    verdicts: dict[str, Verdict]  # By construct, such as `keyword:oneOf` or `format:*`.
    limits: dict[Size, Limit]
    has_wildcard: bool
    strict: bool = False
    openapi: bool = False
    requires_all: bool = False  # The server makes optional arguments required.
    property_keys: NameRule | None = None
    untouched_below: str | None = None

    def verdict(self, construct: str) -> Verdict:
        return self.verdicts.get(construct) or self.verdicts.get(construct.partition(":")[0] + ":*", "ok")


@lru_cache(maxsize=4096)
def objections(dialect: Dialect, constructs: frozenset[str]) -> tuple[str, ...]:
    """Those of the constructs that the dialect does not simply take."""
    suspects = constructs if dialect.has_wildcard else constructs.intersection(dialect.verdicts)
    return tuple(sorted(construct for construct in suspects if dialect.verdict(construct) != "ok"))
