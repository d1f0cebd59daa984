"""How the set of values that a schema accepts has changed. Spelling, order and references make no difference."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.data import Json, JsonObject, canonical, distinct, without
from toolcat.schema.algebra import LOWER_BOUNDS, UPPER_BOUNDS
from toolcat.schema.forms import TooComplex, expanded, forms_of
from toolcat.schema.validate import first_violation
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
_SCALAR = ("type", *_RESTRICTIONS, *LOWER_BOUNDS, *UPPER_BOUNDS)
_MOST_SHIFTS, _DEEPEST, _MOST_LISTED = 200, 60, 1000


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
        chosen = []
        for i, j in sorted(pairs, key=lambda pair: len(pairs[pair])):
            if i in lost and j in gained:
                del lost[i], gained[j]
                chosen.append((i, j))
        for i, j in chosen:
            kinds = {shift.kind for shift in pairs[i, j]}
            if "narrowed" in kinds and any((i, other) in pairs for other in gained) and len(olds) < len(news):
                yield Shift("narrowed", f"has its {olds[i]['type']} split into forms that may not take all that it did")
                yield from (shift for shift in pairs[i, j] if shift.kind != "narrowed")
            else:
                yield from pairs[i, j]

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
        if ("enum" in old or "enum" in new) and old["type"] not in ("object", "array"):
            yield from _literals(old, new)
        else:
            if old["type"] != new["type"]:
                kind: Kind = "narrowed" if new["type"] == "integer" else "widened"
                yield Shift(kind, f"is now {new['type']}, not {old['type']}")
            yield from _literals(_only(old, "enum"), _only(new, "enum"))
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
            if type(before := old.get("additionalProperties")) is dict and before:  # A map's key took this before.
                yield from (shift.below(name) for shift in self.nodes(before, now[name], depth + 1))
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
    """Where a side lists its values, they are simply tried on the other."""
    was, now = _values(old), _values(new)
    if was is not None and (lost := [value for value in was if not _takes(new, value)]):
        yield Shift("narrowed", f"can no longer be {names(lost, 'or')}")
    if now is not None and (gained := [value for value in now if not _takes(old, value)]):
        yield Shift("widened", f"can now be {names(gained, 'or')}")
    if was is None and now is not None:
        yield Shift("narrowed", f"must now be {names(now, 'or')}")
    if now is None and was is not None:
        yield Shift("widened", f"is no longer limited to {names(was, 'or')}")


def _values(form: JsonObject) -> list[Json] | None:
    """All that a form takes, if that is few."""
    values = form.get("enum")
    if values is None and form.get("type") == "integer" and "minimum" in form and "maximum" in form:
        least, most = math.ceil(form["minimum"]), math.floor(form["maximum"])
        values = range(least, most + 1) if most - least <= _MOST_LISTED else None
    rest = without(form, "enum")
    return None if values is None else [value for value in values if _takes(rest, value)]


def _takes(form: JsonObject, value: Json) -> bool:
    return ("enum" not in form or value in form["enum"]) and not first_violation({}, _only(form, *_SCALAR), value)


def _only(form: JsonObject, *keywords: str) -> JsonObject:
    return {keyword: form[keyword] for keyword in keywords if keyword in form}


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
        if was is None or (keyword == "multipleOf" and now and _divides(was, now)):
            yield Shift("narrowed", f"now has {code(f'{keyword}: {now}')}")
        elif now is None or (keyword == "multipleOf" and _divides(now, was)):
            yield Shift("widened", f"no longer has {code(f'{keyword}: {was}')}")
        elif keyword == "multipleOf":
            yield from (Shift(kind, f"is now a multiple of {now}, not {was}") for kind in ("narrowed", "widened"))
        else:
            detail = f"has the {keyword} {code(now)}, not {code(was)}; toolcat cannot tell whether that breaks anything"
            yield Shift("unclassified", detail)


def _divides(step: float, value: float) -> bool:
    return Fraction(str(value)) % Fraction(str(step)) == 0


def _annotations(old: JsonObject, new: JsonObject) -> Iterator[Shift]:
    if ("default" in old, canonical(old.get("default"))) != ("default" in new, canonical(new.get("default"))):
        was, now = (code(notes["default"]) if "default" in notes else "none" for notes in (old, new))
        yield Shift("default-changed", f"has the default {now}, not {was}")
    if canonical(without(old, "default")) != canonical(without(new, "default")):
        yield Shift("reworded", "is described differently")
