"""Saying what a payload holds and a framework will not send."""

import warnings
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from toolcat.adapters.offer import Offer, kind_of
from toolcat.util.data import JsonObject

_MOST_NAMES = 10
_OWN_LOOP = "use `toolcat.runtime.next_request`, which sends the payload as built"
_CONSEQUENCES = {
    "allowed_callers": "the model calls them directly, and not from code",
    "builtin_tools": "the model does not get them",
    "cache": "the prompt is not cached",
    "container": "a script that calls them cannot go on",
    "defer_loading": "they are loaded up front",
    "input_examples": "the model sees no examples",
    "name": "the framework keeps that name for itself, and refuses to run",
    "namespace": "the model does not see their groups' descriptions",
    "output_schema": "the model does not see the shape of their results",
    "parameters": "the framework loosens, changes or refuses their schemas, though calls are still checked",
    "schema_dialect": "the framework gets their JSON Schema instead",
    "strict": "the provider does not constrain their arguments, though calls are still checked",
}
# A payload that says one of these says what a provider does anyway.
_DEFAULTS: JsonObject = {"tool_choice": "auto", "parallel_tool_calls": True}


class NotCarriedWarning(UserWarning):
    """A framework will not send a part of the built payload. The message starts with `feature`."""

    def __init__(self, message: str, feature: str = "", tools: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.feature, self.tools = feature, tuple(tools)


class Loss(Struct, frozen=True):
    feature: str
    tools: Sequence[str] = ()  # Empty for a setting of the whole request.
    remedy: str | None = None


def losses_of(offer: Offer, carried: Collection[str], remedies: Mapping[str, str]) -> list[Loss]:
    """An adapter lists what it carries, so that a feature that it has never heard of is reported too."""
    used: dict[str, list[str]] = {}
    for function in offer.functions:
        for option in function.options:
            used.setdefault(option, []).append(function.name)
        if function.namespace:
            used.setdefault("namespace", []).append(function.name)
    for key, value in offer.settings.items():
        if key != "forced_tool" and _DEFAULTS.get(key) != value:
            used[key] = []
    if "forced_tool" in offer.settings:
        used["tool_choice"] = [offer.settings["forced_tool"]]
    return [Loss(feature, names, remedies.get(feature)) for feature, names in used.items() if feature not in carried]


def loss_of(feature: str, tools: Sequence[str], remedy: str | None = None) -> list[Loss]:
    """Nothing, if no tool is concerned."""
    return [Loss(feature, tools, remedy)] if tools else []


def builtins_loss(builtins: Sequence[JsonObject], remedy: str) -> list[Loss]:
    return loss_of("builtin_tools", [kind_of(builtin) for builtin in builtins], remedy)


def warn(framework: str, losses: Sequence[Loss]) -> None:
    """For an adapter's public function to call, so that the warning points at the user's line."""
    for loss in losses:
        names = ", ".join(loss.tools[:_MOST_NAMES])
        if len(loss.tools) > _MOST_NAMES:
            names += f" and {len(loss.tools) - _MOST_NAMES} more"
        subject = f" for {names}" if names else ""
        consequence = _CONSEQUENCES.get(loss.feature, "the framework's default applies")
        message = f"{loss.feature} is not carried into {framework}{subject}: {consequence}; {loss.remedy or _OWN_LOOP}"
        warnings.warn(NotCarriedWarning(message, loss.feature, loss.tools), stacklevel=3)
