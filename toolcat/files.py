"""Writing files so that a reader, or a crash, never meets half of one."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from toolcat.errors import UsageError


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Stage every file, then rename them into place in order. A failure in staging changes nothing."""
    staged: dict[Path, Path] = {}
    try:
        for given, content in contents.items():
            path = Path(os.path.realpath(given))
            if path.is_dir():
                raise UsageError(f"cannot write {given}: it is a folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".{path.name}.{os.getpid()}.toolcat-tmp")
            staged[path].write_bytes(content)
            if path.exists():
                shutil.copymode(path, staged[path])
        for path, temporary in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {error.filename or given}: {error.strerror}") from None
    finally:
        for temporary in staged.values():
            if temporary.exists():
                temporary.unlink()


def remove_leftovers(folder: Path) -> None:
    """Delete what a killed process had staged. Only for the holder of the folder's lock."""
    for temporary in folder.glob(".*.toolcat-tmp"):
        temporary.unlink()
