"""Sources merged and grouped into the files of a catalog. Nothing is ever overwritten."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.format import breaches
from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import DEFAULT_TARGETS
from toolcat.data import JsonObject, as_object
from toolcat.errors import InputError, UsageError
from toolcat.files import write_files
from toolcat.importer.grouping import draft_description, propose_groups
from toolcat.importer.sources import Source
from toolcat.importer.yaml_writer import section
from toolcat.source.document import Document
from toolcat.source.json_reader import read_json
from toolcat.source.trees import disk_tree, read_file
from toolcat.source.yaml_reader import read_yaml
from toolcat.wording import code, names, suggest

REVIEW_MARK = "# TODO: review this draft. A model picks a group by its description alone."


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
    for breach in breaches(as_catalog):
        line = document.line_at(document.spot(breach.path[groups is document.data :]).offset)
        raise InputError(f"{file}:{line}: {breach.fault.message}; write `{{group: {{description, tools}}}}`")
    return dict(groups)


def with_prefixes(sources: list[Source], prefixes: dict[str, str]) -> list[Source]:
    known = {name for source in sources for name in (source.label, source.origin)}
    for name in prefixes.keys() - known:
        raise UsageError(
            f"`--prefix` names {code(name)}, which is no source; {suggest(name, {s.label for s in sources})}"
        )
    return [_prefixed(source, prefixes.get(source.origin, prefixes.get(source.label, ""))) for source in sources]


def _prefixed(source: Source, prefix: str) -> Source:
    def renamed(target: JsonObject) -> JsonObject:
        forced = as_object(target.get("tool_choice")).get("tool")
        return target | {"tool_choice": {"tool": prefix + forced}} if forced else target

    return replace(
        source,
        tools={prefix + name: tool for name, tool in source.tools.items()},
        groups={
            prefix + name: g | {"tools": [prefix + member for member in g["tools"]]}
            for name, g in source.groups.items()
        },
        targets={name: renamed(target) for name, target in source.targets.items()},
    )


def import_sources(sources: list[Source], into: Path, given_groups: dict[str, JsonObject] | None) -> Imported:
    if into.exists() and not into.is_dir():
        raise UsageError(f"{into} is not a folder")
    existing = load_catalog(disk_tree(into)).written if into.exists() else {"tools": {}, "groups": {}, "targets": {}}
    tools = _merged_tools(sources, dict.fromkeys(existing["tools"], str(into)))
    groups, drafts = (given_groups, set()) if given_groups is not None else _groups(sources, set(existing["groups"]))
    if clashes := groups.keys() & existing["groups"].keys():
        raise InputError(f"{into} already has the group {names(sorted(clashes))}; nothing was written")

    texts: dict[str, str] = {}
    targets = existing["targets"] or {name: t for source in reversed(sources) for name, t in source.targets.items()}
    if not existing["targets"]:
        usual = {name: target | {"defer": "auto"} for name, target in DEFAULT_TARGETS.items()}
        texts["targets"] = "version: 1\n\n" + section("targets", targets or usual)
    waiting = dict(tools)
    for name, group in groups.items():
        text = section("groups", {name: group})
        if name in drafts:
            text = text.replace("    description:", f"    {REVIEW_MARK}\n    description:", 1)
        own = {member: waiting.pop(member) for member in group.get("tools", ()) if member in waiting}
        stem = _unique(re.sub(r"[^\w-]+", "_", name).strip("_")[:60] or "group", {"targets", *texts})
        texts[stem] = text + ("\n" + section("tools", own) if own else "")
    if waiting:
        texts[_unique("ungrouped", set(texts))] = section("tools", waiting)

    files = {into / f"{stem}.yaml": text.encode() for stem, text in texts.items()}
    refuse_to_overwrite(list(files))
    write_files(files)
    notes = [f"{source.origin}: {note}" for source in sources for note in (*source.notes, *_unwritten(source, targets))]
    return Imported(list(files), len(tools), len(groups), len(drafts), len(waiting), notes)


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


def _merged_tools(sources: list[Source], owners: dict[str, str]) -> dict[str, JsonObject]:
    tools: dict[str, JsonObject] = {}
    for source in sources:
        if clashes := [name for name in source.tools if name in owners]:
            prefix = re.sub(r"\W+", "_", source.label, flags=re.ASCII)
            option = "--prefix " + shlex.quote(f"{source.origin}={prefix}_")
            raise InputError(
                f"{source.origin} and {owners[clashes[0]]} both define {names(clashes, limit=4)}; nothing was written; "
                f"to keep both, add {option}"
            )
        tools |= source.tools
        owners |= dict.fromkeys(source.tools, source.origin)
    return tools


def _groups(sources: list[Source], taken: set[str]) -> tuple[dict[str, JsonObject], set[str]]:
    """The sources' namespaces and proposals for their other tools, and which of those are drafts."""
    groups: dict[str, JsonObject] = {}
    drafts = set()
    for source in sources:
        for name, group in source.groups.items():
            groups[_unique(name, taken | groups.keys())] = group
    for source in sources:
        housed = {member for group in source.groups.values() for member in group["tools"]}
        loose = [name for name in source.tools if name not in housed]
        for proposed, members in propose_groups(source.label, loose) if loose else ():
            name = _unique(proposed, taken | groups.keys())
            groups[name] = {"description": draft_description(members), "tools": members}
            drafts.add(name)
    return groups, drafts


def _unique(name: str, taken: set[str]) -> str:
    """Case is ignored, as some file systems do."""
    lowered = set(map(str.lower, taken))
    return next(
        n for copy in range(1, len(taken) + 3) if (n := name if copy == 1 else f"{name}_{copy}").lower() not in lowered
    )
