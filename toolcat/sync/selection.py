"""A source's tools as the catalog takes them: chosen, renamed, and with only the shared schemas that they use."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec.structs import replace

from toolcat.catalog.locks import UPSTREAM
from toolcat.catalog.sources import Source
from toolcat.schema.refs import SHARED, pointer
from toolcat.schema.walk import rewrite
from toolcat.sync.upstream import Upstream, with_rewritten_schemas
from toolcat.util.data import JsonObject, KeyPath, as_text, present
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, names, suggest


def selected(upstream: Upstream, source: Source) -> Upstream:
    chosen = [name for name in upstream.tools if _is_wanted(name, upstream, source)]
    notes = [*upstream.notes, *_idle_settings(upstream, source)]
    skipped = {name: reason for name, reason in upstream.skipped.items() if _is_wanted(name, upstream, source)}
    notes += [f"skipped {code(name)}: {reason}" for name, reason in skipped.items()]
    if not chosen:
        raise UsageError("; ".join([f"no tool is left of the source {code(source.name)}", *notes[:5]]))
    renames = _renames(chosen, source)
    tools = {name: upstream.tools[name] for name in chosen}
    groups = {
        name: group | {"tools": members}
        for name, group in upstream.groups.items()
        if (members := [member for member in group["tools"] if member in tools])
    }
    if renames:
        from toolcat.importer.prefixes import References

        references = References(renames)
        tools = {name: references.in_tool(name, tool) for name, tool in tools.items()}
        groups = {name: references.in_group(name, group) for name, group in groups.items()}
        notes += references.notes()
    tools = {renames.get(name, name): _traced(tool, name, renames, upstream) for name, tool in tools.items()}
    tools, schemas = _with_own_schemas(tools, upstream.schemas, source.name)
    return replace(upstream, tools=tools, schemas=schemas, groups=groups, skipped=skipped, notes=tuple(notes))


def _matches(pattern: str, name: str, upstream: Upstream) -> bool:
    if pattern.startswith("tag:"):
        return any(fnmatchcase(tag, pattern.removeprefix("tag:")) for tag in upstream.tags.get(name, ()))
    return fnmatchcase(name, pattern)


def _is_wanted(name: str, upstream: Upstream, source: Source) -> bool:
    include, exclude = source.settings.get("include", ["*"]), source.settings.get("exclude", ())
    is_included = any(_matches(pattern, name, upstream) for pattern in include)
    return is_included and not any(_matches(pattern, name, upstream) for pattern in exclude)


def _idle_settings(upstream: Upstream, source: Source) -> Iterator[str]:
    """Most are notes, so that a tool which upstream drops does not stop the sync that reports it."""
    everything = [*upstream.tools, *upstream.skipped]
    known = [*everything, *sorted({f"tag:{tag}" for tags in upstream.tags.values() for tag in tags})]
    for key in ("include", "exclude", "rename"):
        for pattern in source.settings.get(key, ()):
            if any(_matches(pattern, name, upstream) for name in everything):
                continue
            advice = suggest(pattern, known, "use the name that the source itself gives, or remove it")
            problem = f"{code(pattern)} under {code(key)} matches no tool; {advice}"
            if key == "exclude" and set(pattern).isdisjoint("*?["):  # It may let in the very tool that it was for.
                raise UsageError(f"in the source {code(source.name)}, {problem}")
            yield problem


def _renames(chosen: list[str], source: Source) -> dict[str, str]:
    rename, prefix = source.settings.get("rename", {}), source.settings.get("prefix", "")
    owners: dict[str, str] = {}
    for name in chosen:
        new = rename.get(name, prefix + name)
        if owners.setdefault(new, name) != name:
            clash = f"{names([owners[new], name])} would both be called {code(new)}"
            raise UsageError(f"in the source {code(source.name)}, {clash}; change its `rename`")
    return {old: new for new, old in owners.items() if old != new}


def _traced(tool: JsonObject, name: str, renames: dict[str, str], upstream: Upstream) -> JsonObject:
    origin = present({"name": name if name in renames else None, "defined_in": upstream.defined_in.get(name)})
    return {UPSTREAM: origin} | tool if origin else tool


def _with_own_schemas(
    tools: dict[str, JsonObject], schemas: dict[str, JsonObject], source: str
) -> tuple[dict[str, JsonObject], dict[str, JsonObject]]:
    """Each shared schema that is used gets the source's name before its own, since two APIs often share names."""
    if not schemas:
        return tools, {}
    used: list[str] = []

    def renamed(node: JsonObject, _path: KeyPath) -> JsonObject:
        ref = as_text(node.get("$ref"))
        if not ref.startswith(SHARED) or not (target := pointer({"schemas": schemas}, ref)):
            return node
        used.append(str(target[1]))
        return node | {"$ref": f"{SHARED}{source}_{ref.removeprefix(SHARED)}"}

    tools = {name: with_rewritten_schemas(tool, renamed) for name, tool in tools.items()}
    kept: dict[str, JsonObject] = {}
    while used:
        if f"{source}_{(name := used.pop())}" not in kept:
            kept[f"{source}_{name}"] = rewrite(schemas[name], renamed)
    return tools, kept
