"""`tool_choice`."""

from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.providers.payload import Entry, Function, Payload
from toolcat.rules.ruleset import RuleSet
from toolcat.util.wording import code, suggest

rules = RuleSet()


@rules.payload.rule("error")
def invalid_tool_choice(payload: Payload) -> Iterator[Violation]:
    """The tool choice names a tool that is not there, or forces a call where that is not allowed.

    Claude refuses a forced call with manual thinking; with adaptive thinking it has both refused and accepted
    one. Forcing a deferred or namespaced function is not known to work on OpenAI.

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
    if (
        choice.is_forced
        and "forced-while-thinking" in payload.profile.conflicts
        and payload.thinking
        and payload.thinking.setting != "disabled"
    ):
        location, mode = payload.thinking
        yield Violation(
            "a tool call is forced while thinking is on",
            choice.path,
            "use `auto`, or turn thinking off",
            related=((location, "thinking here"),),
            because="rejects this" if mode == "enabled" else "either rejects this or skips thinking",
            severity=None if mode == "enabled" else "warning",
        )


def _is_hidden(entry: Entry) -> bool:
    return entry.kind == "namespace" or entry.deferred or (isinstance(entry, Function) and bool(entry.namespace))
