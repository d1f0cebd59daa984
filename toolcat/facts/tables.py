"""Reading the YAML files. Each has a parsed copy in `parsed.json`, which is used only while the file is unchanged."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import msgspec

from toolcat.source.yaml_reader import parse_yaml
from toolcat.util.data import Json, JsonObject, as_object, compact

T = TypeVar("T")


class FactError(Exception):
    """A fact is misspelt or of the wrong type. That is a bug in toolcat, and never the user's."""


@cache
def table(name: str) -> JsonObject:
    return as_object(_stored()[name]["data"]) if _is_stored(name) else _parsed(name, _text(name))


@cache
def needs_checking() -> bool:
    """Whether a file was edited. The tests check the facts that the parsed copy holds, so a run need not."""
    return not all(map(_is_stored, _stored()))


def parsed_form() -> str:
    """For `parsed.json`, which `make docs` writes. Parsing the YAML would be a fifteenth of a small check."""
    lines = []
    for path in sorted(Path(__file__).parent.glob("*.yaml")):
        text = _text(path.stem)
        lines.append(
            f"{compact(path.stem)}:{compact({'crc32': crc32(text.encode()), 'data': _parsed(path.stem, text)})}"
        )
    return "{\n" + ",\n".join(lines) + "\n}\n"


@cache
def _is_stored(name: str) -> bool:
    return bool(_stored().get(name, {}).get("crc32") == crc32(_text(name).encode()))


@cache
def _stored() -> JsonObject:
    return as_object(msgspec.json.decode(Path(__file__).with_name("parsed.json").read_bytes()))


def _text(name: str) -> str:
    return Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8")


def _parsed(name: str, text: str) -> JsonObject:
    document = parse_yaml(name, text)
    for key, _, _ in document.repeats:
        raise FactError(f"{name}.yaml: `{key}` stands twice in one mapping")
    return as_object(document.data)


def typed(value: Json, kind: type[T], where: str) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise FactError(f"{where}: {error}") from None


def require_date(text: str | None, where: str) -> None:
    if text is not None and not re.fullmatch(r"\d{4}-\d\d(-\d\d)?", text):
        raise FactError(f"{where}: `{text}` is no date")


def require_pattern(pattern: str, where: str) -> None:
    try:
        re.compile(pattern)
    except re.error as error:
        raise FactError(f"{where}: `{pattern}` is no pattern: {error}") from None


def require(name: str | None, known: Collection[str], where: str) -> None:
    """For a fact that names something else."""
    if name is not None and name not in known:
        raise FactError(f"{where}: `{name}` is not known")
