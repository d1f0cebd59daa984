"""Loading `models.yaml`. An entry holds its own keys, and any of a `Profile`'s fields."""

import re
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from toolcat.facts.apis import apis, platforms_of
from toolcat.facts.checks import check_layer
from toolcat.facts.profiles import Certainty
from toolcat.facts.tables import FactError, needs_checking, require, require_date, table, typed
from toolcat.util.data import JsonObject, without

# What is known of one model is no evidence for another, and its names are its own.
_NOT_INHERITED = ("source", "certainty", "aliases", "matches", "fallback", "variants")
_PLATFORM_PREFIX = r"^(?:.*/)?(?:(?:us|eu|apac|jp|au|ca|in|global|us-gov)\.)?(?:(?:anthropic|amazon|openai)\.)?"
_VERSION_SUFFIX = r"(?:[-@]\d{8}|-\d{4}-\d\d-\d\d|-latest)?(?:-v\d+)?(?::\d+)?$"


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    source: str
    date: str


class Model(Struct, frozen=True, forbid_unknown_fields=True):
    source: str
    certainty: Certainty
    facts: JsonObject
    aliases: tuple[str, ...] = ()
    matches: tuple[str, ...] = ()
    fallback: bool = False
    on: dict[str, JsonObject] = {}  # By API or platform.
    variants: dict[str, str | None] = {}  # Each with its own shutdown date.


def bare_id(model: str) -> str:
    """A model id less its platform's prefix and its date."""
    return re.sub(_VERSION_SUFFIX, "", _unprefixed(model), count=1)


def _unprefixed(model: str) -> str:
    return re.sub(_PLATFORM_PREFIX, "", model.strip())


def find_variant(api: str, name: str) -> tuple[str, Model] | None:
    """A variant is made a model only when it is asked for, so that listing many does not slow the start."""
    for id in (_unprefixed(name), bare_id(name)):
        for model in models_of(api).values():
            if id in model.variants:
                return id, replace(model, facts=model.facts | {"retires": model.variants[id], "measured": False})
    return None


@cache
def models_of(api: str) -> dict[str, Model]:
    return {id: model for vendor in apis()[api].vendors for id, model in _vendor(vendor).items()}


@cache
def _vendor(vendor: str) -> dict[str, Model]:
    """Each model must stand below the one that it extends."""
    resolved: dict[str, JsonObject] = {}
    models = {}
    for id, entry in table("models")["vendors"][vendor].items():
        where = f"models.yaml: {id}"
        require(entry.get("extends"), resolved, where)
        inherited = without(resolved[entry["extends"]], *_NOT_INHERITED) if "extends" in entry else {}
        resolved[id] = inherited | without(entry, "extends")
        models[id] = _model(resolved[id], where)
    if needs_checking():
        _check(vendor, models)
    return models


def _check(vendor: str, models: dict[str, Model]) -> None:
    servers = [api for api, facts in apis().items() if vendor in facts.vendors]
    kinds = [kind for api in servers for kind in apis()[api].facts["entries"]]
    deployments = {*servers, *(platform for api in servers for platform in platforms_of(api))}
    for id, model in models.items():
        where = f"models.yaml: {id}"
        for deployment in model.on:
            require(deployment, deployments, where)
        for layer in (model.facts, *model.on.values()):
            check_layer(layer, kinds, where)
    _require_own_names(models)


def _require_own_names(models: dict[str, Model]) -> None:
    seen = set()
    for id, model in models.items():
        for name in (id, *model.aliases):
            if name in seen:
                raise FactError(f"models.yaml: {id}: `{name}` names two models")
            if bare_id(name) != name and not model.matches:
                raise FactError(f"models.yaml: {id}: `{name}` would never match; write `{bare_id(name)}`")
            seen.add(name)
    for id, model in models.items():
        for name, retires in model.variants.items():
            if name in seen:
                raise FactError(f"models.yaml: {id}: `{name}` names two models")
            require_date(retires, f"models.yaml: {id}")
            seen.add(name)


def _model(entry: JsonObject, where: str) -> Model:
    own = {key: entry[key] for key in Model.__struct_fields__ if key in entry}
    model = typed({**own, "facts": without(entry, *own)}, Model, where)
    require(model.source, _sources(), where)
    return replace(model, facts=model.facts | _sources()[model.source] | {"certainty": model.certainty})


@cache
def _sources() -> dict[str, JsonObject]:
    sources: dict[str, JsonObject] = table("models")["sources"]
    if needs_checking():
        for name, entry in sources.items():
            require_date(typed(entry, Source, f"models.yaml: {name}").date, f"models.yaml: {name}")
    return sources
