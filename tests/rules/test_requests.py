"""Provider rules on requests as they would be sent."""

import pytest

from tests.support import INTEGER, STRING, obj, request_levels

E, W = "error", "warning"
MARKER = {"type": "ephemeral"}
SEARCH = {"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}
WEB = {"type": "web_search_20250305", "name": "web_search"}
REF_LOOP = obj("n", n={"$ref": "#/$defs/N"}) | {"$defs": {"N": obj("n", n={"$ref": "#/$defs/N"})}}


def closed(**properties):
    return obj(*properties, **properties) | {"additionalProperties": False}


def claude(schema=None, name="t", **fields):
    return {"name": name, "input_schema": schema or obj()} | fields


def function(schema=None, name="t", **fields):
    return {"type": "function", "name": name, "parameters": schema or obj(), "strict": False} | fields


def chat(schema=None, **fields):
    return {"type": "function", "function": {"name": "t", "parameters": schema or obj()} | fields}


def gemini(**fields):
    return {"functionDeclarations": [{"name": "t"} | fields]}


def bedrock(**fields):
    return {"toolSpec": {"name": "t", "inputSchema": {"json": obj()}} | fields}


def interaction(**fields):
    return {"type": "function", "name": "t"} | fields


CASES = [
    ("anthropic", None, [claude(name="x" * 128)], []),
    ("anthropic", None, [claude(name="x" * 129)], [("invalid-name", E)]),
    ("anthropic", None, [claude(obj(a=obj(**{"$meta": STRING})))], []),
    ("anthropic", None, [claude(output_schema={})], [("malformed-request", E)]),
    ("anthropic", None, [claude(obj(a=STRING | {"pattern": "[a[b]"}))], [("unsupported-schema", E)]),
    ("anthropic", None, [claude(obj(a={"$ref": "#/nowhere"}))], [("dangling-ref", W)]),
    ("anthropic", None, [claude(closed(a={"$ref": "#/nowhere"}), strict=True)], [("dangling-ref", E)]),
    ("anthropic", None, [claude(closed(a=STRING | {"maxLength": 3}), strict=True)], [("unsupported-schema", W)]),
    (
        "anthropic",
        None,
        [claude(closed(a={"type": ["string", "null"], "enum": ["x"]}), strict=True)],
        [("unsupported-schema", E)],
    ),
    ("anthropic", None, [claude(obj(a=INTEGER), input_examples=[{"a": "x"}])], [("invalid-example", E)]),
    (
        "anthropic",
        "claude-sonnet-5",
        [claude(closed(), f"t{i}", strict=True) for i in range(21)],
        [("too-many-loaded-tools", W), ("limit-exceeded", E)],
    ),
    (
        "anthropic",
        "claude-sonnet-5-6",
        [claude(closed(), f"t{i}", strict=True) for i in range(21)],
        [("too-many-loaded-tools", W)],
    ),
    ("anthropic", None, [claude(), claude(name="u", defer_loading=True)], [("broken-deferral", W)]),
    (
        "anthropic",
        None,
        [SEARCH, claude(description="word " * 900, defer_loading=True, cache_control=MARKER)],
        [("cache-prefix-too-short", W), ("invalid-cache-marker", E)],
    ),
    ("anthropic", "claude-sonnet-5", [claude(cache_control=MARKER)], [("cache-prefix-too-short", E)]),
    (
        "anthropic",
        "claude-opus-5-5",
        {"tools": [claude()], "tool_choice": {"type": "any"}},
        [("unsupported-feature", E)],
    ),
    ("anthropic", None, {"tools": [claude()], "tool_choice": {"type": "any"}}, []),
    ("anthropic", None, {"tools": [claude()], "tool_choice": "auto"}, [("malformed-request", E)]),
    (
        "anthropic",
        None,
        [WEB | {"allowed_domains": ["a.com"], "blocked_domains": ["b.com"]}],
        [("invalid-tool-option", E)],
    ),
    ("anthropic", None, [WEB | {"name": "search"}], [("malformed-request", E)]),
    (
        "anthropic",
        None,
        [WEB | {"type": "web_search_20260209"}, {"type": "code_execution_20250825", "name": "code_execution"}],
        [("invalid-tool-option", E)],
    ),
    ("anthropic", None, [{"type": "teleport_20270101", "name": "teleport"}], [("malformed-request", W)]),
    (
        "anthropic",
        None,
        {"messages": [], "tools": [{"type": "mcp_toolset", "mcp_server_name": "a"}]},
        [("invalid-tool-option", E)],
    ),
    ("anthropic", None, [function()], [("malformed-request", E)]),
    ("anthropic", None, {"toolConfig": {"tools": [bedrock()]}}, [("malformed-request", E)]),
    ("anthropic", None, {"name": "my-package", "version": "1.0"}, [("malformed-request", E)]),
    ("anthropic", None, {"model": "claude-sonnet-5", "messages": []}, [("no-tools", W)]),
    ("openai-responses", None, [function(), {"type": "tool_search"}], [("broken-deferral", E)]),
    ("openai-responses", None, [function(name="x" * 128)], []),
    ("openai-responses", None, [function(name="python")], [("reserved-name", W)]),
    (
        "openai-responses",
        None,
        [function(closed(a={"type": "string", "enum": ['"']}), strict=True)],
        [("unsupported-schema", E)],
    ),
    (
        "openai-responses",
        None,
        [function(closed(a=STRING | {"default": "x"}), strict=True)],
        [("unsupported-schema", W)],
    ),
    (
        "openai-responses",
        None,
        [function(closed(a=STRING | {"pattern": "(?=a)"}), strict=True)],
        [("unsupported-schema", E)],
    ),
    ("openai-responses", None, [function(closed(a=STRING | {"pattern": "(?=a)"}))], [("unsupported-schema", W)]),
    ("openai-responses", None, [function(closed(a=STRING | {"pattern": r"\(?=a"}), strict=True)], []),
    (
        "openai-responses",
        None,
        [function(closed(a=INTEGER | {"enum": list(range(1001))}), strict=True)],
        [("schema-too-large", E)],
    ),
    (
        "openai-responses",
        None,
        [function(closed(title=STRING, type=STRING, default=STRING, allOf=STRING), strict=True)],
        [],
    ),
    (
        "openai-responses",
        None,
        [{"type": "namespace", "name": "n", "description": "N.", "tools": []}],
        [("malformed-request", E)],
    ),
    ("openai-responses", None, [{"type": "mcp", "server_label": "a"}], [("malformed-request", E)]),
    (
        "openai-responses",
        None,
        [{"type": "custom", "name": "c", "format": {"type": "grammar", "syntax": "regex", "definition": "a+?"}}],
        [("invalid-tool-option", E)],
    ),
    (
        "openai-responses",
        None,
        {"tools": [function()], "tool_choice": {"type": "function", "name": "u"}},
        [("invalid-tool-choice", E)],
    ),
    ("openai-chat", "gpt-6-astra", [chat()], [("unsupported-feature", E)]),
    ("openai-chat", "gpt-5.6-terra", [chat()], [("unsupported-feature", E)]),
    ("openai-chat", "gpt-5.6-terra", {"tools": [chat()], "reasoning_effort": "none"}, []),
    ("openai-chat", "gpt-5.5", [chat()], [("unsupported-feature", W)]),
    ("openai-chat", None, [function()], [("malformed-request", E)]),
    ("gemini", None, [gemini(parameters=obj(a={"type": ["string", "null"]}))], [("unsupported-schema", E)]),
    ("gemini", None, [gemini(parametersJsonSchema=obj(a={"type": ["string", "null"]}))], []),
    ("gemini", None, [gemini(parametersJsonSchema=REF_LOOP)], [("unsupported-schema", E)]),
    (
        "gemini",
        None,
        [
            gemini(
                parameters={"type": "OBJECT", "properties": {"a": {"type": 5, "items": {"type": 1}, "min_items": "1"}}}
            )
        ],
        [],
    ),
    ("gemini", "gemini-3.8-flash", [gemini(), {"googleSearch": {}}], [("unsupported-feature", E)]),
    (
        "gemini",
        "gemini-2.5-flash",
        {"tools": [gemini()], "generationConfig": {"responseMimeType": "application/json"}},
        [("unsupported-feature", E)],
    ),
    ("gemini-interactions", None, [interaction(defer_loading=True)], [("broken-deferral", E)]),
    ("gemini-interactions", None, [interaction(short_description="x")], [("broken-deferral", E)]),
    (
        "gemini-interactions",
        None,
        [interaction(parameters=obj(a=STRING | {"minLength": 1}))],
        [("unsupported-schema", W)],
    ),
    ("bedrock", None, {"toolConfig": {"tools": [bedrock(), bedrock()]}}, [("duplicate-name", E)]),
    ("bedrock", None, {"toolConfig": {"tools": [bedrock(strict=False)]}}, []),
    (
        "bedrock",
        None,
        {"modelId": "us.anthropic.claude-opus-4-7", "toolConfig": {"tools": [bedrock(strict=False)]}},
        [("unsupported-feature", E)],
    ),
    (
        "bedrock",
        "us.meta.llama4-maverick-17b-instruct-v1:0",
        {"toolConfig": {"tools": [bedrock()], "toolChoice": {"any": {}}}},
        [("unsupported-feature", E)],
    ),
    (
        "mcp",
        None,
        {"jsonrpc": "2.0", "result": {"tools": [{"name": "a.b", "inputSchema": obj() | {"anyOf": [{}]}}]}},
        [("unportable-schema", W)],
    ),
    (
        "mcp",
        None,
        [{"name": "a", "inputSchema": obj(), "annotations": {"readOnlyHint": "yes"}}],
        [("missing-annotation", W), ("malformed-request", E)],
    ),
    (
        "openai-responses",
        None,
        [function(closed(a=STRING | {"enum": ["aaa"], "maxLength": 2}), strict=True)],
        [("unsatisfiable-schema", W), ("unsupported-schema", E)],
    ),
    ("openai-responses", None, [{"type": "web_search", "filtres": {}}], [("malformed-request", W)]),
    ("openai-responses", "gpt-5.6-terra", [function(**{"async": True})], [("unsupported-feature", E)]),
    ("openai-chat", "grok-4", [chat(name=f"t{i}") for i in range(128)], [("unknown-model", W)]),
    (
        "openai-chat",
        None,
        [
            {
                "type": "custom",
                "custom": {"name": "c", "format": {"type": "grammar", "syntax": "regex", "definition": "a"}},
            }
        ],
        [("invalid-tool-option", E)],
    ),
    ("gemini", None, [gemini(response=closed(a=STRING))], [("unsupported-schema", E)]),
    (
        "gemini",
        None,
        [gemini(parametersJsonSchema=obj("k", k={"type": ["array", "null"], "items": {"$ref": "#"}}))],
        [("unsupported-schema", W)],
    ),
    ("anthropic", None, {"tools": [claude()], "disable_parallel_tool_use": True}, [("malformed-request", E)]),
    (
        "anthropic",
        None,
        {"tools": [claude()], "messages": [{"content": [{"content": [{"type": "tool_reference", "tool_name": "u"}]}]}]},
        [("broken-history", E)],
    ),
    (
        "anthropic",
        None,
        {
            "tools": [claude(closed(), strict=True)],
            "output_config": {"format": {"schema": obj(**dict.fromkeys("abcdefghijklmnopqrstuvwxy", STRING))}},
        },
        [("limit-exceeded", E)],
    ),
    (
        "bedrock",
        None,
        {"messages": [{"content": [{"toolUse": {"name": "t"}}]}]},
        [("broken-history", E), ("no-tools", W)],
    ),
    ("mcp", None, [{"name": "a b", "inputSchema": obj()}], [("invalid-name", W)]),
]


@pytest.mark.parametrize(("api", "model", "request_", "expected"), CASES)
def test_request(api, model, request_, expected):
    assert sorted(request_levels(request_, api, model)) == sorted(expected)


@pytest.mark.parametrize(
    ("api", "platform", "request_", "expected"),
    [
        ("anthropic", "bedrock", [WEB], [("unsupported-feature", E)]),
        ("anthropic", "vertex", [WEB], []),
        ("openai-chat", "azure", {"model": "gpt-6-astra", "tools": [chat()]}, [("unsupported-feature", W)]),
        ("openai-chat", "azure", [chat(description="x" * 1025)], [("limit-exceeded", W)]),
        ("openai-chat", "ollama", [chat(obj(a=INTEGER | {"minimum": 1}))], [("unsupported-schema", W)]),
        ("openai-chat", "ollama", [chat(obj(a={"type": "array", "items": INTEGER | {"minimum": 1}}))], []),
        ("gemini", "vertex", [gemini(parameters=closed(a=STRING))], []),
        (
            "gemini",
            "vertex",
            [gemini(parameters=obj(a={"anyOf": [STRING, INTEGER], "title": "A"}))],
            [("unsupported-schema", E)],
        ),
    ],
)
def test_platform(api, platform, request_, expected):
    assert request_levels(request_, api, None, platform) == expected


@pytest.mark.parametrize(("searches", "expected"), [(1, []), (2, [("broken-deferral", E)])])
def test_a_second_tool_search_is_refused(searches, expected):
    deferred = [interaction(name=f"t{index}", parameters=obj(key=STRING), defer_loading=True) for index in range(100)]
    tools = deferred + [{"type": "tool_search"}] * searches
    assert request_levels(tools, "gemini-interactions", "gemini-3.8-flash") == expected
