"""The part of a request that a prompt cache would hold."""

import math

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
    parts = [part for part in count.parts if part.entry in covered]
    meters = table("meters")
    tokens = meters["cached_preamble"] + sum(part.tokens for part in parts)
    error = count.base_error + sum(part.error for part in parts)
    if payload.profile.meter != "claude-3":
        error += meters["cached_preamble_doubt"]
    # How much of a built-in tool's text, or of the prompt for calling from code, precedes a marker is not known.
    builtin = sum(part.tokens for part in parts if part.kind == "builtin")
    is_scripted = any(function.programmatic for function in payload.functions)
    unseen = sum(part.tokens for part in count.parts if part.kind == "overhead" and is_scripted)
    uncounted = covered.intersection(payload.builtins).difference(part.entry for part in parts)
    unknown = math.inf if any(not entry.deferred for entry in uncounted) else 0
    return Prefix(tokens, tokens - error - builtin, tokens + error + unseen + unknown)
