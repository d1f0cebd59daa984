"""One catalog that the editor is working on, as it was last checked."""

import os
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import replace

from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled, compile_targets
from toolcat.findings import Finding
from toolcat.server.checker import Checker
from toolcat.server.files import Files, is_part_of
from toolcat.source.trees import Tree, disk_entries_below
from toolcat.util.errors import UsageError

_Stamp: TypeAlias = tuple[int, ...] | None

_CLOCK_TICK_NS = 20_000_000


class Project:
    def __init__(self, root: Path, files: Files) -> None:
        self.root = root
        self.findings: list[Finding] = []
        self.failure = ""  # Why it could not be checked.
        self.contents: dict[str, bytes] = {}  # Of the files that were read, by name.
        self.is_stale = True
        self._files, self._checker = files, Checker()
        self._catalog: Catalog | None = None
        self._compiled: list[Compiled] | None = None
        self._file_stamps: dict[str, _Stamp] = {}  # Also of files that were looked for in vain.
        self._folder_stamps: dict[str, _Stamp] = {}

    def tree(self) -> Tree:
        return self._files.tree(self.root)

    def check(self) -> None:
        self.is_stale, self.failure, self.findings = False, "", []
        self.contents, self._file_stamps, self._catalog, self._compiled = {}, {}, None, None
        try:
            self.findings = self._checker.findings(replace(self.tree(), read=self._read))
        except (UsageError, OSError) as error:
            self.failure = str(error)
        except Exception as error:  # Old findings must not stand, and the next edit may well get past the bug.
            traceback.print_exc()
            self.failure = f"toolcat has a bug ({type(error).__name__}); the server's log has the traceback"
            self._checker = Checker()

    def _read(self, name: str) -> bytes:
        self._file_stamps[name] = _stamp(name)
        content = self.contents[name] = self._files.read(name)
        return content

    def catalog(self) -> Catalog:
        if self._catalog is None:
            self._catalog = self._checker.load(self.tree())
        return self._catalog

    def compiled(self) -> list[Compiled]:
        if self._compiled is None:
            self._compiled = compile_targets(self.catalog())
        return self._compiled

    def name_of(self, path: Path) -> str | None:
        """What the catalog calls a file that it depends on."""
        if path.as_posix() in self._file_stamps or is_part_of(path, self.root):
            return path.as_posix()
        real = os.path.realpath(path)
        return next((name for name in self._file_stamps if "\0" not in name and os.path.realpath(name) == real), None)

    def survey(self) -> set[str]:
        """Start watching its folders for files that come and go. Returns the real path of all that they hold."""
        entries = []
        with suppress(UsageError, OSError):
            entries = list(disk_entries_below(self.root))
        folders = [self.root, self.root.parent, *(entry.path for entry in entries if entry.is_folder)]
        self._folder_stamps = {str(folder): _stamp(str(folder)) for folder in folders}
        return {entry.real for entry in entries}

    def has_changed_on_disk(self) -> bool:
        stamps = self._file_stamps | self._folder_stamps
        return any(_stamp(name) != stamp for name, stamp in stamps.items())


def _stamp(name: str) -> _Stamp:
    try:
        status = Path(name).stat()
    except (OSError, ValueError):
        return None
    if abs((now := time.time_ns()) - status.st_mtime_ns) < _CLOCK_TICK_NS:
        return (now,)  # A further change could get the same time, so this matches no later stamp.
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
