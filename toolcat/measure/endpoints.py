"""The providers' counting endpoints, through their official SDKs. The SDKs find the keys."""

import os
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from toolcat.facts.profiles import Profile
from toolcat.util.data import JsonObject, present
from toolcat.util.errors import UsageError
from toolcat.util.wording import code

GREETING = "Hi"
_TIMEOUT_SECONDS = 60


class Rejected(Exception):
    """The provider answered 400. The message is its own."""


class Endpoint(Struct, frozen=True):
    host: str
    count: Callable[[JsonObject, str], int]  # Of a payload and a system prompt, with the greeting.


def connect(profile: Profile, betas: tuple[str, ...]) -> Endpoint:
    if profile.api not in _CONNECTORS or profile.platform != "direct":
        raise UsageError(f"`measure` works for {', '.join(_CONNECTORS)} on the vendor's own platform")
    if not profile.model:
        raise UsageError("`measure` needs the target's `model`")
    module, extra, key, connector = _CONNECTORS[profile.api]
    try:
        sdk = import_module(module)
    except ImportError:
        raise UsageError(f"`measure` needs toolcat's `{extra}` extra: pip install '.[{extra}]'") from None
    no_key = UsageError(f"the SDK found no key, or the provider refused it; check {key}")
    try:
        url, count = connector(sdk, profile.model, betas)
    except Exception:
        raise no_key from None

    def guarded(payload: JsonObject, system: str) -> int:
        try:
            return int(count(payload, system))
        except Exception as error:
            status = getattr(error, "status_code", None) or getattr(error, "code", None)
            message = _without_secrets(_message(error))
            if status in (401, 403) or re.search(r"(?i)api.?key|authenticat", message):
                raise no_key from None
            if status == 400:
                raise Rejected(message) from None
            raise UsageError(f"the counting endpoint failed: {type(error).__name__}: {code(message, 300)}") from None

    return Endpoint(urlsplit(str(url)).netloc.rpartition("@")[2], guarded)


def _anthropic(sdk: Any, model: str, betas: tuple[str, ...]) -> tuple[str, Callable[[JsonObject, str], int]]:
    client = sdk.Anthropic(
        timeout=_TIMEOUT_SECONDS, default_headers={"anthropic-beta": ",".join(betas)} if betas else None
    )
    messages = [{"role": "user", "content": GREETING}]
    return (
        client.base_url,
        lambda payload, system: (
            client.messages.count_tokens(
                model=model, messages=messages, **present({"system": system or None}), **payload
            ).input_tokens
        ),
    )


def _openai(sdk: Any, model: str, _betas: tuple[str, ...]) -> tuple[str, Callable[[JsonObject, str], int]]:
    client = sdk.OpenAI(timeout=_TIMEOUT_SECONDS)
    return (
        client.base_url,
        lambda payload, system: (
            client.responses.input_tokens.count(
                model=model, input=GREETING, **present({"instructions": system or None}), **payload
            ).input_tokens
        ),
    )


def _gemini(sdk: Any, model: str, _betas: tuple[str, ...]) -> tuple[str, Callable[[JsonObject, str], int]]:
    client = sdk.Client(vertexai=False, http_options={"timeout": _TIMEOUT_SECONDS * 1000})
    contents = [{"role": "user", "parts": [{"text": GREETING}]}]

    def count(payload: JsonObject, system: str) -> int:
        # The SDK has no parameter for tools here, but the endpoint takes a whole request.
        instruction = {"systemInstruction": {"parts": [{"text": system}]}} if system else {}
        request = {"model": f"models/{model.removeprefix('models/')}", "contents": contents, **instruction, **payload}
        config = {"http_options": {"extra_body": {"generateContentRequest": request}}}
        return int(client.models.count_tokens(model=model, contents=contents, config=config).total_tokens)

    return os.environ.get("GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com"), count


_CONNECTORS = {
    "anthropic": ("anthropic", "anthropic", "ANTHROPIC_API_KEY", _anthropic),
    "openai-responses": ("openai", "openai", "OPENAI_API_KEY", _openai),
    "gemini": ("google.genai", "gemini", "GEMINI_API_KEY", _gemini),
}


def _message(error: Exception) -> str:
    body = getattr(error, "body", None)
    details = body.get("error", body) if isinstance(body, dict) else None
    return str(details.get("message") if isinstance(details, dict) else getattr(error, "message", None) or error)


def _without_secrets(text: str) -> str:
    """A server may echo what it was sent."""
    for name, value in os.environ.items():
        if len(value) >= 6 and re.search("KEY|TOKEN|SECRET", name):
            text = text.replace(value, "***")
    return text
