"""Token bills for a terminal of 80 columns, and as Markdown."""

import io
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from toolcat.report.inert import markdown, plain
from toolcat.tokens.bill import Bill, Saving
from toolcat.tokens.prices import Cost
from toolcat.wording import code, dollars, plural, series

_WIDTH, _BAR = 80, 16

Row = tuple[str, list[str], int]  # A name, its figures, and its size for the bar.


def bills_text(bills: Sequence[Bill], top: int, colour: bool) -> str:
    output = io.StringIO()
    console = Console(file=output, width=_WIDTH, force_terminal=colour, color_system="standard" if colour else None)
    for bill in bills:
        console.print(Text(plain(_title(bill)), "bold"))
        for line in _summary(bill):
            console.print(Text(plain(line)))
        for headings, rows, hidden in _tables(bill, top):
            console.print("", _table(headings, rows))
            if hidden:
                console.print(Text(f"and {hidden:,} more; `--top` shows them", "dim"))
        for heading, lines in _lists(bill):
            grid = Table.grid(padding=(0, 1))
            for line in lines:
                grid.add_row(" -", Text(plain(line), overflow="fold"))
            console.print("", Text(heading, "bold"), grid, sep="\n")
        console.print()
    return "\n".join(line.rstrip() for line in output.getvalue().split("\n")).rstrip()


def _table(headings: list[str], rows: list[Row]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(
        headings[0], no_wrap=True, max_width=_WIDTH - _BAR - 2 - sum(max(len(h), 7) + 2 for h in headings[1:])
    )
    for heading in headings[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("", no_wrap=True)
    largest = max(1, *(size for _, _, size in rows))
    for name, figures, size in rows:
        table.add_row(Text(plain(name)), *figures, Text("█" * round(_BAR * size / largest) or "▏", "cyan"))
    return table


def bills_markdown(bills: Sequence[Bill], top: int) -> str:
    blocks = []
    for bill in bills:
        blocks.append(markdown(f"{code(bill.name)}: {bill.api}" + (f", {code(bill.model)}" if bill.model else "")))
        blocks[-1] = f"### {blocks[-1]}"
        blocks.append("\n".join(f"- {markdown(line)}" for line in _summary(bill)))
        for headings, rows, hidden in _tables(bill, top):
            lines = [f"| {' | '.join(headings)} |", "|---|" + "--:|" * (len(headings) - 1)]
            lines += [f"| {markdown(code(name))} | {' | '.join(figures)} |" for name, figures, _ in rows]
            blocks.append("\n".join(lines) + (f"\n\nAnd {hidden:,} more." if hidden else ""))
        for heading, items in _lists(bill):
            blocks.append(f"**{heading}**\n\n" + "\n".join(f"- {markdown(item)}" for item in items))
    return "\n\n".join(blocks)


def _title(bill: Bill) -> str:
    return f"{bill.name}: {bill.api}" + (f", {bill.model}" if bill.model else "")


def _summary(bill: Bill) -> Iterator[str]:
    line = f"Tools: {bill.tool_tokens:,} tokens up front"
    if (difference := bill.flat_tool_tokens - bill.tool_tokens) and bill.flat_tool_tokens:
        share = abs(difference) / bill.flat_tool_tokens
        line += f", {share:.0%} {'fewer' if difference > 0 else 'more'} than the flat list's {bill.flat_tool_tokens:,}"
    yield line
    fixed = [f"{bill.overhead_tokens:,} overhead", *(f"{n:,} for {code(name)}" for name, n in bill.builtins.items())]
    yield f"Of that: {series(fixed)}"
    if bill.input_tokens != bill.tool_tokens:
        yield f"With messages: {bill.input_tokens:,} tokens"
    yield f"Method: {bill.method}; within {bill.error_percent:g}%"
    if bill.unconfirmed:
        yield f"Not confirmed by any recording: {series(bill.unconfirmed)}"
    if bill.uncounted:
        yield f"Not counted: {series(bill.uncounted)}"
    if cache := bill.cache:
        verdict = {"yes": "cacheable", "no": "too short to cache", "unsure": "too near the minimum to tell"}
        yield f"Prefix: {cache.prefix_tokens:,} tokens, {verdict[cache.cacheable]} (minimum {cache.minimum:,})"


def _tables(bill: Bill, top: int) -> Iterator[tuple[list[str], list[Row], int]]:
    groups = [
        (g.name, [f"{g.tools}", f"{g.tokens:,}", f"{g.loading_adds:,}"], g.tokens + g.loading_adds) for g in bill.groups
    ]
    tools = [(t.name, [f"{t.tokens:,}", f"{t.loaded_tokens:,}"], t.loaded_tokens) for t in bill.tools]
    for headings, rows in (
        (["Group", "Tools", "Up front", "Loading adds"], groups),
        (["Tool", "Up front", "Loaded"], tools),
    ):
        if rows:
            yield headings, rows[: top or None], len(rows[top:]) if top else 0


def _lists(bill: Bill) -> Iterator[tuple[str, list[str]]]:
    unpriced = ["no price is known for this model; give the target `prices`"]
    yield f"Input cost of {plural(bill.requests, 'request')}", list(map(_cost, bill.costs)) or unpriced
    if bill.savings:
        yield "What would save most", list(map(_saving, bill.savings))


def _cost(cost: Cost) -> str:
    if cost.lifetime is None:
        return f"{dollars(cost.dollars)} uncached"
    return f"{dollars(cost.dollars)} with the {cost.lifetime} cache, which pays from request {cost.break_even}"


def _saving(saving: Saving) -> str:
    figures = [f"{saving.tokens:,} tokens a request"] if saving.tokens else []
    figures += [f"{dollars(saving.dollars)} in all"] if saving.dollars else []
    return f"{saving.change} ({', '.join(figures)})"
