"""Changes to tools, as their callers and the scripts that read their results would meet them."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile

from msgspec.structs import replace

from toolcat.catalog.model import Catalog, Tool
from toolcat.data import canonical
from toolcat.diff.change import Change
from toolcat.schema.compare import PROMISES_LESS, REFUSES_MORE, Shift, compare
from toolcat.wording import code

_DANGER = {"read": 0, None: 1, "write": 1, "destructive": 2}
_REACH = {"session": 0, "user": 1, "global": 2}
_MOST_RENAME_PAIRS = 2500
_CONTEXT = 30


def tool_changes(base: Catalog, head: Catalog) -> Iterator[Change]:
    removed = [tool for name, tool in base.tools.items() if name not in head.tools]
    added = [tool for name, tool in head.tools.items() if name not in base.tools]
    renames = _renames(removed, added)
    for old in removed:
        if new := renames.get(old.name):
            message = f"{code(old.name)} was removed; it is likely renamed to {code(new.name)}"
            yield Change(old.name, "tool-renamed", True, message, renamed_to=new.name)
            yield from _across_targets(old, new)
        else:
            yield Change(old.name, "tool-removed", True, f"{code(old.name)} was removed")
    successors = {new.name for new in renames.values()}
    for new in added:
        if new.name not in successors:
            effect = f"`effect: {new.effect}`" if new.effect else "no `effect`, so it counts as a write"
            yield Change(new.name, "tool-added", False, f"{code(new.name)} is new, with {effect}")
    for name, new in head.tools.items():
        if name in base.tools and base.tools[name] is not new:
            yield from _across_targets(base.tools[name], new)


def _renames(removed: list[Tool], added: list[Tool]) -> dict[str, Tool]:
    def likeness(old: Tool, new: Tool) -> float:
        """Out of 2.5: one each for the arguments and the description, and a half for the name."""
        was, now = set(old.parameters.arguments), set(new.parameters.arguments)
        arguments = len(was & now) / len(was | now) if was | now else 0.6
        old_words, new_words = ((tool.description or "").split()[:100] for tool in (old, new))
        texts = SequenceMatcher(None, old_words, new_words).ratio() if old_words else 0.3
        return arguments + texts + SequenceMatcher(None, old.name, new.name).ratio() / 2

    if len(removed) * len(added) > _MOST_RENAME_PAIRS:  # Then only exact copies are looked for.
        copies = {(tool.description, canonical(tool.parameters.plain.root)): tool for tool in added}
        found = ((old, copies.pop((old.description, canonical(old.parameters.plain.root)), None)) for old in removed)
        return {old.name: new for old, new in found if new}
    renames: dict[str, Tool] = {}
    for score, old, new in sorted(
        ((likeness(o, n), o, n) for o in removed for n in added), key=lambda entry: -entry[0]
    ):
        if score >= 1.6 and old.name not in renames and new not in renames.values():
            renames[old.name] = new
    return renames


def _across_targets(old: Tool, new: Tool) -> Iterator[Change]:
    common = list(_changes(old, new))
    yield from common
    for target in sorted(old.variants.keys() | new.variants.keys()):
        for change in _changes(old.on(target), new.on(target)):
            if change not in common:
                yield replace(change, message=f"on {code(target)}, {change.message}")


def _changes(old: Tool, new: Tool) -> Iterator[Change]:
    name = code(new.name)

    def change(kind: str, message: str, breaking: bool = False) -> Change:
        return Change(new.name, kind, breaking, message)

    for shift in compare(old.parameters.plain.root, new.parameters.plain.root):
        yield change(
            _kind("parameter", shift),
            f"in {name}, {_subject('argument', shift)} {shift.detail}",
            shift.kind in REFUSES_MORE,
        )
    if old.returns and new.returns:
        for shift in compare(old.returns.plain.root, new.returns.plain.root):
            yield change(
                _kind("result", shift),
                f"in {name}, {_subject('result field', shift)} {shift.detail}",
                shift.kind in PROMISES_LESS,
            )
    elif old.returns or new.returns:
        verb = "no longer says" if old.returns else "now says"
        yield change(
            "result-removed" if old.returns else "result-added", f"{name} {verb} what it returns", bool(old.returns)
        )
    for caller, was, now in (("directly", old.direct, new.direct), ("from code", old.programmatic, new.programmatic)):
        if was != now:
            yield change(
                "caller-removed" if was else "caller-added",
                f"{name} can {'no longer' if was else 'now'} be called {caller}",
                was,
            )
    if old.effect != new.effect:
        is_worse = _DANGER[new.effect] > _DANGER[old.effect]
        effects = f"{code(old.effect or 'undeclared')} to {code(new.effect or 'undeclared')}"
        yield change(
            "effect-raised" if is_worse else "effect-changed",
            f"the effect of {name} {'rose' if is_worse else 'went'} from {effects}",
        )
    if (old.description or "") != (new.description or ""):
        yield change(
            "description-changed",
            f"the description of {name} {rewording(old.description or '', new.description or '')}",
        )
    yield from (change(kind, f"{name} {message}") for kind, message in _cache_changes(old, new))
    for key in ("strict", "defer_loading", "volatile", "title", "examples", "mcp"):
        if canonical(getattr(old, key)) != canonical(getattr(new, key)):
            value = f"is now {code(getattr(new, key))}" if type(getattr(new, key)) is bool else "changed"
            yield change("setting-changed", f"`{key}` of {name} {value}")


def _cache_changes(old: Tool, new: Tool) -> Iterator[tuple[str, str]]:
    was, now = old.result_cache, new.result_cache
    if was and now and _REACH[now.scope] > _REACH[was.scope]:
        yield (
            "cache-scope-widened",
            f"shares its cached results more widely: scope `{was.scope}` became `{now.scope}`",
        )
    elif now and (not was or (was.scope, was.seconds, was.max_bytes) != (now.scope, now.seconds, now.max_bytes)):
        yield (
            "cache-changed",
            f"now caches results of up to {now.max_bytes:,} bytes for {code(now.ttl)}, in scope `{now.scope}`",
        )
    elif was and not now:
        yield "cache-changed", "no longer caches results"
    lists = [None if tool.invalidates is None else set(map(canonical, tool.invalidates)) for tool in (old, new)]
    if lists[0] != lists[1]:
        is_less = lists[1] is not None and (lists[0] is None or not lists[0] <= lists[1])
        yield "invalidation-changed", f"invalidates {'fewer' if is_less else 'more'} cached results"


def rewording(old: str, new: str) -> str:
    """The stretch that differs, with a little around it."""
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
    start = same - _CONTEXT if same > 2 * _CONTEXT else 0
    was, now = (code("..." * bool(start) + text[start:], 200) for text in (old, new))
    return f"went from {was} to {now}"


def _kind(side: str, shift: Shift) -> str:
    return {"unclassified": "unclassified", "reworded": "description-changed"}.get(shift.kind, f"{side}-{shift.kind}")


def _subject(noun: str, shift: Shift) -> str:
    if not shift.path:
        return "the argument object" if noun == "argument" else "the result"
    return f"the {noun} {code('.'.join(shift.path).replace('.[', '['), 200)}"
