"""Renaming a source's tools, and the places where its descriptions name them."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from toolcat.importer.sources import Source
from toolcat.util.data import Json, JsonObject, as_list, as_object, as_text
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, names, suggest

_VALUE_KEYWORDS = ("default", "const", "enum", "example", "examples")
_NOT_PROSE = (*_VALUE_KEYWORDS, "mcp", "x-imported")
_NEARBY = 40


def with_prefixes(sources: list[Source], prefixes: dict[str, str]) -> list[Source]:
    known = {name for source in sources for name in (source.label, source.origin)}
    for name in prefixes.keys() - known:
        raise UsageError(f"`--prefix` names {code(name, 400)}, which is no source; {suggest(name, sorted(known))}")
    return [_prefixed(source, prefixes.get(source.origin, prefixes.get(source.label, ""))) for source in sources]


def follow_prefixes(
    groups: dict[str, JsonObject], sources: list[Source], tools: set[str]
) -> tuple[dict[str, JsonObject], list[str]]:
    """Given groups may call a tool by its old name, where that can mean no other tool. Also returns notes."""
    pairs = [(name.removeprefix(source.prefix), name) for source in sources for name in source.tools]
    uses = Counter(old for old, _ in pairs)
    renames = {old: new for old, new in pairs if uses[old] == 1 and old not in tools}
    references = References(renames)
    return {name: references.in_group(name, group) for name, group in groups.items()}, references.notes()


def _prefixed(source: Source, prefix: str) -> Source:
    def retargeted(target: JsonObject) -> JsonObject:
        forced = as_object(target.get("tool_choice")).get("tool")
        return target | {"tool_choice": {"tool": prefix + forced}} if forced else target

    if not prefix:
        return source
    references = References({name: prefix + name for name in source.tools})
    tools = {prefix + name: references.in_tool(name, tool) for name, tool in source.tools.items()}
    groups = {prefix + name: references.in_group(prefix + name, group) for name, group in source.groups.items()}
    targets = {name: retargeted(target) for name, target in source.targets.items()}
    notes = (*source.notes, *references.notes())
    return replace(source, tools=tools, groups=groups, targets=targets, notes=notes, prefix=prefix)


class References:
    """Rewrites the plain references to renamed tools, and keeps a list of the doubtful ones."""

    def __init__(self, renames: dict[str, str]) -> None:
        self._renames = renames
        longest_first = sorted(filter(None, renames), key=len, reverse=True)
        either = "|".join(map(re.escape, longest_first)) or "(?!)"
        # ASCII, since Korean puts its particles straight after a name.
        self._mention = re.compile(rf"(?<![\w-])(?:{either})(?![\w-])", re.ASCII)
        self._doubtful: dict[str, dict[str, None]] = {}

    def notes(self) -> list[str]:
        return [
            f"{code(old)} is now {code(self._renames[old])}; check whether it is meant in {names(owners)}, "
            "where it was left as it is"
            for old, owners in self._doubtful.items()
        ]

    def in_group(self, name: str, group: JsonObject) -> JsonObject:
        members = [self._renames.get(member, member) for member in group.get("tools", ())]
        rewritten: JsonObject = self._walk(group, name, set())
        return rewritten | {"tools": members}

    def in_tool(self, name: str, tool: JsonObject) -> JsonObject:
        owner, homonyms = self._renames.get(name, name), set(_own_words(tool))
        for value in homonyms & self._renames.keys():
            if not _is_a_word(value):  # An enum of tool names, say, which only its server could rename.
                self._doubtful.setdefault(value, {})[owner] = None
        rewritten: JsonObject = self._walk(tool, owner, homonyms)
        return rewritten

    def _walk(self, value: Json, owner: str, homonyms: set[str], *, is_properties: bool = False) -> Json:
        if isinstance(value, list):
            return [self._walk(item, owner, homonyms) for item in value]
        if not isinstance(value, dict):
            return value
        result = dict(value)
        for key, item in value.items():
            if key == "description" and isinstance(item, str):
                result[key] = self._text(item, owner, homonyms)
            elif is_properties or key not in _NOT_PROSE:
                result[key] = self._walk(item, owner, homonyms, is_properties=key == "properties" and not is_properties)
        return result

    def _text(self, text: str, owner: str, homonyms: set[str]) -> str:
        def rewritten(match: re.Match[str]) -> str:
            old, new = match[0], self._renames[match[0]]
            before, after = text[max(0, match.start() - _NEARBY) : match.start()], text[match.end() :][:_NEARBY]
            if _is_plain(old, before, after, old in homonyms):
                return new
            if new != owner or not _is_a_word(old):  # `fetch` may well say that it can fetch.
                self._doubtful.setdefault(old, {})[owner] = None
            return old

        return self._mention.sub(rewritten, text)


def _is_a_word(name: str) -> bool:
    return name.isalpha() and (name[1:].islower() or name.isupper() or not name.isascii() or len(name) == 1)


def _is_plain(name: str, before: str, after: str, is_homonym: bool) -> bool:
    """Whether the name, between these texts, can only mean the tool."""
    is_in_a_path = re.search(r"(?:\w[.:]|[=$#@\\]|(?:^|\s)/|[/.:]\S*/)\Z", before) or re.match(r"\.\w", after, re.ASCII)
    if is_in_a_path:
        return False
    quote = before[-1:] if before[-1:] in ("`", "'", '"') and after[:1] == before[-1:] else ""
    if re.match(r" (?:tool\b|도구)", after[len(quote) :]):
        # "A search tool" and "other search tools" name a kind.
        return bool(quote) or not _is_a_word(name) or bool(re.search(r"(?i)\bthe \Z", before))
    if is_homonym:
        return False
    return not _is_a_word(name) or quote == "`" or bool(re.match(r"\((?!e?s\))", after))


def _own_words(value: Json) -> Iterator[str]:
    """The argument names and the values in a tool's schemas, which its descriptions may mean instead of a tool."""
    for item in as_list(value):
        yield from _own_words(item)
    for key, item in as_object(value).items():
        if key == "properties":
            yield from as_object(item)
        elif key in _VALUE_KEYWORDS:
            yield from map(as_text, as_list(item) or [item])
        yield from _own_words(item)
