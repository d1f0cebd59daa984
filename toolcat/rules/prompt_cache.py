"""The prompt cache, and the token budget."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from toolcat.compiler.compile import Compiled
from toolcat.facts.profiles import Profile
from toolcat.findings import Violation, exceeded
from toolcat.providers.payload import Function, Payload
from toolcat.providers.plan import hint_line
from toolcat.rules.gists import Share
from toolcat.rules.mentions import descriptions_in
from toolcat.rules.ruleset import RuleSet
from toolcat.rules.volatility import volatile_text
from toolcat.util.data import KeyPath, canonical, compact, digest
from toolcat.util.wording import code, plural, series

rules = RuleSet()

# The token counter is imported only where a threshold is set, so that an ordinary check starts fast.

_WORTH_CACHING, _BYTES_A_TOKEN = 2000, 4
_LONGEST_HINT_LEAD = 200
_SURE_MULTIPLE = 3  # Of the minimum. No count's band is that wide.


@rules.target.rule("error")
def cache_prefix_too_short(compiled: Compiled) -> Iterator[Violation]:
    """A target caches, and the prefix is under the model's minimum.

    The provider then caches nothing and says nothing. The minimum is 1,024 tokens on Sonnet 5, from 512 to
    6,144 on others, and taken as 1,024 if unknown. Deferred tools do not count toward it, and a marker on the
    tools covers neither the system prompt nor the `system_hint`. This is a warning within the count's error
    band, where messages may yet fill the prefix, and for a request that names no model.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, cache: 5m}
        tools:
          ping: {description: Check the line.}

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, cache: none}
        tools:
          ping: {description: Check the line.}
    """
    target, payload = compiled.target, compiled.payload
    support = target.profile.auto_cache if target.cache == "auto" else target.profile.cache_marker
    is_complete = compiled.catalog.has_all("tools", "groups") and all(p.tool.is_sound for p in compiled.plan.tools)
    if target.cache != "none" and support not in ("absent", "no") and is_complete:
        yield from _short_prefix(payload, target.system_prompt, target.at("cache"))


@rules.request.also(cache_prefix_too_short)
def _in_a_request(payload: Payload) -> Iterator[Violation]:
    on_tools = [marker for marker in payload.markers if marker.on == "tools"]
    if payload.markers and payload.profile.cache_ends_at_marker:
        yield from _short_prefix(payload, "", (on_tools or payload.markers)[-1].path)


def _unless_surely_long(groups: list[tuple[float, str]]) -> list[tuple[float, str]] | None:
    return None if sum(share for share, _ in groups) >= _SURE_MULTIPLE else groups


@rules.gist(_unless_surely_long)
def _share_of_the_minimum(share: Share) -> tuple[float, str] | None:
    """A word is at least one token."""
    target = share.compiled.target
    if target.cache == "none":
        return None
    words = sum(len(function.description.split()) for function in share.functions if not function.deferred)
    return words / max(target.profile.least_cached, 1), _up_front(share)


def _up_front(share: Share) -> str:
    """A deferred tool costs nothing until it is loaded if it is in a namespace, or if the API hides it."""
    is_hidden = share.compiled.target.profile.hides_groups
    billed = [each.fields for each in share.functions if not (each.deferred and (each.namespace or is_hidden))]
    return digest([share.group.description, billed])


def _short_prefix(payload: Payload, system_prompt: str, location: KeyPath) -> Iterator[Violation]:
    from toolcat.tokens.bounds import short_prefix

    if not (prefix := short_prefix(payload, system_prompt)):
        return
    minimum, locations = payload.profile.least_cached, {marker.on for marker in payload.markers}
    if prefix.most >= minimum:
        verdict, help = "too near to be sure of", "lengthen the prefix, or look for cache reads in `usage`"
    elif "tools" in locations:
        verdict = "under"
        help = "nothing is cached here; cache the messages too" + (", with `cache: auto`" if payload.target else "")
        if len(payload.loaded) < len(payload.functions):
            help += ", or load more tools up front"
    else:
        verdict, help = "under", "nothing is cached until messages fill the prefix"
        if payload.target and not system_prompt:
            help += "; count the system prompt with `system_prompt`"
    is_certain = prefix.most < minimum and locations == {"tools"} and bool(payload.target or payload.profile.model)
    stated = "the model's" if payload.profile.cache_minimum is not None else "the assumed"
    yield Violation(
        f"the cached prefix is about {prefix.tokens:,} tokens, {verdict} {stated} minimum of {minimum:,}",
        location,
        help,
        severity=None if is_certain else "warning",
    )


@rules.target.rule("warning")
def uncached_prefix(compiled: Compiled) -> Iterator[Violation]:
    """A long, stable prefix is not cached.

    Claude caches only on request, and a cache read costs a tenth of the input price or less. `toolcat tokens`
    gives the saving. Other providers cache by themselves.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, defer: never}
        tools:
          get_record: {effect: read}
          # ...and 60 more tools

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, defer: never, cache: 5m}
        tools:
          get_record: {effect: read}
          # ...and 60 more tools
    """
    target = compiled.target
    if compiled.catalog.targets and _is_worth_caching(compiled.payload, target.system_prompt):
        setting = (
            "auto" if target.profile.auto_cache == "yes" and (compiled.plan.defers or target.system_prompt) else "5m"
        )
        message = f"{code(target.name)} pays full price for the same long prefix on every request"
        yield Violation(message, target.at("cache"), f"set `cache: {setting}`")


@rules.request.also(uncached_prefix)
def _uncached_request(payload: Payload) -> Iterator[Violation]:
    if payload.markers or payload.body.keys().isdisjoint(("messages", "system")):
        return
    system = payload.body.get("system")
    if _is_worth_caching(payload, compact(system) if system else ""):
        last = "at the end of the system prompt" if system else "on the last tool that is loaded"
        message = "this request pays full price for a long prefix of tools" + (" and system prompt" if system else "")
        yield Violation(message, payload.tools_path, f"put a cache marker {last}")


def _side_of_the_threshold(groups: list[tuple[int, int]]) -> int:
    """Just below it the size itself is given, since the hint has a few words that are no group's."""
    missing = groups[0][1] - sum(size for size, _ in groups) if groups else 0
    return min(max(missing, 0), _LONGEST_HINT_LEAD)


@rules.gist(_side_of_the_threshold)
def _uncached_bytes(share: Share) -> tuple[int, int] | None:
    """Its own, and how many all the groups need to be worth caching."""
    target, plan = share.compiled.target, share.compiled.plan
    if target.profile.cache_marker != "yes":
        return None
    size = sum(len(canonical(function.fields)) for function in share.functions if not function.deferred)
    hint = len(hint_line(share.group).encode()) + 1 if plan.hides_groups else 0
    return size + hint, _least_bytes(target.profile) - len(target.system_prompt.encode())


def _least_bytes(profile: Profile) -> int:
    return max(profile.least_cached, _WORTH_CACHING) * _BYTES_A_TOKEN


def _is_worth_caching(payload: Payload, system_prompt: str) -> bool:
    if payload.profile.cache_marker != "yes" or payload.markers:
        return False
    size = len(system_prompt.encode()) + len(payload.system_hint.encode())
    least = _least_bytes(payload.profile)
    return any(total >= least for total in accumulate((len(canonical(f.fields)) for f in payload.loaded), initial=size))


@rules.request.rule("warning")
def early_cache_marker(payload: Payload) -> Iterator[Violation]:
    """The last cache marker stands in the middle of the tools.

    A marker caches what comes before it, so the later tools are billed in full on every request.

    Bad, with `--api anthropic`:

        [{"name": "a", "input_schema": {"type": "object"}, "cache_control": {"type": "ephemeral"}},
         {"name": "b", "input_schema": {"type": "object"}}]

    Good, with `--api anthropic`:

        [{"name": "a", "input_schema": {"type": "object"}},
         {"name": "b", "input_schema": {"type": "object"}, "cache_control": {"type": "ephemeral"}}]
    """
    if not payload.markers or any(marker.on != "tools" for marker in payload.markers):
        return
    last = payload.markers[-1]
    # A built-in tool is often added last, and is small or cannot take a marker.
    if later := [
        each for each in payload.entries[last.entries_before :] if type(each) is Function and not each.deferred
    ]:
        yield Violation(
            f"the last cache marker leaves out {plural(len(later), 'tool')}, from {code(later[0].name)} on",
            last.path,
            f"move it to {code(later[-1].name)}, unless those tools change from one request to the next",
        )


@rules.request.rule("warning")
def volatile_description(payload: Payload) -> Iterator[Violation]:
    """A description holds an id or a time that seems to be made anew for each request.

    Tools stand first in a prompt, so any change in them loses the whole cache. An id or time that is given as an
    example is left alone. One request can only suggest this; `diff --api` on two, or a log, shows it.

    Bad, with `--api anthropic`:

        [{"name": "note", "description": "Save a note. It is now 2027-01-04T09:41:27Z.",
          "input_schema": {"type": "object"}}]

    Good, with `--api anthropic`:

        [{"name": "note", "description": "Save a note, with the time.", "input_schema": {"type": "object"}}]
    """
    for function in payload.functions:
        texts = [(function.at("description"), function.description)]
        if function.schema:
            texts += [
                ((*function.schema_path, *at, "description"), text) for at, text in descriptions_in(function.schema)
            ]
        for location, text in texts:
            if found := volatile_text(text):
                yield Violation(
                    f"{code(function.name)} has {code(found)} in a description, which may change with each request",
                    location,
                    "give it in a message, or have the tool look it up",
                    subject="volatile",
                )


@rules.payload.rule("error")
def invalid_cache_marker(payload: Payload) -> Iterator[Violation]:
    """There are more than four cache markers, a `1h` one follows a `5m` one, or a deferred tool has one.

    Markers count in the order tools, system, messages. One without `ttl` lasts five minutes.

    Bad, with `--api anthropic`:

        [{"name": "a", "input_schema": {"type": "object"}, "cache_control": {"type": "ephemeral"}},
         {"name": "b", "input_schema": {"type": "object"}, "cache_control": {"type": "ephemeral", "ttl": "1h"}}]

    Good, with `--api anthropic`:

        [{"name": "a", "input_schema": {"type": "object"}, "cache_control": {"type": "ephemeral", "ttl": "1h"}},
         {"name": "b", "input_schema": {"type": "object"}, "cache_control": {"type": "ephemeral"}}]
    """
    markers = payload.markers
    if over := exceeded(payload.profile.limits.get("cache_markers"), len(markers)):
        message = f"there are {len(markers)} cache markers; the limit is {over.bound}"
        yield Violation(message, markers[over.bound].path, "keep the last one on the tools; it covers those before it")
    for earlier, later in pairwise(markers):
        if later.ttl == "1h" and earlier.ttl != "1h":
            yield Violation(
                "a `1h` cache marker follows a `5m` one",
                later.path,
                "make the earlier one `1h` too, or this one `5m`",
                related=((earlier.path, "five minutes here"),),
            )
    if "deferred-marker" not in payload.profile.conflicts:
        return
    for marker in markers:
        entry = payload.entries[marker.entries_before - 1] if marker.entries_before else None
        if entry and entry.deferred and marker.path[:-1] == entry.path:
            message = f"{code(entry.title)} is deferred and has a cache marker"
            yield Violation(message, marker.path, "move the marker to the last tool that is loaded")


@rules.target.rule("error")
def over_budget(compiled: Compiled) -> Iterator[Violation]:
    """A target's tools cost more tokens up front than its `budget`.

    The `system_hint` of a Claude target that defers counts. This is a warning while the budget lies within the
    count's error band.

    Bad:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, budget: 100}
        tools:
          get_record: {effect: read}
          # ...and 10 more tools

    Good:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, budget: 1000}
        tools:
          get_record: {effect: read}
          # ...and 10 more tools
    """
    target, payload = compiled.target, compiled.payload
    if target.budget is None:
        return
    from toolcat.tokens.bounds import near_or_over

    if not (count := near_or_over(payload, target.system_prompt, target.budget)):
        return
    is_certain = count.tools.least > target.budget
    largest = sorted(
        (part for part in count.parts if part.entry or part.kind == "hint"), key=lambda part: -part.tokens
    )[:3]
    sizes = [f"{code(part.name) if part.entry else 'the system hint'} ({part.tokens:,})" for part in largest]
    yield Violation(
        f"the tools cost about {count.tool_tokens:,} tokens up front, "
        f"{'over' if is_certain else 'too near to be sure of'} the budget of {target.budget:,}; "
        f"the largest are {series(sizes)}",
        target.at("budget"),
        "trim or defer them, or raise the budget; `toolcat tokens` shows where the tokens go",
        severity=None if is_certain else "warning",
    )


@rules.gist()
def _what_the_budget_covers(share: Share) -> str | None:
    return None if share.compiled.target.budget is None else _up_front(share)
