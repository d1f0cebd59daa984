"""Two catalogs compared: the changes, their cost on each target, and the findings that are new."""

import os
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.checking import Checked
from toolcat.data import as_list, compact, dig, without
from toolcat.diff.change import Change
from toolcat.diff.settings import gate_changes, group_changes, target_changes
from toolcat.diff.tools import tool_changes
from toolcat.errors import UsageError
from toolcat.findings import Finding
from toolcat.lint import lint_catalog
from toolcat.providers.compiler import Compiled, compile_targets
from toolcat.source.git import git_tree, names_a_revision
from toolcat.source.trees import disk_tree
from toolcat.tokens.bounds import exact
from toolcat.tokens.messages import system_only
from toolcat.tokens.prices import prices_for
from toolcat.tokens.rulers import save_counts
from toolcat.wording import code


class TargetCost(Struct, frozen=True):
    name: str
    tokens_before: int
    tokens_after: int
    error_percent: float
    dollars_before: float | None  # For 1,000 requests, uncached.
    dollars_after: float | None
    cache_invalidated: bool


class Review(Struct, frozen=True):
    changes: list[Change]  # Breaking ones first.
    targets: list[TargetCost]
    findings: list[Finding]
    notes: list[str]

    def blocking(self, allowed: Collection[str]) -> list[Change]:
        """The breaking changes, less those to the allowed tools under their old or new names."""
        names = {
            name
            for c in self.changes
            if c.renamed_to and {c.tool, c.renamed_to} & {*allowed}
            for name in (c.tool, c.renamed_to)
        }
        return [change for change in self.changes if change.breaking and change.tool not in names.union(allowed)]


def open_base(base: str, head: Catalog) -> Catalog:
    """`base` is a git revision, or a catalog on disk."""
    on_disk = disk_tree(Path(base)) if base and os.path.exists(base) else None  # noqa: PTH110 (any text is safe here)
    is_revision = on_disk is None or names_a_revision(Path(head.root), base)
    if on_disk and on_disk.files and is_revision:
        raise UsageError(f"{code(base)} is both a path and a git revision; write `./{base}`, or `{base}^0`")
    return load_catalog(on_disk if on_disk and not is_revision else git_tree(Path(head.root), base), like=head)


def review(base: Catalog, head: Checked) -> Review:
    before = {each.target.name: each for each in compile_targets(base)} if base.tools else {}
    after = {each.target.name: each for each in head.compiled}
    on_targets = list(target_changes(before, after))
    moved = {change.tool for change in on_targets if change.kind == "namespace-changed"}
    changes = [
        *tool_changes(base, head.catalog),
        *on_targets,
        *group_changes(base, head.catalog, moved),
        *gate_changes(base, head.catalog),
    ]
    notes = [] if base.documents else ["The base has no catalog, so everything is new."]
    if not base.is_sound:
        notes.append("Part of the base could not be read, so changes to that part may be missed or misreported.")
    costs = [_cost(name, before.get(name), after.get(name)) for name in sorted(before.keys() | after.keys())]
    save_counts()
    findings = _new_findings(head.findings, base, list(before.values()))
    return Review(sorted(dict.fromkeys(changes), key=lambda change: not change.breaking), costs, findings, notes)


def _new_findings(findings: list[Finding], base: Catalog, compiled: list[Compiled]) -> list[Finding]:
    visible = [finding for finding in findings if finding.severity != "info"]
    known = Counter((f.severity, f.identity) for f in (lint_catalog(base, compiled) if visible else ()))
    new = []
    for finding in visible:
        known[finding.severity, finding.identity] -= 1
        if known[finding.severity, finding.identity] < 0:
            new.append(finding)
    return new


def _cost(name: str, old: Compiled | None, new: Compiled | None) -> TargetCost:
    def priced(compiled: Compiled | None) -> tuple[int, float | None, float]:
        if compiled is None:
            return 0, 0.0, 0
        target = compiled.target
        count = exact(compiled.payload, system_only(target.system_prompt))
        prices = prices_for(target.profile, target.prices, count.input_tokens)
        dollars = prices.input * count.tool_tokens / 1000 if prices else None
        return count.tool_tokens, dollars, count.error_percent

    before, after = priced(old), priced(new)
    is_invalidated = bool(old and new and _cache_key(old) != _cache_key(new))
    return TargetCost(name, before[0], after[0], after[2] or before[2], before[1], after[1], is_invalidated)


def _cache_key(compiled: Compiled) -> str:
    """What a cached prefix depends on. Anthropic leaves deferred tools out of it."""
    target, payload = compiled.target, compiled.payload
    if target.profile.api == "mcp":
        return ""
    tools = as_list(dig(payload.body, *payload.tools_path))
    if target.profile.api == "anthropic":
        tools = [without(tool, "cache_control") for tool in tools if not tool.get("defer_loading")]
    system = "" if target.cache in ("5m", "1h") else target.system_prompt
    return compact([target.profile.api, target.profile.platform, target.profile.model, tools, system])
