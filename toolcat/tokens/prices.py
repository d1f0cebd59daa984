"""What tokens cost, from the data that genai-prices ships. It is never updated over the network."""

import math
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import cache, partial

from msgspec import Struct

from toolcat.facts.profiles import Profile
from toolcat.providers.payload import Payload
from toolcat.util.data import as_text, dig
from toolcat.util.memo import Memo, release_of

_USAGES = {
    "input": (),
    "cache_read": ("cache_read_tokens",),
    "cache_write": ("cache_write_tokens",),
    "cache_write_long": ("cache_write_tokens", "cache_write_1h_tokens"),
}
_TIER_STEP = 4000  # Every long-context price tier starts at a multiple of this.
_UNKNOWN = -1.0
# Some vendors are cheaper off-peak. This hour is at the full price, so a bill does not depend on the clock.
_PEAK = time(8, tzinfo=UTC)


class Prices(Struct, frozen=True):
    """US dollars for a million tokens."""

    input: float
    cache_read: float | None
    cache_writes: dict[str, float]  # By lifetime.


class Cost(Struct, frozen=True):
    lifetime: str | None  # None without a cache.
    dollars: float
    break_even: int | None = None  # The first request count at which the cache is cheaper.
    setting: str | None = None  # The target's `cache` that gives this cost, where the target decides.


def prices_for(profile: Profile, own: dict[str, float] | None, input_tokens: int) -> Prices | None:
    rates = own or _listed(profile, input_tokens)
    if "input" not in rates:
        return None
    write = rates.get("cache_write", rates["input"] * profile.cache_write)
    if profile.hour_cache_write:
        writes = {"5m": write, "1h": rates.get("cache_write_long", rates["input"] * profile.hour_cache_write)}
    elif profile.long_cache_write and profile.long_cache == "yes":
        writes = {"30m": write, "12h": (own or {}).get("cache_write_long", write * profile.long_cache_write)}
    else:
        writes = {"automatic": write} if "yes" in (profile.auto_cache, profile.cache_marker) else {}
    read = rates.get("cache_read")
    return Prices(rates["input"], read if read is not None and read < rates["input"] else None, writes)


class CacheRates(Struct, frozen=True):
    """US dollars for a million tokens, at the lifetime that a request asks for."""

    input: float
    read: float
    write: float


def cache_rates(payload: Payload, input_tokens: int) -> CacheRates | None:
    if not (prices := prices_for(payload.profile, None, input_tokens)):
        return None
    if prices.cache_read is None:
        return CacheRates(prices.input, prices.input, prices.input)
    asked = payload.markers[-1].ttl if payload.markers else dig(payload.body, "prompt_cache_options", "ttl")
    shortest = next(iter(prices.cache_writes.values()), prices.input)
    return CacheRates(prices.input, prices.cache_read, prices.cache_writes.get(as_text(asked), shortest))


def costs(prices: Prices, prefix: int, other: int, requests: int) -> list[Cost]:
    """The cost of requests that each carry `prefix`, with `other` tokens among them all, while the cache stays warm."""
    rest = other * prices.input
    results = [Cost(None, (prefix * requests * prices.input + rest) / 1e6)]
    read = prices.cache_read
    if not prefix or read is None:
        return results
    for lifetime, write in prices.cache_writes.items():
        dollars = (prefix * (write + (requests - 1) * read) + rest) / 1e6
        results.append(Cost(lifetime, dollars, math.floor((write - read) / (prices.input - read)) + 1))
    return results


def _listed(profile: Profile, input_tokens: int) -> dict[str, float]:
    if not profile.model or not profile.price_lists:
        return {}
    size = max(1, math.ceil(input_tokens / _TIER_STEP)) * _TIER_STEP
    return _rates(tuple(None if host == "*" else host for host in profile.price_lists), profile.model, size)


@cache
def _rates(hosts: tuple[str | None, ...], model: str, size: int) -> dict[str, float]:
    memo, key = _memo(), f"{release_of('genai_prices')} {date.today()} {hosts} {model} {size}"
    rates = {name: memo.get(f"{key} {name}", partial(_rate, hosts, model, size, name)) for name in _USAGES}
    return {name: rate for name, rate in rates.items() if rate != _UNKNOWN}


@cache
def _memo() -> Memo:
    return Memo("prices")


def _rate(hosts: tuple[str | None, ...], model: str, size: int, name: str) -> float:
    """From the first host that lists the model. `None` stands for the vendor that the model's id names."""
    from genai_prices import Usage, calc_price

    moment = datetime.combine(date.today(), _PEAK)
    for host in hosts:
        with suppress(LookupError, ValueError):
            usage = Usage(input_tokens=size, **dict.fromkeys(_USAGES[name], size))
            price = calc_price(usage, model, provider_id=host, genai_request_timestamp=moment)
            return float(price.input_price * 1_000_000 / size)
    return _UNKNOWN
