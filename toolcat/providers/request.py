"""Reading a request, or a bare tool list, as its provider would."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from toolcat.facts.apis import apis, platforms_of
from toolcat.facts.clients import Audience
from toolcat.facts.layers import profile_for
from toolcat.facts.profiles import Profile
from toolcat.providers.payload import Payload
from toolcat.providers.reader import Reader
from toolcat.providers.recognize import api_of_file, api_of_tool
from toolcat.providers.table import PROVIDERS
from toolcat.schema.survey import Survey
from toolcat.util.data import Json, as_text, dig
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, names


class RequestOptions(Struct, frozen=True):
    """What the command line says of the requests that it reads."""

    api: str  # Or `auto`.
    model: str | None = None
    platform: str | None = None
    audience: Audience = Audience()

    def profile(self, request: Json, api: str) -> Profile:
        """With `auto`, a platform is for those of the requests whose API has it."""
        is_foreign = api != self.api and self.platform not in platforms_of(api)
        is_known = any(self.platform in platforms_of(other) for other in apis())
        return request_profile(request, api, self.model, None if is_foreign and is_known else self.platform)


def request_profile(request: Json, api: str, model: str | None, platform: str | None) -> Profile:
    if platform and platform not in platforms_of(api):
        raise UsageError(f"{code(api)} has no platform {code(platform)}; use {names(platforms_of(api), 'or')}")
    named = model or as_text(dig(request, "model")) or as_text(dig(request, "modelId")) or None
    version = as_text(dig(request, "anthropic_version"))
    shown = (name for name, signs in apis()[api].signs.items() if version.startswith(signs.version))
    return profile_for(api, named, platform or next(shown, "direct"))


def read_request(
    request: Json, profile: Profile, surveys: Mapping[str, Survey] | None = None, memo: dict[object, Any] | None = None
) -> Payload:
    """With the `memo` of an earlier payload of this profile, the very same tool list is not read again."""
    module = PROVIDERS[profile.api]
    reader = Reader(profile, request, surveys or {}, api_of_tool, {} if memo is None else memo)
    module.read(reader)
    if not reader.entries and not reader.malformed:
        other = api_of_file(request)
        is_request = not reader.body or not reader.body.keys().isdisjoint(("model", "tools", *module.REQUEST_KEYS))
        if type(request) not in (dict, list) or not is_request or other not in (None, profile.api):
            help = f"it has the shape of {code(other)}: pass `--api {other}`" if other else ""
            message = f"this file is not in the shape of {code(profile.api)}"
            reader.refuse((), message, help or "give a request body, or a list of tools")
    return reader.payload()
