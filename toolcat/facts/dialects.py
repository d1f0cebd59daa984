"""Loading `dialects.yaml`."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from toolcat.facts.tables import FactError, needs_checking, require, table, typed
from toolcat.findings import Limit
from toolcat.lowering.constructs import is_known
from toolcat.lowering.dialect import Dialect
from toolcat.util.data import JsonObject, without

_FAMILIES = ("keyword", "root", "format", "pattern", "shape")
# No model can be given these, whoever hosts it.
_WRONG_ANYWHERE = ("shape:invalid", "shape:root-not-object")


@cache
def dialects() -> dict[str, Dialect]:
    """Each must stand below the one that it extends."""
    resolved: dict[str, JsonObject] = {}
    for name, entry in table("dialects").items():
        where = f"dialects.yaml: {name}"
        require(entry.get("extends"), resolved, where)
        base = resolved[entry["extends"]] if "extends" in entry else {"verdicts": {}, "limits": {}}
        if entry.get("unconfirmed"):
            base = base | _as_warnings(base["verdicts"], base["limits"])
        verdicts = base["verdicts"] | _verdicts(entry, where)
        resolved[name] = {
            **base,
            **without(entry, "extends", "unconfirmed", *_FAMILIES),
            "verdicts": verdicts,
            "limits": base["limits"] | entry.get("limits", {}),
            "has_wildcard": any(f"{family}:*" in verdicts for family in _FAMILIES),
        }
    return {name: typed(facts, Dialect, f"dialects.yaml: {name}") for name, facts in resolved.items()}


@cache
def unconfirmed_dialect(name: str) -> Dialect:
    """The dialect with warnings for its errors."""
    dialect = dialects()[name]
    return replace(dialect, **_as_warnings(dialect.verdicts, dialect.limits))


def unconfirmed_limits(limits: Mapping[Any, Limit]) -> dict[Any, Limit]:
    return {name: {"warning": min(limit.values())} if "error" in limit else limit for name, limit in limits.items()}


def _as_warnings(verdicts: Mapping[str, str], limits: Mapping[Any, Limit]) -> JsonObject:
    errors = [name for name, verdict in verdicts.items() if verdict == "error" and name not in _WRONG_ANYWHERE]
    return {"verdicts": {**verdicts, **dict.fromkeys(errors, "warning")}, "limits": unconfirmed_limits(limits)}


def _verdicts(entry: JsonObject, where: str) -> dict[str, str]:
    verdicts = {
        f"{family}:{member}": verdict
        for family in _FAMILIES
        for verdict, members in entry.get(family, {}).items()
        for member in members
    }
    if not needs_checking():
        return verdicts
    for construct in verdicts:
        if not is_known(construct):
            raise FactError(f"{where}: there is no construct `{construct}`")
    return verdicts
