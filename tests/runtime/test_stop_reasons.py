"""Every stop reason that an SDK's types list, through that SDK's client."""

from typing import get_args

import botocore.session
import pytest
from anthropic.types import StopReason
from anthropic.types.beta import BetaStopReason
from google.genai import interactions, types
from openai.types.chat.chat_completion import Choice
from openai.types.responses import ResponseStatus
from openai.types.responses.response import IncompleteDetails

from tests.runtime.wire import WIRES, scripted
from tests.support import run, spec, write
from toolcat.runtime import IncompleteResponseError, Toolbox, next_request

# What happens to a response that has one call.
TABLE = {
    "openai": {
        "runs": "completed",
        "cut-off": "incomplete max_output_tokens max_messages steered reasoning_deadline_exceeded",
        "filtered": "content_filter",
        "failed": "failed cancelled",
        "unfinished": "in_progress queued",
    },
    "chat": {"runs": "tool_calls function_call stop", "cut-off": "length", "filtered": "content_filter"},
    "claude": {
        "runs": "tool_use",
        "resumes": "pause_turn compaction",
        "final": "end_turn stop_sequence",
        "cut-off": "max_tokens model_context_window_exceeded server_timeout",
        "filtered": "refusal",
        "failed": "schema_enforcement_failed",
    },
    "gemini": {
        "runs": "STOP",
        "cut-off": "MAX_TOKENS CONTINUATION",
        "filtered": "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION MODEL_ARMOR "
        "IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION",
        "failed": "OTHER MALFORMED_FUNCTION_CALL IMAGE_OTHER NO_IMAGE UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS "
        "MISSING_THOUGHT_SIGNATURE MALFORMED_RESPONSE PUP_LIMITED_DISABLED",
        "unfinished": "FINISH_REASON_UNSPECIFIED",
    },
    "interactions": {
        "runs": "requires_action completed",
        "cut-off": "incomplete budget_exceeded requires_continuation",
        "failed": "failed cancelled",
        "unfinished": "in_progress queued idle",
    },
    "bedrock": {
        "runs": "tool_use",
        "final": "end_turn stop_sequence",
        "cut-off": "max_tokens model_context_window_exceeded",
        "filtered": "guardrail_intervened content_filtered",
        "failed": "malformed_model_output malformed_tool_use",
    },
}


def literals(annotation):
    return {annotation} if isinstance(annotation, str) else set().union(*map(literals, get_args(annotation)))


def listed(target):
    if target == "bedrock":
        return set(botocore.session.get_session().get_service_model("bedrock-runtime").shape_for("StopReason").enum)
    return {
        "openai": literals(ResponseStatus) | literals(IncompleteDetails.model_fields["reason"].annotation),
        "chat": literals(Choice.model_fields["finish_reason"].annotation),
        "claude": literals(StopReason) | literals(BetaStopReason),
        "gemini": {reason.value for reason in types.FinishReason},
        "interactions": literals(interactions.Interaction.model_fields["status"].annotation),
    }[target]


@pytest.fixture
def outcome(here, target):
    run("build", write("c.yaml", spec({"cancel": {}}, target)))
    ran = []
    box = Toolbox.load("payloads", {"cancel": lambda: ran.append(1)}, target=target)

    def outcome(response):
        ran.clear()
        try:
            following = next_request(box, WIRES[target].opening(box.payload()), response)
        except IncompleteResponseError as error:
            assert not ran
            return error.kind
        return "runs" if ran else "final" if following is None else "resumes"

    return outcome


@pytest.mark.parametrize("target", TABLE)
def test_every_stop_reason(target, outcome):
    expected = {reason: result for result, reasons in TABLE[target].items() for reason in reasons.split()}
    assert expected.keys() == listed(target)
    wire = WIRES[target]
    with scripted(target, *(wire.reply(reason, [("cancel", {})]) for reason in expected)) as (send, _):
        assert {reason: outcome(send(**wire.opening({}))) for reason in expected} == expected


@pytest.mark.parametrize("target", TABLE)
def test_an_unknown_reason_is_no_proof_of_completion(target, outcome):
    assert outcome(WIRES[target].reply("something_new", [("cancel", {})])) == "failed"
    assert outcome({"error": {"message": "Overloaded."}}) == "failed"


@pytest.mark.parametrize("target", ["chat", "claude", "gemini", "interactions", "bedrock"])
def test_a_response_without_its_reason_is_unfinished(target, outcome):
    assert outcome(WIRES[target].reply(None, [("cancel", {})])) == "unfinished"


@pytest.mark.parametrize("target", ["gemini"])
def test_a_blocked_prompt(target, outcome):
    assert outcome(types.GenerateContentResponse(prompt_feedback={"block_reason": "SAFETY"})) == "filtered"


@pytest.mark.parametrize("target", ["openai"])
def test_an_incomplete_call_in_a_response_without_a_status(target, outcome):
    (call,) = WIRES[target].reply("completed", [("cancel", {})])["output"]
    assert outcome({"output": [call | {"arguments": "", "status": "incomplete"}]}) == "cut-off"
