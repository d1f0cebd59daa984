"""Checking one layer of facts: what an API, a platform, a host or a model says of a `Profile`'s fields."""

from functools import cache

import msgspec
from msgspec import Struct

from toolcat.facts.dialects import dialects
from toolcat.facts.profiles import Profile
from toolcat.facts.tables import FactError, require, require_date, require_pattern, table, typed
from toolcat.util.data import JsonObject, as_object

_NOT_FACTS = ("api", "platform", "model", "entry", "presumed_host")


def check_layer(layer: JsonObject, kinds: list[str], where: str) -> None:
    """`kinds` are the kinds of tool entry that it may name."""
    typed(layer, _layer_type(), where)
    for key in layer.keys() & {"date", "retires"}:
        require_date(layer[key], where)
    for key in layer.keys() & {"names", "risky_names"}:
        require_pattern(as_object(layer[key]).get("pattern", ""), where)
    for name in layer.get("dialects", {}).values():
        require(name, dialects(), where)
    require(layer.get("meter"), table("meters")["meters"], where)
    require(layer.get("search_tool"), kinds, where)
    for pattern in (*layer.get("lacks", ()), *layer.get("refuses", ()), *layer.get("uncountable", ())):
        if not any(kind == pattern or (pattern.endswith("*") and kind.startswith(pattern[:-1])) for kind in kinds):
            raise FactError(f"{where}: no kind of tool entry matches `{pattern}`")


@cache
def _layer_type() -> type[Struct]:
    """Any of a profile's fields, and nothing else."""
    fields = [(each.name, each.type, None) for each in msgspec.structs.fields(Profile) if each.name not in _NOT_FACTS]
    return msgspec.defstruct("Layer", fields, forbid_unknown_fields=True)
