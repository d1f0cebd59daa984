"""Loading `dialects.yaml`."""

from functools import cache

from toolcat.facts.tables import FactError, require, table, typed
from toolcat.lowering.constructs import is_known
from toolcat.lowering.dialect import Dialect
from toolcat.util.data import JsonObject, without

_FAMILIES = ("keyword", "root", "format", "pattern", "shape")


@cache
def dialects() -> dict[str, Dialect]:
    """Each must stand below the one that it extends."""
    resolved: dict[str, JsonObject] = {}
    for name, entry in table("dialects").items():
        where = f"dialects.yaml: {name}"
        require(entry.get("extends"), resolved, where)
        base = resolved[entry["extends"]] if "extends" in entry else {"verdicts": {}, "limits": {}}
        verdicts = base["verdicts"] | _verdicts(entry, where)
        resolved[name] = {
            **base,
            **without(entry, "extends", *_FAMILIES),
            "verdicts": verdicts,
            "limits": base["limits"] | entry.get("limits", {}),
            "has_wildcard": any(f"{family}:*" in verdicts for family in _FAMILIES),
        }
    return {name: typed(facts, Dialect, f"dialects.yaml: {name}") for name, facts in resolved.items()}


def _verdicts(entry: JsonObject, where: str) -> dict[str, str]:
    verdicts = {
        f"{family}:{member}": verdict
        for family in _FAMILIES
        for verdict, members in entry.get(family, {}).items()
        for member in members
    }
    for construct in verdicts:
        if not is_known(construct):
            raise FactError(f"{where}: there is no construct `{construct}`")
    return verdicts
