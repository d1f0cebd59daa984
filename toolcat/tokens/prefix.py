"""The part of a request that a prompt cache would hold."""

from toolcat.facts.meters import meter_facts
from toolcat.providers.payload import Payload
from toolcat.tokens.count import Band, Count


def cached_prefix(payload: Payload, count: Count) -> Band:
    """Up to the last marker on the tools; without one, all that was counted."""
    markers = [marker for marker in payload.markers if marker.on == "tools"]
    if not markers or not payload.profile.cache_ends_at_marker:
        return count.whole
    covered = set(payload.entries[: markers[-1].entries_before])
    tools = count.band_of([part for part in count.parts if part.kind == "tool" and part.entry in covered])
    facts = meter_facts()
    preamble = facts.cached_preamble
    doubt = 0 if payload.profile.meter == "claude-3" else facts.cached_preamble_doubt
    builtins = facts.cached_builtin_doubt * len(covered.intersection(payload.builtins))
    return Band(preamble + tools.tokens, preamble + tools.least - doubt, preamble + tools.most + doubt + builtins)
