"""Sources merged and grouped into the files of a catalog. Nothing is ever overwritten."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.drafts import REVIEW_MARK
from toolcat.catalog.format import unusable_parts
from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import DEFAULT_TARGETS
from toolcat.importer.grouping import draft_description, fit_groups, propose_groups, unique
from toolcat.importer.merging import merge_sources
from toolcat.importer.prefixes import follow_prefixes
from toolcat.importer.redaction import Redactor, left_out_note
from toolcat.importer.sources import Source
from toolcat.importer.yaml_writer import section
from toolcat.source.document import Document
from toolcat.source.json_reader import read_json
from toolcat.source.trees import disk_tree, read_file
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import JsonObject, as_object
from toolcat.util.errors import InputError, UsageError
from toolcat.util.files import write_files
from toolcat.util.wording import code, names, plural


class Imported(Struct, frozen=True):
    files: list[Path]
    tools: int
    groups: int
    drafts: int
    ungrouped: int
    notes: list[str]


def read_groups(file: str) -> dict[str, JsonObject]:
    """`{group: {description, tools}}`, as JSON or YAML."""
    document = (read_json if file.lower().endswith(".json") else read_yaml)(file, read_file(file))
    if error := document.error:
        raise InputError(f"{file}:{document.line_at(error.offset)}: {error.message}; {error.help}")
    for key, again, _ in document.repeats:
        raise InputError(f"{file}:{document.line_at(again)}: {code(key)} is defined twice")
    groups = document.data
    if as_object(groups).keys() == {"groups"} and "description" not in as_object(groups["groups"]):
        groups = groups["groups"]
    as_catalog = Document(file, data={"groups": groups or []}, offsets=lambda *_: defaultdict(int))
    for unusable in unusable_parts(as_catalog):
        line = document.line_at(document.position(unusable.path[groups is document.data :]).offset)
        raise InputError(f"{file}:{line}: {unusable.violation.message}; write `{{group: {{description, tools}}}}`")
    return dict(groups)


def import_sources(
    sources: list[Source], into: Path, given_groups: dict[str, JsonObject] | None, redactor: Redactor
) -> Imported:
    if into.exists() and not into.is_dir():
        raise UsageError(f"{into} is not a folder")
    existing = load_catalog(disk_tree(into)).written if into.exists() else {"tools": {}, "groups": {}, "targets": {}}
    sources = merge_sources(_redacted(sources, redactor), existing["tools"], into)
    tools = {name: tool for source in sources for name, tool in source.tools.items()}
    targets = existing["targets"] or {name: t for source in reversed(sources) for name, t in source.targets.items()}
    notes = [f"{source.origin}: {note}" for source in sources for note in (*source.notes, *_unwritten(source, targets))]
    if given_groups is None:
        groups, drafts = _groups(sources, set(existing["groups"]))
    else:
        groups, drafts, remarks = _given_groups(given_groups, sources, existing, redactor)
        notes += [f"`--groups`: {remark}" for remark in remarks]
    if clashes := groups.keys() & existing["groups"].keys():
        raise InputError(f"{into} already has the group {names(sorted(clashes))}; nothing was written")

    texts = _group_texts(groups, drafts, tools)
    if not existing["targets"]:
        texts = {"targets": targets_text(targets)} | texts
    files = {into / f"{stem}.yaml": text.encode() for stem, text in texts.items()}
    _require_readable(files)
    refuse_to_overwrite(list(files))
    write_files(files)
    ungrouped = tools.keys() - _members(groups)
    return Imported(list(files), len(tools), len(groups), len(drafts), len(ungrouped), notes)


def targets_text(targets: dict[str, JsonObject]) -> str:
    """With none given, the usual ones."""
    usual = {name: target | {"defer": "auto"} for name, target in DEFAULT_TARGETS.items()}
    return "version: 1\n\n" + section("targets", targets or usual)


def _redacted(sources: list[Source], redactor: Redactor) -> list[Source]:
    catalogs = [{"targets": source.targets, "groups": source.groups, "tools": source.tools} for source in sources]
    result = []
    for source, (kept, left_out) in zip(sources, redactor.catalogs(catalogs), strict=True):
        label = redactor.message(source.label)  # It names a group and a file.
        result.append(replace(source, **kept, label=label, notes=(*source.notes, *map(left_out_note, left_out))))
    return result


def group_section(name: str, group: JsonObject, *, is_draft: bool) -> str:
    text = section("groups", {name: group})
    return text.replace("    description:", f"    {REVIEW_MARK}\n    description:", 1) if is_draft else text


def _group_texts(groups: dict[str, JsonObject], drafts: set[str], tools: dict[str, JsonObject]) -> dict[str, str]:
    """By file stem: each group with its tools, and then the tools that are left."""
    texts: dict[str, str] = {}
    waiting = dict(tools)
    for name, group in groups.items():
        text = group_section(name, group, is_draft=name in drafts)
        own = {member: waiting.pop(member) for member in group.get("tools", ()) if member in waiting}
        stem = unique(re.sub(r"[^\w-]+", "_", name).strip("_")[:60] or "group", {"targets", *texts})
        texts[stem] = text + ("\n" + section("tools", own) if own else "")
    if waiting:
        texts[unique("ungrouped", set(texts))] = section("tools", waiting)
    return texts


def _require_readable(files: dict[Path, bytes]) -> None:
    """A source can be within the limits on nesting, size and digits, and its catalog beyond them."""
    for path, content in files.items():
        if error := read_yaml(str(path), content).error:
            raise InputError(f"{path} would not be readable: {error.message}; nothing was written")


def _unwritten(source: Source, targets: dict[str, JsonObject]) -> Iterator[str]:
    """What a source's request had that the catalog's targets do not."""
    for name, own in source.targets.items():
        if name not in targets:
            yield f"no target was added for it; its settings are {code(own, 400)}"
        elif lost := {
            key: value
            for key, value in own.items()
            if targets[name].get(key, value if key == "defer" else None) != value
        }:
            yield f"the target {code(name)} was set already, and does not have {code(lost, 400)}"


def refuse_to_overwrite(paths: list[Path]) -> None:
    if taken := [str(path) for path in paths if path.exists() or path.is_symlink()]:
        raise UsageError(f"{names(taken, limit=4)} would be overwritten; nothing was written")


def _members(groups: dict[str, JsonObject]) -> set[str]:
    return {member for group in groups.values() for member in group.get("tools", ())}


def _groups(sources: list[Source], taken: set[str]) -> tuple[dict[str, JsonObject], set[str]]:
    """The sources' namespaces and proposals for their other tools, and which of those are drafts."""
    groups: dict[str, JsonObject] = {}
    for source in sources:
        for name, group in source.groups.items():
            groups[unique(name, taken | groups.keys())] = group
    drafts = _drafts(sources, _members(groups), taken | groups.keys())
    return groups | drafts, set(drafts)


def _drafts(sources: list[Source], housed: set[str], taken: set[str]) -> dict[str, JsonObject]:
    drafts: dict[str, JsonObject] = {}
    for source in sources:
        if loose := [name for name in source.tools if name not in housed]:
            for name, members in propose_groups(source.label, loose):
                drafts[unique(name, taken | drafts.keys())] = {
                    "description": draft_description(members),
                    "tools": members,
                }
    return drafts


def _given_groups(
    given: dict[str, JsonObject], sources: list[Source], existing: dict[str, JsonObject], redactor: Redactor
) -> tuple[dict[str, JsonObject], set[str], list[str]]:
    """The groups, the drafts among them, and notes. A file that was written for other tools is fitted to these."""
    [(kept, left_out)] = redactor.catalogs([{"groups": given}])
    tools = {*existing["tools"], *(name for source in sources for name in source.tools)}
    groups, notes = follow_prefixes(kept["groups"], sources, tools)
    notes += map(left_out_note, left_out)
    if _members(groups) <= tools:
        return groups, set(), notes + _overlaps([*existing["groups"].values(), *groups.values()])
    groups, changes = fit_groups(groups, tools, _members(existing["groups"]))
    drafts = _drafts(sources, _members(groups), {*existing["groups"], *groups})
    if drafts:
        changes.append(f"groups were drafted for {plural(len(_members(drafts)), 'tool')} that it does not list")
    return groups | drafts, set(drafts), notes + changes


def _overlaps(groups: list[JsonObject]) -> list[str]:
    """In a file that was written for these very tools, only its author can say which group should keep one."""
    uses = Counter(member for group in groups for member in dict.fromkeys(group.get("tools", ())))
    if repeated := [member for member, count in uses.items() if count > 1]:
        return [f"several groups list {names(repeated)}, which `check` refuses; keep each tool in one group"]
    return []
