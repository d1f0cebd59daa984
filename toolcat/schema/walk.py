"""The one schema walker. It knows a keyword from a property that is named like one, and takes any JSON."""

from collections.abc import Callable
from typing import TypeAlias

from toolcat.util.data import Json, JsonObject, KeyPath, as_list

DEFINITIONS = ("$defs", "definitions")
UNIONS = ("anyOf", "oneOf")
MAPS = frozenset({*DEFINITIONS, "defs", "properties", "patternProperties", "dependentSchemas", "dependencies"})
LISTS = frozenset({*UNIONS, "allOf", "prefixItems", "items"})
SINGLES = frozenset(
    {"items", "additionalItems", "unevaluatedItems", "contains", "contentSchema", "not", "if", "then", "else"}
    | {"additionalProperties", "unevaluatedProperties", "propertyNames"}
)
APPLICATORS = MAPS | LISTS | SINGLES
ANNOTATIONS = frozenset(
    {"description", "title", "default", "examples", "example", "deprecated", "readOnly", "writeOnly"}
)

# Their subschemas apply to the value of the node itself: always, to describe some values, or in any way at all.
ALWAYS = ("allOf",)
DESCRIBING = (*ALWAYS, *UNIONS, "then", "else", "dependentSchemas")
IN_PLACE = (*DESCRIBING, "if", "not")

NEVER: JsonObject = {"not": {}}

Visit: TypeAlias = Callable[[JsonObject, KeyPath], Json]


def children(node: JsonObject) -> list[tuple[KeyPath, Json]]:
    """What stands in each subschema position, with the steps that lead there."""
    found: list[tuple[KeyPath, Json]] = []
    for keyword, value in node.items():
        if keyword not in APPLICATORS:
            continue
        if keyword in MAPS:
            if type(value) is dict:
                found += [((keyword, name), child) for name, child in value.items()]
        elif type(value) is list:
            if keyword in LISTS:
                found += [((keyword, index), child) for index, child in enumerate(value)]
        elif keyword in SINGLES:
            found.append(((keyword,), value))
    return found


def walk(root: Json, path: KeyPath = ()) -> list[tuple[KeyPath, JsonObject]]:
    """Every schema object, parents first. References are not followed."""
    nodes = [(path, root)] if type(root) is dict else []
    for at, node in nodes:
        if not APPLICATORS.isdisjoint(node):
            nodes += [(at + steps, child) for steps, child in children(node) if type(child) is dict]
    return nodes


def map_children(node: JsonObject, path: KeyPath, visit: Visit) -> JsonObject:
    """The node with each child replaced. Only what changes is copied."""
    result = node
    for steps, child in children(node):
        if type(child) is not dict or (changed := visit(child, path + steps)) is child:
            continue
        keyword = str(steps[0])
        if result is node:
            result = dict(node)
        if len(steps) == 1:
            result[keyword] = changed
            continue
        if result[keyword] is node[keyword]:
            result[keyword] = node[keyword].copy()
        result[keyword][steps[1]] = changed
    return result


def rewrite(root: JsonObject, visit: Callable[[JsonObject, KeyPath], JsonObject], path: KeyPath = ()) -> JsonObject:
    """Rewrite each node, and then the children that it has afterwards."""

    def descend(node: JsonObject, at: KeyPath) -> JsonObject:
        node = visit(node, at)
        return node if APPLICATORS.isdisjoint(node) else map_children(node, at, descend)

    return descend(root, path)


def rewrite_nodes(root: JsonObject, nodes: list[tuple[KeyPath, JsonObject]], visit: Visit) -> Json:
    """Like `rewrite`, for the listed nodes. They may stand where only a reference leads."""
    paths = {path for path, _ in nodes}
    on_the_way = {path[:size] for path in paths for size in range(len(path) + 1)}

    def descend(value: Json, path: KeyPath) -> Json:
        if path not in on_the_way:
            return value
        if type(value) is list:
            return [descend(item, (*path, index)) for index, item in enumerate(value)]
        value = {key: descend(item, (*path, key)) for key, item in value.items()}
        return visit(value, path) if path in paths else value

    return descend(root, ())


def types_of(node: JsonObject) -> list[str]:
    declared = node.get("type")
    return [declared] if type(declared) is str else [name for name in as_list(declared) if type(name) is str]


def literals_of(node: JsonObject) -> list[Json]:
    return [node["const"]] if "const" in node else as_list(node.get("enum"))


def union_keyword(node: JsonObject) -> str | None:
    return next((keyword for keyword in UNIONS if keyword in node), None)


def spelled_out(schema: JsonObject | bool) -> JsonObject:
    """`true` and `false` as schema objects."""
    if isinstance(schema, dict):
        return schema
    return {} if schema else NEVER


def keywords_along(path: KeyPath) -> list[str | int]:
    """The keywords in a path, less the names of properties and definitions."""
    keywords: list[str | int] = []
    is_name = False
    for step in path:
        keywords += [] if is_name or type(step) is int else [step]
        is_name = not is_name and step in MAPS
    return keywords


def parts_of(schemas: list[Json], resolve: Callable[[str], Json], through: tuple[str, ...]) -> list[JsonObject]:
    """The schemas, and all that references and these keywords make apply to the same value."""
    parts: dict[int, JsonObject] = {}
    pending = list(schemas)
    for part in pending:
        if type(part) is not dict or id(part) in parts:
            continue
        parts[id(part)] = part
        if "$ref" in part:
            pending.append(resolve(part["$ref"]))
        if not part.keys().isdisjoint(through):
            pending += [child for steps, child in children(part) if steps[0] in through]
    return list(parts.values())
