"""The providers' counting endpoints, through their official SDKs. The SDKs find the keys."""

import os
import re
from importlib import import_module
from urllib.parse import urlsplit

from msgspec import Struct

from toolcat.facts.profiles import Profile
from toolcat.providers.counting import Count, Counting
from toolcat.providers.table import PROVIDERS, CountsTokens
from toolcat.util.data import JsonObject
from toolcat.util.errors import UsageError
from toolcat.util.wording import code


class Rejected(Exception):
    """The provider answered 400. The message is its own."""


class Endpoint(Struct, frozen=True):
    host: str
    count: Count


def counting_for(profile: Profile) -> Counting:
    provider = PROVIDERS[profile.api]
    if not isinstance(provider, CountsTokens) or profile.platform != "direct":
        able = sorted(api for api, other in PROVIDERS.items() if isinstance(other, CountsTokens))
        raise UsageError(f"`measure` works for {', '.join(able)} on the vendor's own platform")
    if not profile.model:
        raise UsageError("`measure` needs the target's `model`")
    return provider.COUNTING


def connect(profile: Profile, betas: tuple[str, ...]) -> Endpoint:
    counting = counting_for(profile)
    assert profile.model
    try:
        sdk = import_module(counting.sdk)
    except ImportError:
        raise UsageError(
            f"`measure` needs toolcat's `{counting.extra}` extra: pip install '.[{counting.extra}]'"
        ) from None
    no_key = UsageError(f"the SDK found no key, or the provider refused it; check {counting.key_variable}")
    try:
        url, count = counting.connect(sdk, profile.model, betas)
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
