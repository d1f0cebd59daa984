"""What a model, a platform or an API cannot do."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from toolcat.compiler.compile import Compiled
from toolcat.facts.profiles import Support
from toolcat.findings import Violation
from toolcat.providers.gemini import MIXING_FLAG, spelled
from toolcat.providers.payload import Payload
from toolcat.providers.plan import MOST_LOADED_TOOLS, can_defer
from toolcat.rules.ruleset import rule
from toolcat.util.data import KeyPath
from toolcat.util.wording import code, names


@rule("payload", "error")
def unsupported_feature(payload: Payload) -> Iterator[Violation]:
    """The model or platform lacks something that the request uses.

    This covers function tools, tool search, calling from code, `strict`, forcing a call, cache markers and
    built-in tools. Where sources disagree it is a warning, which a target's `capabilities` settles.

    Bad:

        targets:
          claude: {api: anthropic, model: claude-haiku-4-5}
        tools:
          get_hours: {allowed_callers: [code_execution], returns: {type: number}}

    Good:

        targets:
          claude: {api: anthropic, model: claude-sonnet-5}
        tools:
          get_hours: {allowed_callers: [code_execution], returns: {type: number}}
    """
    for support, feature, message, location, help in _uses(payload):
        if support not in ("no", "disputed"):
            continue
        is_certain = support == "no" and not payload.profile.names_deployments
        yield Violation(
            f"{message}, which {'is not' if is_certain else 'may not be'} supported here",
            location,
            help + (", or confirm it under `capabilities`" if payload.target and not is_certain else ""),
            because=f"{'does not' if is_certain else 'is not confirmed to'} support {feature}",
            severity=None if is_certain else "warning",
            subject=feature,
        )


def _uses(payload: Payload) -> Iterator[tuple[Support, str, str, KeyPath, str]]:
    """Each feature in use: its support, its name, what uses it, where, and the remedy."""
    profile, choice = payload.profile, payload.choice
    if payload.functions:
        location = ("model",) if payload.target else payload.tools_path
        message = f"function tools are sent to {code(profile.api)}"
        yield (profile.function_tools, "them", message, location, "use another model, or another API such as Responses")
        yield from _reasoning(payload)
        yield from _mixing(payload)
    if searching := payload.with_role("search") or [entry for entry in payload.entries if entry.deferred]:
        location = searching[0].path
        yield (
            profile.tool_search,
            "tool search",
            "tools are deferred",
            location,
            "load them all, or use another model",
        )
    if scripted := [entry for entry in payload.entries if entry.programmatic]:
        message = f"code may call {names(entry.title for entry in scripted)}"
        help = "set `allowed_callers: [direct]`" + (" in an override for this target" if payload.target else "")
        yield profile.programmatic, "programmatic calling", message, scripted[0].at("allowed_callers"), help
    elif runners := [entry for entry in payload.builtins if entry.kind == "programmatic_tool_calling"]:
        yield (profile.programmatic, "programmatic calling", "a program may call tools", runners[0].path, "remove this")
    if profile.strict in ("no", "disputed") or profile.async_tools in ("no", "disputed"):
        for function in payload.functions:
            name, strict = code(function.name), function.fields.get("strict")
            if strict or (strict is False and profile.strict == "no"):
                yield (profile.strict, "the key at all", f"{name} has `strict`", function.at("strict"), "remove it")
            if function.fields.get("async"):
                yield (profile.async_tools, "async tools", f"{name} is async", function.at("async"), "remove `async`")
    if choice.is_forced:
        yield (
            profile.forced_choice,
            "forcing one",
            "a tool call is forced",
            choice.path,
            "use `auto`, and ask in the prompt",
        )
    if choice.is_forced or choice.mode == "none":
        yield profile.tool_choice, "it, and ignores it", "a tool choice is set", choice.path, "remove it"
    for marker in payload.markers:
        if marker.on == "request":
            yield (
                profile.auto_cache,
                "it here",
                "automatic caching is asked for",
                marker.path,
                "mark the tools instead",
            )
        elif marker.on == "tools" and profile.cache_marker != "yes":
            yield profile.cache_marker, "one there", "the tools have a cache marker", marker.path, "remove it"
        elif marker.ttl:
            yield (profile.cache_ttl, "lifetimes", "a cache marker has a `ttl`", (*marker.path, "ttl"), "remove it")
    for entry in payload.builtins:
        is_mine = not (payload.target and entry.role == "code" and scripted)  # Reported above, at its cause.
        if is_mine and any(fnmatchcase(entry.kind, kinds) for kinds in profile.lacks + profile.refuses):
            yield "no", "it", f"the built-in tool {code(entry.kind)} is used", entry.path, "remove it"


def _reasoning(payload: Payload) -> Iterator[tuple[Support, str, str, KeyPath, str]]:
    need = payload.profile.tools_need
    location, effort = payload.thinking or (("reasoning_effort",) if payload.target else payload.tools_path, None)
    if need and effort != "none" and (effort or need != "no-reasoning"):
        yield (
            "disputed" if need == "disputed" else "no",
            "the two together in Chat Completions",
            f"function tools are sent with reasoning on{'' if effort else ', as it is by default'}",
            location,
            "set `reasoning_effort: none`, or use `openai-responses`",
        )


def _mixing(payload: Payload) -> Iterator[tuple[Support, str, str, KeyPath, str]]:
    """Gemini's limits on what may stand beside functions."""
    profile = payload.profile
    if profile.api != "gemini":
        return
    start = payload.tools_path[:-1]
    flag_path, flag = spelled(payload.body, *map(str, start), "toolConfig", MIXING_FLAG)
    if payload.builtins:
        message, location = "built-in tools stand beside functions", payload.builtins[0].path
        support = profile.mixed_tools if profile.platform == "direct" or profile.mixed_tools == "yes" else "disputed"
        yield support, "both in one request", message, location, "send one kind, or use Gemini 3 or later"
        if support == "yes" and profile.platform == "direct" and not flag:
            yield "no", "that without a flag", message, location, f"set `toolConfig.{MIXING_FLAG}` to true"
    elif flag and profile.platform == "direct":
        yield profile.mixed_tools, "it", f"`{MIXING_FLAG}` is set", flag_path, "remove it"
    location, mime_type = spelled(payload.body, "generationConfig", "responseMimeType")
    if mime_type == "application/json":
        yield (
            profile.mixed_tools,
            "both",
            "JSON output is asked for beside functions",
            location,
            "use Gemini 3 or later",
        )
    location, cached = spelled(payload.body, "cachedContent")
    if cached:
        yield ("no", "both", "tools are sent beside `cachedContent`", location, "put the tools in the cached content")


@rule("target", "error")
def unsupported_setting(compiled: Compiled) -> Iterator[Violation]:
    """A target has a setting that its API has no place for.

    OpenAI and Gemini have no cache marker on tools, for one: there `cache` is `none` or `auto`.

    Bad:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra, cache: 1h}
        tools:
          ping: {description: Check the line.}

    Good:

        targets:
          openai: {api: openai-responses, model: gpt-5.6-terra}
        tools:
          ping: {description: Check the line.}
    """
    target, profile = compiled.target, compiled.target.profile
    caches = ["none", *["5m", "1h"] * (profile.cache_marker != "absent"), *["auto"] * (profile.auto_cache != "absent")]
    is_listing = profile.api == "mcp"
    lacking = {
        "cache": target.cache not in caches,
        "tool_choice": target.tool_choice
        and (is_listing or (target.tool_choice == "none" and profile.no_calls == "absent")),
        "parallel_tool_calls": target.parallel_tool_calls is False and profile.serial_calls == "absent",
        "reasoning_effort": target.reasoning_effort and profile.reasoning_effort == "absent",
        "schema_dialect": target.schema_dialect == "openapi" and "openapi" not in profile.dialects,
        "builtin_tools": target.builtin_tools and is_listing,
    }
    for key in filter(lacking.get, lacking):
        what, help = f"place for this {code(key)}", "remove it"
        if key == "cache":
            what = "automatic caching" if target.cache == "auto" else "cache marker on tools"
            help = f"use {names(caches, 'or')}"
        yield Violation(f"{code(profile.api)} has no {what}", target.at(key), help)


@rule("target", "warning")
def lost_feature(compiled: Compiled) -> Iterator[Violation]:
    """A target cannot carry something that tools ask for, so they are sent in the plain form.

    Losing `strict`, or a code-only tool becoming direct, changes behaviour: that is one warning a target, which
    overrides silence. Losing deferral or examples is info.

    Bad:

        targets:
          gemini: {api: gemini, model: gemini-3.8-flash}
        tools:
          ping: {strict: true}

    Good:

        targets:
          gemini: {api: gemini, model: gemini-3.8-flash}
        tools:
          ping: {strict: true, overrides: {gemini: {strict: false}}}
    """
    target, tools = compiled.target, compiled.plan.tools
    loose = [planned.name for planned in tools if planned.tool.strict and not planned.strict]
    exposed = [planned.name for planned in tools if not planned.tool.direct and not planned.programmatic]
    losses = [f"{names(loose)} will not be strict"] * bool(loose)
    losses += [f"the model will call {names(exposed)} directly, not from code"] * bool(exposed)
    if losses:
        settings = ", ".join(["strict: false"] * bool(loose) + ["allowed_callers: [direct]"] * bool(exposed))
        help = f"accept it on each tool: {code(f'overrides: {{{target.name}: {{{settings}}}}}', 200)}"
        supports = {target.profile.strict if loose else "", target.profile.programmatic if exposed else ""}
        help += "; if the model can, say so under `capabilities`" if supports & {"unknown", "disputed"} else ""
        yield Violation(f"on {code(target.name)}, {', and '.join(losses)}", target.at(), help)
    asks = target.defer == "always" or any(planned.tool.defer_loading for planned in tools)
    # Past that many tools, `too-many-loaded-tools` says the same.
    if asks and target.defer != "never" and not can_defer(target) and len(tools) <= MOST_LOADED_TOOLS:
        message = f"{code(target.name)} cannot defer, so it loads every tool"
        yield Violation(message, target.at("defer"), "set `defer: never` to accept it", severity="info")
    if target.profile.examples == "absent" and (shown := [planned.name for planned in tools if planned.tool.examples]):
        message = f"{code(target.name)} has no field for the `examples` of {names(shown)}"
        yield Violation(message, target.at(), "put what matters in the descriptions", severity="info")
