"""What reaches a handler, and what the model is told when a call is refused."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, TypedDict

import pydantic
import pytest

from tests.support import INTEGER, STRING, obj, run, spec, write
from toolcat.runtime import Toolbox, ToolCallError

if TYPE_CHECKING:
    from decimal import Decimal

DATE, NULL = STRING | {"format": "date"}, {"type": "null"}
PET = {"oneOf": [obj("kind", "lives", kind={"const": "cat"}, lives=INTEGER), obj("kind", kind={"const": "dog"})]}


class Side(enum.Enum):
    BUY = "buy"


@dataclass
class Person:
    born: date
    is_admin: bool = False


class Visit(TypedDict, total=False):
    day: date
    is_admin: bool


class Period(pydantic.BaseModel, strict=True):
    start: date
    days: int = pydantic.Field(default=1, le=30)


@pytest.fixture
def call(here):
    def call(parameters, handler, arguments):
        run("build", write("c.yaml", spec({"t": {"parameters": parameters}}, "mcp")))
        return Toolbox.load("payloads", {"t": handler}).call("t", arguments)

    return call


def annotated(annotation):
    def handler(x):
        return x

    handler.__annotations__["x"] = annotation
    return handler


@pytest.mark.parametrize(
    ("schema", "annotation", "given", "expected"),
    [
        (DATE, "date", "2027-01-04", date(2027, 1, 4)),
        ({"anyOf": [DATE, NULL]}, "date | None", None, None),
        (STRING, "date | None", "20270104", date(2027, 1, 4)),
        (
            {"type": "array", "items": obj(day=DATE)},
            "list[Visit]",
            [{"day": "2027-01-04"}],
            [{"day": date(2027, 1, 4)}],
        ),
        (STRING, Side, "buy", Side.BUY),
        ({"type": "array", "items": DATE}, "list[date]", ["2027-01-04"], [date(2027, 1, 4)]),
        (obj(born=DATE), "Person", {"born": "2000-01-01"}, Person(date(2000, 1, 1))),
        (obj(start=DATE), "Period", {"start": "2027-01-04"}, Period(start=date(2027, 1, 4))),
        ({"type": "number"}, "int", 3.0, 3),
        ({"type": "number"}, "float", 3, 3.0),
        (obj(n=INTEGER), "dict", {"n": 3.0}, {"n": 3}),
        (STRING, "int", "seven", "seven"),
        (STRING, "Decimal", "1.5", "1.5"),
        (STRING, "not ( an expression", "a", "a"),
        (STRING, Toolbox, "a", "a"),
    ],
)
def test_an_argument_becomes_what_the_annotation_asks_for(schema, annotation, given, expected, call):
    assert repr(call(obj("x", x=schema), annotated(annotation), {"x": given})) == repr(expected)


def test_an_annotation_that_cannot_be_resolved_spoils_no_other(call):
    def handler(tenant, price: Decimal, day: date):
        return price, day

    parameters = obj("price", price=STRING, day=DATE | {"default": "2027-01-04"})
    assert call(parameters, partial(handler, "acme"), {"price": "1"}) == ("1", date(2027, 1, 4))


@pytest.mark.parametrize(
    ("schema", "annotation", "given", "says"),
    [
        ({"anyOf": [DATE, NULL]}, "date | None", "soon", 'x: "soon" is not a "date"'),
        ({"anyOf": [DATE, NULL]}, "date | None", 3, "x: 3 is not of type string or null"),
        (PET, "dict", {"kind": "cat"}, 'x: "lives" is a required property'),
        (PET, "dict", {"kind": "cat", "lives": "9"}, 'x.lives: "9" is not of type "integer"'),
        (PET, "dict", {"kind": "fish"}, 'x.kind: "fish" is not one of "cat", "dog"'),
        (PET, "dict", {}, '"kind" is a required property'),
        (STRING, "date", "soon", "x: Input should be a valid date"),
        (obj(start=DATE, days=INTEGER), "Period", {"start": "2027-01-04", "days": 31}, "x.days: Input should be less"),
        (obj(born=DATE), "Person", {"born": "2000-01-01", "is_admin": True}, "x: there is no argument 'is_admin'"),
        (obj(day=DATE), "Visit", {"is_admin": True}, "x: there is no argument 'is_admin'"),
        (
            {"oneOf": [obj("born", born=DATE), obj("key", key=STRING, is_admin={})]},
            "Person",
            {"born": "2000-01-01", "is_admin": True},
            "no argument 'is_admin'",
        ),
        (STRING | {"pattern": "(?=.*[0-9])"}, "str", "x", 'x: "x" does not match'),
        (STRING | {"pattern": "(?=.*[0-9])(?=.*[A-Z])"}, "str", "x" * 400_000, "x: this text is too long"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_the_field_and_what_it_needs(schema, annotation, given, says, call):
    with pytest.raises(ToolCallError) as raised:
        call(obj("x", x=schema), annotated(annotation), {"x": given})
    assert says in str(raised.value)


def test_a_field_as_a_default_gives_its_value(call):
    assert call(obj(n=INTEGER), lambda n=pydantic.Field(10): n, {}) == 10  # noqa: B008


def backend(**given):
    return given


@pytest.mark.parametrize(
    ("more", "name", "arrives"),
    [
        ({}, "other", False),
        ({}, "tenant", False),
        ({"additionalProperties": True}, "other", True),
        ({"additionalProperties": STRING}, "tenant", False),
        ({"patternProperties": {"^o": STRING}}, "other", True),
        ({"patternProperties": {"^o": STRING}}, "else", False),
        ({"if": {"required": ["a"]}, "then": obj(other=STRING)}, "other", True),
    ],
)
def test_only_an_argument_that_the_schema_asks_for_arrives(more, name, arrives, call):
    attempt = partial(call, obj(a=STRING) | more, partial(backend, tenant="acme"), {name: "x"})
    if arrives:
        assert attempt() == {"tenant": "acme", name: "x"}
        return
    with pytest.raises(ToolCallError, match=f"no argument '{name}'"):
        attempt()
