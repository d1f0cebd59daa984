"""Findings in a lock, which nobody edits: where to mend them, and where to ignore them."""

from msgspec.structs import replace

from toolcat.catalog.model import Catalog
from toolcat.engine.collect import Report
from toolcat.findings import Finding
from toolcat.source.document import Position
from toolcat.util.wording import code


def stand_ins(catalog: Catalog, report: Report) -> list[Position]:
    """Where a comment covers a violation in a lock: on its source, and on its tool's `from` entry."""
    position = report.positions[0]
    source = _source_of(catalog, position.document.name)
    if source is None:
        return []
    positions = [catalog.position(("sources", source))]
    tool = report.source.tool_at(report.violation.location)
    path = ("tools", tool) if tool else position.path[:2]
    origin = catalog.origin_at(path)
    if origin and origin.overlay_home:
        positions.append(origin.overlay_home.position(path))
    return positions


def with_origin(catalog: Catalog, finding: Finding) -> Finding:
    source = _source_of(catalog, finding.file)
    if source is None:
        return finding
    origin = catalog.origin_at(finding.path)
    where = f"the source {code(source)}"
    if origin and origin.defined_in:
        where = f"{code(origin.defined_in, 300)}, of {where}"
    note = f"it is defined in {where}: mend it there and run `toolcat sync`"
    if origin:
        note += f", or lay a key over it with {code(f'from: {source}')}"
    return replace(finding, notes=(*finding.notes, note), fix=())


def _source_of(catalog: Catalog, file: str) -> str | None:
    return next((source for source, lock in catalog.locks.items() if lock.name == file), None)
