"""`tool_choice`."""

from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.providers.payload import Entry, Function, Payload
from toolcat.rules.conflicts import Clash, minded
from toolcat.rules.ruleset import RuleSet
from toolcat.util.wording import code, suggest

rules = RuleSet()


@rules.payload.rule("error")
def invalid_tool_choice(payload: Payload) -> Iterator[Violation]:
    """The tool choice names a tool that is not there, or forces a call where that is not allowed.

    Claude refuses a forced call with manual thinking; with adaptive thinking it has both refused and accepted
    one. DeepSeek refuses one while it thinks, which V4 does by default.
    Forcing a deferred or namespaced function is not known to work on OpenAI.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, tool_choice: {tool: pong}}
        tools:
          ping: {description: Check the line.}

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, tool_choice: {tool: ping}}
        tools:
          ping: {description: Check the line.}
    """
    choice = payload.choice
    if not choice.path or not payload.is_legible:
        return
    tools = {entry.name: entry for entry in payload.entries if entry.name} if choice.names else {}
    tools |= {f"{f.namespace}.{f.name}": f for f in payload.functions if f.namespace and choice.names}
    for name in choice.names:
        entry = tools.get(name)
        if entry is None:
            help = suggest(name, tools, "name one of the tools that are sent")
            yield Violation(f"the tool choice names {code(name)}, which is not among the tools", choice.path, help)
        elif _is_hidden(entry) and (level := payload.profile.conflicts.get("forced-hidden")):
            message = f"the tool choice names {code(name)}, which is deferred or in a namespace"
            yield Violation(message, choice.path, "send it at the top level, loaded", severity=level)
    for kind in choice.builtins:
        if not any(entry.kind.split("_")[:2] == kind.split("_")[:2] for entry in payload.builtins):
            message = f"the tool choice names the built-in {code(kind)}, which is not among the tools"
            yield Violation(message, choice.path, "add it, or choose another", severity="warning")
    if choice.is_forced and not payload.entries:
        yield Violation("a tool call is forced, and there are no tools", choice.path, "remove the tool choice")


@rules.payload.also(invalid_tool_choice)
def _forced_while_thinking(payload: Payload) -> Iterator[Violation]:
    level, thinking = payload.profile.conflicts.get("forced-while-thinking"), payload.thinking
    if not level or not payload.choice.is_forced or not payload.is_legible:
        return
    help = "use `auto`, or turn thinking off"
    if thinking is None and payload.profile.thinks_by_default:
        message = "a tool call is forced while thinking is on, as it is by default"
        yield Violation(message, payload.choice.path, help, because="rejects this", severity=level)
    elif thinking and thinking.setting not in ("disabled", "none"):
        is_certain = thinking.setting == "enabled" or payload.profile.thinks_by_default
        yield Violation(
            "a tool call is forced while thinking is on",
            payload.choice.path,
            help,
            related=((thinking.path, "thinking here"),),
            because="rejects this" if is_certain else "either rejects this or skips thinking",
            severity=level if is_certain else "warning",
        )


@rules.payload.also(invalid_tool_choice)
def _minded_by_some(payload: Payload) -> Iterator[Violation]:
    return minded(payload, _clashes(payload))


def _clashes(payload: Payload) -> Iterator[Clash]:
    choice = payload.choice
    if choice.names and choice.mode != "named":
        yield Clash("allowed-tools", "this host has no `allowed_tools`", choice.path, "send only those tools")
    if choice.path and not payload.functions and payload.is_legible:
        message = "a function-calling mode is set, and there are no functions"
        yield Clash("choice-without-functions", message, choice.path, "remove it; some models refuse it")


def _is_hidden(entry: Entry) -> bool:
    return entry.kind == "namespace" or entry.deferred or (isinstance(entry, Function) and bool(entry.namespace))
