"""The paths that a catalog depends on, found without loading it."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from toolcat.source.trees import disk_entries_below, disk_tree, is_hidden, read_file
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import as_object, dig
from toolcat.util.errors import UsageError


def footprint(catalog: Path) -> Iterator[Path]:
    """Its folder or file, whatever its links lead to, its system prompts and its locks."""
    yield catalog
    try:
        if catalog.is_dir():
            folders = [catalog, *(entry.path for entry in disk_entries_below(catalog) if entry.is_folder)]
            yield from (path for folder in folders for path in folder.iterdir() if path.is_symlink())
        for name in disk_tree(catalog).files:
            yield from _named_files(name)
    except UsageError:
        return  # That is for `check` to report, once a change touches the catalog.


def touches(changed: Iterable[Path], paths: Iterable[Path]) -> bool:
    """Whether a changed path is one of the paths, lies below one, or is a link or submodule on the way to one."""
    watched = {form for path in paths for form in _forms(path)}
    on_the_way = watched.union(*(path.parents for path in watched))
    for path in changed:
        for form in _forms(path):
            if form in on_the_way:
                return True
            if any(folder in watched and not is_hidden(form.relative_to(folder)) for folder in form.parents):
                return True
    return False


def _forms(path: Path) -> set[Path]:
    return {Path(os.path.abspath(path)), Path(os.path.realpath(path))}  # noqa: PTH100 (links must stay in the first)


def _named_files(name: str) -> Iterator[Path]:
    content = read_file(name)
    if b"system_prompt" not in content and b"sources" not in content:
        return
    data = read_yaml(name, content).data
    for source in as_object(dig(data, "sources")):
        if "\0" not in source:
            yield Path(name).parent / f"{source}.lock"
    for target in as_object(dig(data, "targets")).values():
        file = dig(target, "system_prompt")
        if isinstance(file, str) and "\0" not in file:
            yield Path(os.path.normpath(Path(name).parent / file))
