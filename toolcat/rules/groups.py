"""Groups: who is in them, and whether their descriptions lead a model there."""

import re
from collections.abc import Iterator
from functools import lru_cache

from toolcat.catalog.drafts import drafted_groups
from toolcat.catalog.model import Catalog, Group
from toolcat.compiler.compile import Compiled
from toolcat.findings import Severity, Violation
from toolcat.providers.payload import Function, Namespace, Payload
from toolcat.rules.gists import Share
from toolcat.rules.hints import Member, unhinted_tools
from toolcat.rules.ruleset import RuleSet
from toolcat.source.edits import Remove, Replace
from toolcat.util.data import KeyPath
from toolcat.util.wording import closest, code, names

rules = RuleSet()

MOST_GROUP_TOOLS = 15
_SPLIT_IT = "split it into groups of about ten, by the questions that users ask"
_MOST_SUGGESTIONS = 20  # A suggestion is slow, since it compares against every name.

_ASCII_PUNCTUATION = {
    **dict.fromkeys("\u2018\u2019\u201a\u2032", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\u00a0\u2002\u2003\u2009\u202f", " "),
    "\u2026": "...",
    "\u200b": "",
    "\u2192": "->",
}


def _members(catalog: Catalog) -> Iterator[tuple[Group, str, KeyPath]]:
    for group in catalog.groups.values():
        for index, member in enumerate(group.tools):
            yield group, member, ("groups", group.name, "tools", index)


def _unknown_members(catalog: Catalog) -> list[tuple[Group, str, KeyPath]]:
    if not catalog.has_all("tools"):
        return []
    return [(group, member, location) for group, member, location in _members(catalog) if member not in catalog.tools]


def _meant_tools(catalog: Catalog) -> dict[str, str]:
    """The tool that each unknown member misspells. One that no group lists is the likeliest."""
    unknown = _unknown_members(catalog)[:_MOST_SUGGESTIONS]
    ungrouped = catalog.tools.keys() - catalog.group_of.keys() if unknown else set()
    return {
        member: match
        for _, member, _ in unknown
        if (match := closest(member, ungrouped, cutoff=0.8) or closest(member, catalog.tools, cutoff=0.8))
    }


@rules.catalog.rule("error")
def ungrouped_tool(catalog: Catalog) -> Iterator[Violation]:
    """A tool is in no group.

    A model finds a deferred tool through its group, and a target's `groups` selects by it.

    Bad:

        groups:
          market: {description: Marks and orders., tools: [get_mark]}
        tools:
          get_mark: {effect: read}
          place_order: {effect: write}

    Good:

        groups:
          market: {description: Marks and orders., tools: [get_mark, place_order]}
        tools:
          get_mark: {effect: read}
          place_order: {effect: write}
    """
    help = "add it to the `tools` of one group" + ("" if catalog.groups else ", under `groups`")
    if not catalog.has_all("groups"):
        return
    # A misspelt member is one mistake, and `unknown-group-member` reports it.
    is_reported = catalog.levels.get("unknown-group-member", "error") == "error"
    misspelt = set(_meant_tools(catalog).values()) if is_reported else set()
    ungrouped = [tool for name, tool in catalog.tools.items() if name not in catalog.group_of and name not in misspelt]
    if not ungrouped:
        return
    from toolcat.search.affinity import Affinity

    affinity = Affinity(catalog)
    for tool in ungrouped:
        nearest = affinity.nearest(tool.name)
        remedy = f"{help}; the nearest is {code(nearest)}" if nearest else help
        if not tool.origin:
            yield Violation(f"{code(tool.name)} is in no group", ("tools", tool.name), remedy)
            continue
        # Nothing in its lock or its source is wrong.
        message = f"{code(tool.name)}, of the source {code(tool.origin.source)}, is in no group"
        yield Violation(message, ("sources", tool.origin.source), f"{remedy}; or `exclude` it", subject=tool.name)


@rules.catalog.rule("error")
def tool_in_multiple_groups(catalog: Catalog) -> Iterator[Violation]:
    """A tool is in more than one group.

    A call comes back with one namespace, so a tool has one home.

    Bad:

        groups:
          issues: {description: Issues and labels., tools: [get_label]}
          labels: {description: Labels., tools: [get_label]}
        tools:
          get_label: {effect: read}

    Good:

        groups:
          labels: {description: Labels., tools: [get_label]}
        tools:
          get_label: {effect: read}
    """
    homes: dict[str, dict[str, KeyPath]] = {}
    for group, member, location in _members(catalog):
        homes.setdefault(member, {}).setdefault(group.name, location)
    for member, locations in homes.items():
        if len(locations) > 1 and member in catalog.tools:
            *earlier, last = locations.values()
            yield Violation(
                f"{code(member)} is in {len(locations)} groups: {names(locations)}",
                last,
                "keep it in the group that users would look in",
                label="listed here",
                related=tuple((location, "and here") for location in earlier),
            )


@rules.catalog.rule("error")
def unknown_group_member(catalog: Catalog) -> Iterator[Violation]:
    """A group lists a name that is no tool.

    Bad:

        groups:
          market: {description: Marks., tools: [get_marks]}
        tools:
          get_mark: {effect: read}

    Good:

        groups:
          market: {description: Marks., tools: [get_mark]}
        tools:
          get_mark: {effect: read}
    """
    meant = _meant_tools(catalog)
    for group, member, location in _unknown_members(catalog):
        match = meant.get(member)
        help = f"did you mean {code(match)}?" if match else "define the tool, or remove it from the list"
        yield Violation(f"the group {code(group.name)} lists {code(member)}, which is not a tool", location, help)


@rules.catalog.rule("warning")
def repeated_group_member(catalog: Catalog) -> Iterator[Violation]:
    """A group lists a tool twice.

    `--fix` removes the repeat.

    Bad:

        groups:
          market: {description: Marks., tools: [get_mark, get_mark]}
        tools:
          get_mark: {effect: read}

    Good:

        groups:
          market: {description: Marks., tools: [get_mark]}
        tools:
          get_mark: {effect: read}
    """
    seen = set()
    for group, member, location in _members(catalog):
        if (group.name, member) in seen:
            message = f"the group {code(group.name)} lists {code(member)} twice"
            yield Violation(message, location, "remove the repeat", fix=(Remove(),))
        seen.add((group.name, member))


@rules.catalog.rule("warning")
def empty_group(catalog: Catalog) -> Iterator[Violation]:
    """A group has no tools.

    It is left out of every payload.

    Bad:

        groups:
          market: {description: Marks., tools: [get_mark]}
          orders: {description: Orders., tools: []}
        tools:
          get_mark: {effect: read}

    Good:

        groups:
          market: {description: Marks., tools: [get_mark]}
        tools:
          get_mark: {effect: read}
    """
    for group in catalog.groups.values():
        if not group.tools and catalog.has_all("groups"):
            yield Violation(
                f"the group {code(group.name)} has no tools", ("groups", group.name), "add some, or remove it"
            )


@rules.target.rule("warning", local=True)
def group_too_large(compiled: Compiled) -> Iterator[Violation]:
    """A group has more than 15 tools.

    Loading a namespace loads all of it. OpenAI advises fewer than 10 functions in each. This is info
    where no target sends the group as a namespace.

    Bad:

        groups:
          records: {description: Look up records., tools: [get_record]}
        tools:
          get_record: {effect: read}
          # ...and 24 more tools in this group

    Good:

        groups:
          records: {description: Look up records., tools: [get_record]}
        tools:
          get_record: {effect: read}
          # ...and 8 more tools in this group
    """
    sent = {namespace.name for namespace in compiled.payload.namespaces}
    for group in compiled.plan.groups:
        if (size := len({*group.tools})) > MOST_GROUP_TOOLS:
            yield Violation(
                f"the group {code(group.name)} has {size} tools",
                ("groups", group.name),
                _SPLIT_IT,
                because="loads them all to use one" if group.name in sent else "",
                severity=None if group.name in sent else "info",
            )


@rules.request.also(group_too_large)
def _large_namespace(payload: Payload) -> Iterator[Violation]:
    for namespace, functions in _namespaces(payload):
        if (size := sum(function.deferred for function in functions)) > MOST_GROUP_TOOLS:
            message = f"the namespace {code(namespace.name)} has {size} deferred tools"
            yield Violation(message, namespace.at("name"), _SPLIT_IT, because="loads them all to use one")


@rules.target.rule("warning", local=True)
def uninformative_group_description(compiled: Compiled) -> Iterator[Violation]:
    """A group's description gives no hint of some of its tools.

    A model picks a group by its description alone. The test is by words: a tool is hinted at if a noun of
    its name, its acronym, or a telling word of its own description is there. A description that offers only reading
    gives no hint of a tool that writes. This is info where nothing is deferred.

    Bad:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, defer: always}
        groups:
          market: {description: Market tools., tools: [get_mark, list_signals]}
        tools:
          get_mark: {effect: read}
          list_signals: {effect: read}

    Good:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, defer: always}
        groups:
          market: {description: Instrument marks and the latest signals., tools: [get_mark, list_signals]}
        tools:
          get_mark: {effect: read}
          list_signals: {effect: read}
    """
    deferred = {planned.group for planned in compiled.plan.tools if planned.deferred}
    for group, unhinted in _unhinted_by_group(compiled.catalog).items():
        yield _uninformative(group, unhinted, ("groups", group, "description"), group in deferred)


@lru_cache(maxsize=1)  # Each target asks.
def _unhinted_by_group(catalog: Catalog) -> dict[str, list[str]]:
    found = {}
    for group in catalog.groups.values():
        tools = (catalog.tools[name] for name in dict.fromkeys(group.tools) if name in catalog.tools)
        if unhinted := unhinted_tools(group, tuple(Member(tool.name, tool.description, tool.effect) for tool in tools)):
            found[group.name] = unhinted
    return found


@rules.request.also(uninformative_group_description)
def _uninformative_namespace(payload: Payload) -> Iterator[Violation]:
    for namespace, functions in _namespaces(payload):
        members = tuple(Member(function.name, function.description) for function in functions)
        if unhinted := unhinted_tools(Group(namespace.name, namespace.description, ()), members):
            is_deferred = any(each.deferred for each in functions)
            yield _uninformative(namespace.name, unhinted, namespace.at("description"), is_deferred)


def _uninformative(group: str, unhinted: list[str], at: KeyPath, is_deferred: bool) -> Violation:
    return Violation(
        f"the description of {code(group)} gives no hint of {names(unhinted, limit=12)}",
        at,
        "name what these tools work on; a model picks a group by its description alone",
        severity=None if is_deferred else "info",
    )


def _namespaces(payload: Payload) -> list[tuple[Namespace, list[Function]]]:
    members: dict[str | None, list[Function]] = {}
    for function in payload.functions:
        members.setdefault(function.namespace, []).append(function)
    return [(namespace, members.get(namespace.name, [])) for namespace in payload.namespaces]


@rules.target.rule("warning")
def unreviewed_draft(compiled: Compiled) -> Iterator[Violation]:
    """A group's description is still the draft that `import` or `add` wrote.

    A draft is made of the words in its tools' names, and users may ask in other words. The comment above it marks it.
    This is info where none of those groups is deferred.

    Bad:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, defer: always}
        groups:
          market:
            # TODO: review this draft. A model picks a group by its description alone.
            description: Get marks.
            tools: [get_mark]
        tools:
          get_mark: {effect: read}

    Good:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, defer: always}
        groups:
          market:
            description: The reference prices of instruments.
            tools: [get_mark]
        tools:
          get_mark: {effect: read}
    """
    if drafts := list(drafted_groups(compiled.catalog)):
        deferred = {planned.group for planned in compiled.plan.tools if planned.deferred}
        subject = f"the description of {code(drafts[0])} is a draft"
        if len(drafts) > 1:
            subject = f"the descriptions of {names(drafts)} are drafts"
        yield Violation(
            f"{subject} that nobody has reviewed",
            ("groups", drafts[0], "description"),
            "say what users come to each group for, and remove the `# TODO: review this draft` comment above it",
            severity="info" if deferred.isdisjoint(drafts) else None,
            subject="drafts",
        )


@rules.gist(on_each_target=False)
def _is_a_draft(share: Share) -> bool:
    return share.group.name in drafted_groups(share.compiled.catalog)


@rules.target.rule("error", local=True)
def non_ascii_group_description(compiled: Compiled) -> Iterator[Violation]:
    """A group's description has characters outside ASCII.

    OpenAI was measured to bill Korean namespace descriptions at 3.7 times their plain count, as if each
    character were a `\\uXXXX` escape. Only the model reads this text, and the system prompt sets the language
    of its answers. Tool descriptions may be in any language. This is an error where a target sends the group
    as a namespace, and otherwise a warning. `--fix` mends typographic punctuation.

    Bad:

        groups:
          market: {description: 종목의 기준가., tools: [get_mark]}
        tools:
          get_mark: {description: 종목의 기준가를 읽는다.}

    Good:

        groups:
          market: {description: Instrument marks., tools: [get_mark]}
        tools:
          get_mark: {description: 종목의 기준가를 읽는다.}
    """
    sent = {namespace.name for namespace in compiled.payload.namespaces}
    for group in compiled.catalog.groups.values():
        severity: Severity = "error" if group.name in sent else "warning"
        yield from _non_ascii(group.name, group.description, ("groups", group.name, "description"), severity)


@rules.request.also(non_ascii_group_description)
def _in_a_namespace(payload: Payload) -> Iterator[Violation]:
    for namespace in payload.namespaces:
        yield from _non_ascii(namespace.name, namespace.description, namespace.at("description"), "error")


def _non_ascii(name: str, description: str, location: KeyPath, severity: Severity) -> Iterator[Violation]:
    if description.isascii():
        return
    from toolcat.tokens.openai import escaped
    from toolcat.tokens.tokenizers import exact_tokenizer

    unescaped, billed = (round(exact_tokenizer()("o200k", text)) for text in (description, escaped(description)))
    others = dict.fromkeys(re.findall(r"[^\x00-\x7f]", description))
    swaps = tuple((char, _ASCII_PUNCTUATION[char]) for char in others if char in _ASCII_PUNCTUATION)
    yield Violation(
        f"the description of {code(name)} is not ASCII: as a namespace it costs about {billed:,} tokens, "
        f"{billed / unescaped:.1f} times its plain count of {unescaped:,}",
        location,
        "use plain punctuation" if len(swaps) == len(others) else "write it in English; only the model reads it",
        because="sends it with every request" if severity == "error" else "",
        severity=severity,
        fix=(Replace(swaps),) if swaps else (),
    )
