"""Where a catalog's files come from: the disk, or a git revision."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from toolcat.errors import UsageError
from toolcat.source.document import MAX_FILE_BYTES

YAML_SUFFIXES = (".yaml", ".yml")
_JSON_SUFFIXES = (".json", ".jsonc", ".json5", ".jsonl")


class Tree(Struct, frozen=True):
    root: str
    files: tuple[str, ...]
    read: Callable[[str], bytes]  # Also serves files that the catalog names. Raises UsageError.
    json_files: tuple[str, ...] = ()  # They lie among the files, and are no part of the catalog.


def is_catalog_file(relative: Path) -> bool:
    hidden = any(part.startswith(".") for part in relative.parts)
    return relative.suffix.lower() in YAML_SUFFIXES and not hidden


def read_file(name: str) -> bytes:
    """A file's bytes, but no more than it takes to see that there are too many."""
    try:
        with Path(name).open("rb") as file:
            size = os.fstat(file.fileno()).st_size or MAX_FILE_BYTES  # A pipe has none.
            return file.read(min(size, MAX_FILE_BYTES) + 1)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None


def disk_tree(path: Path) -> Tree:
    if not path.exists():
        raise UsageError(f"{path} does not exist; name a catalog, or start one with `toolcat init`")
    if not path.is_dir():
        return Tree(path.as_posix(), (path.as_posix(),), read_file)
    found = list(_files_below(path, set()))
    files = tuple(file.as_posix() for file in found if file.suffix.lower() in YAML_SUFFIXES)
    json_files = tuple(file.as_posix() for file in found if file.suffix.lower() in _JSON_SUFFIXES and file.is_file())
    return Tree(path.as_posix(), files, read_file, json_files)


def _files_below(folder: Path, seen: set[str]) -> Iterator[Path]:
    """Links are followed, and whatever they lead to is visited once."""
    seen.add(os.path.realpath(folder))
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError as error:
        raise UsageError(f"cannot read {folder}: {error.strerror}") from None
    for entry in entries:
        real = os.path.realpath(entry)
        if entry.name.startswith(".") or real in seen:
            continue
        if entry.is_dir():
            yield from _files_below(entry, seen)
        elif entry.suffix.lower() in YAML_SUFFIXES + _JSON_SUFFIXES:
            seen.add(real)
            yield entry
