"""The one token counter. It reads a payload, and says how far off it may be."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from toolcat.facts.meters import MeterSettings, fitted_settings, meter_facts
from toolcat.facts.profiles import Profile
from toolcat.providers.payload import Entry, Function, Namespace, Payload
from toolcat.tokens import claude, gemini, generic, openai
from toolcat.tokens.messages import Conversation
from toolcat.tokens.meter import Features, Meter, TokenCounter
from toolcat.tokens.tokenizers import ExactTokenizer, Tokenizer, languages
from toolcat.util.data import without
from toolcat.util.wording import code

Kind: TypeAlias = Literal["tool", "group", "builtin", "overhead", "hint", "messages"]
Progress: TypeAlias = Callable[[Sequence[Entry]], Iterable[Entry]]

_METERS = {"claude": claude.METER, "openai": openai.METER, "gemini": gemini.METER, "generic": generic.METER}


class Piece(Struct, frozen=True):
    """A part of a request, before its features are weighed."""

    kind: Kind
    entry: Entry | None
    features: Features
    flat: Features | None = None  # Its features with nothing deferred, where those differ.
    is_counted: bool = True  # False for a built-in tool whose cost is not known.


class Part(Struct, frozen=True):
    kind: Kind
    name: str
    tokens: int  # Up front.
    flat_tokens: int  # With nothing deferred.
    escaping: float  # Of `tokens`, what escapes add.
    least: float
    most: float
    entry: Entry | None


class Band(Struct, frozen=True):
    """A count, and how low and how high the true one may be."""

    tokens: int
    least: float
    most: float


class Count(Struct, frozen=True, dict=True):
    parts: tuple[Part, ...]
    method: str
    base_error: float
    unconfirmed: tuple[str, ...]  # What no recording confirms. The band is wider for it.
    uncounted: tuple[str, ...]

    def band_of(self, parts: Sequence[Part]) -> Band:
        return Band(
            sum([part.tokens for part in parts]),
            sum([part.least for part in parts]) - self.base_error,
            sum([part.most for part in parts]) + self.base_error,
        )

    @cached_property
    def whole(self) -> Band:
        return self.band_of(self.parts)

    @cached_property
    def tools(self) -> Band:
        """All that the tools add, with the system hint."""
        return self.band_of([part for part in self.parts if part.kind != "messages"])

    @property
    def input_tokens(self) -> int:
        return self.whole.tokens

    @property
    def tool_tokens(self) -> int:
        return self.tools.tokens

    @property
    def flat_tool_tokens(self) -> int:
        return sum(part.flat_tokens for part in self.parts if part.kind != "messages")

    @property
    def error_percent(self) -> float:
        tokens, least, most = self.whole.tokens, self.whole.least, self.whole.most
        # On a request of a few tokens, the base error alone would bring the divisor near zero.
        divisor = max(least, (least + self.base_error) / 2, 1)
        return math.ceil(1000 * max((tokens - least) / divisor, (most - tokens) / max(tokens, 1))) / 10


def pieces(
    payload: Payload,
    conversation: Conversation,
    tokenizer: Tokenizer,
    progress: Progress = iter,
    *,
    up_front_only: bool = False,
) -> Iterator[Piece]:
    yield from _frame_pieces(payload, conversation, tokenizer)
    yield from _entry_pieces(payload, tokenizer, progress, up_front_only)


def _meter_for(payload: Payload, tokenizer: Tokenizer) -> tuple[MeterSettings, Meter, TokenCounter]:
    settings = fitted_settings(payload.profile.meter)
    return settings, _METERS[settings.family], partial(tokenizer, settings.vocabulary)


def _frame_pieces(payload: Payload, conversation: Conversation, tokenizer: Tokenizer) -> Iterator[Piece]:
    """All but the tool list's entries."""
    _, meter, tokens_in = _meter_for(payload, tokenizer)
    if hint := payload.system_hint:
        # A prompt file may hold the hint already. It is sent once, and is a cost of the tools either way.
        conversation = conversation.without(hint)
        yield Piece("hint", None, {"text": tokens_in(hint), **languages(hint)}, {})
    if conversation.messages:
        yield Piece("messages", None, meter.conversation(payload, conversation, tokens_in))
    if payload.entries:
        frame = meter.tool_frame(payload, conversation, tokens_in)
        yield Piece("overhead", None, frame, {**frame, "deferral_without_search": 0})


def _entry_pieces(payload: Payload, tokenizer: Tokenizer, progress: Progress, up_front_only: bool) -> Iterator[Piece]:
    settings, meter, tokens_in = _meter_for(payload, tokenizer)
    defers = any(entry.deferred for entry in payload.entries)
    definition = partial(_definition, payload, meter, tokens_in, tokenizer)
    for entry in progress(payload.entries):
        if isinstance(entry, Function) and entry.deferred:
            loaded = {} if up_front_only else definition(entry)
            summary = meter.summary(entry, tokens_in)
            if summary or not up_front_only:  # Most tools of a large catalog cost nothing up front.
                yield Piece("tool", entry, summary, loaded)
        elif isinstance(entry, Function):
            yield Piece("tool", entry, definition(entry))
        elif isinstance(entry, Namespace):
            yield Piece("group", entry, openai.namespace(entry, tokens_in), {} if defers else None)
        elif (features := _builtin(entry, meter, settings, tokens_in)) is None:
            yield Piece("builtin", entry, {}, is_counted=False)
        else:
            yield Piece("builtin", entry, features, {} if defers and entry.role == "search" else None)


def _definition(
    payload: Payload, meter: Meter, tokens_in: TokenCounter, tokenizer: Tokenizer, function: Function
) -> Features:
    """It is kept with the schema, since a saving's trial and a diff's base send nearly every tool unchanged."""
    if function.schema is None:
        return meter.definition(function, payload, tokens_in)
    key = _definition, tokenizer, payload.profile.api, payload.profile.model
    inputs = payload.profile, without(function.fields, "defer_loading", "cache_control")
    earlier_inputs, features = function.schema.derived.get(key, (None, {}))
    if inputs != earlier_inputs:
        features = meter.definition(function, payload, tokens_in)
        function.schema.derived[key] = inputs, features
    return dict(features)


def _builtin(entry: Entry, meter: Meter, settings: MeterSettings, tokens_in: TokenCounter) -> Features | None:
    if entry.deferred:
        return {}
    if meter is openai.METER and (entry.kind == "custom" or entry.fields.get("execution") == "client"):
        return openai.described(entry, tokens_in)
    costs = settings.builtins
    return next(({"builtin": cost} for kinds, cost in costs.items() if fnmatchcase(entry.kind, kinds)), None)


def count(
    payload: Payload,
    conversation: Conversation,
    tokenizer: Tokenizer,
    progress: Progress = iter,
    *,
    settings: MeterSettings | None = None,
    up_front_only: bool = False,
    for_messages: Tokenizer | None = None,
) -> Count:
    settings, for_messages = settings or fitted_settings(payload.profile.meter), for_messages or tokenizer
    weigher = _Weigher(payload.profile, settings, for_messages)
    parts = [weigher.part(piece.kind, piece) for piece in _frame_pieces(payload, conversation, for_messages)]
    key, inputs = ("count", tokenizer, up_front_only), (payload.entries, payload.profile, progress, settings)
    earlier_inputs, entries = payload.memo.get(key, (None, None))
    if inputs != earlier_inputs:
        entries = _Weigher(payload.profile, settings, tokenizer).entries(
            _entry_pieces(payload, tokenizer, progress, up_front_only)
        )
        payload.memo[key] = inputs, entries
    unconfirmed = tuple(dict.fromkeys([*weigher.unconfirmed, *entries.unconfirmed]))
    uncounted = conversation.uncounted + entries.uncounted
    return Count((*parts, *entries.parts), weigher.method, weigher.margin.tokens, unconfirmed, uncounted)


class _Weigher:
    """Weighs the pieces of one request, and notes what no recording confirms about them."""

    def __init__(self, profile: Profile, settings: MeterSettings, tokenizer: Tokenizer) -> None:
        is_scaled = settings.family == "claude" and isinstance(tokenizer, ExactTokenizer) and not tokenizer.use_ctok
        self._settings, self._weights, self._facts = settings, settings.weights, meter_facts()
        self._model_doubt, self.unconfirmed = _model_doubt(profile)
        self._doubts = list(self._facts.doubtful.items())
        self.method, self.margin = settings.method, settings.band
        if is_scaled and settings.scaled_band:
            self._doubts += self._facts.doubtful_when_scaled.items()
            self.method, self.margin = settings.scaled_method, settings.scaled_band

    def entries(self, pieces: Iterable[Piece]) -> Count:
        """The count of the tool list's entries alone."""
        parts, uncounted = [], []
        alike: dict[object, Part] = {}  # The summaries of deferred tools have only a few sizes.
        for piece in pieces:
            name = piece.entry.title if piece.entry else piece.kind
            if not piece.is_counted:
                uncounted.append(f"the built-in tool {code(name)}")
            elif piece.kind != "tool" or piece.flat != {}:
                parts.append(self.part(name, piece))
            elif known := alike.get(key := tuple(piece.features.items())):
                parts.append(replace(known, name=name, entry=piece.entry))
            else:
                parts.append(alike.setdefault(key, self.part(name, piece)))
        unconfirmed = tuple(dict.fromkeys(self.unconfirmed))
        return Count(tuple(parts), self.method, self.margin.tokens, unconfirmed, tuple(uncounted))

    def part(self, name: str, piece: Piece) -> Part:
        features = piece.features
        tokens = round(self._weigh(features))
        flat = tokens if piece.flat is None else round(self._weigh(piece.flat))
        if not features:  # Most tools of a large catalog are deferred, and leave nothing.
            return Part(piece.kind, name, 0, flat, 0, 0, 0, piece.entry)
        share = (self._percent(piece, features) + self._model_doubt) / 100
        outcomes = [tokens, *(tokens + shift for shift in self._shifts(features))]
        least, most = max(0, min(outcomes) * (1 - share)), max(outcomes) * (1 + share)
        return Part(piece.kind, name, tokens, flat, features.get("escaping", 0), least, most, piece.entry)

    def _weigh(self, features: Features) -> float:
        weights = self._weights
        return max(0.0, float(sum([weights.get(name, 0) * amount for name, amount in features.items()])))

    def _percent(self, piece: Piece, features: Features) -> float:
        is_documented = piece.kind == "overhead" and self._settings.family == "claude"
        percent: float = 0 if is_documented else self.margin.percent
        for feature, doubt in self._doubts:
            if feature in features:
                percent = max(percent, doubt.percent)
                if doubt.name:
                    self.unconfirmed.append(doubt.name)
        if piece.kind == "builtin" and piece.entry and piece.entry.kind in self._settings.guessed:
            percent = max(percent, self._facts.guessed_builtin)
            self.unconfirmed.append(f"the cost of {code(piece.entry.title)}")
        return percent

    def _shifts(self, features: Features) -> Iterator[float]:
        """What the part would gain or lose if each of its assumptions were false."""
        for feature, name in self._facts.assumptions.items():
            if feature in features:
                self.unconfirmed.append(name)
                yield features[feature]


def _model_doubt(profile: Profile) -> tuple[float, list[str]]:
    """The percent that a model without recordings adds to every part's band, and its name."""
    if profile.measured:
        return 0, []
    name = f"the model {code(profile.model)}" if profile.model else "an unnamed model"
    facts = meter_facts()
    percent = facts.unmeasured_model if profile.entry else facts.unknown_model
    return percent, [name]
