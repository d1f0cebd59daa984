"""The Python API: `load`, `check` and `compile`."""

import os
from pathlib import Path
from typing import TypeAlias

import msgspec

from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import compile_targets
from toolcat.engine.check import Checked, check_catalog, open_catalog
from toolcat.findings import Finding
from toolcat.report.text import render_findings
from toolcat.util.data import JsonObject
from toolcat.util.errors import UsageError
from toolcat.util.memo import save_memos

__all__ = ["Catalog", "CatalogError", "Finding", "UsageError", "check", "compile", "load"]

Source: TypeAlias = Catalog | str | os.PathLike[str]


class CatalogError(Exception):
    """The catalog has errors. `findings` holds them, and the message shows them."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(["the catalog has errors\n", *render_findings(self.findings)]).rstrip()


def load(path: str | os.PathLike[str] = "catalog") -> Catalog:
    """Read and check a catalog. Raises CatalogError if it has errors, and UsageError if it cannot be read."""
    checked = _checked(open_catalog(Path(path)))
    if errors := [finding for finding in checked.findings if finding.severity == "error"]:
        raise CatalogError(errors)
    return checked.catalog


def check(source: Source = "catalog") -> list[Finding]:
    """Every finding, info included. Only a path that cannot be read raises."""
    return _checked(source if isinstance(source, Catalog) else open_catalog(Path(source))).findings


def compile(source: Source, target: str) -> JsonObject:
    """A target's payload, as `toolcat build` writes it. A path is loaded first, and so may raise."""
    (compiled,) = compile_targets(source if isinstance(source, Catalog) else load(source), (target,))
    # The copy shares nothing with the catalog.
    return msgspec.json.decode(msgspec.json.encode(compiled.payload.body), type=JsonObject)


def _checked(catalog: Catalog) -> Checked:
    checked = check_catalog(catalog)
    save_memos()
    return checked
