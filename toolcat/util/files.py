"""Writing files so that a reader, or a crash, never meets half of one."""

import os
import shutil
from collections.abc import Mapping
from io import FileIO
from pathlib import Path

from toolcat.util.errors import UsageError


def write_files(contents: Mapping[Path, bytes], *, keep_links: bool = False) -> None:
    """Stage every file, then rename them into place in order. A failure in staging changes nothing.

    Renaming makes a new file. With `keep_links`, one that would so lose a hard link or its owner is written in place.
    """
    staged: dict[Path, Path] = {}
    in_place: set[Path] = set()
    try:
        for given, content in contents.items():
            path = Path(os.path.realpath(given))
            if path.is_dir():
                raise UsageError(f"cannot write {given}: it is a folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".{path.name}.{os.getpid()}.toolcat-tmp")
            staged[path].write_bytes(content)
            if path.exists() and not _take_over(path, staged[path]) and keep_links:
                path.open("r+b").close()  # Fails now, while nothing has changed.
                in_place.add(path)
        for path, temporary in staged.items():
            if path in in_place:
                _overwrite(path, temporary.read_bytes())
            else:
                temporary.replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {error.filename or given}: {error.strerror}") from None
    finally:
        for temporary in staged.values():
            if temporary.exists():
                temporary.unlink()


def _take_over(path: Path, temporary: Path) -> bool:
    """Give the new file the old one's owner and mode. False if renaming it into place would still lose something."""
    old, new = path.stat(), temporary.stat()
    has_owner = True
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        try:
            os.chown(temporary, old.st_uid, old.st_gid)
        except OSError:
            has_owner = False
    shutil.copymode(path, temporary)
    return has_owner and old.st_nlink == 1


def _overwrite(path: Path, content: bytes) -> None:
    """In one write, and never empty on the way. If the write fails, the old content goes back."""
    with path.open("r+b", buffering=0) as file:
        old = file.read()
        try:
            _replace_content(file, content)
        except OSError:
            _replace_content(file, old)
            raise


def _replace_content(file: FileIO, content: bytes) -> None:
    file.seek(0)
    while content:
        content = content[file.write(content) :]
    file.truncate()


def remove_leftovers(folder: Path) -> None:
    """Delete what a killed process had staged. Only for the holder of the folder's lock."""
    for temporary in folder.glob(".*.toolcat-tmp"):
        temporary.unlink()
