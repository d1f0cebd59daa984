"""Two catalogs compared: the changes, their cost on each target, and the findings that are new."""

from collections.abc import Collection

from msgspec import Struct

from toolcat.catalog.base import unread_parts
from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled, compile_targets
from toolcat.diff.change import Change, in_order
from toolcat.diff.costs import Request, TargetCost, target_cost
from toolcat.diff.questions import question_changes, search_changes
from toolcat.diff.settings import gate_changes, group_changes, target_changes
from toolcat.diff.sources import source_changes
from toolcat.diff.tools import tool_changes
from toolcat.engine.check import Checked
from toolcat.engine.since import findings_since
from toolcat.findings import Finding

NEW_FINDINGS = "new-findings"


class Review(Struct, frozen=True):
    changes: list[Change]  # Breaking ones first.
    targets: list[TargetCost]
    findings: list[Finding]
    notes: list[str]


class Gate(Struct, frozen=True):
    """What a review's changes come to under one command line."""

    failing: set[Change]  # Those that break or that `--fail-on` names, whether or not they are allowed.
    allowed: set[Change]
    fails_on_findings: bool

    @property
    def blocking(self) -> set[Change]:
        return self.failing - self.allowed

    @property
    def passes(self) -> bool:
        return not self.blocking and not self.fails_on_findings


def review(base: Catalog, head: Checked) -> Review:
    before = {each.target.name: each for each in compile_targets(base)} if base.tools else {}
    after = {each.target.name: each for each in head.compiled}
    on_targets = list(target_changes(before, after))
    moved = {change.tool for change in on_targets if change.kind == "namespace-changed"}
    validated = {name for each in before.values() if each.target.profile.is_listing for name in each.planned}
    changes = [
        *tool_changes(base, head.catalog, validated),
        *on_targets,
        *group_changes(base, head.catalog, moved),
        *search_changes(before, after),
        *question_changes(base, head.catalog),
        *source_changes(base, head.catalog),
        *gate_changes(base, head.catalog),
    ]
    names = sorted(before.keys() | after.keys())
    costs = [target_cost(name, _request(before.get(name)), _request(after.get(name))) for name in names]
    visible = [finding for finding in head.findings if finding.severity != "info"]
    findings = findings_since(visible, base, list(before.values()), head.snapshot)
    return Review(in_order(changes), costs, findings, _notes(base))


def gate(review: Review, fail_on: Collection[str], allow: Collection[str], *, allow_all: bool) -> Gate:
    """A renamed tool is allowed under either name."""
    names = set(allow)
    for change in review.changes:
        if change.tool and change.renamed_to and not names.isdisjoint((change.tool, change.renamed_to)):
            names |= {change.tool, change.renamed_to}
    failing = {change for change in review.changes if change.breaking or change.kind in fail_on}
    allowed = {change for change in failing if allow_all or change.tool in names or change.target in names}
    return Gate(failing, allowed, NEW_FINDINGS in fail_on and bool(review.findings))


def _request(compiled: Compiled | None) -> Request | None:
    return Request(compiled.payload, compiled.target.system_prompt, compiled.target.prices) if compiled else None


def _notes(base: Catalog) -> list[str]:
    if unread_parts(base):
        return ["Part of the base could not be read, so changes to that part may be missed or misreported."]
    return [] if base.documents else ["The base has no catalog, so everything is new."]
