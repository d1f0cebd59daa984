"""The catalogs that the open files belong to, and which of them must be checked again."""

import os
from pathlib import Path

from pygls.uris import from_fs_path

from toolcat.server.discovery import Finder
from toolcat.server.files import Buffer, Files
from toolcat.server.project import Project
from toolcat.server.text import Text


class Workspace:
    def __init__(self) -> None:
        self.files = Files()
        self.finder = Finder(self.files)
        self.projects: dict[str, Project] = {}  # By the real path of the root.
        self.encoding = "utf-16"
        self._edited: set[Path] = set()
        self._must_search = False
        self._searched: list[Path] = []  # The open files at the last search, less deleted ones.

    def put(self, uri: str, path: Path, version: int, text: str) -> None:
        """A buffer was opened or edited."""
        real = os.path.realpath(path)
        self._must_search |= real not in self.files.buffers
        self.files.buffers[real] = Buffer(uri, path, version, text, os.path.exists(path))  # noqa: PTH110 (never raises)
        self._edited.add(path)

    def close(self, uri: str) -> None:
        for real, buffer in list(self.files.buffers.items()):
            if buffer.uri == uri:
                del self.files.buffers[real]
                self._edited.add(buffer.path)
                self._must_search = True

    def search_again(self) -> None:
        self._must_search = True

    def look_at_disk(self) -> None:
        self._must_search |= self._open_paths() != self._searched
        for project in self.projects.values():
            if project.has_changed_on_disk():
                project.is_stale = self._must_search = True

    def update(self) -> set[Path] | None:
        """Check what has changed. Returns the catalogs' files that were edited, or None if there was nothing to do."""
        edited, self._edited = self._edited, set()
        strays = [path for path in edited if not self._mark_stale(path)]
        must_search = (
            self._must_search
            or any(map(self.finder.has_catalog, strays))
            or any(map(self.finder.has_changed_kind, edited))
        )
        if must_search:
            self._search()
        stale = [project for project in self.projects.values() if project.is_stale]
        for project in stale:
            project.check()
        if not (stale or must_search):
            return None
        return {path for path in edited if self.place_of(path)}

    def _mark_stale(self, path: Path) -> bool:
        """Returns whether any catalog depends on the file."""
        users = [project for project in self.projects.values() if project.name_of(path)]
        for project in users:
            project.is_stale = True
        return bool(users)

    def _open_paths(self) -> list[Path]:
        return [buffer.path for buffer in self.files.buffers.values() if not buffer.is_deleted]

    def _search(self) -> None:
        self._must_search = False
        self._searched = self._open_paths()
        configured = [root for root in self.finder.configured if root.exists()]
        projects: dict[str, Project] = {}
        for root in [*configured, *self.finder.roots(self._searched).values()]:
            real = os.path.realpath(root)
            projects.setdefault(real, self.projects.get(real) or Project(root, self.files))
        # What a link makes a part of one catalog is not a catalog of its own as well.
        held = set[str]().union(*(project.survey() for project in projects.values()))
        self.projects = {real: each for real, each in projects.items() if real not in held or each.root in configured}

    def place_of(self, path: Path) -> tuple[Project, str] | None:
        """A file's catalog, and its name there."""
        return next(((project, name) for project in self.projects.values() if (name := project.name_of(path))), None)

    def uri(self, name: str) -> str:
        buffer = self.files.buffer(name)
        return buffer.uri if buffer else from_fs_path(name) or name

    def text(self, name: str, content: bytes) -> Text:
        """An editor that opens a file hides its BOM, so one counts only where the editor sent it."""
        buffer = self.files.buffer(name)
        is_open = buffer and not buffer.is_deleted
        return Text(buffer.text if buffer and is_open else content.decode("utf-8-sig", "replace"), self.encoding)

    def current_text(self, name: str) -> Text:
        return self.text(name, self.files.read(name))
