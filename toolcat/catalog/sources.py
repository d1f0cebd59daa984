"""The sources that a catalog declares. Only `sync` reads a source; everything else reads its lock."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypeAlias, get_args
from zlib import crc32

from msgspec import Struct

from toolcat.catalog.merge import FROM_SOURCES, Merged
from toolcat.findings import Violation
from toolcat.util.data import JsonObject, canonical
from toolcat.util.wording import code, names

Kind: TypeAlias = Literal["python", "stdio", "url", "openapi", "file"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_ONLY_FOR: dict[str, tuple[Kind, ...]] = {
    "headers": ("url",),
    "env": ("python", "stdio"),
    "cwd": ("python", "stdio"),
    "interpreter": ("python",),
    "api": ("file",),
}


class Source(Struct, frozen=True):
    name: str
    kind: Kind
    settings: JsonObject  # As they are written, less the user's own keys.
    folder: Path  # Of the file that declares it.

    @property
    def address(self) -> str:
        """The reference, command, URL or file name."""
        return str(self.settings[self.kind])

    @property
    def lock_file(self) -> str:
        return (self.folder / f"{self.name}.lock").as_posix()

    @property
    def fingerprint(self) -> str:
        """Of the settings that decide what its lock holds. It guards against a forgotten sync, and nothing more."""
        decisive = {key: value for key, value in self.settings.items() if value and key != "interpreter"}
        return f"crc32:{crc32(canonical(decisive)):08x}"

    def path(self, relative: str) -> Path:
        return Path(os.path.normpath(self.folder / relative))


def declared_sources(merged: Merged) -> dict[str, Source]:
    """Those whose settings make sense. What is wrong with the others is added to `merged`."""
    sources = {}
    for name, entry in merged.sections["sources"].items():
        document = merged.homes["sources", name]
        if entry != document.data["sources"][name]:  # A setting broke the format, and that is reported already.
            continue
        if violations := list(_misfits(name, entry)):
            merged.violations["invalid-value"] += violations
            merged.partial.update(FROM_SOURCES)
            continue
        settings = {key: value for key, value in entry.items() if not key.startswith("x-")}
        sources[name] = Source(name, next(k for k in KINDS if k in entry), settings, Path(document.name).parent)
    return sources


def _misfits(name: str, entry: JsonObject) -> Iterator[Violation]:
    kinds = [kind for kind in KINDS if kind in entry]
    if len(kinds) != 1:
        problem = f"has both {names(kinds)}" if kinds else "does not say where its tools are"
        yield Violation(f"the source {code(name)} {problem}", ("sources", name), f"give one of {names(KINDS, 'or')}")
        return
    for key, takers in _ONLY_FOR.items():
        if key in entry and kinds[0] not in takers:
            message = f"{code(key)} goes with {names(takers, 'or')}, not with {code(kinds[0])}"
            yield Violation(message, ("sources", name, key), "remove it")
