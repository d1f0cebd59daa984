"""Loading `apis.yaml`. An entry holds its own keys, and any of a `Profile`'s fields."""

from functools import cache

import msgspec
from msgspec import Struct

from toolcat.facts.dialects import dialects
from toolcat.facts.profiles import Profile, Support
from toolcat.facts.tables import FactError, require, require_date, require_pattern, table, typed
from toolcat.util.data import JsonObject, as_object, without

_FIELDS = msgspec.structs.fields(Profile)
_FEATURES = [field.name for field in _FIELDS if field.type == Support]
_NOT_FACTS = ("api", "platform", "model", "entry")
# Any of a profile's fields, and nothing else.
_Layer = msgspec.defstruct(
    "Layer",
    [(field.name, field.type, None) for field in _FIELDS if field.name not in _NOT_FACTS],
    forbid_unknown_fields=True,
)


class Starter(Struct, frozen=True, forbid_unknown_fields=True):
    """The target that `import` writes for this API."""

    name: str
    model: str | None = None


class Api(Struct, frozen=True, forbid_unknown_fields=True):
    facts: JsonObject
    vendors: tuple[str, ...] = ()  # The sections of `models.yaml` whose models it serves.
    features: tuple[str, ...] = ()
    platforms: dict[str, JsonObject] = {}
    unknown_model: JsonObject = {}
    starter: Starter | None = None


@cache
def apis() -> dict[str, Api]:
    return {name: _api(entry, f"apis.yaml: {name}") for name, entry in table("apis").items()}


def platforms_of(api: str) -> list[str]:
    return list(dict.fromkeys(["direct", *apis()[api].platforms]))


def check_layer(layer: JsonObject, kinds: list[str], where: str) -> None:
    """`kinds` are the kinds of tool entry that it may name."""
    typed(layer, _Layer, where)
    for key in layer.keys() & {"date", "retires"}:
        require_date(layer[key], where)
    for key in layer.keys() & {"names", "risky_names"}:
        require_pattern(as_object(layer[key]).get("pattern", ""), where)
    for name in layer.get("dialects", {}).values():
        require(name, dialects(), where)
    require(layer.get("meter"), table("meters")["meters"], where)
    require(layer.get("search_tool"), kinds, where)
    for pattern in (*layer.get("lacks", ()), *layer.get("refuses", ()), *layer.get("uncountable", ())):
        if not any(kind == pattern or (pattern.endswith("*") and kind.startswith(pattern[:-1])) for kind in kinds):
            raise FactError(f"{where}: no kind of tool entry matches `{pattern}`")


def _api(entry: JsonObject, where: str) -> Api:
    own = {key: entry[key] for key in Api.__struct_fields__ if key in entry}
    api = typed({**own, "facts": without(entry, *own)}, Api, where)
    for section, key in (("entries", "function"), ("dialects", "default")):
        if key not in api.facts.get(section, ()):
            raise FactError(f"{where}: `{section}` lacks `{key}`")
    for feature in api.features:
        require(feature, _FEATURES, where)
    for vendor in api.vendors:
        require(vendor, table("models")["vendors"], where)
    for layer in (api.facts, api.unknown_model, *api.platforms.values()):
        check_layer(layer, list(api.facts["entries"]), where)
        for field in layer.get("betas", ()):
            require(field, api.facts["entries"]["function"].get("takes", ()), where)
    return api
