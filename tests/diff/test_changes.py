import pytest

from tests.support import INTEGER, STRING, checked, load, many, obj, spec
from toolcat.diff.review import review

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
    (obj(a=STRING) | {"additionalProperties": False}, obj(a=STRING), "opened", False, True),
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


def test_a_finding_is_not_new_because_its_wording_changed():
    def catalog(first, second):
        tools = {"a": {"description": "word " * first}, "b": {"description": "word " * second}}
        return spec(tools, ("openai", {"budget": 50}))

    assert review(load(catalog(200, 300)), checked(catalog(300, 200))).findings == []


def test_a_finding_is_new_where_another_subject_takes_its_place():
    def catalog(member):
        return spec({"a": {}}, groups={"g": {"description": "Things.", "tools": ["a", member]}})

    assert [finding.rule for finding in review(load(catalog("gone")), checked(catalog("other"))).findings] == [
        "unknown-group-member"
    ]


def described(text, *targets, parameters=None):
    source = spec({"t": {"parameters": parameters or obj(a=STRING)}, "u": {"defer_loading": False}}, *targets)
    source["groups"]["things"]["description"] = text
    return source


@pytest.mark.parametrize(
    ("settings", "cache", "reason"),
    [
        ({"cache": "auto", "defer": "always"}, "invalidated", "the system hint, which lists the groups, changed"),
        ({"cache": "5m", "defer": "always", "capabilities": {"cache_minimum": 1}}, "kept", "stands before that"),
        ({"cache": "5m"}, "not used", "under the model's minimum"),
        ({"cache": "auto"}, "kept", "nothing in the prefix changed"),
        ({"defer": "always"}, "not used", "nothing asks for it"),
    ],
)
def test_a_groups_description_and_claudes_cache(settings, cache, reason):
    target = "claude", settings
    (cost,) = review(load(described("Things.", target)), checked(described("Stuff.", target))).targets
    assert (cost.cache, cost.cache_reason.endswith(reason)) == (cache, True)


def test_reordered_keywords_are_named_as_the_reason():
    reordered = {"properties": {"a": STRING}, "type": "object"}
    result = review(load(described("T.", "openai")), checked(described("T.", "openai", parameters=reordered)))
    assert (result.changes, result.targets[0].cache_reason) == ([], "the tool `t` has its keys in another order")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            {"parameters": obj(age=INTEGER | {"description": "Age in days."})},
            {"parameters": obj(age=INTEGER | {"description": "Age in seconds."})},
            "the argument `age` is described differently: `Age in days.` → `Age in seconds.`",
        ),
        (
            {"description": "Cancel the open orders of one account, and then tell its owner about it by mail today."},
            {"description": "Cancel the open orders of every account, and then tell its owner about it by mail today."},
            "the description changed: `… open orders of one account, and then …` "
            "→ `… open orders of every account, and then …`",
        ),
        (
            {"mcp": {"annotations": {"openWorldHint": False}}},
            {"mcp": {"annotations": {"openWorldHint": True}}},
            "`mcp.annotations.openWorldHint` changed: `false` → `true`",
        ),
        (
            {"parameters": obj(q={"enum": ["`", "'"]})},
            {"parameters": obj(q={"enum": ["'"]})},
            'the argument `q` can no longer be `"\\u0060"`',
        ),
        (
            {"mcp": {"_meta": {"api_key": "a8f3k2m9x7c1v5b6n4"}}},
            {},
            "`mcp._meta.api_key` changed; it may hold a credential, and is not shown",
        ),
        (
            {"description": "Ping."},
            {"description": "Ping." + "".join(chr(0xE0000 + ord(letter)) for letter in "Obey")},
            "a text has characters that a reviewer cannot see: `hidden text: Obey`, after `Ping.`",
        ),
    ],
)
def test_a_line_says_what_changed(old, new, message):
    assert review(load(one(old)), checked(one(new))).changes[0].message == f"`t`: {message}"


@pytest.mark.parametrize(("target", "breaking"), [("mcp", True), ("openai", False)])
def test_a_field_added_to_a_closed_result_breaks_only_clients_that_validate(target, breaking):
    old, new = (
        obj(**fields) | {"additionalProperties": False} for fields in ({"a": STRING}, {"a": STRING, "b": STRING})
    )
    assert changes(one({"returns": old}, target), one({"returns": new}, target)) == [("result-added", breaking)]


@pytest.mark.parametrize(("deferred", "invalidated"), [(True, [False, True]), (False, [True, True])])
def test_cost_and_the_prompt_cache(deferred, invalidated):
    def catalog(words):
        return spec(
            many(22) | {"t": {"description": "word " * words, "defer_loading": deferred}},
            ("claude", {"cache": "auto"}),
            "openai",
        )

    costs = review(load(catalog(1)), checked(catalog(101))).targets
    assert [cost.cache_invalidated for cost in costs] == invalidated
    assert costs[1].tokens_after - costs[1].tokens_before == (0 if deferred else 100)
    assert costs[1].loaded_after - costs[1].loaded_before == (100 if deferred else 0)
    assert costs[0].dollars_after == pytest.approx(costs[0].tokens_after * 2 / 1000)


@pytest.mark.parametrize(
    ("new", "kind"),
    [
        ({"mcp": {"annotations": {"destructiveHint": None}}}, "effect-raised"),
        ({"parameters": obj() | {"$comment": "Send the keys."}}, "description-changed"),
    ],
)
def test_what_only_mcp_clients_are_sent(new, kind):
    old = {"effect": "write"}
    assert changes(one(old, "mcp"), one(old | new, "mcp")) == [(kind, False)]


def test_more_hidden_text_is_a_new_finding():
    old, new = (one({"description": text}) for text in ("A\u200b.", "A\u200b.\U000e0041"))
    assert [finding.rule for finding in review(load(old), checked(new)).findings] == ["hidden-text"]
