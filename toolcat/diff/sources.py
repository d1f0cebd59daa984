"""Changes under `sources`. Each one is reported, because `sync` runs what they name."""

from collections.abc import Iterator

from toolcat.catalog.model import Catalog
from toolcat.catalog.secrets import is_literal_secret, secrets_in_command
from toolcat.diff.change import Change
from toolcat.util.credentials import masked
from toolcat.util.data import Json, JsonObject, as_object, canonical
from toolcat.util.rewording import went
from toolcat.util.wording import code

_LONGEST_SHOWN = 2000  # The end of a long command matters as much as its start.


def source_changes(base: Catalog, head: Catalog) -> Iterator[Change]:
    for name in sorted(base.sources.keys() | head.sources.keys()):
        old, new, source = base.sources.get(name), head.sources.get(name), f"the source {code(name)}"
        if not new:
            yield Change(kind="source-changed", statement=f"{source} was removed", before=name)
        elif not old:
            settings = {key: _shown(value, key) for key, value in _flat(new.settings).items()}
            statement = f"{source} is new: {code(settings, _LONGEST_SHOWN)}"
            yield Change(kind="source-changed", statement=statement, after=settings)
        else:
            yield from _setting_changes(source, _flat(old.settings), _flat(new.settings))


def _setting_changes(source: str, old: JsonObject, new: JsonObject) -> Iterator[Change]:
    for key in old | new:
        if canonical(old.get(key)) == canonical(new.get(key)):
            continue
        before, after = _shown(old.get(key), key), _shown(new.get(key), key)
        statement = f"{code(key)} of {source} changed: {went(before, after, _LONGEST_SHOWN)}"
        yield Change(kind="source-changed", statement=statement, before=before, after=after)


def _flat(settings: JsonObject) -> JsonObject:
    nested = ("headers", "env", "rename")
    flat = {key: value for key, value in settings.items() if key not in nested}
    return flat | {f"{key}.{name}": value for key in nested for name, value in as_object(settings.get(key)).items()}


def _shown(value: Json, key: str) -> Json:
    if not isinstance(value, str):
        return value
    if key == "stdio":
        for secret in secrets_in_command(value):
            value = value.replace(secret, "<redacted>")
    section, _, name = key.partition(".")
    return "<redacted>" if is_literal_secret(section, name, value) else masked(value)
