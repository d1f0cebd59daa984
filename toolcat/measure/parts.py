"""Measuring a target by leaving out one part at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from toolcat.compiler.compile import Compiled
from toolcat.compiler.origins import emitted
from toolcat.findings import Finding
from toolcat.lowering.lower import Lowered
from toolcat.measure.connection import Rejected
from toolcat.measure.endpoints import Endpoint
from toolcat.providers.plan import Plan, Planned, extent_of
from toolcat.providers.request import read_request
from toolcat.providers.sdk import GREETING
from toolcat.providers.table import PROVIDERS, CountsTokens
from toolcat.schema.survey import survey
from toolcat.tokens.bounds import exact
from toolcat.tokens.count import Count
from toolcat.tokens.messages import Conversation, Message, system_only
from toolcat.tokens.tokenizers import exact_tokenizer
from toolcat.util.data import JsonObject
from toolcat.util.wording import code

_LEAST_EXCESS, _INFLATED = 10, 1.25
_NO_SCHEMA = Lowered(survey({"type": "object", "properties": {}, "additionalProperties": False}))


class Probe(Struct, frozen=True):
    """The request without one part, or with one more."""

    part: str
    body: Callable[[], JsonObject]  # Each is as large as the catalog, so it is made only to be sent.
    system: str
    text_tokens: int | None = None  # For a part that is only text: the tokens of that text alone.
    adds: bool = False


class Measured(Struct, frozen=True):
    part: str
    predicted: int
    billed: int
    inflated: bool


class RejectedTool(Exception):
    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


def left_out(compiled: Compiled) -> list[str]:
    """What the target sends and the counting endpoint would refuse."""
    profile = compiled.target.profile
    omitted = [code(entry.title) for entry in compiled.payload.builtins if not profile.can_count(entry.kind)]
    if profile.uncountable and compiled.plan.runs_code:
        omitted.append("`allowed_callers`")
    return omitted


def probes(compiled: Compiled) -> Iterator[Probe]:
    plan, system, body = compiled.plan, _system(compiled), _body(compiled.plan)
    hint = compiled.payload.system_hint
    if system != hint:
        yield Probe("the system prompt", lambda: body, hint)
    if hint:
        yield Probe("the system hint", lambda: body, system.replace(hint, "", 1).strip())
    if body:
        yield Probe("all tools", dict, system)
    for namespace in compiled.payload.namespaces:
        text = round(exact_tokenizer()("o200k", namespace.description))
        yield Probe(
            f"the description of {code(namespace.name)}", partial(_undescribed, plan, namespace.name), system, text
        )
    yield from _deferral_probes(plan, system)
    yield from _tool_probes(plan, system)


def _deferral_probes(plan: Plan, system: str) -> Iterator[Probe]:
    if plan.defers and _body(plan):
        emptied = tuple(_emptied(planned) if planned.deferred else planned for planned in plan.tools)
        yield Probe("the deferred definitions", partial(_body, replace(plan, tools=emptied)), system)
    if not plan.target.profile.uncountable:
        return
    # With the search left out, little else of such a target is there to measure.
    deferred = {planned.group for planned in plan.tools if planned.deferred}
    for group in plan.groups:
        if group.name in deferred:
            yield Probe(f"loading {code(group.name)}", partial(_with_loaded, plan, group.name), system, adds=True)


def _tool_probes(plan: Plan, system: str) -> Iterator[Probe]:
    for planned in plan.tools:
        if len(plan.tools) > 1 and not planned.deferred and planned.name != plan.target.forced_tool:
            yield Probe(code(planned.name), partial(_without_tool, plan, planned), system)
    for index, builtin in enumerate(builtins := plan.target.builtin_tools):
        kind = builtin.get("type") or next(iter(builtin), "")
        if plan.target.profile.can_count(str(kind)):
            target = replace(plan.target, builtin_tools=builtins[:index] + builtins[index + 1 :])
            yield Probe(code(kind), partial(_body, replace(plan, target=target)), system)


def _undescribed(plan: Plan, group: str) -> JsonObject:
    groups = tuple(replace(g, description=g.name) if g.name == group else g for g in plan.groups)
    return _body(replace(plan, groups=groups))


def _with_loaded(plan: Plan, group: str) -> JsonObject:
    return _body(_only(plan, [replace(p, deferred=False) if p.group == group else p for p in plan.tools]))


def _without_tool(plan: Plan, planned: Planned) -> JsonObject:
    return _body(_only(plan, [p for p in plan.tools if p is not planned]))


def measure(compiled: Compiled, endpoint: Endpoint, parts: Iterable[Probe]) -> list[Measured]:
    """The whole request first, then what each part adds to it. Raises RejectedTool."""

    def predict(body: JsonObject, system: str) -> Count:
        conversation = Conversation((*system_only(system).messages, Message(False, (GREETING,))))
        return exact(read_request(body, compiled.target.profile), conversation)

    def bill(body: JsonObject, system: str) -> int:
        try:
            return endpoint.count(body, system)
        except Rejected as rejection:
            raise RejectedTool(_blame(compiled, endpoint, body, str(rejection))) from None

    body, system = _body(compiled.plan), _system(compiled)
    predicted, billed = predict(body, system).input_tokens, bill(body, system)
    results = [_measured("the whole request", predicted, billed, None)]
    for probe in parts:
        sign, changed = 1 if probe.adds else -1, probe.body()
        predicted_part = sign * (predict(changed, probe.system).input_tokens - predicted)
        billed_part = sign * (bill(changed, probe.system) - billed)
        results.append(_measured(probe.part, predicted_part, billed_part, probe.text_tokens))
    return results


def _measured(part: str, predicted: int, billed: int, text_tokens: int | None) -> Measured:
    expected = predicted if text_tokens is None else min(predicted, text_tokens)
    return Measured(part, predicted, billed, billed > expected * _INFLATED + _LEAST_EXCESS)


def _system(compiled: Compiled) -> str:
    prompt, hint = compiled.target.system_prompt, compiled.payload.system_hint
    return prompt if hint in prompt else f"{prompt}\n\n{hint}".lstrip()


def _body(plan: Plan) -> JsonObject:
    """The payload, less what the counting endpoint refuses and whatever cannot stand without that."""
    provider, (body, _) = PROVIDERS[plan.target.profile.api], emitted(plan)
    return provider.COUNTING.countable(body, plan) if isinstance(provider, CountsTokens) else body


def _emptied(planned: Planned) -> Planned:
    tool = replace(planned.tool, description=None, returns=None, examples=())
    return replace(planned, tool=tool, lowered=_NO_SCHEMA)


def _only(plan: Plan, tools: Sequence[Planned]) -> Plan:
    """The plan with fewer tools, less whatever only the others needed."""
    target = plan.target
    if target.forced_tool not in {None, *(planned.name for planned in tools)}:
        target = replace(target, forced_tool=None, tool_choice=None)
    return replace(plan, target=target, tools=tuple(tools), extent=extent_of(tools))


def _blame(compiled: Compiled, endpoint: Endpoint, body: JsonObject, message: str) -> Finding:
    def is_rejected(tools: Sequence[Planned]) -> bool:
        try:
            # Deferred tools alone would be left out of the request.
            sent = [replace(p, deferred=False) for p in tools] if compiled.target.profile.uncountable else tools
            endpoint.count(_body(_only(compiled.plan, sent)), "")
        except Rejected:
            return True
        return False

    name = _named_in(message, compiled, body) or _bisect(compiled.plan.tools, is_rejected)
    position = compiled.catalog.position(("tools", name) if name else compiled.target.at())
    return Finding(
        rule="provider-rejection",
        severity="error",
        message=f"the provider rejected {code(name) if name else 'the request'}: {code(message, 500)}",
        help="mend what the provider names; if `toolcat check` passes it, the facts in this release are behind",
        spans=(position.document.span(position.offset),),
        targets=(compiled.target.name,),
    )


def _named_in(message: str, compiled: Compiled, body: JsonObject) -> str | None:
    functions = read_request(body, compiled.target.profile).functions
    if location := re.search(r"tools[.\[](\d+)\]?(?:\.(?:tools|function_declarations)\[(\d+)\])?", message):
        indexes = [int(index) for index in location.groups() if index]
        return next((f.name for f in functions if [step for step in f.path if type(step) is int] == indexes), None)
    return next((function.name for function in functions if f"'{function.name}'" in message), None)


def _bisect(tools: Sequence[Planned], is_rejected: Callable[[Sequence[Planned]], bool]) -> str | None:
    """The tool that is rejected alone. None if only a combination is, or if any tool at all is."""
    while len(tools) > 1:
        first, second = tools[: len(tools) // 2], tools[len(tools) // 2 :]
        rejected = [half for half in (first, second) if is_rejected(half)]
        if len(rejected) != 1:
            return None
        tools = rejected[0]
    return tools[0].name
