"""Files to a `Catalog`. Loading never stops at a fault: it records it and reads on."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from toolcat.catalog.locks import read_locks
from toolcat.catalog.merge import Merged
from toolcat.catalog.model import Catalog, Group, Invalidation, Origin, Question, ResultCache, Target, Tool, ToolSchema
from toolcat.catalog.overlays import join_locks
from toolcat.catalog.schemas import SchemaLoader
from toolcat.catalog.sources import Source, declared_sources
from toolcat.facts.apis import platforms_of
from toolcat.facts.layers import profile_for
from toolcat.findings import Violation
from toolcat.source.document import Document
from toolcat.source.trees import Tree
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import Json, JsonObject, KeyPath, as_object, compact
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, names

_COPIED_TOOL_KEYS = ("description", "title", "strict", "defer_loading", "effect", "volatile", "mcp")
_COPIED_TARGET_KEYS = (
    "strict",
    "defer",
    "cache",
    "parallel_tool_calls",
    "reasoning_effort",
    "schema_dialect",
    "prices",
    "server_name",
)
_TOOL_KEY_IN_JSON = rb'"(?:tools|groups|targets|inputSchema|input_schema|parameters|function)"\s*:'


def load_catalog(
    tree: Tree,
    *,
    like: Catalog | None = None,
    parsed: Iterable[Document] = (),
    groups: Collection[str] | None = None,
    parse: Callable[[str, bytes], Document] = read_yaml,
) -> Catalog:
    """What is unchanged from the catalog `like`, or is among the documents `parsed`, is not read again.

    With `groups`, only those and their tools stay.
    """
    earlier = (*like.documents, *like.locks.values()) if like else ()
    known = {document.text.encode(): document for document in (*earlier, *parsed) if document.data}

    def read(name: str) -> Document:
        content = tree.read(name)
        return known[content].renamed(name) if content in known else parse(name, content)

    documents = tuple(map(read, tree.files))
    clean = like.documents if like and not any(like.violations.values()) else ()
    merged = Merged(documents, {document.text for document in clean})
    sources = declared_sources(merged)
    locks = read_locks(sources, read, merged)
    origins = join_locks(merged, locks)
    if groups is not None:
        merged.keep_only(groups)
    sections = merged.sections
    schemas = SchemaLoader(sections, merged.violations, "schemas" not in merged.partial)
    shares_schemas = like and like.is_sound and compact(like.written["schemas"]) == compact(sections["schemas"])
    reusable = like.written["tools"] if like and shares_schemas else {}
    tools = {}
    for name, entry in sections["tools"].items():
        origin = origins.get(name)
        if like and reusable.get(name) is entry and like.tools[name].origin == origin:
            tools[name] = like.tools[name]
        else:
            tools[name] = _tool(name, entry, origin, schemas)
    targets = {name: entry for name, entry in sections["targets"].items() if "api" in entry}
    return Catalog(
        tree=tree,
        targets={name: _target(name, entry, merged, tree) for name, entry in targets.items()},
        groups={
            name: Group(name, entry.get("description", ""), tuple(entry.get("tools", ())))
            for name, entry in sections["groups"].items()
        },
        tools=tools,
        shared_schemas=schemas.shared_sources,
        levels=sections["rules"],
        sources=sources,
        documents=documents,
        locks=locks,
        unread_files=tuple(_unread_tool_lists(tree, sources)),
        written=sections,
        homes=merged.homes,
        violations=merged.violations,
        partial=frozenset(merged.partial),
    )


def _unread_tool_lists(tree: Tree, sources: dict[str, Source]) -> Iterator[str]:
    """The catalog's JSON files that seem to hold tools, and are no source, nor what `build` or `init` wrote."""
    built = {Path(name).parent for name in tree.json_files if Path(name).name == "manifest.json"}
    followed = {source.path(source.address) for source in sources.values() if source.kind in ("file", "openapi")}
    for name in tree.json_files:
        if Path(os.path.normpath(name)) in followed or Path(name).parent in built or name.endswith(".schema.json"):
            continue
        with suppress(UsageError):
            if re.search(_TOOL_KEY_IN_JSON, tree.read(name).replace(b"\0", b"")):  # UTF-16 pads with NUL.
                yield name


def _tool(name: str, entry: JsonObject, origin: Origin | None, schemas: SchemaLoader) -> Tool:
    loaded: dict[tuple[KeyPath, bool], ToolSchema | None] = {}

    def variant(fields: JsonObject, target: str | None, variants: dict[str, Tool]) -> Tool:
        replaced = frozenset(entry["overrides"][target]) if target else frozenset()

        def schema(key: str) -> ToolSchema | None:
            if key not in fields:
                return None
            at = ("tools", name, "overrides", str(target), key) if key in replaced else ("tools", name, key)
            strict = key == "parameters" and fields.get("strict", False)
            if (at, strict) not in loaded:
                loaded[at, strict] = schemas.load(name, fields[key], at, strict=strict)
            return loaded[at, strict]

        parameters, returns = schema("parameters"), schema("returns")
        callers, cache, invalidates = (fields.get(key) for key in ("allowed_callers", "result_cache", "invalidates"))
        return Tool(
            name=name,
            parameters=parameters or schemas.no_arguments(name),
            returns=returns,
            is_sound=bool((parameters or "parameters" not in fields) and (returns or "returns" not in fields)),
            direct=not callers or "direct" in callers,
            programmatic=any(caller != "direct" for caller in callers or ()),
            examples=tuple(fields.get("examples", ())),
            questions=tuple(map(_question, fields.get("questions", ()))),
            result_cache=None if cache is None else _result_cache(cache),
            invalidates=None if invalidates is None else tuple(map(_invalidation, invalidates)),
            http=as_object(fields["x-http"]) if origin and "x-http" in fields else None,
            origin=origin,
            variants=variants,
            override=(target, replaced) if target else None,
            **{key: fields[key] for key in _COPIED_TOOL_KEYS if key in fields},
        )

    overrides = entry.get("overrides", {})
    return variant(entry, None, {target: variant(entry | keys, target, {}) for target, keys in overrides.items()})


def _result_cache(entry: JsonObject) -> ResultCache:
    return ResultCache(**{key: value for key, value in entry.items() if not key.startswith("x-")})


def _question(entry: Json) -> Question:
    if isinstance(entry, str):
        return Question(entry)
    return Question(entry["text"], int(entry["within"])) if "within" in entry else Question(entry["text"])


def _invalidation(entry: Json) -> Invalidation:
    return Invalidation(entry) if isinstance(entry, str) else Invalidation(entry["tool"], entry.get("match", {}))


def _target(name: str, entry: JsonObject, merged: Merged, tree: Tree) -> Target:
    api, platform = entry["api"], entry.get("platform", "direct")
    if platform not in platforms_of(api):
        message, help = (f"{code(api)} has no platform {code(platform)}", f"use {names(platforms_of(api), 'or')}")
        merged.violations["invalid-value"].append(Violation(message, ("targets", name, "platform"), help))
        platform = "direct"
    choice = entry.get("tool_choice")
    return Target(
        name=name,
        profile=profile_for(api, entry.get("model"), platform, entry.get("capabilities")),
        groups=tuple(entry["groups"]) if "groups" in entry else None,
        exclude=tuple(entry.get("exclude", ())),
        effects=tuple(entry["effects"]) if "effects" in entry else None,
        clients=tuple(entry["clients"]) if "clients" in entry else None,
        budget=int(entry["budget"]) if "budget" in entry else None,
        tool_choice="named" if isinstance(choice, dict) else choice,
        forced_tool=choice["tool"] if isinstance(choice, dict) else None,
        system_prompt=_system_prompt(name, entry["system_prompt"], merged, tree) if "system_prompt" in entry else "",
        builtin_tools=tuple(entry.get("builtin_tools", ())),
        **{key: entry[key] for key in _COPIED_TARGET_KEYS if key in entry},
    )


def _system_prompt(target: str, file: str, merged: Merged, tree: Tree) -> str:
    path = os.path.normpath(Path(merged.homes["targets", target].name).parent / file)
    try:
        return tree.read(path).decode("utf-8-sig").replace("\r\n", "\n")
    except (UsageError, ValueError) as error:
        problem = "is not UTF-8" if isinstance(error, UnicodeDecodeError) else "cannot be read"
        help = "name a UTF-8 text file, relative to the file that names it"
        location = ("targets", target, "system_prompt")
        merged.violations["invalid-value"].append(
            Violation(f"the system prompt {code(file)} {problem}", location, help)
        )
        return ""
