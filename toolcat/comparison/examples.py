"""Small values that a schema takes, varied wherever another schema has something to say."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from toolcat.comparison.edits import Every, Step
from toolcat.comparison.forms import TooComplex, forms_of, item_schema
from toolcat.comparison.patterns import texts_like
from toolcat.comparison.solver import Solver
from toolcat.schema.walk import IN_PLACE, literals_of, parts_of
from toolcat.util.data import Json, JsonObject, canonical, type_name

_FORMATS = {
    "date": "2026-01-01",
    "date-time": "2026-01-01T00:00:00Z",
    "time": "00:00:00Z",
    "duration": "P1D",
    **dict.fromkeys(("email", "idn-email"), "a@example.com"),
    **dict.fromkeys(("uri", "iri", "uri-reference", "iri-reference"), "https://example.com"),
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "json-pointer": "/a",
    "relative-json-pointer": "0",
}
_TEXTS = ("a", "", "b", "A", "0", "a b", "aa", "~(\\{")
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_OTHER_KEYS = ("x", "y", "other", "X-1")
_DEEPEST, _WIDTH = 12, 24
_LONGEST_TEXT, _LONGEST_LIST = 70_000, 1_100
_MOST_TRIES = 30_000
_NOTHING = object()


class Examples:
    """Every value that it gives has been validated. It gives up after a fixed number of tries."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._simplest: dict[bytes, Json] = {}
        self._tries = 0

    def refused_by(self, source: Json, target: Json) -> Iterator[Json]:
        takes = self._solver.validator(target).is_valid
        self._tries = 0
        return (value for value in self.of(source, [target], 0) if not takes(value))

    def of(self, schema: Json, others: list[Json], depth: int) -> Iterator[Json]:
        if depth > _DEEPEST or self._tries > _MOST_TRIES:
            return
        takes = self._solver.validator(schema).is_valid
        hints = parts_of([schema, *others], self._solver.resolve, IN_PLACE)
        seen = set()
        for value in _interleaved(self._of_form(form, hints, depth) for form in self._forms(schema)):
            self._tries += 1
            if self._tries > _MOST_TRIES:
                return
            if (text := canonical(value)) not in seen and takes(value):
                seen.add(text)
                yield value

    def holding(self, schema: Json, path: tuple[Step, ...], value: Json) -> Iterator[Json]:
        """Values of the schema that have this one at the path."""
        takes = self._solver.validator(schema).is_valid
        if not path:
            yield from filter(takes, [value])
            return
        for form in self._forms(schema):
            for inner in self._holders(form, path, value):
                yield from islice(filter(takes, inner), 1)

    def _holders(self, form: JsonObject, path: tuple[Step, ...], value: Json) -> Iterator[Iterator[Json]]:
        step = path[0]
        if form["type"] == "array" and (step is Every.ITEM or isinstance(step, int)):
            index = step if isinstance(step, int) else 0
            for item in self.holding(item_schema(form, index), path[1:], value):
                yield self._lists(form, {index: item}, 1)
        elif form["type"] == "object" and (step is Every.VALUE or isinstance(step, str)):
            keys = [step] if isinstance(step, str) else self._other_keys(form, [form])
            for name in keys:
                for item in self.holding(self._property_schema(form, name), path[1:], value):
                    yield self._objects(form, {name: item}, 1)

    def _forms(self, schema: Json) -> list[JsonObject]:
        try:
            return forms_of(schema, self._solver.resolve)
        except TooComplex:
            return []

    def _simple(self, schema: Json, depth: int) -> Json:
        text = canonical(schema)
        if text not in self._simplest:
            self._simplest[text] = _NOTHING  # Stops a recursive schema from searching for itself again.
            self._simplest[text] = next(self.of(schema, [], depth + 1), _NOTHING)
            # The failure may be due to the depth or recursion of this call, so it is not cached.
            if self._simplest[text] is _NOTHING:
                return self._simplest.pop(text)
        return self._simplest[text]

    def _of_form(self, form: JsonObject, hints: list[JsonObject], depth: int) -> Iterator[Json]:
        kind = form["type"]
        if "enum" in form:
            yield from form["enum"]
            return
        match kind:
            case "null":
                yield None
            case "boolean":
                yield from (True, False)
            case "string":
                yield from _texts(form, hints)
            case "number" | "integer":
                yield from _numbers(form, hints)
            case "array":
                yield from self._varied_lists(form, hints, depth)
            case _:
                yield from self._varied_objects(form, hints, depth)
        yield from (value for hint in hints for value in literals_of(hint) if type_name(value) == kind)

    def _lists(self, form: JsonObject, fixed: dict[int, Json], depth: int, length: int = 0) -> Iterator[Json]:
        """With the simplest items, with different ones, and with those that `contains` asks for."""
        length = max(length, int(form.get("minItems", 0)), max(fixed, default=-1) + 1)
        if length > _LONGEST_LIST:
            return
        schemas = [item_schema(form, index) for index in range(length)]
        items = [
            fixed[index] if index in fixed else self._simple(schema, depth) for index, schema in enumerate(schemas)
        ]
        if any(item is _NOTHING for item in items):
            return
        yield items
        if length > 1:
            pool = [*islice(self.of(schemas[-1], [{"minimum": 0, "maxLength": length}], depth + 1), length)]
            yield [fixed.get(index, pool[index] if index < len(pool) else item) for index, item in enumerate(items)]
        if "contains" in form:
            wanted = self._simple({"allOf": [item_schema(form, length), form["contains"]]}, depth)
            extra = [wanted] * min(int(form.get("minContains", 1)), _LONGEST_LIST)
            if wanted is not _NOTHING:
                yield from (items + extra, extra + items[len(extra) :])

    def _varied_lists(self, form: JsonObject, hints: list[JsonObject], depth: int) -> Iterator[Json]:
        yield from self._lists(form, {}, depth)
        tuple_length = max(len(hint.get("prefixItems", ())) for hint in [form, *hints])
        for index in range(tuple_length + 1):
            schema = item_schema(form, index)
            others = [other for hint in hints for other in (item_schema(hint, index), hint.get("contains"))]
            for item in islice(self.of(schema, others, depth + 1), _WIDTH):
                yield from self._lists(form, {index: item}, depth)
                yield from self._lists(form, {index: item, index + 1: item}, depth)
        for length in _near(hints, "minItems", "maxItems", "minContains", "maxContains"):
            yield from self._lists(form, {}, depth, length)

    def _objects(self, form: JsonObject, fixed: JsonObject, depth: int) -> Iterator[Json]:
        """With the required properties; then with more, in case a condition or a count demands them."""
        required = {
            name: fixed[name] if name in fixed else self._simple(self._property_schema(form, name), depth)
            for name in form.get("required", ())
        }
        if any(value is _NOTHING for value in required.values()):
            return
        base = required | fixed
        yield base
        if self._solver.validator(form).is_valid(base):
            return
        names = [name for name in _names(parts_of([form], self._solver.resolve, IN_PLACE)) if name not in base]
        values = {name: self._simple(self._property_schema(form, name), depth) for name in [*names, *_OTHER_KEYS]}
        extras = [(name, value) for name, value in values.items() if value is not _NOTHING and name not in base]
        yield from (base | {name: value} for name, value in extras)
        yield from (base | dict(extras[:count]) for count in range(2, len(extras) + 1))

    def _varied_objects(self, form: JsonObject, hints: list[JsonObject], depth: int) -> Iterator[Json]:
        yield from self._objects(form, {}, depth)
        names = list(dict.fromkeys([*_names([form, *hints]), *self._other_keys(form, hints)]))
        yield from _interleaved(self._varied_property(form, hints, name, depth) for name in names)
        values = {name: self._simple(self._property_schema(form, name), depth) for name in names}
        present = [(name, value) for name, value in values.items() if value is not _NOTHING]
        for count in range(2, len(present) + 1):
            yield from self._objects(form, dict(present[:count]), depth)
            yield from self._objects(form, dict(present[-count:]), depth)

    def _varied_property(self, form: JsonObject, hints: list[JsonObject], name: str, depth: int) -> Iterator[Json]:
        schema = self._property_schema(form, name)
        others = [self._property_schema(hint, name) for hint in hints]
        is_contested = any(other is not True and canonical(other) != canonical(schema) for other in others)
        for value in islice(self.of(schema, others, depth + 1), _WIDTH if is_contested else 1):
            yield from self._objects(form, {name: value}, depth)

    def _other_keys(self, form: JsonObject, hints: list[JsonObject]) -> list[str]:
        keys = [
            text for hint in hints for pattern in hint.get("patternProperties", ()) for text in texts_like(pattern)[:2]
        ]
        if rules := [hint["propertyNames"] for hint in hints if "propertyNames" in hint]:
            keys += islice(
                self.of({"type": "string", "allOf": [form.get("propertyNames", True)]}, rules, _DEEPEST), _WIDTH
            )
        return [key for key in (*keys, *_OTHER_KEYS) if key not in form.get("properties", ())]

    def _property_schema(self, node: JsonObject, name: str) -> Json:
        patterns = node.get("patternProperties", {}).items()
        schemas = [
            schema for pattern, schema in patterns if self._solver.validator({"pattern": pattern}).is_valid(name)
        ]
        if name in node.get("properties", ()):
            schemas.append(node["properties"][name])
        if not schemas:
            return node.get("additionalProperties", True)
        return schemas[0] if len(schemas) == 1 else {"allOf": schemas}


def _interleaved(sources: Iterable[Iterator[Json]]) -> Iterator[Json]:
    """One from each in turn, so that the simplest of every kind come first."""
    pending = list(sources)
    for source in pending:
        if (value := next(source, _NOTHING)) is not _NOTHING:
            yield value
            pending.append(source)


def _names(nodes: list[JsonObject]) -> list[str]:
    keywords = ("properties", "required", "dependentRequired", "dependentSchemas")
    found = [name for node in nodes for keyword in keywords for name in node.get(keyword, ())]
    found += [name for node in nodes for needed in node.get("dependentRequired", {}).values() for name in needed]
    return list(dict.fromkeys(found))


def _near(hints: list[JsonObject], *keywords: str) -> list[int]:
    limits = [int(hint[keyword]) for hint in hints for keyword in keywords if keyword in hint]
    return sorted({count for limit in limits for count in (limit - 1, limit, limit + 1) if count >= 0})


def _texts(form: JsonObject, hints: list[JsonObject]) -> Iterator[str]:
    def like(node: JsonObject) -> list[str]:
        formatted = [_FORMATS[node["format"]]] if node.get("format") in _FORMATS else []
        return formatted + (texts_like(node["pattern"]) if "pattern" in node else [])

    stems = [*like(form), *_TEXTS]
    yield from stems
    yield from (text for hint in hints for text in like(hint))
    for length in _near([form, *hints], "minLength", "maxLength"):
        if length > _LONGEST_TEXT:
            break
        for stem in stems[:4]:
            yield stem[:length].ljust(length, stem[-1:] or "a")
            yield stem[:length].rjust(length, stem[:1] or "a")
    yield from (text for stem in stems[:3] for text in (f"{stem}!", f"!{stem}"))


def _numbers(form: JsonObject, hints: list[JsonObject]) -> Iterator[float]:
    limits = [hint[keyword] for hint in (form, *hints) for keyword in _BOUNDS if keyword in hint]
    step = form.get("multipleOf", 1)
    values = [1, 0, -1, 2, *(limit + offset for limit in limits for offset in (0, 1, -1))]
    values += [(limit // step + offset) * step for limit in (0, *limits) for offset in (0, 1, 2, -1)]
    if form["type"] == "number":
        ordered = sorted(set(limits))
        values += [1.5, *(limit + offset for limit in limits for offset in (0.5, -0.5))]
        values += [low / 2 + high / 2 for low, high in pairwise(ordered)]
    yield from (int(value) if value == int(value) else value for value in values if abs(value) < 1e300)
