"""What a docstring says about a tool, its arguments and its result, in the Google, NumPy or Sphinx style."""

import inspect
import re

import docstring_parser
from msgspec import Struct

_ARGUMENTS = "Args|Arguments|Parameters|Params|param|parameter|arg|argument|type"
_RETURNS = "Returns|returns?|rtype"
_RAISES = "Raises|raises?"


class Docstring(Struct, frozen=True):
    description: str
    arguments: dict[str, str]
    returns: str


def cleaned(text: str) -> str:
    """Python 3.13 dedents docstrings, and earlier versions do not."""
    return "\n".join(line.rstrip() for line in inspect.cleandoc(text).splitlines()).strip()


def read_docstring(text: str, *, has_returns: bool) -> Docstring:
    """The description keeps whatever has no place of its own, such as examples, or a result that has no schema."""
    text = cleaned(text)
    try:
        parsed = docstring_parser.parse("\n" + text)  # After a blank line, the parser's own dedenting changes nothing.
    except (docstring_parser.ParseError, IndexError):
        return Docstring(text, {}, "")
    arguments = {
        name.strip(): parameter.description
        for parameter in parsed.params
        for name in parameter.arg_name.split(",")
        if parameter.description
    }
    returns = (parsed.returns.description or "") if parsed.returns and has_returns else ""
    for headings, was_read in ((_ARGUMENTS, arguments), (_RETURNS, returns), (_RAISES, parsed.raises)):
        if was_read:
            text = _without_section(text, headings)
    return Docstring(text.strip(), arguments, returns)


def _without_section(text: str, headings: str) -> str:
    """The parser drops what follows the sections that it knows, so its own description would lose text."""
    indented = r"(?:[ \t].*\n|\n)*"
    google = rf"(?:{headings}):\n{indented}"
    sphinx = rf"[:@](?:{headings})\b.*\n{indented}"
    numpy = rf"(?:{headings})\n-+\n(?:(?!.+\n-+\n).*\n)*"
    return re.sub(rf"(?m)^(?:{google}|{sphinx}|{numpy})", "", text + "\n")
