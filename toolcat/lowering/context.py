"""The place at which a rewrite is at work, and its record of what the rewrite could not keep."""

from collections.abc import Callable

from msgspec import Struct

from toolcat.facts.dialects import Dialect
from toolcat.findings import Severity
from toolcat.util.data import Json, JsonObject, KeyPath, without

MERGED_UNION = "one of"


class Narrowed(Struct, frozen=True):
    """Values that the source takes, and that the lowered schema refuses."""

    path: KeyPath
    message: str
    help: str
    severity: Severity


class Context(Struct, frozen=True):
    path: KeyPath
    dialect: Dialect
    resolve: Callable[[str], Json]
    moved: JsonObject  # What this node's description has to say instead.
    narrowed: list[Narrowed]

    def move(self, node: JsonObject, *keywords: str) -> JsonObject:
        self.moved.update((keyword, node[keyword]) for keyword in keywords if keyword in node)
        return without(node, *keywords)

    def narrow(self, keyword: str, message: str, help: str, severity: Severity) -> None:
        self.narrowed.append(Narrowed((*self.path, keyword), message, help, severity))
