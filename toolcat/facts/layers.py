"""Laying an API's, a model's, a platform's and a host's facts over each other, with the user's corrections on top."""

import re
from fnmatch import fnmatchcase
from typing import get_args

from toolcat.facts.apis import apis
from toolcat.facts.dialects import unconfirmed_limits
from toolcat.facts.hosts import hosts_of
from toolcat.facts.models import Model, bare_id, find_variant, models_of
from toolcat.facts.profiles import Profile, Support
from toolcat.facts.tables import typed
from toolcat.util.data import JsonObject, as_object

_SUPPORT_ORDER = get_args(Support)
_USUALLY_SUPPORTED = ("function_tools", "tool_choice", "forced_choice", "mixed_tools")


def model_ids(api: str) -> list[str]:
    models = models_of(api)
    variants = [id for model in models.values() for id in model.variants]
    return [id for id, model in models.items() if not model.matches] + variants


def profile_for(
    api: str, model: str | None = None, platform: str = "direct", capabilities: JsonObject | None = None
) -> Profile:
    """Lay the API, the model, the platform and the user's corrections over each other."""
    corrections = {key: value for key, value in (capabilities or {}).items() if not key.startswith("x-")}
    like = corrections.pop("like", model)
    id, known = _find_model(api, like) if like else (None, None)
    base = apis()[api]
    facts = base.facts | dict.fromkeys(base.features, "yes")
    on_platform = base.platforms.get(platform, {})
    if known:
        layers = [known.facts, on_platform, known.on.get(api, {}), known.on.get(platform, {})]
    else:
        layers = [{**base.unknown_model, "measured": False}, on_platform] if like else [on_platform]
    if host := hosts_of(api).get(platform):
        layers += host.layers(api, like)
    elif like and platform == "direct":
        layers += _presumed_layers(api, like, known)
    for layer in layers:
        for key, value in layer.items():
            facts[key] = _overlay(key, facts, value)
    for key, value in corrections.items():
        if key == "cache_minimum":
            facts[key] = int(value)
        elif _support(key, facts) != "absent":
            facts[key] = "yes" if value else "no"
    if like != model or not like:
        facts |= {"measured": False, "retires": None}
    facts |= {"api": api, "platform": platform, "model": model, "entry": id}
    return typed(facts, Profile, f"the facts of {api}")


def _presumed_layers(api: str, model: str, known: Model | None) -> list[JsonObject]:
    """The facts of the host whose own model this plainly is. Others serve such models too, so none gives an error."""
    for name, host in hosts_of(api).items():
        if host.owns(model):
            return [*(_unconfirmed(layer, api) for layer in host.layers(api, model)), {"presumed_host": name}]
    for name, signs in apis()[api].signs.items():
        if re.fullmatch(signs.own_models, model):
            own = known.on.get(name, {}) if known else {}
            return [apis()[api].platforms[name], own, {"presumed_host": name, "names_deployments": True}]
    return []


def _unconfirmed(layer: JsonObject, api: str) -> JsonObject:
    conflicts = {name: "warning" if level == "error" else level for name, level in layer.get("conflicts", {}).items()}
    # A limit that the API has too is passed with or without the host.
    shared = apis()[api].facts["limits"]
    limits = {name: limit for name, limit in layer.get("limits", {}).items() if limit != shared.get(name)}
    return layer | {"conflicts": conflicts, "limits": unconfirmed_limits(limits)}


def _support(key: str, facts: JsonObject) -> object:
    return facts.get(key, "yes" if key in _USUALLY_SUPPORTED else "absent")


def _overlay(key: str, facts: JsonObject, value: object) -> object:
    """Tables merge, and a later layer can only take support away."""
    if key in ("limits", "dialects", "conflicts"):
        return facts.get(key, {}) | value
    if key == "entries":
        return facts[key] | {kind: facts[key].get(kind, {}) | own for kind, own in as_object(value).items()}
    if value in _SUPPORT_ORDER and key != "tools_need":
        return max(_support(key, facts), value, key=_SUPPORT_ORDER.index)
    return value


def _find_model(api: str, name: str) -> tuple[str | None, Model | None]:
    """The id is None for a model that only a fallback claims."""
    if variant := find_variant(api, name):
        return variant
    bare, models = bare_id(name), models_of(api)
    for id, model in models.items():
        if bare == id or bare in model.aliases:
            return id, model
    for id, model in models.items():
        if any(fnmatchcase(bare, pattern) for pattern in model.matches):
            return None if model.fallback else id, model
    return None, None
