"""A request's earlier turns."""

from collections.abc import Iterator

from msgspec.structs import replace

from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.providers.request import read_request
from toolcat.rules import dialects, naming, schemas
from toolcat.rules.ruleset import RuleSet

rules = RuleSet()

_DEFINITION_CHECKS = [
    check
    for module in (dialects, naming, schemas)
    for scope in (module.rules.payload, module.rules.request)
    for rule, check in scope.checks
    if rule.name in ("invalid-name", "invalid-schema", "dangling-ref", "unsupported-schema")
]


@rules.request.rule("error")
def broken_history(payload: Payload) -> Iterator[Violation]:
    """A request's earlier turns do not agree with its tools or settings.

    These are errors: a replayed call without its `namespace`, a `tool_reference` to a tool that is no longer sent,
    results for a script without its `container`, tool blocks without Bedrock's `toolConfig`, calls without the
    `reasoning_details` that OpenRouter needs for Gemini 3, and `previous_response_id` on a host that keeps nothing.
    A call to a deferred tool without the search items that loaded it is a warning. The names and schemas of tools that
    the client's own search loaded are checked here too.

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


@rules.request.also(broken_history)
def _in_tools_that_a_client_loaded(payload: Payload) -> Iterator[Violation]:
    """They are in no `tools`, and the provider reads them as it reads those."""
    from toolcat.providers.history.openai_responses import client_loaded

    for path, tools in client_loaded(payload):
        loaded = read_request(tools, payload.profile)
        for check in _DEFINITION_CHECKS:
            for violation in check(loaded):
                assert isinstance(violation.location, tuple)
                yield replace(violation, location=path + violation.location, related=())
