"""Where a catalog's files come from: the disk, or a git revision."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from toolcat.source.document import MAX_FILE_BYTES
from toolcat.util.errors import UsageError

YAML_SUFFIXES = (".yaml", ".yml")
JSON_SUFFIXES = (".json", ".jsonc", ".json5", ".jsonl")


class Tree(Struct, frozen=True):
    root: str
    files: tuple[str, ...]
    read: Callable[[str], bytes]  # Also serves files that the catalog names. Raises UsageError.
    json_files: tuple[str, ...] = ()  # They lie among the files, and are no part of the catalog.
    gaps: tuple[str, ...] = ()  # Why some of a git revision's files could not be listed.


class Entry(Struct, frozen=True):
    """A name in a folder."""

    path: Path
    real: str  # Where it leads, with every link followed.
    is_link: bool
    is_folder: bool


def is_hidden(relative: Path) -> bool:
    return any(part.startswith(".") for part in relative.parts)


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
    found = list(disk_entries_below(path))
    json_files = tuple(name for name in files_among(found, JSON_SUFFIXES) if Path(name).is_file())
    return Tree(path.as_posix(), files_among(found, YAML_SUFFIXES), read_file, json_files)


def disk_entries_below(folder: Path) -> Iterator[Entry]:
    return entries_below(folder, _disk_entries, {os.path.realpath(folder)})


def files_among(entries: Iterable[Entry], suffixes: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(e.path.as_posix() for e in entries if not e.is_folder and e.path.suffix.lower() in suffixes)


def entries_below(folder: Path, entries_of: Callable[[Path], list[Entry]], seen: set[str]) -> Iterator[Entry]:
    """The folders, YAML files and JSON files. Links are followed, and whatever they lead to is visited once."""
    for entry in sorted(entries_of(folder), key=lambda entry: (entry.is_link, entry.path.name)):
        if entry.path.name.startswith(".") or entry.real in seen:
            continue
        if entry.is_folder or entry.path.suffix.lower() in YAML_SUFFIXES + JSON_SUFFIXES:
            seen.add(entry.real)
            yield entry
        if entry.is_folder:
            yield from entries_below(entry.path, entries_of, seen)


def _disk_entries(folder: Path) -> list[Entry]:
    try:
        real = os.path.realpath(folder)
        with os.scandir(folder) as entries:
            return [_disk_entry(folder / each.name, each, real) for each in entries]
    except OSError as error:
        raise UsageError(f"cannot read {folder}: {error.strerror}") from None


def _disk_entry(path: Path, entry: os.DirEntry[str], real_folder: str) -> Entry:
    if entry.is_symlink():
        return Entry(path, os.path.realpath(path), True, path.is_dir())
    return Entry(path, f"{real_folder.rstrip(os.sep)}{os.sep}{entry.name}", False, entry.is_dir())
