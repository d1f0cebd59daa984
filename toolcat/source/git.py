"""A catalog as a git revision has it. The work tree and the index are never touched."""

import os
import shutil
import subprocess
from pathlib import Path

from toolcat.errors import UsageError
from toolcat.source.trees import Tree, is_catalog_file
from toolcat.wording import code


def git_tree(path: Path, revision: str) -> Tree:
    """Files keep the names that they would have on disk. A revision without the catalog gives no files."""
    real = Path(os.path.realpath(path))
    top = _git(_folder_of(real), "rev-parse", "--show-toplevel")
    if top is None:
        raise UsageError(f"{code(revision)} is not a folder, and {path} is not in a git repository")
    root = Path(os.fsdecode(top.rstrip(b"\r\n")))
    tree = _resolve(root, revision)

    def in_repository(name: str) -> str:
        return Path(os.path.relpath(real / os.path.relpath(name, path), root)).as_posix()

    def listing(inside: str, name: Path, depth: int = 0) -> list[str]:
        """Links to folders are followed, as on disk."""
        kind = _git(
            root,
            "cat-file",
            "--batch-check=%(objecttype) %(objectname)",
            "--follow-symlinks",
            feed=[f"{tree}:{inside}"],
        )
        if not kind or not kind.startswith(b"tree") or depth > 8:
            is_file = kind and kind.startswith(b"blob") and (not depth or is_catalog_file(Path(name.name)))
            return [name.as_posix()] if is_file else []
        files = []
        for entry in (_git(root, "ls-tree", "-r", "-z", kind.split()[1].decode()) or b"").split(b"\0")[:-1]:
            details, _, raw = entry.partition(b"\t")
            below = os.fsdecode(raw)
            if details.startswith(b"120000") and not any(part.startswith(".") for part in Path(below).parts):
                files += listing(f"{inside}/{below}".lstrip("/"), name / below, depth + 1)
            elif b" blob " in details and is_catalog_file(Path(below)):
                files.append((name / below).as_posix())
        return files

    inside = in_repository(str(path))
    files = listing("" if inside == "." else inside, path)
    contents = dict(zip(files, _blobs(root, [f"{tree}:{in_repository(name)}" for name in files]), strict=True))

    def read(name: str) -> bytes:
        content = contents[name] if name in contents else _blobs(root, [f"{tree}:{in_repository(name)}"])[0]
        if content is None:
            raise UsageError(f"{name} cannot be read at {code(revision)}")
        return content

    return Tree(path.as_posix(), tuple(files), read)


def names_a_revision(path: Path, revision: str) -> bool:
    """In the repository that holds the path."""
    return bool(shutil.which("git") and _tree_of(_folder_of(path.resolve()), revision))


def _folder_of(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if folder.is_dir())


def _tree_of(folder: Path, revision: str) -> bytes | None:
    return _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}")


def _resolve(root: Path, revision: str) -> str:
    if tree := _tree_of(root, revision):
        return tree.decode().strip()
    if _git(root, "rev-parse", "--is-shallow-repository") == b"true\n":
        raise UsageError(
            f"{code(revision)} is not in this shallow clone; run `git fetch --unshallow`, or fetch that revision "
            "(with actions/checkout, set `fetch-depth: 0`)"
        )
    raise UsageError(f"{code(revision)} is neither a git revision nor a catalog on disk; you may need to fetch it")


def _blobs(root: Path, names: list[str]) -> list[bytes | None]:
    output = _git(root, "cat-file", "--batch", "--follow-symlinks", feed=names) or b""
    blobs: list[bytes | None] = []
    position = 0
    for _ in names:
        end = output.find(b"\n", position)
        header = output[position:end].split()
        size = int(header[-1]) if header and header[-1].isdigit() else -1  # A missing name has no body.
        blobs.append(output[end + 1 : end + 1 + size] if header[1:2] == [b"blob"] else None)
        position = end + size + 2
    return blobs


def _git(folder: Path, *arguments: str, feed: list[str] | None = None) -> bytes | None:
    """Standard output, or None on failure."""
    lines = b"".join(os.fsencode(line.replace("\n", " ")) + b"\n" for line in feed or ())
    try:
        result = subprocess.run(["git", *arguments], cwd=folder, input=lines, capture_output=True, check=False)
    except OSError as error:
        raise UsageError(f"cannot run git: {error.strerror}") from None
    return result.stdout if result.returncode == 0 else None
