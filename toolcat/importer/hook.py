"""Setting up pre-commit to check a catalog with the toolcat that is installed."""

import shutil
import subprocess
from pathlib import Path

from toolcat.data import compact
from toolcat.errors import UsageError
from toolcat.files import write_files

CONFIG = Path(".pre-commit-config.yaml")


def hook_snippet(catalog: Path) -> str:
    return f"""\
repos:
  - repo: local
    hooks:
      - id: toolcat-check
        name: toolcat check
        entry: toolcat check
        args: [{compact(catalog.as_posix())}]
        language: system
        pass_filenames: false
        always_run: true
"""


def require_hook_setup() -> None:
    """Called before anything is written, so that a refusal leaves nothing behind."""
    if CONFIG.exists():
        raise UsageError(f"{CONFIG} exists, and is never overwritten; leave `--hook` out, and add the hook to it")
    if not Path(".git").exists():
        raise UsageError("`--hook` works at the top of a git repository")
    if not shutil.which("pre-commit"):
        raise UsageError("`--hook` needs pre-commit; install it with `pip install pre-commit`")


def install_hook(catalog: Path) -> None:
    write_files({CONFIG: hook_snippet(catalog).encode()})
    result = subprocess.run(["pre-commit", "install"], capture_output=True, text=True, check=False)
    if result.returncode:
        raise UsageError(f"`pre-commit install` failed: {(result.stdout or result.stderr).strip()}")
