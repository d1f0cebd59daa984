"""Generated schemas, less what would differ between machines, runs and versions of pydantic."""

from collections.abc import Collection

from toolcat.schema.walk import DEFINITIONS, rewrite
from toolcat.sync.python_report import ReportedTool
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, as_text, canonical, compact, without

_DECIMAL_PATTERN = "^(?!^[-+.]*$)"  # How pydantic's pattern for a Decimal starts, in the versions that have one.


def stable(schema: JsonObject) -> JsonObject:
    return rewrite(schema, _stable_node)


def _stable_node(node: JsonObject, path: KeyPath) -> JsonObject:
    node = dict(node)
    if _has_generated_title(node, path):
        del node["title"]
    if node.get("additionalProperties") is True and "properties" not in node:
        del node["additionalProperties"]
    if "const" in node and node.get("enum") == [node["const"]]:
        del node["enum"]
    if as_text(node.get("pattern")).startswith(_DECIMAL_PATTERN):
        del node["pattern"]
    if node.get("uniqueItems") and as_list(node.get("default")):
        node["default"] = sorted(node["default"], key=canonical)
    parts = as_list(node.get("allOf"))
    if len(parts) == 1 and list(as_object(parts[0])) == ["$ref"] and "$ref" not in node:
        return as_object(parts[0]) | without(node, "allOf")
    return node


def _has_generated_title(node: JsonObject, path: KeyPath) -> bool:
    if "title" not in node:
        return False
    if not path or (len(path) == 2 and path[0] in DEFINITIONS):
        return True
    names = [step for step in path if isinstance(step, str)]
    return any(node["title"] in (text, text.strip()) for text in (name.title().replace("_", " ") for name in names))


def without_computed_defaults(
    schema: JsonObject, tool: ReportedTool, computed: Collection[str], values: Collection[str]
) -> tuple[JsonObject, list[str]]:
    """The schema, and the properties whose default is left out. `values` are those of variables that were read.

    Frameworks inline and rename classes, so an object is matched to its class by the names of its properties.
    """
    left_out = []

    def visit(node: JsonObject, path: KeyPath) -> JsonObject:
        properties = dict(as_object(node.get("properties")))
        owners = [fields for fields in tool.classes if properties.keys() <= fields.keys()]
        if not path and schema is tool.parameters:
            owners.append(tool.signature)
        for name, child in properties.items():
            verdicts = {owner.get(name) for owner in owners}
            is_suspect = "default" in as_object(child) and (name in computed or _spelled(child["default"]) in values)
            if False in verdicts or (True not in verdicts and is_suspect):
                properties[name] = without(child, "default") if isinstance(child, dict) else child
                left_out.append(name)
        return node | {"properties": properties} if properties else node

    return rewrite(schema, visit), left_out


def _spelled(value: Json) -> str:
    return value if isinstance(value, str) else compact(value)
