"""What an API with a token-counting endpoint tells `measure`."""

from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Struct

from toolcat.providers.plan import Plan
from toolcat.util.data import JsonObject

GREETING = "Hi"
TIMEOUT_SECONDS = 60

Count: TypeAlias = Callable[[JsonObject, str], int]  # Of a payload and a system prompt, with the greeting.


class Counting(Struct, frozen=True):
    sdk: str  # The module to import.
    extra: str  # toolcat's extra that installs it.
    key_variable: str
    connect: Callable[[Any, str, tuple[str, ...]], tuple[str, Count]]  # From the SDK, a model and betas, a URL too.
    countable: Callable[[JsonObject, Plan], JsonObject] = lambda body, _plan: body  # Less what the endpoint refuses.
