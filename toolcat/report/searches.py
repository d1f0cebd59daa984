"""What `test` and `search` print."""

from collections import Counter

from toolcat.findings import Finding
from toolcat.report.inert import printable
from toolcat.report.machine import finding_json
from toolcat.report.text import cell_width
from toolcat.search.questions import Outcome, Searchable, overall
from toolcat.search.ranking import Index
from toolcat.util.data import JsonObject
from toolcat.util.wording import plural

STAND_IN = "This is a search by words, which stands in for a model's; `toolcat test --live` asks the model."


def question_rows(targets: list[Searchable]) -> list[JsonObject]:
    """One for each question, with its worst ranks among the targets."""
    by_question: dict[tuple[str, str, int], dict[str, Outcome]] = {}
    for target in targets:
        for outcome in target.outcomes:
            key = outcome.tool.name, outcome.question.text, outcome.question.within
            by_question.setdefault(key, {})[target.compiled.target.name] = outcome
    rows = []
    for (tool, text, within), outcomes in by_question.items():
        each = {name: _ranks(outcome) for name, outcome in outcomes.items()}
        rows.append(
            {
                "text": text,
                "tool": tool,
                "within": within,
                "rank": _worst([ranks["rank"] for ranks in each.values()]),
                "group_rank": _worst([ranks["group_rank"] for ranks in each.values()]),
                "passed": overall(outcome.passed for outcome in outcomes.values()),
                "group_judged": not any(map(_has_unjudged_group, outcomes.values())),
                "targets": each,
            }
        )
    return rows


def questions_json(rows: list[JsonObject], findings: list[Finding]) -> JsonObject:
    return {"questions": rows, "findings": list(map(finding_json, findings))}


def questions_summary(rows: list[JsonObject], warnings: int, tools: int) -> list[str]:
    verdicts = Counter(row["passed"] for row in rows)
    counts = [f"{verdicts[False]:,} failed"] if verdicts[False] else []
    counts.append(f"{verdicts[True]:,} passed")
    if verdicts[None]:
        counts.append(f"{verdicts[None]:,} not judged")
    covered = len({row["tool"] for row in rows})
    line = f"{plural(len(rows), 'question')} for {covered:,} of {plural(tools, 'tool')}: {', '.join(counts)}."
    lines = [f"{line} {plural(warnings, 'warning')}." if warnings else line]
    if verdicts[None]:
        lines.append("A question in another script than its tool's description is not judged.")
    if unjudged := sum(row["passed"] is not None and not row["group_judged"] for row in rows):
        lines.append(
            f"For {plural(unjudged, 'question')} the group is not judged, as it is described in another script."
        )
    return [*lines, STAND_IN]


def hit_rows(index: Index, text: str, count: int) -> list[JsonObject]:
    return [
        {
            "name": hit.name,
            "rank": hit.rank,
            "score": round(hit.score, 3),
            "words": index.matching_words(text, hit.name),
        }
        for hit in index.ranking(text).best(count)
    ]


def hits_table(heading: str, rows: list[JsonObject]) -> list[str]:
    if not rows:
        return [f"No {heading.lower()} has any of these words."]
    cells = [[str(row["rank"]), f"{row['score']:.1f}", row["name"], ", ".join(row["words"])] for row in rows]
    return aligned([["Rank", "Score", heading, "Matching words"], *cells], right=(0, 1))


def aligned(rows: list[list[str]], right: tuple[int, ...]) -> list[str]:
    """A table for a terminal. `right` holds the columns of numbers."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        pads = [" " * (width - cell_width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (pads[index] + cell if index in right else cell + pads[index] for index, cell in enumerate(row))
        lines.append(printable("  ".join(cells).rstrip()))
    return lines


def _ranks(outcome: Outcome) -> JsonObject:
    return {"rank": outcome.tool.rank, "group_rank": outcome.group and outcome.group.rank, "passed": outcome.passed}


def _has_unjudged_group(outcome: Outcome) -> bool:
    return outcome.needs_group and outcome.group is not None and not outcome.group.is_judged


def _worst(ranks: list[int | None]) -> int | None:
    return None if None in ranks else max(filter(None, ranks))
