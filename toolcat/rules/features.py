"""What a model, a platform or an API cannot do."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from toolcat.compiler.compile import Compiled
from toolcat.compiler.deferral import MOST_LOADED_TOOLS, can_defer
from toolcat.findings import Violation
from toolcat.providers.payload import Payload, Requirement
from toolcat.rules.ruleset import RuleSet
from toolcat.util.wording import code, names

rules = RuleSet()


@rules.payload.rule("error")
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
    for check in _REQUIREMENT_CHECKS:
        for requirement in check(payload):
            if requirement.support in ("no", "disputed"):
                yield _unmet(requirement, payload)


def _unmet(requirement: Requirement, payload: Payload) -> Violation:
    is_certain = requirement.support == "no" and not payload.profile.names_deployments
    can_confirm = payload.target and not is_certain
    return Violation(
        f"{requirement.use}, which {'is not' if is_certain else 'may not be'} supported here",
        requirement.path,
        f"{requirement.help}, or confirm it under `capabilities`" if can_confirm else requirement.help,
        because=f"{'does not' if is_certain else 'is not confirmed to'} support {requirement.feature}",
        severity=None if is_certain else "warning",
        subject=requirement.feature,
    )


def _function_tools(payload: Payload) -> Iterator[Requirement]:
    if payload.functions:
        use, path = (
            f"function tools are sent to {code(payload.profile.api)}",
            ("model",) if payload.target else payload.tools_path,
        )
        yield Requirement(
            payload.profile.function_tools, "them", use, path, "use another model, or another API such as Responses"
        )


def _tools_with_reasoning(payload: Payload) -> Iterator[Requirement]:
    need = payload.profile.tools_need
    path, effort = payload.thinking or (("reasoning_effort",) if payload.target else payload.tools_path, None)
    if not payload.functions or not need or effort == "none" or (need == "no-reasoning" and not effort):
        return
    yield Requirement(
        "disputed" if need == "disputed" else "no",
        "the two together in Chat Completions",
        f"function tools are sent with reasoning on{'' if effort else ', as it is by default'}",
        path,
        "set `reasoning_effort: none`, or use `openai-responses`",
    )


def _seen_by_the_reader(payload: Payload) -> Iterator[Requirement]:
    return iter(payload.requirements)


def _tool_search(payload: Payload) -> Iterator[Requirement]:
    if searching := payload.with_role("search") or [entry for entry in payload.entries if entry.deferred]:
        help = "load them all, or use another model"
        yield Requirement(payload.profile.tool_search, "tool search", "tools are deferred", searching[0].path, help)


def _calling_from_code(payload: Payload) -> Iterator[Requirement]:
    support = payload.profile.programmatic
    if scripted := [entry for entry in payload.entries if entry.programmatic]:
        use = f"code may call {names(entry.title for entry in scripted)}"
        help = "set `allowed_callers: [direct]`" + (" in an override for this target" if payload.target else "")
        yield Requirement(support, "programmatic calling", use, scripted[0].at("allowed_callers"), help)
    elif runners := [entry for entry in payload.builtins if entry.kind == "programmatic_tool_calling"]:
        yield Requirement(support, "programmatic calling", "a program may call tools", runners[0].path, "remove this")


def _strict_and_async(payload: Payload) -> Iterator[Requirement]:
    profile = payload.profile
    if {profile.strict, profile.async_tools}.isdisjoint(("no", "disputed")):
        return
    for function in payload.functions:
        strict = function.fields.get("strict")
        if strict or (strict is False and profile.strict == "no"):
            use = f"{code(function.name)} has `strict`"
            yield Requirement(profile.strict, "the key at all", use, function.at("strict"), "remove it")
        if function.fields.get("async"):
            use = f"{code(function.name)} is async"
            yield Requirement(profile.async_tools, "async tools", use, function.at("async"), "remove `async`")


def _tool_choice(payload: Payload) -> Iterator[Requirement]:
    profile, choice = payload.profile, payload.choice
    if choice.is_forced:
        help = "use `auto`, and ask in the prompt"
        yield Requirement(profile.forced_choice, "forcing one", "a tool call is forced", choice.path, help)
    if choice.is_forced or choice.mode == "none":
        yield Requirement(profile.tool_choice, "it, and ignores it", "a tool choice is set", choice.path, "remove it")


def _cache_markers(payload: Payload) -> Iterator[Requirement]:
    profile = payload.profile
    for marker in payload.markers:
        if marker.on == "request":
            use = "automatic caching is asked for"
            yield Requirement(profile.auto_cache, "it here", use, marker.path, "mark the tools instead")
        elif marker.on == "tools" and profile.cache_marker != "yes":
            use = "the tools have a cache marker"
            yield Requirement(profile.cache_marker, "one there", use, marker.path, "remove it")
        elif marker.ttl:
            use = "a cache marker has a `ttl`"
            yield Requirement(profile.cache_ttl, "lifetimes", use, (*marker.path, "ttl"), "remove it")


def _built_in_tools(payload: Payload) -> Iterator[Requirement]:
    missing = payload.profile.lacks + payload.profile.refuses
    for entry in payload.builtins:
        if not any(fnmatchcase(entry.kind, pattern) for pattern in missing):
            continue
        # `build` adds the code tool for the callers, and those are reported already.
        if not (payload.target and entry.role == "code" and any(each.programmatic for each in payload.entries)):
            yield Requirement("no", "it", f"the built-in tool {code(entry.kind)} is used", entry.path, "remove it")


_REQUIREMENT_CHECKS = (
    *(_function_tools, _tools_with_reasoning, _seen_by_the_reader, _tool_search, _calling_from_code),
    *(_strict_and_async, _tool_choice, _cache_markers, _built_in_tools),
)


@rules.target.rule("error")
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
    caches = ["none"]
    if profile.cache_marker != "absent":
        caches += ["5m", "1h"]
    if profile.auto_cache != "absent":
        caches.append("auto")
    is_listing = profile.is_listing
    lacking = {
        "cache": target.cache not in caches,
        "tool_choice": target.tool_choice
        and (is_listing or (target.tool_choice == "none" and profile.no_calls == "absent")),
        "parallel_tool_calls": target.parallel_tool_calls is False and profile.serial_calls == "absent",
        "reasoning_effort": target.reasoning_effort and profile.reasoning_effort == "absent",
        "schema_dialect": target.schema_dialect == "openapi" and "openapi" not in profile.dialects,
        "builtin_tools": target.builtin_tools and is_listing,
        "server_name": target.server_name and not is_listing,
        "clients": target.clients and not is_listing,
    }
    for key in filter(lacking.get, lacking):
        what, help = f"place for this {code(key)}", "remove it"
        if key == "cache":
            what = "automatic caching" if target.cache == "auto" else "cache marker on tools"
            help = f"use {names(caches, 'or')}"
        yield Violation(f"{code(profile.api)} has no {what}", target.at(key), help)


@rules.target.rule("warning")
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
    losses, settings, supports = [], [], set[str]()
    if loose:
        losses.append(f"{names(loose)} will not be strict")
        settings.append("strict: false")
        supports.add(target.profile.strict)
    if exposed:
        losses.append(f"the model will call {names(exposed)} directly, not from code")
        settings.append("allowed_callers: [direct]")
        supports.add(target.profile.programmatic)
    if losses:
        override = ", ".join(settings)
        help = f"accept it on each tool: {code(f'overrides: {{{target.name}: {{{override}}}}}', 200)}"
        if supports & {"unknown", "disputed"}:
            help += "; if the model can, say so under `capabilities`"
        yield Violation(f"on {code(target.name)}, {', and '.join(losses)}", target.at(), help)
    asks = target.defer == "always" or any(planned.tool.defer_loading for planned in tools)
    # With more tools than that, `too-many-loaded-tools` already reports this.
    if asks and target.defer != "never" and not can_defer(target) and len(tools) <= MOST_LOADED_TOOLS:
        message = f"{code(target.name)} cannot defer, so it loads every tool"
        yield Violation(message, target.at("defer"), "set `defer: never` to accept it", severity="info")
    if target.profile.examples == "absent" and (shown := [planned.name for planned in tools if planned.tool.examples]):
        message = f"{code(target.name)} has no field for the `examples` of {names(shown)}"
        yield Violation(message, target.at(), "put what matters in the descriptions", severity="info")
