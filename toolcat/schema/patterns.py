"""What a regular expression uses. Patterns are read here, never run."""

import re
import warnings
from collections.abc import Iterator
from functools import lru_cache

_TOKEN = r"(?s)\\.|\(\?<?[=!]|\{\d{4,}|,\d{4,}\}|."
# The characters of each, as JavaScript has them.
_SHORTHANDS = {
    r"\d": "0-9",
    r"\w": "A-Za-z0-9_",
    r"\s": r"\x09-\x0d \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff",
}
_ESCAPES = {r"\p": "unicode-property", r"\P": "unicode-property", r"\0": "nul"} | {
    token: "shorthand-class" for shorthand in _SHORTHANDS for token in (shorthand, shorthand.upper())
}
_PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@^_`{|}~"
_OUTSIDE_CLASSES = {r"\b": "word-boundary", r"\B": "word-boundary", r"\k": "backreference"}
_EXACT_SPELLINGS = {"nested-class": r"\[", "nul": r"\x00"}


def _tokens(pattern: str) -> Iterator[tuple[str, str | None]]:
    """Each piece of a pattern, with the feature that it uses."""
    in_class = False
    for token in re.findall(_TOKEN, pattern):
        feature = "loose-escape" if _is_loose_escape(token, in_class) else _ESCAPES.get(token)
        if in_class:
            in_class = token != "]"
            feature = "nested-class" if token == "[" else feature
        elif token == "[":
            in_class = True
        elif token.startswith("(?"):
            feature = "lookaround"
        elif len(token) > 4:
            feature = "large-repeat"
        elif token[0] == "\\" and token[1:] in tuple("123456789"):
            feature = "backreference"
        else:
            feature = feature or _OUTSIDE_CLASSES.get(token)
        yield token, feature


@lru_cache(maxsize=1024)
def features(pattern: str) -> frozenset[str]:
    used = {feature for _, feature in _tokens(pattern) if feature}
    if "unicode-property" not in used and not compiles_in_python(pattern):
        used.add("not-python")
    if not pattern.startswith("^") or not pattern.endswith("$"):
        used.add("unanchored")
    return frozenset(used)


def respell(pattern: str) -> str:
    """The same pattern, with `[` in a class and NUL written as every engine takes them."""
    if "[:" in pattern or re.search(r"\\0\d", pattern):  # POSIX classes and octal mean something else.
        return pattern
    return "".join(_EXACT_SPELLINGS.get(feature or "", token) for token, feature in _tokens(pattern))


def for_a_grammar(pattern: str) -> str:
    """The same pattern with its classes written out, and only the escapes that a grammar has.

    A negated class inside a class has no such form, and stays.
    """
    tokens = list(_tokens(pattern))
    pieces, in_class = [], False
    for (before, _), (token, feature) in zip([("", None), *tokens], tokens, strict=False):
        characters = _SHORTHANDS.get(token.lower())
        if feature == "loose-escape":
            pieces.append(_by_code(token[1]) if in_class and token[1] in "-^" else token[1])
        elif in_class and token == "-" and before in _SHORTHANDS:  # It would start a range with the last character.
            pieces.append(_by_code(token))
        elif characters is None or (in_class and (token not in _SHORTHANDS or before == "-")):
            pieces.append(token)
        else:
            pieces.append(characters if in_class else f"[{'' if token in _SHORTHANDS else '^'}{characters}]")
        in_class = token != "]" if in_class else token == "["
    return "".join(pieces)


def _by_code(character: str) -> str:
    return f"\\x{ord(character):02x}"


def _is_loose_escape(token: str, in_class: bool) -> bool:
    """Of a punctuation mark that could do without."""
    needed = "[]\\" if in_class else "[]\\^$.|()*+?{}"
    return len(token) == 2 and token[0] == "\\" and token[1] in _PUNCTUATION and token[1] not in needed


def compiles_in_python(pattern: str) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError, ValueError):
            return False
    return True
