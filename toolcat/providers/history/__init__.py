"""Where a request's earlier turns disagree with its tools or settings, in a module for each API."""

from collections.abc import Callable, Iterator

from toolcat.findings import Violation
from toolcat.providers.history import anthropic, bedrock, openai_chat, openai_responses
from toolcat.providers.payload import Payload

HISTORY_CHECKS: dict[str, Callable[[Payload], Iterator[Violation]]] = {
    "anthropic": anthropic.faults,
    "bedrock": bedrock.faults,
    "openai-chat": openai_chat.faults,
    "openai-responses": openai_responses.faults,
}
