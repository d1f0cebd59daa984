"""Tools of one name in several sources: merged where they are identical, and refused otherwise."""

import re
import shlex
from pathlib import Path

from msgspec.structs import replace

from toolcat.importer.grouping import unique
from toolcat.importer.sources import Source
from toolcat.util.data import JsonObject, canonical
from toolcat.util.errors import InputError
from toolcat.util.wording import names, plural, series

_FOLLOW = "`import` takes a copy once; to keep in step with a source, use `toolcat add`"


def merge_sources(sources: list[Source], existing: JsonObject, into: Path) -> list[Source]:
    """Each source less the tools that the catalog, or an earlier source, has already."""
    _refuse_clashes(sources, existing, into)
    seen = set(existing)
    merged = []
    for source in sources:
        merged.append(_without(source, [name for name in source.tools if name in seen]))
        seen.update(source.tools)
    if len(seen) == len(existing):
        raise InputError(f"{into} already has every one of these tools; nothing was written. {_FOLLOW}")
    return merged


def _without(source: Source, repeats: list[str]) -> Source:
    if not repeats:
        return source
    tools = {name: tool for name, tool in source.tools.items() if name not in repeats}
    groups = {
        name: group | {"tools": members}
        for name, group in source.groups.items()
        if (members := [member for member in group["tools"] if member in tools])
    }
    note = f"merged {plural(len(repeats), 'tool')} with an identical earlier one: {names(repeats)}"
    return replace(source, tools=tools, groups=groups, notes=(*source.notes, note))


def _refuse_clashes(sources: list[Source], existing: JsonObject, into: Path) -> None:
    first = {name: canonical(tool) for name, tool in existing.items()}
    owners = {name: [str(into)] for name in existing}
    disputed: dict[str, None] = {}
    to_rename: dict[str, Source] = {}
    for source in sources:
        for name, tool in source.tools.items():
            owners.setdefault(name, []).append(source.origin)
            if first.setdefault(name, canonical(tool)) != canonical(tool):
                disputed[name] = None
                to_rename[source.origin] = source
    if not disputed:
        return
    # A source that shares most of its names with the catalog is one that was imported before, and has changed since.
    is_again = all(2 * len(existing.keys() & source.tools) > len(source.tools) for source in to_rename.values())
    by_owners: dict[tuple[str, ...], list[str]] = {}
    for name in disputed:
        by_owners.setdefault(tuple(owners[name]), []).append(name)
    clashes = "; ".join(
        f"{series(origins, limit=len(origins))} differ on {names(tools, limit=len(tools))}"
        for origins, tools in by_owners.items()
    )
    options = _prefix_options(list(to_rename.values()), set(owners))
    if is_again:
        raise InputError(f"{clashes}; nothing was written. {_FOLLOW}. If these are other tools, add {options}")
    raise InputError(f"{clashes}; nothing was written; to keep them all, add {options}")


def _prefix_options(sources: list[Source], tools: set[str]) -> str:
    """Prefixes that bring no new clash, though two files may have one name."""
    options = []
    taken = {name[: match.start()] for name in tools for match in re.finditer("_", name)}
    for source in sources:
        prefix = unique(re.sub(r"\W+", "_", source.label, flags=re.ASCII).strip("_") or "other", taken)
        taken.add(prefix)
        options.append("--prefix " + shlex.quote(f"{source.origin}={prefix}_"))
    return " ".join(options)
