"""A catalog's findings and model, each made with what is unchanged since the last time."""

from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.engine.check import check_catalog
from toolcat.findings import Finding
from toolcat.source.trees import Tree


class Checker:
    def __init__(self) -> None:
        self._previous: Catalog | None = None

    def findings(self, tree: Tree) -> list[Finding]:
        """This runs after every change."""
        return check_catalog(self.load(tree)).findings

    def load(self, tree: Tree) -> Catalog:
        self._previous = load_catalog(tree, like=self._previous)
        return self._previous
