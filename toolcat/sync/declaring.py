"""`add`: the files that declare a new source. Nothing is ever overwritten, and no credential is written."""

import os
import re
import shlex
from pathlib import Path

from msgspec import Struct

from toolcat.catalog.load import load_catalog
from toolcat.catalog.merge import Merged
from toolcat.catalog.model import Catalog
from toolcat.catalog.secrets import EXPANDED, VARIABLE, literal_secrets
from toolcat.catalog.sources import Source, declared_sources
from toolcat.importer.assemble import group_section, refuse_to_overwrite, targets_text
from toolcat.importer.grouping import LARGEST_KEPT_GROUP, draft_description, propose_groups, unique
from toolcat.importer.yaml_writer import section
from toolcat.source.trees import Tree, disk_tree
from toolcat.source.yaml_reader import read_yaml
from toolcat.sync.locking import plan_update
from toolcat.sync.reading import Session, project_of, read_upstream
from toolcat.sync.selection import selected
from toolcat.sync.upstream import Upstream
from toolcat.util.command_line import parse_command
from toolcat.util.credentials import is_harmless, is_random
from toolcat.util.data import JsonObject
from toolcat.util.errors import InputError, UsageError
from toolcat.util.files import write_files
from toolcat.util.wording import code, names


class Added(Struct, frozen=True):
    files: list[Path]
    tools: int
    groups: int
    drafts: int
    notes: list[str]


def relative_to_catalog(settings: JsonObject, into: Path) -> JsonObject:
    """Paths are typed relative to the current folder, and stored relative to the file that names them."""
    paths: dict[str, str] = {key: settings[key] for key in ("openapi", "file") if key in settings}
    if Path(interpreter := settings.get("interpreter", "")).name != interpreter:
        paths["interpreter"] = interpreter
    if not {"python", "stdio"}.isdisjoint(settings) and project_of(into) != Path.cwd():
        paths["cwd"] = "."
    return settings | {key: Path(os.path.relpath(path, into)).as_posix() for key, path in paths.items()}


def with_variables(name: str, settings: JsonObject) -> tuple[JsonObject, dict[str, str]]:
    """The settings with a variable in place of each value that may be a credential, and those variables' values."""
    settings, values = _with_leading_variables_moved(settings), {}
    secrets = {path for path, _ in literal_secrets(settings)}
    for key in EXPANDED:
        for entry, value in settings.get(key, {}).items():
            is_doubtful = not is_harmless(entry, value) if key == "headers" else is_random(value)
            if (key, entry) not in secrets and (re.search(VARIABLE, value) or not is_doubtful):
                continue
            variable = re.sub(r"\A(?=\d)|\W", "_", entry if key == "env" else f"{name}_{entry}".upper(), flags=re.ASCII)
            scheme = re.match(r"(?i)(?:(?:bearer|basic|token) +)?", value if key == "headers" else "")
            assert scheme
            values[variable] = value[scheme.end() :]
            settings = settings | {key: settings[key] | {entry: f"{scheme[0]}${{{variable}}}"}}
    for (kind, *_), is_certain in literal_secrets(settings):
        other = "`--header 'NAME: ${VARIABLE}'`" if kind == "url" else "`--env 'NAME=${VARIABLE}'`"
        otherwise = "" if is_certain else "; if it is none, write the source by hand and run `toolcat sync`"
        raise UsageError(
            f"`--{kind}` seems to hold a credential, which would be committed; pass it with {other}{otherwise}"
        )
    return settings, values


def _with_leading_variables_moved(settings: JsonObject) -> JsonObject:
    if "stdio" not in settings or not (command := parse_command(settings["stdio"])).variables:
        return settings
    line = shlex.join([command.program, *command.arguments])
    return settings | {"stdio": line, "env": settings.get("env", {}) | command.variables}


def add_source(name: str, settings: JsonObject, into: Path, session: Session) -> Added:
    if into.exists() and not into.is_dir():
        raise UsageError(f"{into} is not a folder")
    catalog = load_catalog(disk_tree(into) if into.exists() else Tree(str(into), (), lambda _: b""))
    if name.lower() in map(str.lower, catalog.written["sources"]):
        raise UsageError(f"{into} already has the source {code(name)}; `toolcat sync` brings it up to date")
    declaration = section("sources", {name: settings})
    file = into / f"{unique(name, {'targets', *(path.stem for path in into.glob('*.y*ml'))})}.yaml"
    source = _as_declared(name, file, declaration)
    refuse_to_overwrite([file, Path(source.lock_file)])
    upstream = selected(read_upstream(source, session), source)
    _refuse_clashes(name, upstream, catalog)

    groups, drafts = _groups(name, upstream, catalog)
    files = {Path(source.lock_file): plan_update(source, upstream).text or b""}
    files[file] = (declaration + _groups_text(groups, drafts)).encode()
    if not catalog.written["targets"]:
        refuse_to_overwrite([into / "targets.yaml"])
        files[into / "targets.yaml"] = targets_text(_starter_targets(upstream)).encode()
    write_files(files)
    return Added(list(files), len(upstream.tools), len(groups), len(drafts), list(upstream.notes))


def _as_declared(name: str, file: Path, declaration: str) -> Source:
    """It is read back as `sync` will read it."""
    merged = Merged((read_yaml(file.as_posix(), declaration.encode()),))
    sources = declared_sources(merged)
    for violations in merged.violations.values():
        for violation in violations:
            raise UsageError(f"{violation.message}; {violation.help}")
    return sources[name]


def _refuse_clashes(name: str, upstream: Upstream, catalog: Catalog) -> None:
    if not (clashes := [tool for tool in upstream.tools if tool in catalog.tools]):
        return
    remedy = "tell them apart with `--prefix`, or leave them out with `--exclude`"
    if not any(catalog.tools[tool].origin for tool in clashes):
        remedy = (
            "if they are copies of this source's, delete their entries under `tools`, or cut each down to "
            f"{code(f'from: {name}')} and the keys that you changed, and keep your groups; otherwise {remedy}"
        )
    raise InputError(f"{catalog.root} already defines {names(clashes)}; nothing was written; {remedy}")


def _groups(name: str, upstream: Upstream, catalog: Catalog) -> tuple[dict[str, JsonObject], set[str]]:
    """Groups for the tools that the catalog's own do not list, and which of them have a drafted description."""
    loose = {key: tool for key, tool in upstream.tools.items() if key not in catalog.group_of}
    proposals: list[tuple[str, JsonObject, bool]] = []
    for title, group in upstream.groups.items():
        members = {member: loose.pop(member) for member in group["tools"] if member in loose}
        if len(members) > LARGEST_KEPT_GROUP:
            proposals += [(part, draft, True) for part, draft in propose_groups(name, members, title)]
        elif members:
            description = group.get("description") or draft_description(name, members)
            proposals.append((title, {"description": description, "tools": [*members]}, not group.get("description")))
    if loose:
        proposals += [(title, draft, True) for title, draft in propose_groups(name, loose)]
    groups: dict[str, JsonObject] = {}
    drafts = set()
    for title, group, is_draft in proposals:
        key = unique(title, {*catalog.groups, *groups})
        groups[key] = group
        if is_draft:
            drafts.add(key)
    return groups, drafts


def _groups_text(groups: dict[str, JsonObject], drafts: set[str]) -> str:
    if not groups:
        return ""
    sections = (group_section(name, group, is_draft=name in drafts) for name, group in groups.items())
    return "\ngroups:\n" + "\n".join(text.removeprefix("groups:\n") for text in sections)


def _starter_targets(upstream: Upstream) -> dict[str, JsonObject]:
    """A request's forced tool goes by its name upstream, which the catalog may not have."""
    return {
        name: {
            key: value
            for key, value in target.items()
            if key != "tool_choice" or not isinstance(value, dict) or value["tool"] in upstream.tools
        }
        for name, target in upstream.targets.items()
    }
