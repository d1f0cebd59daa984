"""Whether one schema takes every value of another. jsonschema-rs decides, and only its proof counts."""

from functools import cache
from typing import Any

import jsonschema_rs
import msgspec

from toolcat.schema.keywords import CONSTRAINTS
from toolcat.schema.refs import LOCAL
from toolcat.schema.walk import rewrite, spelled_out, walk
from toolcat.util.data import Json, JsonObject, KeyPath, canonical, without
from toolcat.util.validator import is_asserted_format, validator

# A value fits these exactly if its parts do, so they can be proved piece by piece.
_PIECEWISE = ("properties", "required", "items")
_MOST_BRANCH_PAIRS = 400


def joined(first: JsonObject, second: JsonObject) -> tuple[JsonObject, JsonObject, "Solver"]:
    """Two normalized schemas over one set of definitions, so that equal text has equal meaning in both."""
    ours, theirs = first.get("$defs", {}), second.get("$defs", {})
    changed = {name for name in theirs if name in ours and canonical(ours[name]) != canonical(theirs[name])}
    uses = {name: references(schema) for name, schema in theirs.items() if name in ours}
    while users := {name for name, used in uses.items() if name not in changed and not changed.isdisjoint(used)}:
        changed |= users

    def relink(node: JsonObject, _path: KeyPath) -> JsonObject:
        return {**node, "$ref": f"{node['$ref']}+"} if node.get("$ref", "").removeprefix(LOCAL) in changed else node

    definitions = {f"{name}+" if name in changed else name: rewrite(body, relink) for name, body in theirs.items()}
    return without(first, "$defs"), rewrite(without(second, "$defs"), relink), Solver(definitions | ours)


def references(schema: Json) -> list[str]:
    return [node["$ref"].removeprefix(LOCAL) for _, node in walk(schema) if "$ref" in node]


def constraints_of(schema: Json) -> Json:
    """The schema less all that refuses no value."""

    def visit(node: JsonObject, _path: KeyPath) -> JsonObject:
        kept = {keyword: value for keyword, value in node.items() if keyword in CONSTRAINTS}
        return kept if "format" not in kept or is_asserted_format(kept["format"]) else without(kept, "format")

    return rewrite(schema, visit) if type(schema) is dict else schema


class Solver:
    """For schemas whose references lead into one set of definitions."""

    def __init__(self, definitions: JsonObject) -> None:
        self.root = {"$defs": definitions}
        self._constraints = cache(lambda name: constraints_of(definitions[name]))
        self._uses = cache(lambda name: references(self._constraints(name)))
        self._canonical = cache(self._canonicalize)
        self._validator = cache(lambda text: validator(self._alone(text)))
        self._assumed: set[tuple[bytes, bytes]] = set()
        self._known: dict[tuple[bytes, bytes], bool] = {}

    def resolve(self, ref: str) -> Json:
        return self.root["$defs"][ref.removeprefix(LOCAL)]

    def validator(self, schema: Json) -> jsonschema_rs.Validator:
        return self._validator(canonical(schema))

    def covers(self, target: Json, source: Json) -> bool:
        """Whether it is proved that the target takes all that the source takes."""
        target, source = constraints_of(spelled_out(target)), constraints_of(spelled_out(source))
        pair = canonical(target), canonical(source)
        if pair[0] == pair[1] or not target or pair in self._assumed:
            return True
        if pair in self._known:
            return self._known[pair]
        answer = self._decide(*pair)
        if answer is None:
            # It is safe to assume the pair, since recursion returns to it only for a smaller part of the value.
            self._assumed.add(pair)
            answer = self._covers_piecewise(target, source)
            self._assumed.remove(pair)
        # A proof that rests on an open assumption may yet fail, so it is not cached.
        if not answer or not self._assumed:
            self._known[pair] = answer
        return answer

    def difference(self, source: Json, target: Json) -> JsonObject | None:
        """A schema for the values of the source that the target refuses, if one can be written."""
        ours, theirs = (self._canonical(canonical(constraints_of(spelled_out(each)))) for each in (source, target))
        try:
            return spelled_out(ours.subtract(theirs).to_json_schema()) if ours and theirs else None
        except ValueError:
            return None

    def _decide(self, target: bytes, source: bytes) -> bool | None:
        ours, theirs = self._canonical(target), self._canonical(source)
        try:
            answer = ours.covers(theirs) if ours and theirs else None
        except ValueError:
            return None
        containment = jsonschema_rs.canonical.Containment
        return answer == containment.YES if answer in (containment.YES, containment.NO) else None

    def _covers_piecewise(self, target: JsonObject, source: JsonObject) -> bool:
        """So that a part which the solver cannot model does not leave an edit elsewhere undecided."""
        if source.keys() == {"$ref"}:
            return self.covers(target, self.resolve(source["$ref"]))
        if target.keys() == {"$ref"}:
            return self.covers(self.resolve(target["$ref"]), source)
        if source.keys() == {"anyOf"} or target.keys() == {"anyOf"}:
            return self._covers_branches(_branches(target), _branches(source))
        if canonical(without(target, *_PIECEWISE)) != canonical(without(source, *_PIECEWISE)):
            return False
        ours, theirs = target.get("properties", {}), source.get("properties", {})
        # Without one of these, a keyword such as `additionalProperties` would apply to its part.
        if not ours.keys() >= theirs.keys() or ("items" in source and "items" not in target):
            return False
        return (
            {*target.get("required", ())} <= {*source.get("required", ())}
            and all(self.covers(schema, theirs.get(name, True)) for name, schema in ours.items())
            and self.covers(target.get("items", True), source.get("items", True))
        )

    def _covers_branches(self, targets: list[Json], sources: list[Json]) -> bool:
        kept = set(map(canonical, targets))
        changed = [source for source in sources if canonical(source) not in kept]
        if len(changed) * len(targets) > _MOST_BRANCH_PAIRS:
            return False
        return all(any(self.covers(target, source) for target in targets) for source in changed)

    def _canonicalize(self, text: bytes) -> Any:
        try:
            draft = jsonschema_rs.Draft202012
            return jsonschema_rs.canonicalize(self._alone(text), draft=draft, validate_formats=True, offline=True)
        except ValueError:
            return None

    def _alone(self, text: bytes) -> JsonObject:
        """A schema with the definitions that it needs."""
        schema = spelled_out(msgspec.json.decode(text))
        needed, definitions = references(schema), {}
        for name in needed:
            if name not in definitions:
                definitions[name] = self._constraints(name)
                needed += self._uses(name)
        return {**schema, "$defs": definitions} if definitions else schema


def _branches(node: JsonObject) -> list[Json]:
    return list(node["anyOf"]) if node.keys() == {"anyOf"} else [node]
