"""The tools and arguments that a description names, and which of those do not exist."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.catalog.words import READING_VERBS, WRITING_VERBS
from toolcat.schema.survey import Survey
from toolcat.schema.walk import literals_of
from toolcat.util.data import KeyPath, as_list, as_object, as_text
from toolcat.util.wording import closest

# What the words around a name make it, if there are any. `either` and `cued` may be a value or a field instead.
Role: TypeAlias = Literal["tool", "argument", "either", "cued", "bare"]

_NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
_QUOTED = rf"[`'\"]({_NAME})[`'\"]"
_SNAKE_CASE = r"([a-z][a-z0-9]*_[a-z0-9_-]*[a-z0-9])(?![\w/-])"
_IDENTIFIER = r"(?<![\w./-])([A-Za-z][A-Za-z0-9-]*(?:_[A-Za-z0-9-]*[A-Za-z0-9])+|[a-z]+(?:[A-Z][a-z0-9]+)+)"
# These make the name a part of some result or of another system, or deny it.
_NOT_ELSEWHERE = (
    r"(?! (?:value|field|property|key|header|from|returned|of|env|var|column|table|as\b"
    r"|(?:in|to) (?:the|its|each) (?:re|URL|link|env)|is (?:not|no longer|ignored)|was removed))"
)
_NOT_DENIED = r"(?<!\bno )(?<!not )(?<!n't )(?<!ever )"
# Each with a text that must be there, since that is far quicker to look for.
_PATTERNS: tuple[tuple[str, Role, str], ...] = (
    (" tool", "tool", rf"{_NOT_DENIED}(?:{_QUOTED}|{_IDENTIFIER}) tool\b"),
    (" parameter", "argument", rf"{_NOT_DENIED}(?:{_QUOTED}|{_IDENTIFIER}) parameter\b{_NOT_ELSEWHERE}"),
    (" argument", "argument", rf"{_NOT_DENIED}(?:{_QUOTED}|{_IDENTIFIER}) argument\b{_NOT_ELSEWHERE}"),
    (" `", "tool", rf"{_NOT_DENIED}\b(?:[Cc]all|[Ii]nvok|[Pp]refer|[Rr]un|[Tt]ry)(?:e|ing)? `+({_NAME})(?:\(\))?`"),
    ("all ", "tool", rf"{_NOT_DENIED}(?<!tool )(?<!the )\b[Cc]all ([a-z]+_[a-z0-9_]+)(?= |\.(?!\w)|,)"),
    (" `", "argument", rf"{_NOT_DENIED}\b[Ss]et(?:ting)? (?:the )?`+({_NAME})(?:`+{_NOT_ELSEWHERE}(?!`)|=|: )"),
    (
        " `",
        "either",
        rf"{_NOT_DENIED}\b(?:[Uu]se|[Uu]sing|[Pp]ass|[Pp]assing|[Pp]rovide|[Ss]pecify|[Ss]upply) (?:the )?"
        rf"`+({_NAME})(?:`+{_NOT_ELSEWHERE}(?!`)|=|: )",
    ),
    ("`", "either", rf"{_NOT_DENIED}`((?:get|list|lookup|fetch|verify|validate)_[a-z0-9_]+)`{_NOT_ELSEWHERE}"),
    ("_", "cued", rf"\b(?:[Uu]se|[Uu]sing|[Ss]ee|[Rr]un|[Tt]ry|via) [`'\"]*{_SNAKE_CASE}"),
    ("_", "bare", rf"(?<![\w./-]){_SNAKE_CASE}"),
)
_ARGUMENT_LIST = r"(?m)^[ \t]*(?:Args|Arguments|Parameters):[ \t]*\n((?:[ \t]*\S.*\n?)+)"
_LIST_ITEM = r"([ \t]*(?:[-*] +)?)`?(\w+)`?(?: \(.*?\))?:"
# A framework supplies these, so a docstring lists them and a schema does not. The rest are values.
_NEVER_ARGUMENTS = frozenset(
    {"ctx", "context", "tool_context", "run_context", "self", "args", "kwargs", "true", "false", "null", "none"}
)
_LIKE_A_FIELD = r"^(?:has|is|next|total|last)(?:_|[A-Z])|(?:_at|At|_id|Id|_url|Url)$"
_VERBS = READING_VERBS | WRITING_VERBS
_NEAR_MISS = 0.8


class Mention(Struct, frozen=True):
    name: str
    role: Role


class Missing(Struct, frozen=True):
    name: str
    kind: Literal["tool", "argument", "tool or argument"]
    meant: str | None


@lru_cache(maxsize=1 << 16)
def mentions_in(text: str) -> tuple[Mention, ...]:
    """A name that is met in several roles has the first of them."""
    roles: dict[str, Role] = dict.fromkeys(_listed_arguments(text), "argument") if "s:" in text else {}
    for needed, role, pattern in _PATTERNS:
        if needed in text:
            for match in re.finditer(pattern, text):
                roles.setdefault(match[match.lastindex or 0], role)
    return tuple(Mention(name, role) for name, role in roles.items() if _may_be_meant(name, role))


def _may_be_meant(name: str, role: Role) -> bool:
    """`line_items` ends `list_line_items`, and is far more likely the things than the tool."""
    if role == "bare":
        return name.partition("_")[0] in _VERBS or name.rpartition("_")[2] in _VERBS
    return name.lower() not in _NEVER_ARGUMENTS


def descriptions_in(schema: Survey) -> Iterator[tuple[KeyPath, str]]:
    return ((path, text) for path, node in schema.nodes if type(text := node.get("description")) is str)


def mentioning_descriptions(schema: Survey) -> list[tuple[KeyPath, str]]:
    if mentions_in not in schema.derived:
        schema.derived[mentions_in] = [(path, text) for path, text in descriptions_in(schema) if mentions_in(text)]
    found: list[tuple[KeyPath, str]] = schema.derived[mentions_in]
    return found


def named_in(text: str, names: Collection[str]) -> list[str]:
    return [name for name in possible_names(text) if name in names]


@lru_cache(maxsize=1 << 16)
def possible_names(text: str) -> tuple[str, ...]:
    """A name that is also a plain word counts only in quotes, or before "tool"."""
    plain = [*re.findall(_QUOTED, text), *re.findall(rf"\b({_NAME}) tool\b", text)]
    others = [word for word in re.findall(r"\w+(?:[.-]\w+)*", text) if not is_plain_word(word) and not word.isdigit()]
    return tuple(dict.fromkeys(plain + others))


def is_plain_word(name: str) -> bool:
    return name.isalpha() and (name[1:].islower() or name.isupper() or len(name) == 1)


def _listed_arguments(text: str) -> Iterator[str]:
    """The items under a docstring's `Args:`, and not those that are nested in one."""
    for section in re.findall(_ARGUMENT_LIST, text):
        items = [match for line in section.splitlines() if (match := re.match(_LIST_ITEM, line))]
        for item in items:
            is_heading = item[2][0].isupper()
            if len(item[1]) < len(items[0][1]) or (is_heading and item[1] == items[0][1]):
                break
            if item[1] == items[0][1]:
                yield item[2]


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
            if mention.role in ("cued", "bare") and name not in self._endings:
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
        return self._endings.get(name) or self._by_letters.get(_letters(name)) or self._near_tool(name)

    def _near_tool(self, name: str) -> str | None:
        """Comparing with every tool would be quadratic, so only those that start or end alike are tried."""
        alike = [tool for tool in self._schemas if tool[:4] == name[:4] or tool[-4:] == name[-4:]]
        return closest(name, alike[:200], 0.9)

    def _names_of(self, tool: str) -> set[str]:
        return set().union(*map(names_in, self._schemas[tool]))

    @cached_property
    def _all_names(self) -> set[str]:
        return set().union(*map(self._names_of, self._schemas))

    @cached_property
    def _endings(self) -> dict[str, str]:
        """A description often keeps a name from before its tool got a prefix."""
        return {
            tool[index + 1 :]: tool
            for tool in sorted(self._schemas, key=lambda tool: (len(tool), tool), reverse=True)
            for index in _separators(tool)
        }

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {_letters(tool): tool for tool in self._schemas}


def _separators(name: str) -> Iterator[int]:
    return (match.start() for match in re.finditer(r"[_.-](?=.+_)", name))


def _letters(name: str) -> str:
    return re.sub("[_.-]", "", name).lower()


def names_in(schema: Survey) -> set[str]:
    """Its properties, and the values that it lists or shows."""
    if names_in not in schema.derived:
        found: set[str] = set()
        for _, node in schema.nodes:
            found.update(as_object(node.get("properties")))
            found.update(map(as_text, [*literals_of(node), node.get("default"), *as_list(node.get("examples"))]))
        schema.derived[names_in] = found - {""}
    names: set[str] = schema.derived[names_in]
    return names
