"""The one validator set-up, so that `check` and the runtime agree on every value. No reference is ever fetched."""

import re
from functools import cache
from typing import Any

import jsonschema_rs
import msgspec

_BOUNDED_PATTERNS = jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000)
# The backtracking limit does not count the work of a lookaround, which can grow with the square of a text's length.
_LOOKAROUND = r"\(\?<?[=!]"
_LONG_TEXT = 2000
_MOST_MATCH_SECONDS = 0.2


def validator(schema: Any, *, formats: bool = True) -> jsonschema_rs.Validator:
    """Raises ValueError if the schema cannot be compiled."""
    has_lookaround = re.search(_LOOKAROUND.encode(), msgspec.json.encode(schema))
    return _compile(schema, formats, {"pattern": _TimedPattern} if has_lookaround else None)


@cache
def is_asserted_format(name: str) -> bool:
    """A format that the validator does not know refuses nothing."""
    try:
        jsonschema_rs.Draft202012Validator({"format": name}, validate_formats=True, ignore_unknown_formats=False)
    except ValueError:
        return False
    return True


def _compile(schema: Any, formats: bool, keywords: dict[str, Any] | None) -> jsonschema_rs.Validator:
    return jsonschema_rs.Draft202012Validator(
        schema, offline=True, validate_formats=formats, pattern_options=_BOUNDED_PATTERNS, keywords=keywords
    )


class _TimedPattern:
    """The `pattern` keyword, with a time limit on long texts."""

    def __init__(self, _parent: Any, pattern: str, _path: Any) -> None:
        self._pattern = pattern
        self._untimed = _compile({"pattern": pattern}, False, None)

    def validate(self, value: Any) -> None:
        if isinstance(value, str) and len(value) > _LONG_TEXT and _is_too_slow(self._pattern, value):
            raise ValueError(f'this text is too long to be matched against "{self._pattern}"')
        for error in self._untimed.iter_errors(value):
            raise ValueError(error.message)


def _is_too_slow(pattern: str, text: str) -> bool:
    """A trial with an engine that can be stopped. It decides nothing else, since its syntax differs in details."""
    if not re.search(_LOOKAROUND, pattern):
        return False
    import regex

    try:
        regex.search(pattern, text, timeout=_MOST_MATCH_SECONDS)
    except TimeoutError:
        return True
    except regex.error:
        return False
    return False
