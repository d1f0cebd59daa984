"""A call through a framework behaves as `box.call` does."""

import asyncio
import json

import pytest

from tests.adapters.frameworks import FRAMEWORKS, PAIRS, box_of, results
from tests.support import INTEGER, STRING, obj
from toolcat.runtime import IdentityError, ToolCallError, current_call

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
LOOKUP = {
    "description": "Look up.",
    "effect": "read",
    "result_cache": {"ttl": "1h"},
    "parameters": obj("key", key=STRING | {"pattern": "^k"}, limit=INTEGER),
}


@pytest.mark.parametrize(("name", "target"), PAIRS)
def test_a_strict_null_a_bad_argument_a_hit_and_a_write(name, target):
    ran = []

    def lookup(key, limit=10):
        ran.append(current_call())
        return {"key": key, "limit": limit, "ok": True}

    is_lowered = target in ("openai", "chat")
    box = box_of({"lookup": LOOKUP | {"strict": is_lowered}, "save": {}}, target, {"lookup": lookup})
    good, bad = {"key": "k1"} | ({"limit": None} if is_lowered else {}), {"key": "x", "limit": 1}
    with pytest.raises(ToolCallError) as refusal:
        box.call("lookup", bad, session="s1")
    turns = [("lookup", good), ("lookup", bad)], [("lookup", good)], [("save", {})], [("lookup", good)]
    first, refused, hit, _, fresh = results(target, FRAMEWORKS[name].converse(box, *turns)[-1])
    assert first == hit == fresh == '{"key":"k1","limit":10,"ok":true}'
    assert refused == str(refusal.value) or json.loads(refused) == {"error": str(refusal.value)}
    assert box.stats()["lookup"] == {"hits": 1, "misses": 2, "skips": 0}
    assert [(call.user, call.session) for call in ran] == [("u1", "s1")] * 2


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("name", FRAMEWORKS)
def test_every_kind_of_handler_in_either_kind_of_run(name, is_async):
    loops = set()

    async def later():
        await asyncio.sleep(0)
        loops.add(asyncio.get_running_loop())
        return current_call().user

    handlers = {"plain": lambda: current_call().user, "later": later, "wrapped": lambda: later()}
    box = box_of({tool: {} for tool in handlers}, "chat", handlers)
    received = FRAMEWORKS[name].converse(box, [(tool, {}) for tool in handlers], is_async=is_async)
    assert results("chat", received[-1]) == ["u1"] * 3
    assert len(loops) == 1


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_sessions_share_no_result(name):
    box = box_of({"lookup": LOOKUP}, "chat", {"lookup": lambda key, limit=1: current_call().session})
    for session in ("s1", "s2", "s1"):
        received = FRAMEWORKS[name].converse(box, [("lookup", {"key": "k"})], who={"user": "u", "session": session})
        assert results("chat", received[-1]) == [session]
    assert box.stats()["lookup"]["hits"] == 1


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_a_handlers_failure_reaches_the_model_each_time_and_its_bug_never(name):
    messages = iter(["The shop is closed.", ""])

    def fail():
        raise ToolCallError(next(messages))

    def crash():
        raise ValueError("a secret")

    failure = {"content": [{"type": "text", "text": "No stock."}], "isError": True}
    handlers = {"fail": fail, "flagged": lambda: failure, "crash": crash}
    box = box_of({tool: {} for tool in handlers}, "chat", handlers)
    received = FRAMEWORKS[name].converse(box, [("fail", {})], [("fail", {})], [("flagged", {})])
    words = ["The shop is closed.", "The tool fail failed.", "No stock."]
    assert all(word in result for word, result in zip(words, results("chat", received[-1]), strict=True))
    with pytest.raises(Exception, match="a secret"):
        FRAMEWORKS[name].converse(box, [("crash", {})])


@pytest.mark.parametrize("name", ["pydantic", "langchain"])
def test_claude_is_told_which_results_are_errors(name):
    received = FRAMEWORKS[name].converse(box_of({"get": {}}, "claude"), [("get", {}), ("get", {"other": 1})])
    assert [block.get("is_error", False) for block in received[-1]["messages"][-1]["content"]] == [False, True]


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_an_argument_may_have_a_name_that_a_framework_uses(name):
    given = dict.fromkeys(["config", "runtime", "run_manager", "callbacks", "self", "ctx", "title", "args"], "x")
    box = box_of({"get": {"parameters": obj(**dict.fromkeys(given, STRING))}}, "chat")
    for is_async in (False, True):
        received = FRAMEWORKS[name].converse(box, [("get", given)], is_async=is_async)
        assert json.loads(*results("chat", received[-1])) == given
        assert received[0]["tools"][0]["function"]["parameters"]["properties"].keys() == given.keys()


@pytest.mark.parametrize(("name", "target"), [pair for pair in PAIRS if pair[0] != "middleware"])
def test_an_image_goes_as_an_image_or_the_model_is_told(name, target):
    blocks = [{"type": "text", "text": "A chart."}, {"type": "image", "data": PIXEL, "mimeType": "image/png"}]
    box = box_of({"draw": {}}, target, {"draw": lambda: {"content": blocks}})
    sent = json.dumps(FRAMEWORKS[name].converse(box, [("draw", {})])[-1])
    forms = {"claude": '"media_type": "image/png"', "gemini": "inline"}
    is_left_out = target == "chat" and name != "pydantic"
    assert "A chart." in sent
    assert ("An image is left out" if is_left_out else forms.get(target, f"data:image/png;base64,{PIXEL}")) in sent


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_a_missing_or_wrong_identity_function_is_refused(name):
    async def session(_):
        return "s1"

    box, framework = box_of({"lookup": LOOKUP}, "chat"), FRAMEWORKS[name]
    with pytest.raises(IdentityError, match="lookup caches results by session, so the adapter needs `session=`"):
        framework.adapt(box, session=None)
    with pytest.raises(IdentityError, match="`user=` must be a function"):
        framework.adapt(box, user="u1")
    with pytest.raises(Exception, match="must not be async"):
        framework.converse(box, [("lookup", {"key": "k"})], session=session)


def test_an_async_write_in_a_sync_call_outdates_what_was_read_while_it_ran():
    stock = [1]

    async def save():
        assert await box.acall("lookup", {"key": "k"}, session="s") == 1
        stock[0] = 2

    box = box_of({"lookup": LOOKUP, "save": {}}, "chat", {"lookup": lambda key, limit=1: stock[0], "save": save})
    box.call("save", run_async=asyncio.run)
    assert box.call("lookup", {"key": "k"}, session="s") == 2
