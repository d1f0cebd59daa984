"""Keeping out of a lock what belongs to the machine: credentials, variables' values and the user's paths."""

import os
import re
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from toolcat.catalog.secrets import EXPANDED, VARIABLE
from toolcat.catalog.sources import Source
from toolcat.catalog.words import words
from toolcat.importer.redaction import Redactor, left_out_note
from toolcat.sync.upstream import Upstream, with_rewritten_schemas
from toolcat.util.credentials import is_random
from toolcat.util.data import Json, JsonObject, KeyPath, compact, without
from toolcat.util.wording import code

_LEAST_PATH_PARTS = 3  # `/app` may well be meant in a description, wherever the project is.


def without_secrets(
    upstream: Upstream, source: Source, variables: dict[str, str], cwd: Path, redactor: Redactor
) -> Upstream:
    tools, notes = upstream.tools, list(upstream.notes)
    if source.kind in ("stdio", "url"):  # A Python source's code shows which defaults are computed.
        tools = _without_defaults(tools, _named_values(source, variables), variables, notes)
    if source.kind not in ("openapi", "file"):
        tools = _without_paths(tools, cwd)
    schemas = {name: {"parameters": schema} for name, schema in upstream.schemas.items()}
    sections = {"tools": tools, "schemas": schemas, "groups": upstream.groups, "targets": upstream.targets}
    [(kept, left_out)] = redactor.catalogs([sections])
    return replace(
        upstream,
        tools=kept["tools"],
        schemas={name: entry["parameters"] for name, entry in kept["schemas"].items()},
        groups=kept["groups"],
        targets=kept["targets"],
        notes=(*notes, *map(left_out_note, left_out)),
    )


def _named_values(source: Source, variables: dict[str, str]) -> set[str]:
    """The values of the variables that the source's settings name."""
    texts = [text for key in EXPANDED for text in source.settings.get(key, {}).values()]
    return {variables[name] for text in texts for name in re.findall(VARIABLE, text)}


def _without_defaults(
    tools: dict[str, JsonObject], named: set[str], variables: dict[str, str], notes: list[str]
) -> dict[str, JsonObject]:
    def visit(tool: str, node: JsonObject, path: KeyPath) -> JsonObject:
        if "default" not in node or not path or not _is_from(node["default"], str(path[-1]), named, variables):
            return node
        notes.append(f"left out the default of {code(path[-1])} in {code(tool)}, which comes from the environment")
        return without(node, "default")

    return {name: with_rewritten_schemas(tool, partial(visit, name)) for name, tool in tools.items()}


def _is_from(default: Json, argument: str, named: set[str], variables: dict[str, str]) -> bool:
    """Many variables hold a plain word such as `main`, so one that is only inherited needs a second sign."""
    if type(default) not in (str, int) or default == "":
        return False
    text, ending = str(default), words(argument)
    if text in named:
        return True
    holders = [name for name, value in variables.items() if value == text]
    is_telling = is_random(text) or bool(re.search(r"\w[/\\@]|://", text))
    return any(is_telling or (ending and words(name)[-len(ending) :] == ending) for name in holders)


def _without_paths(tools: dict[str, JsonObject], cwd: Path) -> dict[str, JsonObject]:
    text = compact(tools)
    folders = [(cwd, "."), (cwd.resolve(), ".")] if len(cwd.parts) >= _LEAST_PATH_PARTS else []
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (it must not fail for a user who has none)
    if len(home.parts) > 1:
        folders.append((home, "~"))
    for folder, short in folders:
        spelling = re.escape(compact(str(folder))[1:-1])
        text = re.sub(rf"(?:(?<![\w.-])|(?<=\\[nt])){spelling}(?![\w-])", short, text)
    result: dict[str, JsonObject] = msgspec.json.decode(text)
    return result
