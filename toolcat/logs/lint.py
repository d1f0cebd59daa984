"""`check` on a log."""

from collections.abc import Iterable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from toolcat.engine.collect import Collector
from toolcat.engine.lint import lint_request, request_source
from toolcat.engine.reports import named_steps
from toolcat.findings import Finding, InSchema, Violation
from toolcat.logs.breaks import BreakFinder
from toolcat.logs.checks import run_checks
from toolcat.logs.folding import Folder, without_numbers
from toolcat.logs.prefixes import prefix_of
from toolcat.logs.reading import Request
from toolcat.providers.payload import Payload
from toolcat.rules import RULES
from toolcat.rules.ruleset import Rule, RuleSet


class CheckedLog(Struct, frozen=True):
    requests: int
    findings: list[Finding]


def lint_log(requests: Iterable[Request], rules: RuleSet = RULES) -> CheckedLog:
    folder, breaks = Folder(), BreakFinder()
    count, has_tools = 0, False
    for request in requests:
        count += 1
        if (payload := request.payload) is None:
            fold_unread(folder, request)
            continue
        has_tools = has_tools or bool(payload.entries)
        folder.note(request.line, run_checks(payload, rules, partial(_number_of, folder, request, payload)))
        if prefix := prefix_of(payload, request.line):
            breaks.add(request, payload, prefix)
    # Most logs have some requests without tools. Only one that has none at all was checked for nothing.
    findings = [each for each in folder.findings() if each.rule != "no-tools" or not has_tools]
    findings += breaks.findings()
    if folder.has_secret:  # Any line may have it, and close to another finding.
        findings = [replace(each, spans=tuple(replace(span, text="") for span in each.spans)) for each in findings]
    return CheckedLog(count, sorted(findings, key=lambda finding: (finding.line, finding.column, finding.rule)))


def fold_unread(folder: Folder, request: Request) -> None:
    """Note why a line, or some of its tools, cannot be read."""
    if payload := request.payload:
        numbers = [
            _number_of(folder, request, payload, RULES["malformed-request"], each) for each in payload.unreadable
        ]
    else:
        findings = lint_request(request.document, None)
        numbers = [folder.add((each.rule, each.message), each, request.line) for each in findings]
    folder.note(request.line, numbers)


def _number_of(folder: Folder, request: Request, payload: Payload, rule: Rule, violation: Violation) -> int:
    """Only a fault's first occurrence is located, since that means parsing its line again."""
    location = violation.location
    if isinstance(location, InSchema):
        location = location.schema + location.path
    steps = tuple(named_steps(request.document.data, location)) if isinstance(location, tuple) else ()
    wording = without_numbers(violation.message), violation.help, violation.subject
    because = (payload.profile.api, payload.profile.model, violation.because) if violation.because else None
    key = rule.name, violation.severity, steps, wording, because
    if (number := folder.number_of(key)) is not None:
        return number
    folder.has_secret |= violation.is_secret
    collector = Collector({})
    collector.add(rule, violation, request_source(request.document, payload))
    return folder.add(key, collector.findings()[0], request.line)
