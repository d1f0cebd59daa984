"""What an API with a token-counting endpoint tells `measure`."""

from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Struct

from toolcat.providers.plan import Plan
from toolcat.util.data import JsonObject

GREETING = "Hi"
TIMEOUT_SECONDS = 60

Count: TypeAlias = Callable[[JsonObject, str], int]  # Counts the tokens of a payload, a system prompt and the greeting.


class Counting(Struct, frozen=True):
    sdk: str  # The module to import.
    extra: str  # toolcat's extra that installs it.
    key_variable: str
    # Takes the SDK, a model and betas. Returns the endpoint's URL and a function that counts.
    connect: Callable[[Any, str, tuple[str, ...]], tuple[str, Count]]
    # Removes from a payload what the counting endpoint refuses.
    countable: Callable[[JsonObject, Plan], JsonObject] = lambda body, _plan: body
