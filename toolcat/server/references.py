"""What the cursor is on, and what that names."""

from contextlib import suppress

import yaml
from msgspec import Struct
from yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, MappingStartEvent, ScalarEvent

from toolcat.catalog.model import Catalog
from toolcat.schema.refs import target_of
from toolcat.source.document import MAX_NESTING, Position
from toolcat.source.yaml_events import events
from toolcat.util.data import KeyPath, has


class Scalar(Struct, frozen=True):
    path: KeyPath  # A key has the path of its value.
    is_key: bool
    text: str
    start: int
    end: int


class _Collection(Struct):
    path: KeyPath
    is_mapping: bool
    nodes: int = 0
    key: str = ""

    def take(self, text: str) -> tuple[KeyPath, bool]:
        """The path of its next node, and whether that is a key."""
        index, self.nodes = self.nodes, self.nodes + 1
        if not self.is_mapping:
            return (*self.path, index), False
        is_key = index % 2 == 0
        if is_key:
            self.key = text
        return self.path if self.key == "<<" else (*self.path, self.key), is_key


def scalar_at(text: str, offset: int) -> Scalar | None:
    """The text need be valid only that far."""
    stack: list[_Collection] = []
    with suppress(yaml.YAMLError, UnicodeError):
        for event in events(text):
            if event.start_mark.index > offset or len(stack) > MAX_NESTING:
                break
            if isinstance(event, CollectionEndEvent):
                stack.pop()
            if not isinstance(event, ScalarEvent | AliasEvent | CollectionStartEvent):
                continue
            value = event.value if isinstance(event, ScalarEvent) else ""
            path, is_key = stack[-1].take(value) if stack else ((), False)
            if isinstance(event, CollectionStartEvent):
                stack.append(_Collection(path, isinstance(event, MappingStartEvent)))
            elif value and event.start_mark and event.end_mark and offset <= event.end_mark.index:
                return Scalar(path, is_key, value, event.start_mark.index, event.end_mark.index)
    return None


def named_by(scalar: Scalar, catalog: Catalog) -> KeyPath | None:
    """The path of the tool, group, target, source or schema that it names, if the catalog has that."""
    if scalar.path[-1:] == ("$ref",):
        return target_of(catalog.written, _schema_around(scalar.path), scalar.text) if not scalar.is_key else None
    section = _section_of_key(scalar.path) if scalar.is_key else _section_of_value(scalar.path)
    return (section, scalar.text) if section and has(catalog.written[section], scalar.text) else None


def _section_of_key(path: KeyPath) -> str | None:
    match path:
        case ("tools", _):
            return "tools"
        case ("tools", _, "overrides", _):
            return "targets"
    return None


def _section_of_value(path: KeyPath) -> str | None:
    match path:
        case ("tools", tool, "overrides", _, *rest):
            return _section_of_value(("tools", tool, *rest))
        case ("groups", _, "tools", int()) | ("targets", _, "exclude", int()) | ("targets", _, "tool_choice", "tool"):
            return "tools"
        case ("tools", _, "invalidates", int()) | ("tools", _, "invalidates", int(), "tool"):
            return "tools"
        case ("targets", _, "groups", int()):
            return "groups"
        case ("tools", _, "from"):
            return "sources"
    return None


def _schema_around(path: KeyPath) -> KeyPath:
    """The root of the schema in which a local reference points."""
    match path:
        case ("tools", _, "overrides", *_):
            return path[:5]
        case ("tools", name, "arguments", *_):
            return ("tools", name, "parameters")
        case ("tools", *_):
            return path[:3]
    return path[:2]


def definitions(path: KeyPath, catalog: Catalog) -> list[Position]:
    """A source's tool is defined in its lock, and also by any `from` entry."""
    origin = catalog.origin_at(path)
    if not origin or len(path) > 2:
        return [catalog.position(path)]
    homes = [origin.overlay_home, catalog.locks.get(origin.source)]
    return [home.position(path) for home in homes if home]
