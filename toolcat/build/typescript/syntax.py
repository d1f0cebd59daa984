"""Values, keys and comments in TypeScript. Users' text enters the code only through here, and stays text."""

import re
from collections.abc import Iterable

from toolcat.util.data import Json, compact, pretty
from toolcat.util.hidden import INVISIBLE

_UNSAFE = re.compile(f"[{INVISIBLE}\u2028\u2029]")  # The last two end a line in JavaScript.
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_PROTO_KEY = re.compile(r'^( *)"__proto__":', re.MULTILINE)
_ARRAY_START = re.compile(r"\[\n( *)  ")
_MOST_COMPARED = 500
_TAG = re.compile(r"@(?=[A-Za-z_])")


def expression(value: Json) -> str:
    """Code that evaluates to what `JSON.parse` gives."""
    text = _escaped(pretty(value).decode().rstrip("\n"))
    text = _ARRAY_START.sub(_spare_comparisons, text)
    # Unless it is computed, this key sets the object's prototype.
    return _PROTO_KEY.sub(r'\1["__proto__"]:', text) if "__proto__" in text else text


def _spare_comparisons(start: re.Match[str]) -> str:
    """`tsc` compares the types of an array's objects in pairs, and fails beyond a thousand, unless one is `any`."""
    text, line = start.string, f"\n{start[1]}"
    end = text.index(f"{line}]", start.end())
    count = sum(text.count(f"{line}  {bracket}", start.start(), end) for bracket in "{[")
    return start[0] if count <= _MOST_COMPARED else f"{start[0]}...([] as any[]), // Too long to infer.{line}  "


def literal_type(value: Json) -> str:
    return _escaped(compact(value))


def member(key: str, type_: str, *, optional: bool = False, about: str = "") -> str:
    name = key if _IDENTIFIER.fullmatch(key) else literal_type(key)
    return f"{comment(about)}{name}{'?' if optional else ''}: {type_};"


def block(members: Iterable[str]) -> str:
    body = "\n".join(members).replace("\n", "\n  ")
    return f"{{\n  {body}\n}}" if body else "{}"


def union(members: Iterable[str]) -> str:
    return " | ".join(each for each in dict.fromkeys(members) if each != "never") or "never"


def array_of(item: str) -> str:
    return f"{item}[]" if _IDENTIFIER.fullmatch(item) else f"Array<{item}>"


def comment(text: str) -> str:
    """A doc comment and its line end, or nothing."""
    if not text.strip():
        return ""
    # Compilers obey `@ts-ignore`, `@internal` and the like, even after a backslash. An editor shows the entity as `@`.
    inert = _TAG.sub("&#64;", text.strip()).replace("*/", "*\\/")
    lines = [_escaped(line.rstrip()) for line in inert.splitlines()]
    if len(lines) == 1:
        return f"/** {lines[0]} */\n"
    return "".join(["/**\n", *(f" * {line}".rstrip() + "\n" for line in lines), " */\n"])


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda match: _escape(ord(match[0])), text)


def _escape(point: int) -> str:
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\u{{{point:x}}}"
