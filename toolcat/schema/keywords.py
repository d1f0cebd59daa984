"""JSON Schema's keywords, by what they do."""

from toolcat.schema.walk import ANNOTATIONS, APPLICATORS

_NUMBER_KEYWORDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")

# A keyword here says nothing about values of any other type.
KEYWORDS_OF_TYPE = {
    "string": ("minLength", "maxLength", "pattern"),
    "number": _NUMBER_KEYWORDS,
    "integer": _NUMBER_KEYWORDS,
    "array": (
        *("items", "prefixItems", "additionalItems", "unevaluatedItems", "minItems", "maxItems", "uniqueItems"),
        *("contains", "minContains", "maxContains"),
    ),
    "object": (
        *("properties", "required", "additionalProperties", "patternProperties", "unevaluatedProperties"),
        *("propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas", "dependencies"),
    ),
}
TYPE_KEYWORDS = frozenset[str]().union(*KEYWORDS_OF_TYPE.values())

# Those that can make a value invalid.
CONSTRAINTS = TYPE_KEYWORDS.union(
    ("type", "enum", "const", "format", "$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else")
)

SCHEMA_KEYWORDS = CONSTRAINTS.union(
    ANNOTATIONS,
    APPLICATORS - {"defs"},
    ("$schema", "$id", "$anchor", "$comment", "$vocabulary", "contentEncoding", "contentMediaType", "nullable"),
    ("$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$recursiveAnchor"),
)


def bound_keyword(side: str, kind: str) -> str:
    """The keyword that gives the `min` or `max` of a type."""
    return side + {"string": "Length", "array": "Items", "object": "Properties"}.get(kind, "imum")
