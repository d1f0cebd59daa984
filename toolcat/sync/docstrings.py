"""What a docstring says about a tool, its arguments and its result, in the Google, NumPy or Sphinx style."""

import inspect
import re

import docstring_parser
from msgspec import Struct

from toolcat.util.data import Json, JsonObject, as_text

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


def read_docstring(text: str, properties: JsonObject, result: JsonObject, *, is_sent: bool) -> Docstring:
    """The description keeps whatever has no place in the schemas, such as examples, or a result that has no schema.

    Exceptions, and arguments that are absent or described already, are kept only if the framework sends the docstring.
    """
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
    returns = (parsed.returns.description or "") if parsed.returns and result else ""
    placed = [
        f"{entry.arg_name} {_type(entry.type_name)} optional {entry.description or ''}"
        for entry in parsed.params
        if all(_is_placed(entry.description, properties, name.strip(), arguments) for name in entry.arg_name.split(","))
    ]
    if arguments and (not is_sent or _says_only(text, _ARGUMENTS, " ".join(placed))):
        text = re.sub(_section(_ARGUMENTS), "", text)
    if parsed.returns and returns and _has_room(result, returns):
        said = f"{parsed.returns.return_name or ''} {_type(parsed.returns.type_name)} {returns}"
        if _says_only(text, _RETURNS, said):
            text = re.sub(_section(_RETURNS), "", text)
    if parsed.raises and not is_sent:
        text = re.sub(_section(_RAISES), "", text)
    return Docstring(text.strip(), arguments, returns)


def _is_placed(description: str | None, properties: JsonObject, name: str, arguments: dict[str, str]) -> bool:
    return not description or (arguments[name] == description and _has_room(properties.get(name), description))


def _has_room(schema: Json, description: str) -> bool:
    return isinstance(schema, dict) and as_text(schema.get("description")).split() in ([], description.split())


def _type(text: str | None) -> str:
    """Nothing where prose stands in a type's place, as in `amount (in cents)`."""
    return "" if not text or re.search(r"\w\s+\w", re.sub(" o[fr] ", "|", text)) else text


def _says_only(text: str, headings: str, placed: str) -> bool:
    """Words are compared, since the parser silently drops what it does not understand."""
    sections = "".join(re.findall(_section(headings), text))
    sections = re.sub(rf"(?m)^(?:(?:{headings}):?$|[:@](?:{headings})\b)", "", sections)
    return set(re.findall(r"\w+", sections)) <= set(re.findall(r"\w+", placed))


def _section(headings: str) -> str:
    indented = r"(?:[ \t].*\n|\n)*"
    google = rf"(?:{headings}):\n{indented}"
    sphinx = rf"[:@](?:{headings})\b.*\n{indented}"
    numpy = rf"(?:{headings})\n-+\n(?:(?!.+\n-+\n).*\n)*"
    return rf"(?m)^(?:{google}|{sphinx}|{numpy})"
