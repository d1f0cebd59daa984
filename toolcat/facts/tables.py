"""Reading the YAML files."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from toolcat.source.yaml_reader import parse_yaml
from toolcat.util.data import Json, JsonObject

T = TypeVar("T")


class FactError(Exception):
    """A fact is misspelt or of the wrong type. That is a bug in toolcat, and never the user's."""


@cache
def table(name: str) -> JsonObject:
    text = Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8")
    document = parse_yaml(name, text)
    for key, _, _ in document.repeats:
        raise FactError(f"{name}.yaml: `{key}` stands twice in one mapping")
    data: JsonObject = document.data
    return data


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
