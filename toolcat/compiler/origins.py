"""A provider's payload with its wrappers taken off, and a record of where each wrapped part came from."""

from toolcat.providers.plan import Plan, Sourced
from toolcat.providers.table import PROVIDERS
from toolcat.util.data import Json, JsonObject, KeyPath


def emitted(plan: Plan) -> tuple[JsonObject, dict[KeyPath, KeyPath]]:
    """The payload, and the origins by their paths in it."""
    origins: dict[KeyPath, KeyPath] = {}
    return _unwrapped(PROVIDERS[plan.target.profile.api].emit(plan), (), origins), origins


def _unwrapped(value: Json, path: KeyPath, origins: dict[KeyPath, KeyPath]) -> Json:
    if type(value) is list:
        return [_unwrapped(item, (*path, index), origins) for index, item in enumerate(value)]
    if type(value) is dict:
        return {key: _unwrapped(item, (*path, key), origins) for key, item in value.items()}
    if type(value) is not Sourced:
        return value
    origins[path] = value.origin
    if value.origin[0] == "groups":
        return _unwrapped(value.value, path, origins)
    fields = value.value
    # Only its own fields are looked at, since walking every schema would be slow.
    if type(fields) is not dict or Sourced not in map(type, fields.values()):
        return fields
    return {
        key: _unwrapped(item, (*path, key), origins) if type(item) is Sourced else item for key, item in fields.items()
    }
