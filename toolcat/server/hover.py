"""Hovers: a tool's tokens on each target, and a rule's page."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from toolcat.compiler.compile import Compiled
from toolcat.providers.payload import Entry, Function
from toolcat.report.inert import markdown, printable
from toolcat.report.manual import rule_page
from toolcat.rules import RULES
from toolcat.server.project import Project
from toolcat.server.references import named_by, scalar_at
from toolcat.source.ignores import read_ignores
from toolcat.source.yaml_reader import read_yaml
from toolcat.tokens.count import count
from toolcat.tokens.messages import system_only
from toolcat.tokens.tokenizers import exact_tokenizer
from toolcat.util.wording import code, plural


class Hover(Struct, frozen=True):
    text: str
    start: int
    end: int


def hover_at(project: Project, text: str, offset: int, *, as_markdown: bool) -> Hover | None:
    if on_comment := _on_ignore(text, offset):
        return on_comment
    scalar = scalar_at(text, offset)
    if scalar is None:
        return None
    match scalar.path:
        case ("rules", str(rule)):
            return Hover(rule_page(rule), scalar.start, scalar.end) if rule in RULES else None
    match named_by(scalar, project.catalog()):
        case ("tools", str(tool)):
            return Hover(_tool_page(project, tool, markdown if as_markdown else printable), scalar.start, scalar.end)
    return None


def _on_ignore(text: str, offset: int) -> Hover | None:
    """The page of the rule under the cursor, or else of the comment's first."""
    start = text.rfind("\n", 0, offset) + 1
    line = text[start:].partition("\n")[0].removesuffix("\r")
    if "toolcat:" not in line:
        return None
    ignores = read_ignores(read_yaml("", text.encode(errors="surrogatepass")))
    here = [ignore for ignore in ignores if start <= ignore.position.offset <= offset]
    if not here:
        return None
    named = [ignore.rule for ignore in here]
    words = (word[0] for word in re.finditer(r"[\w-]+", line) if word.start() <= offset - start <= word.end())
    rule = next((word for word in words if word in named), named[0])
    return Hover(rule_page(rule), here[0].position.offset, start + len(line)) if rule in RULES else None


def _tool_page(project: Project, name: str, inert: Callable[[str], str]) -> str:
    catalog = project.catalog()
    if not catalog.has_all("targets", "groups") or not project.compiled():
        return inert(f"{code(name)} is not counted while a part of the catalog cannot be read.")
    kind = "target" if catalog.targets else "assumed target"
    rows = [f"- {inert(f'{code(each.target.name)}: {_tokens(each, name)}')}" for each in project.compiled()]
    return "\n".join([inert(f"{code(name)}, as predicted for each {kind}:"), "", *rows])


def _tokens(compiled: Compiled, name: str) -> str:
    """The figures of `toolcat tokens`, without counting the other tools."""

    def only_this(entries: Sequence[Entry]) -> list[Entry]:
        return [entry for entry in entries if isinstance(entry, Function) and entry.name == name]

    if name not in compiled.planned:
        return "not sent"
    if not compiled.planned[name].tool.is_sound:
        return "not counted, since its schema has an error"
    counted = count(compiled.payload, system_only(compiled.target.system_prompt), exact_tokenizer(), only_this)
    part = next((part for part in counted.parts if part.kind == "tool"), None)
    if part is None or part.entry is None:
        return "not sent"
    if part.entry.deferred:
        return f"{plural(part.tokens, 'token')} up front, {part.flat_tokens:,} once loaded"
    return plural(part.tokens, "token")
