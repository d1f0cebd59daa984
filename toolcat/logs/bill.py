"""`tokens` on a log: what its requests add up to, by model."""

import math
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from toolcat.findings import Finding
from toolcat.logs.breaks import Break, BreakFinder
from toolcat.logs.folding import Folder
from toolcat.logs.lint import fold_unread
from toolcat.logs.prefixes import Depth, Prefix, count_on_line, prefix_of, tokens_up_to
from toolcat.logs.reading import Request
from toolcat.providers.payload import Payload
from toolcat.tokens.count import Count
from toolcat.tokens.messages import read_conversation
from toolcat.tokens.prices import cache_rates


class ModelTotal(Struct):
    api: str
    model: str | None
    requests: int = 0
    input_tokens: int = 0
    least_tokens: int = 0  # The ends of its band.
    most_tokens: int = 0
    tool_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    dollars: float | None = None  # As sent, while the cache stays warm.
    uncached_dollars: float | None = None


class LogBill(Struct, frozen=True):
    name: str
    requests: int  # Those that could be read.
    models: list[ModelTotal]
    uncounted: dict[str, int]  # With the number of requests that have each.
    unconfirmed: list[str]
    cache_breaks: list[Break]


class PricedLog(Struct, frozen=True):
    bill: LogBill
    unread: list[Finding]
    typical: Request | None  # One with the tools that most requests have.
    typical_count: int


def price_log(name: str, requests: Iterable[Request]) -> PricedLog:
    totals: dict[tuple[str, str | None], ModelTotal] = {}
    unread, breaks, cache = Folder(), BreakFinder(), _Cache()
    uncounted, unconfirmed = Counter[str](), dict[str, None]()
    typical, typical_count = None, 0
    for request in requests:
        payload = request.payload
        if payload is None or not payload.is_legible:
            fold_unread(unread, request)
            continue
        counted = count_on_line(payload, read_conversation(payload.body), request.line)
        prefix = prefix_of(payload, request.line)
        read, written = cache.send(payload, prefix, counted.input_tokens) if prefix else (0, 0)
        key = payload.profile.api, payload.profile.model
        _add(totals.setdefault(key, ModelTotal(*key)), payload, counted, read, written)
        uncounted.update(counted.uncounted)
        unconfirmed.update(dict.fromkeys(counted.unconfirmed))
        if prefix:
            breaks.add(request, payload, prefix)
        uses = payload.memo["uses"] = payload.memo.get("uses", 0) + 1
        if payload.entries and uses > typical_count:
            typical, typical_count = typical if typical and _shares_tools(typical, payload) else request, uses
    models = sorted(totals.values(), key=lambda total: -total.input_tokens)
    count = sum(total.requests for total in models)
    bill = LogBill(name, count, models, dict(uncounted), list(unconfirmed), breaks.breaks())
    return PricedLog(bill, unread.findings(), typical, typical_count)


def _shares_tools(request: Request, payload: Payload) -> bool:
    return request.payload is not None and request.payload.memo is payload.memo


def _add(total: ModelTotal, payload: Payload, counted: Count, read: int, written: int) -> None:
    tokens = counted.input_tokens
    total.requests += 1
    total.input_tokens += tokens
    total.least_tokens += max(0, math.floor(counted.whole.least))
    total.most_tokens += math.ceil(counted.whole.most)
    total.tool_tokens += counted.tool_tokens
    total.cache_read_tokens += read
    total.cache_write_tokens += written
    if rates := cache_rates(payload, tokens):
        cost = read * rates.read + written * rates.write + (tokens - read - written) * rates.input
        total.dollars = (total.dollars or 0) + cost / 1e6
        total.uncached_dollars = (total.uncached_dollars or 0) + tokens * rates.input / 1e6


class _Cache:
    """A provider's prompt cache, in which nothing expires."""

    def __init__(self) -> None:
        self._tokens: dict[int, int] = {}  # By the hash of a prefix.

    def send(self, payload: Payload, prefix: Prefix, tokens: int) -> tuple[int, int]:
        """The tokens that the request reads from the cache, and those that it writes."""
        tools, minimum = prefix.tools.key, payload.profile.least_cached
        stops: dict[Depth, int] = {"tools": tools, "system": hash((tools, prefix.agent))}
        if payload.markers:  # An automatic cache can be read up to any place.
            stops = {depth: key for depth, key in stops.items() if any(each.on == depth for each in payload.markers)}
        turns = [hash((tools, turn)) for turn in prefix.turns if turn] if prefix.depth == "turns" else []
        found = max((self._tokens.get(key, 0) for key in (*stops.values(), *turns)), default=0)
        for depth, key in stops.items():
            if key not in self._tokens:
                self._tokens[key] = tokens_up_to(payload, prefix, depth)
        if turns:
            self._tokens[turns[-1]] = tokens
        end = min(tokens, max((self._tokens[key] for key in (*stops.values(), *turns[-1:])), default=0))
        if end < minimum:
            return 0, 0
        read = min(found, end) if found >= minimum else 0
        return read, end - read
