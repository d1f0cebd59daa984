"""Findings for people."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from toolcat.findings import Finding
from toolcat.report.inert import printable
from toolcat.source.document import Span
from toolcat.util.credentials import masked
from toolcat.util.wording import plural

_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;36", "frame": "34", "bold": "1", "dim": "2", "bar": "36"}
_BEFORE, _WIDTH = 40, 120


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if colour else text


def cell_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def render_finding(finding: Finding, colour: bool = False) -> str:
    gutter = " " * max(2, *(len(str(span.line)) for span in finding.spans))
    heading = paint(f"{finding.severity}[{finding.rule}]", finding.severity, colour)
    lines = [f"{heading}: {paint(printable(finding.message), 'bold', colour)}"]
    previous = None
    for span in sorted(finding.spans, key=lambda span: (span.file != finding.file, span.file, span.line)):
        is_primary = span is finding.spans[0]
        if previous is None or span.file != previous.file:
            first = finding.spans[0] if previous is None else span
            lines.append(f"{gutter}{paint('-->', 'frame', colour)} {printable(first.file)}:{first.line}:{first.column}")
        if span.text.strip():
            source, underline = _excerpt(span, "^" if is_primary else "-")
            if previous is None or (span.file, span.line) != (previous.file, previous.line) or len(span.text) > _WIDTH:
                lines.append(f"{paint(f'{span.line:>{len(gutter)}} |', 'frame', colour)} {source}")
            annotation = paint(
                f"{underline} {span.label}".rstrip(), finding.severity if is_primary else "frame", colour
            )
            lines.append(f"{gutter} {paint('|', 'frame', colour)} {annotation}")
        previous = span
    notes = [*finding.notes, f"help: {finding.help}"]
    return "\n".join([*lines, *(f"{gutter} {paint('=', 'frame', colour)} {printable(note)}" for note in notes)])


def _excerpt(span: Span, symbol: str) -> tuple[str, str]:
    """The line, cut to a window around the span, and its underline."""
    column = span.column - 1 - span.skipped
    start = 0 if column + span.width <= _WIDTH or column < _BEFORE else column - _BEFORE
    context = max(0, start - 2000)  # A credential's key may stand before the window.
    text = masked(span.text[context : start + _WIDTH + 200])[start - context :][:_WIDTH].replace("\t", " ")
    lead = "..." if start else ""
    tail = "..." if len(span.text) > start + _WIDTH else ""
    before, inside = lead + text[: column - start], text[column - start :][: span.width]
    indent = " " * cell_width(printable(before))
    underline = symbol * max(1, cell_width(printable(inside)))
    return printable(lead + text + tail), indent + underline


def render_findings(findings: Sequence[Finding], colour: bool = False) -> Iterator[str]:
    return (render_finding(finding, colour) + "\n" for finding in findings)


def summary(shown: Sequence[Finding], hidden: int, subject: str) -> str:
    levels = Counter(finding.severity for finding in shown)
    counts = [plural(levels[level], level) for level in ("error", "warning") if levels[level]]
    if levels["info"]:
        counts.append(f"{levels['info']:,} info")
    line = f"{', '.join(counts) or 'No problems'} in {subject}."
    if fixable := sum(bool(finding.fix) for finding in shown):
        line += f" `--fix` mends {fixable:,}."
    return line + (f" `--show info` adds {hidden:,}." if hidden else "")
