"""Reducing each pair of braces to one symbol, so that the words inside it are not taken for prose."""

import re
import unicodedata
from collections.abc import Collection

from toolcat.schema.prose.words import CALL_OBJECT, FIELD_TYPE, OPAQUE_OBJECT, SAMPLE_OBJECT, TYPED_OBJECT, any_of

_KEY = re.compile(r"""(?:[{,;\n])[ \t]*+\\?[`"'<\[]?([\w$-]++)\\?[`"'>\]]?\??[ \t]*+(?=[:,;}(=\[])""")
_TYPED_VALUE = any_of(rf"""[:(]\ ?[\["<]{{0,2}}(?:list\[|array<)?{FIELD_TYPE}(?!\]?:)""")
# Without one of these, the braces hold a placeholder: `{month}`.
_SEPARATOR = re.compile("[:,;]")
_UNTYPED_MAP = any_of(r"\{\ ?(?:str|string|key|\[\w+:\ ?string\]):\ ?(?:any|unknown|object|value|\{str:\ any\})\ ?\}")
_FAILURE = any_of(
    r"""\b(?:ok|success)["']?:\ ?false""", r"""\b(?:status|type)["']?:\ ?["'](?:error|fail\w*)["']\ ?[,}]"""
)
_ERROR_KEY = any_of(r"err(?:ors?)?(?:_?(?:code|message|msg|type))?", "오류|에러")
_KEYS_BESIDE_AN_ERROR = frozenset({"code", "message", "msg", "detail", "details", "reason", "type", "retry_after"})
_JSDOC_TYPE = re.compile(r"@returns? \{([^{}\n]{1,80})\}")
# Bold, code fences, doubled backticks and a heading's underline.
_MARKUP = re.compile(r"\*\*|```\w*|`(?=`)|^ ?[-=]{3,} ?$", re.MULTILINE)


def reduce_literals(description: str, arguments: Collection[str]) -> str:
    text = _JSDOC_TYPE.sub(r"Returns: \1", unicodedata.normalize("NFKC", description))
    pieces, position = [], 0
    for start, end in _outer_braces(text):
        pieces += [text[position:start], _symbol_for(text[start:end], arguments)]
        position = end
    text = "".join([*pieces, text[position:]])
    # Only the presence of indentation matters, and single spaces keep the patterns simple.
    return _MARKUP.sub("", re.sub(r"[^\S\n]+", " ", text))


def _outer_braces(text: str) -> list[tuple[int, int]]:
    """The spans of the outermost pairs. A brace with no partner is passed over."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, brace.end()))
    return spans


def _symbol_for(literal: str, arguments: Collection[str]) -> str:
    keys = set(_KEY.findall(literal))
    if _UNTYPED_MAP.fullmatch(literal) or _is_error(literal, keys):
        return OPAQUE_OBJECT
    if _TYPED_VALUE.search(literal):
        return TYPED_OBJECT
    if not _SEPARATOR.search(literal):
        return OPAQUE_OBJECT
    return CALL_OBJECT if keys and all(key in arguments for key in keys) else SAMPLE_OBJECT


def _is_error(literal: str, keys: set[str]) -> bool:
    others = {key for key in keys if not _ERROR_KEY.fullmatch(key)}
    if _FAILURE.search(literal):
        return others <= {*_KEYS_BESIDE_AN_ERROR, "ok", "success", "status"}
    return others != keys and others <= _KEYS_BESIDE_AN_ERROR
