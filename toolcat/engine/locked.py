"""Findings in a lock, which nobody edits: where to mend them, and where to ignore them."""

from msgspec.structs import replace

from toolcat.catalog.model import Catalog
from toolcat.engine.reports import Report, place_of
from toolcat.util.wording import code


def with_origin(catalog: Catalog, report: Report) -> Report:
    """A comment covers one in a lock if it stands on the source, or on the tool's `from` entry."""
    place = report.places[0]
    source = next((source for source, lock in catalog.locks.items() if lock.name == place.span.file), None)
    if source is None:
        return report
    positions = [catalog.position(("sources", source))]
    path = ("tools", report.tool) if report.tool else place.path[:2]
    if (own := catalog.origin_at(path)) and own.overlay_home:
        positions.append(own.overlay_home.position(path))
    origin = catalog.origin_at(place.path)
    where = f"the source {code(source)}"
    if origin and origin.defined_in:
        where = f"{code(origin.defined_in, 300)}, of {where}"
    note = f"it is defined in {where}: mend it there and run `toolcat sync`"
    if origin:
        note += f", or lay a key over it with {code(f'from: {source}')}"
    stand_ins = tuple(place_of(position, with_children=True) for position in positions)
    return replace(report, origin=note, stand_ins=stand_ins, fix=())
