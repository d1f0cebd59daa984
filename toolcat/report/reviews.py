"""A diff for a terminal, for programs, and as a pull request comment."""

from collections.abc import Collection

import msgspec

from toolcat.data import JsonObject
from toolcat.diff.change import Change
from toolcat.diff.review import Review, TargetCost
from toolcat.findings import Finding
from toolcat.report.inert import markdown, plain
from toolcat.report.machine import finding_json
from toolcat.report.text import paint, render_findings
from toolcat.wording import code, dollars, plural

_MOST_COMMENT_BYTES = 60_000  # GitHub takes 65,536 characters.
_MOST_TARGET_ROWS = 50


def review_json(review: Review, allowed: Collection[Change]) -> JsonObject:
    return {
        "changes": [msgspec.to_builtins(change) | {"allowed": change in allowed} for change in review.changes],
        "targets": msgspec.to_builtins(review.targets),
        "findings": list(map(finding_json, review.findings)),
        "notes": review.notes,
    }


def review_text(review: Review, allowed: Collection[Change], colour: bool) -> str:
    blocks = list(review.notes)
    for heading, lines in _sections(review, allowed):
        style = "error" if heading == "Breaking" else "bold"
        blocks.append("\n".join([paint(heading, style, colour), *(f"  - {plain(line)}" for line in lines)]))
    costs = [
        f"  - {plain(cost.name)}: {_tokens(cost)} tokens, {_dollars(cost)}; cache {_cache(cost)}"
        for cost in review.targets
    ]
    blocks.append("\n".join([paint("Tools up front, and their cost for 1,000 requests", "bold", colour), *costs]))
    if review.findings:
        blocks.append(
            "\n".join([paint("New findings", "bold", colour), *render_findings(review.findings, colour)]).rstrip()
        )
    return "\n\n".join([*blocks, _verdict(review, allowed) + "."])


def review_markdown(review: Review, allowed: Collection[Change]) -> str:
    table = ["| Target | Tool tokens up front | Cost of 1,000 requests | Prompt cache |", "|---|--:|--:|---|"]
    for cost in review.targets[:_MOST_TARGET_ROWS]:
        table.append(f"| {' | '.join(map(markdown, (code(cost.name), _tokens(cost), _dollars(cost), _cache(cost))))} |")
    blocks = [f"## Tool catalog: {_verdict(review, allowed).lower()}", *review.notes, "\n".join(table)]
    findings = [("New findings", list(map(_one_line, review.findings)))] if review.findings else []
    return _comment(blocks, [*_sections(review, allowed), *findings])


def unreadable_markdown(findings: list[Finding]) -> str:
    errors = [_one_line(finding) for finding in findings if finding.severity == "error"]
    return _comment(["## Tool catalog: it cannot be read, so it cannot be compared"], [("Errors", errors)])


def _one_line(finding: Finding) -> str:
    return f"{finding.severity} `{finding.rule}` at {code(f'{finding.file}:{finding.line}', 200)}: {finding.message}"


def _comment(blocks: list[str], sections: list[tuple[str, list[str]]]) -> str:
    room = _MOST_COMMENT_BYTES - len("".join(blocks).encode(errors="replace"))
    for index, (heading, lines) in enumerate(sections):
        # Each later section is left some room.
        items, share = list[str](), room - 3000 * (len(sections) - index - 1)
        for line in lines:
            item = f"- {markdown(line)}"
            if (size := len(item.encode(errors="replace")) + 1) > share:
                items.append(f"- And {len(lines) - len(items):,} more; `toolcat diff` lists them all.")
                break
            items.append(item)
            share, room = share - size, room - size
        blocks.append("\n".join([f"### {heading}", "", *items]))
    return "\n\n".join(blocks)


def _sections(review: Review, allowed: Collection[Change]) -> list[tuple[str, list[str]]]:
    sections = {
        "Breaking": [c.message + " (allowed)" * (c in allowed) for c in review.changes if c.breaking],
        "Worth a look": [change.message for change in review.changes if not change.breaking],
    }
    return [(heading, lines) for heading, lines in sections.items() if lines]


def _verdict(review: Review, allowed: Collection[Change]) -> str:
    breaking = sum(change.breaking for change in review.changes)
    counts = (
        [plural(breaking, "breaking change") + (f" ({len(allowed)} allowed)" if allowed else "")] if breaking else []
    )
    counts += [f"{others:,} worth a look"] if (others := len(review.changes) - breaking) else []
    counts += [plural(len(review.findings), "new finding")] if review.findings else []
    return ", ".join(counts) or "No changes"


def _tokens(cost: TargetCost) -> str:
    before, after = cost.tokens_before, cost.tokens_after
    return f"{after:,}" if before == after else f"{before:,} → {after:,} ({after - before:+,})"


def _dollars(cost: TargetCost) -> str:
    amounts = (
        "no price" if amount is None else dollars(amount) for amount in (cost.dollars_before, cost.dollars_after)
    )
    return " → ".join(dict.fromkeys(amounts))


def _cache(cost: TargetCost) -> str:
    return "invalidated" if cost.cache_invalidated else "kept"
