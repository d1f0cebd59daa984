"""What `measure` and `test --live` need to reach an API through its official SDK."""

import os
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from msgspec import Struct

from toolcat.providers.plan import Plan
from toolcat.util.data import Json, JsonObject

GREETING = "Hi"
_TIMEOUT_SECONDS = 180

Client: TypeAlias = Any


class Sdk(Struct, frozen=True):
    module: str
    extra: str  # toolcat's extra that installs it.
    key_variable: str
    url_variable: str
    connect: Callable[[Any, tuple[str, ...]], tuple[str, Client]]  # From the module and betas, a URL and its client.


class Prompt(Struct, frozen=True):
    model: str
    payload: JsonObject
    system: str
    text: str = GREETING


class Counting(Struct, frozen=True):
    sdk: Sdk
    count: Callable[[Client, Prompt], int]
    # Removes from a payload what the counting endpoint refuses.
    countable: Callable[[JsonObject, Plan], JsonObject] = lambda body, _plan: body


class Asking(Struct, frozen=True):
    sdk: Sdk
    request: Callable[[Prompt], JsonObject]  # The arguments of `send`.
    send: Callable[[Client, JsonObject], Any]
    input_tokens: Callable[[JsonObject], Json]  # All that a response bills, cached or not.
    loaded: Callable[[JsonObject], Iterable[str]] = (
        lambda _response: ()
    )  # The tools and namespaces that a search found.


def _openai(sdk: Any, _betas: tuple[str, ...]) -> tuple[str, Client]:
    client = sdk.OpenAI(timeout=_TIMEOUT_SECONDS)
    return client.base_url, client


def _anthropic(sdk: Any, betas: tuple[str, ...]) -> tuple[str, Client]:
    headers = {"anthropic-beta": ",".join(betas)} if betas else None
    client = sdk.Anthropic(timeout=_TIMEOUT_SECONDS, default_headers=headers)
    return client.base_url, client


def _google(sdk: Any, _betas: tuple[str, ...]) -> tuple[str, Client]:
    client = sdk.Client(vertexai=False, http_options={"timeout": _TIMEOUT_SECONDS * 1000})
    return os.environ.get(GOOGLE.url_variable, "https://generativelanguage.googleapis.com"), client


OPENAI = Sdk("openai", "openai", "OPENAI_API_KEY", "OPENAI_BASE_URL", _openai)
ANTHROPIC = Sdk("anthropic", "anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", _anthropic)
GOOGLE: Sdk = Sdk("google.genai", "gemini", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", _google)
