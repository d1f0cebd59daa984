"""Loading `apis.yaml`. An entry holds its own keys, and any of a `Profile`'s fields."""

from functools import cache

import msgspec
from msgspec import Struct

from toolcat.facts.checks import check_layer
from toolcat.facts.hosts import hosts_of
from toolcat.facts.profiles import Profile, Support
from toolcat.facts.tables import FactError, needs_checking, require, table, typed
from toolcat.util.data import JsonObject, without


class Starter(Struct, frozen=True, forbid_unknown_fields=True):
    """The target that `import` writes for this API."""

    name: str
    model: str | None = None


class Signs(Struct, frozen=True, forbid_unknown_fields=True):
    """How a request shows its platform."""

    own_models: str  # A pattern for the ids that suggest it.
    version: str  # The start of an `anthropic_version`, which proves it.


class Api(Struct, frozen=True, forbid_unknown_fields=True):
    facts: JsonObject
    vendors: tuple[str, ...] = ()  # The sections of `models.yaml` whose models it serves.
    features: tuple[str, ...] = ()
    platforms: dict[str, JsonObject] = {}
    signs: dict[str, Signs] = {}  # By platform.
    unknown_model: JsonObject = {}
    starter: Starter | None = None


@cache
def apis() -> dict[str, Api]:
    return {name: _api(entry, f"apis.yaml: {name}") for name, entry in table("apis").items()}


def platforms_of(api: str) -> list[str]:
    return list(dict.fromkeys(["direct", *apis()[api].platforms, *hosts_of(api)]))


def _api(entry: JsonObject, where: str) -> Api:
    own = {key: entry[key] for key in Api.__struct_fields__ if key in entry}
    api = typed({**own, "facts": without(entry, *own)}, Api, where)
    if needs_checking():
        _check(api, where)
    return api


def _check(api: Api, where: str) -> None:
    for section, key in (("entries", "function"), ("dialects", "default")):
        if key not in api.facts.get(section, ()):
            raise FactError(f"{where}: `{section}` lacks `{key}`")
    features = [field.name for field in msgspec.structs.fields(Profile) if field.type == Support]
    for feature in api.features:
        require(feature, features, where)
    for platform in api.signs:
        require(platform, api.platforms, where)
    for vendor in api.vendors:
        require(vendor, table("models")["vendors"], where)
    for layer in (api.facts, api.unknown_model, *api.platforms.values()):
        check_layer(layer, list(api.facts["entries"]), where)
        for field in layer.get("betas", ()):
            require(field, api.facts["entries"]["function"].get("takes", ()), where)
