"""Finding where a catalog was before it was moved.

Git's own rename detection misses small files, edited files and files that are not added yet. So a catalog is
recognised by the names that it defines, among the files that have gone since the revision.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from toolcat.catalog.format import SECTIONS
from toolcat.catalog.model import Catalog
from toolcat.source.git import changed_paths, path_in
from toolcat.source.revision import Revision
from toolcat.source.trees import YAML_SUFFIXES, Tree, is_hidden
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import as_object

_Names: TypeAlias = dict[str, set[str]]  # What a file defines, by section.

_SECTION_KEY = rf"""(?m)(?:^|[{{,])\s*["']?({"|".join(SECTIONS)})["']?\s*:"""


def moved_tree(revision: Revision, head: Catalog) -> Tree | None:
    """None if no file that has gone shares a tool, a group or a source with the catalog."""
    trees = [revision.tree(path) for path in _possibly_gone(revision, Path(head.root))]
    suffixes = (*YAML_SUFFIXES, Path(head.root).suffix.lower() or ".yaml")
    files = [Path(name) for tree in trees for name in tree.files]
    gone = _catalog_files(revision, [file for file in files if file.suffix.lower() in suffixes and not file.exists()])
    gaps = tuple(gap for tree in trees for gap in tree.gaps)

    found = _sharing(gone, "tools", head.tools) or _sharing(gone, "groups", head.groups)
    found = found or _sharing(gone, "sources", head.sources)
    if not found:
        # What cannot be listed may have been the catalog.
        return Tree(head.root, (), revision.read, gaps=gaps) if gaps else None
    root = Path(os.path.commonpath(list(found)))
    folder = root.parent if root in found else root
    if root == folder or (Path(head.root).is_dir() and folder != revision.root):
        # The whole folder was the catalog, so the tools of a file that was left behind are lost.
        root, found = folder, found | _catalog_files(revision, map(Path, revision.tree(folder).files))
    root, found = _with_the_rest(root, found, gone)
    return Tree(_from_here(root), tuple(map(_from_here, sorted(found))), revision.read, gaps=gaps)


def _possibly_gone(revision: Revision, catalog: Path) -> list[Path]:
    """What was deleted, and the submodule or link in which the catalog lies, since git does not look inside those."""
    location = revision.root / (path_in(revision.root, catalog) or "")
    around = [path for path in changed_paths(revision.root, "MT", revision.id) if location.is_relative_to(path)]
    return [*changed_paths(revision.root, "D", revision.id), *around]


def _catalog_files(revision: Revision, files: Iterable[Path]) -> dict[Path, _Names]:
    paths = {str(file): file for file in files}
    revision.preload(paths)
    return {file: names for name, file in paths.items() if (names := _names_in(name, revision.read(name)))}


def _names_in(name: str, content: bytes) -> _Names:
    text = content.replace(b"\0", b"").decode("utf-8-sig", errors="ignore")  # UTF-16 pads with NUL.
    sections = re.findall(_SECTION_KEY, text)
    if not sections:
        return {}
    document = read_yaml(name, content)
    if document.error:  # Any word in it may be a name.
        return {section: set(re.findall(r"[\w.-]+", text)) for section in set(sections)}
    data = as_object(document.data)
    return {section: set(data[section]) for section in SECTIONS if as_object(data.get(section))}


def _sharing(files: dict[Path, _Names], section: str, names: Iterable[str]) -> dict[Path, _Names]:
    """The files that define the names. Where two define the same one, they are of different catalogs."""
    missing, found = set(names), {}
    shared = {file: missing.intersection(defined.get(section, ())) for file, defined in files.items()}
    for file in sorted(files, key=lambda file: len(shared[file]), reverse=True):
        if shared[file] and shared[file] <= missing:
            found[file] = files[file]
            missing -= shared[file]
    return found


def _with_the_rest(root: Path, found: dict[Path, _Names], gone: dict[Path, _Names]) -> tuple[Path, dict[Path, _Names]]:
    """Take in the files around that have gone too, until they have targets of their own, and so are another catalog."""
    for folder in root.parents:
        more = {
            file: names
            for file, names in gone.items()
            if file not in found and file.is_relative_to(folder) and not is_hidden(file.relative_to(folder))
        }
        if _has_targets(found) and _has_targets(more):
            break
        if more:
            root, found = folder, found | more
    return root, found


def _has_targets(files: dict[Path, _Names]) -> bool:
    return any("targets" in names for names in files.values())


def _from_here(path: Path) -> str:
    return Path(os.path.relpath(path)).as_posix()
