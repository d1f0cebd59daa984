"""What one check of a catalog keeps for the next: its reports, and digests of all that they depend on."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from toolcat.catalog.model import Catalog, Extent, Group
from toolcat.compiler.compile import Compiled
from toolcat.engine.reports import Comment, Report
from toolcat.rules.gists import Gist, Share
from toolcat.source.document import Document
from toolcat.util.data import Json, JsonObject, as_object, digest, without

_BODY_KEYS = frozenset({"description", "parameters", "returns", "questions"})
_SCHEMA_KEYS = frozenset({"parameters", "returns", "arguments"})
_OWN_SECTIONS = ("tools", "groups")


class File(Struct, frozen=True, array_like=True):
    content: str
    outline: str  # Of all but its tools and groups, and of their names.
    is_shared: bool  # Whether it has a section that every group needs.


class Unit(Struct, frozen=True, array_like=True):
    """A group with its tools, which is the least that is checked again."""

    files: tuple[str, ...]
    outline: str


class Snapshot(Struct, frozen=True, kw_only=True):
    key: str  # Of the program, the date and the options.
    root: str
    subject: str
    files: dict[str, File]
    json_files: tuple[str, ...]
    others: dict[str, str | None]  # The content of each further file that was read, such as a lock. None if unreadable.
    units: dict[str, Unit]  # By group.
    extents: dict[str, Extent]
    summaries: dict[str, dict[str, Json]]  # By gist and target, and then by group.
    reports: list[Report]
    comments: list[Comment]


def is_regular(catalog: Catalog) -> bool:
    """Whether nothing went wrong in loading it, and its groups divide its tools among them."""
    members = sum(len(group.tools) for group in catalog.groups.values())
    is_divided = members == len(catalog.tools) and catalog.group_of.keys() == catalog.tools.keys()
    return is_divided and not any(catalog.violations.values()) and not catalog.partial


def file_of(document: Document, content: str) -> File:
    data = as_object(document.data)
    rest, names = without(data, *_OWN_SECTIONS), [list(as_object(data.get(key))) for key in _OWN_SECTIONS]
    return File(content, digest([rest, names, not document.text.strip()]), is_shared=bool(without(rest, "version")))


def units_of(catalog: Catalog, reports: Iterable[Report]) -> dict[str, Unit]:
    """A report of a check that is not local is found again by its path, so a schema that it lies in must not change."""
    pinned = {
        report.tool
        for report in reports
        if not report.is_local and any(_is_in_a_schema(place.path) for place in report.places)
    }
    return {name: _unit(catalog, group, pinned) for name, group in catalog.groups.items()}


def summaries_of(compiled: list[Compiled], gists: list[Gist]) -> Iterator[tuple[str, Gist, dict[str, Json]]]:
    """Each gist on each target, with a key for the two, and its summary of each group."""
    for each in compiled:
        shares = {name: Share(each, group, []) for name, group in each.catalog.groups.items()}
        for function in each.payload.functions:
            if function.name in each.planned:  # A built-in tool may be a function too.
                shares[each.catalog.group_of[function.name]].functions.append(function)
        sent = {name: share for name, share in shares.items() if share.functions}
        for index, gist in enumerate(gists):
            if gist.on_each_target or each is compiled[0]:
                summaries = (
                    (name, gist.summarize(share)) for name, share in (sent if gist.on_each_target else shares).items()
                )
                yield f"{index} {each.target.name}", gist, {name: own for name, own in summaries if own is not None}


def _is_in_a_schema(path: tuple[str | int, ...]) -> bool:
    return path[:1] == ("schemas",) or not _SCHEMA_KEYS.isdisjoint(path[2:])


def _unit(catalog: Catalog, group: Group, pinned: set[str]) -> Unit:
    homes, outlines = [catalog.homes["groups", group.name]], [_outline(catalog.written["groups"][group.name])]
    for name in group.tools:
        origin, entry = catalog.tools[name].origin, catalog.written["tools"][name]
        if home := origin.overlay_home if origin else catalog.homes["tools", name]:
            homes.append(home)
        keys = _BODY_KEYS - _SCHEMA_KEYS if name in pinned else _BODY_KEYS
        outlines.append(_outline(entry, keys))
        if origin:  # The overlay decides in which file a key stands.
            outlines.append(_outline(origin.overlay, keys))
    return Unit(tuple(dict.fromkeys(home.name for home in homes)), digest(outlines))


def _outline(entry: JsonObject, body_keys: frozenset[str] = _BODY_KEYS) -> JsonObject:
    outline = {key: None if key in body_keys else value for key, value in entry.items()}
    if "overrides" in entry:
        outline["overrides"] = {target: _outline(keys, body_keys) for target, keys in entry["overrides"].items()}
    return outline
