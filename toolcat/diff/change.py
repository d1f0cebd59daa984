"""One entry of a diff."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from toolcat.util.data import Json
from toolcat.util.wording import code

Topic: TypeAlias = Literal["risk", "tools", "schemas", "settings", "search", "wording"]

_SCHEMA_KINDS = (
    *("narrowed", "widened", "removed", "renamed", "added", "added-required", "made-required", "made-optional"),
    *("opened", "default-changed"),
)
# Every kind of change, with the heading that it stands under unless it breaks.
KINDS: dict[str, Topic] = {
    **dict.fromkeys(("hidden-text", "effect-raised", "cache-scope-widened", "invalidation-changed"), "risk"),
    **dict.fromkeys(("rule-lowered", "ignore-added", "budget-raised", "source-changed", "argument-revealed"), "risk"),
    "question-relaxed": "risk",
    **dict.fromkeys(("question-lost", "question-weakened"), "search"),
    **dict.fromkeys(("tool-added", "tool-removed", "tool-renamed", "tool-exposed", "tool-withdrawn"), "tools"),
    **dict.fromkeys((f"{side}-{kind}" for side in ("parameter", "result") for kind in _SCHEMA_KINDS), "schemas"),
    **dict.fromkeys(
        ("caller-added", "caller-removed", "effect-changed", "cache-changed", "setting-changed"), "settings"
    ),
    **dict.fromkeys(
        ("target-added", "target-removed", "target-changed", "api-changed", "deferral-changed"), "settings"
    ),
    **dict.fromkeys(("namespace-changed", "group-changed"), "settings"),
    **dict.fromkeys(("description-changed", "group-description-changed"), "wording"),
}


class Change(Struct, frozen=True, eq=False, kw_only=True):
    kind: str
    statement: str  # What changed, without the tool's name, so that repeats can be folded.
    tool: str | None = None  # None for a change to a target, a group or the gate.
    target: str | None = None
    breaking: bool = False
    proved: bool = True  # False where a break is possible but could not be shown.
    before: Json = None
    after: Json = None
    witness: Json | UnsetType = UNSET
    renamed_to: str | None = None

    @property
    def message(self) -> str:
        return f"{code(self.tool)}: {self.statement}" if self.tool else self.statement

    @property
    def witness_is(self) -> str:
        return "no longer valid" if self.kind.startswith("parameter") else "newly possible"


def in_order(changes: Iterable[Change]) -> list[Change]:
    distinct = {(change.kind, change.message): change for change in changes}
    return sorted(distinct.values(), key=lambda change: not change.breaking)
