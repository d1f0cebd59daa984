"""One source's tools in the catalog's terms, whichever API they were written for."""

from msgspec import Struct

from toolcat.catalog.model import Effect
from toolcat.compiler.deferral import MOST_LOADED_TOOLS, defers_unasked
from toolcat.facts.apis import Starter, apis
from toolcat.providers.mcp import DEFAULT_HINTS, HINTS
from toolcat.providers.payload import Entry, Function, Payload
from toolcat.providers.recognize import api_of_file, as_request
from toolcat.providers.request import read_request, request_profile
from toolcat.schema.openapi import to_json_schema
from toolcat.source.document import Document
from toolcat.util.credentials import masked
from toolcat.util.data import (
    Json,
    JsonObject,
    KeyPath,
    as_text,
    canonical,
    compact,
    dig,
    present,
    without,
)
from toolcat.util.errors import InputError
from toolcat.util.wording import code, names

_NO_ARGUMENTS = '{"type":"object","properties":{}}'  # What `build` writes for none.
_UNDERSTOOD = (
    *("type", "name", "description", "strict"),
    *("allowed_callers", "defer_loading", "cache_control", "input_examples"),
)


class Source(Struct, frozen=True):
    label: str  # A short name: the file's, or the server's.
    origin: str
    tools: dict[str, JsonObject]
    groups: dict[str, JsonObject]
    targets: dict[str, JsonObject]
    notes: tuple[str, ...]
    prefix: str = ""  # Already at the start of its names.
    lists_results: bool = False  # It is an MCP list with result schemas, which its clients validate against.


def read_source(label: str, document: Document, api: str | None, *, is_live: bool = False) -> Source:
    """A live server's answer is in no file, so its errors name a tool instead of a line."""

    def refuse(problem: str, help: str, offset: int = 0, path: KeyPath = ()) -> InputError:
        span = document.span(offset)
        place = _tool_at(document.data, path) if is_live else f":{span.line}:{span.column}"
        return InputError(f"{document.name}{place}: {problem}; {help}")

    if error := document.error:
        raise refuse(error.message, error.help, error.offset)
    if failure := dig(document.data, "error", "message"):
        raise refuse(f"this is an error response: {code(masked(str(failure)))}", "save a successful one")
    data, added = as_request(document.data)
    api = api or api_of_file(data)
    if api is None:
        raise refuse("no tool definitions were found", "give a request, a tool list or a `tools/list` result")
    payload = read_request(data, request_profile(data, api, None, None))
    if payload.unreadable:
        first = payload.unreadable[0]
        assert isinstance(first.location, tuple)
        raise refuse(first.message, first.help, document.position(first.location[added:]).offset, first.location)
    if not payload.functions:
        raise refuse("no function tools were found", "a catalog needs at least one")

    tools: dict[str, JsonObject] = {}
    for function in payload.functions:
        tool = catalog_entry(function, payload)
        if canonical(tools.setdefault(function.name, tool)) != canonical(tool):
            place = document.position(function.path[added:]).offset
            example = code(f"{function.namespace or label}_{function.name}")
            raise refuse(f"two tools are named {code(function.name)}", f"give one a prefix, as in {example}", place)
    groups = {
        namespace.name: {
            "description": namespace.description,
            "tools": [function.name for function in payload.functions if function.namespace == namespace.name],
        }
        for namespace in payload.namespaces
    }
    targets, notes = ({}, []) if payload.profile.is_listing else _target(payload)
    notes += [
        f"{code(name)}: fields with no place in a catalog are kept under `x-imported`"
        for name in tools
        if "x-imported" in tools[name]
    ]
    if dig(data, *payload.tools_path[:-1], "nextCursor") is not None:
        notes.append("this is one page of a longer list; import the rest too, or import from the live server")
    lists_results = payload.profile.is_listing and any("returns" in tool for tool in tools.values())
    return Source(label, document.name, tools, groups, targets, tuple(notes), lists_results=lists_results)


def _tool_at(listing: Json, path: KeyPath) -> str:
    if len(path) < 2:
        return ""
    name = as_text(dig(listing, *path[:2], "name"))
    return f": {code(name)}" if name else f": tools[{path[1]}]"


def catalog_entry(function: Function, payload: Payload) -> JsonObject:
    fields, is_mcp = present(function.fields), payload.profile.is_listing
    schema, returns = function.schema.root if function.schema else None, function.returns
    if function.dialect.openapi and type(schema) is dict:
        schema = to_json_schema(schema)
    callers = ["direct"] * function.direct + ["code_execution"]
    others = without(fields, *_UNDERSTOOD, *function.schema_keys)
    effect, mcp = _mcp_fields(without(others, "title")) if is_mcp else (None, None)
    return present(
        {
            "title": fields.get("title") if is_mcp else None,
            "description": fields.get("description"),
            "effect": effect,
            "strict": function.strict or None,
            "allowed_callers": callers if function.programmatic else None,
            "defer_loading": _defer_loading(function, payload),
            "parameters": None if compact(schema) == _NO_ARGUMENTS else schema,
            "returns": returns,
            "examples": fields.get("input_examples") or None,
            "mcp": mcp,
            "x-imported": None if is_mcp else others or None,
        }
    )


def _mcp_fields(fields: JsonObject) -> tuple[Effect | None, JsonObject | None]:
    """The effect that the hints declare, and what else it takes to give the same tool back."""
    if "annotations" not in fields:
        return None, fields or None
    hints = present(fields["annotations"])
    effect: Effect | None = None
    if hints.get("readOnlyHint") is True:
        effect = "read"
    elif hints.get("destructiveHint") is True:
        effect = "destructive"
    elif hints.get("readOnlyHint") is False or hints.get("destructiveHint") is False:
        effect = "write"
    # A null keeps the effect from stating a hint that the server left at another default.
    unstated = [hint for hint, value in HINTS[effect].items() if hint not in hints and value != DEFAULT_HINTS[hint]]
    rest = without(hints, *HINTS[effect]) | dict.fromkeys(unstated)
    return effect, (without(fields, "annotations") if hints and not rest else fields | {"annotations": rest}) or None


def _defer_loading(function: Function, payload: Payload) -> bool | None:
    """Only where `defer: auto` would decide otherwise."""
    if not payload.defers or (payload.choice.mode == "named" and function.name in payload.choice.names):
        return None
    is_marked = any(marker.on == "tools" for marker in payload.markers)
    by_default = defers_unasked(len(payload.functions), programmatic=function.programmatic, has_marker=is_marked)
    return None if function.deferred and by_default else function.deferred


def _target(payload: Payload) -> tuple[dict[str, JsonObject], list[str]]:
    profile, choice = payload.profile, payload.choice
    starter = apis()[profile.api].starter or Starter(profile.api)
    caches = [(m.ttl or "5m") if m.on == "tools" else "auto" for m in payload.markers if m.on in ("tools", "request")]
    builtins = [_builtin(entry, payload) for entry in payload.builtins if not _is_implied(entry, payload)]
    stays_flat = not payload.defers and len(payload.functions) > MOST_LOADED_TOOLS and profile.tool_search != "absent"
    target = {
        "api": profile.api,
        "model": profile.model or starter.model,
        "defer": "never" if stays_flat else "auto",
        "cache": caches[0] if caches else None,
        "tool_choice": {"tool": choice.names[0]} if choice.mode == "named" else choice.mode if choice.path else None,
        "parallel_tool_calls": False if payload.serial else payload.body.get("parallel_tool_calls"),
        "reasoning_effort": payload.thinking[1] if payload.thinking and profile.reasoning_effort == "yes" else None,
        "schema_dialect": "openapi" if any(function.dialect.openapi for function in payload.functions) else None,
        "builtin_tools": builtins or None,
    }
    notes = []
    if choice.mode != "named" and (choice.names or choice.builtins):
        limit = names(choice.names + choice.builtins)
        notes.append(f"the tool choice was limited to {limit}, which a target cannot say; use its `groups`")
    return {starter.name: present(target)}, notes


def _is_implied(entry: Entry, payload: Payload) -> bool:
    """Whether `build` adds this very entry by itself."""
    if without(present(entry.fields), "type", "name", "cache_control") not in ({}, {"execution": "server"}):
        return False
    if entry.role == "code":
        return any(function.programmatic for function in payload.functions)
    return entry.role == "search" and payload.defers and "regex" not in entry.kind


def _builtin(entry: Entry, payload: Payload) -> JsonObject:
    """The entry as it stood in `tools`, where some APIs wrap it in a key."""
    if isinstance(entry.path[-1], int):
        return without(entry.fields, "cache_control")
    fields = dig(payload.body, *entry.path) or entry.fields
    return present({"type": dig(payload.request, *entry.path[:-1], "type"), entry.kind: fields})
