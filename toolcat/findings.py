"""What rules yield (a fault, placed by key path) and what users get (a finding, placed by line)."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.data import KeyPath
from toolcat.source.document import Span, Spot
from toolcat.source.edits import Edit

Severity: TypeAlias = Literal["error", "warning", "info"]
RANK: dict[Severity, int] = {"info": 0, "warning": 1, "error": 2}

Place: TypeAlias = KeyPath | Spot


class Fault(Struct, frozen=True):
    """Faults with the same rule, place and message are one finding, so `message` names no target."""

    message: str
    place: Place
    help: str
    label: str = ""
    related: tuple[tuple[Place, str], ...] = ()
    because: str = ""  # Completes a sentence that starts with the target's name.
    severity: Severity | None = None  # Where it differs from the rule's.
    identity: str = ""  # Stands in for `message` when merging, for a fault that tools may share.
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
    path: KeyPath = ()  # Stays the same when lines move.
    fix: tuple[Edit, ...] = ()

    @property
    def identity(self) -> str:
        """What stays the same when lines move, files are renamed or figures drift."""
        message = re.sub(r"(?<![\w`])\d[\d,.]*|; the first is at .*", "", self.message)
        return "|".join((self.rule, *(step for step in self.path if isinstance(step, str)), message))

    @property
    def file(self) -> str:
        return self.spans[0].file

    @property
    def line(self) -> int:
        return self.spans[0].line

    @property
    def column(self) -> int:
        return self.spans[0].column
