"""The one token counter. It reads a payload, and says how far off it may be."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.data import JsonObject
from toolcat.facts import table
from toolcat.facts.profiles import Profile
from toolcat.providers.payload import Entry, Function, Namespace, Payload
from toolcat.tokens import claude, gemini, generic, openai
from toolcat.tokens.messages import Conversation
from toolcat.tokens.meter import Features, Measure, Meter
from toolcat.tokens.rulers import Ruler, Tokenizers
from toolcat.wording import code

Kind: TypeAlias = Literal["tool", "group", "builtin", "overhead", "messages"]
Progress: TypeAlias = Callable[[Sequence[Entry]], Iterable[Entry]]

_METERS = {"claude": claude.METER, "openai": openai.METER, "gemini": gemini.METER, "generic": generic.METER}


class Piece(Struct, frozen=True):
    """A part of a request, before its features are weighed."""

    kind: Kind
    entry: Entry | None
    features: Features | None  # None where it cannot be counted.
    flat: Features | None = None  # Where it differs with nothing deferred.


class Part(Struct, frozen=True):
    kind: Kind
    name: str
    tokens: int  # Up front.
    flat_tokens: int  # With nothing deferred.
    error: float
    entry: Entry | None


class Count(Struct, frozen=True):
    parts: tuple[Part, ...]
    method: str
    base_error: float
    unconfirmed: tuple[str, ...]  # What no recording confirms. The band is wider for it.
    uncounted: tuple[str, ...]

    @property
    def input_tokens(self) -> int:
        return sum(part.tokens for part in self.parts)

    @property
    def tool_tokens(self) -> int:
        return sum(part.tokens for part in self.parts if part.kind != "messages")

    @property
    def flat_tool_tokens(self) -> int:
        return sum(part.flat_tokens for part in self.parts if part.kind != "messages")

    @property
    def tool_error(self) -> float:
        return self.base_error + sum(part.error for part in self.parts if part.kind != "messages")

    @property
    def error(self) -> float:
        return self.base_error + sum(part.error for part in self.parts)

    @property
    def error_percent(self) -> float:
        least = max(self.input_tokens - self.error, self.input_tokens / 2, 1)
        return math.ceil(1000 * self.error / least) / 10


def settings_for(profile: Profile) -> JsonObject:
    """A meter's stated settings, with its fitted weights and band laid over them."""
    stated, fitted = (table("meters")["meters"][profile.meter], table("fitted")["meters"].get(profile.meter, {}))
    return {**stated, **fitted, "weights": {"text": 1, "fixed": 1} | stated["weights"] | fitted.get("weights", {})}


def pieces(
    payload: Payload,
    conversation: Conversation,
    ruler: Ruler,
    progress: Progress = iter,
    *,
    up_front_only: bool = False,
) -> Iterator[Piece]:
    settings = settings_for(payload.profile)
    meter = _METERS[settings["family"]]
    measure: Measure = partial(ruler, settings.get("vocabulary", "o200k"))
    defers = any(entry.deferred for entry in payload.entries)
    if conversation.messages:
        yield Piece("messages", None, meter.conversation(payload, conversation, measure))
    if payload.entries:
        frame = meter.tool_frame(payload, conversation, measure)
        yield Piece("overhead", None, frame, {**frame, "deferral_without_search": 0})
    for entry in progress(payload.entries):
        if isinstance(entry, Function) and entry.deferred:
            loaded = {} if up_front_only else meter.definition(entry, payload, measure)
            yield Piece("tool", entry, meter.summary(entry, measure), loaded)
        elif isinstance(entry, Function):
            yield Piece("tool", entry, meter.definition(entry, payload, measure))
        elif isinstance(entry, Namespace):
            yield Piece("group", entry, openai.namespace(entry, measure), {} if defers else None)
        else:
            features = _builtin(entry, meter, settings, measure)
            yield Piece("builtin", entry, features, {} if defers and entry.role == "search" else None)


def _builtin(entry: Entry, meter: Meter, settings: JsonObject, measure: Measure) -> Features | None:
    if entry.deferred:
        return {}
    if meter is openai.METER and (entry.kind == "custom" or entry.fields.get("execution") == "client"):
        return openai.described(entry, measure)
    costs = settings.get("builtins", {})
    return next(({"builtin": cost} for kinds, cost in costs.items() if fnmatchcase(entry.kind, kinds)), None)


def count(
    payload: Payload,
    conversation: Conversation,
    ruler: Ruler,
    progress: Progress = iter,
    *,
    settings: JsonObject | None = None,
    up_front_only: bool = False,
) -> Count:
    profile = payload.profile
    settings = settings or settings_for(profile)
    weights = {"builtin": 1} | settings["weights"]
    is_scaled = settings["family"] == "claude" and isinstance(ruler, Tokenizers) and not ruler.use_ctok
    band = settings["scaled_band" if is_scaled else "band"]
    model_doubt, unconfirmed = _model_doubt(profile)

    def weigh(features: Features) -> float:
        return max(0.0, float(sum([weights.get(name, 0) * amount for name, amount in features.items()])))

    parts, uncounted = [], list(conversation.uncounted)
    for piece in pieces(payload, conversation, ruler, progress, up_front_only=up_front_only):
        name = piece.entry.title if piece.entry else piece.kind
        if piece.features is None:
            uncounted.append(f"the built-in tool {code(name)}")
            continue
        tokens = weigh(piece.features)
        is_documented = piece.kind == "overhead" and settings["family"] == "claude"
        percent = 0 if is_documented else band["percent"]
        for doubt, what in _doubts(piece, settings):
            percent = max(percent, doubt)
            unconfirmed += [what] if what else []
        flat = tokens if piece.flat is None else weigh(piece.flat)
        parts.append(
            Part(piece.kind, name, round(tokens), round(flat), tokens * (percent + model_doubt) / 100, piece.entry)
        )
    method = settings["scaled_method" if is_scaled else "method"]
    return Count(tuple(parts), method, band["tokens"], tuple(dict.fromkeys(unconfirmed)), tuple(uncounted))


def _model_doubt(profile: Profile) -> tuple[float, list[str]]:
    """The percent that a model without recordings adds to every part's band, and its name."""
    if profile.measured:
        return 0, []
    name = f"the model {code(profile.model)}" if profile.model else "an unnamed model"
    return table("meters")["unmeasured_model" if profile.entry else "unknown_model"], [name]


def _doubts(piece: Piece, settings: JsonObject) -> Iterator[tuple[float, str | None]]:
    """What widens a part's band: to what percent, and its name if no recording confirms it."""
    doubtful = table("meters")["doubtful"]
    for feature in piece.features or ():
        if feature in doubtful:
            yield doubtful[feature]["percent"], doubtful[feature].get("name")
    if piece.kind == "builtin" and piece.entry and piece.entry.kind in settings.get("guessed", ()):
        yield table("meters")["guessed_builtin"], f"the cost of {code(piece.entry.title)}"
