"""A catalog's findings and model, each made with what is unchanged since the last time."""

from datetime import date

from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.engine.reuse import check_tree
from toolcat.engine.snapshot import Snapshot
from toolcat.findings import Finding
from toolcat.source.trees import Tree


class Checker:
    def __init__(self) -> None:
        self._previous: Catalog | None = None
        self._snapshot: Snapshot | None = None

    def findings(self, tree: Tree) -> list[Finding]:
        """This runs after every change. It reads every file that the findings depend on, changed or not."""
        outcome = check_tree(tree, (), date.today().isoformat(), self._snapshot, like=self._previous)
        # Half-typed text gives no snapshot, and the last one serves again once the text is whole.
        self._snapshot = outcome.snapshot or self._snapshot
        self._previous = outcome.catalog or self._previous
        return outcome.findings

    def load(self, tree: Tree) -> Catalog:
        self._previous = load_catalog(tree, like=self._previous)
        return self._previous
