"""Files as the user sees them: the editor's buffers, and the disk for all that is not open."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from toolcat.source.trees import YAML_SUFFIXES, Tree, disk_tree, is_hidden, read_file
from toolcat.util.errors import UsageError


class Buffer(Struct, frozen=True):
    uri: str
    path: Path
    version: int
    text: str
    was_on_disk: bool  # When it was last opened, edited or saved.

    @property
    def is_deleted(self) -> bool:
        """An editor keeps the buffer of a file that was deleted or renamed. It counts again once it is edited."""
        return self.was_on_disk and not self.path.exists()


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in YAML_SUFFIXES


def is_part_of(path: Path, root: Path) -> bool:
    """Whether a file of this name would be one of the catalog's own."""
    return path == root or (is_yaml(path) and path.is_relative_to(root) and not is_hidden(path.relative_to(root)))


class Files:
    def __init__(self) -> None:
        self.buffers: dict[str, Buffer] = {}  # By real path, since a link gives a file several names.

    def buffer(self, name: str | Path) -> Buffer | None:
        return self.buffers.get(os.path.realpath(name))

    def read(self, name: str) -> bytes:
        if "\0" in name:
            raise UsageError("a file's name cannot hold a NUL")
        buffer = self.buffer(name)
        if buffer and not buffer.is_deleted:
            return buffer.text.encode(errors="surrogatepass")
        if Path(name).exists() and not Path(name).is_file():  # Reading a pipe would stop the server for good.
            raise UsageError(f"cannot read {name}: it is not a regular file")
        return read_file(name)

    def unsaved_below(self, root: Path) -> Iterator[Path]:
        """The catalog's files that exist only in the editor."""
        real_root = Path(os.path.realpath(root))
        for real, buffer in self.buffers.items():
            if buffer.was_on_disk or buffer.path.exists():
                continue
            if is_part_of(buffer.path, root):
                yield buffer.path
            elif is_part_of(Path(real), real_root):
                yield root / Path(real).relative_to(real_root)

    def tree(self, root: Path) -> Tree:
        unsaved = list(self.unsaved_below(root))
        tree = Tree(root.as_posix(), (), self.read) if unsaved and not root.exists() else disk_tree(root)
        if unsaved:  # In the order that they will have once saved, which decides where a duplicate is reported.
            tree = replace(tree, files=tuple(path.as_posix() for path in sorted([*map(Path, tree.files), *unsaved])))
        return replace(tree, read=self.read)
