"""Following `$ref`. Nothing outside the schema and the catalog's shared schemas is ever read."""

import re
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from toolcat.schema.walk import DEFINITIONS, MAPS, UNIONS, rewrite, spelled_out, walk
from toolcat.util.data import Json, JsonObject, KeyPath, as_object, as_text, dig, has, without

SHARED = "#/schemas/"
LOCAL = "#/$defs/"
MAX_REFERENCES = 1000  # In one chain, or applied to one value.

_NAMING_KEYWORDS = frozenset({*DEFINITIONS, "$id", "$anchor", "$dynamicAnchor", "$recursiveAnchor"})
# What a keyword of a lowered schema may have been written as.
_OTHER_SPELLINGS: dict[str | int, str] = {"anyOf": "oneOf", "prefixItems": "items", "dependentSchemas": "dependencies"}


def pointer(root: Json, ref: str) -> KeyPath | None:
    """The path that a local reference names, if a schema stands there."""
    if not ref.startswith("#"):
        return None
    if "%" in ref:
        from urllib.parse import unquote

        ref = unquote(ref)
    if ref != "#" and not ref.startswith("#/"):
        return next((path for path, node in walk(root) if node.get("$anchor") == ref[1:]), None)
    path: list[str | int] = []
    value = root
    for token in ref.split("/")[1:]:
        is_index = type(value) is list and token.isdecimal() and len(token) < 10
        step = int(token) if is_index else token.replace("~1", "/").replace("~0", "~")
        if not has(value, step):
            return None
        path.append(step)
        value = value[step]
    return tuple(path) if type(value) in (dict, bool) else None


def reference_to(path: KeyPath) -> str:
    steps = (str(step).replace("~", "~0").replace("/", "~1") for step in path)
    tokens = (re.sub(r'[%\s"<>^`{|}#\\\[\]]', _percent_encoded, step) for step in steps)
    return "".join(["#", *(f"/{token}" for token in tokens)])


def _percent_encoded(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def resolve(root: Json, ref: Json) -> Json:
    path = pointer(root, as_text(ref))
    return None if path is None else dig(root, *path)


def find_cycle(edges: Mapping[str, Iterable[str]]) -> list[str]:
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def overlong_chain(root: JsonObject, start: KeyPath, seen: set[KeyPath]) -> KeyPath | None:
    """The node whose reference goes past the limit on the shortest way from `start`. Skips and adds to `seen`."""
    level, last = [start], None
    for _ in range(MAX_REFERENCES + 1):
        following = []
        for path, ref in (found for home in level for found in _references_in(root, home)):
            target = pointer(root, ref)
            if target is not None and target not in seen:
                seen.add(target)
                following.append(target)
                last = path
        if not following:
            return None
        level = following
    return last


def _references_in(root: JsonObject, home: KeyPath) -> list[tuple[KeyPath, str]]:
    nodes = walk(without(as_object(dig(root, *home)), *DEFINITIONS), home)
    return [(path, node["$ref"]) for path, node in nodes if type(node.get("$ref")) is str]


def gather(root: JsonObject, shared: JsonObject, *, keep_unused: bool = False) -> tuple[JsonObject, set[str]]:
    """Put all that the schema refers to under one `$defs`, so that every reference is `#/$defs/NAME`.

    Also returns the names that came from the shared schemas.
    """
    everything = {"schemas": shared, "root": root}
    names: dict[KeyPath, str] = {}
    taken: set[str] = set()
    pending: list[KeyPath] = []

    def name_for(target: KeyPath) -> str:
        if target not in names:
            stem = re.sub(r"[^\w.-]", "_", str(target[-1]), flags=re.ASCII) if len(target) > 1 else "Root"
            name, copy = stem or "_", 1
            while name in taken:
                copy += 1
                name = f"{stem}_{copy}"
            names[target] = name
            taken.add(name)
            pending.append(target)
        return names[target]

    def relink(schema: JsonObject, scope: KeyPath) -> JsonObject:
        def visit(node: JsonObject, _path: KeyPath) -> JsonObject:
            if not _NAMING_KEYWORDS.isdisjoint(node):
                node = without(node, *_NAMING_KEYWORDS)
            target = target_of(everything, scope, node["$ref"]) if type(node.get("$ref")) is str else None
            return node if target is None else {**node, "$ref": LOCAL + name_for(target)}

        return rewrite(schema, visit)

    if keep_unused:
        for keyword in DEFINITIONS:
            for name in root.get(keyword, ()):
                name_for(("root", keyword, name))
    result = relink(root, ("root",))
    definitions = {}
    for target in pending:
        schema = dig(everything, *target)
        scope = target[:2] if target[0] == "schemas" else ("root",)
        definitions[names[target]] = relink(spelled_out(schema), scope)
    if definitions:
        result = {**result, "$defs": dict(sorted(definitions.items()))}
    return result, {name for target, name in names.items() if target[0] == "schemas"}


def target_of(everything: JsonObject, scope: KeyPath, ref: str) -> KeyPath | None:
    """Where a reference leads in a catalog, from the schema at `scope`: to a shared schema, or within its own."""
    if ref.startswith(SHARED):
        return pointer(everything, ref)
    path = pointer(dig(everything, *scope), ref)
    return None if path is None else scope + path


def trace(everything: JsonObject, scope: KeyPath, lowered: KeyPath) -> KeyPath:
    """The location in the source that a path in its lowered form came from, as near as can be told."""
    location, steps = scope, list(lowered)
    if steps[:1] == ["$defs"] and len(steps) > 1:
        homes = [(*scope, keyword, steps[1]) for keyword in DEFINITIONS] + [("schemas", steps[1])]
        location = next((home for home in homes if dig(everything, *home) is not None), scope)
        scope, steps = location if location[0] == "schemas" else scope, steps[2:]
    while steps:
        is_container = steps[0] in MAPS or (len(steps) > 1 and type(steps[1]) is int)
        width = 2 if is_container and len(steps) > 1 else 1
        move, steps = tuple(steps[:width]), steps[width:]
        if found := _step(everything, scope, location, move, set()):
            location, scope = found
        elif move[0] not in UNIONS:  # Lowering adds unions that the source lacks.
            break
    return location


def _step(
    everything: JsonObject, scope: KeyPath, location: KeyPath, move: KeyPath, seen: set[KeyPath]
) -> tuple[KeyPath, KeyPath] | None:
    """Take one step from a node, or else from whatever lowering may have merged into it."""
    node = dig(everything, *location)
    if type(node) is not dict or location in seen or len(seen) > 100:
        return None
    seen.add(location)
    for spelling in (move, (_OTHER_SPELLINGS.get(move[0], move[0]), *move[1:])):
        if has(dig(node, *spelling[:-1]), spelling[-1]):
            return location + spelling, scope
    merged = [((*location, key, i), scope) for key in ("allOf", *UNIONS) for i in range(len(node.get(key, ())))]
    if target := target_of(everything, scope, as_text(node.get("$ref"))):
        merged.insert(0, (target, target[:2] if target[0] == "schemas" else scope))
    return next(filter(None, (_step(everything, inner, at, move, seen) for at, inner in merged)), None)
