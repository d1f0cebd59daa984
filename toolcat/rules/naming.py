"""Names, lengths and counts."""

import math
import re
from collections.abc import Iterator
from itertools import filterfalse

from toolcat.facts.profiles import LimitName
from toolcat.findings import Violation, exceeded
from toolcat.providers.payload import Entry, Function, Namespace, Payload
from toolcat.rules.gists import Share
from toolcat.rules.ruleset import RuleSet
from toolcat.schema.sizes import strict_budget_use
from toolcat.schema.walk import literals_of
from toolcat.util.data import KeyPath, as_object, dig, digest
from toolcat.util.wording import code

rules = RuleSet()

# What the strict schemas of one request may have in all, with the word for each.
_BUDGETS: dict[LimitName, str] = {"optional_parameters": "optional", "union_parameters": "union-typed"}


def _named(payload: Payload) -> list[Entry]:
    """The entries whose names their authors chose."""
    return [e for e in payload.entries if type(e) is not Entry or e.kind in ("custom", "systemTool")]


@rules.payload.rule("error", local=True)
def invalid_name(payload: Payload) -> Iterator[Violation]:
    """A tool, namespace or argument has a name that the provider refuses.

    Letters, digits, `_` and `-`, up to 64 and with a letter first, pass everywhere. A dot is legal in MCP and
    nowhere at OpenAI, Anthropic or Bedrock. Anthropic also restricts the names of top-level arguments.

    Bad:

        tools:
          market.marks: {effect: read}

    Good:

        tools:
          market_marks: {effect: read}
    """
    profile = payload.profile
    is_valid, limit = re.compile(profile.names.pattern).fullmatch, profile.limits.get("name_length")
    longest = min((limit or {}).values(), default=math.inf)
    for entry in _named(payload):
        name = entry.name
        if not is_valid(name):
            because = f"takes only {profile.names.allows}"
            message = f"{code(name)} is not a valid name"
            yield Violation(message, entry.at("name"), "rename it", because=because, severity=profile.names.level)
        elif len(name) > longest and (over := exceeded(limit, len(name))):
            message, because = (f"the name {code(name)} is {len(name)} characters long", f"takes at most {over.bound}")
            level = "warning" if type(entry) is Namespace else over.severity
            yield Violation(message, entry.at("name"), "shorten it", because=because, severity=level)
        elif (risky := profile.risky_names) and re.fullmatch(risky.pattern, name):
            message = f"{code(name)} is a risky name"
            yield Violation(message, entry.at("name"), "use `_` instead", because=risky.why, severity="warning")
    for function in payload.functions:
        if function.schema and (keys := function.dialect.property_keys):
            arguments = as_object(dig(function.schema.root, "properties"))
            for key in filterfalse(re.compile(keys.pattern).fullmatch, arguments):
                yield Violation(
                    f"{code(function.name)} has an argument named {code(key)}",
                    (*function.schema_path, "properties", key),
                    "rename the argument",
                    because=f"takes only {keys.allows}",
                    severity=keys.level,
                )


@rules.payload.rule("error")
def duplicate_name(payload: Payload) -> Iterator[Violation]:
    """Two tools in a request have the same name.

    Built-in tools have names too. This is a warning where the provider's answer is not known.

    Bad, with `--api anthropic`:

        [{"name": "web_search", "input_schema": {"type": "object"}},
         {"type": "web_search_20250305", "name": "web_search"}]

    Good, with `--api anthropic`:

        [{"name": "wiki_search", "input_schema": {"type": "object"}},
         {"type": "web_search_20250305", "name": "web_search"}]
    """
    profile = payload.profile
    seen: dict[tuple[str | None, str], Entry] = {}
    for entry in payload.entries:
        if isinstance(entry, Function):
            scope, name = entry.namespace, entry.name
        else:
            kind = profile.entries.get(entry.kind)
            scope = "namespaces" if type(entry) is Namespace else None
            name = (kind and kind.claims) or entry.name
        if not name:
            continue
        first = seen.setdefault((scope, name), entry)
        if first is not entry and not entry.may_redefine:
            yield Violation(
                f"two tools are named {code(name)}",
                entry.at("name"),
                "rename or remove one",
                related=((first.at("name"), "the other"),),
                severity=profile.duplicates,
            )


@rules.payload.rule("error")
def reserved_name(payload: Payload) -> Iterator[Violation]:
    """A namespace or function has a name that OpenAI keeps for itself.

    There is no official list. Names with a recorded rejection are errors, and reported ones are warnings.
    A deferred function outside a namespace becomes its own, so the same names apply to it.

    Bad:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, defer: always}
        groups:
          browser: {description: Open pages., tools: [open_page]}
        tools:
          open_page: {effect: read}

    Good:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, defer: always}
        groups:
          pages: {description: Open pages., tools: [open_page]}
        tools:
          open_page: {effect: read}
    """
    profile = payload.profile
    namespaces = {name: level for level, listed in profile.reserved_namespaces.items() for name in listed}
    functions = {name: level for level, listed in profile.reserved_functions.items() for name in listed}
    if not namespaces:
        return
    for entry in _named(payload):
        if isinstance(entry, Function):
            level = functions.get(f"{entry.namespace}.{entry.name}" if entry.namespace else entry.name)
            if entry.deferred and not entry.namespace and entry.name in namespaces:
                level = level or "warning"
        else:
            level = namespaces.get(entry.name) if type(entry) is Namespace else None
        if level:
            message = f"the name {code(entry.name)} is reserved"
            yield Violation(
                message, entry.at("name"), "rename it", because="keeps it for its own tools", severity=level
            )


@rules.payload.rule("error")
def limit_exceeded(payload: Payload) -> Iterator[Violation]:
    """A request has too many tools, or a description is too long.

    Claude also limits strict tools, and their optional and union-typed parameters, over the whole request.
    A limit that is old or disputed gives a warning.

    Bad:

        targets:
          local: {api: openai-chat, model: qwen3}
        tools:
          get_record: {effect: read}
          # ...and 128 more tools

    Good:

        targets:
          local: {api: openai-chat, model: qwen3}
        tools:
          get_record: {effect: read}
          # ...and 127 more tools
    """
    loaded = len(payload.loaded)
    fewer = "give the target fewer `groups`" if payload.target else "send fewer"
    counts: dict[LimitName, int] = {
        "tools": len(payload.functions) + sum(entry.kind == "custom" for entry in payload.builtins),
        "loaded_tools": loaded,
        "deferred_tools": len(payload.functions) - loaded,
    }
    for key, count in counts.items():
        yield from _over(payload, key, count, f"there are {count:,} {key.replace('_', ' ')}", payload.tools_path, fewer)
    yield from _strict_limits(payload)
    yield from _forced_enum_values(payload)


@rules.gist()
def _schemas_that_are_summed(share: Share) -> str | None:
    target = share.compiled.target
    limits = target.profile.limits
    if "forced_enum_values" in limits and target.tool_choice in ("required", "named"):
        return digest([function.schema and function.schema.root for function in share.functions])
    strict = [each.schema and each.schema.root for each in share.functions if each.strict]
    return digest(strict) if strict and any(map(limits.get, _BUDGETS)) else None


@rules.payload.also(limit_exceeded, local=True)
def _long_descriptions(payload: Payload) -> Iterator[Violation]:
    if "description_length" not in payload.profile.limits:
        return
    for function in payload.functions:
        size = len(function.description)
        message = f"the description of {code(function.name)} is {size:,} characters long"
        yield from _over(payload, "description_length", size, message, function.at("description"), "shorten it")


def _forced_enum_values(payload: Payload) -> Iterator[Violation]:
    """To force a call, a provider compiles the schemas of all the tools that it may choose into one constraint."""
    choice = payload.choice
    if not choice.is_forced or "forced_enum_values" not in payload.profile.limits:
        return
    schemas = [each.schema for each in payload.functions if each.schema and each.name in (choice.names or [each.name])]
    count = sum(len(literals_of(node)) for schema in schemas for _, node in schema.nodes)
    message = f"a call is forced among tools with {count:,} enum values"
    yield from _over(payload, "forced_enum_values", count, message, choice.path, "use `auto`, or allow fewer tools")


def _strict_limits(payload: Payload) -> Iterator[Violation]:
    limits = payload.profile.limits
    strict = [function for function in payload.functions if function.strict]
    if not strict or not (limits.get("strict_tools") or any(map(limits.get, _BUDGETS))):
        return
    help = "make fewer tools strict"
    yield from _over(
        payload, "strict_tools", len(strict), f"{len(strict)} tools are strict", strict[-1].at("strict"), help
    )
    uses = [(function, strict_budget_use(function.schema.root)) for function in strict if function.schema]
    # A JSON output schema spends the same budgets.
    output = strict_budget_use(dig(payload.body, "output_config", "format", "schema"))
    for index, (key, what) in enumerate(_BUDGETS.items()):
        if uses and (total := output[index] + sum(use[index] for _, use in uses)):
            heaviest, use = max(uses, key=lambda entry: entry[1][index])
            message = f"the strict schemas have {total} {what} parameters, {use[index]} in {code(heaviest.name)}"
            yield from _over(payload, key, total, message, heaviest.at("strict"), f"have fewer of them, or {help}")


def _over(
    payload: Payload, key: LimitName, value: int, message: str, location: KeyPath, help: str
) -> Iterator[Violation]:
    if over := exceeded(payload.profile.limits.get(key), value):
        verbs = {
            "error": "takes at most",
            "warning": "is reported to take at most",
        }
        yield Violation(
            message, location, help, because=f"{verbs[over.severity]} {over.bound:,}", severity=over.severity
        )
