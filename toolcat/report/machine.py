"""Findings for programs: JSON, GitHub annotations and SARIF."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from toolcat import __version__
from toolcat.findings import Finding
from toolcat.report.inert import printable
from toolcat.rules import RULES
from toolcat.source.document import Span
from toolcat.util.data import JsonObject
from toolcat.util.errors import UsageError

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def finding_json(finding: Finding) -> JsonObject:
    def location(span: Span) -> JsonObject:
        return {"file": span.file, "line": span.line, "column": span.column, "end_column": span.column + span.width}

    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        **location(finding.spans[0]),
        "targets": finding.targets,
        "notes": finding.notes,
        "related": [location(span) | {"label": span.label} for span in finding.spans[1:]],
        "fixable": bool(finding.fix),
    } | ({"lines": finding.lines} if finding.lines else {})


def finding_lines(finding: Finding) -> list[str]:
    return [printable(line) for line in (finding.message, *finding.notes, f"help: {finding.help}")]


def repository_path(file: str) -> Path:
    """GitHub and GitLab locate a finding only by its path from the repository's root, with no link in it."""
    root = _root_of(Path.cwd(), Path(file).parent)
    for path in (Path(os.path.realpath(file)), Path(file).absolute()):
        if root and path.is_relative_to(root):
            return path.relative_to(root)
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


@cache
def _root_of(here: Path, folder: Path) -> Path | None:
    from toolcat.source.git import repository_of

    try:
        return repository_of(here / folder)
    except UsageError:
        return None


def fingerprints(identities: Iterable[str]) -> Iterator[str]:
    """One for each, and no two the same."""
    from hashlib import sha256

    seen = Counter[str]()
    for identity in identities:
        seen[identity] += 1
        yield sha256(ascii(f"{identity}|{seen[identity]}").encode()).hexdigest()[:32]


def annotation(finding: Finding) -> str:
    def escaped(text: str, special: str) -> str:
        return re.sub(special, lambda match: f"%{ord(match[0]):02X}", text)

    span = finding.spans[0]
    properties = {
        "file": escaped(printable(repository_path(span.file).as_posix()), "[%:,]"),
        "line": span.line,
        "col": span.column,
        "endColumn": span.column + span.width,
        "title": f"toolcat {finding.rule}",
    }
    level = "notice" if finding.severity == "info" else finding.severity
    message = escaped("\n".join(finding_lines(finding)), "[%\n]").replace("::", ":\u200b:")
    return f"::{level} {','.join(f'{key}={value}' for key, value in properties.items())}::{message}"


def sarif(findings: Sequence[Finding]) -> JsonObject:
    indexes = {name: index for index, name in enumerate(sorted(RULES))}
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.page, "markdown": rule.page},
            "defaultConfiguration": {"level": _sarif_level(rule.level)},
        }
        for rule in map(RULES.__getitem__, indexes)
    ]
    results = []
    for finding, fingerprint in zip(
        findings, fingerprints("|".join(finding.identity) for finding in findings), strict=True
    ):
        results.append(
            {
                "ruleId": finding.rule,
                "ruleIndex": indexes[finding.rule],
                "level": _sarif_level(finding.severity),
                "message": _sarif_message("\n".join(finding_lines(finding))),
                "locations": [_location(finding.spans[0])],
                "relatedLocations": [
                    {"id": id, **_location(span), "message": _sarif_message(span.label or "also here")}
                    for id, span in enumerate(finding.spans[1:], 1)
                ],
                "partialFingerprints": {"toolcat/v2": fingerprint},
            }
        )
    driver = {"name": "toolcat", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _sarif_level(severity: str) -> str:
    return "note" if severity == "info" else severity


def _sarif_message(text: str) -> JsonObject:
    """In SARIF's plain text, brackets make links and braces make placeholders."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _location(span: Span) -> JsonObject:
    from urllib.parse import quote

    path = repository_path(span.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"startLine": span.line, "startColumn": span.column, "endColumn": span.column + span.width}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
