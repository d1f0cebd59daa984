"""Making text stay text in a terminal, a CI log, JSON and Markdown."""

import re

from toolcat.util.data import Json

# Controls, line separators, and the characters that reorder text.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
_UNSAFE_IN_JSON = _UNSAFE.replace("\x00-\x1f", "")


def printable(text: str) -> str:
    """One line that neither a terminal nor a GitHub runner takes for a command."""
    if not text.isprintable():
        text = re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], text)
    text = text.replace("##[", "##\\[")
    return text.replace("::", ":\\:", 1) if text.lstrip().startswith("::") else text


def markdown(message: str, *, in_table: bool = False) -> str:
    """A message for a list item or table cell. Users' text is in its code spans, which hold no backtick."""
    pieces = printable(message).split("`")
    is_paired = len(pieces) % 2 == 1
    bar = "\\|" if in_table else "|"  # Outside a table, a code span would show the backslash.
    return "".join(
        "`" + piece.replace("|", bar) + "`" if index % 2 and is_paired and piece else _escaped(piece)
        for index, piece in enumerate(pieces)
    )


def _escaped(text: str) -> str:
    text = re.sub(r"[\\*_\[\]<>|~&#!$]", r"\\\g<0>", text)
    return re.sub(r"@|:(?=//)", "\\g<0>\u200b", text)


def json_text(value: Json) -> str:
    import json

    text = json.dumps(value, indent=2, ensure_ascii=False)
    text = text.replace("##[", "##\\u005b")
    return text if text.isascii() and "\x7f" not in text else re.sub(_UNSAFE_IN_JSON, _unicode_escape, text)


def _unicode_escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"
