"""An old and a new value side by side, with long texts cut down to the words that changed."""

import re
from difflib import SequenceMatcher

from toolcat.util.data import Json
from toolcat.util.wording import code, plural

_SHORT_TEXT, _LONGEST_SHOWN = 70, 20_000
_CONTEXT_WORDS = 3
_MOST_EDITS, _MOST_WORDS = 12, 4000
_LEAST_LIKENESS = 0.4
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = r"[\u3040-\u30ff\u4e00-\u9fff]\s*|[^\s\u3040-\u30ff\u4e00-\u9fff]+\s*|\s+"


def went(before: Json, after: Json, limit: int = 200) -> str:
    return " → ".join("none" if value is None else code(value, limit) for value in (before, after))


def rewording(old: str, new: str) -> str:
    if old.split() == new.split():
        return "only spaces and line breaks differ"
    was, now = re.findall(_WORD, old), re.findall(_WORD, new)
    if max(len(was), len(now)) > _MOST_WORDS:
        return _trimmed(was, now)
    matcher = SequenceMatcher(None, [word.strip() for word in was], [word.strip() for word in now], autojunk=False)
    if max(len(old), len(new)) <= _SHORT_TEXT or matcher.ratio() < _LEAST_LIKENESS:
        return went(old or None, new or None, _LONGEST_SHOWN)
    groups = list(matcher.get_grouped_opcodes(_CONTEXT_WORDS))
    edits = [
        went(_excerpt(was, group[0][1], group[-1][2]), _excerpt(now, group[0][3], group[-1][4]), _LONGEST_SHOWN)
        for group in groups[:_MOST_EDITS]
    ]
    if len(groups) > _MOST_EDITS:
        edits.append(f"and {plural(len(groups) - _MOST_EDITS, 'more edit')}")
    return "; ".join(edits)


def _trimmed(was: list[str], now: list[str]) -> str:
    """From the first word that differs, for texts that would take too long to align."""
    same = next(
        (index for index, pair in enumerate(zip(was, now, strict=False)) if pair[0] != pair[1]), min(len(was), len(now))
    )
    start = max(0, same - _CONTEXT_WORDS)
    return went(_excerpt(was, start, len(was)), _excerpt(now, start, len(now)), _LONGEST_SHOWN)


def _excerpt(words: list[str], start: int, end: int) -> str:
    lead, tail = "… " if start else "", " …" if end < len(words) else ""
    return f"{lead}{''.join(words[start:end]).strip()}{tail}"
