"""Setting up pre-commit to check a catalog with the toolcat that is installed."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import msgspec

from toolcat.util.data import as_object, compact, dig
from toolcat.util.errors import UsageError
from toolcat.util.files import write_files

CONFIG = Path(".pre-commit-config.yaml")
_USUAL_PAYLOADS = Path("payloads")


def hook_snippet(catalog: Path, *, syncs: bool = False) -> str:
    """The hook that checks the catalog, and those that keep its locks and its committed payloads current."""
    text = "repos:\n  - repo: local\n    hooks:\n"
    if syncs:
        text += _sync_hook(catalog)
    text += _hook("toolcat-check", "toolcat check", "check", [catalog.as_posix()])
    if payloads := committed_payloads():
        text += _hook(
            "toolcat-build-check", "toolcat build --check", "build", [catalog.as_posix(), "--out", payloads.as_posix()]
        )
    return text


def _hook(id: str, name: str, action: str, arguments: list[str]) -> str:
    return f"""\
      - id: {id}
        name: {name}
        entry: toolcat hook {action}
        args: [{", ".join(map(compact, arguments))}]
        language: system
        types: []
        always_run: true
        require_serial: true
"""


def _sync_hook(catalog: Path) -> str:
    """Any file may define a tool, so it always runs, and it needs the project's own environment."""
    return f"""\
      - id: toolcat-sync-check
        name: toolcat sync --check
        entry: toolcat sync --check --local
        args: [{compact(catalog.as_posix())}]
        language: system
        always_run: true
        pass_filenames: false
"""


def has_sync_hook(catalog: Path) -> bool:
    return CONFIG.is_file() and _sync_hook(catalog) in CONFIG.read_text("utf-8", errors="replace")


def committed_payloads() -> Path | None:
    """The folder of built files that git tracks or would add. Among several, only the usual one is a safe guess."""
    listed = _git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/manifest.json")
    folders = {Path(name).parent for name in listed.split("\0") if name and _is_a_manifest(Path(name))}
    if _USUAL_PAYLOADS in folders:
        return _USUAL_PAYLOADS
    return folders.pop() if len(folders) == 1 else None


def _is_a_manifest(path: Path) -> bool:
    try:
        targets = as_object(dig(msgspec.json.decode(path.read_bytes()), "targets"))
    except (OSError, ValueError, RecursionError):
        return False
    return any({"api", "file", "sha256"} <= as_object(target).keys() for target in targets.values())


def hook_obstacle() -> str | None:
    """Why the hook cannot be installed, with what to do instead. It is asked before anything is written."""
    if CONFIG.exists() or CONFIG.is_symlink():
        return f"{CONFIG} exists, and is never overwritten; leave `--hook` out, and add the hooks above to it"
    if not Path(".git").exists():
        return "`--hook` works at the top of a git repository"
    if _git("config", "core.hooksPath"):
        return (
            "git's `core.hooksPath` is set, so pre-commit cannot install itself; leave `--hook` out, put the lines "
            f"above in {CONFIG}, and call `pre-commit run` from your own hook"
        )
    if not shutil.which("pre-commit"):
        return "`--hook` needs pre-commit; install it with `pip install pre-commit`"
    return None


def install_hook(catalog: Path, written: list[Path], new_folders: list[Path], *, syncs: bool = False) -> None:
    """On failure, the files and folders that were just made are removed, so that the command can be run again."""
    try:
        write_files({CONFIG: hook_snippet(catalog, syncs=syncs).encode()})
        result = subprocess.run(["pre-commit", "install"], capture_output=True, text=True, check=False)
        if result.returncode:
            raise UsageError(f"`pre-commit install` failed: {(result.stdout or result.stderr).strip()}")
    except (UsageError, OSError) as error:
        for path in (CONFIG, *written):
            path.unlink(missing_ok=True)
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()
        raise UsageError(f"{error}; nothing was written") from None


def missing_folders(catalog: Path) -> list[Path]:
    """Those that writing the catalog will make, the innermost first."""
    return [folder for folder in (catalog, *catalog.parents) if not folder.exists()]


def _git(*arguments: str) -> str:
    """Its output, which is empty outside a repository and where there is no git."""
    try:
        return os.fsdecode(subprocess.run(["git", *arguments], capture_output=True, check=False).stdout)
    except OSError:
        return ""
