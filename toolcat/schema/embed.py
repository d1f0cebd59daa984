"""Making a schema that uses the catalog's shared schemas stand alone."""

from collections import Counter

from toolcat.schema.inline import TooLarge, inline
from toolcat.schema.refs import LOCAL, gather
from toolcat.schema.walk import APPLICATORS, walk
from toolcat.util.data import JsonObject, KeyPath, compact, without

_SMALL_SCHEMA_CHARACTERS = 400


def embed_shared(root: JsonObject, shared: JsonObject, *, strict: bool) -> JsonObject:
    """A shared schema is written in place if it is small or used once, and otherwise goes under `$defs`.

    Strict tools keep all but small ones as references, which providers do not count toward their limits.
    """
    root, borrowed = gather(root, shared, keep_unused=True)
    definitions = root["$defs"]
    uses = Counter(_references(root))
    in_place = {name for name in borrowed if _is_small(definitions[name]) or (uses[name] == 1 and not strict)}

    def wanted(node: JsonObject, path: KeyPath) -> bool:
        return not path or node["$ref"].removeprefix(LOCAL) in in_place

    try:
        root = inline(root, wanted)
    except TooLarge:
        return root
    body, definitions = without(root, "$defs"), root["$defs"]
    needed = [*_references(body), *(name for name in definitions if name not in borrowed)]
    kept: JsonObject = {}
    for name in needed:
        if name not in kept:
            kept[name] = definitions[name]
            needed += _references(kept[name])
    return body | ({"$defs": dict(sorted(kept.items()))} if kept else {})


def _references(schema: JsonObject) -> list[str]:
    return [node["$ref"].removeprefix(LOCAL) for _, node in walk(schema) if "$ref" in node]


def _is_small(schema: JsonObject) -> bool:
    is_leaf = APPLICATORS.isdisjoint(schema) and "$ref" not in schema
    return is_leaf and len(compact(schema)) <= _SMALL_SCHEMA_CHARACTERS
