"""Savings on the targets of a catalog."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from toolcat.catalog.model import Catalog, Target, Tool, ToolSchema
from toolcat.compiler.compile import Compiled, compile_target
from toolcat.compiler.deferral import can_defer
from toolcat.engine.lint import lint_catalog
from toolcat.findings import Finding
from toolcat.savings.changes import Change, edited, trims
from toolcat.savings.trials import Trial, largest_loaded, with_savings
from toolcat.schema.survey import survey
from toolcat.tokens.bill import Bill, Traffic, bill_target
from toolcat.tokens.count import Progress
from toolcat.util.data import Json, KeyPath, dig
from toolcat.util.wording import code

# A cache read costs a tenth of the input price or less, so a flat list this much longer may still be cheaper.
_CACHE_DISCOUNT = 20


def catalog_bills(compiled: list[Compiled], traffic: Traffic, progress: Progress = iter) -> list[Bill]:
    """The bills of these targets, which are of one catalog."""
    if not compiled:
        return []
    trials, bills = _Trials(compiled, traffic), []
    for each in compiled:
        bill = _by_cache_setting(each, bill_target(each, traffic, progress), traffic)
        changes = [*_target_changes(each, bill), *_tool_changes(each, bill)]
        bills.append(with_savings(bill, trials.run(each, changes)))
    return bills


def _by_cache_setting(compiled: Compiled, bill: Bill, traffic: Traffic) -> Bill:
    """The bill with a cost for each `cache` that works. Each is compiled, as it decides what is cached and deferred."""
    target, profile = compiled.target, compiled.target.profile
    if profile.cache_marker == "absent" or bill.dollars is None:
        return bill
    has_markers = profile.cache_marker == "yes"
    works = {
        "none": True,
        "auto": profile.auto_cache == "yes",
        "5m": has_markers,
        "1h": has_markers and profile.cache_ttl == "yes",
    }
    bills: dict[str, Bill] = {}
    for setting, is_supported in works.items():
        if setting == target.cache:
            bills[setting] = bill
        elif is_supported:
            changed = compile_target(compiled.catalog, replace(target, cache=setting))
            bills[setting] = bill_target(changed, traffic, loading=False)
    costs = []
    for setting, each in bills.items():
        if each.lifetime or setting in ("none", target.cache):
            cost = next(cost for cost in each.costs if cost.lifetime == each.lifetime)
            # The break-even holds only between requests that load the same tools.
            is_comparable = each.input_tokens == bills["none"].input_tokens
            costs.append(replace(cost, setting=setting, break_even=cost.break_even if is_comparable else None))
    return replace(bill, costs=costs, cache_setting=target.cache)


class _Trials:
    """Applies changes to one catalog. What one target's trial finds by linting serves the others."""

    def __init__(self, compiled: list[Compiled], traffic: Traffic) -> None:
        self._catalog, self._compiled, self._traffic = compiled[0].catalog, compiled, traffic
        self._findings: dict[tuple[str, tuple[str, ...]], list[Finding]] = {}

    def run(self, original: Compiled, changes: list[Change]) -> Iterator[Trial]:
        name, seen = original.target.name, [original.payload.body]
        for change in changes:
            catalog = _changed(self._catalog, change)
            compiled = compile_target(catalog, _targets(catalog)[name])
            if compiled.payload.body in seen:
                continue
            seen.append(compiled.payload.body)
            defers_more = len(compiled.payload.loaded) < len(original.payload.loaded)
            bill = bill_target(compiled, self._traffic, loading=defers_more)
            affected = self._affected(change, name)
            before = partial(self._lint, "", self._compiled, affected)
            after = partial(self._lint, repr(change.edits), [compiled], affected)
            yield Trial(bill, change.description, defers_more, before, after)

    def _affected(self, change: Change, target: str) -> tuple[str, ...]:
        """The targets on which the change could bring an error."""
        # Only a run over every target can tell that an ignore comment is unused.
        is_local = change.edits[0][0][0] == "targets" and self._catalog.levels.get("unused-ignore") != "error"
        return (target,) if is_local else tuple(_targets(self._catalog))

    def _lint(self, version: str, ready: list[Compiled], names: tuple[str, ...]) -> list[Finding]:
        if (version, names) not in self._findings:
            catalog, known = ready[0].catalog, {each.target.name: each for each in ready}
            compiled = [known.get(name) or compile_target(catalog, _targets(catalog)[name]) for name in names]
            self._findings[version, names] = lint_catalog(catalog, compiled)
        return self._findings[version, names]


def _targets(catalog: Catalog) -> dict[str, Target]:
    return catalog.targets or catalog.assumed_targets


def _target_changes(compiled: Compiled, bill: Bill) -> Iterator[Change]:
    target = compiled.target

    def setting(purpose: str, key: str, value: str) -> Change:
        return Change(f"{purpose}: `{key}: {value}`", ((target.at(key), value),))

    if compiled.plan.defers:
        if bill.flat_tool_tokens < bill.tool_tokens * (1 if bill.lifetime else _CACHE_DISCOUNT):
            yield setting("load every tool up front", "defer", "never")
    elif can_defer(target) and compiled.plan.runs_code:  # A running script cannot search for its tools.
        yield setting("defer the tools that code does not call", "defer", "auto")
    elif can_defer(target):
        yield setting("defer the tools", "defer", "always")
    cheapest = min(bill.costs, key=lambda cost: cost.dollars).setting if bill.costs else None
    if cheapest and cheapest != target.cache:
        purposes = {"none": "stop caching", "auto": "cache the whole request"}
        purpose = "cache the prefix" if target.cache == "none" else purposes.get(cheapest, "cache the tools")
        yield setting(purpose, "cache", cheapest)


def _tool_changes(compiled: Compiled, bill: Bill) -> Iterator[Change]:
    for line in largest_loaded(bill):
        planned = compiled.planned[line.name]
        tool, at = planned.tool, planned.tool.at
        for change in trims(compiled.catalog.written, tool.name, at("description"), at("parameters"), at("examples")):
            if all(_is_loaded_as_written(compiled.catalog, tool, path) for path, _ in change.edits):
                yield change
        if compiled.plan.defers and not planned.programmatic:
            yield Change(f"defer {code(tool.name)}: `defer_loading: true`", ((at("defer_loading"), True),))


def _is_loaded_as_written(catalog: Catalog, tool: Tool, path: KeyPath) -> bool:
    """Loading rewrites the forms of older drafts, so a location in a schema may have moved."""
    start = tool.at("parameters")
    if path[: len(start)] != start:
        return True
    return bool(dig(tool.parameters.written.root, *path[len(start) :]) == dig(catalog.written, *path))


def _changed(catalog: Catalog, change: Change) -> Catalog:
    """The catalog as it would load after the change. Tools that it does not touch are shared."""
    targets, tools = catalog.targets, catalog.tools
    for path, value in change.edits:
        name = str(path[1])
        if path[0] == "targets":
            targets = _targets(catalog) | {name: replace(_targets(catalog)[name], **{str(path[2]): value})}
        else:
            tools = tools | {name: _changed_tool(tools[name], path, value)}
    return replace(catalog, targets=targets, tools=tools, written=change.applied_to(catalog.written))


def _changed_tool(tool: Tool, path: KeyPath, value: Json) -> Tool:
    """The tool with the edit made in each form of it that takes the key from that location."""
    tool = replace(tool, variants={name: _changed_tool(form, path, value) for name, form in tool.variants.items()})
    for key in ("description", "defer_loading"):
        if path == tool.at(key):
            return replace(tool, **{key: value})
    if path == tool.at("examples"):
        return replace(tool, examples=tuple(value))
    start = tool.at("parameters")
    if path[: len(start)] != start:
        return tool
    schema, inside = tool.parameters, path[len(start) :]
    written, source = (survey(edited(form.root, inside, value)) for form in (schema.written, schema.source))
    return replace(tool, parameters=ToolSchema(tool.name, written, source))
