"""The Python API: `load`, `check`, `compile` and `build`."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias, get_args

import msgspec

from toolcat.build.artifacts import Emit, artifacts
from toolcat.build.folder import earlier_emit, stale_files, write_folder
from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import compile_targets
from toolcat.engine.check import Checked, check_catalog, open_catalog
from toolcat.findings import Finding
from toolcat.report.text import render_findings
from toolcat.util.data import JsonObject
from toolcat.util.errors import InputError, UsageError
from toolcat.util.memo import save_memos
from toolcat.util.wording import code, suggest

__all__ = ["Catalog", "CatalogError", "Finding", "UsageError", "build", "check", "compile", "load"]

Source: TypeAlias = Catalog | str | os.PathLike[str]


class CatalogError(Exception):
    """The catalog has errors. `findings` holds them, and the message shows them."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(["the catalog has errors\n", *render_findings(self.findings)]).rstrip()


@contextmanager
def _without_collections() -> Iterator[None]:
    """A catalog is a large tree with no cycles, and searching it for them would double the time that it takes."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collections()
def load(path: str | os.PathLike[str] = "catalog") -> Catalog:
    """Read and check a catalog. Raises CatalogError if it has errors, and UsageError if it cannot be read."""
    return _without_errors(open_catalog(Path(path))).catalog


@_without_collections()
def check(source: Source = "catalog") -> list[Finding]:
    """Every finding, info included. Only a path that cannot be read raises."""
    return _checked(source if isinstance(source, Catalog) else open_catalog(Path(source))).findings


@_without_collections()
def compile(source: Source, target: str) -> JsonObject:
    """A target's payload, as `toolcat build` writes it. A path is loaded first, and so may raise."""
    (compiled,) = compile_targets(source if isinstance(source, Catalog) else load(source), (target,))
    # The copy shares nothing with the catalog.
    return msgspec.json.decode(msgspec.json.encode(compiled.payload.body), type=JsonObject)


@_without_collections()
def build(
    source: Source = "catalog",
    out: str | os.PathLike[str] = "payloads",
    *,
    emit: Emit | None = None,
    check: bool = False,
) -> list[Path]:
    """Do as `toolcat build` does. Returns the files written or removed, or with `check`, those that would be.

    It is `toolcat.api.build` alone, because `toolcat.build` is a package.
    """
    if emit is not None and emit not in get_args(Emit):
        raise UsageError(f"cannot emit {code(str(emit))}; {suggest(str(emit), get_args(Emit))}")
    folder = Path(out)
    checked = _without_errors(source if isinstance(source, Catalog) else open_catalog(Path(source)))
    try:
        files = artifacts(checked.catalog, checked.compiled, emit or earlier_emit(folder))
    except InputError as error:
        raise UsageError(str(error)) from None
    if check:
        return [folder / name for name in stale_files(folder, files)]
    written, removed = write_folder(folder, files)
    return [folder / name for name in written + removed]


def _without_errors(catalog: Catalog) -> Checked:
    checked = _checked(catalog)
    if errors := [finding for finding in checked.findings if finding.severity == "error"]:
        raise CatalogError(errors)
    return checked


def _checked(catalog: Catalog) -> Checked:
    checked = check_catalog(catalog)
    save_memos()
    return checked
