"""Which form of a new schema succeeds which form of the old one."""

from msgspec import Struct

from toolcat.comparison.forms import Resolve
from toolcat.schema.algebra import are_exclusive
from toolcat.schema.walk import literals_of, spelled_out
from toolcat.util.data import JsonObject, canonical

_MOST_RIVALS = 8


class Pairing(Struct, frozen=True):
    old: list[JsonObject]
    new: list[JsonObject]
    pairs: list[tuple[JsonObject, JsonObject]]  # Those that changed.
    lost: list[JsonObject]
    gained: list[JsonObject]
    resolve: Resolve

    def other_heirs(self, old: JsonObject) -> list[JsonObject]:
        """The new forms without a predecessor that may take some of this one's values."""
        return [form for form in self.gained if _overlap(old, form, self.resolve)][:_MOST_RIVALS]

    def other_forebears(self, new: JsonObject) -> list[JsonObject]:
        return [form for form in self.lost if _overlap(new, form, self.resolve)][:_MOST_RIVALS]


def pair_forms(old: list[JsonObject], new: list[JsonObject], resolve: Resolve) -> Pairing:
    was, now = ({canonical(form): form for form in forms} for forms in (old, new))
    lost = {text: form for text, form in was.items() if text not in now}
    gained = {text: form for text, form in now.items() if text not in was}
    traits = {text: _traits(form) for text, form in (lost | gained).items()}
    candidates = [(ours, theirs) for ours in lost for theirs in gained if _family(was[ours]) == _family(now[theirs])]
    candidates.sort(key=lambda pair: -len(traits[pair[0]] & traits[pair[1]]) / len(traits[pair[0]] | traits[pair[1]]))
    pairs = []
    for ours, theirs in candidates:
        if ours in lost and theirs in gained and _may_succeed(was[ours], now[theirs], old, new, resolve):
            pairs.append((lost.pop(ours), gained.pop(theirs)))
    return Pairing(old, new, pairs, list(lost.values()), list(gained.values()), resolve)


def _may_succeed(
    was: JsonObject, now: JsonObject, old: list[JsonObject], new: list[JsonObject], resolve: Resolve
) -> bool:
    """Among several objects, one with another discriminator is a new alternative, and not an edit of the old one."""
    is_alone = all(sum(_family(form) == _family(was) for form in forms) == 1 for forms in (old, new))
    return is_alone or was["type"] != "object" or _overlap(was, now, resolve) or _has_same_tags(was, now)


def _has_same_tags(was: JsonObject, now: JsonObject) -> bool:
    def tags(form: JsonObject) -> set[bytes]:
        properties = form.get("properties", {}).items()
        return {
            canonical([name, literals_of(spelled_out(schema))])
            for name, schema in properties
            if len(literals_of(spelled_out(schema))) == 1
        }

    return tags(was) == tags(now) and not was.get("properties", {}).keys().isdisjoint(now.get("properties", ()))


def _overlap(first: JsonObject, second: JsonObject, resolve: Resolve) -> bool:
    return _family(first) == _family(second) and not are_exclusive([first, second], resolve)


def _family(form: JsonObject) -> str:
    return "number" if form["type"] == "integer" else str(form["type"])


def _traits(form: JsonObject) -> set[bytes]:
    properties = form.get("properties", {})
    return {*map(canonical, form.items()), *map(canonical, properties.items()), *map(canonical, properties)}
