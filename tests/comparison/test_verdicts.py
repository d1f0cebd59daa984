"""A change passes only if it is proved safe, and a witness is true of both schemas."""

from datetime import date
from enum import Enum
from random import Random
from typing import Any, Literal

import jsonschema
import pydantic
import pydantic.v1
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import UNSET

from benchmarks.diffs import plain, respelt
from tests.schema.generators import root_schema, value_for
from tests.support import INTEGER, STRING, obj
from toolcat.comparison.verdict import judge
from toolcat.schema.walk import rewrite, walk
from toolcat.util.data import without

pytestmark = pytest.mark.filterwarnings("ignore:Possible nested set")

PAIR = obj(a=STRING, b=STRING)
LIST = {"type": "array"}
TUPLE = LIST | {"prefixItems": [STRING, STRING], "maxItems": 2}
UNMODELLED = STRING | {"pattern": r"^(?!-)(a)\1$"}


def takes(schema):
    return jsonschema.Draft202012Validator(schema, format_checker=jsonschema.FormatChecker()).is_valid


def tagged(tag, **properties):
    return obj("kind", kind={"const": tag}, **properties)


def tree(**properties):
    node = obj(next={"$ref": "#/$defs/Node"}, **properties)
    return obj("x", x={"$ref": "#/$defs/Node"}) | {"$defs": {"Node": node}}


def breaks(old, new, reliance="callers"):
    return [each for each in judge(plain(old), plain(new), reliance) if each.breaking]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (PAIR, PAIR | {"dependentRequired": {"a": ["b"]}}, 'now has `dependentRequired: {"a":["b"]}`'),
        (STRING, STRING | {"not": {"const": "root"}}, 'now has `not: {"const":"root"}`'),
        (PAIR, PAIR | {"if": {"required": ["a"]}, "then": {"required": ["b"]}}, "now has `if:"),
        (PAIR, PAIR | {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}, "now has `anyOf:"),
        (LIST, LIST | {"contains": STRING}, "now has `contains:"),
        (LIST | {"contains": STRING, "minContains": 0}, LIST | {"contains": STRING}, "`minContains: 0` to `contains:"),
        ({"type": "object"}, {"type": "object", "propertyNames": {"maxLength": 3}}, "now has `propertyNames:"),
        (STRING | {"pattern": "^a"}, STRING | {"pattern": "^a", "allOf": [{"pattern": "z$"}]}, "z$"),
        (
            STRING | {"pattern": r"^cus_\d{4}$"},
            STRING | {"pattern": r"^cus_\d{6}$"},
            r"went from `pattern: ^cus_\d{4}$`",
        ),
        (STRING | {"format": "date"}, STRING | {"format": "email"}, "went from `format: date` to `format: email`"),
        ({"type": "object"}, obj(a=STRING), "was one of the map's keys"),
        ({"const": [[False]]}, {"const": [[0]]}, "can no longer be `[[false]]`"),
        (
            {"type": "object", "additionalProperties": True, "unevaluatedProperties": False},
            {"type": "object", "unevaluatedProperties": False},
            "refuses a value that it took",
        ),
        (
            {"oneOf": [STRING, INTEGER]},
            {"oneOf": [STRING, INTEGER, {"type": "number"}]},
            "refuses a value that it took",
        ),
        (
            {"anyOf": [tagged(n) for n in range(300)]},
            {"anyOf": [tagged(n) for n in range(299)]},
            "can no longer be an object with `kind: 299`",
        ),
        (PAIR, {"anyOf": [PAIR | {"required": ["a"]}, PAIR | {"required": ["b"]}]}, "must now be an object with"),
        (obj(a=UNMODELLED, n=INTEGER), obj(a=UNMODELLED, n=INTEGER | {"maximum": 5}), "now has `maximum: 5`"),
    ],
)
def test_a_break_is_named_and_shown(old, new, says):
    old, new = obj("x", x=old), obj("x", x=new)
    for (found,) in (breaks(old, new), breaks(new, old, "validators")[:1]):
        assert takes(old)(found.witness) and not takes(new)(found.witness)
    assert says in breaks(old, new)[0].edit.detail


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (TUPLE, TUPLE | {"items": False}),
        (STRING, STRING | {"format": "customer-id"}),
        (INTEGER, {"type": "number", "multipleOf": 1}),
        (STRING | {"pattern": "^a+$"}, STRING | {"pattern": "^a*$"}),
        (PAIR | {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}, PAIR),
        (INTEGER, {"anyOf": [INTEGER | {"maximum": 0}, INTEGER | {"minimum": 1}]}),
        (obj(a=UNMODELLED, n=INTEGER | {"maximum": 5}), obj(a=UNMODELLED, n=INTEGER)),
        (obj(a=STRING) | {"additionalProperties": True}, PAIR | {"additionalProperties": True}),
        (obj(a=STRING), PAIR | {"dependentRequired": {"b": ["a"]}}),
        (
            {"oneOf": [tagged("cat"), tagged("dog", age=STRING)]},
            {"oneOf": [tagged("cat", age=INTEGER), tagged("dog", age=STRING)]},
        ),
        (LIST | {"items": obj(a=STRING)}, LIST | {"items": {"allOf": [obj(a=STRING), obj(b=STRING)]}}),
    ],
)
def test_what_is_no_break(old, new):
    assert breaks(obj(x=old), obj(x=new)) == []


def test_a_first_argument_and_a_field_of_a_recursive_type_are_new_optional_ones():
    assert breaks({"type": "object"}, obj(a=STRING)) == breaks(tree(), tree(a=STRING)) == []


def test_what_is_not_proved_fails_and_says_so():
    (found,) = breaks(obj(x=UNMODELLED), obj(x=STRING | {"pattern": r"^(?!-)(a)\1+$"}))
    assert (found.proved, found.witness) == (False, UNSET)


@pytest.mark.parametrize(
    "around",
    [
        lambda model: {"allOf": [model], "unevaluatedProperties": False},
        lambda model: {"type": "object", "patternProperties": {"^a": model}},
        lambda model: {"type": "object", "unevaluatedProperties": model},
        lambda model: LIST | {"contains": model},
    ],
)
@pytest.mark.parametrize("reliance", ["callers", "readers"])
def test_properties_are_followed_under_every_keyword(around, reliance):
    def edits(old, new):
        judged = judge(plain(obj(x=around(old))), plain(obj(x=around(new))), reliance)
        return [(each.edit.kind, each.breaking) for each in judged]

    assert edits(PAIR, obj(a=STRING)) == edits(PAIR, obj(a=STRING, b=False)) == [("removed", True)]
    assert edits(obj(a=STRING), PAIR) == [("added", False)]
    assert edits(obj(a=STRING), obj(a=STRING | {"default": "x"})) == [("default-changed", False)]


def test_an_edit_to_a_definition_is_one_line_and_crowds_out_no_other():
    def catalog(default, **more):
        links = {f"to{index}": {"$ref": f"#/$defs/N{index}"} for index in range(8)}
        definitions = {f"N{index}": obj(**links, **(more if index == 7 else {})) for index in range(8)}
        return plain(obj(x={"$ref": "#/$defs/N0"}, limit=INTEGER | {"default": default}) | {"$defs": definitions})

    edits = [each.edit for each in judge(catalog(1), catalog(2, extra=STRING), "callers")]
    assert [(edit.path, edit.has_other_uses) for edit in edits] == [(("x", "to7", "extra"), True), (("limit",), False)]


def test_a_new_variant_of_a_result_is_named_though_scripts_can_read_it():
    fine, failed = (obj("id", id=STRING, **more) | {"additionalProperties": False} for more in ({}, {"error": STRING}))
    (found,) = judge(plain(obj(x=fine)), plain(obj(x={"anyOf": [fine, failed]})), "readers")
    assert (found.edit.kind, found.breaking) == ("widened", False)


def test_the_order_of_annotated_branches_is_no_change():
    branches = [STRING | {"example": "r"}, INTEGER | {"example": 12}]
    assert judge(plain(obj(x={"anyOf": branches})), plain(obj(x={"anyOf": branches[::-1]})), "callers") == []


def test_each_witness_shows_its_own_break():
    old = obj(a=INTEGER, b=STRING | {"enum": ["x", "y"]})
    new = obj(a=INTEGER | {"minimum": 0}, b=STRING | {"enum": ["x"]})
    assert [each.witness for each in breaks(old, new)] == [{"a": -1}, {"b": "y"}]


def order_schema(module):
    class Side(str, Enum):  # noqa: UP042 (as such models are written)
        BUY, SELL = "buy", "sell"

    class Line(module.BaseModel):
        sku: str = module.Field(min_length=1, description="The article.")
        size: int = module.Field(1, gt=0)

    class Order(module.BaseModel):
        side: Side = module.Field(description="Which way.")
        first: Line = module.Field(description="The first line.")
        lines: list[Line] = []  # noqa: RUF012
        kind: Literal["limit"] = "limit"
        ends: tuple[int, str]
        tags: set[str]
        extra: dict[str, Any]
        either: int | str
        due: date | None = None

    return Order.schema() if module is pydantic.v1 else Order.model_json_schema()


def test_moving_from_pydantic_1_to_2_breaks_no_caller():
    old, new = order_schema(pydantic.v1), order_schema(pydantic)
    assert breaks(old, new) == []
    assert [(each.edit.path, each.edit.detail) for each in breaks(new, old)] == [(("due",), "can no longer be null")]


@given(st.integers(0, 2**32))
def test_a_respelling_is_no_break_in_either_direction(seed):
    random = Random(seed)
    old = root_schema(random)
    new = respelt(old, random)
    assert breaks(old, new) == breaks(old, new, "validators") == [], (old, new)


@given(st.integers(0, 2**32))
def test_an_edit_that_refuses_a_value_never_passes(seed):
    random = Random(seed)
    old = root_schema(random)
    path, node = random.choice(walk(old))
    edits = [{"minimum": 2}, {"maxLength": 1}, {"minItems": 2}, {"not": {"enum": ["a", 1]}}, {"maxProperties": 1}]
    edits.append({"required": list(node["properties"])} if "properties" in node else {"type": "string"})
    dropped = random.choice([None, *sorted(node.keys() - {"$defs", "type", "properties"})])
    edit = random.choice(edits)
    new = rewrite(old, lambda each, at: without(each, dropped) | edit if at == path else each)
    for first, second in ((old, new), (new, old)):
        found, was, now = breaks(first, second), takes(plain(first)), takes(plain(second))
        assert all(was(each.witness) and not now(each.witness) for each in found if each.witness is not UNSET)
        values = (value_for(random, first, first) for _ in range(30))
        assert found or not any(was(value) and not now(value) for value in values), (first, second)


@pytest.mark.parametrize("names", ["xy", "yx"])
def test_a_property_that_is_new_in_one_use_of_a_definition_is_not_excused_in_another(names):
    old = obj(**dict(zip(names, (obj(a=STRING), PAIR), strict=True)))
    use = {"$ref": "#/$defs/Pair"}
    new = obj(x=use, y=use) | {"$defs": {"Pair": obj(a=STRING, b=INTEGER)}}
    (broken,) = [each for each in judge(old, new, "callers") if each.breaking]
    assert broken.edit.path == (names[1], "b")
    assert (takes(old)(broken.witness), takes(new)(broken.witness)) == (True, False)
