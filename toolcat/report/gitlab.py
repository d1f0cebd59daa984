"""GitLab's Code Quality report, for findings and for a diff."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from toolcat.catalog.model import Catalog
from toolcat.diff.change import Change
from toolcat.diff.review import Gate, Review
from toolcat.findings import Finding
from toolcat.report.inert import printable
from toolcat.report.machine import finding_lines, fingerprints, repository_path
from toolcat.util.data import Json

_SEVERITIES = {"error": "major", "warning": "minor", "info": "info"}


class _Issue(Struct, frozen=True):
    check: str
    subject: tuple[str, ...]
    description: str
    severity: str
    file: str
    line: int


def findings_report(findings: Iterable[Finding]) -> Json:
    return _report(list(map(_of_finding, findings)))


def diff_report(head: Catalog, review: Review, gate: Gate) -> Json:
    return _report([*(_of_change(head, change, gate) for change in review.changes), *map(_of_finding, review.findings)])


def _of_finding(finding: Finding) -> _Issue:
    description = "; ".join(finding_lines(finding))
    return _Issue(finding.rule, finding.subject, description, _SEVERITIES[finding.severity], finding.file, finding.line)


def _of_change(head: Catalog, change: Change, gate: Gate) -> _Issue:
    """What the catalog no longer has is reported at the top of its first file."""
    position = head.position(("tools", change.renamed_to or change.tool or ""))
    description, severity = change.message, "critical" if change in gate.failing else "info"
    if change in gate.allowed:
        description, severity = f"{description} (allowed)", "minor"
    file, line = position.document.name, position.document.line_at(position.offset)
    return _Issue(change.kind, (change.tool or "",), printable(description), severity, file, line)


def _report(issues: Sequence[_Issue]) -> Json:
    paths = [repository_path(issue.file).as_posix() for issue in issues]
    # GitLab merges a pipeline's reports by fingerprint, so the path keeps apart the same finding in two catalogs.
    identities = ["|".join((path, issue.check, *issue.subject)) for path, issue in zip(paths, issues, strict=True)]
    return [
        {
            "description": issue.description,
            "check_name": issue.check,
            "fingerprint": fingerprint,
            "severity": issue.severity,
            "location": {"path": path, "lines": {"begin": issue.line}},
        }
        for issue, path, fingerprint in zip(issues, paths, fingerprints(identities), strict=True)
    ]
