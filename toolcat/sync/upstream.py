"""What a source defines, before the catalog's settings select and rename it."""

from collections.abc import Callable

from msgspec import Struct

from toolcat.schema.walk import rewrite
from toolcat.util.data import JsonObject, KeyPath


class Upstream(Struct, frozen=True, kw_only=True):
    tools: dict[str, JsonObject]  # Entries as a catalog's `tools` holds them.
    schemas: dict[str, JsonObject] = {}  # Used as `#/schemas/NAME`.
    groups: dict[str, JsonObject] = {}  # The source's own grouping, as `{description, tools}`.
    targets: dict[str, JsonObject] = {}  # What a saved request shows of its target.
    tags: dict[str, tuple[str, ...]] = {}  # By tool, for `tag:` patterns.
    defined_in: dict[str, str] = {}  # By tool. No line number, since moving a definition is no change.
    skipped: dict[str, str] = {}  # Why each of these could not become a tool.
    notes: tuple[str, ...] = ()


def with_rewritten_schemas(tool: JsonObject, visit: Callable[[JsonObject, KeyPath], JsonObject]) -> JsonObject:
    return tool | {key: rewrite(tool[key], visit) for key in ("parameters", "returns") if key in tool}
