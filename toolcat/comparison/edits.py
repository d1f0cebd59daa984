"""The edits between two schemas, in a reviewer's words. Spelling, order and references make no difference.

These name what changed. Whether the change as a whole is safe is for `verdict` to prove.
"""

from collections.abc import Iterator
from enum import Enum
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from toolcat.comparison.forms import TooComplex, annotations_in, forms_of, item_schema
from toolcat.comparison.pairing import Pairing, pair_forms
from toolcat.comparison.policy import is_undeclared
from toolcat.comparison.solver import Solver, constraints_of
from toolcat.schema.walk import DESCRIBING, literals_of, parts_of, spelled_out, walk
from toolcat.util.data import Json, JsonObject, canonical, compact, distinct, without
from toolcat.util.rewording import rewording, went
from toolcat.util.validator import is_asserted_format
from toolcat.util.wording import code, literal, names, series

Kind: TypeAlias = Literal[
    "narrowed", "widened", "removed", "renamed", "added", "added-required", "made-required", "made-optional",
    "opened", "reworded", "default-changed", "too-complex",
]  # fmt: skip


class Every(Enum):
    """A step to each item of a list, or each value of a map."""

    ITEM = "[]"
    VALUE = "*"


Step: TypeAlias = str | int | Every

# The keywords of a group make sense only together.
_GROUPS = (
    ("minimum", "exclusiveMinimum"),
    ("maximum", "exclusiveMaximum"),
    ("contains", "minContains", "maxContains"),
    ("if", "then", "else"),
)
_BY_PARTS = ("type", "enum", "properties", "required", "additionalProperties", "items", "prefixItems")
# Each holds one schema for many parts of a value.
_FOR_EVERY = {"contains": Every.ITEM, "unevaluatedItems": Every.ITEM, "unevaluatedProperties": Every.VALUE}
_DEEPEST, _MOST_COMPARISONS = 60, 50_000
_MOST_USES_LISTED = 3


class Claim(Struct, frozen=True):
    """That some value at `path` fits `source` and does not fit `target`."""

    source: Json
    target: Json
    path: tuple[Step, ...] = ()


class Edit(Struct, frozen=True):
    kind: Kind
    detail: str  # Completes a sentence that starts with the value's name.
    path: tuple[Step, ...] = ()
    before: Json = None
    after: Json = None
    loses: tuple[Claim, ...] = ()  # Claims about values that only the old schema takes.
    gains: tuple[Claim, ...] = ()
    origin: object = None  # The same for one edit to a definition, wherever that is used.
    has_other_uses: bool = False  # Whether that definition has further uses, which are not listed.

    @property
    def key(self) -> tuple[object, ...]:
        return self.kind, self.detail, self.path

    def below(self, step: Step) -> "Edit":
        def moved(claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
            return tuple(replace(claim, path=(step, *claim.path)) for claim in claims)

        return replace(self, path=(step, *self.path), loses=moved(self.loses), gains=moved(self.gains))


def edits_between(old: JsonObject, new: JsonObject, solver: Solver) -> list[Edit]:
    return _Comparison(solver).nodes(old, new, 0)


class _Comparison:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._known: dict[tuple[bytes, bytes], list[Edit]] = {}

    def nodes(self, old: Json, new: Json, depth: int) -> list[Edit]:
        pair = canonical(old), canonical(new)
        if pair[0] == pair[1]:
            return []
        unread = Edit("too-complex", "changed, and is too complex to compare", (), old, new)
        if depth > _DEEPEST or len(self._known) > _MOST_COMPARISONS:
            return [unread]
        if pair not in self._known:
            self._known[pair] = []  # Stops a recursive schema from comparing this pair again.
            try:
                edits = [*self._unions(old, new, depth), *self._annotations(old, new)]
            except TooComplex:
                edits = [unread]
            self._known[pair] = _merged(edits)
        return self._known[pair]

    def _both_ways(self, old: Json, new: Json, edit: Edit, was: Json, now: Json) -> Iterator[Edit]:
        """The edit as narrowing, widening or both. `was` and `now` are the parts of `old` and `new` that changed."""
        if not self._solver.covers(now, old):
            yield replace(edit, kind="narrowed", loses=(Claim(old, now),))
        if not self._solver.covers(was, new):
            yield replace(edit, kind="widened", gains=(Claim(new, was),))

    def _unions(self, old: Json, new: Json, depth: int) -> Iterator[Edit]:
        resolve = self._solver.resolve
        pairing = pair_forms(forms_of(old, resolve), forms_of(new, resolve), resolve)
        is_shared = any("$ref" in part for part in parts_of([old, new], resolve, DESCRIBING))
        for was, now in pairing.pairs:
            definition = canonical(was) if is_shared else None
            for edit in self._successor(was, now, pairing, depth, Claim(old, new)):
                yield replace(edit, origin=(definition, edit.key)) if definition and not edit.origin else edit
        if lost := [form for form in pairing.lost if not self._solver.covers(new, form)]:
            claims = tuple(Claim(form, new) for form in lost)
            yield Edit("narrowed", f"can no longer be {_labels(lost, pairing.new)}", (), old, new, loses=claims)
        if gained := [form for form in pairing.gained if not self._solver.covers(old, form)]:
            claims = tuple(Claim(form, old) for form in gained)
            yield Edit("widened", f"can now be {_labels(gained, pairing.old)}", (), old, new, gains=claims)

    def _successor(
        self, was: JsonObject, now: JsonObject, pairing: Pairing, depth: int, whole: Claim
    ) -> Iterator[Edit]:
        """Where one form became several, or several one, only what is true of them all can be said by name."""
        heirs, forebears = pairing.other_heirs(was), pairing.other_forebears(now)
        edits = list(self._forms(was, now, depth))
        if not heirs and not forebears:
            yield from edits
            return
        others = [
            *(self._forms(was, heir, depth) for heir in heirs),
            *(self._forms(one, now, depth) for one in forebears),
        ]
        keys = [{edit.key for edit in found} for found in others]
        common = [edit for edit in edits if all(edit.key in found for found in keys)]
        old, new = whole.source, whole.target
        unsaid = [edit for edit in edits if edit not in common]
        if heirs and any(edit.loses for edit in unsaid) and not self._solver.covers(new, was):
            detail = f"must now be {_labels([now, *heirs], [was])}"
            yield Edit("narrowed", detail, (), old, new, loses=(Claim(was, new),))
        if forebears and any(edit.gains for edit in unsaid) and not self._solver.covers(old, now):
            detail = f"is no longer limited to {_labels([was, *forebears], [now])}"
            yield Edit("widened", detail, (), old, new, gains=(Claim(now, old),))
        yield from common

    def _forms(self, old: JsonObject, new: JsonObject, depth: int) -> Iterator[Edit]:
        if old["type"] != new["type"]:
            edit = Edit("narrowed", f"went from {old['type']} to {new['type']}", (), old["type"], new["type"])
            yield from self._both_ways(old, new, edit, _only(old, "type"), _only(new, "type"))
        yield from self._literals(old, new)
        keywords = [keyword for keyword in old | new if keyword not in _BY_PARTS]
        for group in dict.fromkeys(next((g for g in _GROUPS if key in g), (key,)) for key in keywords):
            was, now = _only(old, *group), _only(new, *group)
            parts = _matching_parts(was, now)
            if parts is None:
                yield from self._keywords(old, new, was, now)
                continue
            for step, before, after in parts:
                yield from (edit.below(step) for edit in self.nodes(before, after, depth + 1))
        if old["type"] == "array":
            yield from self._items(old, new, depth)
        elif old["type"] == "object":
            yield from self._properties(old, new, depth)
            yield from self._other_properties(old, new, depth)

    def _keywords(self, old: JsonObject, new: JsonObject, was: JsonObject, now: JsonObject) -> Iterator[Edit]:
        if canonical(was) == canonical(now):
            return
        before, after = (", ".join(code(f"{k}: {_text(v)}", 200) for k, v in part.items()) for part in (was, now))
        if was and now:
            detail = f"went from {before} to {after}"
        elif now:
            detail = f"now has {after}"
        else:
            detail = f"no longer has {before}"
        edit = Edit("reworded", detail, (), was or None, now or None)
        # The `unevaluated` keywords depend on their siblings, so the whole schemas are compared.
        is_relative = not {"unevaluatedProperties", "unevaluatedItems"}.isdisjoint(was | now)
        if found := list(self._both_ways(old, new, edit, old if is_relative else was, new if is_relative else now)):
            yield from found
        elif _descriptions(was) != _descriptions(now):
            change = rewording(_descriptions(was), _descriptions(now))
            yield replace(edit, detail=f"is described differently under {names(was | now)}: {change}")
        elif any(not is_asserted_format(part["format"]) for part in (was, now) if "format" in part):
            yield edit

    def _literals(self, old: JsonObject, new: JsonObject) -> Iterator[Edit]:
        was, now = old.get("enum"), new.get("enum")
        if canonical(was) == canonical(now):
            return
        edit = Edit("narrowed", "", (), was, now)
        for found in self._both_ways(old, new, edit, _only(old, "enum"), _only(new, "enum")):
            if was is None:
                yield replace(found, detail=f"must now be {_values(now)}")
            elif now is None:
                yield replace(found, detail=f"is no longer limited to {_values(was)}")
            elif found.loses:
                yield replace(found, detail=f"can no longer be {_values(self._refused(was, now))}")
            else:
                yield replace(found, detail=f"can now be {_values(self._refused(now, was))}")

    def _refused(self, values: list[Json], allowed: list[Json]) -> list[Json]:
        takes = self._solver.validator({"enum": allowed}).is_valid
        return [value for value in values if not takes(value)]

    def _items(self, old: JsonObject, new: JsonObject, depth: int) -> Iterator[Edit]:
        length = max(len(node.get("prefixItems", ())) for node in (old, new))
        for index in range(length + 1):
            was, now = item_schema(old, index), item_schema(new, index)
            if index >= min(node.get("maxItems", index + 1) for node in (old, new)):
                return
            step = index if length else Every.ITEM
            yield from (edit.below(step) for edit in self.nodes(was, now, depth + 1))

    def _properties(self, old: JsonObject, new: JsonObject, depth: int) -> Iterator[Edit]:
        was, now = old.get("properties", {}), new.get("properties", {})
        before, after = self._declared(old), self._declared(new)
        removed, added = [name for name in before if name not in after], [name for name in after if name not in before]
        explained = set(removed + added)
        if len(removed) == len(added) == 1 and self._is_same(before[removed[0]], after[added[0]]):
            detail = f"was removed; it is likely renamed to {code(added[0])}"
            loses, gains = _without_property(old, new, removed[0]), _without_property(new, old, added[0])
            yield Edit("renamed", detail, (removed[0],), removed.pop(), added.pop(), loses, gains)
        for name in removed:
            gains = (Claim(new, {"required": [name]}),) if name in old.get("required", ()) else ()
            yield Edit("removed", "was removed", (name,), before[name], None, _without_property(old, new, name), gains)
        for name in added:
            yield from self._added(old, new, name, after[name], depth)
        for name in was | now | dict.fromkeys([*old.get("required", ()), *new.get("required", ())]):
            if name in explained:
                continue
            yield from _requirement(old, new, name)
            if name in was and name in now:
                yield from (edit.below(name) for edit in self.nodes(was[name], now[name], depth + 1))

    def _added(self, old: JsonObject, new: JsonObject, name: str, schema: Json, depth: int) -> Iterator[Edit]:
        forms = forms_of(schema, self._solver.resolve)
        what = "" if len(forms) >= 6 or not forms else f" ({_labels(forms, [])})"
        gains = _without_property(new, old, name)
        if name in new.get("required", ()) and name not in old.get("required", ()):
            loses = (Claim(old, {"required": [name]}),)
            yield Edit("added-required", f"is new and required{what}", (name,), None, schema, loses, gains)
            return
        yield Edit("added", f"is new{what}", (name,), None, schema, gains=gains)
        if not is_undeclared(name, [old], is_root=depth == 0) and "patternProperties" not in old:
            edits = self.nodes(old.get("additionalProperties", True), schema, depth + 1)  # A map took this key before.
            for edit in edits:
                if edit.loses:
                    yield replace(edit, detail=f"was one of the map's keys, and {edit.detail}").below(name)

    def _other_properties(self, old: JsonObject, new: JsonObject, depth: int) -> Iterator[Edit]:
        was, now = (node.get("additionalProperties", True) for node in (old, new))
        if was is False and now is not False:
            claim = Claim(new, _shape(old, new))
            yield Edit("opened", "now takes other properties", (), was, now, gains=(claim,))
        elif now is False and was is not False:
            claim = Claim(old, _shape(new, old))
            yield Edit("narrowed", "no longer takes other properties", (), was, now, loses=(claim,))
        else:
            yield from (edit.below(Every.VALUE) for edit in self.nodes(spelled_out(was), spelled_out(now), depth + 1))

    def _declared(self, form: JsonObject) -> JsonObject:
        declared: JsonObject = {}
        for part in parts_of([form], self._solver.resolve, DESCRIBING):
            declared |= without(part.get("properties", {}), *declared)
        return {name: schema for name, schema in declared.items() if schema is not False}

    def _is_same(self, old: Json, new: Json) -> bool:
        return self._solver.covers(old, new) and self._solver.covers(new, old)

    def _annotations(self, old: Json, new: Json) -> Iterator[Edit]:
        was, now = (annotations_in(schema, self._solver.resolve) for schema in (old, new))
        for key in was | now:
            before, after = was.get(key), now.get(key)
            if canonical(before) == canonical(after):  # A default of null is as good as none.
                continue
            if key == "description":
                detail = f"is described differently: {rewording(before or '', after or '')}"
            else:
                detail = f"has its {code(key)} changed: {went(before, after)}"
            yield Edit("default-changed" if key == "default" else "reworded", detail, (), before, after)


def _matching_parts(was: JsonObject, now: JsonObject) -> list[tuple[Step, Json, Json]] | None:
    """The subschemas to compare one by one, if these keywords differ in nothing else."""
    if was.keys() == now.keys() == {"patternProperties"}:
        old, new = was["patternProperties"], now["patternProperties"]
        return [(Every.VALUE, old[key], new[key]) for key in old] if old.keys() == new.keys() else None
    for keyword, step in _FOR_EVERY.items():
        are_schemas = type(was.get(keyword)) is dict and type(now.get(keyword)) is dict
        if are_schemas and without(was, keyword) == without(now, keyword):
            return [(step, was[keyword], now[keyword])]
    return None


def _requirement(old: JsonObject, new: JsonObject, name: str) -> Iterator[Edit]:
    was, now = name in old.get("required", ()), name in new.get("required", ())
    demand = {"required": [name]}
    if now and not was:
        yield Edit("made-required", "is now required", (name,), "optional", "required", loses=(Claim(old, demand),))
    elif was and not now:
        yield Edit("made-optional", "is now optional", (name,), "required", "optional", gains=(Claim(new, demand),))


def _without_property(source: JsonObject, target: JsonObject, name: str) -> tuple[Claim, ...]:
    """That the target refuses objects which have a property that only the source declares."""
    if all(target.get(key, True) in (True, {}) for key in ("additionalProperties", "unevaluatedProperties")):
        return ()
    return (Claim({**source, "required": distinct([*source.get("required", ()), name])}, target),)


def _shape(closed: JsonObject, other: JsonObject) -> JsonObject:
    """What a closed object says of the names that neither side declares."""
    known = dict.fromkeys(closed.get("properties", {}) | other.get("properties", {}), True)
    return {"properties": known, **_only(closed, "patternProperties", "additionalProperties")}


def _merged(edits: list[Edit]) -> list[Edit]:
    """One edit may show in several forms, and in every use of a definition."""
    merged: dict[tuple[object, ...], Edit] = {}
    for edit in edits:
        first = merged.setdefault(edit.key, edit)
        if first is not edit:
            merged[edit.key] = replace(first, loses=first.loses + edit.loses, gains=first.gains + edit.gains)
    uses: dict[object, list[Edit]] = {}
    for key, edit in merged.items():
        uses.setdefault(edit.origin or key, []).append(edit)
    listed = []
    for same in uses.values():
        if len(same) > _MOST_USES_LISTED or any(edit.has_other_uses for edit in same):
            same = [replace(min(same, key=lambda edit: len(edit.path)), has_other_uses=True)]
        listed += same
    return sorted(listed, key=lambda edit: edit.kind in ("reworded", "default-changed"))


def _only(form: JsonObject, *keywords: str) -> JsonObject:
    return {keyword: form[keyword] for keyword in keywords if keyword in form}


def _text(value: Json) -> str:
    return value if isinstance(value, str) else compact(value)


def _descriptions(part: JsonObject) -> str:
    notes = (
        f"{key}: {_text(node[key])}" for _, node in walk(part) for key in ("description", "default") if key in node
    )
    return "; ".join(sorted(notes))


def _values(values: Json) -> str:
    # `code` turns a backtick into a quote, which would show another value, so such a value is escaped as JSON.
    return names((literal(value) if "`" in _text(value) else value for value in values), "or", limit=12)


def _labels(forms: list[JsonObject], others: list[JsonObject]) -> str:
    """Each by its type, and by what sets it apart where one of the others has that type too."""
    taken = {form["type"] for form in others}
    return series(dict.fromkeys(_label(form, is_ambiguous=form["type"] in taken) for form in forms), "or")


def _label(form: JsonObject, *, is_ambiguous: bool) -> str:
    if "enum" in form:
        return _values(form["enum"])
    kind = form["type"]
    noun = {"null": "null", "integer": "an integer", "object": "an object", "array": "an array"}.get(kind, f"a {kind}")
    if not is_ambiguous:
        return noun
    if len(form) == 1:
        return f"any {kind}"
    properties = form.get("properties", {})
    literals = {name: literals_of(spelled_out(schema)) for name, schema in properties.items()}
    if tag := next((name for name, values in literals.items() if len(values) == 1), None):
        return f"{noun} with {code(f'{tag}: {_text(literals[tag][0])}')}"
    if keys := form.get("required") or properties:
        return f"{noun} with {names(keys, limit=4)}"
    return f"{noun} with {code(constraints_of(without(form, 'type')))}"
