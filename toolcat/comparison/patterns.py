"""Short texts that may match a pattern. They are only guesses, which a validator checks."""

import re
import string
import warnings
from itertools import product
from re import _parser  # type: ignore[attr-defined]  # The standard library has no public parser.
from typing import Any

_ALPHABET = "a0A" + string.ascii_letters + string.digits + "-_. " + string.punctuation + "é\n"
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w", "NOT_WORD": r"\W"}
_LONGEST_REPEAT = 300


def texts_like(pattern: str) -> list[str]:
    pattern = (
        re.sub(r"\\p\{\w+\}", "a", pattern).replace("(?<", "(?P<").replace("(?P<=", "(?<=").replace("(?P<!", "(?<!")
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = _parser.parse(pattern)
    except (re.error, RecursionError, OverflowError):
        return []
    styles = product((0, 1, 2, 8, _LONGEST_REPEAT), (0, 1, -1))
    return list(dict.fromkeys(_text(parsed, extra, choice) for extra, choice in styles))


def _text(items: Any, extra: int, choice: int) -> str:
    """Each repeat goes `extra` beyond its least, and `choice` picks among branches and characters."""
    return "".join(_item(str(operation), value, extra, choice) for operation, value in items)


def _item(operation: str, value: Any, extra: int, choice: int) -> str:
    match operation:
        case "LITERAL":
            return chr(value)
        case "ANY" | "NOT_LITERAL":
            return "b" if value == ord("a") else "a"
        case "IN":
            return _member(value, choice)
        case "BRANCH":
            return _text(value[1][min(choice, len(value[1]) - 1)], extra, choice)
        case "SUBPATTERN":
            return _text(value[-1], extra, choice)
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, inner = value
            once = _text(inner, min(extra, 1), choice)
            return once * min(least + extra, most, _LONGEST_REPEAT * 10 // max(len(once), 1))
    return ""


def _member(items: list[tuple[Any, Any]], choice: int) -> str:
    """A character of a class: one from each of its parts, as `choice` says."""
    members: list[str] = []
    for operation, value in items:
        match str(operation):
            case "LITERAL":
                members.append(chr(value))
            case "RANGE":
                members += [chr(point) for point in (*range(value[0], min(value[1], value[0] + 128)), value[1])]
            case "CATEGORY":
                members += re.findall(_CATEGORIES[str(value).removeprefix("CATEGORY_")], _ALPHABET, re.ASCII)
    if str(items[0][0]) == "NEGATE":
        members = [character for character in _ALPHABET if character not in members]
    if not members:
        return ""
    index = choice * len(members) // 2 if choice > 0 else choice
    return members[index]
