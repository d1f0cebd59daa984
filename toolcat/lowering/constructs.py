"""Every construct that some provider objects to: its name, its wording, its remedy and its rewrite.

`schema/detection.py` finds them, and a dialect gives each a verdict. Any keyword, and any format, is one too.
"""

from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from toolcat.lowering import rewrites
from toolcat.lowering.closing import close_object
from toolcat.lowering.rewrites import Rewrite
from toolcat.schema.detection import huge_keywords, misplaced_keywords, optional_properties
from toolcat.schema.keywords import SCHEMA_KEYWORDS
from toolcat.util.data import JsonObject
from toolcat.util.wording import code, names

_FLATTEN = "make the root one object, and state the alternatives in the description"
_INLINE = "write the referenced schema in place"
_DESCRIBE = "remove it, and say it in the description"
_SMALLER = "remove it, or use one up to 9007199254740991, which JavaScript keeps exact"
_OPENAPI_KEYWORDS = ("ref", "defs", "propertyOrdering")
_FORMATS = (
    *("date-time", "time", "date", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6"),
    *("uri", "uri-reference", "iri", "iri-reference", "uri-template", "uuid", "json-pointer", "regex"),
    *("enum", "numeric"),  # Gemini's, and all those that give the size of a number.
)


class Construct(Struct, frozen=True):
    name: str
    wording: str  # Completes "the tool has".
    keyword: str  # The one to point at, if any.
    help: str
    rewrite: Rewrite | None = None
    has_own_rule: bool = False  # Another rule than `unsupported-schema` reports it.


def _keyword(keyword: str, help: str = _DESCRIBE, rewrite: Rewrite | None = None) -> Construct:
    return Construct(f"keyword:{keyword}", code(keyword), keyword, help, rewrite)


def _root(keyword: str, help: str, rewrite: Rewrite | None = None) -> Construct:
    return Construct(f"root:{keyword}", f"{code(keyword)} at the root", keyword, help, rewrite)


def _pattern(feature: str, wording: str, rewrite: Rewrite | None = None) -> Construct:
    help = "rewrite the pattern, or say it in the description"
    return Construct(f"pattern:{feature}", f"a `pattern` with {wording}", "pattern", help, rewrite)


# The rewrites run in this order.
_TABLE = (
    _keyword("dependencies", rewrite=rewrites.split_dependencies),
    Construct(
        "shape:never-branch",
        "an alternative that no value fits",
        "anyOf",
        "remove it",
        rewrite=rewrites.drop_never_branches,
    ),
    _keyword("nullable", rewrite=rewrites.nullable_to_type),
    _root("anyOf", _FLATTEN, rewrite=rewrites.merge_union),
    _root("oneOf", _FLATTEN, rewrite=rewrites.merge_union),
    Construct(
        "shape:mixed-union",
        "a union with a type or properties beside it",
        "anyOf",
        "move them into each branch",
        rewrite=rewrites.separate_union,
    ),
    Construct(
        "shape:ref-siblings",
        "`$ref` with other keywords beside it",
        "$ref",
        "wrap the reference in `anyOf`",
        rewrite=rewrites.wrap_reference,
    ),
    Construct(
        "shape:ref-constraints",
        "`$ref` with other keywords beside it",
        "$ref",
        _INLINE,
        rewrite=rewrites.wrap_reference,
    ),
    _keyword("prefixItems", rewrite=rewrites.move_prefix_items),
    Construct(
        "shape:boolean-schema",
        "`true` or `false` as a schema",
        "",
        "write a schema with a type",
        rewrite=rewrites.spell_out_booleans,
    ),
    _keyword("oneOf", "use `anyOf`", rewrite=rewrites.one_of_to_any_of),
    Construct(
        "shape:enum-union", "a union of single values", "anyOf", "write one `enum`", rewrite=rewrites.union_to_enum
    ),
    _keyword("const", "use `enum`", rewrite=rewrites.const_to_enum),
    Construct(
        "shape:untyped",
        "a value without a `type`",
        "",
        "give it one, or list its types with `anyOf`",
        rewrite=rewrites.infer_type,
    ),
    Construct(
        "shape:untyped-enum", "an `enum` or `const` without a `type`", "", "add the type", rewrite=rewrites.infer_type
    ),
    Construct(
        "shape:type-list",
        "a list of types",
        "type",
        "use one type, with `nullable: true` for null",
        rewrite=rewrites.to_openapi_union,
    ),
    Construct(
        "shape:union-siblings",
        "`anyOf` with other keywords beside it",
        "anyOf",
        "move them into each branch",
        rewrite=rewrites.to_openapi_union,
    ),
    Construct(
        "shape:null-branch",
        "`null` as an alternative",
        "anyOf",
        "use `nullable: true`",
        rewrite=rewrites.to_openapi_union,
    ),
    Construct(
        "shape:enum-mismatch",
        "an enum value that its own schema refuses",
        "enum",
        "remove the value, or mend the schema",
        rewrite=rewrites.drop_unreachable_literals,
    ),
    Construct(
        "shape:quoted-literal",
        "a double quote or line break in an enum value",
        "enum",
        "reword the value",
        rewrite=rewrites.move_literals,
    ),
    Construct(
        "shape:compound-enum", "objects or arrays as enum values", "enum", "use scalars", rewrite=rewrites.move_literals
    ),
    Construct(
        "shape:non-string-enum",
        "enum values that are not strings",
        "enum",
        "list them in the description instead",
        rewrite=rewrites.move_literals,
    ),
    Construct(
        "shape:empty-enum-string",
        "an empty string in an `enum`",
        "enum",
        "remove it, and make the property optional",
        rewrite=rewrites.move_literals,
    ),
    Construct(
        "shape:enum-on-number", "an `enum` on a number", "enum", "use `type: string`", rewrite=rewrites.move_literals
    ),
    Construct(
        "shape:enum-with-type-list",
        "an `enum` beside a list of types",
        "type",
        "remove `type`",
        rewrite=rewrites.drop_type_beside_enum,
    ),
    Construct(
        "shape:slash-literal", "a `/` in an enum value", "enum", "reword the value", rewrite=rewrites.move_literals
    ),
    Construct("shape:huge-integer", "a number beyond 64 bits", "", _SMALLER, rewrite=rewrites.move_huge_numbers),
    Construct("shape:huge-float", "a number beyond 64 bits", "", _SMALLER, rewrite=rewrites.move_huge_numbers),
    _keyword("exclusiveMinimum", rewrite=rewrites.inclusive_bounds),
    _keyword("exclusiveMaximum", rewrite=rewrites.inclusive_bounds),
    _pattern("nested-class", "an unescaped `[` inside a class", rewrite=rewrites.respell_pattern),
    _pattern("nul", "the escape `\\0`", rewrite=rewrites.respell_pattern),
    _pattern("shorthand-class", "`\\d`, `\\w` or `\\s`", rewrite=rewrites.spell_out_classes),
    _pattern("loose-escape", "a needless escape", rewrite=rewrites.spell_out_classes),
    Construct(
        "shape:misplaced-keyword",
        "a keyword of another type",
        "",
        "remove it, or correct the type",
        rewrite=rewrites.drop_misplaced_keywords,
    ),
    Construct(
        "shape:array-without-items",
        "an array without `items`",
        "",
        "add `items`, with a type",
        rewrite=rewrites.allow_any_items,
    ),
    Construct("shape:min-items", "`minItems` above 1", "minItems", _DESCRIBE, rewrite=rewrites.move_min_items),
    Construct(
        "shape:undefined-required",
        "`required` with a name that is not declared",
        "required",
        "declare it",
        rewrite=rewrites.declare_required,
        has_own_rule=True,
    ),
    Construct(
        "shape:bare-required",
        "`required` without its properties",
        "required",
        "declare them beside it",
        rewrite=rewrites.declare_required,
    ),
    _keyword("propertyNames", rewrite=rewrites.drop_implied_constraints),
    _keyword("uniqueItems", rewrite=rewrites.drop_implied_constraints),
    _keyword("additionalProperties", rewrite=rewrites.drop_implied_constraints),
    Construct(
        "shape:root-without-properties",
        "a root without `properties`",
        "",
        "add `properties: {}`",
        rewrite=rewrites.add_properties,
    ),
    Construct(
        "shape:object-without-properties",
        "an object without `properties`",
        "",
        "declare its properties",
        rewrite=rewrites.add_properties,
    ),
    Construct(
        "shape:empty-properties",
        "empty `properties`",
        "properties",
        "leave it out; with no arguments, leave out the schema",
        rewrite=rewrites.drop_empty_properties,
    ),
    Construct(
        "shape:open-object",
        "an object that is not closed",
        "",
        "add `additionalProperties: false`",
        rewrite=close_object,
    ),
    Construct(
        "shape:required-without-properties",
        "`required` with no properties beside it",
        "required",
        "remove it, or declare them",
        rewrite=rewrites.drop_lone_required,
    ),
    # These have no rewrite of one node. Some are inlined or moved, and the rest are reported.
    Construct("shape:root-untyped", "a root without `type`", "", "add `type: object`"),
    Construct("shape:root-not-object", "a root that is not an object", "type", "make it a property of an object"),
    Construct(
        "shape:free-form-map",
        "a free-form map",
        "additionalProperties",
        "declare its properties and close it, or pass a list of key and value objects",
    ),
    Construct("shape:tuple-items", "a list under `items`", "items", "use `prefixItems`"),
    Construct(
        "shape:boolean-bound", "a boolean `exclusiveMinimum` or `exclusiveMaximum`", "", "give the bound as its value"
    ),
    Construct(
        "shape:untyped-property", "an argument without a `type`", "", "give it one, or its value may arrive as a string"
    ),
    Construct("shape:null-type", "`type: null`", "type", "use `nullable: true` on the other type"),
    Construct(
        "shape:case-only-enum", "enum values that differ only in case", "enum", "rename one; either may come back"
    ),
    Construct("shape:ref-in-all-of", "`$ref` inside `allOf`", "allOf", _INLINE),
    Construct(
        "shape:deep-ref", "a `$ref` to something other than a definition", "$ref", "move its target under `$defs`"
    ),
    Construct("shape:twice-described-ref", "a description on both a `$ref` and its target", "description", "keep one"),
    Construct("shape:both-defs", "both `$defs` and `definitions`", "definitions", "keep them all under `$defs`"),
    Construct("shape:recursion", "a recursive `$ref`", "$ref", "unroll it to the depth that you need"),
    Construct("shape:root-recursion", "a recursive `$ref` to the root", "$ref", "unroll it to the depth that you need"),
    Construct(
        "shape:nullable-recursion",
        "a recursive `$ref` in a required, nullable array",
        "$ref",
        "drop `null` from its type",
    ),
    Construct(
        "shape:required-recursion",
        "a recursive `$ref` that no value can end",
        "$ref",
        "make a property on the way optional",
    ),
    Construct("shape:invalid", "an invalid schema", "", "mend it", has_own_rule=True),
    Construct(
        "shape:dangling-ref", "a `$ref` that leads nowhere", "$ref", "define it under `$defs`", has_own_rule=True
    ),
    Construct(
        "shape:external-ref", "a `$ref` to another document", "$ref", "define it under `$defs`", has_own_rule=True
    ),
    Construct("shape:ref-loop", "references that never end", "$ref", _INLINE),
    Construct("shape:any-recursion", "a recursive `$ref`", "$ref", "unroll it to the depth that you need"),
    Construct("shape:optional-property", "optional properties", "required", "require it, and let it be null"),
    _pattern("lookaround", "lookaround"),
    _pattern("backreference", "a backreference"),
    _pattern("word-boundary", "a word boundary"),
    _pattern("unicode-property", "a Unicode property escape"),
    _pattern("large-repeat", "a very large repeat count"),
    _pattern("unanchored", "no `^` at its start or no `$` at its end"),
    _pattern("not-python", "syntax that Python's `re` lacks"),
    _keyword("allOf", "merge the parts"),
    _keyword("$ref", _INLINE),
    _root("allOf", _FLATTEN),
)
CONSTRUCTS = {construct.name: construct for construct in _TABLE}
REWRITES = tuple(
    (rewrite, frozenset(construct.name for construct in group))
    for rewrite, group in groupby(_TABLE, lambda construct: construct.rewrite)
    if rewrite
)


def is_known(name: str) -> bool:
    """Whether a dialect may give a verdict on it."""
    family, _, member = name.partition(":")
    if name in CONSTRUCTS or member == "*":
        return True
    if family in ("keyword", "root"):
        return member in SCHEMA_KEYWORDS or member in _OPENAPI_KEYWORDS
    return family == "format" and member in _FORMATS


def construct_in(name: str, node: JsonObject) -> Construct:
    """The construct, with the wording and keyword that a finding on this node needs."""
    family, _, member = name.partition(":")
    if name == "shape:optional-property":
        return replace(CONSTRUCTS[name], wording=f"optional {names(optional_properties(node))}")
    if name == "shape:misplaced-keyword":
        return replace(CONSTRUCTS[name], keyword=misplaced_keywords(node)[0])
    if name in ("shape:huge-integer", "shape:huge-float"):
        return replace(CONSTRUCTS[name], keyword=huge_keywords(node)[0])
    if name in CONSTRUCTS:
        return CONSTRUCTS[name]
    if family == "format":
        return Construct(name, f"the format {code(node['format'])}", "format", _DESCRIBE)
    if family == "root":
        return _root(member, "remove it from the root")
    return _keyword(member, "remove it" if member.startswith("$") else _DESCRIBE)
