"""The result cache that `toolcat.runtime` keeps."""

from collections.abc import Iterator

from toolcat.catalog.model import Catalog, Tool
from toolcat.catalog.words import deleting_verb
from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.gists import Share
from toolcat.rules.ruleset import RuleSet
from toolcat.util.data import KeyPath, dig, digest
from toolcat.util.wording import code, suggest

rules = RuleSet()

_SHORTEST_TTL, _LONGEST_TTL = 0.001, 30 * 86400


@rules.tool.rule("error")
def cached_side_effect(tool: Tool) -> Iterator[Violation]:
    """A tool that is not `effect: read` has a result cache.

    A hit would skip the write. A tool without `effect` counts as one that writes.

    Bad:

        tools:
          place_order: {effect: write, result_cache: {ttl: 30s}}

    Good:

        tools:
          get_order: {effect: read, result_cache: {ttl: 30s}}
    """
    if tool.result_cache and tool.effect != "read":
        effect = f"is `effect: {tool.effect}`" if tool.effect else "declares no `effect`"
        help = "remove `result_cache`, or declare `effect: read` if it changes nothing"
        yield Violation(f"{code(tool.name)} is cached, but {effect}", tool.at("result_cache"), help)


@rules.tool.rule("warning")
def misdeclared_effect(tool: Tool) -> Iterator[Violation]:
    """A tool is declared `effect: read`, but its name says that it deletes.

    MCP clients run a read without asking, a read outdates no cached result, and a cache hit would skip the call.

    Bad:

        tools:
          delete_customer: {effect: read, result_cache: {ttl: 5m}}

    Good:

        tools:
          delete_customer: {effect: destructive}
    """
    if tool.effect == "read" and (verb := deleting_verb(tool.name)):
        declared = "is cached as a read" if tool.result_cache else "is `effect: read`"
        help = "declare `effect: destructive`" + (", and remove `result_cache`" if tool.result_cache else "")
        yield Violation(f"{code(tool.name)} {declared}, but its name says {code(verb)}", tool.at("effect"), help)


@rules.request.also(misdeclared_effect)
def _in_a_list(payload: Payload) -> Iterator[Violation]:
    for function in payload.functions:
        if dig(function.fields, "annotations", "readOnlyHint") is True and (verb := deleting_verb(function.name)):
            message = f"{code(function.name)} is said to be read-only, but its name says {code(verb)}"
            yield Violation(message, function.at("annotations", "readOnlyHint"), "make the hint false")


@rules.tool.rule("error")
def cached_volatile(tool: Tool) -> Iterator[Violation]:
    """A tool that returns clock, random or live values has a result cache.

    Bad:

        tools:
          get_time: {effect: read, volatile: true, result_cache: {ttl: 30s}}

    Good:

        tools:
          get_time: {effect: read, volatile: true}
    """
    if tool.result_cache and tool.volatile:
        message, related = f"{code(tool.name)} is cached, but is volatile", ((tool.at("volatile"), "volatile here"),)
        yield Violation(message, tool.at("result_cache"), "remove `result_cache`", related=related)


@rules.tool.rule("error")
def invalid_ttl(tool: Tool) -> Iterator[Violation]:
    """A result cache has no `ttl`, or one that makes no sense.

    A lifetime of more than 30 days is a warning.

    Bad:

        tools:
          get_order: {effect: read, result_cache: {ttl: 0s}}

    Good:

        tools:
          get_order: {effect: read, result_cache: {ttl: 30s}}
    """
    cache = tool.result_cache
    if cache is None:
        return
    name, location = code(tool.name), tool.at("result_cache", "ttl")
    help = "give a duration such as `500ms`, `30s`, `5m`, `2h` or `1d`"
    if cache.ttl is None:
        yield Violation(f"the result cache of {name} has no `ttl`", location, help)
    elif (cache.seconds or 0) < _SHORTEST_TTL:
        yield Violation(f"{name} cannot be cached for {code(cache.ttl)}", location, help)
    elif (cache.seconds or 0) > _LONGEST_TTL:
        message = f"{name} is cached for {code(cache.ttl)}, which is more than 30 days"
        yield Violation(
            message, location, "shorten it; a change made elsewhere stays unseen that long", severity="warning"
        )


@rules.catalog.rule("error")
def invalid_invalidation(catalog: Catalog) -> Iterator[Violation]:
    """`invalidates` names an unknown tool or argument, or a tool that is not cached.

    The result that was meant would stay stale. An uncached tool is a warning.

    Bad:

        tools:
          get_order: {effect: read, result_cache: {ttl: 30s}}
          place_order: {effect: write, invalidates: [get_orders]}

    Good:

        tools:
          get_order: {effect: read, result_cache: {ttl: 30s}}
          place_order: {effect: write, invalidates: [get_order]}
    """
    if not catalog.has_all("tools"):
        return
    cached = {tool.name for tool in catalog.variants if tool.result_cache}
    for tool in catalog.variants:
        for index, entry in enumerate(tool.invalidates or ()):
            location, says = tool.at("invalidates", index), f"{code(tool.name)} invalidates {code(entry.tool)}"
            if entry.tool not in catalog.tools:
                yield Violation(f"{says}, which is not a tool", location, suggest(entry.tool, cached, "remove it"))
                continue
            if entry.tool not in cached:
                yield Violation(
                    f"{says}, which is not cached", location, "remove it, or cache that tool", severity="warning"
                )
                continue
            for theirs, ours in entry.match.items():
                yield from _unknown_argument(catalog.tools[entry.tool], theirs, (*location, "match", theirs))
                yield from _unknown_argument(tool, ours, (*location, "match", theirs))


@rules.gist(on_each_target=False)
def _matchable_arguments(share: Share) -> str | None:
    tools = (share.compiled.catalog.tools[name] for name in share.group.tools)
    forms = [[tool, *tool.variants.values()] for tool in tools]
    involved = [each for own in forms if any(form.result_cache or form.invalidates for form in own) for each in own]
    return digest([tool.parameters.arguments for tool in involved]) if involved else None


def _unknown_argument(tool: Tool, argument: str, location: KeyPath) -> Iterator[Violation]:
    if tool.is_sound and argument not in tool.parameters.arguments:
        help = suggest(argument, tool.parameters.arguments, "write `{its_argument: my_argument}`")
        yield Violation(f"{code(tool.name)} has no argument {code(argument)}", location, help)


@rules.tool.rule("warning", needs_reason=True)
def global_cache_scope(tool: Tool) -> Iterator[Violation]:
    """A result is shared among all users.

    If it depends on who asks, one user sees another's data. The finding stays until an ignore comment gives
    the reason why it does not.

    Bad:

        tools:
          list_holidays:
            effect: read
            result_cache: {ttl: 1h, scope: global}

    Good:

        tools:
          list_holidays:
            effect: read
            result_cache: {ttl: 1h, scope: global}  # toolcat: ignore[global-cache-scope] a public calendar
    """
    if tool.result_cache and tool.result_cache.scope == "global":
        help = "use `scope: user`, or give the reason: `# toolcat: ignore[global-cache-scope] why`"
        yield Violation(f"all users share the results of {code(tool.name)}", tool.at("result_cache", "scope"), help)
