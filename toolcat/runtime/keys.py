"""Cache keys, and the generation counters that reads depend on and writes raise."""

from typing import Any
from zlib import crc32

from toolcat.runtime.arguments import encoded
from toolcat.runtime.errors import IdentityError
from toolcat.runtime.manifest import CachePolicy, ToolEntry

EVERYTHING = "*"
_ENTITY_BUCKETS = 65536  # Entities share counters, so that there is a bound on how many exist.


def identity(tool: str, policy: CachePolicy, user: str | None, session: str | None) -> tuple[str | None, ...]:
    """Whom a result belongs to. A call that does not say is refused, never shared."""
    if policy.scope == "global":
        return ()
    needed = user if policy.scope == "user" else session
    if needed is None or needed == "":
        raise IdentityError(f"{tool} caches results by {policy.scope}, so the call needs `{policy.scope}=`")
    return (user,) if policy.scope == "user" else (user, session)


def read_counters(tool: str, policy: CachePolicy, arguments: dict[str, Any]) -> list[str]:
    counters = [EVERYTHING, f"tool:{tool}"]
    for name in policy.entity_arguments:
        counters.append(_entity(tool, name, arguments.get(name)) or _any_entity(tool, name))
    return counters


def write_counters(entry: ToolEntry, arguments: dict[str, Any]) -> list[str]:
    if entry.invalidates is None:
        return [] if entry.effect == "read" else [EVERYTHING]
    counters = []
    for outdated in entry.invalidates:
        # A result about the entity must match on every argument, so any one of them finds it.
        matches = ((name, _entity(outdated.tool, name, arguments.get(own))) for name, own in outdated.match.items())
        name, entity = next((match for match in matches if match[1]), ("", None))
        counters += [entity, _any_entity(outdated.tool, name)] if entity else [f"tool:{outdated.tool}"]
    return counters


def _entity(tool: str, argument: str, value: Any) -> str | None:
    """None where the value names no single entity. `7`, `7.0` and `"7"` name the same one."""
    if value is None or isinstance(value, dict | list | tuple):
        return None
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    text = value.encode() if isinstance(value, str) else encoded(value)
    return f"entity:{tool}:{argument}:{crc32(text) % _ENTITY_BUCKETS}"


def _any_entity(tool: str, argument: str) -> str:
    """For reads that name no single entity, such as a listing. A write to any entity outdates them."""
    return f"entity:{tool}:{argument}:*"
