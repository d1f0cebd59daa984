"""The findings that a catalog has and its base lacks."""

import os
from pathlib import Path

from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled
from toolcat.engine.lint import lint_catalog
from toolcat.engine.reuse import check_edits
from toolcat.engine.snapshot import Snapshot
from toolcat.findings import Finding, new_findings
from toolcat.rules import RULES
from toolcat.source.trees import Tree


def findings_since(
    findings: list[Finding], base: Catalog, compiled: list[Compiled], snapshot: Snapshot | None = None
) -> list[Finding]:
    """One of a mandatory rule is never excused, since it may hide others. `snapshot` is that of the newer catalog."""
    in_doubt = {finding.rule for finding in findings if not RULES[finding.rule].is_mandatory}
    if not in_doubt:
        return findings
    if snapshot and base.is_sound and (outcome := check_edits(_at(snapshot.root, base.tree), (), snapshot, base)):
        return new_findings(findings, [old for old in outcome.findings if old.rule in in_doubt])
    earlier: list[Finding] = []
    # Most findings are on every target, so the first one settles their rules.
    for targets in (compiled[:1], compiled):
        if not in_doubt:
            break
        # Only a run of every rule can tell that an ignore comment is unused.
        rules = RULES if "unused-ignore" in in_doubt else RULES.running_only(in_doubt)
        earlier = [old for old in earlier if old.rule not in in_doubt]
        earlier += [old for old in lint_catalog(base, targets, rules) if old.rule in in_doubt]
        in_doubt &= {finding.rule for finding in new_findings(findings, earlier)}
    return new_findings(findings, earlier)


def _at(root: str, tree: Tree) -> Tree:
    """The same files as if they lay at `root`, so that they can pass for an edit of the catalog there."""
    if tree.root == root:
        return tree

    def moved(name: str, old: str, new: str) -> str:
        if name.startswith(f"{old}/") and new != ".":  # Nearly all, and far quicker.
            return new + name.removeprefix(old)
        return Path(os.path.normpath(Path(new, os.path.relpath(name, old)))).as_posix()

    files, json_files = (tuple(moved(name, tree.root, root) for name in each) for each in (tree.files, tree.json_files))
    return Tree(root, files, lambda name: tree.read(moved(name, root, tree.root)), json_files)
