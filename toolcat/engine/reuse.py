"""Checking a catalog again after an edit, with the same findings as a first check would give.

The groups that an edit touches are loaded alone, and the local checks are run on them. Every other report is kept if
the edit left all outlines and gists as they were. Otherwise, the whole catalog is checked.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled, compile_targets
from toolcat.engine.check import subject_of
from toolcat.engine.lint import comments_of, conclude, run_checks
from toolcat.engine.reports import Place, Report, place_of
from toolcat.engine.silence import comments_in
from toolcat.engine.snapshot import Snapshot, file_of, is_regular, summaries_of, units_of
from toolcat.findings import Finding
from toolcat.rules import RULES
from toolcat.source.document import Document, read_document
from toolcat.source.trees import Tree
from toolcat.util.data import Json, digest
from toolcat.util.errors import UsageError


class Outcome(Struct, frozen=True):
    findings: list[Finding]
    subject: str
    snapshot: Snapshot | None  # None where nothing of this check could be used again.
    catalog: Catalog | None  # None unless all of it had to be loaded.
    compiled: list[Compiled] = []  # That catalog's targets.


def check_tree(
    tree: Tree, only: tuple[str, ...], key: str, earlier: Snapshot | None, like: Catalog | None = None
) -> Outcome:
    """`key` stands for all that findings depend on but the files. `like` spares parsing what has not changed."""
    contents: dict[str, bytes | None] = {}

    def read(name: str) -> bytes:
        """Each file is read once, so its digest is that of what was checked, even if it is being written."""
        if (content := contents.setdefault(name, None)) is None:
            content = contents[name] = tree.read(name)
        return content

    steady = replace(tree, read=read)
    if earlier and earlier.key == key and (outcome := check_edits(steady, only, earlier, like)):
        return outcome
    catalog = load_catalog(steady, like=like)
    compiled = compile_targets(catalog, only)
    reports, comments = run_checks(catalog, compiled), comments_of(catalog)
    findings, subject = conclude(reports, comments, catalog, compiled), subject_of(catalog, compiled)
    if not is_regular(catalog) or not catalog.tools or any(report.is_secret for report in reports):
        return Outcome(findings, subject, None, catalog, compiled)
    digests = {name: None if content is None else digest(content) for name, content in contents.items()}
    snapshot = Snapshot(
        key=key,
        root=tree.root,
        subject=subject,
        files={each.name: file_of(each, str(digests.pop(each.name))) for each in catalog.documents},
        json_files=tree.json_files,
        others=digests,
        units=units_of(catalog, reports),
        extents={each.target.name: each.plan.extent for each in compiled},
        summaries={name: summaries for name, _, summaries in summaries_of(compiled, RULES.gists)},
        reports=[_with_places(report, _without_text) for report in reports],
        comments=[replace(comment, place=_without_text(comment.place)) for comment in comments],
    )
    return Outcome(findings, subject, snapshot, catalog, compiled)


def check_edits(tree: Tree, only: tuple[str, ...], earlier: Snapshot, like: Catalog | None) -> Outcome | None:
    """None where the edits may reach beyond the groups that they are in."""
    if tree.files != tuple(earlier.files) or tree.json_files != earlier.json_files:
        return None
    if any(_digest_of(tree, name) != content for name, content in earlier.others.items()):
        return None
    digests = {name: digest(tree.read(name)) for name in tree.files}
    edited = {name for name, file in earlier.files.items() if file.content != digests[name]}
    groups = {name for name, unit in earlier.units.items() if not edited.isdisjoint(unit.files)}
    if len(groups) > max(1, len(earlier.units) // 2):  # Too little would be saved to risk doing it twice.
        return None
    needed = edited.union(*(earlier.units[name].files for name in groups))
    files = tuple(name for name, file in earlier.files.items() if file.is_shared or name in needed)
    part = load_catalog(replace(tree, files=files, json_files=()), like=like, groups=groups)
    part = replace(part, extents=earlier.extents)
    documents = {each.name: each for each in part.documents if each.name in edited}
    new_files = {name: file_of(document, digests[name]) for name, document in documents.items()}
    if not is_regular(part) or any(file.outline != earlier.files[name].outline for name, file in new_files.items()):
        return None
    if units_of(part, earlier.reports) != {name: earlier.units[name] for name in groups}:
        return None
    compiled = compile_targets(part, only)
    if (summaries := _summaries_if_unchanged(compiled, earlier)) is None:
        return None
    snapshot = earlier
    if edited:
        kept = [each for each in earlier.comments if each.place.span.file not in edited]
        snapshot = replace(
            earlier,
            files=earlier.files | new_files,
            summaries=summaries,
            reports=_reports(part, compiled, earlier.reports, documents),
            comments=kept
            + [replace(each, place=_without_text(each.place)) for d in documents.values() for each in comments_in(d)],
        )
    findings = conclude(snapshot.reports, snapshot.comments, part, compiled)
    return Outcome(_with_text(findings, tree), earlier.subject, snapshot, None)


def _digest_of(tree: Tree, name: str) -> str | None:
    with suppress(UsageError):
        return digest(tree.read(name))
    return None


def _summaries_if_unchanged(compiled: list[Compiled], earlier: Snapshot) -> dict[str, dict[str, Json]] | None:
    """The summaries of all groups, unless what some gist makes of them has changed."""
    summaries = {}
    for name, gist, new in summaries_of(compiled, RULES.gists):
        old, groups = earlier.summaries[name], compiled[0].catalog.groups
        summaries[name] = old
        if digest(new) == digest({group: old[group] for group in groups if group in old}):
            continue
        summaries[name] = dict(
            sorted(({group: own for group, own in old.items() if group not in groups} | new).items())
        )
        before, after = (gist.overall(list(each.values())) for each in (old, summaries[name]))
        if old.keys() != summaries[name].keys() or digest(before) != digest(after):
            return None
    return summaries


def _reports(
    part: Catalog, compiled: list[Compiled], earlier: list[Report], edited: dict[str, Document]
) -> list[Report]:
    def is_renewed(report: Report) -> bool:
        return report.is_local and report.group in part.groups

    def moved(place: Place) -> Place:
        if place.span.file not in edited:
            return place
        position = edited[place.span.file].position(place.path)
        return _without_text(place_of(position, place.span.label, with_children=place.with_children))

    def is_touched(report: Report) -> bool:
        return any(place.span.file in edited for place in (*report.places, *report.stand_ins))

    kept = [_with_places(each, moved) if is_touched(each) else each for each in earlier if not is_renewed(each)]
    fresh = filter(is_renewed, run_checks(part, compiled, local_only=True))
    return kept + [_with_places(report, _without_text) for report in fresh]


def _with_places(report: Report, change: Callable[[Place], Place]) -> Report:
    return replace(report, places=tuple(map(change, report.places)), stand_ins=tuple(map(change, report.stand_ins)))


def _without_text(place: Place) -> Place:
    """A line of a file may hold a credential, so none is kept."""
    return replace(place, span=replace(place.span, text=""))


def _with_text(findings: Iterable[Finding], tree: Tree) -> list[Finding]:
    document = cache(lambda name: read_document(name, tree.read(name), Document))
    return [
        replace(each, spans=tuple(replace(span, text=document(span.file).line(span.line)) for span in each.spans))
        for each in findings
    ]
