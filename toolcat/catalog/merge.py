"""Many files made into one catalog's sections, less whatever breaks the format."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable

from toolcat.catalog.cut_text import as_meant, cut_violation
from toolcat.catalog.format import SECTIONS, UnusablePart, unusable_parts
from toolcat.findings import Violation
from toolcat.source.cuts import find_cuts
from toolcat.source.document import Document, Position
from toolcat.util.data import Json, JsonObject, KeyPath, as_object, dig, without
from toolcat.util.wording import closest, code

FROM_SOURCES = ("sources", "tools", "schemas")  # What may be missing when a source is unread.


class Merged:
    def __init__(self, documents: tuple[Document, ...], clean: Container[str] = ()) -> None:
        """`clean` holds texts in which an earlier merge found nothing wrong."""
        self.sections: dict[str, JsonObject] = {section: {} for section in SECTIONS}
        self.homes: dict[tuple[str, str], Document] = {}
        self.violations: dict[str, list[Violation]] = defaultdict(list)
        self.partial: set[str] = set()  # Sections of which something may not have been read.
        self._file_names: dict[tuple[str, str], str] = {}
        for document in documents:
            self._add(document, document.data if document.text in clean else self._usable(document))
        self.sort()

    def sort(self) -> None:
        """Nothing may depend on the order or the names of files."""
        self.sections = {section: dict(sorted(entries.items())) for section, entries in self.sections.items()}

    def keep_only(self, groups: Collection[str]) -> None:
        """Drop the other groups, and the tools that these do not list."""
        tools = {tool for name in groups for tool in self.sections["groups"].get(name, {}).get("tools", ())}
        kept = {"groups": groups, "tools": tools}
        for section, names in kept.items():
            self.sections[section] = {name: entry for name, entry in self.sections[section].items() if name in names}
        self.homes = {key: home for key, home in self.homes.items() if key[0] not in kept or key[1] in kept[key[0]]}

    def _usable(self, document: Document) -> Json:
        """Its data, less what breaks the format."""
        if error := document.error:
            self.violations["invalid-syntax"].append(
                Violation(error.message, Position(document, error.offset), error.help)
            )
            self.partial.update(SECTIONS)
        if document.data is None:
            return None
        cuts = find_cuts(document)
        self.violations["cut-text"] += [cut_violation(document, cut) for cut in cuts]
        for key, again, first in document.repeats:
            if any(cut.start <= again < cut.end for cut in cuts):
                continue
            self.defined_twice(code(key), Position(document, again), Position(document, first))
            self.partial.update({key}.intersection(SECTIONS))
        data = as_meant(document, cuts)
        for unusable in unusable_parts(document, data):
            self.violations[unusable.rule].append(unusable.violation)
            self.partial.update(_sections_hidden_by(unusable, document.data))
            data = _pruned(data, unusable)
        return data

    def _add(self, document: Document, data: Json) -> None:
        for section in SECTIONS:
            for name, entry in as_object(dig(data, section)).items():
                same = self._known_as(section, name)
                if home := self.homes.get((section, same)):
                    locations = document.position((section, name)), home.position((section, same))
                    self.defined_twice(f"the {section[:-1]} {code(name)}", *locations)
                else:
                    self.homes[section, name] = document
                    self.sections[section][name] = entry

    def _known_as(self, section: str, name: str) -> str:
        """Targets and sources become files, whose names may ignore case."""
        if section not in ("targets", "sources"):
            return name
        return self._file_names.setdefault((section, name.lower()), name)

    def defined_twice(
        self, what: str, again: Position, first: Position, help: str = "keep one, or rename the other"
    ) -> None:
        where = f"{first.document.name}:{first.document.line_at(first.offset)}"
        self.violations["duplicate-definition"].append(
            Violation(
                f"{what} is defined twice; the first is at {code(where, limit=300)}",
                again,
                help,
                label="again here",
                related=((first, "first here"),),
            )
        )


def _sections_hidden_by(unusable: UnusablePart, data: Json) -> Iterable[str]:
    """Where the breach may hide a name or a member, whose absence then proves nothing."""
    match unusable.path:
        case ():
            return SECTIONS
        case (str(key),):  # A whole section, perhaps misspelt.
            section = closest(key, SECTIONS)
            return FROM_SOURCES if section == "sources" else filter(None, [section])
        case ("sources", *_):
            return FROM_SOURCES
        case ("groups", name, *rest) if rest[:1] == ["tools"] or dig(data, "groups", name, "tools") is None:
            return ["groups"]
        case ("targets", _) | ("targets", _, "api"):
            return ["targets"]
    return ()


def _pruned(data: Json, unusable: UnusablePart) -> JsonObject:
    """The data without the setting in which a breach lies, so that the rest can still be checked."""
    match path := unusable.path:
        case ():
            return {}
        case (("tools" | "groups" | "schemas") as section, name):  # The name stays defined.
            return {**data, section: {**data[section], name: as_object(data[section][name])}}
    depth = 5 if path[2:3] == ("overrides",) else 3
    return as_object(_removed(data, path if unusable.rule == "unknown-key" else path[:depth]))


def _removed(value: Json, path: KeyPath) -> Json:
    step, rest = path[0], path[1:]
    if isinstance(value, list):
        return [_removed(item, rest) if index == step else item for index, item in enumerate(value)]
    if step not in as_object(value):
        return value
    return {**value, step: _removed(value[step], rest)} if rest else without(value, str(step))
