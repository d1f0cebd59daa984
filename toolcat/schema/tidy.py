"""Dropping what is billed and says nothing."""

import re

from toolcat.data import JsonObject, KeyPath, without
from toolcat.schema.refs import gather
from toolcat.schema.survey import Survey, survey
from toolcat.schema.walk import APPLICATORS, DEFINITIONS, rewrite

_SILENT = frozenset({"$schema", "$id", "$comment"})
_LINKED = frozenset(f"keyword:{keyword}" for keyword in ("$ref", "$anchor", *DEFINITIONS))
_NOISY = frozenset(f"keyword:{keyword}" for keyword in ("title", *_SILENT))
_ROOT_TITLE_ENDINGS = ("", "arguments", "args", "input", "params", "parameters", "output", "schema")
_PUNCTUATION = re.compile(r"[\W_]+")


def tidy(schema: Survey, name: str) -> Survey:
    """Drop unreachable definitions, `$schema`, `x-*` keys, and titles that repeat a key or the tool's name."""
    root = schema.root
    if not _LINKED.isdisjoint(schema.marks):
        # A root key that only holds definitions, as `components` does, goes with them.
        holders = {str(path[0]) for path, _ in schema.nodes if path} - APPLICATORS
        root = gather(root, {})[0]
        root = without(root, *holders)
    if not _NOISY.isdisjoint(schema.marks) or any(mark.startswith("keyword:x-") for mark in schema.marks):
        root = rewrite(root, lambda node, path: _quieten(node, path, name))
    return schema if root is schema.root else survey(root)


def _quieten(node: JsonObject, path: KeyPath, name: str) -> JsonObject:
    noise = [keyword for keyword in node if keyword in _SILENT or keyword.startswith("x-")]
    if "title" in node:
        title = _letters(node["title"])
        if title in (
            [_letters(str(path[-1]))] if path else [_letters(name) + end for end in _ROOT_TITLE_ENDINGS]
        ):
            noise.append("title")
    return without(node, *noise) if noise else node


def _letters(text: str) -> str:
    return _PUNCTUATION.sub("", text).lower()
