"""Ids and times that a program seems to have put into a description."""

import re

_UUID = r"(?i:(?<![0-9a-f])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
_DATE = r"20\d\d[-/.]\d\d?[-/.]\d\d?"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_ANY_DATE = (
    rf"(?:{_DATE}(?:[T ]\d\d:\d\d[\d:.]*\dZ?)?|{_MONTH} \d\d?,? 20\d\d|\d\d? {_MONTH} 20\d\d|1\d{{9}}(?:\d{{3}})?\b)"
)
# Nobody writes such a time as an example: its seconds are not round.
_EXACT_TIME = rf"{_DATE}[T ]\d\d:\d\d:(?!00|59|30)\d\d[\d.]*\dZ?|{_DATE}[T ]\d\d:\d\d:(?!00|59|30)\d\dZ?"
_PRESENT = (
    r"(?i:\b(?:today|now|current(?:ly)?|as of|generated)\b|오늘|현재|今日|今天|現在|当前)"
    r"(?:'s)?(?: (?:date|time|timestamp|day|and|is|it|at|on|in|UTC))*\W{0,3}(?:[A-Z][a-z]+day,? )?"
)
_EXAMPLE = r"(?i)\be\.?g\b|example|sample|such as|\blike\b|format|instance|default|\bex[.:]|예:|예시|例|[=\"'`]\s*$"
_PLACEHOLDERS = ("123e4567", "550e8400", "12345678", "f47ac10b", "3fa85f64", "a1b2c3d4", "f81d4fae")
_LEAD_CHARACTERS = 80


def volatile_text(text: str) -> str | None:
    if not re.search(r"20\d\d|-[0-9a-fA-F]{4}-|1\d{9}", text):  # Far quicker than what follows.
        return None
    for match in re.finditer(f"({_UUID})|({_EXACT_TIME})|{_PRESENT}({_ANY_DATE})", text):
        found = match[match.lastindex or 0]
        if match[1] and (found.lower().startswith(_PLACEHOLDERS) or len(set(found)) < 8):
            continue
        if not re.search(_EXAMPLE, text[max(0, match.start() - _LEAD_CHARACTERS) : match.start()]):
            return found
    return None
