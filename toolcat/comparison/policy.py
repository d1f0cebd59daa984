"""Changes that do not count as breaking, though a validator could tell the schemas apart.

An object that declares its properties only tolerates others, so nobody relies on those. Giving one of them a schema,
as a new optional argument does, breaks nothing. A map, which declares none, is another matter.
"""

from collections.abc import Iterator
from functools import partial

from toolcat.comparison.forms import Resolve
from toolcat.schema.algebra import are_exclusive
from toolcat.schema.refs import resolve
from toolcat.schema.walk import ALWAYS, DESCRIBING, UNIONS, parts_of, rewrite
from toolcat.util.data import Json, JsonObject, KeyPath, without

_FOR_OTHERS = ("additionalProperties", "unevaluatedProperties")


def is_undeclared(name: str, nodes: list[JsonObject], *, is_root: bool) -> bool:
    """Whether the nodes, which apply to one object, describe it in a way that leaves this name out."""
    for node in nodes:
        if name in node.get("properties", ()) or name in node.get("required", ()) or "patternProperties" in node:
            return False
        if any(node.get(keyword) not in (None, True, False, {}) for keyword in _FOR_OTHERS):
            return False
    if any(node.get("properties") or node.get("additionalProperties") is False for node in nodes):
        return True
    return is_root and not any("additionalProperties" in node for node in nodes)  # A tool without arguments.


def relaxed(target: JsonObject, source: JsonObject, *, takes_extras: bool) -> JsonObject:
    """The target, taking any value for the properties that the source leaves undeclared.

    With `takes_extras`, its closed objects are open too, as they are to a script that reads only the fields it knows.
    """
    excused: dict[int, set[str]] = {}
    for node, names in _undeclared(target, source):
        excused[id(node)] = excused.get(id(node), names) & names  # A definition may be used in several places.

    def visit(node: JsonObject, _path: KeyPath) -> JsonObject:
        names = excused.get(id(node))
        if names is None:
            return node
        if names:
            node = {**node, "properties": node["properties"] | dict.fromkeys(names, True)}
        for keyword in node.keys() & {"dependentRequired", "dependentSchemas"}:
            node[keyword] = without(node[keyword], *names)
        return without(node, *(key for key in _FOR_OTHERS if takes_extras and node.get(key) is False))

    return rewrite(target, visit)


def _undeclared(target: JsonObject, source: JsonObject) -> Iterator[tuple[JsonObject, set[str]]]:
    """Walks both schemas by the location in a value, and gives each object of the target with its excused names."""
    in_target, in_source = partial(resolve, target), partial(resolve, source)
    pending: list[tuple[list[Json], list[Json]]] = [([target], [source])]
    seen = set()
    for schemas, counterparts in pending:
        pair = frozenset(map(id, schemas)), frozenset(map(id, counterparts))
        if pair in seen:
            continue
        seen.add(pair)
        others = parts_of(counterparts, in_source, DESCRIBING)
        for node in parts_of(schemas, in_target, (*ALWAYS, *UNIONS)):
            alike = _alike(node, others, in_target, in_source)
            if alike and ("properties" in node or "unevaluatedProperties" in node):
                declared = [name for name, schema in node.get("properties", {}).items() if schema is not False]
                is_root = schemas[0] is target
                yield node, {name for name in declared if is_undeclared(name, alike, is_root=is_root)}
            pending += [([child], found) for child, found in _below(node, alike) if found]


def _alike(node: JsonObject, others: list[JsonObject], in_target: Resolve, in_source: Resolve) -> list[JsonObject]:
    """Those that may describe the same object as the node: a discriminator rules out the rest."""
    if len(others) == 1:
        return others
    tags = _tags(node, in_target)
    return [other for other in others if not any(_differ(tags, *tag) for tag in _tags(other, in_source).items())]


def _tags(node: JsonObject, resolver: Resolve) -> JsonObject:
    opened = {
        name: resolver(schema["$ref"]) if "$ref" in schema else schema
        for name, schema in node.get("properties", {}).items()
        if type(schema) is dict
    }
    return {name: schema for name, schema in opened.items() if "const" in schema or "enum" in schema}


def _differ(tags: JsonObject, name: str, schema: JsonObject) -> bool:
    return name in tags and are_exclusive([without(tags[name], "$ref"), without(schema, "$ref")], lambda _: True)


def _below(node: JsonObject, others: list[JsonObject]) -> Iterator[tuple[Json, list[Json]]]:
    for name, child in node.get("properties", {}).items():
        yield child, [other["properties"][name] for other in others if name in other.get("properties", ())]
    for pattern, child in node.get("patternProperties", {}).items():
        yield (
            child,
            [other["patternProperties"][pattern] for other in others if pattern in other.get("patternProperties", ())],
        )
    for index, child in enumerate(node.get("prefixItems", ())):
        yield child, [other["prefixItems"][index] for other in others if index < len(other.get("prefixItems", ()))]
    for keyword in ("items", "contains", *_FOR_OTHERS):
        if keyword in node:
            yield node[keyword], [other[keyword] for other in others if keyword in other]
