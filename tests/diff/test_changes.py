from random import Random

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.schema.generators import root_schema, value_for
from tests.support import INTEGER, STRING, checked, load, many, obj, spec
from toolcat.diff.review import review
from toolcat.schema.compare import REFUSES_MORE, compare
from toolcat.schema.walk import rewrite, walk

NUMBER, NULL = {"type": "number"}, {"type": "null"}
CODE = {"allowed_callers": ["direct", "code_execution"], "returns": STRING}
READ = {"effect": "read"}
CAT, DOG = (obj("kind", kind={"const": kind}, age=INTEGER) for kind in ("cat", "dog"))


def array(items, **more):
    return {"type": "array", "items": items} | more


def changes(old, new):
    return [(change.kind, change.breaking) for change in review(load(old), checked(new)).changes]


# The old and the new schema of one value; then the kind of change, and whether callers and readers break.
SCHEMA_CHANGES = [
    (obj(a=STRING, b=INTEGER), obj(a=STRING), "removed", True, True),
    (obj(a=STRING), obj(b=STRING), "renamed", True, True),
    (obj(a=STRING), obj(a=STRING, b=STRING), "added", False, False),
    (obj(a=STRING), obj("b", a=STRING, b=STRING), "added-required", True, False),
    (obj(a=STRING), obj("a", a=STRING), "made-required", True, False),
    (obj("a", a=STRING), obj(a=STRING), "made-optional", False, True),
    (obj(a=STRING), obj(a=STRING) | {"additionalProperties": False}, "narrowed", True, False),
    (obj(a=STRING) | {"additionalProperties": False}, obj(a=STRING), "opened", False, False),
    (obj() | {"additionalProperties": NUMBER}, obj() | {"additionalProperties": INTEGER}, "narrowed", True, False),
    (STRING | {"enum": ["aa"]}, STRING | {"maxLength": 10}, "widened", False, True),
    (INTEGER | {"minimum": 1, "maximum": 5}, {"enum": [1, 2]}, "narrowed", True, False),
    (NUMBER | {"multipleOf": 0.5}, NUMBER | {"multipleOf": 0.1}, "widened", False, True),
    (NUMBER, INTEGER, "narrowed", True, False),
    (INTEGER, NUMBER, "widened", False, True),
    ({"type": ["string", "null"]}, STRING, "narrowed", True, False),
    (STRING, {"anyOf": [STRING, NULL]}, "widened", False, True),
    ({}, STRING, "narrowed", True, False),
    ({"enum": ["a", "b"]}, {"enum": ["a"]}, "narrowed", True, False),
    ({"const": "a"}, {"enum": ["b", "a"]}, "widened", False, True),
    (STRING, STRING | {"enum": ["a"]}, "narrowed", True, False),
    (INTEGER | {"minimum": 0}, INTEGER | {"minimum": 1}, "narrowed", True, False),
    (INTEGER | {"maximum": 5}, INTEGER | {"maximum": 9}, "widened", False, True),
    (NUMBER | {"minimum": 0}, NUMBER | {"exclusiveMinimum": 0}, "narrowed", True, False),
    (STRING, STRING | {"maxLength": 9}, "narrowed", True, False),
    (STRING | {"minLength": 1}, STRING, "widened", False, True),
    (STRING, STRING | {"pattern": "^a"}, "narrowed", True, False),
    (STRING | {"format": "date"}, STRING, "widened", False, True),
    (INTEGER | {"multipleOf": 2}, INTEGER | {"multipleOf": 4}, "narrowed", True, False),
    (array(STRING), array(STRING, uniqueItems=True), "narrowed", True, False),
    (array(STRING, maxItems=9), array(STRING, maxItems=3), "narrowed", True, False),
    (array(obj(a=array(NUMBER))), array(obj(a=array(INTEGER))), "narrowed", True, False),
    ({"oneOf": [CAT, DOG]}, {"oneOf": [DOG]}, "narrowed", True, False),
    ({"anyOf": [CAT]}, {"anyOf": [DOG, CAT]}, "widened", False, True),
    ({"anyOf": [CAT, DOG]}, {"anyOf": [DOG | {"required": ["kind", "age"]}, CAT]}, "made-required", True, False),
    (INTEGER | {"default": 1}, INTEGER | {"default": 2}, "default-changed", False, False),
]


@pytest.mark.parametrize(("old", "new", "kind", "breaks_callers", "breaks_readers"), SCHEMA_CHANGES)
def test_a_schema_change_through_a_reference(old, new, kind, breaks_callers, breaks_readers):
    def catalog(key, schema):
        return spec(
            {"t": {key: obj(x={"$ref": "#/schemas/X"}, y=array({"$ref": "#/schemas/X"}))}}, "mcp", schemas={"X": schema}
        )

    assert (
        changes(catalog("parameters", old), catalog("parameters", new)) == [(f"parameter-{kind}", breaks_callers)] * 2
    )
    assert changes(catalog("returns", old), catalog("returns", new)) == [(f"result-{kind}", breaks_readers)] * 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (STRING | {"pattern": "^a"}, STRING | {"pattern": "^b"}),
        (STRING, STRING | {"not": {"const": "a"}}),
        (obj(a=STRING), obj(a=STRING) | {"dependentRequired": {"a": ["b"]}}),
    ],
)
def test_what_cannot_be_classified_is_said_to_be_so(old, new):
    assert changes(*(spec({"t": {"parameters": obj(x=schema)}}, "mcp") for schema in (old, new))) == [
        ("unclassified", False)
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (obj("a", "b", a=STRING, b=INTEGER), obj("b", "a", b=INTEGER, a=STRING)),
        ({"enum": ["a", "b"]}, {"anyOf": [{"const": "b"}, {"const": "a"}]}),
        ({"type": ["string", "null"], "description": "S."}, {"anyOf": [NULL, STRING], "description": "S."}),
        (INTEGER | {"exclusiveMinimum": 0}, INTEGER | {"minimum": 1}),
        ({"enum": [1, 2, 3]}, INTEGER | {"minimum": 1, "maximum": 3}),
        (CAT, {"$ref": "#/schemas/Cat"}),
        (obj(a=STRING, b=STRING), {"allOf": [obj(a=STRING), obj(b=STRING)]}),
        ({"$ref": "#/schemas/Tree"}, obj(next={"$ref": "#/schemas/Tree"})),
    ],
)
def test_another_spelling_is_no_change(old, new):
    schemas = {"Cat": CAT, "Tree": obj(next={"$ref": "#/schemas/Tree"})}
    assert changes(*(spec({"t": {"parameters": obj(x=x)}}, "mcp", schemas=schemas) for x in (old, new))) == []


def test_a_property_that_a_map_took_before_is_compared_with_it():
    old = {"type": "object", "additionalProperties": STRING}
    catalogs = (spec({"t": {"parameters": schema}}, "mcp") for schema in (old, old | {"properties": {"k": INTEGER}}))
    assert ("parameter-narrowed", True) in changes(*catalogs)


def test_swapping_the_descriptions_of_values_is_a_rewording():
    def catalog(*words):
        values = [{"const": value, "description": word} for value, word in zip("ab", words, strict=True)]
        return spec({"t": {"parameters": obj(x={"oneOf": values})}}, "mcp")

    assert changes(catalog("buy", "sell"), catalog("sell", "buy")) == [("description-changed", False)]


def one(tool=None, *targets, **sections):
    return spec({"t": tool or {}}, *targets or ["openai"], **sections)


def regrouped(defer, *names):
    groups = {name: {"description": "Things.", "tools": [tool]} for name, tool in zip(names, "ab", strict=True)}
    return spec({"a": {}, "b": {}}, ("openai", {"defer": defer}), groups=groups)


BOOK = {"description": "Find a book by its title.", "parameters": obj(title=STRING)}
CATALOG_CHANGES = [
    (spec({"t": {}, "u": {}}), spec({"t": {}}), "tool-removed", True),
    (spec({"find_book": BOOK}), spec({"lookup": BOOK}), "tool-renamed", True),
    (spec({"t": {}}), spec({"t": {}, "u": {"effect": "destructive"}}), "tool-added", False),
    (one(CODE), one({"returns": STRING}), "caller-removed", True),
    (one(CODE), one(CODE | {"allowed_callers": ["programmatic"]}), "caller-removed", True),
    (one({"returns": STRING}), one(CODE), "caller-added", False),
    (one(CODE), one(CODE | {"overrides": {"openai": {"allowed_callers": ["direct"]}}}), "caller-removed", True),
    (one({"returns": STRING}), one(), "result-removed", True),
    (one(READ), one({"effect": "destructive"}), "effect-raised", False),
    (one(READ), one(), "effect-raised", False),
    (one({"description": "Old."}), one({"description": "New."}), "description-changed", False),
    (
        one(READ | {"result_cache": {"ttl": 5}}),
        one(READ | {"result_cache": {"ttl": "5s", "scope": "user"}}),
        "cache-scope-widened",
        False,
    ),
    (one(), one({"invalidates": []}), "invalidation-changed", False),
    (regrouped("always", "x", "y"), regrouped("always", "x", "z"), "namespace-changed", True),
    (regrouped("never", "x", "y"), regrouped("never", "x", "z"), "group-changed", False),
    (regrouped("never", "x", "y"), regrouped("always", "x", "y"), "deferral-changed", True),
    (regrouped("always", "x", "y"), regrouped("auto", "x", "y"), "deferral-changed", True),
    (one({}, "openai", "claude"), one({}, "openai"), "target-removed", True),
    (one({}, "openai"), one({}, "openai", "claude"), "target-added", False),
    (one({}, "openai"), one({}, ("openai", {"api": "openai-chat"})), "api-changed", True),
    (one({}, ("openai", {"budget": 500})), one({}, ("openai", {"budget": 900})), "budget-raised", False),
    (one({}, ("openai", {"budget": 500})), one(), "budget-raised", False),
    (one(), one(rules={"ungrouped-tool": "warning"}), "rule-lowered", False),
    ("tools: {t: {}}", "tools:\n  t: {}  # toolcat: ignore[ungrouped-tool] later", "ignore-added", False),
]


@pytest.mark.parametrize(("old", "new", "kind", "breaking"), CATALOG_CHANGES)
def test_a_catalog_change(old, new, kind, breaking):
    assert changes(old, new) == [(kind, breaking)]
    assert changes(new, new) == []


def test_moving_a_tool_and_its_ignore_between_files_is_no_change():
    a, b = "  a: {}  # toolcat: ignore[ungrouped-tool] later\n", "  b: {}\n"
    result = review(load(f"tools:\n{a}{b}"), checked([f"tools:\n{b}", f"\n\ntools:\n{a}"]))
    assert (result.changes, result.findings) == ([], [])
    assert [cost.cache_invalidated for cost in result.targets] == [False, False]


def test_only_new_findings_are_listed():
    result = review(load("tools: {b: {}}"), checked("tools:\n  a: {}\n  b: {}"))
    assert [finding.message for finding in result.findings] == ["`a` has no description", "`a` is in no group"]


@pytest.mark.parametrize(("deferred", "invalidated"), [(True, [False, True]), (False, [True, True])])
def test_cost_and_the_prompt_cache(deferred, invalidated):
    def catalog(words):
        return spec(many(22) | {"t": {"description": "word " * words, "defer_loading": deferred}}, "claude", "openai")

    costs = review(load(catalog(1)), checked(catalog(101))).targets
    assert [cost.cache_invalidated for cost in costs] == invalidated
    assert costs[1].tokens_after - costs[1].tokens_before == (0 if deferred else 100)
    assert costs[0].dollars_after == pytest.approx(costs[0].tokens_after * 2 / 1000)


@given(st.integers(0, 2**32))
@pytest.mark.filterwarnings("ignore:Possible nested set")
def test_a_change_that_refuses_a_valid_call_is_never_called_safe(seed):
    random = Random(seed)
    old = root_schema(random)
    path, node = random.choice(walk(old))
    edit = random.choice([{"minimum": 2}, {"maxLength": 1}, {"type": "string"}, {"minItems": 2}, {"enum": ["a", 1]}])
    edit = {"required": list(node["properties"])} if "properties" in node else edit
    new = rewrite(old, lambda each, at: each | edit if at == path else each)
    was, now = map(jsonschema.Draft202012Validator, (old, new))
    if any(
        was.is_valid(value) and not now.is_valid(value) for value in (value_for(random, old, old) for _ in range(30))
    ):
        assert {shift.kind for shift in compare(old, new)} & (REFUSES_MORE | {"unclassified"}), (old, path, edit)
