"""Counts for rules: as cheap as the question allows."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from toolcat.providers.payload import Entry, Payload
from toolcat.tokens.count import Count, count
from toolcat.tokens.messages import Conversation
from toolcat.tokens.rulers import ceiling, floor, rough, tokenizers

_NO_MESSAGES = Conversation()
_ENOUGH_TOOLS = 120  # To show that a prefix is long, a part of it will do.


def estimate(payload: Payload, conversation: Conversation = _NO_MESSAGES) -> Count:
    """For advice. It loads no tokenizer."""
    return count(payload, conversation, rough)


def _first_loaded(entries: Sequence[Entry]) -> Iterable[Entry]:
    return islice((entry for entry in entries if not entry.deferred), _ENOUGH_TOOLS)


def is_surely_long(payload: Payload, conversation: Conversation, is_long: Callable[[Count], bool]) -> bool:
    """Whether the test holds even for the least that the payload could cost."""
    return is_long(count(payload, conversation, floor, _first_loaded))


def at_most(payload: Payload, conversation: Conversation) -> Count:
    return count(payload, conversation, ceiling)


def exact(payload: Payload, conversation: Conversation) -> Count:
    """Of what is billed up front. Deferred tools that cost nothing there are not even measured."""
    is_free = payload.profile.is_claude

    def billed(entries: Sequence[Entry]) -> Iterable[Entry]:
        return (
            e for e in entries if not (e.deferred and (is_free or getattr(e, "namespace", None) is not None))
        )

    return count(payload, conversation, tokenizers(), billed)
