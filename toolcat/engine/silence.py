"""What ignore comments and the catalog's `rules` do, and what is wrong with them."""

from collections.abc import Iterator

from toolcat.catalog.model import Catalog
from toolcat.engine.reports import Comment, Report, place_of
from toolcat.findings import Severity, Violation
from toolcat.rules.ruleset import RuleSet
from toolcat.source.document import Document
from toolcat.source.ignores import read_ignores
from toolcat.util.wording import code, suggest

_WHERE_TO_LOOK = "`toolcat explain` lists the rules"


def comments_in(document: Document) -> list[Comment]:
    return [
        Comment(each.rule, bool(each.reason), each.line, place_of(each.position)) for each in read_ignores(document)
    ]


def silence(
    merged: list[list[Report]], comments: list[Comment], rules: RuleSet
) -> tuple[list[list[Report]], list[Comment]]:
    """The reports that no comment covers, and the comments that cover none."""
    by_line: dict[tuple[str, str, int], list[Comment]] = {}
    for comment in comments:
        rule = rules.get(comment.rule)
        if rule and not rule.is_mandatory and (comment.has_reason or not rule.needs_reason):
            by_line.setdefault((comment.rule, comment.place.span.file, comment.line), []).append(comment)
    if not by_line:
        return merged, comments
    kept, used = [], set[Comment]()
    for reports in merged:
        first = reports[0]
        covering = [
            comment
            for place in (*first.places, *first.stand_ins)
            for line in place.covering_lines
            for comment in by_line.get((first.rule, place.span.file, line), ())
        ]
        used.update(covering)
        if not covering:
            kept.append(reports)
    return kept, [comment for comment in comments if comment not in used]


def bad_levels(catalog: Catalog, rules: RuleSet) -> Iterator[Violation]:
    for name, level in catalog.levels.items():
        if name not in rules:
            yield Violation(f"there is no rule {code(name)}", ("rules", name), suggest(name, rules, _WHERE_TO_LOOK))
        elif rules[name].is_mandatory and level != "error":
            yield Violation(f"{code(name)} cannot be lowered", ("rules", name), "remove this line, and mend the input")


def unused(comment: Comment, level: Severity, rules: RuleSet) -> Report:
    rule, name = rules.get(comment.rule), code(comment.rule)
    if not comment.rule:
        message, help = "this comment names no rule", "write `# toolcat: ignore[rule-name] why`"
    elif not rule:
        message, help = (f"there is no rule {name}", suggest(comment.rule, rules, _WHERE_TO_LOOK))
    elif rule.is_mandatory:
        message, help = f"{name} cannot be ignored", "remove the comment"
    elif rule.needs_reason and not comment.has_reason:
        message, help = f"this comment gives no reason, which {name} needs", "say why after the `]`"
    else:
        message, help = f"there is no {name} finding here to ignore", "remove the comment"
    return Report(
        rule="unused-ignore", severity=level, message=message, help=help, places=(comment.place,), subject=comment.rule
    )
