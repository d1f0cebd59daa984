"""`<target>.ts`: a payload with a type that the official clients accept.

An inferred type would not do: it widens `"function"` to `string`, or with `as const` makes every array read-only. The
SDK's own would tie the file to one version of one package. So the type is worked out here, from the value. It keeps
the literals that the clients tell entries apart by and forgets the users' text, so it is small for any number of tools.
"""

from toolcat.build.typescript import syntax
from toolcat.providers.payload import Payload
from toolcat.runtime.manifest import TargetEntry
from toolcat.util.data import Json, KeyPath, dig

_OBJECT = "{ [key: string]: any }"
_WIDE_TYPES: dict[type, str] = {str: "string", dict: _OBJECT, list: "any[]"}
# In a function or a namespace.
_USERS_KEYS = frozenset({"name", "title", "description", "input_examples", "annotations", "icons", "_meta"})


def payload_file(payload: Payload, entry: TargetEntry) -> list[str]:
    """Its statements."""
    type_ = _type_of(payload.body, (), _widened(payload), has_enums=_has_enums(payload))
    return [
        f"export type Payload = {type_};",
        "/** The part of a request that concerns tools. Spread it into one. */\n"
        f"export const payload: Payload = {syntax.expression(payload.body)};",
        "/** The beta headers that the payload needs. */\n"
        f"export const betas: string[] = {syntax.expression(entry.betas)};",
        "/** The groups and their descriptions, for the system prompt. */\n"
        f"export const systemHint: string = {syntax.expression(entry.system_hint)};",
    ]


def _has_enums(payload: Payload) -> bool:
    """`@google/genai` types `"ANY"` and its like as enums, which no string literal can be assigned to."""
    return payload.profile.api == "gemini"


def _widened(payload: Payload) -> dict[KeyPath, str]:
    """The type of each part that differs from tool to tool."""
    types = {
        entry.at(key): _WIDE_TYPES[type(value)]
        for entry in (*payload.functions, *payload.namespaces)
        for key, value in entry.fields.items()
        if key in _USERS_KEYS and type(value) in _WIDE_TYPES
    }
    for function in payload.functions:
        for path in filter(None, (function.schema_path, function.returns_path)):
            if isinstance(schema := dig(payload.body, *path), dict):
                is_object = schema.get("type") == "object" and not _has_enums(payload)
                types[path] = '{ type: "object"; [key: string]: any }' if is_object else _OBJECT
    return types


def _type_of(value: Json, path: KeyPath, widened: dict[KeyPath, str], *, has_enums: bool) -> str:
    def inner(step: str | int) -> str:
        return _type_of(value[step], (*path, step), widened, has_enums=has_enums)

    if path in widened:
        return widened[path]
    if isinstance(value, dict):
        return syntax.block(syntax.member(key, inner(key)) for key in value)
    if isinstance(value, list):
        return syntax.array_of(syntax.union(sorted(map(inner, range(len(value))))))
    if has_enums and isinstance(value, str) and value.isupper():
        return "any"
    return syntax.literal_type(value)
