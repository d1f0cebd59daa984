"""The names that a list of tools defines, and the mentions that lead to none of them."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Literal

from msgspec import Struct

from toolcat.rules.mentions import Mention, is_plain_word, mentions_in, named_in
from toolcat.schema.survey import Survey
from toolcat.util.data import Json
from toolcat.util.wording import closest

_LIKE_A_FIELD = r"^(?:has|is|next|total|last)(?:_|[A-Z])|(?:_at|At|_id|Id|_url|Url)$"
_NAMING_KEYWORDS = frozenset({"properties", "enum", "const", "default", "examples"})
_NEAR_MISS = 0.8
_MOST_COMPARED = 200


class Missing(Struct, frozen=True):
    name: str
    kind: Literal["tool", "argument", "tool or argument"]
    meant: str | None


class Vocabulary:
    """The names that one list of tools defines."""

    def __init__(self, schemas: Mapping[str, list[Survey]], others: Collection[str]) -> None:
        """`schemas` holds each tool's argument and result schema. `others` are groups and built-in tools."""
        self._schemas, self._others = schemas, others

    def missing(self, tool: str, text: str, *, is_of_argument: bool) -> Iterator[Missing]:
        """The names in one of a tool's descriptions that lead nowhere."""
        for mention in mentions_in(text):
            name = mention.name
            if name in self._schemas or name in self._others:
                continue
            if mention.role in ("cued", "bare") and not self._ended_by(name):
                continue
            # "Pass `job_id` to `get_job`" is about that tool's arguments.
            if any(name in self._names_of(each) for each in (tool, *named_in(text, self._schemas))):
                continue
            if missing := self._judge(mention, tool, is_of_argument):
                yield missing

    def defines(self, tool: str, name: str) -> bool:
        return name in self._names_of(tool)

    def _judge(self, mention: Mention, tool: str, is_of_argument: bool) -> Missing | None:
        name = mention.name
        if mention.role == "argument":
            # An argument's description may speak of what its value holds, such as the settings in a free-form object.
            meant = closest(name, self._names_of(tool), _NEAR_MISS)
            return Missing(name, "argument", meant) if meant or not is_of_argument else None
        if mention.role != "tool" and (re.search(_LIKE_A_FIELD, name) or name in self._all_names):
            return None
        if meant := self._meant_tool(name):
            return Missing(name, "tool", meant)
        if is_plain_word(name):  # It is as likely a command or a value.
            return None
        if mention.role == "tool":
            return Missing(name, "tool", None)
        meant = closest(name, self._names_of(tool), _NEAR_MISS)
        return Missing(name, "tool or argument", meant) if meant or not is_of_argument else None

    def _meant_tool(self, name: str) -> str | None:
        if is_plain_word(name):
            return None
        return self._ended_by(name) or self._by_letters.get(_letters(name)) or self._near_tool(name)

    def _ended_by(self, name: str) -> str | None:
        """A description often keeps a name from before its tool got a prefix."""
        if "_" not in name:
            return None
        candidates = self._by_last_word.get(name.rpartition("_")[2], ())
        endings = (f"_{name}", f"-{name}", f".{name}")
        return min((tool for tool in candidates if tool.endswith(endings)), key=len, default=None)

    def _near_tool(self, name: str) -> str | None:
        """Comparing with every tool would be quadratic, so only those that start or end alike are tried."""
        starts, ends = self._by_start.get(name[:4], []), self._by_end.get(name[-4:], [])
        alike = [tool for tool in (*starts, *ends) if abs(len(tool) - len(name)) <= len(name) // 4]
        return closest(name, alike[:_MOST_COMPARED], 0.9) if alike else None

    def _names_of(self, tool: str) -> set[str]:
        return set().union(*map(names_in, self._schemas[tool]))

    def _tools_by(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        tools: dict[str, list[str]] = {}
        for tool in sorted(self._schemas):
            tools.setdefault(key(tool), []).append(tool)
        return tools

    @cached_property
    def _all_names(self) -> set[str]:
        return set().union(*map(names_in, chain.from_iterable(self._schemas.values())))

    @cached_property
    def _by_last_word(self) -> dict[str, list[str]]:
        return self._tools_by(lambda tool: tool.rpartition("_")[2])

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        return self._tools_by(lambda tool: tool[:4])

    @cached_property
    def _by_end(self) -> dict[str, list[str]]:
        return self._tools_by(lambda tool: tool[-4:])

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {_letters(tool): tool for tool in self._schemas}


def _letters(name: str) -> str:
    return name.replace("_", "").replace("-", "").replace(".", "").lower()


def names_in(schema: Survey) -> set[str]:
    """Its properties, and the values that it lists or shows."""
    if names_in not in schema.derived:
        values: list[Json] = []
        for _, node in schema.nodes:
            if _NAMING_KEYWORDS.isdisjoint(node):
                continue
            for keyword in _NAMING_KEYWORDS.intersection(node):
                value = node[keyword]
                values += value if type(value) is list or (keyword == "properties" and type(value) is dict) else [value]
        schema.derived[names_in] = {value for value in values if type(value) is str}
    names: set[str] = schema.derived[names_in]
    return names
