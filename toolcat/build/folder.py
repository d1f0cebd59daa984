"""The output folder: what in it is stale, and replacing that safely."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import msgspec

from toolcat.build.artifacts import Emit
from toolcat.build.typescript import HEADER, TOOLS_FILE
from toolcat.runtime.errors import ToolboxError
from toolcat.runtime.manifest import FILE_NAME, FORMAT_VERSION, digest, read_json
from toolcat.util.data import as_list, as_object, as_text
from toolcat.util.errors import UsageError
from toolcat.util.files import remove_leftovers, write_files
from toolcat.util.wording import series


def earlier_emit(folder: Path) -> Emit:
    """What the folder was built with, so that a build without `--emit` neither drops its code nor leaves it stale."""
    # The file counts too, since a manifest can be deleted, or replaced in a merge by one from before.
    is_present = (_read(folder / TOOLS_FILE) or b"").startswith(HEADER.encode())
    return "typescript" if is_present or TOOLS_FILE in _earlier_files(folder) else "none"


def stale_files(folder: Path, files: dict[str, bytes]) -> list[str]:
    """Those that differ or are missing, and those that an earlier build left and this one would remove."""
    return _changed(folder, files) + _obsolete(folder, files, _earlier_files(folder))


def write_folder(folder: Path, files: dict[str, bytes]) -> tuple[list[str], list[str]]:
    """Returns the names written and the names removed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            earlier = _earlier_files(folder)
            changed, obsolete = _changed(folder, files), _obsolete(folder, files, earlier)
            _refuse_foreign(folder, changed, earlier)
            remove_leftovers(folder)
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


def _earlier_files(folder: Path) -> dict[str, set[str]]:
    """Each file that the folder's manifest lists, with its hashes. Raises if that manifest is not ours to replace."""
    path = folder / FILE_NAME
    if not path.exists():
        return {}
    text = (_read(path) or b"").decode("utf-8-sig", errors="replace")
    try:
        manifest = as_object(msgspec.json.decode(text))
    except (ValueError, RecursionError):
        return _files_in_damaged(path, text)
    version, targets = manifest.get("version"), list(as_object(manifest.get("targets")).values())
    if type(version) is int and version > FORMAT_VERSION and manifest.keys() >= {"targets", "tools"}:
        raise UsageError(f"{path} has format version {version}; upgrade toolcat")
    if not targets or not all(as_object(target).keys() >= {"api", "file", "sha256"} for target in targets):
        raise _foreign([path])
    entries = [*targets, *map(as_object, as_list(manifest.get("emitted")))]
    return {as_text(entry.get("file")): {as_text(entry.get("sha256"))} for entry in entries}


def _files_in_damaged(path: Path, text: str) -> dict[str, set[str]]:
    """Building again is how a merge conflict in the manifest gets mended, so its lines are read one by one."""
    hashes = set(re.findall(r'"sha256": "([0-9a-f]{64})"', text))
    if not hashes or '"null_means_omitted"' not in text:
        raise _foreign([path])
    return dict.fromkeys(re.findall(r'(?m)^ {6}"file": "([^"]+)"', text), hashes)


def _refuse_foreign(folder: Path, changed: list[str], earlier: dict[str, set[str]]) -> None:
    # Where case is ignored, a target renamed only in case still has the same file.
    ours = [folder / name for name in (*earlier, FILE_NAME) if (folder / name).exists()]
    present = [folder / name for name in changed if (folder / name).exists()]
    foreign = [path for path in present if not any(map(path.samefile, ours))]
    # A link may lead anywhere, so being listed in the manifest does not prove that `build` wrote its target.
    links = [path for path in present if path.is_symlink() and path.name in earlier]
    foreign += [path for path in links if _hash_of(path) not in earlier[path.name]]
    if foreign:
        raise _foreign(foreign)


def _foreign(paths: list[Path]) -> UsageError:
    them = "it" if len(paths) == 1 else "them"
    return UsageError(
        f"{series(map(str, paths))} would be overwritten, and nothing shows that toolcat wrote {them}; "
        f"move or delete {them}, or choose another folder with `--out`"
    )


def _obsolete(folder: Path, files: dict[str, bytes], earlier: dict[str, set[str]]) -> list[str]:
    """The files that this build no longer makes. One that someone has changed since is no longer ours."""
    current = [folder / name for name in files if (folder / name).exists()]
    return [
        name
        for name, hashes in earlier.items()
        if name == Path(name).name
        and name not in files
        and _hash_of(folder / name) in hashes
        and not any(map((folder / name).samefile, current))
    ]


def _hash_of(path: Path) -> str | None:
    if path.suffix == ".ts":
        content = _read(path)
        return None if content is None else sha256(content).hexdigest()
    try:
        return digest(read_json(path))
    except (ToolboxError, RecursionError):
        return None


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
