"""Turning violations into findings: located, given their level, and merged across targets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from toolcat.findings import RANK, Finding, Location, Severity, Violation
from toolcat.rules.ruleset import Rule, Scope, Subject
from toolcat.source.document import Position
from toolcat.util.data import Json, KeyPath, as_text, compact, dig

Locate: TypeAlias = Callable[[Location], Position]

_NAME_PATHS = (("name",), ("function", "name"), ("toolSpec", "name"), ("server_label",), ("tool",), ("type",))


class Source(Struct, frozen=True):
    """What a check was run on, as far as its findings need to know."""

    locate: Locate
    target: str = ""
    title: str = ""  # The target or API with its model, to start a note.
    tool_at: Callable[[Location], str | None] = lambda _location: None  # Its position may be in a shared schema.


class Report(Struct, frozen=True):
    """A violation, as one source has it."""

    rule: Rule
    violation: Violation
    severity: Severity
    positions: list[Position]  # Its own, then the related ones.
    source: Source


class Collector:
    def __init__(self, levels: Mapping[str, Severity | Literal["ignore"]]) -> None:
        self._levels = levels
        self.reports: dict[tuple[str, str, int, str], list[Report]] = {}  # Each list becomes one finding.

    def run(self, scope: Scope[Subject], subjects: Sequence[Subject], source: Source) -> None:
        for rule, check in scope.checks:
            if self._is_ignored(rule):
                continue
            for subject in subjects:
                for violation in check(subject):
                    self.add(rule, violation, source)

    def add(self, rule: Rule, violation: Violation, source: Source) -> None:
        chosen = None if rule.is_mandatory else self._levels.get(rule.name)
        if chosen == "ignore":
            return
        positions = [source.locate(violation.location), *(source.locate(other) for other, _ in violation.related)]
        key = rule.name, positions[0].document.name, positions[0].offset, violation.subject or violation.message
        report = Report(rule, violation, chosen or violation.severity or rule.level, positions, source)
        self.reports.setdefault(key, []).append(report)

    def findings(self) -> list[Finding]:
        secrets = [
            each.positions[0] for reports in self.reports.values() for each in reports if each.violation.is_secret
        ]
        secret_lines = {(position.document.name, position.document.line_at(position.offset)) for position in secrets}
        findings = (_finding(reports, secret_lines) for reports in self.reports.values())
        return sorted(findings, key=lambda finding: (finding.file, finding.line, finding.column, finding.rule))

    def _is_ignored(self, rule: Rule) -> bool:
        return not rule.is_mandatory and self._levels.get(rule.name) == "ignore"


def _finding(reports: list[Report], secret_lines: set[tuple[str, int]]) -> Finding:
    """The most severe report gives the level and the wording, so that no target's error shows as a warning."""
    first = max(reports, key=lambda report: RANK[report.severity])
    violation, position = first.violation, first.positions[0]
    labels = [violation.label, *(label for _, label in violation.related)]
    spans = [each.document.span(each.offset, label) for each, label in zip(first.positions, labels, strict=True)]
    affected = [each for each in reports if each.severity == first.severity or each.violation.because]
    notes = [f"{each.source.title} {each.violation.because}" for each in affected if each.violation.because]
    # A fix applies to the very key that was named, not to the nearest one that exists.
    is_exact = isinstance(violation.location, Position) or violation.location in _spellings(position.path)
    return Finding(
        rule=first.rule.name,
        severity=first.severity,
        message=violation.message,
        help=violation.help,
        spans=tuple(
            replace(span, text="") if violation.is_secret or (span.file, span.line) in secret_lines else span
            for span in spans
        ),
        targets=tuple(dict.fromkeys(each.source.target for each in affected if each.source.target)),
        notes=tuple(dict.fromkeys(notes)),
        path=position.path,
        subject=(*named_steps(position.document.data, position.path), violation.subject),
        fix=violation.fix if is_exact else (),
    )


def _spellings(path: KeyPath) -> list[KeyPath]:
    """A rule sees an overlay's `schema` as a part of the tool's `parameters`."""
    match path:
        case ("tools", tool, "arguments", argument, "schema", *rest):
            return [path, ("tools", tool, "parameters", "properties", argument, *rest)]
    return [path]


def named_steps(data: Json, path: KeyPath) -> Iterator[str]:
    """The key path, with a list's item named by its value or its name, since its index changes with its neighbours."""
    value = data
    for step in path:
        value = dig(value, step)
        if isinstance(step, str):
            yield step
        elif type(value) is dict:
            names = (dig(value, *steps) for steps in _NAME_PATHS)
            yield next(filter(as_text, names), "")
        else:
            yield compact(value)
