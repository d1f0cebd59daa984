"""A request's earlier turns."""

from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.ruleset import RuleSet

rules = RuleSet()


@rules.request.rule("error")
def broken_history(payload: Payload) -> Iterator[Violation]:
    """A request's earlier turns do not agree with its tools or settings.

    These are errors: a replayed call without its `namespace`, a `tool_reference` to a tool that is no longer sent,
    results for a script without its `container`, tool blocks without Bedrock's `toolConfig`, calls without the
    `reasoning_details` that OpenRouter needs for Gemini 3, and `previous_response_id` on a host that keeps nothing.
    A call to a deferred tool without the search items that loaded it is a warning.

    Bad, with `--api openai-responses`:

        {"tools": [{"type": "namespace", "name": "hives", "description": "Hives.",
                    "tools": [{"type": "function", "name": "list_hives", "strict": false}]}],
         "input": [{"type": "function_call", "call_id": "c1", "name": "list_hives", "arguments": "{}"}]}

    Good, with `--api openai-responses`:

        {"tools": [{"type": "namespace", "name": "hives", "description": "Hives.",
                    "tools": [{"type": "function", "name": "list_hives", "strict": false}]}],
         "input": [{"type": "function_call", "call_id": "c1", "name": "list_hives", "arguments": "{}",
                    "namespace": "hives"}]}
    """
    from toolcat.providers.history import HISTORY_CHECKS

    if check := HISTORY_CHECKS.get(payload.profile.api):
        yield from check(payload)
