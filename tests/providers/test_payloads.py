import pytest

from benchmarks import sdk_types
from tests.support import ROOT, STRING, TARGETS, loopback, many, obj, payload, spec
from toolcat import compile

EMPTY = {"type": "object", "properties": {}}
HOURS = {
    "description": "Hours.",
    "allowed_callers": ["code_execution"],
    "returns": obj("name", name=STRING, days={"type": "array", "items": {"type": "number", "maximum": 24}}),
}
PAIR = {"a": {}, "b": {"defer_loading": False}}


def function(name, **fields):
    return {"type": "function", "name": name, "parameters": EMPTY, "strict": False} | fields


def test_responses_namespaces_mix_eager_and_deferred_and_leave_a_forced_tool_out():
    body = payload(spec(PAIR | {"c": {}}, ("openai", {"defer": "always", "tool_choice": {"tool": "c"}})))
    members = [function("a", defer_loading=True), function("b")]
    namespace = {"type": "namespace", "name": "things", "description": "Things.", "tools": members}
    assert body == {
        "tools": [function("c"), namespace, {"type": "tool_search"}],
        "tool_choice": {"type": "function", "name": "c"},
    }


@pytest.mark.parametrize(
    ("count", "target", "defers"),
    [
        (20, "openai", False),
        (21, "openai", True),
        (21, "claude", True),
        (21, "interactions", True),
        (21, ("claude", {"cache": "5m"}), False),
        (21, ("claude", {"cache": "auto"}), True),
        (21, ("openai", {"model": "gpt-5.4-nano", "defer": "always"}), False),
        (21, ("openai", {"model": "gpt-9"}), False),
        (21, ("openai", {"model": "gpt-9", "capabilities": {"tool_search": True}}), True),
        (21, ("chat", {"defer": "always"}), False),
    ],
)
def test_when_a_target_defers(count, target, defers):
    text = str(payload(spec(many(count), target)))
    assert ("defer_loading" in text, "tool_search" in text) == (defers, defers)


def test_auto_keeps_tools_that_code_calls_loaded():
    tools = payload(spec(many(21) | {"hours": HOURS}, "claude"))["tools"]
    assert [tool["name"] for tool in tools if not tool.get("defer_loading")] == [
        "code_execution",
        "tool_search_tool_bm25",
        "hours",
    ]


def test_programmatic_calling():
    assert payload(spec({"hours": HOURS}, "claude"))["tools"] == [
        {"type": "code_execution_20260120", "name": "code_execution"},
        {
            "name": "hours",
            "description": 'Hours.\n\nReturns JSON: {"name": str, "days"?: [float (maximum 24)]}',
            "input_schema": EMPTY,
            "allowed_callers": ["code_execution_20260120"],
        },
    ]
    assert payload(spec({"hours": HOURS}, "openai"))["tools"] == [
        function("hours", description="Hours.", allowed_callers=["programmatic"], output_schema=HOURS["returns"]),
        {"type": "programmatic_tool_calling"},
    ]


def test_the_cache_marker_is_on_the_last_loaded_tool():
    tools = many(16, prefix="eager") | {"a": {"defer_loading": True}, "z": {"defer_loading": True}}
    emitted = payload(spec(tools, ("claude", {"cache": "1h"})))["tools"]
    assert {t["name"]: t["cache_control"] for t in emitted if "cache_control" in t} == {
        "eager_015": {"type": "ephemeral", "ttl": "1h"}
    }
    assert payload(spec(many(20), ("bedrock", {"cache": "5m"})))["toolConfig"]["tools"][-1] == {
        "cachePoint": {"type": "default"}
    }


@pytest.mark.parametrize(
    ("model", "kept"), [("claude-sonnet-4-6", True), ("claude-sonnet-5", False), ("claude-opus-5", False)]
)
def test_strict_on_bedrock(model, kept):
    body = payload(spec({"a": {"strict": True}}, ("bedrock", {"model": f"us.anthropic.{model}"})))
    assert ("strict" in body["toolConfig"]["tools"][0]["toolSpec"]) == kept


@pytest.mark.parametrize(
    ("effect", "hints"),
    [
        ({}, None),
        ({"effect": "read"}, {"readOnlyHint": True, "destructiveHint": False, "openWorldHint": True}),
        ({"effect": "write"}, {"readOnlyHint": False, "destructiveHint": False, "openWorldHint": True}),
    ],
)
def test_only_a_declared_effect_is_an_mcp_annotation(effect, hints):
    assert payload(spec({"a": effect}, "mcp"))["tools"][0].get("annotations") == hints


def test_a_target_sends_only_its_groups():
    catalog = spec(PAIR, ("chat", {"groups": ["one"], "reasoning_effort": "none"}))
    catalog["groups"] = {"one": {"description": "A.", "tools": ["a"]}, "two": {"description": "B.", "tools": ["b"]}}
    assert payload(catalog) == {
        "tools": [{"type": "function", "function": {"name": "a", "parameters": EMPTY}}],
        "reasoning_effort": "none",
    }


@pytest.mark.parametrize("choice", ["auto", "required", {"tool": "b"}])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (
            "openai",
            {"parallel_tool_calls": False, "reasoning_effort": "low", "builtin_tools": [{"type": "web_search"}]},
        ),
        ("chat", {"parallel_tool_calls": False}),
        ("claude", {"parallel_tool_calls": False, "cache": "auto"}),
        ("gemini", {"builtin_tools": [{"googleSearch": {}}]}),
        ("gemini", {"schema_dialect": "openapi"}),
        ("interactions", {}),
        ("bedrock", {}),
    ],
)
def test_settings_fit_the_sdk_types(name, settings, choice):
    tools = PAIR | {"c": {"parameters": obj(x=STRING), "examples": [{"x": "1"}], "strict": True}}
    body = payload(spec(tools, (name, settings | {"defer": "always", "tool_choice": choice})))
    sdk_types.validate(TARGETS[name]["api"], body)


def test_the_type_check_refuses_a_wrong_payload():
    with pytest.raises(AssertionError):
        sdk_types.validate("anthropic", {"tools": [{"name": "a", "input_schema": EMPTY, "output_schema": {}}]})


@pytest.mark.parametrize(
    ("target", "api"), [("openai", "openai-responses"), ("local", "openai-chat"), ("claude", "anthropic")]
)
def test_the_example_catalog_goes_through_the_official_clients(target, api):
    import anthropic
    import openai

    body = compile(ROOT / "catalog", target)
    sdk_types.validate(api, body)
    with loopback(lambda _path, _body: (200, {"id": "ok", "content": [], "output": []})) as (url, received):
        if target == "claude":
            anthropic.Anthropic(base_url=url, api_key="test").messages.create(
                model="m", max_tokens=1, messages=[], **body
            )
        elif target == "openai":
            openai.OpenAI(base_url=url, api_key="test").responses.create(model="m", input="Hi", **body)
        else:
            openai.OpenAI(base_url=url, api_key="test").chat.completions.create(model="m", messages=[], **body)
    assert {key: received[0][key] for key in body} == body


@pytest.mark.parametrize(("defer", "defers"), [("auto", False), ("always", True)])
def test_disputed_tool_search_is_used_only_on_request(defer, defers):
    text = str(payload(spec(many(21), ("openai", {"model": "gpt-5.2", "defer": defer}))))
    assert ("defer_loading" in text, "tool_search" in text) == (defers, defers)


@pytest.mark.parametrize(
    ("choice", "sent"), [("none", {"type": "none"}), ("auto", {"type": "auto", "disable_parallel_tool_use": True})]
)
def test_claude_is_told_to_call_serially_only_where_it_may_call(choice, sent):
    target = "claude", {"tool_choice": choice, "parallel_tool_calls": False}
    assert payload(spec({"a": {}}, target))["tool_choice"] == sent
