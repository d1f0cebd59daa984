"""Which of a catalog's sources a run of `sync` reads. It needs no lock, and no more of the catalog than them."""

from itertools import pairwise
from pathlib import Path

from toolcat.catalog.merge import Merged
from toolcat.catalog.sources import Source, declared_sources
from toolcat.importer.command_line import parse_command
from toolcat.source.document import Position
from toolcat.source.trees import disk_tree
from toolcat.source.yaml_reader import read_yaml
from toolcat.sync.reading import working_folder
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, suggest


def sources_of(catalog: Path, only: tuple[str, ...]) -> list[Source]:
    tree = disk_tree(catalog)
    merged = Merged(tuple(read_yaml(name, tree.read(name)) for name in tree.files))
    sources = declared_sources(merged)
    _require_whole(merged)
    for name in only:
        if name not in sources:
            raise UsageError(f"there is no source {code(name)}; {suggest(name, sources, 'declare one with `add`')}")
    if not sources:
        raise UsageError(f"{catalog} has no sources; declare one with `toolcat add`")
    return [source for name, source in sources.items() if not only or name in only]


def _require_whole(merged: Merged) -> None:
    """Mistakes elsewhere are for `check`. One that may hide a source or its settings stops the run."""
    causes = []
    for rule, violations in merged.violations.items():
        for violation in violations:
            position = violation.location
            if not isinstance(position, Position):
                assert isinstance(position, tuple)
                position = merged.homes["sources", str(position[1])].position(position)
            # A repeated key has no path, so it may be among the sources.
            if position.path[:1] == ("sources",) or (len(position.path) < 2 and rule != "cut-text"):
                place = f"{position.document.name}:{position.document.line_at(position.offset)}"
                causes.append(f"{place}: {violation.message}; {violation.help}")
    if causes:
        raise UsageError(causes[0])


def is_local(source: Source, project: Path) -> bool:
    """Whether the repository itself defines the tools, so that a commit can change them."""
    if source.kind != "stdio":
        return source.kind != "url"
    command, cwd = parse_command(source.address), working_folder(source, project)
    root = next((folder for folder in (project, *project.parents) if (folder / ".git").exists()), project)
    words = [command.program, *command.arguments]
    paths = [cwd / word.rpartition("=")[2].partition(":")[0] for word in words if word]
    for option, module in pairwise(words):
        if option == "-m":
            stem = module.replace(".", "/")
            paths += [cwd / folder / name for folder in (".", "src") for name in (f"{stem}.py", f"{stem}/__main__.py")]
    return any(_is_own_file(path, root) for path in paths) or _runs_a_project_script(words, cwd)


def _is_own_file(path: Path, root: Path) -> bool:
    """What is installed in the project's folder is not its own."""
    try:
        if not path.is_file() or not path.parent.resolve().is_relative_to(root.resolve()):
            return False
    except (OSError, ValueError):  # The word is no path at all.
        return False
    return not any(folder.name == "node_modules" or (folder / "pyvenv.cfg").exists() for folder in path.parents)


def _runs_a_project_script(words: list[str], cwd: Path) -> bool:
    """As `npm start`, `go run .` and `uv run my-server` do, though they name no file."""
    manifests = {
        **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "package.json"),
        **dict.fromkeys(("uv", "poetry", "pdm", "hatch"), "pyproject.toml"),
        "go": "go.mod",
        "cargo": "Cargo.toml",
    }
    manifest = manifests.get(Path(words[0]).stem)
    return manifest is not None and (cwd / manifest).is_file() and not {"run", "start"}.isdisjoint(words[1:])
