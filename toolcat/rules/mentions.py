"""The names in a description that its wording shows to be meant for tools or arguments."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.catalog.words import READING_VERBS, WRITING_VERBS
from toolcat.schema.survey import Survey
from toolcat.util.data import KeyPath

# What the words around a name make it, from the surest on. `either`, `cued` and `bare` may be a value or a field.
Role: TypeAlias = Literal["tool", "argument", "either", "cued", "bare"]
_ROLES: tuple[Role, ...] = ("tool", "argument", "either", "cued", "bare")

_NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
_QUOTED = rf"[`'\"]({_NAME})[`'\"]"
# A name with what opens and what follows it. A path or a dotted name is none.
_WORD = rf"[(\[*]*([`'\"]*)({_NAME})(?![\w/-]|\.\w)(?:\(\))?(.?)"
_SNAKE_CASE, _CAMEL_CASE = r"[a-z][a-z0-9]*_[a-z0-9_-]*[a-z0-9]", r"[a-z]+(?:[A-Z][a-z0-9]+)+"
_NOUNS: dict[str, Role] = {"tool": "tool", "parameter": "argument", "argument": "argument"}
_AFTER_VERBS: dict[str, Role] = {
    **dict.fromkeys(("call", "calling", "invoke", "invoking", "prefer", "run", "try", "trying"), "tool"),
    **dict.fromkeys(("set", "setting"), "argument"),
    **dict.fromkeys(("use", "using", "pass", "passing", "provide", "specify", "supply"), "either"),
}
_CUES = frozenset({"use", "using", "see", "run", "try", "via"})
_DENIALS = frozenset({"no", "not", "don't", "never"})
_TOOL_PREFIXES = ("get_", "list_", "lookup_", "fetch_", "verify_", "validate_")
# What follows a name that is a part of some result or of another system, or that is said not to work.
_ELSEWHERE = (
    r"(?:value|field|property|key|header|from|returned|of|env|var|column|table|as\b"
    r"|(?:in|to) (?:the|its|each) (?:re|URL|link|env)|is (?:not|no longer|ignored)|was removed)"
)
_ARGUMENT_LIST = r"(?m)^[ \t]*(?:Args|Arguments|Parameters):[ \t]*\n((?:[ \t]*\S.*\n?)+)"
_LIST_ITEM = r"([ \t]*(?:[-*] +)?)`?(\w+)`?(?: \(.*?\))?:"
# A framework supplies these, so a docstring lists them and a schema does not. The rest are values.
_NEVER_ARGUMENTS = frozenset(
    {"ctx", "context", "tool_context", "run_context", "self", "args", "kwargs", "true", "false", "null", "none"}
)
_VERBS = READING_VERBS | WRITING_VERBS


class Mention(Struct, frozen=True):
    name: str
    role: Role


class _Word(Struct, frozen=True):
    name: str
    quote: str  # The mark that encloses it, if any.
    is_snake_case: bool


def mentions_in(text: str) -> tuple[Mention, ...]:
    """A name that is met in several roles has the surest of them. Most texts have none, and this is on every path."""
    if "_" in text or "`" in text or " tool" in text or " parameter" in text or " argument" in text or "s:" in text:
        return _mentions_in(text)
    return ()


@lru_cache(maxsize=1 << 16)
def _mentions_in(text: str) -> tuple[Mention, ...]:
    has_list = "Args:" in text or "Arguments:" in text or "Parameters:" in text
    roles: dict[str, Role] = dict.fromkeys(_listed_arguments(text), "argument") if has_list else {}
    words = text.split()
    for index, word in enumerate(map(_word, words)):
        if word and word.name.lower() not in _NEVER_ARGUMENTS and (role := _role(word, words, index)):
            roles[word.name] = min(role, roles.get(word.name, role), key=_ROLES.index)
    return tuple(map(Mention, roles, roles.values()))


@lru_cache(maxsize=1 << 16)
def _word(text: str) -> _Word | None:
    """None unless it is in quotes, or is written as only a name would be."""
    if (text.isalpha() and text[1:].islower()) or not (match := re.match(_WORD, text)):
        return None
    opening, name, closing = match.groups()
    is_closed = closing == opening[:1] or closing in ("=", ":")
    quote = opening[0] if opening and is_closed else ""
    if not quote and "_" not in name.strip("_") and not re.fullmatch(_CAMEL_CASE, name):
        return None
    return _Word(name, quote, bool(re.fullmatch(_SNAKE_CASE, name)))


def _role(word: _Word, words: list[str], index: int) -> Role | None:
    before = [each.lower().lstrip("(") for each in words[max(0, index - 3) : index]]
    if before[-1:] == ["the"]:
        before.pop()
    verb, earlier = ["", "", *before][-1], ["", "", *before][-2]
    if verb in _DENIALS or earlier in _DENIALS:
        return None
    # Punctuation after the name ends what is said of it.
    after = words[index + 1 : index + 5] if words[index].rstrip("`'\"").endswith(word.name) else []
    if after and (role := _NOUNS.get(after[0].rstrip(".,;:)"))):
        is_elsewhere = role == "argument" and after[0] in _NOUNS and re.match(_ELSEWHERE, " ".join(after[1:]))
        return None if is_elsewhere else role
    role = _AFTER_VERBS.get(verb) or ("either" if word.name.startswith(_TOOL_PREFIXES) else None)
    if word.quote == "`" and role and (role == "tool" or not re.match(_ELSEWHERE, " ".join(after))):
        return role
    return _role_of_snake_case(word.name, verb, earlier) if word.is_snake_case else None


def _role_of_snake_case(name: str, verb: str, earlier: str) -> Role | None:
    if verb == "call" and earlier not in ("tool", "the", "a"):
        return "tool"
    if verb in _CUES:
        return "cued"
    # `line_items` ends `list_line_items`, and is far more likely the things than the tool.
    return "bare" if name.partition("_")[0] in _VERBS or name.rpartition("_")[2] in _VERBS else None


def descriptions_in(schema: Survey) -> list[tuple[KeyPath, str]]:
    return [(path, text) for path, node in schema.nodes if type(text := node.get("description")) is str]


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
    before_tool = [part.rpartition(" ")[2] for part in re.split(r" tool\b", text)[:-1]]
    odd = " ".join(word for word in text.split() if not is_plain_word(word))
    others = [word for word in re.findall(r"\w+(?:[.-]\w+)*", odd) if not is_plain_word(word) and not word.isdigit()]
    return tuple(dict.fromkeys([*re.findall(_QUOTED, odd), *before_tool, *others]))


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
            if item[1] == items[0][1] and item[2] not in _NEVER_ARGUMENTS:
                yield item[2]
