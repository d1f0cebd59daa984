"""Loading `hosts.yaml`. An entry holds its own keys, and any of a `Profile`'s fields."""

import re
from functools import cache

from msgspec import Struct

from toolcat.facts.checks import check_layer
from toolcat.facts.tables import needs_checking, require, require_pattern, table, typed
from toolcat.util.data import JsonObject, without


class Host(Struct, frozen=True, forbid_unknown_fields=True):
    facts: JsonObject
    apis: dict[str, JsonObject]  # Those that it serves, with what differs on each.
    own_models: str | None = None  # A pattern for the ids that show a request to be for this host.
    models: dict[str, JsonObject] = {}  # By a pattern for their ids.

    def layers(self, api: str, model: str | None) -> list[JsonObject]:
        own = [facts for pattern, facts in self.models.items() if re.fullmatch(pattern, (model or "").lower())]
        return [self.facts, self.apis[api], *own]

    def owns(self, model: str) -> bool:
        return bool(self.own_models and re.fullmatch(self.own_models, model.lower()))


@cache
def hosts() -> dict[str, Host]:
    return {name: _host(entry, f"hosts.yaml: {name}") for name, entry in table("hosts").items()}


def hosts_of(api: str) -> dict[str, Host]:
    return {name: host for name, host in hosts().items() if api in host.apis}


def _host(entry: JsonObject, where: str) -> Host:
    own = {key: entry[key] for key in Host.__struct_fields__ if key in entry}
    host = typed({**own, "facts": without(entry, *own)}, Host, where)
    if not needs_checking():
        return host
    for api in host.apis:
        require(api, table("apis"), where)
    for pattern in (host.own_models or "", *host.models):
        require_pattern(pattern, where)
    for layer in (host.facts, *host.apis.values(), *host.models.values()):
        check_layer(layer, [], where)
    return host
