"""References in every spelling lead where a validator would take them."""

import pytest

from benchmarks.schema_suite import outcome
from tests.support import INTEGER, STRING, found, levels, obj, spec

DEFS = {"$defs": {"s": STRING}}


@pytest.mark.parametrize("target", ["openai", "openapi", "mcp"])
@pytest.mark.parametrize(
    "parameters",
    [
        obj(v={"$id": "urn:x:v", "$ref": "#/$defs/s", **DEFS}),
        obj(v={"$dynamicRef": "#/$defs/s"}) | DEFS,
        obj(v={"$dynamicRef": "#s"}) | {"$defs": {"s": STRING | {"$dynamicAnchor": "s"}}},
        obj(v={"$ref": "b.json"}) | {"$id": "https://x.example/a.json", "$defs": {"s": STRING | {"$id": "b.json"}}},
        obj(v={"$ref": "#s"})
        | {"$defs": {"i": INTEGER | {"$id": "urn:x:i", "$anchor": "s"}, "s": STRING | {"$anchor": "s"}}},
    ],
)
def test_a_reference_by_identifier_builds_and_runs(parameters, target):
    assert outcome(parameters, [{"v": "a"}, {"v": 1}], target, strict=False) == "kept"


@pytest.mark.parametrize(
    "parameters",
    [
        obj(v={"$ref": "#s"}) | {"definitions": {"s": STRING | {"$id": "#s"}}},
        obj(next={"$recursiveRef": "#"}) | {"$recursiveAnchor": True},
        obj(ends={"type": "array", "items": [STRING, {"$ref": "#/properties/ends/items/0"}]}),
    ],
)
def test_older_drafts_references_are_clean(parameters):
    assert found(spec({"t": {"parameters": parameters}}, "claude")) == []


def test_a_chain_past_the_limit_is_refused():
    definitions = {f"S{i}": {"$ref": f"#/$defs/S{i + 1}"} for i in range(1100)} | {"S1100": STRING}
    parameters = obj(v={"$ref": "#/$defs/S0"}) | {"$defs": definitions}
    assert levels(found(spec({"t": {"parameters": parameters}}, "claude"))) == [("dangling-ref", "error")]


def test_an_example_is_held_to_its_format_as_the_runtime_would_hold_it():
    tool = {"parameters": obj(day=STRING | {"format": "date"}), "examples": [{"day": "yesterday"}]}
    assert levels(found(spec({"t": tool}, "claude"))) == [("invalid-example", "error")]
