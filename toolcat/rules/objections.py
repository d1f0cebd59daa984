"""Turning what MCP clients mind in a tool list into few violations, each of which names its clients."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from toolcat.facts.clients import Objection
from toolcat.findings import RANK, Location, Violation
from toolcat.util.wording import names, plural, series

_MOST_UNFOLDED = 3


class Occurrence(Struct, frozen=True):
    """One fault in one place."""

    fault: str
    tool: str  # Empty for a fault of the whole list.
    clause: str  # What is so. The clients' reaction follows it.
    location: Location
    help: str
    objections: tuple[Objection, ...]


def folded(occurrences: Iterable[Occurrence]) -> Iterator[Violation]:
    """A fault that repeats more than three times at one level is one violation, at its first place."""
    groups: dict[tuple[str, str], list[Occurrence]] = {}
    for each in occurrences:
        if each.objections:
            groups.setdefault((each.fault, _by_gravity(each)[0].level), []).append(each)
    for group in groups.values():
        if len(group) > _MOST_UNFOLDED:
            yield _violation(group[0], group[1:])
        else:
            yield from (_violation(each, []) for each in group)


def _by_gravity(occurrence: Occurrence) -> list[Objection]:
    return sorted(occurrence.objections, key=lambda each: (-RANK[each.level], not each.fact.refuses))


def _violation(first: Occurrence, repeats: list[Occurrence]) -> Violation:
    gravest, *rest = _by_gravity(first)
    message = f"{first.clause}, so {gravest.client.title} {gravest.fact.does}"
    tools = list(dict.fromkeys(each.tool for each in repeats if each.tool != first.tool))
    if repeats:
        message += f"; the same holds for {plural(len(tools) or len(repeats), 'more tool' if tools else 'more place')}"
    others = {each.client.title: each for repeat in repeats for each in repeat.objections}
    others |= {each.client.title: each for each in rest}
    others.pop(gravest.client.title, None)
    reactions = [f"{title} ({each.fact.does})" for title, each in others.items()]
    # An error that spreads to another tool is a new finding. A warning is not, or mending one tool would be too.
    spread = tools if gravest.level == "error" else []
    return Violation(
        message,
        first.location,
        first.help,
        label=f"also in {names(tools, limit=5)}" if tools else "",
        because=f"also reaches {series(reactions)}" if reactions else "",
        severity=gravest.level,
        subject=" ".join([first.fault, gravest.client.title, *spread]),
    )
