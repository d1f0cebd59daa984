"""Findings for programs: JSON, GitHub annotations and SARIF."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from toolcat import __version__
from toolcat.data import JsonObject
from toolcat.findings import Finding
from toolcat.report.inert import plain
from toolcat.rules.registry import RULES
from toolcat.source.document import Span

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def finding_json(finding: Finding) -> JsonObject:
    def place(span: Span) -> JsonObject:
        return {"file": span.file, "line": span.line, "column": span.column, "end_column": span.column + span.width}

    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        **place(finding.spans[0]),
        "targets": finding.targets,
        "notes": finding.notes,
        "related": [place(span) | {"label": span.label} for span in finding.spans[1:]],
        "fixable": bool(finding.fix),
    }


def _lines(finding: Finding) -> list[str]:
    return [plain(line) for line in (finding.message, *finding.notes, f"help: {finding.help}")]


def _from_here(file: str) -> Path:
    """GitHub places a finding only by its path from the repository's root."""
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def annotation(finding: Finding) -> str:
    def escaped(text: str, special: str) -> str:
        return re.sub(special, lambda match: f"%{ord(match[0]):02X}", text)

    span = finding.spans[0]
    properties = {
        "file": escaped(plain(_from_here(span.file).as_posix()), "[%:,]"),
        "line": span.line,
        "col": span.column,
        "endColumn": span.column + span.width,
        "title": f"toolcat {finding.rule}",
    }
    level = "notice" if finding.severity == "info" else finding.severity
    message = escaped("\n".join(_lines(finding)), "[%\n]").replace("::", ":\u200b:")
    return f"::{level} {','.join(f'{key}={value}' for key, value in properties.items())}::{message}"


def sarif(findings: Sequence[Finding]) -> JsonObject:
    from hashlib import sha256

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
    results, seen = [], Counter[str]()
    for finding in findings:
        seen[finding.identity] += 1
        fingerprint = sha256(ascii(f"{finding.identity}|{seen[finding.identity]}").encode()).hexdigest()[:32]
        results.append(
            {
                "ruleId": finding.rule,
                "ruleIndex": indexes[finding.rule],
                "level": _sarif_level(finding.severity),
                "message": _sarif_message("\n".join(_lines(finding))),
                "locations": [_location(finding.spans[0])],
                "relatedLocations": [
                    {"id": id, **_location(span), "message": _sarif_message(span.label or "also here")}
                    for id, span in enumerate(finding.spans[1:], 1)
                ],
                "partialFingerprints": {"toolcat/v1": fingerprint},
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

    path = _from_here(span.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"startLine": span.line, "startColumn": span.column, "endColumn": span.column + span.width}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
