"""Whether the repository itself defines a source's tools, so that a commit can change them."""

import os
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from toolcat.catalog.sources import Source
from toolcat.sync.reading import working_folder
from toolcat.util.command_line import Command, parse_command
from toolcat.util.data import as_object, dig

# What these run cannot be told from their arguments, and is most often the project's own.
_SCRIPT_RUNNERS = ("sh", "bash", "zsh", "cmd", "pwsh", "powershell", "make", "just", "task", "mise", "tox", "nox")
_PACKAGE_RUNNERS = ("npm", "pnpm", "yarn", "bun", "deno", "uv", "poetry", "pdm", "hatch", "go", "cargo", "dotnet")
_ENTRY_FILES = ("__main__.py", "index.js")


def is_local(source: Source, project: Path) -> bool:
    """In doubt it is, since a needless check costs less than a missed change."""
    if source.kind != "stdio":
        return source.kind != "url"
    command, cwd = parse_command(source.address), working_folder(source, project)
    program = Path(command.program).stem
    if program in _SCRIPT_RUNNERS or program in _own_scripts(cwd):
        return True
    if program in _PACKAGE_RUNNERS and not {"run", "start", "task"}.isdisjoint(command.arguments):
        return True
    root = next((folder for folder in (project, *project.parents) if (folder / ".git").exists()), project)
    variables = source.settings.get("env", {}) | command.variables
    return any(_is_own_file(cwd / name, root) for name in _possible_files(command, variables.get("PYTHONPATH", "")))


def _possible_files(command: Command, python_path: str) -> Iterator[Path]:
    words = [command.program, *command.arguments]
    for word in words:
        path = Path(word.rpartition("=")[2].partition(":")[0])  # As in `--config=FILE` and `server.py:app`.
        yield from (path, *(path / name for name in _ENTRY_FILES))
    if command.program in ("node", "node.exe") and "." in words:
        yield Path("package.json")
    for option, module in pairwise(words):
        if option != "-m":
            continue
        for folder in (".", "src", *python_path.split(os.pathsep)):
            stem = Path(folder, *module.split("."))
            yield from (Path(f"{stem}.py"), stem / "__main__.py")


def _is_own_file(path: Path, root: Path) -> bool:
    """What is installed in the project's folder is not its own."""
    try:
        if not path.is_file() or not path.parent.resolve().is_relative_to(root.resolve()):
            return False
    except (OSError, ValueError):  # The word is no path at all.
        return False
    return not any(folder.name == "node_modules" or (folder / "pyvenv.cfg").exists() for folder in path.parents)


def _own_scripts(cwd: Path) -> list[str]:
    """The commands that the project installs."""
    try:
        settings = tomllib.loads((cwd / "pyproject.toml").read_text("utf-8-sig"))
    except (OSError, ValueError):
        return []
    return [*as_object(dig(settings, "project", "scripts")), *as_object(dig(settings, "tool", "poetry", "scripts"))]
