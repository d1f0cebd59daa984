"""The providers' counting endpoints."""

from collections.abc import Callable

from msgspec import Struct

from toolcat.facts.profiles import Profile
from toolcat.measure.connection import connect
from toolcat.providers.sdk import Counting, Prompt
from toolcat.providers.table import PROVIDERS, CountsTokens
from toolcat.util.data import JsonObject
from toolcat.util.errors import UsageError


class Endpoint(Struct, frozen=True):
    host: str
    count: Callable[[JsonObject, str], int]  # The tokens of a payload, a system prompt and a greeting.


def counting_for(profile: Profile) -> Counting:
    provider = PROVIDERS[profile.api]
    if not isinstance(provider, CountsTokens) or profile.platform != "direct":
        able = sorted(api for api, other in PROVIDERS.items() if isinstance(other, CountsTokens))
        raise UsageError(f"`measure` works for {', '.join(able)} on the vendor's own platform")
    if not profile.model:
        raise UsageError("`measure` needs the target's `model`")
    return provider.COUNTING


def counting_endpoint(profile: Profile, betas: tuple[str, ...]) -> Endpoint:
    counting = counting_for(profile)
    connection = connect(counting.sdk, betas)

    def count(payload: JsonObject, system: str) -> int:
        return connection.call(lambda client: counting.count(client, Prompt(str(profile.model), payload, system)))

    return Endpoint(connection.host, count)
