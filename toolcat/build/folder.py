"""The output folder: what in it is stale, and replacing that safely."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from toolcat.data import as_object, as_text, dig
from toolcat.errors import UsageError
from toolcat.files import remove_leftovers, write_files
from toolcat.runtime.manifest import FILE_NAME, FORMAT_VERSION


def stale_files(folder: Path, files: dict[str, bytes]) -> list[str]:
    """Those that differ or are missing, and those that an earlier build left and this one would remove."""
    return _changed(folder, files) + _obsolete(folder, files)


def write_folder(folder: Path, files: dict[str, bytes]) -> tuple[list[str], list[str]]:
    """Returns the names written and the names removed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            remove_leftovers(folder)
            obsolete = _obsolete(folder, files)
            changed = _changed(folder, files)
            write_files({folder / name: files[name] for name in changed})
            for name in obsolete:
                (folder / name).unlink()
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None
    return changed, obsolete


def _changed(folder: Path, files: dict[str, bytes]) -> list[str]:
    return [name for name, content in files.items() if _read(folder / name) != content]


def _read(path: Path) -> bytes | None:
    """Git may have changed the line ends, which is no difference."""
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")
    except OSError:
        return None


def _obsolete(folder: Path, files: dict[str, bytes]) -> list[str]:
    path = folder / FILE_NAME
    try:
        manifest = as_object(msgspec.json.decode((_read(path) or b"").decode("utf-8-sig")))
    except (ValueError, RecursionError):
        return []  # Missing, or damaged as by a merge conflict. Nothing is known to be ours.
    version = manifest.get("version")
    if type(version) is not int or "targets" not in manifest:
        raise UsageError(f"{path} is not toolcat's; choose another folder with `--out`")
    if version > FORMAT_VERSION:
        raise UsageError(f"{path} has format version {version}; upgrade toolcat")
    listed = [as_text(dig(target, "file")) for target in as_object(manifest.get("targets")).values()]
    own = [name for name in listed if name == Path(name).name and name.endswith(".json") and name not in files]
    # Where case is ignored, a target renamed only in case still has the same file.
    current = [folder / name for name in files if (folder / name).exists()]
    return [
        name
        for name in dict.fromkeys(own)
        if (folder / name).is_file() and not any(map((folder / name).samefile, current))
    ]


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Two builds take turns. The lock is on the folder itself, so it leaves no file and dies with its holder."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
