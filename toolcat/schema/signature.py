"""A result's shape as one line of text, and the test of whether a description already has one."""

import re

from toolcat.data import Json, JsonObject, compact
from toolcat.schema.algebra import only_type
from toolcat.schema.refs import LOCAL
from toolcat.schema.walk import literals_of, spelled_out, types_of, union_keyword

PREFIX = "Returns JSON: "

_NAMES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "null"}
_DETAILS = ("format", "minimum", "maximum")

_TYPE = r"(?:str(?:ing)?|int(?:eger)?|float|number|decimal|bool(?:ean)?)s?"
_FIELD = r"""[`"']?\w+[`"']?"""
_FIELDS = r"(?:fields?|keys?|columns|properties)"
_SHAPES = (
    # A literal object, or a generic type.
    rf"\{{\s*{_FIELD}\??\s*[:,]",
    rf"\b(?:list|dict|tuple|array|record|map)\s*[\[<]\s*\w|\b{_TYPE}\[\]|\[\s*{_TYPE}\s*(?:,\s*\.\.\.)?\]",
    # The end of a description that `signature` wrote.
    r'(?m:^Returns JSON: (?:["\[{\d-]|(?:null|true|false)\b|.* where \S+ = ))',
    # A scalar, or a list of scalars, by its type. `the number of` names no type, and `a JSON string` no shape.
    rf"\b(?:as|returns?|json:)\s+(?:an?\s+)?(?:(?:json(?!\s+string)|single|plain|bare)\s+)?{_TYPE}\b(?!\s+of\b)",
    r"\b(?:as|returns?)\s+(?:plain\s+text|true\s+or\s+false|an?\s+(?:(?!json)[\w-]+\s+){1,3}string)\b",
    rf"\b(?:list|array)\s+of\s+(?:\w+\s+)?{_TYPE}\b",
    # Fields by name.
    rf"{_FIELD}\s*\(\s*{_TYPE}\b|\w[`\"']?:\s*{_TYPE}\b",
    rf"\b(?:with|has|having|containing)\s+(?:the\s+)?(?:following\s+)?{_FIELDS}\b:?\s*-?\s*{_FIELD}",
    r"\b(?:json|objects?|dicts?)\b[^.]{0,80}\b(?:with|containing|has)\b[^.]{0,80}"
    rf"(?:[`\"']\w+[`\"']|\w+,? and \w+ {_FIELDS})",
)
_RESULT_WORD = r"\b(?:return|result|output|respon[sd]|yield|gives|each (?:row|item|entry|record))|->|→"
# From one of these to the end of its sentence, the talk is not of the result.
_ASIDE = (
    r"\b(?:example input|raises|throws|on (?:error|failure)|(?:does not|never) return|takes|accepts|pass|filter by)\b"
    r"(?:\{[^{}]*\}|[^.;\n])*?(?=[.;\n]|(?<!not )(?<!never )\breturns?\b|\Z)"
)


def signature(schema: JsonObject) -> str:
    """The schema must be gathered. Definitions are named once, so the text stays as small as the schema."""
    definitions = [f"{name} = {_shape(part)}" for name, part in schema.get("$defs", {}).items()]
    return PREFIX + _shape(schema) + (f" where {'; '.join(definitions)}" if definitions else "")


def spells_out_result(description: str) -> bool:
    """Whether prose gives a script enough to parse the result. What precedes the talk of results is not read."""
    text = re.sub(_ASIDE, "", description[-20_000:], flags=re.IGNORECASE)
    start = re.search(_RESULT_WORD, text, re.IGNORECASE)
    # Without an English word for it, as in another language, a literal shape anywhere will do.
    text, shapes = (text[start.start() :], _SHAPES) if start else (text, _SHAPES[:2])
    return any(re.search(shape, text, re.IGNORECASE) for shape in shapes)


def says_something(schema: JsonObject) -> bool:
    return _bare_shape(schema) != "any"


def _shape(schema: Json) -> str:
    node = spelled_out(schema)
    details = [f"{keyword} {node[keyword]}" for keyword in _DETAILS if keyword in node]
    if description := " ".join(node.get("description", "").split()):
        details.append(description)
    return _bare_shape(node) + (f" ({', '.join(details)})" if details else "")


def _bare_shape(node: JsonObject) -> str:
    if values := literals_of(node):
        return " | ".join(map(compact, values))
    parts = [node["$ref"].removeprefix(LOCAL)] if "$ref" in node else []
    parts += map(_shape, node.get("allOf", ()))
    if keyword := union_keyword(node):
        parts.append(" | ".join(map(_shape, node[keyword])))
    types = types_of(node) or (["object"] if "properties" in node else ["array"] if "items" in node else [])
    if types and (not parts or "properties" in node):
        parts.insert(0, " | ".join(_typed_shape(only_type(node, name), name) for name in types))
    return " & ".join(parts) or "any"


def _typed_shape(node: JsonObject, name: str) -> str:
    if name == "array":
        items = [_shape(item) for item in node.get("prefixItems", ())]
        if not items or node.get("items"):
            items.append(_shape(node.get("items", True)) + ("..." if items else ""))
        return f"[{', '.join(items)}]"
    if name != "object":
        return _NAMES[name]
    # Without `required`, an author has not said which fields may be missing.
    required = node.get("required")
    fields = [
        f"{compact(key)}{'' if required is None or key in required else '?'}: {_shape(value)}"
        for key, value in node.get("properties", {}).items()
    ]
    others = node.get("additionalProperties", not fields)
    if isinstance(others, dict) or (others and not fields):
        fields.append(f"str: {_shape(others)}")
    return f"{{{', '.join(fields)}}}"
