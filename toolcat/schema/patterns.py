"""What a regular expression uses. Patterns are read here, never run."""

import re
import warnings
from collections.abc import Iterator
from functools import lru_cache

_TOKEN = r"(?s)\\.|\(\?<?[=!]|\{\d{4,}|,\d{4,}\}|."
_ESCAPES = {r"\p": "unicode-property", r"\P": "unicode-property", r"\0": "nul"}
_OUTSIDE_CLASSES = {r"\b": "word-boundary", r"\B": "word-boundary", r"\k": "backreference"}
_EXACT_SPELLINGS = {"nested-class": r"\[", "nul": r"\x00"}


def _tokens(pattern: str) -> Iterator[tuple[str, str | None]]:
    """Each piece of a pattern, with the feature that it uses."""
    in_class = False
    for token in re.findall(_TOKEN, pattern):
        feature = _ESCAPES.get(token)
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
    return frozenset(used)


def respell(pattern: str) -> str:
    """The same pattern, with `[` in a class and NUL written as every engine takes them."""
    if "[:" in pattern or re.search(r"\\0\d", pattern):  # POSIX classes and octal mean something else.
        return pattern
    return "".join(_EXACT_SPELLINGS.get(feature or "", token) for token, feature in _tokens(pattern))


def compiles_in_python(pattern: str) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError, ValueError):
            return False
    return True
