"""Descriptions that send a model to something that is not there."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from toolcat.catalog.model import Tool
from toolcat.compiler.compile import Compiled
from toolcat.findings import InSchema, Location, Violation
from toolcat.providers.payload import Entry, Function, Payload
from toolcat.rules.gists import Share, key_of
from toolcat.rules.mentions import descriptions_in, mentioning_descriptions, mentions_in, named_in, possible_names
from toolcat.rules.ruleset import RuleSet
from toolcat.rules.vocabulary import Missing, Vocabulary, names_in
from toolcat.schema.survey import Survey
from toolcat.util.data import Json, digest
from toolcat.util.wording import code

rules = RuleSet()


@rules.target.rule("warning")
def dangling_mention(compiled: Compiled) -> Iterator[Violation]:
    """A description names a tool or an argument that the target does not have.

    A model then calls it, or gives up. The rule reads a name as meant for a tool or an argument only on good evidence:
    it is a tool that this target leaves out, or a hidden argument; it ends a tool's name; it stands before "tool",
    "parameter" or "argument", or under `Args:`; or it is in backticks after a verb such as set, pass, use or call.

    Bad:

        tools:
          list_orders: {description: List orders. Call `order_info` for the fills of one.}
          get_order_info: {description: Get one order with its fills.}

    Good:

        tools:
          list_orders: {description: List orders. Call `get_order_info` for the fills of one.}
          get_order_info: {description: Get one order with its fills.}
    """
    catalog = compiled.catalog
    if not catalog.has_all("tools", "groups") or any(map(_brings_tools, compiled.payload.builtins)):
        return
    left_out = frozenset(catalog.tools.keys() - compiled.planned.keys())
    others = frozenset({*catalog.groups, *left_out})
    builtins = _builtin_names(compiled.payload)
    for violation in _dangling_among(tuple(planned.tool for planned in compiled.plan.tools), left_out, others):
        if violation.subject not in builtins:
            yield violation


@lru_cache(maxsize=1)  # Most targets have the same tools.
def _dangling_among(tools: tuple[Tool, ...], left_out: frozenset[str], others: frozenset[str]) -> list[Violation]:
    vocabulary = Vocabulary({tool.name: _schemas_of(tool) for tool in tools}, others)
    violations: list[Violation] = []
    for tool in tools:
        if not tool.is_sound:
            continue
        hidden = tool.origin.hidden if tool.origin else ()
        if left_out or hidden:
            violations += _withheld(tool, vocabulary, left_out, hidden)
        if tool.description and mentions_in(tool.description):
            missing = vocabulary.missing(tool.name, tool.description, is_of_argument=False)
            violations += (
                _violation(tool.name, each, tool.at("description")) for each in missing if each.name not in hidden
            )
        for path, text in mentioning_descriptions(tool.parameters.normalized):
            location = InSchema(tool.at("parameters"), (*path, "description"))
            missing = vocabulary.missing(tool.name, text, is_of_argument=True)
            violations += (_violation(tool.name, each, location) for each in missing if each.name not in hidden)
    return violations


def _what_is_mentioned(groups: list[list[tuple[str, list[int], list[int]]]]) -> Json:
    """What each tool says, and which of the names that any tool mentions it defines."""
    tools = list(chain.from_iterable(groups))
    mentioned = set(chain.from_iterable(sought for _, sought, _ in tools))
    return [(said, sorted(mentioned.intersection(defined))) for said, _, defined in tools]


@rules.gist(_what_is_mentioned, on_each_target=False)
def _mentions_and_names(share: Share) -> list[tuple[str, list[int], list[int]]]:
    catalog = share.compiled.catalog
    leaves_out = any(each.groups or each.exclude or each.effects for each in catalog.targets.values())
    tools = (catalog.tools[name] for name in share.group.tools)
    return [_said_by(form, leaves_out) for tool in tools for form in (tool, *tool.variants.values())]


def _said_by(tool: Tool, leaves_out: bool) -> tuple[str, list[int], list[int]]:
    """A digest of what may give a finding, the names that it mentions and lacks, and those that it defines."""
    defined = set[str]().union(*map(names_in, _schemas_of(tool)))
    schema, hidden = tool.parameters.normalized, tool.origin.hidden if tool.origin else ()
    texts = descriptions_in(schema) if leaves_out or hidden else mentioning_descriptions(schema)
    said, sought = [], list[str]()
    for path, text in ((None, tool.description or ""), *texts):
        foreign = [mention for mention in mentions_in(text) if mention.name not in defined]
        sought += (mention.name for mention in foreign)
        if foreign or leaves_out or hidden:
            said.append(
                (path, foreign, [name for name in possible_names(text) if name in hidden or name not in defined])
            )
        if foreign:  # A suggestion may be any of its own names, and a mention may be excused by a tool that is named.
            said.append((path, [], [*sorted(defined), *possible_names(text)]))
    return digest(said) if said else "", list(map(key_of, sought)), sorted(map(key_of, defined))


@rules.request.also(dangling_mention)
def _in_a_request(payload: Payload) -> Iterator[Violation]:
    if not payload.is_legible or any(map(_brings_tools, payload.builtins)):
        return
    others = {*(namespace.name for namespace in payload.namespaces), *_builtin_names(payload)}
    vocabulary = Vocabulary({each.name: _schemas_in(each) for each in payload.functions}, others)
    for function in payload.functions:
        for missing in vocabulary.missing(function.name, function.description, is_of_argument=False):
            yield _violation(function.name, missing, function.at("description"))
        if function.schema is None:
            continue
        for path, text in mentioning_descriptions(function.schema):
            for missing in vocabulary.missing(function.name, text, is_of_argument=True):
                yield _violation(function.name, missing, (*function.schema_path, *path, "description"))


def _withheld(
    tool: Tool, vocabulary: Vocabulary, left_out: frozenset[str], hidden: tuple[str, ...]
) -> Iterator[Violation]:
    """Names that the catalog has and this target lacks."""
    texts: list[tuple[Location, str]] = [(tool.at("description"), tool.description or "")]
    for path, text in descriptions_in(tool.parameters.normalized):
        texts.append((InSchema(tool.at("parameters"), (*path, "description")), text))
    for location, text in texts:
        for name in named_in(text, left_out):
            if not vocabulary.defines(tool.name, name):
                message = f"{code(tool.name)} names the tool {code(name)}, which is not sent with it"
                help = "send that tool too, or give this one a description under `overrides`"
                yield Violation(message, location, help, because="leaves it out", subject=name)
        for name in named_in(text, hidden):
            message = f"{code(tool.name)} names its argument {code(name)}, which is hidden"
            yield Violation(message, location, "lay a description without it over the source's", subject=name)


def _violation(tool: str, missing: Missing, location: Location) -> Violation:
    lack = "it has no such argument" if missing.kind == "argument" else f"there is no such {missing.kind}"
    help = f"did you mean {code(missing.meant)}?" if missing.meant else "correct the name, or remove what is said of it"
    return Violation(f"{code(tool)} names {code(missing.name)}, but {lack}", location, help, subject=missing.name)


def _schemas_of(tool: Tool) -> list[Survey]:
    return [tool.parameters.written, tool.returns.written] if tool.returns else [tool.parameters.written]


def _schemas_in(function: Function) -> list[Survey]:
    return [schema for schema, _ in function.schemas]


def _builtin_names(payload: Payload) -> set[str]:
    return {name for entry in payload.builtins for name in (entry.name, entry.kind)}


def _brings_tools(entry: Entry) -> bool:
    """A server, a toolset or a search that the client runs has tools that the payload does not list."""
    return "mcp" in entry.kind.lower() or entry.role == "toolset" or entry.fields.get("execution") == "client"
