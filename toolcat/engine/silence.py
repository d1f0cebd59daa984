"""What ignore comments and the catalog's `rules` do, and what is wrong with them."""

from collections.abc import Callable, Iterator

from toolcat.catalog.model import Catalog
from toolcat.engine.collect import Collector, Report
from toolcat.findings import Violation
from toolcat.rules.ruleset import RuleSet
from toolcat.source.document import Position
from toolcat.source.ignores import Ignore, covering_lines
from toolcat.util.wording import code, suggest

_WHERE_TO_LOOK = "`toolcat explain` lists the rules"


def silence(
    collector: Collector, ignores: list[Ignore], rules: RuleSet, stand_ins: Callable[[Report], list[Position]]
) -> list[Ignore]:
    """Drop the violations that comments cover, and return the comments that cover none."""
    by_line: dict[tuple[str, str, int], list[Ignore]] = {}
    for ignore in ignores:
        rule = rules.get(ignore.rule)
        if rule and not rule.is_mandatory and (ignore.reason or not rule.needs_reason):
            by_line.setdefault((ignore.rule, ignore.position.document.name, ignore.line), []).append(ignore)
    ignored_rules, used = {rule for rule, _, _ in by_line}, set[Ignore]()
    for key, (first, *_) in list(collector.reports.items()):
        if first.rule.name not in ignored_rules:
            continue
        others = stand_ins(first)
        covering = [
            ignore
            for position in (*first.positions, *others)
            for line in covering_lines(position, with_children=position in (first.positions[0], *others))
            for ignore in by_line.get((first.rule.name, position.document.name, line), ())
        ]
        if covering:
            used.update(covering)
            del collector.reports[key]
    return [ignore for ignore in ignores if ignore not in used]


def bad_levels(catalog: Catalog, rules: RuleSet) -> Iterator[Violation]:
    for name, level in catalog.levels.items():
        if name not in rules:
            yield Violation(f"there is no rule {code(name)}", ("rules", name), suggest(name, rules, _WHERE_TO_LOOK))
        elif rules[name].is_mandatory and level != "error":
            yield Violation(f"{code(name)} cannot be lowered", ("rules", name), "remove this line, and mend the input")


def unused(ignore: Ignore, rules: RuleSet) -> Violation:
    rule, name = rules.get(ignore.rule), code(ignore.rule)
    if not ignore.rule:
        message, help = "this comment names no rule", "write `# toolcat: ignore[rule-name] why`"
    elif not rule:
        message, help = (f"there is no rule {name}", suggest(ignore.rule, rules, _WHERE_TO_LOOK))
    elif rule.is_mandatory:
        message, help = f"{name} cannot be ignored", "remove the comment"
    elif rule.needs_reason and not ignore.reason:
        message, help = f"this comment gives no reason, which {name} needs", "say why after the `]`"
    else:
        message, help = f"there is no {name} finding here to ignore", "remove the comment"
    return Violation(message, ignore.position, help, subject=ignore.rule)
