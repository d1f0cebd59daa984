"""YAML that a person would want to maintain, and that reads the same under YAML 1.1 and 1.2."""

import re
from collections.abc import Iterator

import yaml
from yaml import events
from yaml.resolver import Resolver

from toolcat.source.cuts import is_lead_in
from toolcat.util.data import Json, JsonObject, compact

_WIDTH, _LONGEST_FLOW = 100, 70
_NEEDS_ESCAPES = re.compile("[\r\x85\u2028\u2029\ufeff]|\n\n\\Z|\\A\\s*\\Z")
_LIKE_A_VALUE = re.compile(r"[-+]?\.?[0-9][0-9a-fA-Fox.+_-]*|[-+.]{1,2}_[0-9eE_+-]*|[-+]?\.(?i:inf|nan)|[yYnN]")
# libyaml escapes every character beyond U+FFFF, so each goes through it as a private-use character.
_STAND_IN = "\ue000"
_STOOD_IN_FOR = re.compile("[\ue000\U00010000-\U0010ffff]")
_RESOLVER = Resolver()


def section(name: str, entries: JsonObject) -> str:
    """A top-level key, with a blank line between its entries."""
    blocks = [to_yaml({name: {key: value}}, spread=2).partition("\n")[2] for key, value in entries.items()]
    return f"{name}:\n" + "\n".join(blocks)


def to_yaml(value: Json, *, spread: int = 0) -> str:
    """The first `spread` levels below the top are never written on one line."""
    start = (events.StreamStartEvent(), events.DocumentStartEvent())
    end = (events.DocumentEndEvent(), events.StreamEndEvent())
    body = list(_events(value, spread))
    characters: list[str] = []
    for event in body:
        if isinstance(event, events.ScalarEvent) and not event.value.isascii():
            characters += _STOOD_IN_FOR.findall(event.value)
            event.value = _STOOD_IN_FOR.sub(_STAND_IN, event.value)
    text: str = yaml.emit([*start, *body, *end], Dumper=yaml.CDumper, width=_WIDTH, allow_unicode=True)
    originals = iter(characters)
    return re.sub(_STAND_IN, lambda _: next(originals), text)


def _events(value: Json, spread: int) -> Iterator[events.Event]:
    if type(value) is dict:
        # After a comma, such a key reads like the rest of a sentence, and `check` reports a cut.
        has_prose_key = any(" " in key or is_lead_in(key) for key in value)
        is_inline = spread < 0 and _fits_a_line(list(value.values()), value) and not has_prose_key
        yield events.MappingStartEvent(None, None, True, flow_style=is_inline)
        for key, item in value.items():
            yield _text(key, is_key=True)
            yield from _events(item, spread - 1)
        yield events.MappingEndEvent()
    elif type(value) is list:
        yield events.SequenceStartEvent(None, None, True, flow_style=_fits_a_line(value, value))
        for item in value:
            yield from _events(item, spread - 1)
        yield events.SequenceEndEvent()
    elif type(value) is str:
        yield _text(value)
    else:
        number = re.sub(r"\A(-?\d+)e", r"\1.0e", repr(value)) if type(value) is float else compact(value)
        yield events.ScalarEvent(None, None, (True, False), number)


def _fits_a_line(items: list[Json], whole: Json) -> bool:
    is_flat = all(type(item) not in (dict, list) and "\n" not in str(item) for item in items)
    return is_flat and len(compact(whole)) <= _LONGEST_FLOW


def _text(text: str, *, is_key: bool = False) -> events.ScalarEvent:
    style = None
    if _NEEDS_ESCAPES.search(text) or _LIKE_A_VALUE.fullmatch(text) or _is_typed(text):
        style = '"'
    elif "\n" in text and not is_key:
        style = "|"
    elif len(text) > _WIDTH and " " in text and not is_key:
        style = ">"
    return events.ScalarEvent(None, None, (True, True), text, style=style)


def _is_typed(text: str) -> bool:
    return not str(_RESOLVER.resolve(yaml.ScalarNode, text, (True, False))).endswith(":str")
