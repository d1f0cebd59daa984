"""Changes to tools, as their callers and the scripts that read their results would meet them."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from msgspec.structs import replace

from toolcat.catalog.model import Catalog, ResultCache, Tool
from toolcat.comparison.edits import Edit, Every, Step
from toolcat.comparison.verdict import Judged, Reliance, judge
from toolcat.diff.change import Change
from toolcat.providers import mcp
from toolcat.schema.survey import Survey
from toolcat.util.credentials import masked
from toolcat.util.data import Json, JsonObject, as_text, canonical, compact, present
from toolcat.util.hidden import hidden_runs, spelt_out, texts_in
from toolcat.util.rewording import rewording, went
from toolcat.util.wording import code, names, series

_DANGER = {"read": 0, None: 1, "write": 1, "destructive": 2}
_REACH = {"session": 0, "user": 1, "global": 2}
_MOST_RENAME_PAIRS = 2500


def tool_changes(base: Catalog, head: Catalog, validated: set[str]) -> Iterator[Change]:
    """`validated` holds the tools whose results a client checks against the schema that it has."""
    removed = [tool for name, tool in base.tools.items() if name not in head.tools]
    added = [tool for name, tool in head.tools.items() if name not in base.tools]
    renames = _renames(removed, added)
    for old in removed:
        change = Change(tool=old.name, kind="tool-removed", statement="removed", breaking=True, before=old.name)
        if new := renames.get(old.name):
            statement = f"removed; it is likely renamed to {code(new.name)}"
            yield replace(change, kind="tool-renamed", statement=statement, after=new.name, renamed_to=new.name)
            yield from _across_targets(old, new, old.name in validated)
        else:
            yield change
    successors = {new.name for new in renames.values()}
    for new in added:
        if new.name not in successors:
            effect = f"`effect: {new.effect}`" if new.effect else "no `effect`, so it counts as a write"
            yield Change(tool=new.name, kind="tool-added", statement=f"new, with {effect}", after=new.name)
            yield from (replace(each, tool=new.name) for each in hidden_text(None, head.written["tools"][new.name]))
    for name, new in head.tools.items():
        if name in base.tools and base.tools[name] is not new:
            yield from _across_targets(base.tools[name], new, name in validated)


def _exact_copies(removed: list[Tool], added: list[Tool]) -> dict[str, Tool]:
    """By the name of each removed tool, the added one with the same description and parameters."""

    def content(tool: Tool) -> tuple[str | None, bytes]:
        return tool.description, canonical(tool.parameters.normalized.root)

    unmatched = {content(tool): tool for tool in added}
    copies = {}
    for old in removed:
        if new := unmatched.pop(content(old), None):
            copies[old.name] = new
    return copies


def _renames(removed: list[Tool], added: list[Tool]) -> dict[str, Tool]:
    def likeness(old: Tool, new: Tool) -> float:
        """Out of 2.5: one each for the arguments and the description, and a half for the name."""
        was, now = set(old.parameters.arguments), set(new.parameters.arguments)
        arguments = len(was & now) / len(was | now) if was | now else 0.6
        old_words, new_words = ((tool.description or "").split()[:100] for tool in (old, new))
        texts = SequenceMatcher(None, old_words, new_words).ratio() if old_words else 0.3
        return arguments + texts + SequenceMatcher(None, old.name, new.name).ratio() / 2

    if len(removed) * len(added) > _MOST_RENAME_PAIRS:  # Scoring every pair would take too long.
        return _exact_copies(removed, added)
    renames: dict[str, Tool] = {}
    for score, old, new in sorted(
        ((likeness(o, n), o, n) for o in removed for n in added), key=lambda entry: -entry[0]
    ):
        if score >= 1.6 and old.name not in renames and new not in renames.values():
            renames[old.name] = new
    return renames


def _across_targets(old: Tool, new: Tool, is_validated: bool) -> Iterator[Change]:
    common = [replace(change, tool=new.name) for change in _changes(old, new, is_validated)]
    yield from common
    said = {change.statement for change in common}
    for target in sorted(old.variants.keys() | new.variants.keys()):
        for change in _changes(old.on(target), new.on(target), is_validated):
            if change.statement not in said:
                yield replace(change, tool=new.name, target=target, statement=f"on {code(target)}, {change.statement}")


def _changes(old: Tool, new: Tool, is_validated: bool) -> Iterator[Change]:
    was, now = _texts(old), _texts(new)
    if canonical(was) != canonical(now):
        yield from hidden_text(was, now)
    yield from _schema_changes(old.parameters.normalized.root, new.parameters.normalized.root, "callers")
    yield from _revealed_arguments(old, new)
    yield from _result_changes(old, new, "validators" if is_validated else "readers")
    for caller, could, can in (("directly", old.direct, new.direct), ("from code", old.programmatic, new.programmatic)):
        if could != can:
            kind, word = ("caller-removed", "no longer") if could else ("caller-added", "now")
            yield Change(
                kind=kind, statement=f"it can {word} be called {caller}", breaking=could, before=could, after=can
            )
    if old.effect != new.effect:
        kind, verb = (
            ("effect-raised", "rose") if _DANGER[new.effect] > _DANGER[old.effect] else ("effect-changed", "went")
        )
        statement = f"the effect {verb} from {code(old.effect or 'undeclared')} to {code(new.effect or 'undeclared')}"
        yield Change(kind=kind, statement=statement, before=old.effect, after=new.effect)
    if (old.description or "") != (new.description or ""):
        statement = f"the description changed: {rewording(old.description or '', new.description or '')}"
        yield Change(kind="description-changed", statement=statement, before=old.description, after=new.description)
    yield from _cache_changes(old.result_cache, new.result_cache)
    yield from _invalidation_changes(old, new)
    yield from setting_changes(_settings(old), _settings(new))
    if is_validated:
        yield from _mcp_changes(old, new)


def _revealed_arguments(old: Tool, new: Tool) -> Iterator[Change]:
    if not old.origin:
        return
    for name in old.origin.hidden:
        if name in new.parameters.arguments:
            statement = f"the argument {code(name)} was hidden, and a model can now set it"
            yield Change(kind="argument-revealed", statement=statement, after=name)


def _mcp_changes(old: Tool, new: Tool) -> Iterator[Change]:
    """What only an MCP client is sent."""
    was, now = (mcp.annotations(tool) for tool in (old, new))
    if old.effect == new.effect and was.get("destructiveHint") is False and "destructiveHint" not in now:
        statement = "it no longer says `destructiveHint: false`, so MCP clients take it for destructive"
        yield Change(kind="effect-raised", statement=statement, before=was, after=now)
    before, after = _side_notes(old), _side_notes(new)
    if before != after:
        statement = f"its comments or unused definitions changed: {rewording(before, after)}"
        yield Change(kind="description-changed", statement=statement, before=before, after=after)
    yield from setting_changes(_extensions(old), _extensions(new))


def _extensions(tool: Tool) -> JsonObject:
    """The `x-*` keys on its arguments, such as `x-mcp-header`, which normalising drops."""
    return {
        f"{path[-1]}.{key}": value
        for path, node in tool.parameters.written.nodes
        for key, value in node.items()
        if key.startswith("x-") and path[-2:-1] == ("properties",)
    }


def _side_notes(tool: Tool) -> str:
    """The prose in its schemas that normalising drops."""

    def prose(schema: Survey) -> set[str]:
        return {as_text(node.get(key)) for _, node in schema.nodes for key in ("$comment", "description")}

    schemas = [schema for schema in (tool.parameters, tool.returns) if schema]
    return " ".join(sorted(text for each in schemas for text in prose(each.written) - prose(each.normalized) if text))


def _texts(tool: Tool) -> list[Json]:
    schemas = [schema.written.root for schema in (tool.parameters, tool.returns) if schema]
    return [tool.description, tool.title, *schemas, list(tool.examples), tool.mcp]


def hidden_text(old: Json, new: Json) -> Iterator[Change]:
    """For each text that has hidden characters, and did not stand so before."""
    known = {text for _, text in texts_in(old)}
    for _, text in texts_in(new):
        if text not in known and (runs := hidden_runs(text)):
            what = series(dict.fromkeys(code(spelt_out(run[0]), 1500) for run in runs), limit=4)
            near = text[max(0, runs[0].start() - 30) : runs[0].start()]
            statement = f"a text has characters that a reviewer cannot see: {what}" + (
                f", after {code(near)}" if near else ""
            )
            yield Change(kind="hidden-text", statement=statement, after=text)


def _result_changes(old: Tool, new: Tool, reliance: Reliance) -> Iterator[Change]:
    was, now = (tool.returns.normalized.root if tool.returns else None for tool in (old, new))
    if was is not None and now is not None:
        yield from _schema_changes(was, now, reliance)
    elif was is not None:
        yield Change(kind="result-removed", statement="it no longer says what it returns", breaking=True, before=was)
    elif now is not None:
        yield Change(kind="result-added", statement="it now says what it returns", after=now)


def _schema_changes(old: JsonObject, new: JsonObject, reliance: Reliance) -> Iterator[Change]:
    side = "parameter" if reliance == "callers" else "result"
    for judged in judge(old, new, reliance):
        edit = judged.edit
        subject = _subject(edit.path, is_argument=side == "parameter")
        yield Change(
            kind="description-changed" if edit.kind == "reworded" else f"{side}-{edit.kind}",
            statement=f"{subject} {edit.detail}{_other_uses(edit)}{_caveat(judged, reliance)}",
            breaking=judged.breaking,
            proved=judged.proved,
            before=edit.before,
            after=edit.after,
            witness=judged.witness,
        )


def _other_uses(edit: Edit) -> str:
    return ", as everywhere that this definition is used" if edit.has_other_uses else ""


def _caveat(judged: Judged, reliance: Reliance) -> str:
    if not judged.proved:
        return "; a break is not ruled out"
    is_extra = (
        judged.breaking and reliance == "validators" and judged.edit.kind in ("added", "added-required", "opened")
    )
    return "; an MCP client that holds the old, closed schema refuses that" if is_extra else ""


def _subject(path: tuple[Step, ...], *, is_argument: bool) -> str:
    if not path:
        return "the argument object" if is_argument else "the result"
    steps = map(_step_text, path)
    return f"the {'argument' if is_argument else 'result field'} {code('.'.join(steps).replace('.[', '['), 200)}"


def _step_text(step: Step) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return step.value if isinstance(step, Every) else step


def _cache_changes(old: ResultCache | None, new: ResultCache | None) -> Iterator[Change]:
    was, now = (
        cache and {"ttl": cache.seconds, "scope": cache.scope, "max_bytes": cache.max_bytes} for cache in (old, new)
    )
    if old and new and _REACH[new.scope] > _REACH[old.scope]:
        statement = f"its cached results are shared more widely: {went(old.scope, new.scope)}"
        yield Change(kind="cache-scope-widened", statement=statement, before=was, after=now)
    elif was != now:
        yield Change(kind="cache-changed", statement=f"`result_cache` changed: {went(was, now)}", before=was, after=now)


def _invalidation_changes(old: Tool, new: Tool) -> Iterator[Change]:
    def listed(tool: Tool) -> list[str] | None:
        if tool.invalidates is None:
            return None
        return sorted(
            f"{each.tool} by {canonical(each.match).decode()}" if each.match else each.tool for each in tool.invalidates
        )

    def in_words(tool: Tool) -> str:
        if tool.invalidates is None and tool.effect != "read":
            return "every cached result"
        return names(listed(tool) or ()) or "nothing"

    if listed(old) != listed(new):
        statement = f"what it invalidates changed: {in_words(old)} → {in_words(new)}"
        yield Change(kind="invalidation-changed", statement=statement, before=listed(old), after=listed(new))


def _settings(tool: Tool) -> JsonObject:
    settings = {key: getattr(tool, key) for key in ("defer_loading", "volatile", "title")}
    settings = {"strict": bool(tool.strict)} | settings
    if tool.origin and tool.origin.name != tool.name:
        settings["upstream name"] = tool.origin.name
    settings["examples"] = list(tool.examples) or None
    return present(settings) | dotted({"mcp": tool.mcp, "x-http": tool.http})


def dotted(nested: JsonObject) -> JsonObject:
    """By dotted key, so that a change deep inside is named."""
    flat, pending = {}, list(nested.items())
    for key, value in pending:
        if type(value) is dict:
            pending += [(f"{key}.{name}", child) for name, child in value.items()]
        else:
            flat[key] = value
    return present(flat)


def setting_changes(old: JsonObject, new: JsonObject) -> Iterator[Change]:
    for key in old | new:
        before, after = old.get(key), new.get(key)
        if canonical(before) == canonical(after):
            continue
        if _is_secret(key, before) or _is_secret(key, after):
            yield Change(
                kind="setting-changed", statement=f"{code(key)} changed; it may hold a credential, and is not shown"
            )
            continue
        how = rewording(before, after) if isinstance(before, str) and isinstance(after, str) else went(before, after)
        yield Change(kind="setting-changed", statement=f"{code(key)} changed: {how}", before=before, after=after)


def _is_secret(key: str, value: Json) -> bool:
    text = compact({key.rpartition(".")[2]: value})
    return masked(text) != text
