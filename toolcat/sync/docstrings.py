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
    text = cleaned(text) + "\n"
    try:
        # The parser gets only its sections, since it drops prose that follows one, or joins it to the last entry.
        sections = re.findall(_section(f"{_ARGUMENTS}|{_RETURNS}|{_RAISES}"), text)
        parsed = docstring_parser.parse("Summary.\n\n" + "".join(sections))
    except (docstring_parser.ParseError, IndexError):
        return Docstring(text.strip(), {}, "")
    arguments = {
        name.strip(): parameter.description
        for parameter in parsed.params
        for name in parameter.arg_name.split(",")
        if parameter.description
    }
    returns = (parsed.returns.description or "") if parsed.returns and has_returns else ""
    for headings, was_read in ((_ARGUMENTS, arguments), (_RETURNS, returns), (_RAISES, parsed.raises)):
        if was_read:
            text = re.sub(_section(headings), "", text)
    return Docstring(text.strip(), arguments, returns)


def _section(headings: str) -> str:
    indented = r"(?:[ \t].*\n|\n)*"
    google = rf"(?:{headings}):\n{indented}"
    sphinx = rf"[:@](?:{headings})\b.*\n{indented}"
    numpy = rf"(?:{headings})\n-+\n(?:(?!.+\n-+\n).*\n)*"
    return rf"(?m)^(?:{google}|{sphinx}|{numpy})"
