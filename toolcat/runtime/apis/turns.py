"""One turn of an agent loop, in terms that all APIs share."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol, TypeAlias

from msgspec import Struct

from toolcat.runtime.errors import IncompleteResponseError, Interruption
from toolcat.runtime.manifest import TargetEntry
from toolcat.runtime.results import Output

Body: TypeAlias = dict[str, Any]
# What a stop reason means: run the calls if there are any, send the turn back as it is, end the loop, or raise.
Stop: TypeAlias = Literal["calls", "resume", "finished"] | Interruption
ANY_NAME = "*"  # Declared for a built-in tool whose calls have names of their own.


class ToolCall(Struct, frozen=True):
    wire: Body  # As the response had it.
    name: str | None  # None for a call that is no function's.
    arguments: Any = None
    namespace: str | None = None
    is_from_code: bool = False
    is_built_in: bool = False  # Whether the provider defines a tool of this name.


class Turn(Struct, frozen=True):
    calls: list[ToolCall]  # Those that the client must answer.
    resumes: bool = False  # Whether the model has more to say even if there are none.


class Answer(Struct, frozen=True):
    call: Body
    output: Output


class Api(Protocol):
    STOPS: dict[str, Stop]

    def read_turn(self, request: Body, response: Body) -> Turn:
        """Raises IncompleteResponseError."""

    def declarations(self, request: Body) -> list[Body] | None:
        """The tools that a request offers, each with its `name`. None if they are kept on the server."""

    def choosable(self, request: Body) -> list[str] | None:
        """The names to which the request's tool choice limits the model, if it does."""

    def follow_up(self, request: Body, response: Body, answers: list[Answer], target: TargetEntry) -> Body:
        """The next request, with any forced choice lifted."""


def as_data(value: Any) -> Any:
    """An SDK's object as the data that it came from."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True, warnings=False)
    return value


def objects(values: Any) -> list[Body]:
    """The objects in a request's list, which may hold the SDK's own types, and plain functions as tools."""
    if not isinstance(values, list | tuple):
        return []
    found = ({"name": value.__name__} if hasattr(value, "__name__") else as_data(value) for value in values)
    return [value for value in found if isinstance(value, dict)]


def meaning_of(reason: Any, stops: Mapping[str, Stop], detail: str | None = None) -> Stop:
    """Raises unless the response is complete. A reason that is not known does not show that it is."""
    word = getattr(reason, "value", reason)
    stop = "unfinished" if word is None else stops.get(word, "failed")
    if stop not in ("calls", "resume", "finished"):
        raise IncompleteResponseError(stop, f"{word}: {detail}" if detail else word)
    return stop


def picked(source: Body, *keys: str) -> Body:
    return {key: source[key] for key in keys if source.get(key) is not None}


def omitting(source: Body, keys: Iterable[str]) -> Body:
    return {key: value for key, value in source.items() if key not in keys}


def with_extra_body(request: Body) -> Body:
    """The request as it goes on the wire, where the SDKs' `extra_body` overrides the other arguments."""
    return {**request, **request["extra_body"]} if request.get("extra_body") else request


def as_sent_before(following: Body, request: Body) -> Body:
    """Put back under `extra_body` what came from there, since the SDK may not take it as an argument."""
    extra = request.get("extra_body")
    if not extra:
        return following
    shadowed = {key: following[key] for key in extra if key in following}
    return {**omitting(following, extra.keys() - request.keys()), "extra_body": shadowed}
