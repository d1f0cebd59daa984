"""Running checks, and turning their violations into findings: located, given their level, and merged across targets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from toolcat.engine.reports import Report, place_of
from toolcat.findings import RANK, Finding, Location, Severity, Violation
from toolcat.rules.ruleset import Rule, Scope, Subject
from toolcat.source.document import Position
from toolcat.util.data import KeyPath

Locate: TypeAlias = Callable[[Location], Position]


class Source(Struct, frozen=True):
    """What a check was run on, as far as its findings need to know."""

    locate: Locate
    target: str = ""
    title: str = ""  # The target or API with its model, to start a note.
    complete: Callable[[Report, Location], Report] = lambda report, _location: report  # Adds what only it knows.


class Collector:
    def __init__(self, levels: Mapping[str, Severity | Literal["ignore"]], *, local_only: bool = False) -> None:
        self._levels, self._local_only = levels, local_only
        self._runs = 0
        self.reports: list[Report] = []

    def run(self, scope: Scope[Subject], subjects: Sequence[Subject], source: Source) -> None:
        for rule, check in scope.checks:
            self._runs += 1
            is_local = check in scope.local
            if self._level(rule) == "ignore" or (self._local_only and not is_local):
                continue
            for subject in subjects:
                for violation in check(subject):
                    self.add(rule, violation, source, is_local=is_local)

    def add(self, rule: Rule, violation: Violation, source: Source, *, is_local: bool = False) -> None:
        chosen = self._level(rule)
        if chosen == "ignore":
            return
        position = source.locate(violation.location)
        related = (place_of(source.locate(location), label) for location, label in violation.related)
        # A fix applies to the very key that was named, not to the nearest one that exists.
        is_exact = isinstance(violation.location, Position) or violation.location in _spellings(position.path)
        report = Report(
            rule=rule.name,
            severity=chosen or violation.severity or rule.level,
            message=violation.message,
            help=violation.help,
            places=(place_of(position, violation.label, with_children=True), *related),
            subject=violation.subject,
            target=source.target,
            note=violation.because and f"{source.title} {violation.because}",
            is_secret=violation.is_secret,
            fix=violation.fix if is_exact else (),
            run=self._runs,
            is_local=is_local,
        )
        self.reports.append(source.complete(report, violation.location))

    def findings(self) -> list[Finding]:
        return findings_of(merged(self.reports))

    def _level(self, rule: Rule) -> Severity | Literal["ignore"] | None:
        return None if rule.is_mandatory else self._levels.get(rule.name)


def merged(reports: Iterable[Report]) -> list[list[Report]]:
    """Each list becomes one finding. Their order does not depend on which reports were stored and which are new."""
    same: dict[tuple[str, str, int, str], list[Report]] = {}
    for report in sorted(
        reports, key=lambda each: (each.run, each.tool or each.group) if each.is_local else (each.run,)
    ):
        place = report.places[0]
        same.setdefault((report.rule, place.span.file, place.offset, report.subject or report.message), []).append(
            report
        )
    return list(same.values())


def findings_of(merged_reports: list[list[Report]]) -> list[Finding]:
    secrets = [each.places[0].span for reports in merged_reports for each in reports if each.is_secret]
    secret_lines = {(span.file, span.line) for span in secrets}
    findings = (_finding(reports, secret_lines) for reports in merged_reports)
    return sorted(findings, key=lambda finding: (finding.file, finding.line, finding.column, finding.rule))


def _finding(reports: list[Report], secret_lines: set[tuple[str, int]]) -> Finding:
    """The most severe report gives the level and the wording, so that no target's error shows as a warning."""
    first = max(reports, key=lambda report: RANK[report.severity])
    affected = [each for each in reports if each.severity == first.severity or each.note]
    return Finding(
        rule=first.rule,
        severity=first.severity,
        message=first.message,
        help=first.help,
        spans=tuple(
            replace(span, text="") if first.is_secret or (span.file, span.line) in secret_lines else span
            for span in (place.span for place in first.places)
        ),
        targets=tuple(dict.fromkeys(each.target for each in affected if each.target)),
        notes=tuple(dict.fromkeys(filter(None, (*(each.note for each in affected), first.origin)))),
        path=first.places[0].path,
        subject=(*first.places[0].steps, first.subject),
        fix=first.fix,
    )


def _spellings(path: KeyPath) -> list[KeyPath]:
    """A rule sees an overlay's `schema` as a part of the tool's `parameters`."""
    match path:
        case ("tools", tool, "arguments", argument, "schema", *rest):
            return [path, ("tools", tool, "parameters", "properties", argument, *rest)]
    return [path]
