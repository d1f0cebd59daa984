"""Patterns as JavaScript reads them with the `u` flag, which forbids much that other engines let pass."""

import re
from collections.abc import Iterator
from functools import lru_cache

_ESCAPE = (
    r"\\u[dD][89abAB][0-9A-Fa-f]{2}\\u[dD][c-fC-F][0-9A-Fa-f]{2}|\\(?:[pP]\{[\w=]*\}|[pP][CLMNPSZ]|[ux]\{[0-9A-Fa-f]+\}"
    r"|u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|c[A-Za-z]|k<[\w$]+>|\d+|.)"
)
_REPEAT = r"(?:[*+?]|\{\d+(?:,\d*)?\})\??"
_TOKEN = rf"(?sa){_ESCAPE}|\[(?:\\.|[^\\\]])*\]|\(\?(?:[:=!]|<[=!]|P?<(?u:(?:[^\W\d]|\$)[\w$]*)>)|{_REPEAT}|."
_CLASS_TOKEN = rf"(?sa){_ESCAPE}|."
_SYNTAX = frozenset("^$\\.*+?()[]{}|/")
_CONTROLS = {"f": 12, "n": 10, "r": 13, "t": 9, "v": 11, "0": 0}
_SETS = frozenset("dDsSwW")
_LOOKAROUND = ("(?=", "(?!", "(?<=", "(?<!")
_ANCHORS = {r"\A": "^", r"\z": "$"}
_LAST_CHARACTER = 0x10FFFF
# What `\p{...}` takes without `Script=` or the like: general categories, and binary properties.
_PROPERTY = (
    r"(?:General_Category|gc|Script|sc|Script_Extensions|scx)=\w+"
    r"|L[Cultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cfson]?|cntrl|digit|punct|space"
    r"|(?:\w+_)?(?:Letter|Mark|Number|Punctuation|Symbol|Separator)|Other|Control|Format|Surrogate|Private_Use"
    r"|Any|ASCII|(?:Una|A)ssigned|Alpha(?:betic)?|(?:Lower|Upper)(?:case)?|Cased|Dash|Diacritic|Extender|Ideographic"
    r"|Emoji|Math|Radical|Deprecated|A?Hex|X?ID[SC]|ExtPict|E(?:Base|Comp|Mod|Pres)|Ideo|RI|WSpace"
    r"|(?:ASCII|Bidi|Case|Changes|Default|Emoji|Extended|Grapheme|Hex|X?IDS?|Join|Logical|Noncharacter|Pattern"
    r"|Regional|Sentence|Soft|Unified|Variation|White)_\w+"
)


@lru_cache(maxsize=1024)
def compiles_in_javascript(pattern: str) -> bool:
    tokens = re.findall(_TOKEN, pattern)
    groups = [token for token in tokens if token == "(" or (token.startswith("(?<") and token not in _LOOKAROUND)]
    names = [group[3:-1] for group in groups if group != "("]
    references = {*(f"\\{number + 1}" for number in range(len(groups))), *(f"\\k<{name}>" for name in names)}
    is_each_valid = all(token in references or _is_valid(token) for token in tokens)
    return is_each_valid and len(set(names)) == len(names) and _is_well_formed(tokens)


def _is_valid(token: str) -> bool:
    if token[0] == "\\":
        return token in (r"\b", r"\B") or _is_set(token) or _character(token) is not None
    if token[0] == "[":
        return len(token) > 1 and _is_valid_class(token[1:-1].removeprefix("^"))
    if bounds := re.fullmatch(r"\{(\d+),(\d+)\}\??", token):
        return float(bounds[1]) <= float(bounds[2])
    return token not in ("{", "}", "]") and not token.startswith("(?P")


def _is_well_formed(tokens: list[str]) -> bool:
    """Whether each group closes, and each quantifier follows something that can repeat."""
    opened, can_repeat = [], False
    for token in tokens:
        if token[0] == "(":
            opened.append(token)
            can_repeat = False
        elif token == ")":
            if not opened:
                return False
            can_repeat = opened.pop() not in _LOOKAROUND
        elif token[0] in "*+?{":
            if not can_repeat:
                return False
            can_repeat = False
        else:
            can_repeat = token not in ("^", "$", "|", r"\b", r"\B")
    return not opened


def _is_set(token: str) -> bool:
    if token.startswith((r"\p{", r"\P{")):
        return bool(re.fullmatch(_PROPERTY, token[3:-1]))
    return token[0] == "\\" and token[1:] in _SETS


def _character(token: str) -> int | None:
    """The code point that a token stands for, if it is one character or a valid escape for one."""
    if token[0] != "\\":
        return ord(token)
    rest = token[1:]
    if rest in _SYNTAX:
        return ord(rest)
    if len(rest) < 2 or rest.startswith("x{"):
        return _CONTROLS.get(rest)
    if rest[0] == "c":
        return ord(rest[1]) % 32
    if "\\" in rest:  # A surrogate pair.
        return ord(bytes.fromhex(token.replace("\\u", "")).decode("utf-16-be"))
    if rest[0] in "ux" and (point := int(rest[1:].strip("{}"), 16)) <= _LAST_CHARACTER:
        return point
    return None


def _class_items(body: str) -> Iterator[list[str]]:
    """Each is one token, or the two ends of a range."""
    tokens, index = re.findall(_CLASS_TOKEN, body), 0
    while index < len(tokens):
        is_range = index + 2 < len(tokens) and tokens[index + 1] == "-"
        yield [tokens[index], tokens[index + 2]] if is_range else [tokens[index]]
        index += 3 if is_range else 1


def _is_valid_class(body: str) -> bool:
    for item in _class_items(body):
        points = [{r"\-": ord("-"), r"\b": 8}.get(token, _character(token)) for token in item]
        known = [point for point in points if point is not None]
        is_set = len(item) == 1 and _is_set(item[0])
        if not is_set and (len(known) < len(points) or known[0] > known[-1]):
            return False
    return True


@lru_cache(maxsize=1024)
def for_javascript(pattern: str) -> str:
    """The pattern as JavaScript compiles it with the same meaning, or unchanged if there is no such spelling."""
    if compiles_in_javascript(pattern):
        return pattern
    tokens = re.findall(_TOKEN, pattern)
    if _is_ambiguous(pattern, tokens):
        return pattern
    respelt = "".join(map(_respelt, tokens))
    return respelt if compiles_in_javascript(respelt) else pattern


def _is_ambiguous(pattern: str, tokens: list[str]) -> bool:
    """Whether engines disagree on its brackets, as in `[[:alpha:]]`, `[]a]` and `a{,3}`, or it has flags."""
    classes = [token[1:-1].removeprefix("^") for token in tokens if token[0] == "["]
    may_nest = any(not body or "[" in re.findall(_CLASS_TOKEN, body) for body in classes)
    has_flags = any(tokens[index : index + 2] == ["(", "?"] for index in range(len(tokens)))
    return (may_nest and "]" in tokens) or has_flags or bool(re.search(r"(?<!\\)\{,\d*\}|\\[bB]\{", pattern))


def _respelt(token: str) -> str:
    if token in ("{", "}", "]"):
        return f"\\{token}"
    if token.startswith("(?P"):  # Python's `re`, which some clients use, lacks JavaScript's way to name a group.
        return "("
    if token[0] == "[" and len(token) > 1:
        start = "[^" if token.startswith("[^") else "["
        items = list(map(_respelt_item, _class_items(token[len(start) : -1])))
        items[1:-1] = [r"\-" if item == "-" else item for item in items[1:-1]]
        return f"{start}{''.join(items)}]"
    return _ANCHORS.get(token) or _respelt_escape(token)


def _respelt_item(item: list[str]) -> str:
    # Doubled, `&` and `~` are operators in other engines' classes.
    exact = {r"\-": r"\-", r"\&": r"\x26", r"\~": r"\x7e"}
    ends = [exact.get(token) or _respelt_escape(token) for token in item]
    return (r"\-" if any(map(_is_set, ends)) else "-").join(ends)


def _respelt_escape(token: str) -> str:
    if len(token) == 2 and token[0] == "\\" and token[1] not in _SYNTAX:
        is_letter = token[1].isascii() and token[1].isalnum()
        return token if is_letter else token[1]
    if re.fullmatch(r"\\[pP][A-Z]", token):
        return f"{token[:2]}{{{token[2]}}}"
    if re.fullmatch(r"\\x\{\w{1,4}\}", token):
        return f"\\u{token[3:-1]:0>4}"
    return token
