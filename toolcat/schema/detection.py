"""Names for the constructs that some provider objects to. Dialects judge them; rewrites remove them."""

from toolcat.schema import patterns
from toolcat.schema.validate import first_mismatch
from toolcat.schema.walk import ANNOTATIONS, DEFINITIONS, NEVER, literals_of, types_of
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, type_name

COMBINATORS = frozenset({"anyOf", "oneOf", "allOf"})
TYPED_BY = frozenset({"type", "$ref", "ref", "enum", "const", *COMBINATORS})
KEYWORD_TYPES = {"properties": "object", "required": "object", "items": "array"}

# Subschemas here only add to what their parent says, so they need no type of their own.
_FRAGMENTS = frozenset({"allOf", "not", "if", "then", "else", "dependentSchemas", "propertyNames", "contains"})
_SCALARS = frozenset({"string", "number", "integer", "boolean"})
_HARMLESS = frozenset({"type", "minimum", "maximum", "minLength", "maxLength", *ANNOTATIONS})
_VALUE_KEYWORDS = frozenset({"exclusiveMinimum", "exclusiveMaximum", "format", "pattern"})
_SCALAR_CONSTRAINTS = (
    *("minLength", "maxLength", "pattern", "multipleOf"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
)
_NUMERIC = frozenset(
    {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxLength", "maxItems"}
    | {"maxProperties", "default", "const", "enum"}
)
_LEAST_INTEGER, _LARGEST_INTEGER = -(2**63), 2**63 - 1
_TEXT_ONLY = frozenset({str})
_NULL = {"type": "null"}
_NUMERIC_FORMATS = ("int", "uint", "float", "double")


def is_simple_scalar(node: JsonObject) -> bool:
    """The commonest node by far: one scalar type, and keywords that say nothing about shape."""
    declared = node.get("type")
    if type(declared) is not str or declared not in _SCALARS or not _HARMLESS.issuperset(node):
        return False
    return _NUMERIC.isdisjoint(node) or not huge_keywords(node)


def huge_keywords(node: JsonObject) -> list[str]:
    """Those with a number beyond 64 bits. JavaScript rounds the largest such integer up to one."""
    return [keyword for keyword in node if keyword in _NUMERIC and _is_huge(node[keyword])]


def _is_huge(value: Json) -> bool:
    if type(value) is list:
        return not _TEXT_ONLY.issuperset(map(type, value)) and any(map(_is_huge, value))
    return type(value) in (int, float) and not _LEAST_INTEGER <= value <= _LARGEST_INTEGER


def shape_constructs(node: JsonObject, path: KeyPath) -> list[str]:
    """The constructs of one node, apart from its keywords. This runs on most nodes, so each call has a cheap guard."""
    if path and node == _NULL:
        return ["shape:null-type"]
    types = types_of(node)
    constructs = [] if path else _root_constructs(node, types)
    if not types:
        constructs += _untyped_constructs(node, path)
    elif type(node["type"]) is list:
        constructs.append("shape:type-list")
    elif types == ["null"]:
        constructs.append("shape:null-type")

    if "object" in types or "properties" in node or "required" in node:
        constructs += _object_constructs(node, path, types)
    if "array" in types or "items" in node:
        constructs += _array_constructs(node, types)
    if "enum" in node or "const" in node:
        constructs += _literal_constructs(node, types)
    if not COMBINATORS.isdisjoint(node):
        constructs += _combinator_constructs(node, types)
    if "$ref" in node and len(node) > 1:
        constructs += _reference_constructs(node)
    if types and not node.keys().isdisjoint(KEYWORD_TYPES) and misplaced_keywords(node):
        constructs.append("shape:misplaced-keyword")
    if not _VALUE_KEYWORDS.isdisjoint(node):
        constructs += _value_constructs(node, types)
    return constructs if _NUMERIC.isdisjoint(node) else constructs + _number_constructs(node)


def _number_constructs(node: JsonObject) -> list[str]:
    """Whether a provider minds one that is written with an exponent is not known."""
    return ["shape:huge-float" if type(node[key]) is float else "shape:huge-integer" for key in huge_keywords(node)]


def _untyped_constructs(node: JsonObject, path: KeyPath) -> list[str]:
    if "enum" in node or "const" in node:
        return ["shape:untyped-enum"]
    if not path or not TYPED_BY.isdisjoint(node) or _parent_keyword(path) in _FRAGMENTS:
        return []
    if len(path) == 2 and path[0] == "properties" and "properties" not in node:
        return ["shape:untyped", "shape:untyped-property"]
    return ["shape:untyped"]


def _reference_constructs(node: JsonObject) -> list[str]:
    siblings = node.keys() - {"$ref", *DEFINITIONS}
    if not siblings:
        return []
    return ["shape:ref-siblings" if siblings <= {"description", "default"} else "shape:ref-constraints"]


def _value_constructs(node: JsonObject, types: list[str]) -> list[str]:
    constructs = []
    if type(node.get("exclusiveMinimum")) is bool or type(node.get("exclusiveMaximum")) is bool:
        constructs.append("shape:boolean-bound")
    if type(name := node.get("format")) is str:
        is_numeric = "string" not in types and name.startswith(_NUMERIC_FORMATS)
        constructs.append("format:numeric" if is_numeric else f"format:{name}")
    if type(pattern := node.get("pattern")) is str:
        constructs += [f"pattern:{feature}" for feature in patterns.features(pattern)]
    return constructs


def constructs_in(node: JsonObject, path: KeyPath) -> frozenset[str]:
    keywords = [f"keyword:{keyword}" for keyword in node]
    return frozenset(keywords if path and is_simple_scalar(node) else keywords + shape_constructs(node, path))


def misplaced_keywords(node: JsonObject) -> list[str]:
    types = types_of(node)
    return [keyword for keyword, kind in KEYWORD_TYPES.items() if keyword in node and kind not in types]


def undefined_required(node: JsonObject) -> list[str]:
    properties = as_object(node.get("properties"))
    return [name for name in as_list(node.get("required")) if type(name) is str and name not in properties]


def optional_properties(node: JsonObject) -> list[str]:
    required = {name for name in as_list(node.get("required")) if type(name) is str}
    return [name for name in as_object(node.get("properties")) if name not in required]


def fitting_literals(node: JsonObject) -> list[Json]:
    """The values of `enum` or `const` that the rest of the node takes."""
    values, types = literals_of(node), types_of(node)
    if types == ["string"] and node.keys().isdisjoint(_SCALAR_CONSTRAINTS):  # Nearly every enum.
        return [value for value in values if type(value) is str]
    if types:
        values = [value for value in values if (type(value) is str and "string" in types) or has_type(value, types)]
    if constraints := {keyword: node[keyword] for keyword in _SCALAR_CONSTRAINTS if keyword in node}:
        values = [value for value in values if not first_mismatch({}, constraints, value)]
    return values


def has_type(value: Json, types: list[str]) -> bool:
    kind = type_name(value)
    if kind in ("integer", "number"):
        return "number" in types or ("integer" in types and value == int(value))
    return kind in types


def _parent_keyword(path: KeyPath) -> str | int | None:
    """The keyword under which a node stands."""
    if len(path) > 1 and (type(path[-1]) is int or path[-2] in ("properties", "dependentSchemas", *DEFINITIONS)):
        return path[-2]
    return path[-1] if path else None


def _is_part(path: KeyPath) -> bool:
    return _parent_keyword(path) in _FRAGMENTS | COMBINATORS


def _root_constructs(node: JsonObject, types: list[str]) -> list[str]:
    constructs = [f"root:{keyword}" for keyword in node]
    if "type" not in node:
        constructs.append("shape:root-untyped")
    elif node["type"] != "object":
        constructs.append("shape:root-not-object")
    if "object" in types and "properties" not in node:
        constructs.append("shape:root-without-properties")
    return constructs


def _object_constructs(node: JsonObject, path: KeyPath, types: list[str]) -> list[str]:
    constructs = []
    properties = as_object(node.get("properties"))
    is_composed = "$ref" in node or not COMBINATORS.isdisjoint(node)
    if "required" in node and undefined_required(node) and not is_composed:
        whole = not _is_part(path) or node.get("additionalProperties") is False
        constructs.append(
            "shape:undefined-required" if whole and "patternProperties" not in node else "shape:bare-required"
        )
    if "required" in node and not properties and not _is_part(path):
        constructs.append("shape:required-without-properties")
    if properties:
        if optional_properties(node):
            constructs.append("shape:optional-property")
        if bool in map(type, properties.values()):
            constructs.append("shape:boolean-schema")
    elif "properties" in node:
        constructs.append("shape:empty-properties")
    if "object" in types and not (is_composed and "properties" not in node):
        others = node.get("additionalProperties")
        if others is False:
            if "properties" not in node and path:
                constructs.append("shape:object-without-properties")
        elif others is not None or "patternProperties" in node or (path and not properties):
            constructs.append("shape:free-form-map")
        else:
            constructs.append("shape:open-object")
    return constructs


def _array_constructs(node: JsonObject, types: list[str]) -> list[str]:
    constructs = []
    items = node.get("items")
    if items is None and "array" in types:
        constructs.append("shape:array-without-items")
    elif type(items) is list:
        constructs.append("shape:tuple-items")
    elif type(items) is bool:
        constructs.append("shape:boolean-schema")
    if type(least := node.get("minItems")) is int and least > 1:
        constructs.append("shape:min-items")
    return constructs


def _literal_constructs(node: JsonObject, types: list[str]) -> list[str]:
    values = literals_of(node)
    texts = [value for value in values if type(value) is str]
    joined = "".join(texts)
    all_text = len(texts) == len(values)
    conditions = {
        "shape:non-string-enum": not all_text,
        "shape:enum-on-number": all_text and types in (["integer"], ["number"]),
        "shape:compound-enum": not all_text and any(type(value) in (dict, list) for value in values),
        "shape:enum-with-type-list": "enum" in node and type(node.get("type")) is list,
        "shape:empty-enum-string": "" in texts,
        "shape:quoted-literal": '"' in joined or "\n" in joined,
        "shape:slash-literal": "/" in joined,
        "shape:case-only-enum": len(set(map(str.lower, texts))) < len(set(texts)),
        "shape:enum-mismatch": len(fitting_literals(node)) < len(values),
    }
    return [construct for construct, holds in conditions.items() if holds]


def _combinator_constructs(node: JsonObject, types: list[str]) -> list[str]:
    constructs = []
    if "allOf" in node and any("$ref" in as_object(part) for part in as_list(node["allOf"])):
        constructs.append("shape:ref-in-all-of")
    branches = as_list(node.get("anyOf", node.get("oneOf")))
    if branches and (types or "properties" in node):
        constructs.append("shape:mixed-union")
    if bool in map(type, branches):
        constructs.append("shape:boolean-schema")
    if "anyOf" in node:
        if len(node) > 1:
            constructs.append("shape:union-siblings")
        if len(branches) > 1 and NEVER in branches:
            constructs.append("shape:never-branch")
        if _NULL in branches:
            constructs.append("shape:null-branch")
        if len(branches) > 1 and _NULL not in branches and all(_is_one_text(as_object(branch)) for branch in branches):
            constructs.append("shape:enum-union")
    return constructs


def _is_one_text(node: JsonObject) -> bool:
    values = literals_of(node)
    is_text = len(values) == 1 and type(values[0]) is str and node.get("type", "string") == "string"
    return is_text and node.keys() <= {"type", "enum", "const"}
