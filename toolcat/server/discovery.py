"""Which catalog a file belongs to. `docs/editor.md` gives the order."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import TypeAlias

from cachetools import LRUCache

from toolcat.server.files import Files, is_part_of, is_yaml
from toolcat.server.traits import Traits, traits_of
from toolcat.source.trees import disk_entries_below
from toolcat.util.errors import UsageError

_USUAL_NAME = "catalog"
_MOST_FOLDERS = 500  # A folder with more below it is a whole project, or a home folder.
_MOST_FOREIGN_FILES = 10  # In a folder of the usual name.
_REMEMBERED_FILES = 20_000

_Listing: TypeAlias = dict[tuple[str, ...], Traits]  # A folder's YAML files, by the steps that lead to each.


class Finder:
    def __init__(self, files: Files) -> None:
        self.configured: list[Path] = []
        self.workspace_folders: list[Path] = []
        self._files = files
        self._by_content = LRUCache[int, Traits](_REMEMBERED_FILES)
        self._members: dict[Path, Traits] = {}  # Open files of catalogs, as they were when last recognisable.

    def roots(self, paths: Iterable[Path]) -> dict[Path, Path]:
        """The folder or file of the catalog of each open file that has one."""
        search = _Search(self)
        roots = {path: root for path in paths if (root := search.root_of(path))}
        self._members = {path: self.traits(path) for path in roots if is_yaml(path)}
        return roots

    def has_changed_kind(self, path: Path) -> bool:
        """A new file in a catalog's folder may turn out to be something else."""
        before = self._members.get(path)
        return before is not None and before.kind != "catalog" and self.traits(path).kind != before.kind

    def has_catalog(self, path: Path) -> bool:
        return _Search(self).root_of(path) is not None

    def traits(self, path: Path) -> Traits:
        """An open file that was plainly a catalog's stays so, whatever is typed into it."""
        try:
            content = self._files.read(str(path))
        except UsageError:
            return Traits("neutral")
        if hash(content) not in self._by_content:
            self._by_content[hash(content)] = traits_of(content)
        now, before = self._by_content[hash(content)], self._members.get(path)
        if before is None or before.kind != "catalog":
            return now
        return Traits("catalog", now.has_tools or before.has_tools, now.targets or before.targets, now.sources)

    def listing(self, folder: Path, most_foreign: int) -> _Listing | None:
        """None as soon as it is plain that the folder is no catalog."""
        listing, foreign, folders = _Listing(), 0, 0
        try:
            for path, is_folder in self._below(folder):
                if is_folder:
                    folders += 1
                elif is_yaml(path):
                    traits = listing[path.relative_to(folder).parts] = self.traits(path)
                    foreign += traits.kind == "foreign"
                if foreign > most_foreign or folders > _MOST_FOLDERS:
                    return None
        except (UsageError, OSError):
            return None
        return listing

    def _below(self, folder: Path) -> Iterator[tuple[Path, bool]]:
        if folder.is_dir():
            yield from ((entry.path, entry.is_folder) for entry in disk_entries_below(folder))
        yield from ((path, False) for path in self._files.unsaved_below(folder))


class _Search:
    """One look at the files, in which no folder is listed twice."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._listings: dict[tuple[Path, int], _Listing | None] = {}

    def root_of(self, path: Path) -> Path | None:
        if path.suffix == ".lock":
            declaring = (each for each in _yaml_beside(path) if path.stem in self._finder.traits(each).sources)
            return next(filter(None, map(self.root_of, declaring)), None)
        if configured := [root for root in self._finder.configured if is_part_of(path, root)]:
            return max(configured, key=lambda root: len(root.parts))
        if not is_yaml(path):
            return None
        if root := self._usual_folder(path) or self._linking_folder(path) or self._other_folder(path):
            return root
        traits = self._finder.traits(path)
        return path if traits.kind == "catalog" and traits.has_tools else None

    def _listing(self, folder: Path, most_foreign: int = 0) -> _Listing | None:
        if (folder, most_foreign) not in self._listings:
            self._listings[folder, most_foreign] = self._finder.listing(folder, most_foreign)
        return self._listings[folder, most_foreign]

    def _usual_folder(self, path: Path) -> Path | None:
        """`toolcat check` reads all of it, so a stray file in it is reported. A service may have that name too."""
        for folder in _folders_above(path):
            if folder.name != _USUAL_NAME or not (listing := self._listing(folder, _MOST_FOREIGN_FILES)):
                continue
            own = [steps for steps, traits in listing.items() if _suggests_catalog(traits)]
            foreign = [steps for steps, traits in listing.items() if traits.kind == "foreign"]
            # The root of a project has other YAML beside a catalog's file, or a catalog below it.
            allows_strays = any(len(steps) == 1 for steps in own) and not _is_repository(folder)
            if own and len(foreign) <= (len(own) if allows_strays else 0):
                return folder
        return None

    def _linking_folder(self, path: Path) -> Path | None:
        """One of the usual name, beside a folder above the file, in which a link leads to it."""
        real = os.path.realpath(path)
        for folder in (above / _USUAL_NAME for above in _folders_above(path)):
            with suppress(UsageError):  # There is no such folder.
                if any(entry.real == real for entry in disk_entries_below(folder)):
                    return self._usual_folder(folder / path.name)
        return None

    def _other_folder(self, path: Path) -> Path | None:
        """The outermost that holds one catalog and no other YAML."""
        if self._finder.traits(path).kind == "foreign":
            return None
        root = None
        for folder in _folders_above(path):
            listing = self._listing(folder)
            if listing is None or _holds_several(listing):
                break
            if _is_repository(folder) and _has_one_whole_file(listing):
                break  # What lies elsewhere in a repository, such as a test's data, is no part of that file's catalog.
            if sum(traits.kind != "blank" for traits in listing.values()) > 1 and _is_one_catalog(listing):
                root = folder
            if folder in self._finder.workspace_folders:
                break
        return root


def _is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _folders_above(path: Path) -> Iterator[Path]:
    """Those whose catalog would include the file: none skips a hidden name, or leaves the repository."""
    while not path.name.startswith(".") and path.parent != path and not _is_repository(path):
        path = path.parent
        yield path


def _yaml_beside(path: Path) -> list[Path]:
    return sorted(filter(is_yaml, path.parent.glob("*")))


def _subfolders(listing: _Listing) -> dict[str, _Listing]:
    folders: dict[str, _Listing] = {}
    for steps, traits in listing.items():
        if len(steps) > 1:
            folders.setdefault(steps[0], {})[steps[1:]] = traits
    return folders


def _suggests_catalog(traits: Traits) -> bool:
    return traits.kind == "catalog" or (traits.kind == "neutral" and traits.has_tools)


def _is_complete(files: Iterable[Traits]) -> bool:
    """Whether they have both tools and targets."""
    known = list(files)
    return any(traits.has_tools for traits in known) and any(traits.targets for traits in known)


def _holds_several(listing: _Listing) -> bool:
    folders = _subfolders(listing)
    if _USUAL_NAME in folders or any(map(_holds_several, folders.values())):
        return True
    direct = [traits for steps, traits in listing.items() if len(steps) == 1]
    if sum(map(_is_complete, [direct, *(folder.values() for folder in folders.values())])) > 1:
        return True
    complete = [traits for traits in direct if _is_complete([traits])]
    return any(one.targets & other.targets for one, other in combinations(complete, 2))


def _has_one_whole_file(listing: _Listing) -> bool:
    direct = [traits for steps, traits in listing.items() if len(steps) == 1 and traits.kind != "blank"]
    return len(direct) == 1 and _is_complete(direct)


def _is_one_catalog(listing: _Listing) -> bool:
    """A folder with no catalog file of its own is one only if its subfolders need each other."""
    if any(len(steps) == 1 and traits.kind == "catalog" for steps, traits in listing.items()):
        return True
    folders = _subfolders(listing).values()
    return _is_complete(listing.values()) and not any(_is_complete(folder.values()) for folder in folders)
