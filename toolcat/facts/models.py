"""Loading `models.yaml`. An entry holds its own keys, and any of a `Profile`'s fields."""

from functools import cache

from msgspec import Struct
from msgspec.structs import asdict, replace

from toolcat.facts.apis import apis, check_layer, platforms_of
from toolcat.facts.profiles import Certainty
from toolcat.facts.tables import require, table, typed
from toolcat.util.data import JsonObject, without

# What is known of one model is no evidence for another, and its names are its own.
_NOT_INHERITED = ("source", "certainty", "aliases", "matches", "fallback")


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


@cache
def models_of(api: str) -> dict[str, Model]:
    return {id: model for vendor in apis()[api].vendors for id, model in _vendor(vendor).items()}


@cache
def _vendor(vendor: str) -> dict[str, Model]:
    """Each model must stand below the one that it extends."""
    hosts = [api for api, facts in apis().items() if vendor in facts.vendors]
    kinds = [kind for api in hosts for kind in apis()[api].facts["entries"]]
    deployments = {*hosts, *(platform for api in hosts for platform in platforms_of(api))}
    resolved: dict[str, JsonObject] = {}
    models = {}
    for id, entry in table("models")["vendors"][vendor].items():
        where = f"models.yaml: {id}"
        require(entry.get("extends"), resolved, where)
        inherited = without(resolved[entry["extends"]], *_NOT_INHERITED) if "extends" in entry else {}
        resolved[id] = inherited | without(entry, "extends")
        model = models[id] = _model(resolved[id], where)
        for deployment in model.on:
            require(deployment, deployments, where)
        for layer in (model.facts, *model.on.values()):
            check_layer(layer, kinds, where)
    return models


def _model(entry: JsonObject, where: str) -> Model:
    own = {key: entry[key] for key in Model.__struct_fields__ if key in entry}
    model = typed({**own, "facts": without(entry, *own)}, Model, where)
    sources = table("models")["sources"]
    require(model.source, sources, where)
    evidence = typed(sources[model.source], Source, where)
    return replace(model, facts=model.facts | asdict(evidence) | {"certainty": model.certainty})
