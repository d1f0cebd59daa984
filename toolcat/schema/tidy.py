"""Dropping the parts of a schema that cost tokens and tell the model nothing."""

import re
from functools import lru_cache, partial

from toolcat.schema.refs import gather
from toolcat.schema.survey import Survey, survey
from toolcat.schema.walk import APPLICATORS, DEFINITIONS, rewrite
from toolcat.util.data import JsonObject, KeyPath, without

_SILENT = frozenset({"$schema", "$id", "$comment", "$dynamicAnchor", "$recursiveAnchor"})
_LINKED = frozenset({"$ref", "$anchor", *DEFINITIONS})
_ROOT_TITLE_ENDINGS = ("", "arguments", "args", "input", "params", "parameters", "output", "schema")
_PUNCTUATION = re.compile(r"[\W_]+")


def tidy(schema: Survey, name: str) -> Survey:
    """Drop unreachable definitions, `$schema`, `x-*` keys, and titles that repeat a key or the tool's name."""
    root = schema.root
    if not _LINKED.isdisjoint(schema.keywords):
        # A root key that only holds definitions, as `components` does, goes with them.
        holders = {str(path[0]) for path, _ in schema.nodes if path} - APPLICATORS
        root = gather(root, {})[0]
        root = without(root, *holders)
    silent = _SILENT.union(keyword for keyword in schema.keywords if keyword.startswith("x-"))
    if "title" in schema.keywords or not silent.isdisjoint(schema.keywords):
        root = rewrite(root, partial(_quieten, silent, name))
    return schema if root is schema.root else survey(root, is_valid="shape:invalid" not in schema.distant)


def _quieten(silent: frozenset[str], name: str, node: JsonObject, path: KeyPath) -> JsonObject:
    if "title" in node and _is_repeat(node["title"], str(path[-1]) if path else name, is_root=not path):
        node = node.copy()
        del node["title"]
    return node if silent.isdisjoint(node) else without(node, *silent)


@lru_cache(maxsize=4096)
def _is_repeat(title: str, key: str, *, is_root: bool) -> bool:
    title, key = _letters(title), _letters(key)
    return title.startswith(key) and title[len(key) :] in (_ROOT_TITLE_ENDINGS if is_root else ("",))


def _letters(text: str) -> str:
    return _PUNCTUATION.sub("", text).lower()
