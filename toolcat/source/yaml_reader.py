"""YAML 1.2 to JSON values, built straight from the C parser's events."""

import math
import re
from typing import Any

import yaml
from msgspec import Struct
from yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
)

from toolcat.source.document import MAX_NESTING, Document, Unreadable, read_document, too_deep
from toolcat.source.yaml_events import events, refuse_cut_anchor, refuse_question_marks
from toolcat.util.data import Json, KeyPath
from toolcat.util.wording import code

MAX_ALIASED_VALUES = 1_000_000
_CHARACTERS_PER_VALUE = 50
_MAX_DIGITS = 300

_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER_STARTS = frozenset("0123456789+-.")
_TYPED_STARTS = _NUMBER_STARTS.union(text[:1] for text in _CONSTANTS)
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)
_CORE_TAG = "tag:yaml.org,2002:"
_TAGGED_TYPES = {"int": (int,), "float": (int, float), "bool": (bool,), "null": (type(None),)}
_MERGE = object()  # The `<<` key, told apart from a quoted "<<".


def read_yaml(name: str, content: bytes) -> Document:
    return read_document(name, content, parse_yaml)


def parse_yaml(name: str, text: str) -> Document:
    try:
        refuse_question_marks(text)
        builder = _Builder(text)
        data = builder.build()
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text) from None
    except yaml.reader.ReaderError as error:
        offset = text.index(chr(error.character))
        raise Unreadable(
            f"YAML does not allow the character U+{error.character:04X}",
            offset,
            "remove it, or escape it inside double quotes; save the file as UTF-8",
        ) from None
    return Document(name, text, data, builder.layout, repeats=tuple(builder.repeats), has_odd_keys=builder.has_odd_keys)


def plain_scalar(text: str, offset: int = 0) -> Json:
    """What unquoted text means under the YAML 1.2 core schema."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0] not in _NUMBER_STARTS or not (number := _NUMBER.fullmatch(text)):
        return text
    if len(text) <= _MAX_DIGITS:
        if number["decimal"] or number["based"]:
            return int(text, 10 if number["decimal"] else 0)
        if number["float"] and math.isfinite(float(text)):
            return float(text)
    raise Unreadable(f"JSON has no number {code(text)}", offset, "use a finite number, or quote it as text")


class _Layout(Struct, gc=False):
    """Where each key or item of a container starts, and the same for the containers in it."""

    offsets: dict[Any, int] = {}
    children: dict[Any, "_Layout"] = {}

    def __call__(self, path: KeyPath, _offset: int) -> dict[Any, int]:
        layout = self
        for step in path:
            layout = layout.children[step]
        return layout.offsets


class _Builder:
    """One pass that makes the values and notes where each key and item starts."""

    def __init__(self, text: str) -> None:
        self.layout = _Layout()
        self.repeats: list[tuple[str, int, int]] = []
        self.has_odd_keys = False
        self._text = text
        self._events = events(text)
        self._anchors: dict[str, tuple[Json, _Layout | None]] = {}
        self._sizes: dict[int, tuple[int, int, Json]] = {}
        self._aliased = 0

    def build(self) -> Json:
        """The one document that is not empty."""
        documents: list[tuple[Json, _Layout | None, int]] = []
        for event in self._events:
            if type(event) is not DocumentStartEvent:
                continue
            if len(documents) > 1:
                break
            root = next(self._events)
            value, layout = self._value(root, 0)
            if value is not None:
                documents.append((value, layout, root.start_mark.index))
        if not documents:
            return None
        if len(documents) > 1:
            _, _, offset = documents[1]
            message = "the file holds more than one YAML document"
            raise Unreadable(message, offset, "merge them, or give each a file of its own")
        value, layout, _ = documents[0]
        self.layout = layout or self.layout
        return value

    def _value(self, event: Any, depth: int) -> tuple[Json, _Layout | None]:
        """The value that starts with the event, inside `depth` containers."""
        kind = type(event)
        if kind is ScalarEvent:
            value, layout = event.value, None
            if event.tag or (value[:1] in _TYPED_STARTS and not event.style):
                self.has_odd_keys |= not value
                value = _tagged(event) if event.tag else plain_scalar(value, event.start_mark.index)
        elif kind is AliasEvent:
            return self._alias(event, depth)
        else:
            if event.tag or depth >= MAX_NESTING:
                _check_collection(event, depth)
            value, layout = self._mapping(depth + 1) if kind is MappingStartEvent else self._sequence(depth + 1)
        if event.anchor:
            self._define_anchor(event, value, layout)
        return value, layout

    def _sequence(self, depth: int) -> tuple[Json, _Layout]:
        items: list[Json] = []
        layout = _Layout()
        for event in self._events:
            if type(event) is SequenceEndEvent:
                break
            index = len(items)
            layout.offsets[index] = event.start_mark.index
            item, inner = self._value(event, depth)
            items.append(item)
            if inner:
                layout.children[index] = inner
        return items, layout

    def _mapping(self, depth: int) -> tuple[Json, _Layout]:
        mapping: dict[Any, Json] = {}
        layout = _Layout()
        offsets, remaining = layout.offsets, self._events
        for event in remaining:
            kind = type(event)
            # Keys are taken as written, as JSON needs: `200` and `null` are text here.
            if kind is ScalarEvent and not event.anchor:
                name = event.value
            elif kind is MappingEndEvent:
                break
            else:
                name = self._unusual_key(event, depth)
            key = _MERGE if name == "<<" and kind is ScalarEvent and not event.style else name
            if key in offsets:
                self.repeats.append((name, event.start_mark.index, offsets[key]))
            offsets[key] = event.start_mark.index
            event = next(remaining)
            kind = type(event)
            # Most values are bare text or a bare mapping, and a call for each would take a tenth of the time.
            if kind is ScalarEvent and not (event.tag or event.anchor or event.value[:1] in _TYPED_STARTS):
                mapping[key] = event.value
                continue
            if kind is MappingStartEvent and not (event.tag or event.anchor) and depth < MAX_NESTING:
                mapping[key], layout.children[key] = self._mapping(depth + 1)
                continue
            mapping[key], inner = self._value(event, depth)
            if inner:
                layout.children[key] = inner
        if _MERGE in offsets:
            mapping = _merged(mapping, layout)
        if " " in "".join(mapping):
            self.has_odd_keys = True
        return mapping, layout

    def _unusual_key(self, event: Any, depth: int) -> Json:
        """The text of a key that has an anchor or is an alias. A container is refused."""
        if type(event) is ScalarEvent:
            self._define_anchor(event, event.value, None)
            return event.value
        if type(event) is AliasEvent:
            name, _ = self._alias(event, depth)
            if type(name) is str:
                return name
        raise Unreadable("a key must be text", event.start_mark.index, "quote text that starts with `{` or `[`")

    def _define_anchor(self, event: Any, value: Json, layout: _Layout | None) -> None:
        refuse_cut_anchor(event, self._text)
        self._anchors[event.anchor] = value, layout

    def _alias(self, event: Any, depth: int) -> tuple[Json, _Layout | None]:
        offset = event.start_mark.index
        if event.anchor not in self._anchors:
            raise Unreadable(
                f"the alias {code('*' + event.anchor)} has no finished anchor above it",
                offset,
                "define the anchor earlier in this file, or quote the text; share schemas through `$ref`",
            )
        value, layout = self._anchors[event.anchor]
        size, height, _ = self._size(value)
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            message = f"aliases expand to more than {MAX_ALIASED_VALUES:,} values"
            raise Unreadable(message, offset, "share large parts through `schemas` and `$ref`")
        if depth + height > MAX_NESTING:
            raise too_deep(offset)
        return value, layout

    def _size(self, value: Json) -> tuple[int, int, Json]:
        """How many values this expands to, and how deep. The value is kept so that its id stays its own."""
        if not isinstance(value, dict | list):
            return 1 + len(str(value)) // _CHARACTERS_PER_VALUE, 0, value
        if id(value) not in self._sizes:
            parts = [*value, *value.values()] if isinstance(value, dict) else value
            sizes = [self._size(part) for part in parts]
            height = max((size[1] for size in sizes), default=0)
            self._sizes[id(value)] = 1 + sum(size[0] for size in sizes), 1 + height, value
        return self._sizes[id(value)]


def _merged(mapping: dict[Any, Json], layout: _Layout) -> dict[Any, Json]:
    """Put the merged keys where `<<` stands. Own keys win, then earlier sources."""
    own = dict(mapping)
    sources = own[_MERGE] if type(own[_MERGE]) is list else [own[_MERGE]]
    offset = layout.offsets.pop(_MERGE)
    if not all(type(source) is dict for source in sources):
        raise Unreadable("`<<` merges only mappings", offset, "give it an alias of a mapping")
    merged = layout.children.pop(_MERGE)
    layouts = list(merged.children.values()) if type(own[_MERGE]) is list else [merged]
    mapping.clear()
    for key, value in own.items():
        if key is not _MERGE:
            mapping[key] = value
            continue
        for source, inherited in zip(sources, layouts, strict=True):
            mapping |= {name: item for name, item in source.items() if name not in mapping}
            layout.offsets = inherited.offsets | layout.offsets
            layout.children = inherited.children | layout.children
    return mapping


def _tagged(event: Any) -> Json:
    if event.tag in ("!", _CORE_TAG + "str"):
        return event.value
    name = event.tag.removeprefix(_CORE_TAG)
    if name not in _TAGGED_TYPES:
        raise _unknown_tag(event)
    value = plain_scalar(event.value, event.start_mark.index)
    if type(value) not in _TAGGED_TYPES[name]:
        raise Unreadable(f"{code(event.value)} is not a `!!{name}`", event.start_mark.index, "remove the tag")
    return value


def _check_collection(event: Any, depth: int) -> None:
    if depth >= MAX_NESTING:
        raise too_deep(event.start_mark.index)
    if event.tag not in (_CORE_TAG + "map", _CORE_TAG + "seq"):
        raise _unknown_tag(event)


def _unknown_tag(event: Any) -> Unreadable:
    message = f"the tag {code(event.tag.replace(_CORE_TAG, '!!'))} has no meaning in JSON"
    return Unreadable(message, event.start_mark.index, "remove it, or quote text that starts with `!`")


def _explain(error: yaml.MarkedYAMLError, text: str) -> Unreadable:
    offset = min(error.problem_mark.index if error.problem_mark else 0, len(text.rstrip()))
    problem = f"{error.problem} {error.context or ''}".strip()
    line = text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0]
    if "\t" in line[: len(line) - len(line.lstrip())]:
        return Unreadable("a tab is used for indentation", offset, "indent with spaces")
    if line.startswith("```"):
        return Unreadable("a Markdown code fence is not YAML", offset, "remove the lines with backticks")
    if space := re.search(r"(?m)^ *(?:[\w-]+:|-)?([\u00a0\u3000])", text):
        return Unreadable("YAML does not take a no-break or wide space for a space", space.start(1), "retype it")
    if "nesting depth" in problem:
        return too_deep(offset)
    if conflict := re.search("(?m)^<<<<<<< ", text):
        return Unreadable("the file holds a merge conflict", conflict.start(), "resolve the conflict")
    if "Unicode character escape" in problem:
        return Unreadable("this escape is not a whole character", offset, "write the character itself")
    if "unknown escape" in problem or "hexdecimal" in problem:
        message = "a backslash starts an escape inside double quotes, and this is not one"
        return Unreadable(message, offset, "use single quotes, which keep every backslash")
    if "scanning an anchor" in problem or "scanning an alias" in problem:
        help = "quote text that starts with `&` or `*`; name an anchor with letters, digits, `_` and `-`"
        return Unreadable(f"bad YAML: {problem}", offset, help)
    if "mapping values are not allowed" in problem:
        return Unreadable(f"bad YAML: {problem}", offset, "quote text that holds `: `, or mend the indentation")
    if error.context_mark and ("quoted scalar" in problem or "simple key" in problem):
        offset = error.context_mark.index
    return Unreadable(f"bad YAML: {problem}", offset, "look for wrong indentation, or an open quote or bracket")
