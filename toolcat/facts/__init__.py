"""Provider facts. They are data, in the YAML files beside this one."""

from functools import cache
from pathlib import Path
from typing import TypeAlias

from toolcat.findings import Severity
from toolcat.source.yaml_reader import parse_yaml
from toolcat.util.data import JsonObject

# The largest value that passes, at each level.
Limit: TypeAlias = dict[Severity, int]


@cache
def table(name: str) -> JsonObject:
    text = Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8")
    data: JsonObject = parse_yaml(name, text).data
    return data


def exceeded(limit: Limit | None, value: int) -> tuple[Severity, int] | None:
    """The gravest level whose bound the value is over, with that bound."""
    passed = [(bound, level) for level, bound in (limit or {}).items() if value > bound]
    return max(passed)[::-1] if passed else None
