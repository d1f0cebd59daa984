"""The bill of a target or a request: where its tokens go, what they cost, and what would save most."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from toolcat.data import as_text
from toolcat.providers.compiler import Compiled, compile_target
from toolcat.providers.payload import Function, Namespace, Payload
from toolcat.providers.plan import can_defer
from toolcat.schema.walk import literals_of
from toolcat.tokens.bounds import exact
from toolcat.tokens.count import Count, Part, Progress, count, settings_for
from toolcat.tokens.messages import read_conversation, system_only
from toolcat.tokens.openai import escaped
from toolcat.tokens.prefix import cached_prefix
from toolcat.tokens.prices import Cost, costs, prices_for
from toolcat.tokens.rulers import save_counts, tokenizers
from toolcat.wording import code

_MOST_SAVINGS, _LEAST_SAVING = 4, 20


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


class CacheLine(Struct, frozen=True):
    prefix_tokens: int
    minimum: int
    cacheable: Literal["yes", "no", "unsure"]


class Saving(Struct, frozen=True):
    change: str
    tokens: int | None  # On each request. None for caching, which lowers the price and not the count.
    dollars: float | None  # Over the requests.


class Bill(Struct, frozen=True, kw_only=True):
    name: str
    api: str
    model: str | None
    input_tokens: int
    tool_tokens: int
    flat_tool_tokens: int
    method: str
    error_percent: float
    unconfirmed: tuple[str, ...]
    uncounted: tuple[str, ...]
    overhead_tokens: int
    builtins: dict[str, int]
    groups: list[GroupLine]
    tools: list[ToolLine]
    cache: CacheLine | None
    requests: int
    input_price: float | None  # US dollars for a million tokens.
    costs: list[Cost]
    savings: list[Saving] = []


class Traffic(Struct, frozen=True):
    requests: int = 1000
    other_tokens: int = 0  # Beyond what is counted, over all the requests.


def bill_target(compiled: Compiled, traffic: Traffic, progress: Progress = iter) -> Bill:
    target, payload = compiled.target, compiled.payload
    conversation = system_only(target.system_prompt)
    counted = count(payload, conversation, tokenizers(), progress)
    groups = {planned.name: planned.group for planned in compiled.plan.tools}
    bill = _bill(target.name, payload, counted, groups, traffic, target.prices)
    ideas = list(_trimmings(payload, counted))
    if compiled.plan.defers:
        ideas.append(("load every tool up front: `defer: never`", bill.tool_tokens - bill.flat_tool_tokens))
    elif can_defer(target):
        deferring = compile_target(compiled.catalog, replace(target, defer="always"))
        ideas.append(
            ("defer the tools: `defer: always`", bill.tool_tokens - exact(deferring.payload, conversation).tool_tokens)
        )
    return _with_savings(bill, payload, ideas)


def bill_request(name: str, payload: Payload, traffic: Traffic, progress: Progress = iter) -> Bill:
    counted = count(payload, read_conversation(payload.body), tokenizers(), progress)
    bill = _bill(name, payload, counted, {}, traffic, None)
    return _with_savings(bill, payload, list(_trimmings(payload, counted)))


def _bill(
    name: str,
    payload: Payload,
    counted: Count,
    groups: dict[str, str | None],
    traffic: Traffic,
    own_prices: dict[str, float] | None,
) -> Bill:
    profile = payload.profile
    tools = [
        ToolLine(
            part.name, groups.get(part.name) or part.entry.namespace, part.tokens, part.flat_tokens, part.entry.deferred
        )
        for part in counted.parts
        if isinstance(part.entry, Function)
    ]
    cache = None
    if "yes" in (profile.auto_cache, profile.cache_marker):
        prefix, minimum = cached_prefix(payload, counted), profile.least_cached
        cache = CacheLine(
            prefix.tokens, minimum, "yes" if prefix.least >= minimum else "no" if prefix.most < minimum else "unsure"
        )
    cached = min(cache.prefix_tokens, counted.input_tokens) if cache and cache.prefix_tokens >= cache.minimum else 0
    prices = prices_for(profile, own_prices, counted.input_tokens)
    other = (counted.input_tokens - cached) * traffic.requests + traffic.other_tokens
    return Bill(
        name=name,
        api=profile.api,
        model=profile.model,
        input_tokens=counted.input_tokens,
        tool_tokens=counted.tool_tokens,
        flat_tool_tokens=counted.flat_tool_tokens,
        method=counted.method,
        error_percent=counted.error_percent,
        unconfirmed=counted.unconfirmed,
        uncounted=counted.uncounted,
        overhead_tokens=sum(part.tokens for part in counted.parts if part.kind == "overhead"),
        builtins={part.name: part.tokens for part in counted.parts if part.kind == "builtin"},
        groups=_group_lines(tools, [part for part in counted.parts if part.kind == "group"]),
        tools=sorted(tools, key=lambda line: (-line.loaded_tokens, line.name)),
        cache=cache,
        requests=traffic.requests,
        input_price=prices.input if prices else None,
        costs=costs(prices, cached, other, traffic.requests) if prices else [],
    )


def _group_lines(tools: list[ToolLine], namespaces: list[Part]) -> list[GroupLine]:
    members: dict[str, list[ToolLine]] = {}
    for line in tools:
        if line.group:
            members.setdefault(line.group, []).append(line)
    frames = {part.name: part.tokens for part in namespaces}
    lines = [
        GroupLine(
            name,
            len(own),
            frames.get(name, 0) + sum(line.tokens for line in own),
            sum(line.loaded_tokens for line in own if line.deferred),
        )
        for name, own in members.items()
    ]
    return sorted(lines, key=lambda line: (-line.tokens - line.loading_adds, line.name))


def _trimmings(payload: Payload, counted: Count) -> Iterator[tuple[str, int]]:
    """Changes to what is sent up front, each with the tokens that it takes off every request."""
    vocabulary = settings_for(payload.profile).get("vocabulary", "o200k")

    def measure(text: str) -> int:
        return round(tokenizers()(vocabulary, escaped(text) if payload.profile.is_claude else text))

    inflated = [entry.description for entry in payload.namespaces if not entry.description.isascii()]
    yield ("write the group descriptions in English", sum(measure(escaped(text)) - measure(text) for text in inflated))
    loaded = [
        part for part in counted.parts if isinstance(part.entry, Function | Namespace) and not part.entry.deferred
    ]
    if payload.profile.is_claude:
        texts = [text for function in payload.loaded for text in _descriptions(function) if not text.isascii()]
        excess = sum(measure(text) - round(tokenizers()(vocabulary, text)) for text in texts)
        yield "write the loaded tools' descriptions in English; Claude bills others escaped", excess
    for part in sorted(loaded, key=lambda part: -part.tokens)[:_MOST_SAVINGS]:
        assert isinstance(part.entry, Function | Namespace)
        name = code(part.name)
        ideas = [(f"halve the description of {name}", measure(part.entry.description) // 2)]
        if isinstance(part.entry, Function) and part.entry.schema:
            nodes = [node for _, node in part.entry.schema.nodes]
            notes = " ".join(_descriptions(part.entry)[1:])
            values = max(map(literals_of, nodes), key=len, default=[])
            ideas.append((f"halve the argument descriptions of {name}", measure(notes) // 2))
            if len(values) > 20:
                ideas.append((f"replace the {len(values)}-value enum of {name}", measure(", ".join(map(str, values)))))
            if payload.defers and not part.entry.programmatic and payload.profile.api != "gemini-interactions":
                ideas.append((f"defer {name}", part.tokens))
        yield max(ideas, key=lambda idea: idea[1])


def _descriptions(function: Function) -> list[str]:
    """The function's own, then its arguments'."""
    nodes = function.schema.nodes if function.schema else []
    return [function.description, *(as_text(node.get("description")) for _, node in nodes if "description" in node)]


def _with_savings(bill: Bill, payload: Payload, ideas: list[tuple[str, int]]) -> Bill:
    save_counts()
    rate = bill.input_price and bill.input_price / 1e6
    ideas = sorted((idea for idea in ideas if idea[1] >= _LEAST_SAVING), key=lambda idea: -idea[1])
    savings = [Saving(change, tokens, rate and rate * tokens * bill.requests) for change, tokens in ideas]
    if payload.profile.cache_marker == "yes" and not payload.markers and bill.costs[1:]:
        saved = bill.costs[0].dollars - bill.costs[1].dollars
        savings += [Saving("cache the prefix", None, saved)] if saved > 0 else []
        savings.sort(key=lambda saving: -(saving.dollars or 0))
    return replace(bill, savings=savings[:_MOST_SAVINGS])
