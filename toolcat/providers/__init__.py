"""The APIs. Each is a module here, named after it, and an entry in `facts/apis.yaml`."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from toolcat.util.data import JsonObject

if TYPE_CHECKING:
    from toolcat.providers.plan import Plan
    from toolcat.providers.reader import Reader


class Provider(Protocol):
    REQUEST_KEYS: tuple[str, ...]  # Keys that show a file without tools to be one of this API's requests.
    emit: Callable[["Plan"], JsonObject]
    read: Callable[["Reader"], None]


def provider(api: str) -> Provider:
    return cast(Provider, import_module(f"{__name__}.{api.replace('-', '_')}"))
