"""A violation with its places worked out. It holds nothing of the catalog, so it can be stored."""

from collections.abc import Iterator

from msgspec import Struct

from toolcat.findings import Severity
from toolcat.source.document import Position, Span
from toolcat.source.edits import Edit
from toolcat.source.ignores import covering_lines, may_have_ignores
from toolcat.util.data import Json, KeyPath, as_text, compact, dig

_NAME_PATHS = (("name",), ("function", "name"), ("toolSpec", "name"), ("server_label",), ("tool",), ("type",))


class Place(Struct, frozen=True, array_like=True):
    span: Span
    offset: int
    path: KeyPath
    steps: tuple[str, ...]  # The path, in terms that survive moved list items.
    with_children: bool  # Whether a comment on one of its own keys covers it too.
    covering_lines: tuple[int, ...]  # Those on which a comment covers it.


class Report(Struct, frozen=True, kw_only=True, omit_defaults=True):
    rule: str
    severity: Severity
    message: str
    help: str
    places: tuple[Place, ...]  # Its own, then the related ones.
    subject: str = ""
    target: str = ""
    note: str = ""  # What its target does about it.
    origin: str = ""  # For one in a lock: where to mend it.
    stand_ins: tuple[Place, ...] = ()  # For one in a lock: where a comment covers it.
    is_secret: bool = False
    fix: tuple[Edit, ...] = ()
    run: int = 0  # Counts the runs of checks, each on one subject.
    is_local: bool = False  # Whether its check is.
    tool: str = ""  # The tool that it is about, though its place may be in a shared schema.
    group: str = ""  # That tool's group, or the group that it is about.


class Comment(Struct, frozen=True, array_like=True):
    """One rule's name in an ignore comment."""

    rule: str
    has_reason: bool
    line: int  # Of the key or item that it stands on, or above.
    place: Place


def place_of(position: Position, label: str = "", *, with_children: bool = False) -> Place:
    document = position.document
    lines = sorted(covering_lines(position, with_children=with_children)) if may_have_ignores(document) else ()
    steps = tuple(named_steps(document.data, position.path))
    return Place(document.span(position.offset, label), position.offset, position.path, steps, with_children, (*lines,))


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
