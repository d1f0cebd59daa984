"""Hosts that copy OpenAI's APIs."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.corpus import catalogs
from benchmarks.real_catalogs import imported
from tests.support import (
    INTEGER,
    STRING,
    checked,
    found,
    levels,
    obj,
    payload,
    request_levels,
    run,
    run_json,
    spec,
    write,
)
from toolcat.facts.hosts import hosts
from toolcat.schema.patterns import features, for_a_grammar

E, W = "error", "warning"
CHAT, RESPONSES = "openai-chat", "openai-responses"
CLOSED = {"additionalProperties": False}


def chat(schema=None, name="t", **fields):
    return {"type": "function", "function": {"name": name, "parameters": schema or obj()} | fields}


def many(count):
    return [chat(name=f"t{index}") for index in range(count)]


def forced(**more):
    return {"tools": [chat()], "tool_choice": "required"} | more


FUNCTION = {"type": "function", "name": "t", "parameters": obj(), "strict": False}
CALL = {
    "role": "assistant",
    "tool_calls": [{"id": "c", "type": "function", "function": {"name": "t", "arguments": ""}}],
}
USER = {"role": "user", "content": "Hi"}
BOUNDED = obj("a", a=STRING | {"minLength": 1}) | CLOSED
SIX_SITES = {"type": "web_search", "filters": {"allowed_domains": [f"{name}.example" for name in "abcdef"]}}


@pytest.mark.parametrize(
    ("platform", "api", "model", "request_", "expected"),
    [
        ("mistral", CHAT, None, {"tools": [chat(strict=True)], "tool_choice": "any"}, []),
        ("mistral", CHAT, None, [{"type": "function", "function": {"name": "t"}}], [("refused-by-host", E)]),
        ("mistral", CHAT, None, [chat(), {"type": "document_library", "library_ids": ["l"]}], []),
        ("groq", CHAT, None, {"tools": [chat()], "tool_choice": "any"}, [("malformed-request", E)]),
        ("groq", CHAT, None, [chat(), {"type": "browser_search"}, {"type": "code_interpreter"}], []),
        ("groq", CHAT, None, many(129), [("limit-exceeded", E)]),
        ("groq", CHAT, None, [chat(obj() | {"required": []})], [("unsupported-schema", E)]),
        ("groq", CHAT, None, [chat(obj(a={"type": "object", "required": []}))], [("unsupported-schema", E)]),
        ("groq", CHAT, None, [chat(obj(a=STRING) | {"required": []})], []),
        ("xai", CHAT, "grok-4.3", many(129), [("limit-exceeded", W)]),
        ("xai", CHAT, "grok-4.3", many(351), [("limit-exceeded", E)]),
        ("xai", CHAT, "grok-4.3", [chat(obj(a={"type": "string", "enum": ["a/b"]}))], []),
        ("xai", RESPONSES, "grok-4.3", [SIX_SITES, {"type": "x_search"}], [("invalid-tool-option", W)]),
        ("deepseek", CHAT, "deepseek-v4-pro", forced(), [("invalid-tool-choice", E)]),
        ("deepseek", CHAT, "deepseek-v4-pro", forced(reasoning_effort="high"), [("invalid-tool-choice", E)]),
        ("deepseek", CHAT, "deepseek-v4-pro", forced(thinking={"type": "disabled"}), []),
        ("deepseek", CHAT, "deepseek-chat", forced(), []),
        ("deepseek", CHAT, "deepseek-chat", forced(thinking={"type": "enabled"}), [("invalid-tool-choice", E)]),
        ("deepseek", CHAT, None, [chat(obj() | CLOSED, strict=True), chat(name="u")], [("refused-by-host", E)]),
        ("deepseek", CHAT, None, [chat(BOUNDED, strict=True)], [("unsupported-schema", E)]),
        ("deepseek", CHAT, None, [chat(BOUNDED)], []),
        ("moonshot", CHAT, None, [{"type": "builtin_function", "function": {"name": "$web_search"}}], []),
        ("openrouter", CHAT, "openai/gpt-5.6-terra", [*many(129), {"type": "openrouter:web_search"}], []),
        ("openrouter", RESPONSES, None, {"tools": [FUNCTION], "store": True}, [("broken-history", E)]),
        ("openrouter", RESPONSES, None, {"tools": [FUNCTION], "previous_response_id": "r"}, [("broken-history", E)]),
        ("ollama", RESPONSES, None, {"tools": [FUNCTION], "previous_response_id": "r"}, [("broken-history", E)]),
        (None, RESPONSES, None, {"tools": [FUNCTION], "previous_response_id": "r", "store": True}, []),
        (
            "openrouter",
            CHAT,
            "google/gemini-3-pro",
            {"tools": [chat()], "messages": [USER, CALL]},
            [("broken-history", E)],
        ),
        ("openrouter", CHAT, "google/gemini-3-pro", {"tools": [chat()], "messages": [USER, CALL, USER]}, []),
        ("openrouter", CHAT, "x-ai/grok-4.3", {"tools": [chat()], "messages": [USER, CALL]}, []),
        ("vllm", CHAT, "qwen3", [*many(400), chat(obj(a=STRING), strict=True)], []),
        ("llama-cpp", CHAT, None, [chat(obj(a=STRING | {"pattern": "[0-9]"}))], [("unsupported-schema", W)]),
        (
            "vllm",
            CHAT,
            None,
            [chat({"type": "object", "anyOf": [obj(a=STRING)], "properties": {}})],
            [("unsupported-schema", W)],
        ),
    ],
)
def test_a_hosts_own_limits(platform, api, model, request_, expected):
    assert request_levels(request_, api, model, platform) == expected


@pytest.mark.parametrize(
    ("model", "request_", "rule"),
    [
        ("mistral-large-latest", [{"type": "function", "function": {"name": "t"}}], "refused-by-host"),
        ("deepseek-v4-flash", forced(), "invalid-tool-choice"),
        ("llama-3.3-70b-versatile", [chat(obj() | {"required": []})], "unsupported-schema"),
        ("qwen3-8b.gguf", [chat(obj(a=STRING | {"pattern": r"^\d$"}))], "unsupported-schema"),
    ],
)
def test_without_a_platform_a_hosts_own_model_gives_its_faults_as_warnings(model, request_, rule):
    assert sorted(request_levels(request_, CHAT, model)) == sorted([(rule, W), ("unknown-model", W)])
    assert request_levels(request_, CHAT, "mistral-small:24b") == [("unknown-model", W)]


def test_an_unknown_model_is_always_said(here):
    request = write("r.json", [chat(description="Ping.")])
    assert "pass `--platform moonshot`" in run("check", "--api", CHAT, "--model", "kimi-k3", request).stdout
    hosted = run("check", "--api", CHAT, "--model", "kimi-k3", "--platform", "moonshot", "--fail-on", W, request)
    assert "note: the model `kimi-k3` is not known" in hosted.stdout
    write("c.yaml", spec({"t": {}}, ("chat", {"model": "qwen3"})))
    assert "note: the model `qwen3` is not known" in run("check", "c.yaml", "--fail-on", W).stdout


def sent(platform, schema, target="chat"):
    (tool,) = payload(spec({"t": {"parameters": schema}}, (target, {"platform": platform})))["tools"]
    return tool.get("function", tool)["parameters"]


def test_lowering_mends_what_a_host_refuses():
    assert "required" not in sent("groq", obj() | {"required": []})
    assert sent("groq", obj(a={"type": "object", "required": ["b"]}))["properties"]["a"]["properties"] == {"b": {}}
    pattern = sent("llama-cpp", obj(a=STRING | {"pattern": r"^\d[\w-]\D$"}))["properties"]["a"]["pattern"]
    assert pattern == r"^[0-9][A-Za-z0-9_\x2d][^0-9]$"
    node = obj(next={"$ref": "#/$defs/N", "description": "Next."}) | {"description": "A node."}
    recursive = obj(head={"$ref": "#/$defs/N", "description": "First."}) | {"$defs": {"N": node}}
    assert request_levels([chat(sent("moonshot", recursive))], CHAT, None, "moonshot") == []
    described_later = obj(a={"$ref": "#/$defs/A", "description": "A."}) | {"$defs": {"A": INTEGER | {"maximum": 2**64}}}
    assert "$ref" not in sent("moonshot", described_later)["properties"]["a"]
    assert "const" not in sent("xai", obj(a={"const": "a/b"}), "openai")["properties"]["a"]


@pytest.mark.parametrize(
    ("settings", "level"),
    [({"anthropic_version": "bedrock-2023-05-31"}, E), ({"model": "us.anthropic.claude-haiku-4-5-20251001-v1:0"}, W)],
)
def test_a_request_shows_that_it_is_for_bedrock(settings, level):
    request = {"tools": [{"name": "f", "input_schema": obj(), "eager_input_streaming": True}]} | settings
    assert ("malformed-request", level) in request_levels(request, "anthropic", None)


@pytest.mark.parametrize(("model", "level"), [("openai/gpt-oss-120b", W), ("gpt-5.2", E)])
def test_a_hosts_tool_type_is_an_error_only_for_openais_own_model(model, level):
    assert request_levels([{"type": "browser_search"}], CHAT, model) == [("malformed-request", level)]


@pytest.mark.parametrize(
    ("bounds", "openai", "claude"),
    [
        ({"maximum": 2**63 - 1, "minimum": -(2**63)}, [], []),
        ({"maximum": 2**63}, [E], [W]),
        ({"exclusiveMinimum": -(2**63) - 192}, [E], [W]),
        ({"enum": [1, 2**64]}, [E], [W]),
        ({"maximum": 1.8e300}, [W], [W]),
    ],
)
def test_a_number_beyond_64_bits(bounds, openai, claude):
    schema = obj(a=INTEGER | bounds)
    assert [level for _, level in request_levels([chat(schema)], CHAT, None)] == openai
    assert [level for _, level in request_levels([{"name": "t", "input_schema": schema}], "anthropic", None)] == claude
    assert levels(found(spec({"t": {"parameters": schema}}, "chat", "claude"))) == []


@given(
    st.lists(
        st.sampled_from(
            [
                r"\d",
                r"\w",
                r"\s",
                r"\D",
                r"\W",
                r"\S",
                r"[\d.]",
                r"[^\w-]",
                r"[a\s]",
                r"[\w\-\.]",
                r"\-",
                r"\.",
                "+",
                r"\\",
                "d",
            ]
        )
    ),
    st.text("a1_ -.\\d\t\n", max_size=4),
)
def test_writing_out_classes_keeps_a_patterns_meaning(pieces, text):
    pattern = "a?" + re.sub(r"\++", "+", "".join(pieces)).lstrip("+")
    written_out = for_a_grammar(pattern)
    assert features(written_out).isdisjoint(("shorthand-class", "loose-escape"))
    assert bool(re.fullmatch(written_out, text)) == bool(re.fullmatch(pattern, text))


@pytest.mark.parametrize(
    ("platform", "model"),
    [
        ("mistral", "mistral-large-latest"),
        ("groq", "llama-3.3-70b-versatile"),
        ("moonshot", "kimi-k2.5"),
        ("vllm", "gpt-4o"),
    ],
)
def test_a_host_has_its_own_prices(platform, model, here):
    write("c.yaml", spec({"t": {}}, ("chat", {"platform": platform, "model": model})))
    (bill,) = run_json("tokens", "c.yaml")["reports"]
    assert (bill["dollars"] is None) == (platform == "vllm")


@pytest.mark.usefixtures("corpus")
def test_real_catalogs_build_for_every_host():
    targets = {f"{name}-{api}": {"api": api, "platform": name} for name, host in hosts().items() for api in host.apis}
    faults = []
    for name, tools in catalogs().items():
        if name == "xero" or len(tools) > 128:
            continue
        result = checked(spec(imported(tools)) | {"targets": targets})
        faults += [(name, each.message) for each in result.findings if each.severity == E]
    assert faults == []
