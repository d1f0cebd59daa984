"""Sources, as far as their settings and locks show. No rule reads a source itself."""

from collections.abc import Iterable

from toolcat.catalog.model import Catalog
from toolcat.findings import Violation
from toolcat.rules.ruleset import RuleSet

rules = RuleSet()


@rules.catalog.rule("error", mandatory=True)
def stale_lock(catalog: Catalog) -> Iterable[Violation]:
    """A source's lock is missing or damaged, or was made for other settings.

    Only `toolcat sync` reads a source. Every other command reads its lock, and without one knows nothing of its
    tools. To learn whether the source itself has changed, run `toolcat sync --check`.
    """
    return catalog.violations["stale-lock"]
