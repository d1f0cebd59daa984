"""A connection to a provider through its official SDK, which finds the key and the address."""

import os
import re
from collections.abc import Callable
from importlib import import_module
from typing import TypeVar
from urllib.parse import urlsplit

from msgspec import Struct

from toolcat.providers.sdk import Client, Sdk
from toolcat.util.errors import UsageError
from toolcat.util.wording import code

T = TypeVar("T")


class Rejected(Exception):
    """The provider answered 400. The message is its own."""


class Connection(Struct, frozen=True):
    sdk: Sdk
    host: str
    client: Client

    def call(self, send: Callable[[Client], T]) -> T:
        """Raises Rejected, or UsageError for any other failure."""
        try:
            return send(self.client)
        except Exception as error:
            status = getattr(error, "status_code", None) or getattr(error, "code", None)
            message = without_secrets(_message(error))
            if status in (401, 403) or re.search(r"(?i)api.?key|authenticat", message):
                raise _no_key(self.sdk) from None
            if status == 400:
                raise Rejected(message) from None
            raise UsageError(f"the request failed: {type(error).__name__}: {code(message, 300)}") from None


def connect(sdk: Sdk, betas: tuple[str, ...]) -> Connection:
    try:
        module = import_module(sdk.module)
    except ImportError:
        raise UsageError(f"this needs toolcat's `{sdk.extra}` extra: pip install '.[{sdk.extra}]'") from None
    try:
        url, client = sdk.connect(module, betas)
    except Exception:
        raise _no_key(sdk) from None
    return Connection(sdk, urlsplit(str(url)).netloc.rpartition("@")[2], client)


def without_secrets(text: str) -> str:
    """A server may echo what it was sent."""
    for name, value in os.environ.items():
        if len(value) >= 6 and re.search("KEY|TOKEN|SECRET", name):
            text = text.replace(value, "***")
    return text


def _no_key(sdk: Sdk) -> UsageError:
    return UsageError(f"the SDK found no key, or the provider refused it; check {sdk.key_variable}")


def _message(error: Exception) -> str:
    body = getattr(error, "body", None)
    details = body.get("error", body) if isinstance(body, dict) else None
    return str(details.get("message") if isinstance(details, dict) else getattr(error, "message", None) or error)
