"""What rules yield (a violation, located by key path) and what users get (a finding, located by line)."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.source.document import Position, Span
from toolcat.source.edits import Edit
from toolcat.util.data import KeyPath

Severity: TypeAlias = Literal["error", "warning", "info"]
RANK: dict[Severity, int] = {"info": 0, "warning": 1, "error": 2}

Limit: TypeAlias = dict[Severity, int]  # The largest value that passes, at each level.


class InSchema(Struct, frozen=True):
    """A path in a normalized or lowered schema. The engine traces it back to where that part is written."""

    schema: KeyPath
    path: KeyPath


Location: TypeAlias = KeyPath | Position | InSchema


class Violation(Struct, frozen=True):
    """Violations with the same rule, location and message are one finding, so `message` names no target."""

    message: str
    location: Location
    help: str
    label: str = ""
    related: tuple[tuple[Location, str], ...] = ()
    because: str = ""  # Completes a sentence that starts with the target's name.
    severity: Severity | None = None  # Where it differs from the rule's.
    subject: str = ""  # Tells apart a rule's violations at one location. Merging uses it instead of `message`.
    is_secret: bool = False  # The source line must not be shown.
    fix: tuple[Edit, ...] = ()


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    message: str
    help: str
    spans: tuple[Span, ...]  # The first is where the finding is.
    targets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    path: KeyPath = ()
    subject: tuple[str, ...] = ()  # What it is about, in terms that survive moved lines, files and list items.
    fix: tuple[Edit, ...] = ()
    lines: tuple[tuple[int, int], ...] = ()  # In a log: the first and last line of each run of lines that have it.

    @property
    def identity(self) -> tuple[str, ...]:
        return self.rule, *self.subject

    @property
    def file(self) -> str:
        return self.spans[0].file

    @property
    def line(self) -> int:
        return self.spans[0].line

    @property
    def column(self) -> int:
        return self.spans[0].column


def new_findings(findings: Iterable[Finding], earlier: Iterable[Finding]) -> list[Finding]:
    """Those that the earlier ones lack, or had at a lower level."""
    known = Counter((finding.identity, finding.severity) for finding in earlier)
    new = []
    for finding in findings:
        matches = ((finding.identity, level) for level in RANK if RANK[level] >= RANK[finding.severity])
        if match := next((match for match in matches if known[match]), None):
            known[match] -= 1
        else:
            new.append(finding)
    return new


class ExceededLimit(Struct, frozen=True):
    severity: Severity
    bound: int


def exceeded(limit: Limit | None, value: int) -> ExceededLimit | None:
    """The highest bound that the value is over, with its level."""
    passed = [(bound, level) for level, bound in (limit or {}).items() if value > bound]
    if not passed:
        return None
    bound, level = max(passed)
    return ExceededLimit(level, bound)
