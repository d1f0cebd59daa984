"""Joining the locks' tools to a catalog, with the keys that its `from` entries lay over them."""

from collections.abc import Iterator
from functools import partial

from toolcat.catalog.locks import UPSTREAM
from toolcat.catalog.merge import Merged
from toolcat.catalog.model import Origin
from toolcat.findings import Violation
from toolcat.schema.refs import SHARED, pointer, resolve
from toolcat.schema.walk import ALWAYS, DEFINITIONS, UNIONS, parts_of, walk
from toolcat.source.document import Document
from toolcat.util.data import JsonObject, KeyPath, as_list, as_object, as_text, dig, present, without
from toolcat.util.wording import code, suggest

_EFFECT_HINTS = ("readOnlyHint", "destructiveHint")


def join_locks(merged: Merged, locks: dict[str, Document]) -> dict[str, Origin]:
    """Add the locks' schemas and tools to `merged`, and return where each such tool comes from."""
    overlays = _take_overlays(merged)
    origins: dict[str, Origin] = {}
    for source, lock in locks.items():
        for name, schema in as_object(lock.data.get("schemas")).items():
            _add(merged, ("schemas", name), schema, lock, "rename the catalog's own")
        for name, entry in lock.data["tools"].items():
            if _add(merged, ("tools", name), entry, lock, _clash_remedy(name, source, name in origins)):
                origins[name] = _origin(source, name, entry)
    for name, (overlay, home) in overlays.items():
        if name not in origins or origins[name].source != overlay["from"]:
            _report_orphan(merged, name, overlay["from"], home, origins)
            continue
        entry = merged.sections["tools"][name]
        usable = _usable(merged, name, overlay, entry, home)
        merged.sections["tools"][name] = _laid_over(entry, usable)
        origins[name] = _origin(overlay["from"], name, merged.sections["tools"][name], usable, home)
    if locks:
        merged.sort()
    return origins


def _take_overlays(merged: Merged) -> dict[str, tuple[JsonObject, Document]]:
    """Remove the entries that have `from`, since they define no tool."""
    tools, overlays = merged.sections["tools"], {}
    for name, entry in list(tools.items()):
        if "from" in entry:
            overlays[name] = tools.pop(name), merged.homes.pop(("tools", name))
        elif "arguments" in entry:
            help = "did you mean `parameters`?" + (
                " `arguments` goes with `from`" if merged.sections["sources"] else ""
            )
            violation = Violation("unknown key `arguments`", ("tools", name, "arguments"), help)
            merged.violations["unknown-key"].append(violation)
    return overlays


def _add(merged: Merged, path: tuple[str, str], entry: JsonObject, lock: Document, remedy: str) -> bool:
    section, name = path
    if home := merged.homes.get(path):
        merged.defined_twice(f"the {section[:-1]} {code(name)}", lock.position(path), home.position(path), remedy)
        return False
    merged.homes[path], merged.sections[section][name] = lock, entry
    return True


def _clash_remedy(name: str, source: str, is_locked: bool) -> str:
    settle = f"give the source {code(source)} a `prefix`, or `rename` or `exclude` {code(name)} there"
    return settle if is_locked else f"to change the source's tool, add {code(f'from: {source}')}; or else {settle}"


def _origin(
    source: str, name: str, entry: JsonObject, overlay: JsonObject | None = None, home: Document | None = None
) -> Origin:
    upstream = as_object(entry.get(UPSTREAM))
    return Origin(
        source=source,
        name=as_text(upstream.get("name")) or name,
        defined_in=as_text(upstream.get("defined_in")),
        overlay=overlay or {},
        overlay_home=home,
    )


def _report_orphan(merged: Merged, name: str, source: str, home: Document, origins: dict[str, Origin]) -> None:
    if not merged.partial.isdisjoint(("sources", "tools")):
        return
    if source not in merged.sections["sources"]:
        message = f"there is no source {code(source)}"
        help = suggest(source, merged.sections["sources"], "declare it under `sources`")
    else:
        message = f"the source {code(source)} has no tool {code(name)}"
        help = _orphan_remedy(name, {tool: origin for tool, origin in origins.items() if origin.source == source})
        if name in origins:
            help = f"did you mean {code(f'from: {origins[name].source}')}?"
    merged.violations["unknown-name"].append(Violation(message, home.position(("tools", name, "from")), help))


def _orphan_remedy(name: str, tools: dict[str, Origin]) -> str:
    for tool, origin in tools.items():
        if origin.name == name:
            return f"use its name in this catalog, {code(tool)}"
    return suggest(name, tools, "if it was dropped upstream, remove this entry")


def _usable(merged: Merged, name: str, overlay: JsonObject, entry: JsonObject, home: Document) -> JsonObject:
    """The overlay less what cannot be applied, which is reported."""

    def report(rule: str, path: KeyPath, message: str, help: str) -> None:
        merged.violations[rule].append(Violation(message, home.position(("tools", name, *path)), help))

    places: list[KeyPath] = [(), *(("overrides", target) for target in overlay.get("overrides", ()))]
    for place in places:
        if "parameters" in dig(overlay, *place):
            message = "`parameters` cannot be laid over a source's tool, since that would hide its changes"
            report("invalid-value", (*place, "parameters"), message, "change single arguments under `arguments`")
    root, arguments = as_object(entry.get("parameters")), {}
    properties = as_object(root.get("properties"))
    for argument, change in as_object(overlay.get("arguments")).items():
        path = ("arguments", argument)
        if argument not in properties:
            help = suggest(argument, properties, "if it was dropped upstream, remove this entry")
            report("unknown-name", path, f"{code(name)} has no argument {code(argument)} in its `properties`", help)
        elif change.get("hidden") and argument in _needed(root, merged.sections["schemas"]):
            message = f"{code(argument)} cannot be hidden, since {code(name)} requires it or has a condition on it"
            report("invalid-value", (*path, "hidden"), message, "give it a default in the source, or let it show")
        else:
            arguments[argument] = change
    return without(overlay, "parameters") | {"arguments": arguments}


def _needed(root: JsonObject, shared: JsonObject) -> Iterator[str]:
    """The arguments that some call must have, or that stand elsewhere than in the root's `properties`."""
    through = (*ALWAYS, *UNIONS, "if", "then", "else")
    for node in parts_of([root], partial(resolve, root | {"schemas": shared}), through):
        yield from as_list(node.get("required"))
        for others in as_object(node.get("dependentRequired")).values():
            yield from as_list(others)
        if node is not root:
            yield from as_object(node.get("properties"))


def _laid_over(entry: JsonObject, overlay: JsonObject) -> JsonObject:
    if "effect" in overlay and (hints := dig(entry, "mcp", "annotations")):  # They would outvote the new effect.
        entry = entry | {"mcp": entry["mcp"] | {"annotations": without(hints, *_EFFECT_HINTS)}}
    if arguments := overlay["arguments"]:
        entry = _with_arguments(entry, arguments)
    return entry | without(overlay, "from", "arguments", UPSTREAM)


def _with_arguments(entry: JsonObject, changes: JsonObject) -> JsonObject:
    hidden = [name for name, change in changes.items() if change.get("hidden")]
    root = dict(entry["parameters"])
    root["properties"] = {
        name: _changed(schema, changes[name]) if name in changes else schema
        for name, schema in without(root["properties"], *hidden).items()
    }
    root = _without_unused_definitions(root)
    result = entry | {"parameters": root}
    for owner in (root, result):
        if examples := as_list(owner.get("examples")):
            owner["examples"] = [without(each, *hidden) if type(each) is dict else each for each in examples]
    return result


def _without_unused_definitions(root: JsonObject) -> JsonObject:
    """MCP is sent a schema as it is written, so what only a hidden argument used must go with it."""
    used: set[KeyPath] = set()
    pending = [without(root, *DEFINITIONS)]
    for schema in pending:
        for ref in filter(None, (as_text(node.get("$ref")) for _, node in walk(schema))):
            if ref == "#" or ref.startswith(SHARED):
                continue
            if not ref.startswith("#/") or not (target := pointer(root, ref)):
                return root  # By anchor or `$id`, which may lead to any of them.
            if target[0] in DEFINITIONS and target[:2] not in used:
                used.add(target[:2])
                pending.append(dig(root, *target[:2]))
    kept = {
        keyword: {name: schema for name, schema in as_object(root.get(keyword)).items() if (keyword, name) in used}
        for keyword in DEFINITIONS
    }
    return without(root, *DEFINITIONS) | {keyword: schemas for keyword, schemas in kept.items() if schemas}


def _changed(schema: JsonObject | bool, change: JsonObject) -> JsonObject | bool:
    """A new schema keeps the source's description, unless it has its own."""
    if "schema" in change:
        kept = present({"description": as_object(schema).get("description")})
        schema = change["schema"] | without(kept, *change["schema"])
    if "description" in change and schema is not False:
        return as_object(schema) | {"description": change["description"]}
    return schema
