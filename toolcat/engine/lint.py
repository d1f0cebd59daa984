"""Running a rule set on a catalog or a request."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled
from toolcat.engine.collect import Collector, Source
from toolcat.engine.locked import stand_ins, with_origin
from toolcat.engine.silence import bad_levels, silence, unused
from toolcat.facts.profiles import Profile
from toolcat.findings import RANK, Finding, InSchema, Location, Severity, Violation
from toolcat.providers.payload import Payload
from toolcat.rules import RULES
from toolcat.rules.ruleset import RuleSet
from toolcat.search.questions import Searchable
from toolcat.source.document import Document, Position
from toolcat.source.ignores import read_ignores
from toolcat.util.wording import code


def lint_catalog(catalog: Catalog, compiled: list[Compiled], rules: RuleSet = RULES) -> list[Finding]:
    """All findings, info included, in the order of the files."""
    collector, source = Collector(catalog.levels), Source(catalog.locate, tool_at=_tool_in_catalog)
    collector.run(rules.catalog, [catalog], source)
    collector.run(rules.tool, catalog.variants, source)
    if catalog.tools:
        for each in compiled:
            on_target = _on_target(each)
            collector.run(rules.target, [each], on_target)
            in_payload = replace(
                on_target, locate=partial(_in_payload, each), tool_at=partial(_tool_in_payload, each.payload)
            )
            collector.run(rules.payload, [each.payload], in_payload)
    for violation in bad_levels(catalog, rules):
        collector.add(RULES["unknown-name"], violation, source)
    not_run = {rule.name for rule, _ in rules.search.checks if not rule.is_mandatory}
    return _findings(collector, catalog, len(compiled), rules, lambda name: name not in not_run)


def lint_search(catalog: Catalog, targets: list[Searchable], rules: RuleSet = RULES) -> list[Finding]:
    """The findings of the rules that `test` runs."""
    collector = Collector(catalog.levels)
    for target in targets:
        collector.run(rules.search, [target], _on_target(target.compiled))
    run = {rule.name for rule, _ in rules.search.checks}
    return _findings(collector, catalog, len(targets), rules, run.__contains__)


def _findings(
    collector: Collector, catalog: Catalog, targets: int, rules: RuleSet, was_run: Callable[[str], bool]
) -> list[Finding]:
    """Less those that comments ignore, and with one for each comment that ignores nothing."""
    ignores = [ignore for document in catalog.documents for ignore in read_ignores(document)]
    idle = silence(collector, ignores, rules, partial(stand_ins, catalog))
    # An ignore comment may cover a skipped target or an unread part, so only a full check can call it unused.
    if catalog.is_sound and targets >= len(catalog.targets or catalog.assumed_targets):
        for ignore in idle:
            if was_run(ignore.rule) and catalog.levels.get(ignore.rule) != "ignore":
                collector.add(RULES["unused-ignore"], unused(ignore, rules), Source(catalog.locate))
    return [with_origin(catalog, finding) for finding in collector.findings()]


def _on_target(compiled: Compiled) -> Source:
    target = compiled.target
    return Source(compiled.catalog.locate, target.name, _title(target.name, target.profile), _tool_in_catalog)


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


def _tool_in_catalog(location: Location) -> str | None:
    match location.schema if isinstance(location, InSchema) else location:
        case ("tools", str(name), *_):
            return name
    return None


def _tool_in_payload(payload: Payload, location: Location) -> str | None:
    if not isinstance(location, tuple):
        return _tool_in_catalog(location)
    return next((each.name for each in payload.functions if location[: len(each.path)] == each.path), None)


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
