"""Telling a catalog's file from other YAML, much of which also has `tools`, `rules`, `groups` or `targets`."""

import re
from typing import Literal

from msgspec import Struct

from toolcat.catalog.format import SECTIONS
from toolcat.catalog.sources import KINDS
from toolcat.rules import RULES
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import Json, JsonObject, as_object
from toolcat.util.wording import closest

_SCHEMA_LINE = r"(?m)^#.*\$schema[=:].*\bcatalog\.schema\.json"
_TOP_LEVEL_KEY = r"""(?m)^["']?([\w$][\w$.-]*)["']?:(?!\S)"""
_TELLING_TEXT = r"(?ms)^(?:tools|groups):.*\b(?:description|parameters):|^targets:.*\bapi:"
_TELLING_TOOL_KEYS = frozenset(
    {"description", "parameters", "returns", "effect", "from", "inputSchema", "input_schema"}
)
# Other programs' lists of tools say how to install or run each.
_OTHER_TOOL_KEYS = frozenset({"kind", "type", "version", "command", "cmd", "run", "url", "image"})
_SOURCE_KEYS = frozenset({"headers", "prefix", "include", "exclude"})


class Traits(Struct, frozen=True):
    """A `neutral` file could be part of a catalog, but is no sign of one: it may hold only schemas, say."""

    kind: Literal["catalog", "neutral", "blank", "foreign"]
    has_tools: bool = False  # Its own, or a source's.
    targets: frozenset[str] = frozenset()
    sources: frozenset[str] = frozenset()


def traits_of(content: bytes) -> Traits:
    text = content.decode("utf-8-sig", "replace")
    keys = set(re.findall(_TOP_LEVEL_KEY, text))
    is_declared = "catalog.schema.json" in text and bool(re.search(_SCHEMA_LINE, text))
    if _has_other_keys(keys) and keys.isdisjoint(SECTIONS) and not is_declared:
        return Traits("foreign")  # Most YAML ends here, unparsed.
    document = read_yaml("", content)
    if document.error:
        return _of_broken(text, keys, is_declared)
    if isinstance(document.data, list):
        return Traits("foreign")
    data = as_object(document.data)
    if not data and not is_declared:  # A first word that has no colon yet tells nothing either.
        return Traits("blank")
    has_tools = bool(data.get("tools") or data.get("sources"))
    targets, sources = (frozenset(as_object(data.get(section))) for section in ("targets", "sources"))
    return Traits("catalog" if is_declared else _kind(data), has_tools, targets, sources)


def _of_broken(text: str, keys: set[str], is_declared: bool) -> Traits:
    is_telling = bool(re.search(_TELLING_TEXT, text))
    has_tools = not keys.isdisjoint(("tools", "sources"))
    if _has_other_keys(keys) and not is_declared:
        return Traits("neutral" if is_telling else "foreign")
    targets = frozenset({""} if "targets" in keys else ())  # Their names cannot be told.
    return Traits("catalog" if is_telling or is_declared else "neutral", has_tools, targets)


def _has_other_keys(keys: set[str]) -> bool:
    """Beyond the format's own, and slips of the hand in those."""
    others = keys.difference(SECTIONS, ["version"])
    return any(not key.startswith("x-") and not closest(key, SECTIONS, 0.8) for key in others)


def _kind(data: JsonObject) -> Literal["catalog", "neutral", "foreign"]:
    entries = [(section, as_object(entry)) for section in SECTIONS for entry in as_object(data.get(section)).values()]
    is_telling = any(_is_telling(section, entry) for section, entry in entries)
    if _has_other_keys(set(data)):
        return "neutral" if is_telling else "foreign"
    if is_telling:
        return "catalog"
    return "neutral" if all(_could_be(section, data.get(section)) for section in SECTIONS) else "foreign"


def _is_telling(section: str, entry: JsonObject) -> bool:
    match section:
        case "tools":
            return not _TELLING_TOOL_KEYS.isdisjoint(entry) and _OTHER_TOOL_KEYS.isdisjoint(entry)
        case "groups":
            return isinstance(entry.get("tools"), list)
        case "targets":
            return isinstance(entry.get("api"), str)
        case "sources":  # Many formats have sources with a `url` or a `file`, so one of those alone tells nothing.
            kinds = entry.keys() & set(KINDS)
            return len(kinds) == 1 and (kinds.isdisjoint(("url", "file")) or not _SOURCE_KEYS.isdisjoint(entry))
    return False


def _could_be(section: str, value: Json) -> bool:
    if not value:
        return True
    if not isinstance(value, dict):
        return False
    match section:
        case "rules":
            return any(name in RULES for name in value)
        case "sources":
            return all(not entry or not as_object(entry).keys().isdisjoint(KINDS) for entry in value.values())
    return section == "schemas" or not any(value.values())
