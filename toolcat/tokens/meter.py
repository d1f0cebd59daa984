"""What a provider's meter consists of. It yields features; `facts/meters.yaml` holds their weights."""

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from toolcat.providers.payload import Function, Payload
from toolcat.tokens.messages import Conversation

# Amounts by name. `text` is measured text, `escaping` is what escapes add to it, and `fixed` is documented.
# Those weigh 1. A feature with no weight only widens the band.
Features: TypeAlias = dict[str, float]
Measure: TypeAlias = Callable[[str], float]


class Meter(Struct, frozen=True):
    definition: Callable[[Function, Payload, Measure], Features]  # A loaded function.
    summary: Callable[[Function, Measure], Features]  # What is left of a deferred one.
    tool_frame: Callable[[Payload, Conversation, Measure], Features]  # What having tools at all adds.
    conversation: Callable[[Payload, Conversation, Measure], Features]


def nothing(_function: Function, _measure: Measure) -> Features:
    return {}


def plain_conversation(_payload: Payload, conversation: Conversation, measure: Measure) -> Features:
    return {
        "request": 1,
        "system": conversation.has_system,
        "later_turn": max(0, sum(not message.is_system for message in conversation.messages) - 1),
        "text": sum(measure(text) for message in conversation.messages for text in message.texts),
    }
