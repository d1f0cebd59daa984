"""The bill of a target or a request: where its tokens go, and what they cost."""

import math
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from toolcat.compiler.compile import Compiled
from toolcat.providers.payload import Function, Payload
from toolcat.tokens.count import Count, Part, Progress, count
from toolcat.tokens.messages import read_conversation, system_only
from toolcat.tokens.prefix import cached_prefix
from toolcat.tokens.prices import Cost, costs, prices_for
from toolcat.tokens.tokenizers import exact_tokenizer


class ToolLine(Struct, frozen=True):
    name: str
    group: str | None
    tokens: int  # Up front.
    loaded_tokens: int
    deferred: bool


class GroupLine(Struct, frozen=True):
    name: str
    tools: int
    tokens: int  # Up front.
    loading_adds: int
    loading_dollars: float | None  # What it adds to the bill if every request loads the group.


class CacheLine(Struct, frozen=True):
    prefix_tokens: int
    minimum: int
    cacheable: Literal["yes", "no", "unsure"]


class Loading(Struct, frozen=True):
    """The bill if every request loads the largest group, or the largest tool that is in none."""

    name: str
    tokens: int
    dollars: float | None


class Saving(Struct, frozen=True):
    change: str
    tokens: int | None  # Off each request. None where only the price falls.
    dollars: float | None  # Off the bill's `dollars`.
    dollars_with_loading: float | None  # For a change that defers: the same, between the bills with `loading`.
    new_warnings: tuple[str, ...]  # The rules that `check` would newly warn of.


class Bill(Struct, frozen=True, kw_only=True):
    name: str
    api: str
    model: str | None
    input_tokens: int
    least_tokens: int  # The ends of its band.
    most_tokens: int
    tool_tokens: int
    flat_tool_tokens: int
    method: str
    error_percent: float
    unconfirmed: tuple[str, ...]
    uncounted: tuple[str, ...]
    overhead_tokens: int
    hint_tokens: int
    escaping_tokens: int
    builtins: dict[str, int]
    groups: list[GroupLine]
    tools: list[ToolLine]
    cache: CacheLine | None
    requests: int
    other_tokens: int
    input_price: float | None  # US dollars for a million tokens.
    dollars: float | None  # As configured.
    lifetime: str | None
    costs: list[Cost]
    loading: Loading | None
    cache_setting: str | None = None  # The target's `cache`, where `costs` are by setting.
    savings: list[Saving] = []


class Traffic(Struct, frozen=True):
    requests: int = 1000
    other_tokens: int = 0  # Beyond what is counted, over all the requests.


def bill_target(compiled: Compiled, traffic: Traffic, progress: Progress = iter, *, loading: bool = True) -> Bill:
    """Without `loading`, deferred definitions are not counted."""
    target, payload = compiled.target, compiled.payload
    counted = count(payload, system_only(target.system_prompt), exact_tokenizer(), progress, up_front_only=not loading)
    groups = {planned.name: planned.group for planned in compiled.plan.tools}
    return _bill(target.name, _Pricing(payload, counted, traffic, target.prices), groups)


def bill_request(name: str, payload: Payload, traffic: Traffic, progress: Progress = iter) -> Bill:
    counted = count(payload, read_conversation(payload.body), exact_tokenizer(), progress)
    return _bill(name, _Pricing(payload, counted, traffic, None), {})


class _Pricing:
    """Prices a counted payload, sent `traffic.requests` times."""

    def __init__(self, payload: Payload, counted: Count, traffic: Traffic, own_prices: dict[str, float] | None) -> None:
        self.payload, self.counted, self.traffic, self._own_prices = payload, counted, traffic, own_prices
        self.cache = _cache_line(payload, counted)
        self.prices = prices_for(payload.profile, own_prices, counted.input_tokens)
        self.costs = self._costs(0)
        self.configured = self._configured(self.costs)

    def with_loaded(self, tokens: int) -> float | None:
        cost = self._configured(self._costs(tokens)) if tokens else self.configured
        return cost.dollars if cost else None

    def _costs(self, loaded: int) -> list[Cost]:
        """What is loaded comes after the cached prefix, and may carry the request into a dearer tier."""
        size, cache, traffic = self.counted.input_tokens + loaded, self.cache, self.traffic
        if not (prices := prices_for(self.payload.profile, self._own_prices, size)):
            return []
        cached = 0
        if cache and cache.prefix_tokens >= cache.minimum:
            cached = min(cache.prefix_tokens, self.counted.input_tokens)
        return costs(prices, cached, (size - cached) * traffic.requests + traffic.other_tokens, traffic.requests)

    def _configured(self, options: list[Cost]) -> Cost | None:
        """Claude caches only at a marker. The others do so unasked, for their shortest lifetime."""
        if len(options) < 2:
            return options[0] if options else None
        payload, (uncached, shortest, *_) = self.payload, options
        if payload.markers:
            return next((cost for cost in options[1:] if cost.lifetime == payload.markers[-1].ttl), shortest)
        return shortest if payload.profile.cache_marker == "absent" else uncached


def _cache_line(payload: Payload, counted: Count) -> CacheLine | None:
    profile = payload.profile
    if "yes" not in (profile.auto_cache, profile.cache_marker):
        return None
    prefix, minimum = cached_prefix(payload, counted), profile.least_cached
    if prefix.least >= minimum:
        return CacheLine(prefix.tokens, minimum, "yes")
    return CacheLine(prefix.tokens, minimum, "no" if prefix.most < minimum else "unsure")


def _bill(name: str, pricing: _Pricing, group_of: Mapping[str, str | None]) -> Bill:
    profile, counted, configured = pricing.payload.profile, pricing.counted, pricing.configured
    tools = [
        ToolLine(p.name, group_of.get(p.name) or p.entry.namespace, p.tokens, p.flat_tokens, p.entry.deferred)
        for p in counted.parts
        if isinstance(p.entry, Function)
    ]
    groups = _group_lines(tools, [part for part in counted.parts if part.kind == "group"], pricing)
    return Bill(
        name=name,
        api=profile.api,
        model=profile.model,
        input_tokens=counted.input_tokens,
        least_tokens=max(0, math.floor(counted.whole.least)),
        most_tokens=math.ceil(counted.whole.most),
        tool_tokens=counted.tool_tokens,
        flat_tool_tokens=counted.flat_tool_tokens,
        method=counted.method,
        error_percent=counted.error_percent,
        unconfirmed=counted.unconfirmed,
        uncounted=counted.uncounted,
        overhead_tokens=sum(part.tokens for part in counted.parts if part.kind == "overhead"),
        hint_tokens=sum(part.tokens for part in counted.parts if part.kind == "hint"),
        escaping_tokens=round(sum(part.escaping for part in counted.parts)),
        builtins={part.name: part.tokens for part in counted.parts if part.kind == "builtin"},
        groups=groups,
        tools=sorted(tools, key=lambda line: (-line.loaded_tokens, line.name)),
        cache=pricing.cache,
        requests=pricing.traffic.requests,
        other_tokens=pricing.traffic.other_tokens,
        input_price=pricing.prices.input if pricing.prices else None,
        dollars=configured.dollars if configured else None,
        lifetime=configured.lifetime if configured else None,
        costs=pricing.costs,
        loading=_largest_load(groups, tools, pricing),
    )


def _group_lines(tools: list[ToolLine], namespaces: list[Part], pricing: _Pricing) -> list[GroupLine]:
    members: dict[str, list[ToolLine]] = {}
    for line in tools:
        if line.group:
            members.setdefault(line.group, []).append(line)
    frames = {part.name: part.tokens for part in namespaces}
    lines = []
    for name, own in members.items():
        adds = sum(line.loaded_tokens for line in own if line.deferred)
        before, after = pricing.with_loaded(0), pricing.with_loaded(adds)
        dollars = None if before is None or after is None else after - before
        lines.append(GroupLine(name, len(own), frames.get(name, 0) + sum(line.tokens for line in own), adds, dollars))
    return sorted(lines, key=lambda line: (-line.tokens - line.loading_adds, line.name))


def _largest_load(groups: list[GroupLine], tools: list[ToolLine], pricing: _Pricing) -> Loading | None:
    loads = [(group.loading_adds, group.name) for group in groups]
    loads += [(tool.loaded_tokens, tool.name) for tool in tools if tool.deferred and not tool.group]
    tokens, name = max(loads, default=(0, ""))
    return Loading(name, tokens, pricing.with_loaded(tokens)) if tokens else None
