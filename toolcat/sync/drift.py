"""How two forms of one lock differ, in `diff`'s words. A respelt schema or a respaced text is no difference."""

from collections.abc import Iterator

from msgspec.structs import replace

from toolcat.catalog.load import load_catalog
from toolcat.catalog.locks import UPSTREAM
from toolcat.catalog.model import Catalog
from toolcat.diff.change import Change, in_order
from toolcat.diff.tools import dotted, setting_changes, tool_changes
from toolcat.importer.yaml_writer import to_yaml
from toolcat.source.trees import Tree
from toolcat.util.data import JsonObject, canonical, dig, without
from toolcat.util.wording import code

_KEPT_KEYS = ("x-http", "x-imported")


def drift(old: JsonObject, new: JsonObject) -> list[Change]:
    """Each holds a lock's `tools` and `schemas`."""
    has_same_schemas = canonical(old.get("schemas")) == canonical(new.get("schemas"))
    common = sorted(old["tools"].keys() & new["tools"].keys())
    alike = [name for name in common if canonical(old["tools"][name]) == canonical(new["tools"][name])]
    base, head = (_as_catalog(side, alike if has_same_schemas else []) for side in (old, new))
    changes = [change for change in tool_changes(base, head, set(base.tools)) if not _is_respacing(change)]
    for name in common:
        was, now = old["tools"][name], new["tools"][name]
        changes += [replace(each, tool=name) for each in setting_changes(_unmodelled(was), _unmodelled(now))]
        if name in base.tools and not (base.tools[name].is_sound and head.tools[name].is_sound):
            changes = [change for change in changes if change.tool != name or not _is_of_a_schema(change)]
            changes += _uncompared(name, was, now, has_same_schemas)
    return in_order(changes)


def _as_catalog(contents: JsonObject, left_out: list[str]) -> Catalog:
    text = to_yaml(contents | {"tools": without(contents["tools"], *left_out)}).encode()
    return load_catalog(Tree("lock", ("lock",), lambda _: text))


def _is_respacing(change: Change) -> bool:
    before, after = change.before, change.after
    is_text = change.kind == "description-changed" and isinstance(before, str) and isinstance(after, str)
    return is_text and before.split() == after.split()


def _is_of_a_schema(change: Change) -> bool:
    return change.kind.startswith(("parameter-", "result-"))


def _unmodelled(entry: JsonObject) -> JsonObject:
    """What a lock says of a tool, and a catalog's own tool has no place for."""
    return dotted({"upstream name": dig(entry, UPSTREAM, "name"), **{key: entry.get(key) for key in _KEPT_KEYS}})


def _uncompared(name: str, was: JsonObject, now: JsonObject, has_same_schemas: bool) -> Iterator[Change]:
    """An invalid schema has no meaning to compare, so any change to its text counts."""
    for key, kind in (("parameters", "parameter-narrowed"), ("returns", "result-widened")):
        if canonical(was.get(key)) != canonical(now.get(key)) or (key in now and not has_same_schemas):
            statement = f"{code(key)} may have changed; a schema of this tool is invalid, so a break is not ruled out"
            yield Change(tool=name, kind=kind, statement=statement, breaking=True, proved=False)
