import pytest

from tests.support import INTEGER, STRING, found, levels, obj, request_levels, run, spec, write

E, W = "error", "warning"


def argument(schema):
    return found(spec({"t": {"parameters": obj(x=schema)}}, "claude"))


@pytest.mark.parametrize(
    ("schema", "meant"),
    [
        (obj(a=STRING) | {"requried": ["a"]}, "required"),
        (STRING | {"desciption": "Text."}, "description"),
        (INTEGER | {"min": 1}, "minimum"),
        (STRING | {"max": 9}, "maxLength"),
        ({"type": "array", "items": STRING, "min_items": 1}, "minItems"),
        (STRING | {"regex": "^a"}, "pattern"),
        (STRING | {"Enum": ["a"]}, "enum"),
    ],
)
def test_a_near_miss_names_the_keyword(schema, meant):
    assert [(f.rule, f.severity, f.help) for f in argument(schema)] == [
        ("misspelt-keyword", E, f"did you mean `{meant}`?")
    ]


@pytest.mark.parametrize(
    "extra",
    [
        {"x-requried": 1},
        {"example": "a"},
        {"nullable": True},
        {"discriminator": {"propertyName": "kind"}},
        {"enumNames": ["A"]},
        {"propertyOrdering": ["a"]},
        {"description_ko": "설명"},
        {"unit": "cents"},
        {"options": {"widget": "text"}},
    ],
)
def test_other_unknown_keys_stay_quiet(extra):
    assert argument(STRING | extra) == []


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (INTEGER | {"minimum": 5, "maximum": 1}, ("unsatisfiable-schema", E)),
        (INTEGER | {"exclusiveMinimum": 1, "exclusiveMaximum": 2}, ("unsatisfiable-schema", E)),
        (STRING | {"minLength": 3, "maxLength": 2}, ("unsatisfiable-schema", E)),
        (STRING | {"enum": [1, 2]}, ("unsatisfiable-schema", E)),
        (STRING | {"enum": []}, ("unsatisfiable-schema", E)),
        (STRING | {"enum": ["a", 2]}, ("unsatisfiable-schema", W)),
        (obj(a=STRING) | {"additionalProperty": False}, ("misspelt-keyword", E)),
        (INTEGER | {"max": "10"}, ("misspelt-keyword", E)),
        (INTEGER | {"minimum": 1, "ge": 2}, ("misspelt-keyword", W)),
        (obj(a=STRING, additionalProperties=False), ("misspelt-keyword", E)),
        ({"type": "object", "args": {"query": STRING}}, ("misspelt-keyword", E)),
        ({"type": "object", "query": {"description": "What to find."}}, ("missing-properties", E)),
        (INTEGER | {"maxLength": 4}, ("inapplicable-keyword", W)),
        ({"type": "object", "city": STRING}, ("missing-properties", E)),
    ],
)
def test_a_schema_that_cannot_mean_what_it_says(schema, expected):
    assert levels(argument(schema)) == [expected]
    request = [{"name": "t", "input_schema": obj(x=schema)}]
    assert request_levels(request, "anthropic") == [(expected[0], W)]


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "array", "items": STRING, "choices": ["a"]},
        INTEGER | {"min": 1, "ge": 2},
        {"type": ["string", "integer"], "min": 3},
        INTEGER | {"max": "10"},
    ],
)
def test_no_fix_is_guessed(schema):
    assert {(finding.rule, finding.fix) for finding in argument(schema)} == {("misspelt-keyword", ())}


@pytest.mark.parametrize(
    ("schema", "is_empty"),
    [
        ({"$ref": "#/schemas/Big", "maximum": 3}, True),
        ({"$ref": "#/schemas/Big", "enum": ["a"]}, True),
        ({"allOf": [obj(name, **{name: STRING}) | {"additionalProperties": False} for name in "ab"]}, True),
        ({"$ref": "#/schemas/Big", "maximum": 5}, False),
        ({"allOf": [obj(name, **{name: STRING}) for name in "ab"]}, False),
    ],
)
def test_parts_that_exclude_each_other(schema, is_empty):
    source = spec({"t": {"parameters": obj(x=schema)}}, "mcp", schemas={"Big": INTEGER | {"minimum": 5}})
    assert levels(found(source)) == [("unsatisfiable-schema", E)] * is_empty


def test_a_key_that_a_reference_leads_through_is_no_argument():
    schema = {"$id": "urn:x:v", "type": "object", "a/b": STRING, "properties": {"c": {"$ref": "#/a~1b"}}}
    assert argument(schema) == []


def test_fix_nests_arguments_and_renames_keywords(here):
    head = "groups: {g: {description: Things., tools: [t]}}\ntools:\n  t:\n    description: T.\n    parameters:\n"
    path = write("catalog/a.yaml", head + "      n: {type: integer, max: 5}  # kept\n")
    run("check", "--fix")
    assert path.read_text() == head + "      properties:\n        n: {type: integer, maximum: 5}  # kept\n"


@pytest.mark.parametrize(
    ("name", "expected"),
    [("delete_customer", 1), ("removeUser", 1), ("list_deleted_orders", 0), ("get_drop_rate", 0)],
)
def test_a_read_whose_name_says_that_it_deletes(name, expected):
    findings = found(spec({name: {"effect": "read"}}, "claude"))
    assert levels(findings) == [("misdeclared-effect", W)] * expected
