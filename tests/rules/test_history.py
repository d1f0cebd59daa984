"""A request's earlier turns, its markers and its result schemas."""

import pytest

from benchmarks.corpus import catalogs
from benchmarks.requests import findings_for
from tests.support import STRING, obj

E, W = "error", "warning"
MARKER = {"type": "ephemeral"}


def of(rule, request, api):
    model = {"anthropic": "claude-sonnet-5", "openai-responses": "gpt-5.6-terra"}.get(api)
    return [finding.severity for finding in findings_for(request, api, model) if finding.rule == rule]


FUNCTION = {"type": "function", "name": "find", "parameters": obj(), "strict": False, "defer_loading": True}
CUSTOM = {"type": "custom", "name": "note"}
NAMESPACE = {"type": "namespace", "name": "hives", "description": "Hives.", "tools": [FUNCTION, CUSTOM]}
FOUND = {"type": "tool_search_output", "execution": "server", "tools": [NAMESPACE]}
OTHER = FOUND | {"tools": [NAMESPACE | {"name": "bees"}]}
CALL = {"type": "function_call", "call_id": "c", "name": "find", "arguments": "{}"}
WHOLE_CALL = CALL | {"namespace": "hives"}


@pytest.mark.parametrize(
    ("items", "settings", "expected"),
    [
        ([FOUND, WHOLE_CALL], {"store": False}, []),
        ([FOUND, CALL], {}, [E]),
        ([FOUND, CALL | {"namespace": "bees"}], {}, [W]),
        ([FOUND, CALL | {"name": "gone"}], {}, []),
        ([WHOLE_CALL, WHOLE_CALL], {"store": False}, [W]),
        ([WHOLE_CALL], {"previous_response_id": "r"}, []),
        ([{"type": "item_reference", "id": "s"}, WHOLE_CALL], {}, []),
        ([OTHER], {}, [W, W]),
        ([FOUND | {"execution": "client", "tools": [FUNCTION | {"name": "a b"}]}], {}, [E]),
        ([{"type": "custom_tool_call", "call_id": "c", "name": "note", "input": ""}], {}, [E]),
        ([OTHER | {"execution": "client"}], {}, []),
        (
            [3, None, {"type": "tool_search_output", "tools": [1, {"type": "namespace"}]}, {"type": "function_call"}],
            {},
            [],
        ),
    ],
)
def test_responses(items, settings, expected):
    request = {"tools": [NAMESPACE, {"type": "tool_search"}], "input": items} | settings
    assert of("broken-history", request, "openai-responses") == expected


def claude(name="find", **fields):
    return {"name": name, "input_schema": obj()} | fields


def search_result(name):
    references = [{"type": "tool_reference", "tool_name": name}]
    content = {"type": "tool_search_tool_search_result", "tool_references": references}
    return {"type": "tool_search_tool_result", "tool_use_id": "s", "content": content}


def said(*blocks):
    return [{"role": "assistant", "content": list(blocks)}, {"role": "user", "content": "Go on."}]


USE = {"type": "tool_use", "id": "u", "name": "find", "input": {"type": "tool_reference", "tool_name": "x"}}
FROM_CODE = USE | {"name": "add", "caller": {"type": "code_execution_20260120", "tool_id": "c"}}


@pytest.mark.parametrize(
    ("messages", "settings", "expected"),
    [
        (said(search_result("find"), USE), {}, []),
        (said(search_result("gone")), {}, [E]),
        (said({"type": "tool_result", "content": [{"type": "tool_reference", "tool_name": "gone"}]}), {}, [E]),
        (said(USE), {}, [W]),
        (said(FROM_CODE), {}, [E]),
        (said(FROM_CODE), {"container": "c1"}, []),
        (said(FROM_CODE), {"container": {"id": "c1"}}, []),
        (said(FROM_CODE) + said({"type": "text", "text": "Done."}), {}, []),
        (said(FROM_CODE | {"caller": {"type": "direct"}}), {}, []),
    ],
)
def test_anthropic(messages, settings, expected):
    tools = [
        {"type": "tool_search_tool_regex", "name": "tool_search_tool_regex"},
        claude(defer_loading=True),
        claude("add"),
    ]
    assert of("broken-history", {"tools": tools, "messages": messages} | settings, "anthropic") == expected


@pytest.mark.parametrize(
    ("later", "settings", "expected"),
    [
        (claude("b"), {}, [W]),
        (claude("b", defer_loading=True), {}, []),
        (claude("b"), {"system": [{"type": "text", "text": "Hi.", "cache_control": MARKER}]}, []),
        (claude("b"), {"cache_control": MARKER}, []),
    ],
)
def test_a_marker_in_the_middle_of_the_tools(later, settings, expected):
    request = {"tools": [claude("a", cache_control=MARKER), later]} | settings
    assert of("early-cache-marker", request, "anthropic") == expected


def test_a_long_system_prompt_is_a_prefix_worth_caching():
    request = {"tools": [claude()], "system": "You help beekeepers. " * 1500, "messages": []}
    assert of("uncached-prefix", request, "anthropic") == [W]
    assert of("uncached-prefix", request | {"cache_control": MARKER}, "anthropic") == []
    assert of("uncached-prefix", request | {"system": "Be brief."}, "anthropic") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Session 3f2b8c1e-7a54-4d09-9e61-0b5c2d7f84aa is open.", [W]),
        ("Search the news. Today's date is 2027-01-04.", [W]),
        ("The current time is Monday, January 4, 2027.", [W]),
        ("Stock as listed at 2027-01-04T09:41:27.113Z.", [W]),
        ("An id, e.g. 3f2b8c1e-7a54-4d09-9e61-0b5c2d7f84aa.", []),
        ("The root is 00000000-0000-0000-0000-000000000000.", []),
        ("Data starts on 2020-01-01. Times look like 2024-05-06T07:08:09Z.", []),
    ],
)
def test_an_id_or_a_time_in_a_description(text, expected):
    assert of("volatile-description", [claude(description=text)], "anthropic") == expected
    in_argument = claude(input_schema=obj(a=STRING | {"description": text}))
    assert of("volatile-description", [in_argument], "anthropic") == expected


@pytest.mark.usefixtures("corpus")
def test_no_real_description_is_taken_for_volatile():
    assert [name for name, tools in catalogs().items() if of("volatile-description", {"tools": tools}, "mcp")] == []


@pytest.mark.parametrize(
    ("result", "rule", "level"),
    [
        (obj(a={"$ref": "#/$defs/Gone"}), "dangling-ref", E),
        (obj(a={"type": "str"}), "invalid-schema", W),
        (obj(a=STRING) | {"requried": ["a"]}, "misspelt-keyword", W),
        (obj(a={"allOf": [STRING, {"type": "integer"}]}), "unsatisfiable-schema", W),
    ],
)
def test_a_result_schema_is_checked_too(result, rule, level):
    assert of(rule, [FUNCTION | {"output_schema": result}], "openai-responses") == [level]


def test_a_namespace_is_checked_as_a_group_is():
    members = [FUNCTION | {"name": f"weigh_frame_{index}"} for index in range(16)]
    members[0] = FUNCTION | {"name": "order_sugar"}
    request = [NAMESPACE | {"description": "Weighing frames.", "tools": members}, {"type": "tool_search"}]
    assert of("group-too-large", request, "openai-responses") == [W]
    assert of("uninformative-group-description", request, "openai-responses") == [W]


def test_a_listed_tool_that_deletes_is_not_read_only():
    tool = {"name": "delete_hive", "inputSchema": obj(), "annotations": {"readOnlyHint": True}}
    assert of("misdeclared-effect", {"tools": [tool]}, "mcp") == [W]
