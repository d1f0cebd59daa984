"""A schema as an MCP server lists it: as it is written, but for exact rewrites of what some client minds."""

from functools import partial

from toolcat.lowering.rewrites import split_dependencies
from toolcat.schema.algebra import or_null
from toolcat.schema.javascript import for_javascript
from toolcat.schema.portability import declares_another_draft, refused_keywords
from toolcat.schema.refs import pointer, resolve
from toolcat.schema.survey import Survey, survey
from toolcat.schema.walk import ALWAYS, UNIONS, parts_of, rewrite_nodes, spelled_out
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, distinct, without

_MOST_NESTED_UNIONS = 8


def listed_arguments(schema: Survey) -> Survey:
    return _listed(schema, is_result=False)


def listed_result(schema: Survey) -> Survey:
    return _listed(schema, is_result=True)


def with_portable_patterns(schema: Survey) -> Survey:
    """With that rewrite alone, for another consumer in JavaScript."""
    visit = partial(_with_portable_patterns, referred=_on_the_way_of_references(schema))
    if all(visit(node, path) is node for path, node in schema.nodes):
        return schema
    return survey(rewrite_nodes(schema.root, schema.nodes, visit))


def _listed(schema: Survey, *, is_result: bool) -> Survey:
    if (key := ("listed", is_result)) not in schema.derived:
        schema.derived[key] = _rewritten(schema, is_result=is_result)
    listed: Survey = schema.derived[key]
    return listed


def _rewritten(schema: Survey, *, is_result: bool) -> Survey:
    referred = _on_the_way_of_references(schema)

    def visit(node: JsonObject, path: KeyPath) -> JsonObject:
        node = _with_portable_patterns(_with_plain_values(node), path, referred)
        if is_result and "dependencies" in node and (*path, "dependencies") not in referred:
            node = split_dependencies(node)
        return _without_refused_keywords(node, path, referred) if is_result else node

    root = schema.root
    if any(visit(node, path) is not node for path, node in schema.nodes):
        root = rewrite_nodes(root, schema.nodes, visit)
    if is_result and declares_another_draft(root):
        root = without(root, "$schema")
    if is_result and "object" in as_list(root.get("type", ["object"])) and _is_always_an_object(root, root):
        root = {"type": "object", **without(root, "type")}
    return schema if root is schema.root else survey(root)


def _on_the_way_of_references(schema: Survey) -> set[KeyPath]:
    """The paths that must stay as they are for every reference to lead where it did."""
    if "$ref" not in schema.keywords:
        return set()
    targets = (pointer(schema.root, ref) or () for ref in {node["$ref"] for _, node in schema.nodes if "$ref" in node})
    return {target[:size] for target in targets for size in range(1, len(target) + 1)}


def _with_plain_values(node: JsonObject) -> JsonObject:
    if bool in map(type, node.get("properties", {}).values()):
        node = node | {"properties": {name: spelled_out(each) for name, each in node["properties"].items()}}
    if "enum" in node and len(values := distinct(node["enum"])) < len(node["enum"]):
        node = node | {"enum": values}
    return node


def _with_portable_patterns(node: JsonObject, path: KeyPath, referred: set[KeyPath]) -> JsonObject:
    if "pattern" in node and (pattern := for_javascript(node["pattern"])) != node["pattern"]:
        node = node | {"pattern": pattern}
    if "patternProperties" not in node or (*path, "patternProperties") in referred:
        return node
    respelt: JsonObject = {}
    for written, schema in node["patternProperties"].items():
        key = for_javascript(written)
        respelt[key] = {"allOf": [respelt[key], schema]} if key in respelt else schema
    return node if respelt.keys() == node["patternProperties"].keys() else node | {"patternProperties": respelt}


def _without_refused_keywords(node: JsonObject, path: KeyPath, referred: set[KeyPath]) -> JsonObject:
    refused = {keyword for keyword, _, _ in refused_keywords(node)}
    if idle := [keyword for keyword in refused & {"id", "$async"} if (*path, keyword) not in referred]:
        node = without(node, *idle)
    if "nullable" not in refused:
        return node
    if node["nullable"] is not True or not path:
        return without(node, "nullable")
    return node if any((*path, key) in referred for key in node) else or_null(without(node, "nullable"))


def _is_always_an_object(root: JsonObject, node: Json, depth: int = 0) -> bool:
    parts = parts_of([node], partial(resolve, root), ALWAYS)
    if any(part.get("type") in ("object", ["object"]) for part in parts):
        return True
    unions = [part[keyword] for part in parts for keyword in UNIONS if keyword in part]
    return depth < _MOST_NESTED_UNIONS and any(
        all(_is_always_an_object(root, branch, depth + 1) for branch in union) for union in unions
    )
