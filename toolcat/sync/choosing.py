"""Which of a catalog's sources a run of `sync` reads. It needs no lock, and no more of the catalog than them."""

from pathlib import Path

from toolcat.catalog.merge import Merged
from toolcat.catalog.sources import Source, declared_sources
from toolcat.source.document import Position
from toolcat.source.trees import disk_tree
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, suggest


def sources_of(catalog: Path, only: tuple[str, ...]) -> list[Source]:
    tree = disk_tree(catalog)
    merged = Merged(tuple(read_yaml(name, tree.read(name)) for name in tree.files))
    sources = declared_sources(merged)
    _require_whole(merged)
    for name in only:
        if name not in sources:
            raise UsageError(f"there is no source {code(name)}; {suggest(name, sources, 'declare one with `add`')}")
    if not sources:
        raise UsageError(f"{catalog} has no sources; declare one with `toolcat add`")
    return [source for name, source in sources.items() if not only or name in only]


def _require_whole(merged: Merged) -> None:
    """Mistakes elsewhere are for `check`. One that may hide a source or its settings stops the run."""
    causes = []
    for rule, violations in merged.violations.items():
        for violation in violations:
            position = violation.location
            if not isinstance(position, Position):
                assert isinstance(position, tuple)
                position = merged.homes["sources", str(position[1])].position(position)
            # A repeated key has no path, so it may be among the sources.
            if position.path[:1] == ("sources",) or (len(position.path) < 2 and rule != "cut-text"):
                place = f"{position.document.name}:{position.document.line_at(position.offset)}"
                causes.append(f"{place}: {violation.message}; {violation.help}")
    if causes:
        raise UsageError(causes[0])
