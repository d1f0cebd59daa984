import pytest

from tests.support import INTEGER, STRING, checked, obj, spec

NULL = {"type": "null"}
OPENAPI, OLLAMA = ("gemini", {"schema_dialect": "openapi"}), ("chat", {"platform": "ollama"})
SHARED = {"Id": STRING | {"pattern": "^i"}, "Box": obj("w", w=INTEGER), "Tree": obj(child={"$ref": "#/schemas/Tree"})}


def lowered(parameters, target, strict=False):
    result = checked(
        spec({"t": {"parameters": parameters, "strict": strict, "description": "T."}}, target, schemas=SHARED)
    )
    return result.compiled[0].plan.tools[0], [(f.rule, f.severity) for f in result.findings]


@pytest.mark.parametrize(
    ("target", "strict", "source", "expected"),
    [
        ("openai", True, STRING, {"type": ["string", "null"]}),
        ("openai", True, STRING | {"enum": ["a"]}, {"type": ["string", "null"], "enum": ["a", None]}),
        ("openai", True, {"const": 1}, {"type": ["integer", "null"], "enum": [1, None]}),
        ("openai", True, {"oneOf": [STRING, INTEGER]}, {"anyOf": [STRING, INTEGER, NULL]}),
        (
            "openai",
            True,
            {"$ref": "#/schemas/Box", "description": "B."},
            {"anyOf": [{"$ref": "#/$defs/Box"}, NULL], "description": "B."},
        ),
        ("claude", True, STRING, STRING),
        ("claude", True, {"type": ["string", "null"], "enum": ["a", None]}, {"enum": ["a", None]}),
        (
            "claude",
            True,
            {"allOf": [obj(a=STRING), obj(b=STRING)]},
            obj(a=STRING, b=STRING) | {"additionalProperties": False},
        ),
        (
            "claude",
            False,
            {"$ref": "#/schemas/Id", "description": "Mine."},
            STRING | {"description": "Mine.", "pattern": "^i"},
        ),
        ("claude", False, {"$ref": "#/schemas/Box"}, SHARED["Box"]),
        ("claude", False, INTEGER | {"minimum": 0, "exclusiveMinimum": True}, INTEGER | {"exclusiveMinimum": 0}),
        (
            "claude",
            False,
            {"type": "array", "items": [STRING], "additionalItems": False},
            {"type": "array", "prefixItems": [STRING], "items": False},
        ),
        ("claude", False, STRING | {"nullable": True, "title": "X", "x-mine": 1}, {"type": ["string", "null"]}),
        (
            "claude",
            False,
            STRING | {"title": "Postcode", "pattern": "[[a]"},
            STRING | {"title": "Postcode", "pattern": r"[\[a]"},
        ),
        (
            "claude",
            False,
            obj(title=STRING, default=STRING, nullable=STRING),
            obj(title=STRING, default=STRING, nullable=STRING),
        ),
        ("openai", False, {"type": "array"}, {"type": "array", "items": {}}),
        ("gemini", False, {"anyOf": [{"const": "a"}, {"const": "b"}]}, STRING | {"enum": ["a", "b"]}),
        (
            OPENAPI,
            False,
            {"anyOf": [STRING, NULL], "description": "S."},
            STRING | {"description": "S.", "nullable": True},
        ),
        (OPENAPI, False, INTEGER | {"exclusiveMinimum": 0}, INTEGER | {"minimum": 1}),
        (OPENAPI, False, {"const": "a"}, STRING | {"enum": ["a"]}),
    ],
)
def test_an_exact_rewrite_is_silent(target, strict, source, expected):
    planned, findings = lowered(obj(x=source), target, strict)
    assert (planned.schema["properties"]["x"], findings) == (expected, [])


@pytest.mark.parametrize(
    ("target", "strict", "source", "words", "level"),
    [
        ("claude", True, INTEGER | {"minimum": 1, "description": "N."}, "N. (minimum: 1)", "warning"),
        ("claude", True, STRING | {"pattern": r"\bx"}, r"(pattern: \bx)", "warning"),
        (
            "openai",
            True,
            {"type": "array", "items": [STRING, INTEGER], "maxItems": 2},
            '(prefixItems: [{"type":"string"},{"type":"integer"}])',
            "warning",
        ),
        ("openai", True, STRING | {"format": "uri"}, "(format: uri)", "warning"),
        ("openai", True, STRING | {"default": "a"}, "(default: a)", "info"),
        (
            "openai",
            True,
            {"oneOf": [STRING, STRING | {"minLength": 2}]},
            "(oneOf: exactly one alternative must fit)",
            "warning",
        ),
        ("openai", False, STRING | {"pattern": r"\p{L}"}, r"(pattern: \p{L})", "info"),
        ("interactions", False, STRING | {"maxLength": 9}, "(maxLength: 9)", "info"),
        (OPENAPI, False, INTEGER | {"enum": [1, 2]}, "(enum: [1,2])", "info"),
        (OLLAMA, False, {"$ref": "#/schemas/Id"}, "(pattern: ^i)", "info"),
    ],
)
def test_a_constraint_moves_into_the_description(target, strict, source, words, level):
    planned, findings = lowered(obj("x", x=source), target, strict)
    assert (planned.schema["properties"]["x"]["description"], findings) == (words, [("moved-constraint", level)])


@pytest.mark.parametrize(
    ("target", "source"),
    [
        ("openai", {"type": "object"}),
        ("openai", {}),
        ("openai", {"type": "array"}),
        ("claude", obj(a=STRING) | {"additionalProperties": True}),
        ("claude", {"$ref": "#/schemas/Tree"}),
    ],
)
def test_what_strict_cannot_carry_is_an_error(target, source):
    assert lowered(obj("x", x=source), target, strict=True)[1] == [("unsupported-schema", "error")]


def test_recursion_stays_where_it_is_allowed_and_is_cut_where_references_are_not():
    source = obj(x={"$ref": "#/schemas/Tree"})
    assert lowered(source, "openai", strict=True)[1] == []
    planned, findings = lowered(source, OPENAPI)
    assert "$ref" not in str(planned.schema)
    assert findings == [("moved-constraint", "info")]


def test_a_root_union_is_merged_with_a_warning():
    source = {
        "oneOf": [obj("kind", "id", kind={"const": "a"}, id=INTEGER), obj("kind", kind={"const": "b"}, name=STRING)]
    }
    planned, findings = lowered(source, "claude")
    assert planned.schema == obj("kind", kind=STRING | {"enum": ["a", "b"]}, id=INTEGER, name=STRING)
    assert planned.description().startswith('T.\n\n(one of: [{"required":["kind","id"]')
    assert findings == [("moved-constraint", "warning")]
    assert lowered(source, "gemini")[1] == []


def test_only_mcp_keeps_what_says_nothing():
    source = obj(max_size=INTEGER | {"title": "Max Size"}) | {
        "title": "tArguments",
        "$schema": "x",
        "$defs": {"Unused": STRING},
    }
    assert lowered(source, "claude")[0].schema == obj(max_size=INTEGER)
    assert lowered(source, "mcp")[0].schema == source


def test_references_into_properties_become_definitions():
    planned, findings = lowered(obj("a", "b", a=STRING, b={"$ref": "#/properties/a"}), "openai", strict=True)
    assert (planned.schema["properties"]["b"], planned.schema["$defs"], findings) == (
        {"$ref": "#/$defs/a"},
        {"a": STRING},
        [],
    )


def test_a_large_shared_enum_is_not_inlined_past_the_limit():
    schemas = {"Code": STRING | {"enum": [f"c{i}" for i in range(600)]}}
    tool = {"strict": True, "parameters": obj("a", "b", a={"$ref": "#/schemas/Code"}, b={"$ref": "#/schemas/Code"})}
    assert checked(spec({"t": tool}, "openai", schemas=schemas)).findings == []


def test_a_long_chain_of_references_is_no_traceback():
    schemas = {f"S{i}": obj(next={"$ref": f"#/schemas/S{i + 1}"}) for i in range(900)} | {"S900": STRING}
    tool = {"parameters": {"$ref": "#/schemas/S0"}, "examples": [{}]}
    findings = checked(spec({"t": tool}, "claude", OLLAMA, schemas=schemas)).findings
    assert [(f.rule, f.targets) for f in findings if f.severity == "error"] == [("reference-explosion", ("chat",))]


def test_only_the_alternative_that_no_value_fits_is_dropped():
    planned, findings = lowered(obj(x={"anyOf": [{"not": {}}, STRING, INTEGER]}), "claude")
    assert (planned.schema["properties"]["x"], findings) == ({"anyOf": [STRING, INTEGER]}, [])


@pytest.mark.parametrize(
    ("source", "most"), [({"items": False}, 0), ({"prefixItems": [STRING, STRING], "items": False}, 2)]
)
def test_an_array_that_takes_no_further_items_keeps_its_length(source, most):
    planned, _ = lowered(obj(x={"type": "array"} | source), OPENAPI)
    assert planned.schema["properties"]["x"].get("maxItems") == most


def test_every_dependency_is_respelt():
    source = obj(a=STRING, b=STRING, c=STRING)
    needs, schemas = {"a": ["b"], "b": ["c"]}, {"c": {"minProperties": 2}}
    planned, _ = lowered(source | {"dependencies": needs | schemas}, "claude")
    assert planned.schema == source | {"dependentRequired": needs, "dependentSchemas": schemas}
