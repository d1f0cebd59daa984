"""Running the rules, and turning their faults into findings: merged, levelled, silenced and placed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

import toolcat.rules  # noqa: F401
from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled
from toolcat.facts.profiles import Profile
from toolcat.findings import RANK, Finding, Location, Severity, Violation
from toolcat.providers.payload import Payload
from toolcat.rules.ruleset import CHECKS, RULES, Rule, Scope
from toolcat.source.document import Document, Position
from toolcat.source.ignores import Ignore, covering_lines, read_ignores
from toolcat.util.data import KeyPath, as_text, compact, dig
from toolcat.util.wording import code, suggest

_NAME_PATHS = (("name",), ("function", "name"), ("toolSpec", "name"), ("server_label",), ("tool",), ("type",))


class _Sighting(Struct, frozen=True):
    """A fault, as one target has it."""

    rule: Rule
    violation: Violation
    severity: Severity
    positions: list[Position]
    target: str
    who: str


def _finding(sightings: list[_Sighting]) -> Finding:
    """The gravest sighting speaks for all."""
    first = max(sightings, key=lambda sighting: RANK[sighting.severity])
    violation, path = first.violation, first.positions[0].path
    labels = [violation.label, *(label for _, label in violation.related)]
    spans = [
        position.document.span(position.offset, label) for position, label in zip(first.positions, labels, strict=True)
    ]
    affected = [each for each in sightings if each.severity == first.severity or each.violation.because]
    return Finding(
        rule=first.rule.name,
        severity=first.severity,
        message=violation.message,
        help=violation.help,
        spans=tuple(replace(span, text="") if violation.is_secret else span for span in spans),
        targets=tuple({each.target: None for each in affected if each.target}),
        notes=tuple({f"{each.who} {each.violation.because}": None for each in affected if each.violation.because}),
        path=path,
        subject=(*_named_steps(first.positions[0]), violation.subject),
        fix=violation.fix if isinstance(violation.location, Position) or path == violation.location else (),
    )


def _named_steps(position: Position) -> Iterator[str]:
    """The key path, with a list's item named by its value or its name, since its index changes with its neighbours."""
    value = position.document.data
    for step in position.path:
        value = dig(value, step)
        if isinstance(step, str):
            yield step
        elif type(value) is dict:
            names = (dig(value, *path) for path in _NAME_PATHS)
            yield next(filter(as_text, names), "")
        else:
            yield compact(value)


class _Collector:
    def __init__(self, locate: Callable[[KeyPath], Position], levels: Mapping[str, Any]) -> None:
        self._locate, self._levels = locate, levels
        self.sightings: dict[tuple[str, str, int, str], list[_Sighting]] = {}

    def run(
        self,
        scope: Scope,
        subject: object,
        *,
        origin: Callable[[KeyPath], KeyPath] | None = None,
        target: str = "",
        who: str = "",
    ) -> None:
        for rule, check in CHECKS[scope]:
            if rule.is_mandatory or self._levels.get(rule.name) != "ignore":
                for violation in check(subject):
                    self.add(rule, violation, origin, target, who)

    def add(
        self,
        rule: Rule,
        violation: Violation,
        origin: Callable[[KeyPath], KeyPath] | None = None,
        target: str = "",
        who: str = "",
    ) -> None:
        def position_of(location: Location) -> Position:
            return (
                location if isinstance(location, Position) else self._locate(origin(location) if origin else location)
            )

        severity = (None if rule.is_mandatory else self._levels.get(rule.name)) or violation.severity or rule.level
        positions = [position_of(violation.location), *(position_of(location) for location, _ in violation.related)]
        key = rule.name, positions[0].document.name, positions[0].offset, violation.subject or violation.message
        self.sightings.setdefault(key, []).append(_Sighting(rule, violation, severity, positions, target, who))

    def findings(self) -> list[Finding]:
        findings = map(_finding, self.sightings.values())
        return sorted(findings, key=lambda finding: (finding.file, finding.line, finding.column, finding.rule))


def lint_catalog(catalog: Catalog, compiled: list[Compiled]) -> list[Finding]:
    """All findings, info included, in the order of the files."""
    collector = _Collector(catalog.position, catalog.levels)
    collector.run("catalog", catalog)
    for each in compiled if catalog.tools else ():
        name, who = each.target.name, _describe(each.target.name, each.target.profile)
        collector.run("target", each, target=name, who=who)
        collector.run("payload", each.payload, origin=each.origin, target=name, who=who)

    ignores = [ignore for document in catalog.documents for ignore in read_ignores(document)]
    unused = _silence(collector, ignores)
    # With a target left out or part of the catalog unread, a comment may be needed and not seem so.
    saw_all = len(compiled) >= len(catalog.targets or catalog.assumed_targets) and catalog.is_sound
    if saw_all and catalog.levels.get("unused-ignore") != "ignore":
        for ignore in unused:
            if catalog.levels.get(ignore.rule) != "ignore":
                collector.add(RULES["unused-ignore"], _unused(ignore))
    return collector.findings()


def lint_request(document: Document, payload: Payload | None) -> list[Finding]:
    """`payload` is None for a document that could not be parsed."""
    collector = _Collector(document.position, {})
    if error := document.error:
        collector.add(RULES["invalid-syntax"], Violation(error.message, Position(document, error.offset), error.help))
    elif payload:
        for scope in ("payload", "request"):
            collector.run(scope, payload, who=_describe(payload.profile.api, payload.profile))
    return collector.findings()


def fails(findings: Iterable[Finding], level: Severity = "error") -> bool:
    return any(RANK[finding.severity] >= RANK[level] for finding in findings)


def _describe(name: str, profile: Profile) -> str:
    details = [code(profile.model)[1:-1]] if profile.model else []
    details += [f"on {profile.platform}"] if profile.platform != "direct" else []
    return f"{name} ({' '.join(details)})" if details else name


def _silence(collector: _Collector, ignores: list[Ignore]) -> list[Ignore]:
    """Drop the faults that comments cover, and return the comments that cover none."""
    by_place: dict[tuple[str, str, int], list[Ignore]] = {}
    for ignore in ignores:
        rule = RULES.get(ignore.rule)
        if rule and not rule.is_mandatory and (ignore.reason or not rule.needs_reason):
            by_place.setdefault((ignore.rule, ignore.position.document.name, ignore.line), []).append(ignore)
    rules, used = {rule for rule, _, _ in by_place}, set()
    for key, (first, *_) in list(collector.sightings.items()):
        for position in first.positions if first.rule.name in rules else ():
            for line in covering_lines(position, with_children=position is first.positions[0]):
                for ignore in by_place.get((first.rule.name, position.document.name, line), ()):
                    used.add(ignore)
                    collector.sightings.pop(key, None)
    return [ignore for ignore in ignores if ignore not in used]


def _unused(ignore: Ignore) -> Violation:
    rule, name = RULES.get(ignore.rule), code(ignore.rule)
    if not ignore.rule:
        message, help = "this comment names no rule", "write `# toolcat: ignore[rule-name] why`"
    elif not rule:
        message, help = (f"there is no rule {name}", suggest(ignore.rule, RULES, "`toolcat explain` lists the rules"))
    elif rule.is_mandatory:
        message, help = f"{name} cannot be ignored", "remove the comment"
    elif rule.needs_reason and not ignore.reason:
        message, help = f"this comment gives no reason, which {name} needs", "say why after the `]`"
    else:
        message, help = f"there is no {name} finding here to ignore", "remove the comment"
    return Violation(message, ignore.position, help, subject=ignore.rule)
