"""A change to a catalog or a request, and the ways to trim one tool."""

import re
from collections.abc import Iterator

from msgspec import Struct

from toolcat.schema.walk import walk
from toolcat.util.data import Json, KeyPath, as_list, as_object, as_text, dig, has, without
from toolcat.util.wording import code

_LONG_ENUM = 20
_PARAGRAPH_END = r"\n\s*\n"
_SENTENCE_END = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[^a-z\s])|(?<=[\u3002\uff01\uff1f])"


class Change(Struct, frozen=True):
    description: str
    edits: tuple[tuple[KeyPath, Json], ...]  # Each location, and its new value. None removes a key.

    def applied_to(self, data: Json) -> Json:
        for path, value in self.edits:
            data = edited(data, path, value)
        return data


def edited(data: Json, path: KeyPath, value: Json) -> Json:
    """A copy that shares all that is not on the path. An index just past a list's end appends."""
    step, rest = path[0], path[1:]
    if rest:
        value = edited(data[step] if has(data, step) else {}, rest, value)
    if isinstance(step, int):
        return [*data[:step], value, *data[step + 1 :]]
    return without(data, step) if value is None else {**data, step: value}


def trims(data: Json, name: str, description: KeyPath, schema: KeyPath, examples: KeyPath) -> Iterator[Change]:
    """Ways to shorten a tool, given where its parts are written in `data`."""
    tool, text = code(name), as_text(dig(data, *description))
    for unit, end in (("paragraph", _PARAGRAPH_END), ("sentence", _SENTENCE_END)):
        if shorter := _start_of(text, end):
            yield Change(f"cut the description of {tool} to its first {unit}", ((description, shorter),))
            break

    nodes = walk(as_object(dig(data, *schema)), schema)
    starts = {path: _start_of(as_text(node.get("description")), _SENTENCE_END) for path, node in nodes}
    if cuts := tuple(((*path, "description"), shorter) for path, shorter in starts.items() if shorter):
        yield Change(f"cut each argument description of {tool} to its first sentence", cuts)

    path, node = max(nodes, key=lambda found: len(as_list(found[1].get("enum"))), default=((), {}))
    if (size := len(as_list(node.get("enum")))) > _LONG_ENUM:
        removal = ((*path, "enum"), None)
        yield Change(f"remove the {size:,}-value enum of {tool}, and check the value in its handler", (removal,))

    if len(given := as_list(dig(data, *examples))) > 1:
        yield Change(f"keep only the first example of {tool}", ((examples, given[:1]),))


def _start_of(text: str, end: str) -> str | None:
    """The text up to the first `end`, if more follows."""
    first, *rest = re.split(end, text.strip(), maxsplit=1)
    return first if any(rest) else None
