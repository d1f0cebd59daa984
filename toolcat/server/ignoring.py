"""Adding the comment that silences a finding."""

from collections.abc import Iterator

from msgspec import Struct

from toolcat.catalog.model import Catalog
from toolcat.findings import Finding
from toolcat.rules import RULES
from toolcat.source.document import Document, Position
from toolcat.source.ignores import covering_lines, read_ignores
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import compact
from toolcat.util.wording import code

_REASON = "TODO: say why"


class Ignoring(Struct, frozen=True):
    title: str
    file: str
    offset: int
    insertion: str


def ignoring(catalog: Catalog, finding: Finding, offset: int) -> Ignoring | None:
    """`offset` is where the finding is. None if no comment can silence it."""
    rule = RULES[finding.rule]
    if rule.is_mandatory or rule.name == "unused-ignore":
        return None
    place = _place(catalog, finding, offset)
    if place is None:
        return None
    position, reach = place
    comment = f"# toolcat: ignore[{rule.name}]" + (f" {_REASON}" if rule.needs_reason else "")
    for at, insertion in _insertions(position, comment):
        if _silences(position, rule.name, at, insertion):
            return Ignoring(f"Ignore {code(rule.name)} {reach}", position.document.name, at, insertion)
    return None


def _place(catalog: Catalog, finding: Finding, offset: int) -> tuple[Position, str] | None:
    """What the comment must cover, and how far it then reaches. Nobody edits a lock, so one there has a stand-in."""
    for source, lock in catalog.locks.items():
        if lock.name != finding.file:
            continue
        origin = catalog.origin_at(finding.path)
        if origin and origin.overlay_home:
            return origin.overlay_home.position(finding.path[:2]), f"for the tool {code(finding.path[1])}"
        return catalog.position(("sources", source)), f"for every tool of the source {code(source)}"
    for document in catalog.documents:
        if document.name == finding.file:
            position = document.position(finding.path)
            return position if position.offset == offset else Position(document, offset), "here"
    return None


def _insertions(position: Position, comment: str) -> Iterator[tuple[int, str]]:
    """Where the comment might go, the narrowest first. A line may start or end inside a text that spans several."""
    text = position.document.text
    newline = "\r\n" if "\r\n" in text else "\n"
    for offset in dict.fromkeys([position.offset, *reversed(position.trail)]):
        start = text.rfind("\n", 0, offset) + 1
        line = text[start:].partition("\n")[0].removesuffix("\r")
        indent = line[: len(line) - len(line.lstrip(" "))]
        yield _above_comments(text, start, indent), indent + comment + newline
        yield start + len(line), f"  {comment}"


def _above_comments(text: str, start: int, indent: str) -> int:
    """A comment such as the mark of a draft must stay next to its line."""
    while start and text.startswith(f"{indent}#", above := text.rfind("\n", 0, start - 1) + 1):
        start = above
    return start


def _silences(position: Position, rule: str, at: int, insertion: str) -> bool:
    """Whether the file would mean the same, and hold a new comment that covers the position."""
    old = position.document
    new = read_yaml(old.name, (old.text[:at] + insertion + old.text[at:]).encode())
    if new.error or compact(new.data) != compact(old.data):
        return False
    lines = covering_lines(_moved(position, new, at, len(insertion)), with_children=False)
    added = [each for each in read_ignores(new) if at <= each.position.offset < at + len(insertion)]
    return any(each.rule == rule and each.line in lines for each in added)


def _moved(position: Position, new: Document, at: int, length: int) -> Position:
    if position.path or not position.offset:  # A finding about a whole file stays at its start.
        return new.position(position.path)
    return Position(new, position.offset + length if position.offset >= at else position.offset)
