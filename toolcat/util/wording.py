"""The pieces that messages are made of. Users' text enters a message only through `code`."""

from collections.abc import Iterable

from toolcat.util.data import Json, compact
from toolcat.util.hidden import revealed

_LOOSE_CUTOFF = 0.7
_SHORTEST_ABBREVIATION = 3


def code(value: Json, limit: int = 80) -> str:
    """A value in backticks, on one line. It holds no backtick, so it cannot break out of them."""
    text = revealed(value if isinstance(value, str) else compact(value))
    if len(text) > limit:
        text = text[: limit - 3] + "..."
    text = text.replace("`", "'").replace("\n", "\\n")
    return f"`{text}`" if text.strip() else f'`"{text}"`'


def literal(value: Json) -> str:
    """JSON that `code` shows unchanged."""
    return compact(value).replace("`", "\\u0060")


def series(items: Iterable[str], word: str = "and", limit: int = 8) -> str:
    """`a, b and c`, with a long tail counted instead of shown."""
    shown = list(items)
    if len(shown) > limit:
        shown[limit - 1 :] = [f"{len(shown) - limit + 1:,} more"]
    return f"{', '.join(shown[:-1])} {word} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def names(values: Iterable[Json], word: str = "and", limit: int = 8) -> str:
    return series(map(code, values), word, limit)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def ordinal(number: int) -> str:
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{suffix}"


def closest(word: str, options: Iterable[str], cutoff: float = _LOOSE_CUTOFF) -> str | None:
    """The option that a word misspells. Unless the cutoff is raised, also the only one that it abbreviates."""
    import difflib

    spelled = {option.lower(): option for option in sorted(options)}
    word = word[:200].lower()
    if matches := difflib.get_close_matches(word, spelled, 1, cutoff):
        return spelled[matches[0]]
    completions = [option for option in spelled if option.startswith(word)]
    is_abbreviation = len(word) >= _SHORTEST_ABBREVIATION and len(completions) == 1 and cutoff <= _LOOSE_CUTOFF
    return spelled[completions[0]] if is_abbreviation else None


def suggest(word: str, options: Iterable[str], otherwise: str = "") -> str:
    """A did-you-mean; failing that the given advice, or the valid values."""
    valid = list(options)
    if match := closest(word, valid):
        return f"did you mean {code(match)}?"
    return otherwise or f"use {names(valid, 'or', limit=20)}"


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if abs(amount) >= 1 else f"${amount:.4f}"
