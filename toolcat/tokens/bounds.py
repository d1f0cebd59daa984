"""Token counts for rules. Loading a vocabulary is slow, so cheap bounds are tried first."""

from collections.abc import Iterable, Sequence
from itertools import islice

from toolcat.providers.payload import Entry, Function, Payload
from toolcat.tokens.count import Band, Count, count
from toolcat.tokens.messages import Conversation, read_conversation, system_only
from toolcat.tokens.prefix import cached_prefix
from toolcat.tokens.tokenizers import Tokenizer, ceiling, exact_tokenizer, floor, rough

_NO_MESSAGES = Conversation()
_ENOUGH_TOOLS = 120  # A lower bound on the prefix needs only some of its tools.


def estimate(payload: Payload, conversation: Conversation = _NO_MESSAGES) -> Count:
    """A rough count to quote in a message. It loads no vocabulary."""
    return count(payload, conversation, rough)


def estimate_loading(payload: Payload, functions: Sequence[Function]) -> int:
    """What loading these deferred functions adds. It loads no vocabulary."""
    return _loading(payload, functions, rough)


def exact_loading(payload: Payload, functions: Sequence[Function]) -> int:
    return _loading(payload, functions, exact_tokenizer())


def _loading(payload: Payload, functions: Sequence[Function], tokenizer: Tokenizer) -> int:
    counted = count(payload, _NO_MESSAGES, tokenizer, lambda _entries: functions)
    return sum(part.flat_tokens for part in counted.parts if part.kind == "tool")


def exact(payload: Payload, conversation: Conversation) -> Count:
    """The count of what is billed up front, without what loading a deferred tool would add."""
    return count(payload, conversation, exact_tokenizer(), up_front_only=True)


def short_prefix(payload: Payload, system_prompt: str) -> Band | None:
    """The cached prefix, unless it surely reaches the model's minimum."""
    conversation = _NO_MESSAGES
    if not any(marker.on == "tools" for marker in payload.markers):
        conversation = system_only(system_prompt) if payload.target else read_conversation(payload.body)
    minimum = payload.profile.least_cached
    if (
        conversation.uncounted
        or cached_prefix(payload, count(payload, conversation, floor, _first_loaded)).least >= minimum
    ):
        return None
    prefix = cached_prefix(payload, exact(payload, conversation))
    return prefix if prefix.least < minimum else None


def near_or_over(payload: Payload, system_prompt: str, budget: int) -> Count | None:
    """The count, unless the tools surely fit the budget."""
    for tokenizer in (ceiling, exact_tokenizer()):
        counted = count(payload, system_only(system_prompt), tokenizer, up_front_only=True)
        if counted.tools.most <= budget:
            return None
    return counted


def _first_loaded(entries: Sequence[Entry]) -> Iterable[Entry]:
    return islice((entry for entry in entries if not entry.deferred), _ENOUGH_TOOLS)
