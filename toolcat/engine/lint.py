"""Running a rule set on a catalog or a request."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled
from toolcat.engine.collect import Collector, Source, findings_of, merged
from toolcat.engine.locked import with_origin
from toolcat.engine.reports import Comment, Report
from toolcat.engine.silence import bad_levels, comments_in, silence, unused
from toolcat.facts.profiles import Profile
from toolcat.findings import RANK, Finding, InSchema, Location, Severity, Violation
from toolcat.providers.payload import Payload
from toolcat.rules import RULES
from toolcat.rules.ruleset import RuleSet
from toolcat.search.questions import Searchable
from toolcat.source.document import Document, Position
from toolcat.util.wording import code


def lint_catalog(catalog: Catalog, compiled: list[Compiled], rules: RuleSet = RULES) -> list[Finding]:
    """All findings, info included, in the order of the files."""
    return conclude(run_checks(catalog, compiled, rules), comments_of(catalog), catalog, compiled, rules)


def lint_search(catalog: Catalog, targets: list[Searchable], rules: RuleSet = RULES) -> list[Finding]:
    """The findings of the rules that `test` runs."""
    collector = Collector(catalog.levels)
    for target in targets:
        collector.run(rules.search, [target], _on_target(target.compiled))
    run = {rule.name for rule, _ in rules.search.checks}
    compiled = [target.compiled for target in targets]
    return conclude(collector.reports, comments_of(catalog), catalog, compiled, rules, run.__contains__)


def run_checks(
    catalog: Catalog, compiled: list[Compiled], rules: RuleSet = RULES, *, local_only: bool = False
) -> list[Report]:
    collector = Collector(catalog.levels, local_only=local_only)
    source = Source(catalog.locate, complete=partial(_complete, catalog))
    collector.run(rules.catalog, [catalog], source)
    collector.run(rules.tool, catalog.variants, source)
    if catalog.tools:
        for each in compiled:
            on_target = _on_target(each)
            collector.run(rules.target, [each], on_target)
            in_payload = replace(on_target, locate=partial(_in_payload, each), complete=partial(_complete_wire, each))
            collector.run(rules.payload, [each.payload], in_payload)
    for violation in bad_levels(catalog, rules):
        collector.add(RULES["unknown-name"], violation, source)
    return collector.reports


def comments_of(catalog: Catalog) -> list[Comment]:
    return [comment for document in catalog.documents for comment in comments_in(document)]


def conclude(
    reports: list[Report],
    comments: list[Comment],
    catalog: Catalog,
    compiled: list[Compiled],
    rules: RuleSet = RULES,
    was_run: Callable[[str], bool] | None = None,
) -> list[Finding]:
    """The findings, less those that comments ignore, and with one for each comment that ignores nothing."""
    kept, idle = silence(merged(reports), comments, rules)
    level = catalog.levels.get("unused-ignore", RULES["unused-ignore"].level)
    # An ignore comment may cover a skipped target or an unread part, so only a full check can call it unused.
    if level == "ignore" or not catalog.is_sound or len(compiled) < len(catalog.targets or catalog.assumed_targets):
        return findings_of(kept)
    run_by_test = {rule.name for rule, _ in rules.search.checks if not rule.is_mandatory}
    idle = [each for each in idle if (was_run(each.rule) if was_run else each.rule not in run_by_test)]
    unused_ones = merged(unused(each, level, rules) for each in idle if catalog.levels.get(each.rule) != "ignore")
    return findings_of(kept + unused_ones)


def _on_target(compiled: Compiled) -> Source:
    catalog, target = compiled.catalog, compiled.target
    return Source(catalog.locate, target.name, _title(target.name, target.profile), partial(_complete, catalog))


def lint_request(document: Document, payload: Payload | None, rules: RuleSet = RULES) -> list[Finding]:
    """`payload` is None for a document that could not be parsed, or whose API could not be told."""
    collector, source = Collector({}), request_source(document, payload)
    if error := document.error:
        violation = Violation(error.message, Position(document, error.offset), error.help)
        collector.add(RULES["invalid-syntax"], violation, source)
    elif payload:
        collector.run(rules.payload, [payload], source)
        collector.run(rules.request, [payload], source)
    else:
        help = "give a request body or a list of tools; if it is one, name its API with `--api`"
        collector.add(RULES["malformed-request"], Violation("this is in the shape of no API", (), help), source)
    return collector.findings()


def request_source(document: Document, payload: Payload | None) -> Source:
    return Source(partial(_in_request, document), title=_title(payload.profile.api, payload.profile) if payload else "")


def fails(findings: Iterable[Finding], level: Severity = "error") -> bool:
    return any(RANK[finding.severity] >= RANK[level] for finding in findings)


def _in_payload(compiled: Compiled, location: Location) -> Position:
    return compiled.catalog.locate(compiled.origin(location) if isinstance(location, tuple) else location)


def _complete(catalog: Catalog, report: Report, location: Location) -> Report:
    """Say which tool or group the report is about."""
    path = location.schema if isinstance(location, InSchema) else location
    match path.path if isinstance(path, Position) else path:
        case ("tools", str(name), *_):
            report = replace(report, tool=name, group=catalog.group_of.get(name, ""))
        case ("groups", str(name), *_):
            report = replace(report, group=name)
    return with_origin(catalog, report) if catalog.locks else report


def _complete_wire(compiled: Compiled, report: Report, location: Location) -> Report:
    return _complete(compiled.catalog, report, compiled.owner(location) if isinstance(location, tuple) else location)


def _in_request(document: Document, location: Location) -> Position:
    if isinstance(location, InSchema):
        return document.position(location.schema + location.path)
    return location if isinstance(location, Position) else document.position(location)


def _title(name: str, profile: Profile) -> str:
    details = [code(profile.model)[1:-1]] if profile.model else []
    if profile.platform != "direct":
        details.append(f"on {profile.platform}")
    elif profile.presumed_host:
        details.append(f"on {profile.presumed_host}, presumably")
    return f"{name} ({' '.join(details)})" if details else name
