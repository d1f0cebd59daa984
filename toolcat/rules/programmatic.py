"""Tools that are called from code."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from toolcat.catalog.model import Tool
from toolcat.findings import Severity, Violation
from toolcat.providers.payload import Function, Payload
from toolcat.rules.conflicts import Clash, minded
from toolcat.rules.gists import Share
from toolcat.rules.ruleset import RuleSet
from toolcat.schema.signature import states_shape
from toolcat.util.data import Json, KeyPath, as_object, digest
from toolcat.util.wording import code, names

if TYPE_CHECKING:
    from toolcat.schema.prose import Verdict

rules = RuleSet()


@rules.tool.rule("error")
def missing_result_shape(tool: Tool) -> Iterator[Violation]:
    """A tool that is callable from code does not say what it returns.

    The script has to parse the result before the model has seen one. Give `returns`, or spell the structure
    out in the description: `Returns JSON: {"name": str, "hours": float}`.

    A bare `{type: object}` or `{type: array}` is no shape, and nor is an example of the input or of an error.
    Descriptions are read in English and Korean. In another language the finding is a warning, and there is none if
    a shape is plainly there. In a raw request it is always a warning, because providers accept such a tool.

    Bad:

        tools:
          get_hours:
            description: Returns the hours.
            allowed_callers: [code_execution]

    Good:

        tools:
          get_hours:
            description: Returns the hours.
            allowed_callers: [code_execution]
            returns: {type: object, properties: {hours: {type: number}}}
    """
    if not tool.programmatic or not tool.is_sound:
        return
    returns = tool.returns.normalized.root if tool.returns else None
    if states_shape(returns):
        return
    verdict = _judge(tool.description or "", tool.parameters.normalized.root, returns)
    if verdict != "stated":
        severity: Severity = "error" if verdict == "missing" else "warning"
        yield _shapeless(tool.name, verdict, tool.at, "returns", returns, severity)


@rules.request.also(missing_result_shape)
def _in_a_request(payload: Payload) -> Iterator[Violation]:
    key = "output_schema" if "output_schema" in (payload.profile.entries["function"].takes or ()) else None
    for function in payload.functions:
        if not function.programmatic or states_shape(function.returns):
            continue
        verdict = _judge(function.description, function.schema.root if function.schema else None, function.returns)
        if verdict != "stated":
            yield _shapeless(function.name, verdict, function.at, key, function.returns, "warning")


def _judge(description: str, parameters: Json, returns: Json) -> "Verdict":
    from toolcat.schema.prose import judge_result_shape

    if note := as_object(returns).get("description"):
        description = f"{description}\n\nReturns: {note}"
    return judge_result_shape(description, as_object(as_object(parameters).get("properties")))


def _shapeless(
    name: str, verdict: "Verdict", at: Callable[[str], KeyPath], key: str | None, returns: Json, severity: Severity
) -> Violation:
    """`key` is where a result's schema goes, if the format has such a field, and `returns` is what stands there."""
    problem = "does not say what its result looks like"
    if verdict == "unreadable":
        problem = "toolcat cannot tell whether its description gives the result's shape: it reads English and Korean"
    help = 'end the description with the shape: `Returns JSON: {"name": str, "hours": float}`'
    related: tuple[tuple[KeyPath, str], ...] = ()
    if key and returns is not None:
        help = f"give {code(key)} its `properties` or `items`, or {help}"
        related = ((at(key), "this does not say what is inside"),)
    elif key:
        help = f"add {code(key)}, or {help}"
    return Violation(
        f"{code(name)} is callable from code, but {problem}",
        at("allowed_callers"),
        help,
        label="a script will have to parse the result",
        related=related,
        severity=severity,
    )


@rules.payload.rule("error")
def strict_programmatic(payload: Payload) -> Iterator[Violation]:
    """A tool is both strict and callable from code, on a target that forbids it.

    Anthropic does; OpenAI does not. An override lets a tool be strict on one and programmatic on the other.

    Bad:

        tools:
          get_hours:
            strict: true
            allowed_callers: [code_execution]
            returns: {type: number}

    Good:

        tools:
          get_hours:
            strict: true
            allowed_callers: [code_execution]
            returns: {type: number}
            overrides: {claude: {strict: false}}
    """
    if "programmatic-strict" not in payload.profile.conflicts:
        return
    help = "drop `strict`, or the code caller"
    if payload.target:
        help = f"drop `strict` for that target: {code(f'overrides: {{{payload.target}: {{strict: false}}}}', 200)}"
    for function in payload.functions:
        if function.strict and function.programmatic:
            yield Violation(
                f"{code(function.name)} is strict and callable from code",
                function.at("strict"),
                help,
                label="strict here",
                related=((function.at("allowed_callers"), "and called from code here"),),
                because="does not support this combination",
            )


@rules.payload.rule("error")
def programmatic_conflict(payload: Payload) -> Iterator[Violation]:
    """Calling from code is combined with something that rules it out.

    On Anthropic these are: parallel calls turned off, forcing a tool that only code may call, and a recursive
    schema. On OpenAI it is `async`. A code caller without a code tool, and a deferred tool, which a running
    script cannot search for, are warnings.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5, parallel_tool_calls: false}
        tools:
          get_hours: {allowed_callers: [code_execution], returns: {type: number}}

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5}
        tools:
          get_hours: {allowed_callers: [code_execution], returns: {type: number}}
    """
    scripted = [function for function in payload.functions if function.programmatic]
    for violation in minded(payload, _conflicts(payload, scripted)):
        yield replace(violation, because="does not support this") if violation.severity == "error" else violation
    if hidden := [function for function in scripted if function.deferred and not function.direct]:
        yield Violation(
            f"only code may call the deferred {names(function.name for function in hidden)}",
            hidden[0].at("allowed_callers"),
            "a running script cannot search for tools; set `defer_loading: false`",
            severity="warning",
        )


def _conflicts(payload: Payload, scripted: list[Function]) -> Iterator[Clash]:
    runners = payload.with_role("code", "runs-code")
    if payload.serial and (called := [entry.title for entry in payload.entries if entry.programmatic]):
        message = f"parallel calls are off, and code may call {names(called)}"
        help = "turn parallel calls on, or " + (
            "call these tools directly" if scripted else "allow only `direct` callers"
        )
        yield Clash("programmatic-serial", message, payload.serial, help)
    if not scripted:
        if runners and not payload.with_role("search") and not any(e.programmatic for e in payload.entries):
            yield Clash(
                "code-tool-without-callers", "no tool is callable from code", runners[0].path, "remove this entry"
            )
        return
    listed = names(function.name for function in scripted)
    if not runners:
        message = f"code may call {listed}, but no current code tool is there to run it"
        yield Clash("callers-without-code-tool", message, scripted[0].at("allowed_callers"), "add the newest code tool")
    for function in scripted:
        name = code(function.name)
        if payload.choice.mode == "named" and function.name in payload.choice.names and not function.direct:
            message = f"{name} is forced, but only code may call it"
            yield Clash("forced-code-only", message, payload.choice.path, "add `direct` to its `allowed_callers`")
        if function.fields.get("async"):
            yield Clash(
                "programmatic-async", f"{name} is async and callable from code", function.at("async"), "drop one"
            )
        if function.schema and "shape:any-recursion" in function.schema.constructs:
            location = (*function.schema_path, *function.schema.distant["shape:any-recursion"][0], "$ref")
            message = f"{name} is callable from code, and its schema is recursive"
            yield Clash("programmatic-recursive", message, location, "unroll the recursion, or call the tool directly")


@rules.gist()
def _recursions(share: Share) -> str | None:
    scripted = [each.schema for each in share.functions if each.programmatic and each.schema]
    return digest([schema.distant.get("shape:any-recursion") for schema in scripted]) if scripted else None


@rules.tool.rule("warning")
def destructive_from_code(tool: Tool) -> Iterator[Violation]:
    """A script may call a tool that destroys things.

    A loop can call it many times with nobody reading the arguments. A tool that declares no `effect` is info.

    Bad:

        tools:
          drop_table: {effect: destructive, allowed_callers: [code_execution], returns: {type: boolean}}

    Good:

        tools:
          drop_table: {effect: destructive}
    """
    if not tool.programmatic:
        return
    location = tool.at("allowed_callers")
    if tool.effect == "destructive":
        message = f"{code(tool.name)} is destructive and callable from code"
        yield Violation(message, location, "let only the model call it", related=((tool.at("effect"), "destructive"),))
    elif tool.effect is None:
        message = f"{code(tool.name)} is callable from code and declares no `effect`"
        yield Violation(message, location, "declare `effect: read` if it changes nothing", severity="info")
