"""What an MCP tool's annotations tell a client about its effect."""

from collections.abc import Iterator

from toolcat.catalog.model import Tool
from toolcat.facts.clients import Client, Fault
from toolcat.findings import Violation
from toolcat.providers.mcp import DEFAULT_HINTS, HINTS
from toolcat.providers.payload import Function, Payload
from toolcat.rules.objections import Occurrence, folded
from toolcat.rules.ruleset import RuleSet
from toolcat.util.data import JsonObject, as_object, present
from toolcat.util.wording import code, names, plural

rules = RuleSet()


@rules.payload.rule("warning")
def contradictory_hints(payload: Payload) -> Iterator[Violation]:
    """An MCP tool is said to be both read-only and destructive, or its hints disagree with its `effect`.

    Clients go by `readOnlyHint`, and may run the tool without asking. In a catalog, `effect` overrules the hints.

    Bad:

        targets:
          server: {api: mcp}
        tools:
          empty_hive: {effect: read, mcp: {annotations: {destructiveHint: true}}}

    Good:

        targets:
          server: {api: mcp}
        tools:
          empty_hive: {effect: destructive}
    """
    if not payload.profile.is_listing:
        return
    both = [each for each in payload.functions if _is_read_only_and_destructive(_annotations(each))]
    if both:
        first, *others = both
        more = f"; the same holds for {plural(len(others), 'more tool')}" if others else ""
        yield Violation(
            f"{code(first.name)} is said to be both read-only and destructive{more}",
            first.at("annotations", "destructiveHint"),
            "make the wrong hint false; a client may run a read-only tool without asking",
            label=f"also in {names((each.name for each in others), limit=5)}" if others else "",
            subject="read-only and destructive",
        )


def _annotations(function: Function) -> JsonObject:
    return present(as_object(function.fields.get("annotations")))


def _is_read_only_and_destructive(hints: JsonObject) -> bool:
    return hints.get("readOnlyHint") is True and hints.get("destructiveHint") is True


@rules.tool.also(contradictory_hints)
def _hints_against_the_effect(tool: Tool) -> Iterator[Violation]:
    for hint, value in tool.mcp.get("annotations", {}).items():
        if value is not None and HINTS[tool.effect].get(hint, value) != value:
            message = f"{code(tool.name)} is `effect: {tool.effect}`, which overrules {code(hint)}"
            yield Violation(message, tool.at("mcp", "annotations", hint), "remove the hint, or correct the effect")


@rules.payload.rule("warning")
def missing_annotation(payload: Payload) -> Iterator[Violation]:
    """An MCP tool leaves out a hint or a title that a directory of servers demands.

    OpenAI's plugin portal wants `readOnlyHint`, `destructiveHint` and `openWorldHint` on every tool, and `build`
    writes them out for a tool with an `effect`. A tool with no hints or no title is info, unless the target names
    the directory under `clients`.

    Bad, with `--api mcp`:

        [{"name": "ping", "description": "Check the line.", "inputSchema": {"type": "object"},
          "annotations": {"readOnlyHint": true}}]

    Good, with `--api mcp`:

        [{"name": "ping", "title": "Ping", "description": "Check the line.", "inputSchema": {"type": "object"},
          "annotations": {"readOnlyHint": true, "destructiveHint": false, "openWorldHint": false}}]
    """
    if payload.profile.is_listing:
        yield from folded(each for function in payload.functions for each in _missing(function, payload))


def _missing(function: Function, payload: Payload) -> Iterator[Occurrence]:
    name, hints, audience = function.name, _annotations(function), payload.audience
    fault: Fault = "no-hints" if hints.keys().isdisjoint(DEFAULT_HINTS) else "some-hints"
    if objections := tuple(each for each in audience.objections(fault) if _unstated(each.client, hints)):
        unstated = dict.fromkeys(hint for each in objections for hint in _unstated(each.client, hints))
        help = "write each hint out"
        if payload.target:
            help = "declare its `effect`" if fault == "no-hints" else "check its `effect`, and remove the null"
        clause = f"{code(name)} does not state {names(unstated, 'or')}"
        yield Occurrence(fault, name, clause, function.at("annotations"), help, objections)
    if not function.fields.get("title") and not hints.get("title"):
        clause, objections = f"{code(name)} has no `title`", audience.objections("no-title")
        yield Occurrence("no-title", name, clause, function.at("name"), "give it one for people to read", objections)


def _unstated(client: Client, hints: JsonObject) -> list[str]:
    unstated = [hint for hint in client.hints if hint not in hints]
    return [] if client.either_hint and len(unstated) < len(client.hints) else unstated
