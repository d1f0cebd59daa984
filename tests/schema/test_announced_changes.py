"""Lowering changes no meaning unannounced, and forbids no argument that the source demands."""

import jsonschema
import pytest

from tests.support import INTEGER, STRING, checked, levels, obj, spec
from toolcat.schema.algebra import intersect

OPENAPI = ("gemini", {"schema_dialect": "openapi"})
OPEN_MODEL = ("bedrock", {"model": "qwen.qwen3-32b-v1:0", "capabilities": {"strict": True}})
STRICT_TARGETS = ["openai", "claude", "bedrock", OPEN_MODEL]
CARD = {"properties": {"kind": {"const": "card"}}}
NUMBER = {"properties": {"number": STRING}, "required": ["number"]}


def lowered(parameters, target, strict=False):
    result = checked(spec({"t": {"parameters": parameters, "strict": strict}}, target))
    return result.compiled[0].plan.tools[0], levels(result.findings)


def takes(schema, value):
    return jsonschema.Draft202012Validator(schema).is_valid(value)


@pytest.mark.parametrize("target", STRICT_TARGETS)
@pytest.mark.parametrize(
    "condition",
    [
        {"if": CARD, "then": NUMBER},
        {"if": {"not": CARD}, "else": NUMBER},
        {"dependentSchemas": {"kind": NUMBER}},
        {"dependencies": {"kind": NUMBER}},
        {"allOf": [{"if": {"required": ["x"]}, "then": {}}, {"if": CARD, "then": NUMBER}]},
        {"if": CARD, "then": {"$ref": "#/$defs/Number"}, "$defs": {"Number": NUMBER}},
        {"anyOf": [{"if": CARD, "then": NUMBER}, {"required": ["kind"]}]},
    ],
)
def test_an_argument_that_only_a_condition_declares_can_be_sent(target, condition):
    planned, findings = lowered(obj("kind", kind=STRING) | condition, target, strict=True)
    assert takes(planned.schema, {"kind": "card", "number": "4"})
    assert set(findings) == {("moved-constraint", "warning")}


@pytest.mark.parametrize("target", STRICT_TARGETS)
@pytest.mark.parametrize(
    "demand",
    [{"if": CARD, "then": {"required": ["number"]}}, {"dependentRequired": {"kind": ["number"]}}, {"minProperties": 2}],
)
def test_a_demand_for_an_undeclared_argument_is_an_error(target, demand):
    assert ("narrowed-schema", "error") in lowered(obj("kind", kind=STRING) | demand, target, strict=True)[1]


@pytest.mark.parametrize("target", ["openai", "claude"])
@pytest.mark.parametrize(
    ("source", "call"),
    [
        (
            obj("to", to=obj("a", a=STRING)) | {"if": {}, "then": {"properties": {"to": NUMBER}}},
            {"a": "", "number": ""},
        ),
        (
            obj("to", to={"$ref": "#/$defs/To"})
            | {"if": {}, "then": {"properties": {"to": NUMBER}}, "$defs": {"To": obj("a", a=STRING)}},
            {"a": "", "number": ""},
        ),
        (obj("to", to={"type": "array", "items": obj("a", a=STRING), "contains": NUMBER}), [{"a": "", "number": ""}]),
    ],
)
def test_a_nested_property_that_only_a_condition_declares_can_be_sent(target, source, call):
    assert takes(lowered(source, target, strict=True)[0].schema, {"to": call})


def test_an_optional_argument_without_a_type_stays_optional():
    planned, findings = lowered(obj(tags={"items": STRING}), "openai", strict=True)
    assert planned.schema["properties"]["tags"] == {"type": ["array", "null"], "items": STRING}
    assert findings == [("narrowed-schema", "info")]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (obj("a", a=STRING), obj("b", b=STRING), [("narrowed-schema", "warning")]),
        (obj("k", k={"const": 1}, a=STRING), obj("k", k={"const": 2}, b=STRING), []),
        (obj("a", a=STRING) | {"additionalProperties": False}, obj("b", b=STRING), []),
        (obj("a", a=STRING), obj("a", a=STRING, b=STRING), []),
    ],
)
def test_alternatives_that_can_no_longer_be_mixed_are_reported(first, second, expected):
    assert lowered(obj("x", x={"anyOf": [first, second]}), "claude", strict=True)[1] == expected


@pytest.mark.parametrize(("target", "strict"), [("openai", False), ("openai", True), ("claude", True)])
def test_unevaluated_properties_in_one_part_still_refuses_the_others(target, strict):
    source = {"type": "object", "allOf": [obj("a", a=STRING) | {"unevaluatedProperties": False}, obj(b=STRING)]}
    planned, findings = lowered(source, target, strict)
    assert (takes(planned.schema, {"a": ""}), takes(planned.schema, {"a": "", "b": ""}), findings) == (True, False, [])


def test_unevaluated_properties_that_depend_on_the_value_are_reported():
    source = obj("kind", kind=STRING) | {"if": CARD, "then": NUMBER, "unevaluatedProperties": False}
    planned, _ = lowered(source, "claude", strict=True)
    assert "unevaluatedProperties" in {item.keyword for item in planned.lowered.moved}


def test_a_root_that_gemini_is_not_sent_keeps_its_constraints_in_words():
    planned, findings = lowered({"type": "object", "minProperties": 1}, OPENAPI)
    assert (planned.description(), findings) == ("(minProperties: 1)", [("moved-constraint", "info")])


def test_a_forbidden_property_is_not_silently_allowed():
    assert lowered(obj(a=STRING, b=False), OPENAPI)[1] == [("moved-constraint", "info")]


@pytest.mark.parametrize("tested", [STRING | {"minLength": 2}, {"$ref": "#/$defs/Long"}])
def test_nothing_is_loosened_inside_a_negation(tested):
    source = obj(a={"not": tested}) | {"$defs": {"Long": STRING | {"minLength": 2}}}
    assert takes(lowered(source, "interactions")[0].schema, {"a": "x"})


def test_a_key_that_is_no_keyword_is_not_called_a_constraint():
    assert lowered(obj("a", a=STRING | {"enumNames": ["A"]}), "claude", strict=True)[1] == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"if": STRING, "then": {"minLength": 2}}, {"if": INTEGER, "else": {"maxLength": 0}}),
        ({"contains": STRING}, {"contains": INTEGER, "minContains": 2}),
        ({"prefixItems": [STRING]}, {"items": INTEGER}),
        ({"prefixItems": [STRING], "items": False}, {"prefixItems": [True, INTEGER]}),
        ({"patternProperties": {"^a": STRING}}, {"additionalProperties": False}),
        ({"patternProperties": {"^a": STRING}, "additionalProperties": False}, {"properties": {"a": {}, "b": {}}}),
        ({"unevaluatedProperties": False}, {"properties": {"a": {}}}),
    ],
)
def test_keywords_that_depend_on_each_other_are_not_mixed(first, second):
    values = ["", "x", "xy", 1, [], ["x"], [1], ["x", 1], ["x", 1, 2], ["x", "y", 1], {}, {"a": ""}, {"b": ""}]
    for one, other in ((first, second), (second, first)):
        expected = [takes(one, value) and takes(other, value) for value in values]
        assert [takes(intersect(one, other), value) for value in values] == expected


@pytest.mark.parametrize("tested", [{"minLength": 2}, {"$ref": "#/$defs/Long"}])
def test_nothing_is_loosened_inside_a_condition(tested):
    source = obj(a=STRING | {"if": tested, "then": {"pattern": "^a"}}) | {"$defs": {"Long": {"minLength": 2}}}
    schema = lowered(source, "interactions")[0].schema
    assert [takes(schema, {"a": text}) for text in ("x", "ab", "xy")] == [True, True, False]


def test_alternatives_that_lose_what_set_them_apart_still_take_their_values():
    source = obj(a={"oneOf": [STRING | {"maxLength": 2}, STRING | {"minLength": 5}]})
    schema = lowered(source, "interactions")[0].schema
    assert [takes(schema, {"a": value}) for value in ("x", "longer", 1)] == [True, True, False]
