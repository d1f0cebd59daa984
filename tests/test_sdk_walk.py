"""The facts agree with the installed SDKs, and the walk notices when they do not."""

import pytest

from benchmarks.sdk_requests import REQUESTS
from benchmarks.sdk_walk import Listed, listed_models, model_faults, request_faults
from tests.support import obj, request_levels
from toolcat.facts.apis import apis
from toolcat.facts.layers import profile_for
from toolcat.util.data import compact


@pytest.mark.parametrize("api", REQUESTS)
def test_valid_requests_pass_and_cover_every_kind_of_tool(api):
    requests = list(REQUESTS[api]())
    assert list(request_faults(api, requests)) == []
    text = compact(requests)
    assert [kind for kind in apis()[api].facts["entries"] if kind != "function" and f'"{kind}"' not in text] == []


def test_every_listed_model_is_known_with_its_date():
    models = list(listed_models())
    assert len({model.id for model in models if model.shutdown}) >= 74
    assert list(model_faults(models)) == []


def test_the_walk_reports_what_the_facts_lack():
    tools = [{"type": "teleport"}, {"type": "function", "name": "a", "colour": "red"}]
    request = {"model": "gpt-5.6-terra", "input": "Hello.", "tools": tools, "tool_choice": "sometimes"}
    assert [fault.split("\n")[0] for fault in request_faults("openai-responses", [request])] == [
        "openai-responses: not known: the tool type `teleport` is not known",
        "openai-responses: not known: `openai-responses` has no field `colour` here",
        "openai-responses: false error: this tool choice is not in the shape of `openai-responses`",
    ]
    assert list(
        model_faults([Listed("openai-chat", "gpt-9", None), Listed("openai-chat", "gpt-4o", "2030-01-01")])
    ) == [
        "openai-chat: the model `gpt-9` is not known",
        "openai-chat: `gpt-4o` has the shutdown date 2027-01-14, and 2030-01-01 in the SDK",
    ]


@pytest.mark.parametrize(
    ("api", "id", "entry", "retires"),
    [
        ("openai-chat", "openai/gpt-4o-2024-05-13", "gpt-4o-2024-05-13", "2026-10-23"),
        ("openai-chat", "gpt-4o-2024-08-06", "gpt-4o", "2027-01-14"),
        ("openai-responses", "gpt-5-pro-2025-10-06", "gpt-5-pro", None),
        ("gemini", "models/gemini-flash-latest", "gemini-flash-latest", None),
        ("gemini", "gemini-flash", None, None),
    ],
)
def test_a_variant_has_its_own_date(api, id, entry, retires):
    profile = profile_for(api, id)
    assert (profile.entry, profile.retires) == (entry, retires)


def tool(name):
    return {"name": name, "description": f"Does {name}.", "input_schema": obj()}


def addition(definition):
    return {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": definition}}


@pytest.mark.parametrize(
    ("block", "chosen", "expected"),
    [
        (addition(tool("b")), "b", []),
        (addition(tool("a")), "a", []),
        ({"type": "compaction", "tool_changes": [addition(tool("b"))]}, "b", []),
        (addition(tool("bad name")), "a", [("invalid-name", "error")]),
        (addition(None), "a", [("malformed-request", "error")]),
    ],
)
def test_a_tool_that_a_message_defines_is_checked_like_the_others(block, chosen, expected):
    messages = [{"role": "user", "content": "Hello."}, {"role": "system", "content": [block]}]
    request = {"messages": messages, "tools": [tool("a")], "tool_choice": {"type": "tool", "name": chosen}}
    assert request_levels(request, "anthropic", "claude-sonnet-5") == expected


@pytest.mark.parametrize(
    "computer",
    [
        {"type": "computer"},
        {"type": "computer_use_preview", "display_width": 9, "display_height": 9, "environment": "mac"},
    ],
)
def test_computer_use_chooses_either_computer_tool(computer):
    request = {"tools": [computer], "tool_choice": {"type": "computer_use"}}
    assert request_levels(request, "openai-responses", "gpt-5.4") == []
