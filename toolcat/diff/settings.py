"""Changes to targets and groups, and to the gate itself."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from toolcat.catalog.model import Catalog
from toolcat.data import as_object, canonical
from toolcat.diff.change import Change
from toolcat.diff.tools import rewording
from toolcat.findings import RANK
from toolcat.providers.compiler import Compiled
from toolcat.rules.registry import RULES
from toolcat.source.ignores import read_ignores
from toolcat.wording import code

_QUIET_SETTINGS = (
    *("platform", "model", "cache", "tool_choice", "parallel_tool_calls", "reasoning_effort", "schema_dialect"),
    *("builtin_tools", "capabilities"),
)
_DEFAULTS = {"platform": "direct", "cache": "none"}


def target_changes(base: dict[str, Compiled], head: dict[str, Compiled]) -> Iterator[Change]:
    for name in sorted(base.keys() | head.keys()):
        old, new, target = base.get(name), head.get(name), f"the target {code(name)}"
        if old and new:
            yield from _settings(old, new, target)
            yield from _tools_on(old, new)
        elif old and old.catalog.targets:
            yield Change(None, "target-removed", True, f"{target} was removed")
        elif new and new.catalog.targets:
            yield Change(None, "target-added", False, f"{target} is new")


def _settings(old: Compiled, new: Compiled, target: str) -> Iterator[Change]:
    was, now = old.target, new.target
    if was.profile.api != now.profile.api:
        yield Change(
            None, "api-changed", True, f"{target} went from {code(was.profile.api)} to {code(now.profile.api)}"
        )
    if old.plan.defers != new.plan.defers:
        duty = "starts deferring, so its loop must carry tool search" if new.plan.defers else "stops deferring"
        yield Change(None, "deferral-changed", True, f"{target} {duty}")
    if was.budget is not None and (now.budget is None or now.budget > was.budget):
        raised = "was removed" if now.budget is None else f"rose from {was.budget:,} to {now.budget:,}"
        yield Change(None, "budget-raised", False, f"the budget of {target} {raised}")
    if was.system_prompt != now.system_prompt:
        yield Change(None, "target-changed", False, f"the system prompt of {target} changed")
    entries = [each.catalog.written["targets"].get(each.target.name, {}) for each in (old, new)]
    for key in _QUIET_SETTINGS if all(entries) else ():
        before, after = (entry.get(key, _DEFAULTS.get(key)) for entry in entries)
        if canonical(before) != canonical(after):
            # Built-in tools may hold a credential, so they are never quoted.
            how = "changed" if key == "builtin_tools" else f"went from {code(before)} to {code(after)}"
            yield Change(None, "target-changed", False, f"`{key}` of {target} {how}")


def _tools_on(old: Compiled, new: Compiled) -> Iterator[Change]:
    target = code(new.target.name)
    now = {function.name: function for function in new.payload.functions}
    for was in old.payload.functions:
        name = code(was.name)
        if was.name in new.catalog.tools and was.name not in now:
            yield Change(was.name, "tool-withdrawn", True, f"{name} is no longer sent to {target}")
        elif was.name in now and old.plan.defers == new.plan.defers and was.namespace != now[was.name].namespace:
            before, after = (code(space) if space else "none" for space in (was.namespace, now[was.name].namespace))
            yield Change(
                was.name,
                "namespace-changed",
                True,
                f"on {target}, the namespace of {name} went from {before} to {after}",
            )
    for name in now:
        if name in old.catalog.tools and name not in old.planned:
            yield Change(name, "tool-exposed", False, f"{code(name)} is now sent to {target}")


def group_changes(base: Catalog, head: Catalog, moved: set[str | None]) -> Iterator[Change]:
    """`moved` holds the tools whose move was reported as a change of namespace."""
    for name, group in head.groups.items():
        if name in base.groups and (before := base.groups[name].description) != group.description:
            message = f"the description of the group {code(name)} {rewording(before, group.description)}"
            yield Change(None, "group-description-changed", False, message)
    for name, now in head.group_of.items():
        if (was := base.group_of.get(name, now)) != now and name not in moved:
            yield Change(name, "group-changed", False, f"{code(name)} moved from the group {code(was)} to {code(now)}")


def gate_changes(base: Catalog, head: Catalog) -> Iterator[Change]:
    for name in sorted((base.levels.keys() | head.levels.keys()) & RULES.keys()):
        was, now = (catalog.levels.get(name, RULES[name].level) for catalog in (base, head))
        if now != was and (now == "ignore" or (was != "ignore" and RANK[now] < RANK[was])):
            yield Change(None, "rule-lowered", False, f"the rule {code(name)} was lowered from {was} to {now}")
    for rule, section, owner in _ignores(head) - _ignores(base):
        place = f"the {section[:-1]} {code(owner)}" if owner else f"all of {code(section)}"
        yield Change(
            owner if section == "tools" and owner else None,
            "ignore-added",
            False,
            f"a new comment ignores {code(rule)} on {place}",
        )


def _ignores(catalog: Catalog) -> Counter[tuple[str, str, str]]:
    """Each comment's rule, with the section and the name that it stands on, whichever file that is in."""
    found = Counter[tuple[str, str, str]]()
    for document in catalog.documents:
        if not (ignores := read_ignores(document)):
            continue
        paths = [
            (section, *name)
            for section, entries in as_object(document.data).items()
            for name in [(), *zip(as_object(entries))]
        ]
        starts = sorted((document.line_at(document.spot(path).offset), len(path), path) for path in paths)
        for ignore in ignores:
            index = bisect_right(starts, ignore.line, key=lambda start: start[0])
            section, owner, *_ = (*starts[index - 1][2], "") if index else ("", "")
            found[ignore.rule, section, owner] += 1
    return found
