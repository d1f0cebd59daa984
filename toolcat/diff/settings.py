"""Changes to targets and groups, and to the gate itself."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled
from toolcat.diff.change import Change
from toolcat.diff.tools import hidden_text
from toolcat.findings import RANK
from toolcat.providers.payload import Payload
from toolcat.rules import RULES
from toolcat.source.ignores import read_ignores
from toolcat.util.data import Json, JsonObject, as_object, as_text, canonical, without
from toolcat.util.rewording import rewording, went
from toolcat.util.wording import code, names

_QUIET_SETTINGS = (
    *("platform", "model", "cache", "tool_choice", "parallel_tool_calls", "reasoning_effort", "schema_dialect"),
    *("capabilities", "strict", "exclude", "effects", "server_name", "clients"),
)
_DEFAULTS = {"platform": "direct", "cache": "none"}


def target_changes(base: dict[str, Compiled], head: dict[str, Compiled]) -> Iterator[Change]:
    for name in sorted(base.keys() | head.keys()):
        old, new, target = base.get(name), head.get(name), f"the target {code(name)}"
        if old and new:
            changes = [
                *_settings(old, new, target),
                *payload_changes(old.payload, new.payload, target),
                *_tools_on(old, new),
            ]
            yield from (replace(change, target=name) for change in changes)
        elif old and old.catalog.targets:
            yield Change(
                target=name, kind="target-removed", statement=f"{target} was removed", breaking=True, before=name
            )
        elif new and new.catalog.targets:
            yield Change(target=name, kind="target-added", statement=f"{target} is new", after=name)


def _settings(old: Compiled, new: Compiled, target: str) -> Iterator[Change]:
    was, now = old.target, new.target
    if was.profile.api != now.profile.api:
        yield replace(_setting("api", target, was.profile.api, now.profile.api), kind="api-changed", breaking=True)
    if was.budget is not None and (now.budget is None or now.budget > was.budget):
        yield replace(_setting("budget", target, was.budget, now.budget), kind="budget-raised")
    if was.system_prompt != now.system_prompt:
        statement = f"the system prompt of {target} changed: {rewording(was.system_prompt, now.system_prompt)}"
        yield Change(kind="target-changed", statement=statement, before=was.system_prompt, after=now.system_prompt)
        yield from hidden_text(was.system_prompt, now.system_prompt)
    entries = [each.catalog.written["targets"].get(each.target.name, {}) for each in (old, new)]
    if not all(entries):  # An assumed target has no settings of its own.
        return
    for key in _QUIET_SETTINGS:
        before, after = (entry.get(key, _DEFAULTS.get(key)) for entry in entries)
        if canonical(before) != canonical(after):
            yield _setting(key, target, before, after)


def _setting(key: str, target: str, before: Json, after: Json) -> Change:
    statement = f"`{key}` of {target} changed: {went(before, after)}"
    return Change(kind="target-changed", statement=statement, before=before, after=after)


def payload_changes(old: Payload, new: Payload, target: str) -> Iterator[Change]:
    """What only the wire shows. `target` names it in a sentence."""
    yield from _builtin_changes(old, new, target)
    if old.defers != new.defers:
        duty = "starts deferring, so its loop must carry tool search" if new.defers else "stops deferring"
        yield Change(
            kind="deferral-changed", statement=f"{target} {duty}", breaking=True, before=old.defers, after=new.defers
        )
        return
    spaces = {function.name: function.namespace for function in new.functions}
    for function in old.functions:
        before, after = function.namespace, spaces.get(function.name, function.namespace)
        if before != after:
            statement = f"on {target}, its namespace changed: {went(before, after)}"
            yield Change(
                tool=function.name,
                kind="namespace-changed",
                statement=statement,
                breaking=True,
                before=before,
                after=after,
            )


def _builtin_changes(old: Payload, new: Payload, target: str) -> Iterator[Change]:
    """Their settings may hold a credential, so only the keys are named."""
    was, now = _builtins(old), _builtins(new)
    for name in was | now:
        before, after = was.get(name), now.get(name)
        if before is None or after is None:
            what = "was removed" if after is None else "is new"
        elif keys := [key for key in before | after if canonical(before.get(key)) != canonical(after.get(key))]:
            what = f"changed in {names(keys)}"
        else:
            continue
        yield Change(kind="target-changed", statement=f"on {target}, the built-in tool {code(name)} {what}")


def _builtins(payload: Payload) -> dict[str, JsonObject]:
    found: dict[str, JsonObject] = {}
    for entry in payload.builtins:
        fields = without(entry.fields, "cache_control")
        # `build` adds these for the tools that need them, so they are not settings.
        if entry.role in ("search", "code") and fields.keys() <= {"type", "name"}:
            continue
        name = as_text(fields.get("server_label")) or entry.title
        if name in found:
            name = f"{name} {len(found) + 1}"
        found[name] = fields
    return found


def _tools_on(old: Compiled, new: Compiled) -> Iterator[Change]:
    target = code(new.target.name)
    for name in old.planned:
        if name in new.catalog.tools and name not in new.planned:
            statement = f"it is no longer sent to {target}"
            yield Change(tool=name, kind="tool-withdrawn", statement=statement, breaking=True, before=True, after=False)
    for name in new.planned:
        if name in old.catalog.tools and name not in old.planned:
            yield Change(
                tool=name, kind="tool-exposed", statement=f"it is now sent to {target}", before=False, after=True
            )


def group_changes(base: Catalog, head: Catalog, moved: set[str | None]) -> Iterator[Change]:
    """`moved` holds the tools whose move was reported as a change of namespace."""
    for name, group in head.groups.items():
        before = base.groups[name].description if name in base.groups else None
        yield from hidden_text(before, group.description)
        if before is not None and before != group.description:
            statement = f"the description of the group {code(name)} changed: {rewording(before, group.description)}"
            yield Change(kind="group-description-changed", statement=statement, before=before, after=group.description)
    for name, now in head.group_of.items():
        if (was := base.group_of.get(name, now)) != now and name not in moved:
            yield Change(
                tool=name, kind="group-changed", statement=f"its group changed: {went(was, now)}", before=was, after=now
            )


def gate_changes(base: Catalog, head: Catalog) -> Iterator[Change]:
    for name in sorted((base.levels.keys() | head.levels.keys()) & RULES.keys()):
        was, now = (catalog.levels.get(name, RULES[name].level) for catalog in (base, head))
        if now != was and (now == "ignore" or (was != "ignore" and RANK[now] < RANK[was])):
            statement = f"the rule {code(name)} was lowered from {was} to {now}"
            yield Change(kind="rule-lowered", statement=statement, before=was, after=now)
    for rule, section, owner in _ignores(head) - _ignores(base):
        change = Change(kind="ignore-added", statement=f"a new comment ignores {code(rule)}", after=rule)
        if section == "tools" and owner:
            yield replace(change, tool=owner)
        else:
            location = f"the {section[:-1]} {code(owner)}" if owner else f"all of {code(section)}"
            yield replace(change, statement=f"{change.statement} on {location}")


def _ignores(catalog: Catalog) -> Counter[tuple[str, str, str]]:
    """Each comment's rule, with the section and the name that it stands on, whichever file that is in."""
    found = Counter[tuple[str, str, str]]()
    for document in catalog.documents:
        if not (ignores := read_ignores(document)):
            continue
        paths: list[tuple[str, ...]] = []
        for section, entries in as_object(document.data).items():
            paths.append((section,))
            paths += [(section, name) for name in as_object(entries)]
        starts = sorted((document.line_at(document.position(path).offset), len(path), path) for path in paths)
        for ignore in ignores:
            index = bisect_right(starts, ignore.line, key=lambda start: start[0])
            section = owner = ""
            if index:
                _, _, path = starts[index - 1]
                section = path[0]
                owner = path[1] if len(path) > 1 else ""
            found[ignore.rule, section, owner] += 1
    return found
