"""The command that starts a server, as its system's shell would read it."""

import re
import shlex
import sys

from msgspec import Struct

from toolcat.util.errors import UsageError

# Single quotes count only around a whole word, so `C:\Users\O'Brien` is one.
_WINDOWS_WORD = re.compile(r"""'([^']*)'(?!\S)|((?:"[^"]*"|[^\s"])+)|(")""")
_ASSIGNMENT = re.compile(r"[A-Za-z_][A-Za-z0-9_]*=")


class Command(Struct, frozen=True):
    variables: dict[str, str]
    program: str
    arguments: list[str]

    def settings(self) -> list[tuple[str, str]]:
        """Each value with the name that it may go by: its own in `NAME=VALUE`, or else the word before it."""
        pairs = list(self.variables.items())
        for before, word in zip([self.program, *self.arguments], self.arguments, strict=False):
            pairs.append((before if before.startswith("-") else "", word))
            if named := re.fullmatch(r"(?s)([\w-]+)(?:=|: *)(.+)", word):
                pairs.append((named[1], named[2]))
        return pairs


def parse_command(line: str) -> Command:
    """`NAME=VALUE` before the program sets a variable. No error shows the line, which may hold a credential."""
    try:
        words = _windows_words(line) if sys.platform == "win32" else shlex.split(line)
    except ValueError:
        raise UsageError("the `--stdio` command has an unclosed quote, or ends in a backslash") from None
    variables = {}
    while words and _ASSIGNMENT.match(words[0]):
        name, _, value = words.pop(0).partition("=")
        variables[name] = value
    if not words:
        raise UsageError("the `--stdio` command names no program")
    return Command(variables, words[0], words[1:])


def _windows_words(line: str) -> list[str]:
    """A backslash separates folders there, and escapes nothing."""
    matches = _WINDOWS_WORD.findall(line)
    if any(unclosed for _, _, unclosed in matches):
        raise ValueError("unclosed quote")
    return [single_quoted or word.replace('"', "") for single_quoted, word, _ in matches]
