"""Checking and loading a catalog with the help of the cache folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from toolcat.catalog.format import schema_text
from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import compile_targets
from toolcat.engine.check import Checked, check_catalog
from toolcat.engine.reuse import Outcome, check_tree
from toolcat.engine.snapshot import Snapshot
from toolcat.source.trees import Tree
from toolcat.util.cache import is_bypassed, read_entry, write_entry
from toolcat.util.credentials import is_secret_name, masked
from toolcat.util.data import digest

_PACKAGE = str(Path(__file__).parents[1])
_VALUE_KEYWORDS = frozenset({"default", "const", "enum", "example", "examples"})
_LIBRARIES = ("jsonschema_rs", "msgspec", "yaml")


def check_with_cache(tree: Tree, only: tuple[str, ...]) -> Outcome:
    name = _entry_name("check", tree, *only)
    earlier = None
    with suppress(ValueError):
        earlier = msgspec.msgpack.decode(read_entry(name) or b"", type=Snapshot)
    outcome = check_tree(tree, only, _key(), earlier)
    snapshot = outcome.snapshot
    if snapshot and snapshot is not earlier and not _quotes_a_credential(snapshot, earlier):
        with suppress(ValueError):  # A file's name may not be UTF-8.
            write_entry(name, msgspec.msgpack.encode(snapshot))
    return outcome


def load_and_check(tree: Tree) -> Checked:
    """For a command that needs all of the catalog as well as its findings."""
    if is_bypassed():
        return check_catalog(load_catalog(tree))
    steady = replace(tree, read=cache(tree.read))
    outcome = check_with_cache(steady, ())
    catalog = outcome.catalog or load_with_cache(steady)
    return Checked(catalog, outcome.compiled or compile_targets(catalog), outcome.findings, outcome.snapshot)


def load_with_cache(tree: Tree) -> Catalog:
    from toolcat.source.stored_yaml import StoredYaml

    name, earlier = _entry_name("files", tree), {}
    with suppress(ValueError):
        earlier = msgspec.msgpack.decode(read_entry(name) or b"", type=dict[str, bytes])
    files = StoredYaml(earlier, _program())
    catalog = load_catalog(tree, parse=files.read)
    if files.kept.keys() != earlier.keys():
        write_entry(name, msgspec.msgpack.encode(files.kept))
    return catalog


def _entry_name(kind: str, tree: Tree, *options: str) -> str:
    return f"{kind}-{digest(ascii([_PACKAGE, str(Path.cwd()), tree.root, options]))}"


def _quotes_a_credential(snapshot: Snapshot, earlier: Snapshot | None) -> bool:
    """A message may quote a default or an enum value."""
    if any(map(_is_about_a_secret, _paths(snapshot) - (_paths(earlier) if earlier else set()))):
        return True
    texts = _quotations(snapshot) - (_quotations(earlier) if earlier else set())
    return any(masked(text) != text for text in texts)


def _paths(snapshot: Snapshot) -> set[tuple[str, ...]]:
    return {place.steps for each in snapshot.reports for place in each.places}


def _is_about_a_secret(steps: tuple[str, ...]) -> bool:
    """A password's default may look like anything."""
    return not _VALUE_KEYWORDS.isdisjoint(steps) and any(map(is_secret_name, steps))


def _quotations(snapshot: Snapshot) -> set[str]:
    texts = {text for each in snapshot.reports for text in (each.message, each.help, each.subject)}
    texts.update(step for each in snapshot.reports for place in each.places for step in place.steps)
    texts.update(str(each.fix) for each in snapshot.reports if each.fix)
    texts.update(snapshot.units, snapshot.extents, (each.rule for each in snapshot.comments))
    return texts


def _key() -> str:
    return f"{date.today()} {_program()}"


@cache
def _program() -> str:
    """Hooks that are pinned to different commits share a version number, so the installed files stand for the program.

    Installing, upgrading or removing a library changes the folder that it is in.
    """
    modules = [str(sys.modules[name].__file__) for name in _LIBRARIES]
    folders = {str(Path(module).parents[1]) for module in modules} | {each for each in sys.path if "-packages" in each}
    stamps = [_stamp(path) for path in (*modules, *sorted(folders), *_files_below(_PACKAGE))]
    return digest(ascii([sys.version, digest(schema_text()), stamps]))


def _files_below(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _files_below(entry.path)


def _stamp(path: str) -> tuple[int, int, int] | None:
    """An image's layers may give every file the same time of modification, and cannot set the other."""
    with suppress(OSError):
        status = os.stat(path)  # noqa: PTH116 (making a Path takes longer than the call)
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
