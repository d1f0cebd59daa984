"""The APIs, and what a module must have to be one."""

from typing import Protocol, runtime_checkable

from toolcat.providers import anthropic, bedrock, gemini, gemini_interactions, mcp, openai_chat, openai_responses
from toolcat.providers.payload import Payload, RequestEdit
from toolcat.providers.plan import Plan
from toolcat.providers.reader import Reader
from toolcat.providers.sdk import Asking, Counting
from toolcat.util.data import Json, JsonObject


class Provider(Protocol):
    @property
    def REQUEST_KEYS(self) -> tuple[str, ...]:
        """Keys that show a file without tools to be one of this API's requests."""

    def emit(self, plan: Plan) -> JsonObject:
        """The payload, with each part that the catalog gave it wrapped by one of `plan`'s `from_` methods."""

    def read(self, reader: Reader) -> None:
        """Tell the reader what a request holds, and all that is not in this API's shape."""

    def owns(self, tool: JsonObject) -> bool:
        """Whether an element of `tools` shows itself to be written for this API."""


@runtime_checkable
class CountsTokens(Protocol):
    """For `measure`."""

    COUNTING: Counting


@runtime_checkable
class Answers(Protocol):
    """For `test --live`."""

    ASKING: Asking


@runtime_checkable
class MarksCache(Protocol):
    """For the savings that `tokens --api` tries."""

    def cache_edits(self, payload: Payload) -> list[RequestEdit]: ...


@runtime_checkable
class ClaimsFiles(Protocol):
    """For an API whose tools do not show it by themselves."""

    def claims(self, request: Json, tools: list[JsonObject], owners: list[str]) -> bool:
        """`owners` are the APIs that the tools seem to be written for."""


# A tool is taken to belong to the first API that recognizes it, so the least distinctive shapes come last.
PROVIDERS: dict[str, Provider] = {
    "bedrock": bedrock,
    "gemini": gemini,
    "openai-chat": openai_chat,
    "anthropic": anthropic,
    "mcp": mcp,
    "gemini-interactions": gemini_interactions,
    "openai-responses": openai_responses,
}
