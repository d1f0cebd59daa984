"""What a change does to a target's tokens, its bill and its prompt cache."""

from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.diff.prefix import cached_entries, first_difference_between, is_cached
from toolcat.providers.payload import Payload
from toolcat.tokens.bounds import exact, exact_loading, short_prefix
from toolcat.tokens.messages import system_only
from toolcat.tokens.prices import prices_for

CacheEffect: TypeAlias = Literal["kept", "invalidated", "not used"]


class Request(Struct, frozen=True):
    """What a target sends before the conversation."""

    payload: Payload
    system_prompt: str
    prices: dict[str, float] | None = None


class TargetCost(Struct, frozen=True):
    name: str
    tokens_before: int
    tokens_after: int
    error_percent: float
    dollars_before: float | None  # For 1,000 requests, uncached.
    dollars_after: float | None
    loaded_before: int  # What the deferred tools that changed add when they are loaded.
    loaded_after: int
    cache: CacheEffect
    cache_reason: str

    @property
    def cache_invalidated(self) -> bool:
        return self.cache == "invalidated"


def target_cost(name: str, old: Request | None, new: Request | None) -> TargetCost:
    before, after = _priced(old), _priced(new)
    if old and new:
        effect, reason = _cache_effect(old, new)
    else:
        effect, reason = "not used", "the target is new" if new else "the target is gone"
    return TargetCost(
        name,
        before.tokens,
        after.tokens,
        after.error_percent or before.error_percent,
        dollars_before=before.dollars,
        dollars_after=after.dollars,
        loaded_before=_loading(old, new),
        loaded_after=_loading(new, old),
        cache=effect,
        cache_reason=reason,
    )


class _Priced(Struct, frozen=True):
    tokens: int
    dollars: float | None  # None where no price is known.
    error_percent: float


def _priced(request: Request | None) -> _Priced:
    if request is None:
        return _Priced(tokens=0, dollars=0.0, error_percent=0)
    count = exact(request.payload, system_only(request.system_prompt))
    prices = prices_for(request.payload.profile, request.prices, count.input_tokens)
    dollars = prices.input * count.tool_tokens / 1000 if prices else None
    return _Priced(count.tool_tokens, dollars, count.error_percent)


def _loading(request: Request | None, other: Request | None) -> int:
    if request is None or other is None:
        return 0
    theirs = {function.name: function.fields for function in other.payload.functions}
    changed = [each for each in request.payload.functions if each.deferred and each.fields != theirs.get(each.name)]
    return exact_loading(request.payload, changed) if changed else 0


def _cache_effect(old: Request, new: Request) -> tuple[CacheEffect, str]:
    """Whether a cached prefix is lost, and the first reason in the order in which a prompt is built."""
    was, now = old.payload, new.payload
    if was.profile.is_listing:
        return "not used", "that is up to the client"
    if not is_cached(was):
        return "not used", "it starts with this change" if is_cached(now) else "nothing asks for it"
    if all(marker.on == "tools" for marker in was.markers) and _is_too_short(old):
        return "not used", "the marked prefix was under the model's minimum"
    if not is_cached(now):
        return "invalidated", "it no longer asks for caching"
    for key in ("api", "platform", "model"):
        if getattr(was.profile, key) != getattr(now.profile, key):
            return "invalidated", f"its `{key}` changed"
    if difference := first_difference_between(cached_entries(was), cached_entries(now)):
        return "invalidated", difference.reason
    if reason := _after_the_tools(old, new):
        if was.markers and all(marker.on == "tools" for marker in was.markers):
            return "kept", f"{reason}, but the cache marker stands before that"
        return "invalidated", reason
    is_same = first_difference_between(was.entries, now.entries) is None
    return "kept", "nothing in the prefix changed" if is_same else "only tools outside the cached prefix changed"


def _is_too_short(request: Request) -> bool:
    payload = request.payload
    prefix = short_prefix(payload, request.system_prompt) if payload.markers else None
    return prefix is not None and prefix.most < payload.profile.least_cached


def _after_the_tools(old: Request, new: Request) -> str | None:
    if old.payload.system_hint != new.payload.system_hint:
        return "the system hint, which lists the groups, changed"
    if old.system_prompt != new.system_prompt:
        return "the system prompt changed"
    was, now = ((each.payload.choice.mode, each.payload.choice.names, bool(each.payload.serial)) for each in (old, new))
    if was != now and old.payload.profile.choice_outdates_cache:
        return "the tool choice changed, which outdates cached messages"
    return None
