"""The initialization options."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct

from toolcat.findings import Severity
from toolcat.util.data import Json
from toolcat.util.errors import UsageError
from toolcat.util.wording import code


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    catalogs: tuple[str, ...] = ()
    show: Severity = "warning"

    def roots(self, folders: list[Path]) -> list[Path]:
        """A relative path is tried in each of the workspace's folders."""
        return [root for name in self.catalogs for root in _candidates(name, folders)]

    def missing(self, folders: list[Path]) -> list[str]:
        return [name for name in self.catalogs if not any(map(os.path.exists, _candidates(name, folders)))]


def _candidates(name: str, folders: list[Path]) -> list[Path]:
    return [Path(os.path.normpath(folder / name)) for folder in folders or [Path.cwd()]]


def read_options(given: Json) -> Options:
    try:
        return msgspec.convert(given or {}, Options)  # Lua sends an empty table as a list.
    except msgspec.ValidationError as error:
        example = code({"catalogs": ["tools"], "show": "info"})
        raise UsageError(f"the initialization options are not used: {error}; write them as in {example}") from None
