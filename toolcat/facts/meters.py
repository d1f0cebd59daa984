"""Loading `meters.yaml`, which explains its keys, and the meters of `fitted.yaml`."""

from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from toolcat.facts.tables import FactError, require, table, typed
from toolcat.util.data import JsonObject

# These features are amounts of tokens already.
UNIT_WEIGHTS: dict[str, float] = {"text": 1, "escaping": 1, "fixed": 1, "builtin": 1}


class Margin(Struct, frozen=True, forbid_unknown_fields=True):
    """How far off a count may be."""

    tokens: int  # For the whole request.
    percent: float  # Of each part.


class Doubt(Struct, frozen=True, forbid_unknown_fields=True):
    percent: float
    name: str | None = None  # What a bill lists as unconfirmed.


class MeterSettings(Struct, frozen=True, forbid_unknown_fields=True):
    family: Literal["claude", "openai", "gemini", "generic"]
    method: str
    band: Margin
    weights: dict[str, float]  # By feature.
    held: tuple[str, ...]  # The weights that fitting leaves alone.
    vocabulary: Literal["o200k", "claude-3", "claude-4.7"] = "o200k"
    scaled_method: str = ""  # This and `scaled_band` apply to Claude where ctok cannot run.
    scaled_band: Margin | None = None
    builtins: dict[str, float] = {}  # Tokens, by a pattern for the kind of built-in tool.
    guessed: tuple[str, ...] = ()  # The kinds whose cost no recording confirms.


class MeterFacts(Struct, frozen=True, forbid_unknown_fields=True):
    unmeasured_model: float
    unknown_model: float
    guessed_builtin: float
    cached_preamble: int
    cached_preamble_doubt: int
    cached_builtin_doubt: int
    doubtful: dict[str, Doubt]
    doubtful_when_scaled: dict[Literal["cjk", "other_language"], Doubt]
    assumptions: dict[Literal["if_model_differs", "if_letters_are_unescaped", "if_namespace_is_unescaped"], str]
    meters: dict[str, MeterSettings]


class _Fit(Struct, frozen=True, forbid_unknown_fields=True):
    weights: dict[str, float] = {}
    band: Margin | None = None
    scaled_band: Margin | None = None


@cache
def meter_facts() -> MeterFacts:
    facts = typed(table("meters"), MeterFacts, "meters.yaml")
    features = set(UNIT_WEIGHTS)
    for name, settings in facts.meters.items():
        where = f"meters.yaml: {name}"
        if settings.family == "claude" and not (settings.scaled_method and settings.scaled_band):
            raise FactError(f"{where}: a meter for Claude needs `scaled_method` and `scaled_band`")
        for feature in settings.held:
            require(feature, settings.weights, where)
        features.update(settings.weights)
    for feature in facts.doubtful:
        require(feature, features, "meters.yaml: doubtful")
    return facts


@cache
def fitted_settings(meter: str) -> MeterSettings:
    return with_fit(meter, table("fitted")["meters"].get(meter, {}))


def with_fit(meter: str, entry: JsonObject) -> MeterSettings:
    """A meter's stated settings, with the weights and bands of its entry in `fitted.yaml` laid over them."""
    where = f"fitted.yaml: {meter}"
    stated, fit = meter_facts().meters[meter], typed(entry, _Fit, where)
    for feature in fit.weights:
        require(feature, stated.weights, f"{where}, against meters.yaml")
    return replace(
        stated,
        weights=UNIT_WEIGHTS | stated.weights | fit.weights,
        band=fit.band or stated.band,
        scaled_band=fit.scaled_band or stated.scaled_band,
    )
