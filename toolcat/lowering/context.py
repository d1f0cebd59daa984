"""The location of the node being rewritten, and a record of what the rewrite could not keep."""

from collections.abc import Callable

from msgspec import Struct

from toolcat.findings import Severity
from toolcat.lowering.dialect import Dialect
from toolcat.util.data import Json, JsonObject, KeyPath, without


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
    unions: list[str]  # The keys of `moved` that hold the alternatives of a merged union.
    narrowed: list[Narrowed]

    def move(self, node: JsonObject, *keywords: str) -> JsonObject:
        self.moved.update((keyword, node[keyword]) for keyword in keywords if keyword in node)
        return without(node, *keywords)

    def move_union(self, outlines: list[JsonObject]) -> None:
        self.unions.append("and " * len(self.unions) + "one of")
        self.moved[self.unions[-1]] = outlines

    def narrow(self, keyword: str, message: str, help: str, severity: Severity) -> None:
        self.narrowed.append(Narrowed((*self.path, keyword), message, help, severity))
