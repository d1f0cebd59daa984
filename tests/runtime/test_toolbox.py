import asyncio
import json
from pathlib import Path

import pytest

from tests.support import INTEGER, STRING, obj, run, spec, write
from toolcat.runtime import (
    MemoryStore,
    Toolbox,
    ToolboxError,
    ToolCallError,
    aguard_answer,
    current_call,
    foreign_words,
    guard_answer,
)

LINE = obj("sku", sku=STRING, size=INTEGER | {"maximum": 9})
ORDER = obj(
    "lines", lines={"type": "array", "items": {"$ref": "#/schemas/Line"}}, note=STRING, due={"type": ["string", "null"]}
)
KOREAN = ["Hangul", "Han", "Latin"]


def echo(**arguments):
    return arguments


@pytest.fixture
def built(here):
    tools = {
        "order": {"parameters": ORDER, "strict": True},
        "find": {
            "parameters": obj("q", q=STRING, limit=INTEGER | {"default": 5}),
            "overrides": {"chat": {"parameters": obj(id=INTEGER)}},
        },
    }
    groups = {name: {"description": f"The {name}.", "tools": [name]} for name in tools}
    run(
        "build",
        write(
            "c.yaml",
            spec(tools, "openai", "claude", ("chat", {"groups": ["find"]}), groups=groups, schemas={"Line": LINE}),
        ),
    )
    return "payloads"


@pytest.mark.parametrize(
    ("handlers", "says"),
    [
        ({"order": echo}, "find has no handler"),
        ({"order": echo, "find": echo, "extra": echo}, "extra has no tool"),
        ({"order": echo, "find": lambda q: q}, "does not take limit"),
        ({"order": lambda lines, note, due=None: 0, "find": echo}, "needs note"),
        ({"order": echo, "find": "echo"}, "not callable"),
    ],
)
def test_handlers_must_agree_with_the_catalog(handlers, says, built):
    with pytest.raises(ToolboxError, match=says):
        Toolbox.load(built, handlers)


def test_a_target_has_only_its_tools_with_its_overrides(built):
    box = Toolbox.load(built, {"find": echo, "order": echo}, target="chat")
    assert box.call("find", {"id": 1}) == {"id": 1}
    assert box.system_hint().endswith("- find: The find.")
    with pytest.raises(ToolCallError, match="no tool named 'order'"):
        box.call("order", {"lines": []})
    assert Toolbox.load(built, {"find": echo}, target="chat").payload() == json.loads(
        Path("payloads/chat.json").read_bytes()
    )


def test_a_payload_is_a_fresh_copy(built):
    box = Toolbox.load(built, {"find": echo, "order": echo})
    box.payload("claude")["tools"].clear()
    assert len(box.payload("claude")["tools"]) == 2


def test_strict_nulls_are_undone_where_the_source_has_none(built):
    box = Toolbox.load(built, {"find": echo, "order": echo})
    sent = {"lines": [{"sku": "a", "size": None}], "note": None, "due": None}
    assert box.call("order", sent) == {"lines": [{"sku": "a"}], "due": None}
    assert sent["note"] is None


@pytest.mark.parametrize(
    ("name", "arguments", "says"),
    [
        ("order", {"lines": [{"sku": "a", "size": 10}]}, "lines.0.size: 10 is greater than the maximum of 9"),
        ("order", {"lines": None}, '"lines" is a required property'),
        ("find", {"q": "x", "limit": None}, "limit: null is not of type"),
        ("find", '{"q": ', "not valid JSON"),
        ("find", "[]", "must be a JSON object"),
        ("find", {"q": "x", "admin": True}, "no argument 'admin'"),
        ("find", {"q": ["x" * 5000]}, "is not of type"),
        ("fnid", {}, "Did you mean find"),
    ],
)
def test_a_bad_call_is_explained_to_the_model(name, arguments, says, built):
    box = Toolbox.load(built, {"order": echo, "find": lambda q, limit, admin=False: admin})
    with pytest.raises(ToolCallError, match=says) as raised:
        box.call(name, arguments)
    assert len(str(raised.value)) < 500


def test_a_default_is_supplied_only_where_the_handler_needs_it(built):
    assert Toolbox.load(built, {"order": echo, "find": lambda q, limit: limit}).call("find", {"q": ""}) == 5
    assert Toolbox.load(built, {"order": echo, "find": echo}).call("find", {"q": ""}) == {"q": ""}


def test_the_current_call_in_every_kind_of_handler(built):
    async def who(**_):
        await asyncio.sleep(0.01)
        return current_call().user

    async def ask(handler):
        box = Toolbox.load(built, {"order": echo, "find": handler})
        return await asyncio.gather(*(box.acall("find", {"q": ""}, user=user) for user in "ab"))

    for handler in (who, lambda **_: who(), lambda **_: current_call().user):
        assert asyncio.run(ask(handler)) == ["a", "b"]
    with pytest.raises(ToolboxError, match="acall"):
        Toolbox.load(built, {"order": echo, "find": who}).call("find", {"q": ""})
    with pytest.raises(ToolboxError):
        current_call()


def test_a_changed_definition_misses(here):
    store, results = MemoryStore(namespace="app"), []
    for description in ("One.", "One.", "Two."):
        run(
            "build",
            write(
                "c.yaml",
                spec({"a": {"description": description, "effect": "read", "result_cache": {"ttl": 60}}}, "mcp"),
            ),
        )
        results.append(Toolbox.load("payloads", {"a": lambda: len(results)}, store=store).call("a", session="s"))
    assert results == [0, 0, 2]


@pytest.mark.parametrize(
    ("manifest", "says"), [("{", "damaged"), ({"version": 2}, "upgrade toolcat"), ([], "not a toolcat manifest")]
)
def test_an_unusable_manifest(manifest, says, here):
    write("payloads/manifest.json", manifest)
    with pytest.raises(ToolboxError, match=says):
        Toolbox.load("payloads", {})


def test_foreign_words():
    assert foreign_words("BTC 價格은 5% 올랐다 — café ✓ 😀 µs", KOREAN) == []
    assert foreign_words("자료가 उपलब्ध하지 않다. данные, данные, です", KOREAN) == ["उपलब्ध", "данные", "です"]
    with pytest.raises(ToolboxError):
        foreign_words("x", ["Korean"])


@pytest.mark.parametrize(
    ("rewritten", "kept"), [("자료 없음", "자료 없음"), ("нет 자료", "данные 없음"), ("", "данные 없음")]
)
def test_the_guard_asks_once_and_names_the_words(rewritten, kept):
    asked = []

    async def rewrite(instruction):
        asked.append(instruction)
        return rewritten

    assert guard_answer("данные 없음", lambda text: asyncio.run(rewrite(text)), KOREAN) == kept
    assert asyncio.run(aguard_answer("данные 없음", rewrite, KOREAN)) == kept
    assert guard_answer("괜찮다", None, KOREAN) == "괜찮다"
    assert len(asked) == 2 and all('"данные"' in instruction for instruction in asked)
