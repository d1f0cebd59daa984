"""The part of a request that a prompt cache would hold."""

from msgspec import Struct

from toolcat.facts import table
from toolcat.providers.payload import Payload
from toolcat.tokens.count import Count


class Prefix(Struct, frozen=True):
    tokens: int
    least: float
    most: float


def cached_prefix(payload: Payload, count: Count) -> Prefix:
    """Up to the last marker on the tools; without one, all that was counted."""
    markers = [marker for marker in payload.markers if marker.on == "tools"]
    if not markers or not payload.profile.is_claude:
        return Prefix(count.input_tokens, count.input_tokens - count.error, count.input_tokens + count.error)
    covered = set(payload.entries[: markers[-1].entries_before])
    parts = [part for part in count.parts if part.kind == "tool" and part.entry in covered]
    meters = table("meters")
    tokens = meters["cached_preamble"] + sum(part.tokens for part in parts)
    error = count.base_error + sum(part.error for part in parts)
    if payload.profile.meter != "claude-3":
        error += meters["cached_preamble_doubt"]
    builtins = meters["cached_builtin_doubt"] * len(covered.intersection(payload.builtins))
    return Prefix(tokens, tokens - error, tokens + error + builtins)
