"""How each of a schema's marks is put into words: what it is, the keyword to point at, and the remedy."""

from toolcat.schema.detection import misplaced_keywords, optional_properties
from toolcat.util.data import JsonObject
from toolcat.util.wording import code, names

_FLATTEN = "make the root one object, and state the alternatives in the description"
_INLINE = "write the referenced schema in place"
_DESCRIBE = "remove it, and say it in the description"

_SHAPES: dict[str, tuple[str, str, str]] = {
    "root-untyped": ("a root without `type`", "", "add `type: object`"),
    "root-not-object": ("a root that is not an object", "type", "make it a property of an object"),
    "root-without-properties": ("a root without `properties`", "", "add `properties: {}`"),
    "object-without-properties": ("an object without `properties`", "", "declare its properties"),
    "empty-properties": ("empty `properties`", "properties", "leave it out; with no arguments, leave out the schema"),
    "open-object": ("an object that is not closed", "", "add `additionalProperties: false`"),
    "free-form-map": (
        "a free-form map",
        "additionalProperties",
        "declare its properties and close it, or pass a list of key and value objects",
    ),
    "bare-required": ("`required` without its properties", "required", "declare them beside it"),
    "array-without-items": ("an array without `items`", "", "add `items`, with a type"),
    "tuple-items": ("a list under `items`", "items", "use `prefixItems`"),
    "min-items": ("`minItems` above 1", "minItems", _DESCRIBE),
    "boolean-bound": ("a boolean `exclusiveMinimum` or `exclusiveMaximum`", "", "give the bound as its value"),
    "boolean-schema": ("`true` or `false` as a schema", "", "write a schema with a type"),
    "untyped": ("a value without a `type`", "", "give it one, or list its types with `anyOf`"),
    "untyped-property": ("an argument without a `type`", "", "give it one, or its value may arrive as a string"),
    "untyped-enum": ("an `enum` or `const` without a `type`", "", "add the type"),
    "type-list": ("a list of types", "type", "use one type, with `nullable: true` for null"),
    "null-type": ("`type: null`", "type", "use `nullable: true` on the other type"),
    "misplaced-keyword": ("a keyword of another type", "", "remove it, or correct the type"),
    "non-string-enum": ("enum values that are not strings", "enum", "list them in the description instead"),
    "enum-on-number": ("an `enum` on a number", "enum", "use `type: string`"),
    "compound-enum": ("objects or arrays as enum values", "enum", "use scalars"),
    "empty-enum-string": ("an empty string in an `enum`", "enum", "remove it, and make the property optional"),
    "quoted-literal": ("a double quote or line break in an enum value", "enum", "reword the value"),
    "enum-mismatch": ("an enum value that its own schema refuses", "enum", "remove the value, or mend the schema"),
    "enum-with-type-list": ("an `enum` beside a list of types", "type", "remove `type`"),
    "case-only-enum": ("enum values that differ only in case", "enum", "rename one; either may come back"),
    "enum-union": ("a union of single values", "anyOf", "write one `enum`"),
    "union-siblings": ("`anyOf` with other keywords beside it", "anyOf", "move them into each branch"),
    "ref-siblings": ("`$ref` with other keywords beside it", "$ref", "wrap the reference in `anyOf`"),
    "ref-constraints": ("`$ref` with other keywords beside it", "$ref", _INLINE),
    "ref-in-all-of": ("`$ref` inside `allOf`", "allOf", _INLINE),
    "deep-ref": ("a `$ref` to something other than a definition", "$ref", "move its target under `$defs`"),
    "both-defs": ("both `$defs` and `definitions`", "definitions", "keep them all under `$defs`"),
    "recursion": ("a recursive `$ref`", "$ref", "unroll it to the depth that you need"),
    "root-recursion": ("a recursive `$ref` to the root", "$ref", "unroll it to the depth that you need"),
    "nullable-recursion": ("a recursive `$ref` in a required, nullable array", "$ref", "drop `null` from its type"),
    "required-recursion": ("a recursive `$ref` that no value can end", "$ref", "make a property on the way optional"),
}
_PATTERNS = {
    "lookaround": "lookaround",
    "backreference": "a backreference",
    "word-boundary": "a word boundary",
    "unicode-property": "a Unicode property escape",
    "nul": "the escape `\\0`",
    "nested-class": "an unescaped `[` inside a class",
    "large-repeat": "a very large repeat count",
    "not-python": "syntax that Python's `re` lacks",
}


def describe(construct: str, node: JsonObject) -> tuple[str, str, str]:
    family, _, name = construct.partition(":")
    if family == "keyword":
        remedies = {"oneOf": "use `anyOf`", "allOf": "merge the parts", "$ref": _INLINE, "const": "use `enum`"}
        return code(name), name, remedies.get(name, "remove it" if name.startswith("$") else _DESCRIBE)
    if family == "root":
        return (f"{code(name)} at the root", name, _FLATTEN if name.endswith("Of") else "remove it from the root")
    if family == "format":
        return f"the format {code(node['format'])}", "format", _DESCRIBE
    if family == "pattern":
        return (f"a `pattern` with {_PATTERNS[name]}", "pattern", "rewrite the pattern, or say it in the description")
    if name == "optional-property":
        return f"optional {names(optional_properties(node))}", "required", "require it, and let it be null"
    what, keyword, help = _SHAPES[name]
    return what, misplaced_keywords(node)[0] if name == "misplaced-keyword" else keyword, help
