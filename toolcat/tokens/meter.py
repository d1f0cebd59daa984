"""A meter renders tools as one provider does, and yields features. `facts/meters.yaml` weighs them into tokens."""

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from toolcat.providers.payload import Function, Payload
from toolcat.tokens.messages import Conversation

# Amounts by name. `text` is counted text, `escaping` is what escapes add to it, and `fixed` is documented.
# Those weigh 1. A feature with no weight only widens the band.
Features: TypeAlias = dict[str, float]
TokenCounter: TypeAlias = Callable[[str], float]


class Meter(Struct, frozen=True):
    definition: Callable[[Function, Payload, TokenCounter], Features]  # A loaded function.
    summary: Callable[[Function, TokenCounter], Features]  # What is left of a deferred one.
    tool_frame: Callable[[Payload, Conversation, TokenCounter], Features]  # What having tools at all adds.
    conversation: Callable[[Payload, Conversation, TokenCounter], Features]


def no_summary(_function: Function, _tokens_in: TokenCounter) -> Features:
    return {}


def conversation_features(_payload: Payload, conversation: Conversation, tokens_in: TokenCounter) -> Features:
    return {
        "request": 1,
        "system": conversation.has_system,
        "later_turn": max(0, sum(not message.is_system for message in conversation.messages) - 1),
        "text": sum(tokens_in(text) for message in conversation.messages for text in message.texts),
    }
