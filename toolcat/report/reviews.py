"""A diff for a terminal, for programs, and as a pull request comment."""

from collections.abc import Iterator

from msgspec import UNSET, Struct
from msgspec.structs import asdict

from toolcat.diff.change import KINDS, Change, Topic
from toolcat.diff.costs import TargetCost
from toolcat.diff.review import Gate, Review
from toolcat.findings import Finding
from toolcat.report.inert import markdown, printable
from toolcat.report.machine import finding_json
from toolcat.report.text import paint, render_findings
from toolcat.util.data import JsonObject
from toolcat.util.wording import code, dollars, literal, names, plural

_TOPICS: dict[Topic, str] = {
    "risk": "Risk",
    "tools": "Tools",
    "schemas": "Arguments and results",
    "settings": "Settings",
    "search": "Search",
    "wording": "Wording",
}
_MOST_COMMENT_BYTES = 60_000  # GitHub takes 65,536 characters.
_LEAST_SECTION_BYTES = 3000
_MOST_TARGET_ROWS, _MOST_OPEN_LINES = 50, 12
_MOST_NAMES_IN_A_LINE = 3
_MOST_FAILING_NAMES, _MOST_OTHER_NAMES = 40, 6  # How many tool names a pull request comment lists.
_LONGEST_WITNESS = 400


class _Line(Struct, frozen=True):
    text: str
    details: tuple[str, ...] = ()


class _Section(Struct, frozen=True):
    heading: str
    lines: list[_Line]
    topic: str = ""  # Within "Worth a look".
    may_collapse: bool = False


def review_json(review: Review, gate: Gate) -> JsonObject:
    return {
        "changes": [_change_json(change, gate) for change in review.changes],
        "targets": [asdict(cost) | {"cache_invalidated": cost.cache_invalidated} for cost in review.targets],
        "findings": list(map(finding_json, review.findings)),
        "notes": review.notes,
    }


def _change_json(change: Change, gate: Gate) -> JsonObject:
    keys = ("tool", "target", "kind", "breaking", "proved", "message", "before", "after", "renamed_to")
    fields = {key: getattr(change, key) for key in keys} | {"allowed": change in gate.allowed}
    return fields if change.witness is UNSET else fields | {"witness": change.witness}


def review_text(review: Review, gate: Gate, colour: bool) -> str:
    blocks = list(review.notes)
    for section in _sections(review, gate, is_brief=False):
        title = f"{section.heading}: {section.topic.lower()}" if section.topic else section.heading
        lines = [paint(title, "bold" if section.topic else "error", colour)]
        for line in section.lines:
            lines += [f"  - {printable(line.text)}", *(f"    {printable(detail)}" for detail in line.details)]
        blocks.append("\n".join(lines))
    costs = [paint("Tools up front, and their cost for 1,000 requests", "bold", colour)]
    for cost in review.targets:
        costs.append(printable(f"  - {cost.name}: {_tokens(cost)} tokens, {_dollars(cost)}; cache {_cache(cost)}"))
        if _loaded(cost):
            costs.append(f"    deferred tools that changed, when loaded: {_loaded(cost)} tokens")
    blocks.append("\n".join(costs))
    if review.findings:
        blocks.append(
            "\n".join([paint("New findings", "bold", colour), *render_findings(review.findings, colour)]).rstrip()
        )
    return "\n\n".join([*blocks, _verdict(review, gate) + "."])


def review_markdown(review: Review, gate: Gate) -> str:
    blocks = [f"## Tool catalog: {_verdict(review, gate).lower()}", *review.notes, _table(review.targets)]
    sections = list(_sections(review, gate, is_brief=True))
    if review.findings:
        sections.append(_Section("New findings", list(map(_one_line, review.findings)), may_collapse=True))
    return _comment(blocks, sections)


def unreadable_markdown(findings: list[Finding]) -> str:
    errors = [_one_line(finding) for finding in findings if finding.severity == "error"]
    return _comment(["## Tool catalog: it cannot be read, so it cannot be compared"], [_Section("Errors", errors)])


def _one_line(finding: Finding) -> _Line:
    location = code(f"{finding.file}:{finding.line}", 200)
    return _Line(f"{finding.severity} `{finding.rule}` at {location}: {finding.message}")


def _table(costs: list[TargetCost]) -> str:
    rows = [
        "| Target | Tool tokens up front | Changed tools, when loaded | Cost of 1,000 requests | Prompt cache |",
        "|---|--:|--:|--:|---|",
    ]
    for cost in costs[:_MOST_TARGET_ROWS]:
        cells = (code(cost.name), _tokens(cost), _loaded(cost), _dollars(cost), _cache(cost))
        rows.append(f"| {' | '.join(markdown(cell, in_table=True) for cell in cells)} |")
    return "\n".join(rows)


def _comment(blocks: list[str], sections: list[_Section]) -> str:
    room = _MOST_COMMENT_BYTES - _size("".join(blocks))
    for index, section in enumerate(sections):
        items = _items(section.lines, room - _LEAST_SECTION_BYTES * (len(sections) - index - 1))
        room -= _size(items)
        if index == 0 or sections[index - 1].heading != section.heading:
            blocks.append(f"### {section.heading}")
        title = f"<b>{section.topic or 'All'}</b> ({len(section.lines):,})"
        if section.may_collapse and len(section.lines) > _MOST_OPEN_LINES:
            blocks.append(f"<details><summary>{title}</summary>\n\n{items}\n\n</details>")
        else:
            blocks += [f"**{section.topic}**", items] if section.topic else [items]
    return "\n\n".join(blocks)


def _items(lines: list[_Line], room: int) -> str:
    items: list[str] = []
    for line in lines:
        item = "- " + "\n  - ".join(map(markdown, (line.text, *line.details)))
        room -= _size(item) + 1
        if room < 0:
            items.append(f"- And {len(lines) - len(items):,} more; `toolcat diff` lists them all.")
            break
        items.append(item)
    return "\n".join(items)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _sections(review: Review, gate: Gate, *, is_brief: bool) -> Iterator[_Section]:
    if breaking := [change for change in review.changes if change.breaking]:
        yield _Section("Breaking", _folded(breaking, gate, is_brief))
    if named := [change for change in review.changes if change in gate.failing and not change.breaking]:
        yield _Section("Failing by `--fail-on`", _folded(named, gate, is_brief))
    for topic, title in _TOPICS.items():
        if changes := [
            change for change in review.changes if change not in gate.failing and KINDS[change.kind] == topic
        ]:
            yield _Section("Worth a look", _folded(changes, gate, is_brief), title, may_collapse=topic != "risk")


def _folded(changes: list[Change], gate: Gate, is_brief: bool) -> list[_Line]:
    """The same change to several tools is one line. Those that are not allowed come first."""
    repeats: dict[tuple[bool, bool, str], list[Change]] = {}
    for change in sorted(changes, key=lambda change: change in gate.allowed):
        repeats.setdefault((change in gate.allowed, change.tool is None, change.statement), []).append(change)
    lines = []
    for (is_allowed, _, statement), same in repeats.items():
        tools = [change.tool for change in same if change.tool]
        text, details = f"{names(tools)}: {statement}" if tools else statement, list(_proof(same))
        if len(tools) > _MOST_NAMES_IN_A_LINE:  # The statement would be lost behind the names.
            is_serious = same[0] in gate.failing or KINDS[same[0].kind] == "risk"
            limit = _MOST_FAILING_NAMES if is_serious else _MOST_OTHER_NAMES
            text = f"{len(tools):,} tools: {statement}"
            details.insert(0, names(tools, limit=limit if is_brief else len(tools)))
        lines.append(_Line(f"{text} (allowed)" if is_allowed else text, tuple(details)))
    return lines


def _proof(same: list[Change]) -> Iterator[str]:
    change = next((change for change in same if change.witness is not UNSET), None)
    if change is None:
        return
    where = f" in {code(change.tool)}" if len(same) > 1 else ""
    yield f"{change.witness_is}{where}: {code(literal(change.witness), _LONGEST_WITNESS)}"


def _verdict(review: Review, gate: Gate) -> str:
    breaking = sum(change.breaking for change in review.changes)
    named, others = len(gate.failing) - breaking, len(review.changes) - len(gate.failing)
    counts = [plural(breaking, "breaking change")] if breaking else []
    if named:
        counts.append(f"{named:,} failing by `--fail-on`")
    if gate.allowed:
        counts[-1] += f" ({len(gate.allowed):,} allowed)"
    if others:
        counts.append(f"{others:,} worth a look")
    if review.findings:
        counts.append(plural(len(review.findings), "new finding"))
    if not counts and any(cost.cache_invalidated for cost in review.targets):
        return "The meaning is the same, but a prompt cache is invalidated"
    return ", ".join(counts) or "No changes"


def _moved(before: int, after: int) -> str:
    return f"{after:,}" if before == after else f"{before:,} → {after:,} ({after - before:+,})"


def _tokens(cost: TargetCost) -> str:
    return _moved(cost.tokens_before, cost.tokens_after)


def _loaded(cost: TargetCost) -> str:
    return _moved(cost.loaded_before, cost.loaded_after) if cost.loaded_before or cost.loaded_after else ""


def _dollars(cost: TargetCost) -> str:
    amounts = (
        "no price" if amount is None else dollars(amount) for amount in (cost.dollars_before, cost.dollars_after)
    )
    return " → ".join(dict.fromkeys(amounts))


def _cache(cost: TargetCost) -> str:
    return f"{cost.cache}: {cost.cache_reason}"
