"""Many files made into one catalog's sections, less whatever breaks the format."""

from collections import defaultdict

from toolcat.catalog.format import SECTIONS, breaches
from toolcat.data import Json, JsonObject, KeyPath, as_object, dig, without
from toolcat.findings import Fault
from toolcat.source.document import Document, Spot
from toolcat.wording import code


class Merged:
    def __init__(self, documents: tuple[Document, ...]) -> None:
        self.sections: dict[str, JsonObject] = {section: {} for section in SECTIONS}
        self.homes: dict[tuple[str, str], Document] = {}
        self.faults: dict[str, list[Fault]] = defaultdict(list)
        self.is_whole = True
        self._targets: dict[str, str] = {}
        for document in documents:
            self._add(document)
        # Nothing may depend on the order or the names of files.
        self.sections = {section: dict(sorted(entries.items())) for section, entries in self.sections.items()}

    def _add(self, document: Document) -> None:
        if error := document.error:
            self.faults["invalid-syntax"].append(Fault(error.message, Spot(document, error.offset), error.help))
            self.is_whole = False
        if document.data is None:
            return
        for key, again, first in document.repeats:
            self._defined_twice(code(key), Spot(document, again), Spot(document, first))
        data = document.data
        for breach in breaches(document):
            self.faults[breach.rule].append(breach.fault)
            data = self._pruned(data, breach.path, breach.rule)
        for section in SECTIONS:
            for name, entry in as_object(data.get(section)).items():
                # Targets become files, whose names may ignore case.
                same = self._targets.setdefault(name.lower(), name) if section == "targets" else name
                if home := self.homes.get((section, same)):
                    places = document.spot((section, name)), home.spot((section, same))
                    self._defined_twice(f"the {section[:-1]} {code(name)}", *places)
                else:
                    self.homes[section, name] = document
                    self.sections[section][name] = entry

    def _defined_twice(self, what: str, again: Spot, first: Spot) -> None:
        where = f"{first.document.name}:{first.document.line_at(first.offset)}"
        self.faults["duplicate-definition"].append(
            Fault(
                f"{what} is defined twice; the first is at {code(where, limit=300)}",
                again,
                "keep one, or rename the other",
                label="again here",
                related=((first, "first here"),),
            )
        )
        self.is_whole = self.is_whole and what not in ("`tools`", "`groups`", "`schemas`", "`targets`")

    def _pruned(self, data: Json, path: KeyPath, rule: str) -> JsonObject:
        """The data without the setting in which a breach lies, so that the rest can still be checked."""
        if path[:1] == ("version",):
            return as_object(data)
        section, entry = (path[0], as_object(dig(data, *path[:2]))) if path[1:] else ("", {})
        lost_members = section == "groups" and "tools" not in without(entry, *map(str, path[2:3]))
        if not section or lost_members or (section == "targets" and (not path[2:] or path[2] == "api")):
            self.is_whole = False
        if not path:
            return {}
        if len(path) == 2 and section in ("tools", "groups", "schemas"):
            return {**data, section: {**data[section], path[1]: entry}}
        depth = 5 if path[2:3] == ("overrides",) else 3
        return as_object(_removed(data, path if rule == "unknown-key" else path[:depth]))


def _removed(value: Json, path: KeyPath) -> Json:
    step, rest = path[0], path[1:]
    if isinstance(value, list):
        return [_removed(item, rest) if index == step else item for index, item in enumerate(value)]
    if step not in as_object(value):
        return value
    return {**value, step: _removed(value[step], rest)} if rest else without(value, str(step))
