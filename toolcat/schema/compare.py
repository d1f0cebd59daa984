"""How the set of values that a schema accepts has changed. Spelling, order and references make no difference."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.data import Json, JsonObject, canonical, distinct, without
from toolcat.schema.algebra import LOWER_BOUNDS, UPPER_BOUNDS
from toolcat.schema.forms import TooComplex, expanded, forms_of
from toolcat.schema.walk import ANNOTATIONS, spelled_out
from toolcat.wording import code, names, series

Kind: TypeAlias = Literal[
    "narrowed", "widened", "removed", "renamed", "added", "added-required", "made-required", "made-optional",
    "opened", "reworded", "default-changed", "unclassified",
]  # fmt: skip
REFUSES_MORE: frozenset[Kind] = frozenset({"narrowed", "removed", "renamed", "added-required", "made-required"})
PROMISES_LESS: frozenset[Kind] = frozenset({"widened", "removed", "renamed", "made-optional"})

_RESTRICTIONS = ("pattern", "format", "multipleOf", "uniqueItems")
_UNDERSTOOD = frozenset(
    {"type", "enum", "items", "prefixItems", "properties", "required", "additionalProperties"}
    | {*_RESTRICTIONS, *LOWER_BOUNDS, *UPPER_BOUNDS}
)
_MOST_SHIFTS, _DEEPEST = 200, 60


class Shift(Struct, frozen=True):
    kind: Kind
    detail: str  # Completes a sentence that starts with the value's name.
    path: tuple[str, ...] = ()

    def below(self, step: str) -> "Shift":
        return Shift(self.kind, self.detail, (step, *self.path))


def compare(old: JsonObject, new: JsonObject) -> list[Shift]:
    """Both schemas must be in plain form."""
    if canonical(old) == canonical(new):
        return []
    try:
        return _Comparison(old, new).nodes(without(old, "$defs"), without(new, "$defs"), 0)
    except TooComplex:
        return [Shift("unclassified", "changed, and is too complex to compare")]


class _Comparison:
    def __init__(self, old: JsonObject, new: JsonObject) -> None:
        self._old, self._new = old, new
        self._known: dict[tuple[bytes, bytes], list[Shift]] = {}

    def nodes(self, old: Json, new: Json, depth: int) -> list[Shift]:
        pair = canonical(old), canonical(new)
        if pair[0] == pair[1] and b'"$ref"' not in pair[0]:
            return []
        if depth > _DEEPEST or len(self._known) > 50_000:
            raise TooComplex
        if pair not in self._known:
            self._known[pair] = []  # What recursion leads back to is being compared already.
            (olds, old_notes), (news, new_notes) = forms_of(old, self._old), forms_of(new, self._new)
            shifts = dict.fromkeys([*self._unions(olds, news, depth), *_annotations(old_notes, new_notes)])
            self._known[pair] = sorted(shifts, key=lambda shift: shift.kind not in REFUSES_MORE | PROMISES_LESS)[
                :_MOST_SHIFTS
            ]
        return self._known[pair]

    def _unions(self, olds: list[JsonObject], news: list[JsonObject], depth: int) -> Iterator[Shift]:
        """Pair each form with its likeliest successor. One left over matters unless another covers it."""
        pairs = {
            (i, j): list(self._forms(old, new, depth))
            for i, old in enumerate(olds)
            for j, new in enumerate(news)
            if old["type"] == new["type"] or {old["type"], new["type"]} == {"integer", "number"}
        }
        lost, gained = dict(enumerate(olds)), dict(enumerate(news))
        for (i, j), shifts in sorted(pairs.items(), key=lambda item: len(item[1])):
            if i in lost and j in gained:
                del lost[i], gained[j]
                yield from shifts

        def uncovered(forms: dict[int, JsonObject], side: int, others: list[JsonObject], kinds: frozenset[Kind]) -> str:
            covered = {
                pair[side]
                for pair, shifts in pairs.items()
                if not any(s.kind in kinds | {"unclassified"} for s in shifts)
            }
            types = [form["type"] for index, form in forms.items() if index not in covered]
            remaining = {form["type"] for form in others}
            return series(distinct(f"one form of {name}" if name in remaining else name for name in types))

        if what := uncovered(lost, 0, news, REFUSES_MORE):
            yield Shift("narrowed", f"can no longer be {what}")
        if what := uncovered(gained, 1, olds, PROMISES_LESS | {"added"}):
            yield Shift("widened", f"can now be {what}")

    def _forms(self, old: JsonObject, new: JsonObject, depth: int) -> Iterator[Shift]:
        if old["type"] != new["type"] and not ("enum" in old and "enum" in new):
            yield Shift(
                "narrowed" if new["type"] == "integer" else "widened", f"is now {new['type']}, not {old['type']}"
            )
        yield from _literals(old, new)
        yield from _bounds(old, new)
        yield from _restrictions(old, new)
        if old["type"] == "array":
            yield from self._arrays(old, new, depth)
        elif old["type"] == "object":
            yield from self._objects(old, new, depth)
        others = sorted((old.keys() | new.keys()) - _UNDERSTOOD - ANNOTATIONS)
        if changed := [k for k in others if expanded(old.get(k), self._old) != expanded(new.get(k), self._new)]:
            yield Shift(
                "unclassified", f"changed in {names(changed)}; toolcat cannot tell whether that breaks anything"
            )

    def _arrays(self, old: JsonObject, new: JsonObject, depth: int) -> Iterator[Shift]:
        firsts = old.get("prefixItems", []), new.get("prefixItems", [])
        for index in range(max(map(len, firsts)) + 1):
            pair = [
                own[index] if index < len(own) else node.get("items", True)
                for own, node in zip(firsts, (old, new), strict=True)
            ]
            step = f"[{index}]" if index < max(map(len, firsts)) else "[]"
            yield from (shift.below(step) for shift in self.nodes(pair[0], pair[1], depth + 1))

    def _objects(self, old: JsonObject, new: JsonObject, depth: int) -> Iterator[Shift]:
        was, now = (
            {**dict.fromkeys(node.get("required", ()), True), **node.get("properties", {})} for node in (old, new)
        )
        needed, needs = set(old.get("required", ())), set(new.get("required", ()))
        removed, added = [name for name in was if name not in now], [name for name in now if name not in was]
        if len(removed) == len(added) == 1 and all(
            s.kind == "reworded" for s in self.nodes(was[removed[0]], now[added[0]], depth + 1)
        ):
            yield Shift("renamed", f"was removed; it is likely renamed to {code(added.pop())}", (removed.pop(),))
        yield from (Shift("removed", "was removed", (name,)) for name in removed)
        for name in added:
            yield (
                Shift("added-required", "is new and required", (name,))
                if name in needs
                else Shift("added", "is new", (name,))
            )
        for name in (name for name in was if name in now):
            if (name in needed) != (name in needs):
                kind: Kind = "made-required" if name in needs else "made-optional"
                yield Shift(kind, f"is now {kind.removeprefix('made-')}", (name,))
            yield from (shift.below(name) for shift in self.nodes(was[name], now[name], depth + 1))
        extras = [node.get("additionalProperties", True) for node in (old, new)]
        if (extras[0] is False) != (extras[1] is False):
            yield (
                Shift("opened", "now takes other properties")
                if extras[0] is False
                else Shift("narrowed", "no longer takes other properties")
            )
        elif extras[0] is not False:
            yield from (
                shift.below("*") for shift in self.nodes(spelled_out(extras[0]), spelled_out(extras[1]), depth + 1)
            )


def _literals(old: JsonObject, new: JsonObject) -> Iterator[Shift]:
    if "enum" in old and "enum" in new:
        if lost := [value for value in old["enum"] if value not in new["enum"]]:
            yield Shift("narrowed", f"can no longer be {names(lost, 'or')}")
        if gained := [value for value in new["enum"] if value not in old["enum"]]:
            yield Shift("widened", f"can now be {names(gained, 'or')}")
    elif "enum" in new:
        yield Shift("narrowed", f"must now be {names(new['enum'], 'or')}")
    elif "enum" in old:
        yield Shift("widened", f"is no longer limited to {names(old['enum'], 'or')}")


def _bounds(old: JsonObject, new: JsonObject) -> Iterator[Shift]:
    """A bound is compared as (value, is exclusive), turned so that greater is tighter."""
    for sign, keywords in ((1, LOWER_BOUNDS), (-1, UPPER_BOUNDS)):
        inclusive, exclusive, *counts = keywords
        for group in ((inclusive, exclusive), *((keyword,) for keyword in counts)):
            loosest = 0 if sign > 0 and len(group) == 1 else float("-inf")
            was, now = (
                max(((sign * node[k], k == exclusive, k) for k in group if k in node), default=(loosest, False, ""))
                for node in (old, new)
            )
            if was[:2] != now[:2]:
                before, after = (
                    code(f"{k}: {node[k]}") if k else "no bound" for k, node in ((was[2], old), (now[2], new))
                )
                yield Shift("narrowed" if now[:2] > was[:2] else "widened", f"went from {before} to {after}")


def _restrictions(old: JsonObject, new: JsonObject) -> Iterator[Shift]:
    for keyword in _RESTRICTIONS:
        was, now = old.get(keyword) or None, new.get(keyword) or None
        if was == now:
            continue
        if was is None or (keyword == "multipleOf" and now and now % was == 0):
            yield Shift("narrowed", f"now has {code(f'{keyword}: {now}')}")
        elif now is None or (keyword == "multipleOf" and was % now == 0):
            yield Shift("widened", f"no longer has {code(f'{keyword}: {was}')}")
        elif keyword == "multipleOf":
            yield from (Shift(kind, f"is now a multiple of {now}, not {was}") for kind in ("narrowed", "widened"))
        else:
            detail = f"has the {keyword} {code(now)}, not {code(was)}; toolcat cannot tell whether that breaks anything"
            yield Shift("unclassified", detail)


def _annotations(old: JsonObject, new: JsonObject) -> Iterator[Shift]:
    if ("default" in old, canonical(old.get("default"))) != ("default" in new, canonical(new.get("default"))):
        was, now = (code(notes["default"]) if "default" in notes else "none" for notes in (old, new))
        yield Shift("default-changed", f"has the default {now}, not {was}")
    if canonical(without(old, "default")) != canonical(without(new, "default")):
        yield Shift("reworded", "is described differently")
