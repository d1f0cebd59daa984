"""Asking git about repositories and revisions. The work tree and the index are never changed."""

import os
import subprocess
from pathlib import Path
from typing import NoReturn

from toolcat.util.errors import UsageError
from toolcat.util.wording import code

_DEEPEN = "run `git fetch --unshallow` (with actions/checkout, set `fetch-depth: 0`; on GitLab, `GIT_DEPTH: 0`)"


def git(folder: Path, *arguments: str, feed: str = "") -> bytes:
    """Its standard output. A failure raises UsageError, in git's own words."""
    try:
        result = subprocess.run(["git", *arguments], cwd=folder, input=feed.encode(), capture_output=True, check=False)
    except OSError as error:
        raise UsageError(f"cannot run git: {error.strerror}") from None
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise UsageError(f"git failed: {reason.removeprefix('fatal: ')}")
    return result.stdout


def ask(folder: Path, *arguments: str) -> str:
    """The answer to a question that git says no to by failing, in which case it is empty."""
    try:
        return os.fsdecode(git(folder, *arguments)).rstrip("\r\n")
    except UsageError:
        return ""


def changed_paths(root: Path, kinds: str, *revisions: str) -> list[Path]:
    """`kinds` holds the letters of `git diff --diff-filter`. A renamed file counts as deleted."""
    options = ("--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=dirty")
    output = git(
        root, "-c", "diff.autoRefreshIndex=false", "diff", *options, f"--diff-filter={kinds}", *revisions, "--"
    )
    return [root / os.fsdecode(name) for name in output.split(b"\0")[:-1]]


def is_tracked(root: Path, path: Path) -> bool:
    """Whether the index has the path, or anything below it."""
    return bool(ask(root, "--literal-pathspecs", "ls-files", "--", str(path)))


def repository_of(path: Path) -> Path:
    """The root of the repository whose revisions say what the path used to be.

    That is the working directory's, also where the way to the path leads through one of its links or submodules.
    """
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (links must stay in it)
    for start in dict.fromkeys([Path.cwd(), _folder_of(whole.parent)]):
        top = ask(start, "rev-parse", "--show-toplevel")
        if top and (inside := path_in(Path(top), whole)) is not None and _belongs(Path(top), inside):
            return Path(top)
    return Path(os.fsdecode(git(_folder_of(whole.resolve()), "rev-parse", "--show-toplevel")).rstrip("\r\n"))


def path_in(root: Path, path: Path) -> Path | None:
    """The path from the root, if it leads there. Links are followed only until it does."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (links must stay in it)
    if whole.is_relative_to(root):
        return whole.relative_to(root)
    for start in reversed((whole, *whole.parents)):
        if (real := Path(os.path.realpath(start))).is_relative_to(root):
            return real.relative_to(root) / whole.relative_to(start)
    return None


def _belongs(root: Path, inside: Path) -> bool:
    """False behind a link or in a nested repository that the root's repository does not track."""
    for step in reversed([inside, *inside.parents][:-1]):
        if (root / step).is_symlink() or (root / step / ".git").exists():
            return is_tracked(root, step)
    return True


def _folder_of(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if folder.is_dir())


def names_a_revision(path: Path, revision: str) -> bool:
    """In the repository that holds the path."""
    try:
        return bool(_object(repository_of(path), revision, "tree"))
    except UsageError:
        return False


def tree_id(root: Path, revision: str) -> str:
    return _object(root, revision, "tree") or _refuse(root, revision)


def merge_base(root: Path, revision: str) -> str:
    """The commit at which the work tree's history left the revision's."""
    commit = _object(root, revision, "commit") or _refuse(root, revision)
    # During a merge, the work tree already holds what is being merged.
    heads = ["HEAD", "MERGE_HEAD"] if _object(root, "MERGE_HEAD", "commit") else ["HEAD"]
    if found := ask(root, "merge-base", commit, *heads):
        return found
    if _is_shallow(root):
        raise UsageError(f"this shallow clone lacks the merge base of {code(revision)} and `HEAD`; {_DEEPEN}")
    raise UsageError(f"{code(revision)} and `HEAD` have no commit in common; leave `--merge-base` out")


def _object(root: Path, revision: str, kind: str) -> str:
    return ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{{kind}}}")


def _is_shallow(root: Path) -> bool:
    return ask(root, "rev-parse", "--is-shallow-repository") == "true"


def _refuse(root: Path, revision: str) -> NoReturn:
    if _is_shallow(root):
        raise UsageError(f"{code(revision)} is not in this shallow clone; fetch that revision, or {_DEEPEN}")
    raise UsageError(f"{code(revision)} is neither a git revision nor a catalog on disk; you may need to fetch it")
