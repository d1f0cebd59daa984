"""Token bills for a terminal of 80 columns, and as Markdown. One line for each comes first, then the detail."""

import math
from collections.abc import Iterator, Sequence

from toolcat.report.inert import markdown
from toolcat.report.page import Page, Row
from toolcat.tokens import LARGE_GROUP_TOKENS
from toolcat.tokens.bill import Bill, GroupLine, Saving
from toolcat.tokens.prices import Cost
from toolcat.util.wording import code, dollars, plural, series


def bills_text(bills: Sequence[Bill], top: int, colour: bool) -> str:
    page = Page(colour)
    page.add_table(*_answers(bills), has_bars=False)
    for bill in bills:
        page.add_gap()
        page.add_lines([_title(bill)], "bold")
        page.add_lines(_summary(bill))
        for headings, rows, hidden in _tables(bill, top):
            page.add_gap()
            page.add_table(headings, rows, has_bars=True)
            if hidden:
                page.add_lines([f"and {hidden:,} more; `--top` shows them"], "dim")
        for heading, lines in _lists(bill):
            page.add_list(heading, lines)
    return page.text()


def bills_markdown(bills: Sequence[Bill], top: int) -> str:
    blocks = [markdown_table(*_answers(bills))]
    for bill in bills:
        title = f"{code(bill.name)}: {bill.api}" + (f", {code(bill.model)}" if bill.model else "")
        blocks.append(f"### {markdown(title)}")
        blocks.append("\n".join(f"- {markdown(line)}" for line in _summary(bill)))
        for headings, rows, hidden in _tables(bill, top):
            blocks.append(markdown_table(headings, rows) + (f"\n\nAnd {hidden:,} more." if hidden else ""))
        for heading, items in _lists(bill):
            blocks.append(f"**{heading}**\n\n" + "\n".join(f"- {markdown(item)}" for item in items))
    return "\n\n".join(blocks)


def markdown_table(headings: list[str], rows: list[Row]) -> str:
    lines = [f"| {' | '.join(headings)} |", "|---|" + "--:|" * (len(headings) - 1)]
    for row in rows:
        cells = [markdown(cell, in_table=True) for cell in (code(row.name), *row.figures)]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _answers(bills: Sequence[Bill]) -> tuple[list[str], list[Row]]:
    """What each costs as it is configured."""
    headings = ["Name", "Tokens", "Band", plural(bills[0].requests, "request"), "Cache"]
    defers = any(bill.loading for bill in bills)
    rows = []
    for bill in bills:
        cache = "" if bill.dollars is None else bill.lifetime or "none"
        band = f"{bill.least_tokens:,}-{bill.most_tokens:,}"
        figures = [f"{bill.input_tokens:,}", band, _price(bill.dollars) or "no price", cache]
        if defers:
            figures.append(_price(bill.loading.dollars) if bill.loading else "")
        rows.append(Row(bill.name, figures))
    if defers:
        headings.append("With loading")
    return headings, rows


def _price(amount: float | None) -> str:
    return "" if amount is None else dollars(amount)


def _title(bill: Bill) -> str:
    return f"{bill.name}: {bill.api}" + (f", {bill.model}" if bill.model else "")


def _summary(bill: Bill) -> Iterator[str]:
    yield f"Tools: {bill.tool_tokens:,} tokens up front{_against_flat(bill)}"
    yield f"Of that: {series(_fixed_parts(bill))}"
    if bill.input_tokens != bill.tool_tokens:
        yield f"With messages: {bill.input_tokens:,} tokens"
    yield f"Method: {bill.method}; {_precision(bill)}"
    if bill.unconfirmed:
        yield f"Not confirmed by any recording: {series(bill.unconfirmed)}"
    if bill.uncounted:
        yield f"Not counted: {series(bill.uncounted)}"
    if cache := bill.cache:
        verdict = {"yes": "cacheable", "no": "too short to cache", "unsure": "too near the minimum to tell"}
        yield f"Prefix: {cache.prefix_tokens:,} tokens, {verdict[cache.cacheable]} (minimum {cache.minimum:,})"
    large = [f"{code(g.name)} ({g.loading_adds:,})" for g in bill.groups if g.loading_adds > LARGE_GROUP_TOKENS]
    if large:
        yield f"Warning: loading adds more than {LARGE_GROUP_TOKENS:,} tokens for {series(large)}"


def _precision(bill: Bill) -> str:
    if bill.error_percent < 100:
        return f"within {bill.error_percent:g}%"
    return f"between {bill.least_tokens:,} and {bill.most_tokens:,} tokens"


def _against_flat(bill: Bill) -> str:
    tokens, flat = bill.tool_tokens, bill.flat_tool_tokens
    if tokens == flat or not flat:
        return ""
    percent = round(100 * abs(flat - tokens) / flat)
    # Rounding must not claim a saving of 100%.
    share = f"{min(percent, 99)}% fewer" if tokens < flat else f"{percent}% more"
    return f", {share} than the flat list's {flat:,}"


def _fixed_parts(bill: Bill) -> Iterator[str]:
    yield f"{bill.overhead_tokens:,} overhead"
    yield from (f"{tokens:,} for {code(name)}" for name, tokens in bill.builtins.items())
    if bill.hint_tokens:
        yield f"{bill.hint_tokens:,} for the `system_hint`"
    if bill.escaping_tokens > 0:
        yield f"{bill.escaping_tokens:,} because non-ASCII text is billed escaped"


def _tables(bill: Bill, top: int) -> Iterator[tuple[list[str], list[Row], int]]:
    headings = ["Group", "Tools", "Up front"]
    if bill.loading:
        headings += ["Loading adds"] if bill.dollars is None else ["Loading adds", "Its cost"]
    groups = [Row(g.name, _group_figures(g)[: len(headings) - 1], g.tokens + g.loading_adds) for g in bill.groups]
    tools = [Row(t.name, [f"{t.tokens:,}", f"{t.loaded_tokens:,}"], t.loaded_tokens) for t in bill.tools]
    for own, rows in ((headings, groups), (["Tool", "Up front", "Loaded"], tools)):
        if rows:
            yield own, rows[: top or None], len(rows[top:]) if top else 0


def _group_figures(group: GroupLine) -> list[str]:
    return [f"{group.tools}", f"{group.tokens:,}", f"{group.loading_adds:,}", _price(group.loading_dollars or None)]


def _lists(bill: Bill) -> Iterator[tuple[str, list[str]]]:
    unpriced = "no price is known for this model; give the target `prices`" if bill.model else "no model is named"
    lines = [_cost(cost, bill) for cost in bill.costs] or [unpriced]
    if (loading := bill.loading) and loading.dollars is not None:
        lines.append(f"{dollars(loading.dollars)} if each also loads {code(loading.name)}, the largest")
    yield f"Input cost of {plural(bill.requests, 'request')}", lines
    if bill.savings:
        yield "What would save most, each tried alone", list(map(_saving, bill.savings))


def _cost(cost: Cost, bill: Bill) -> str:
    is_configured = (cost.lifetime, cost.setting) == (bill.lifetime, bill.cache_setting)
    note = " (as configured)" if is_configured and bill.costs[1:] else ""
    if cost.setting:
        how = f"with `cache: {cost.setting}`"
    else:
        how = f"with the {cost.lifetime} cache" if cost.lifetime else "uncached"
    if cost.break_even:
        how += f", which pays from request {cost.break_even}"
    elif cost.lifetime:
        how += ", which defers no tool"
    return f"{dollars(cost.dollars)} {how}{note}"


def _saving(saving: Saving) -> str:
    figures = [f"{saving.tokens:,} tokens a request"] if saving.tokens else []
    if saving.dollars:
        figures.append(f"{dollars(saving.dollars)} in all")
    remarks = [", ".join(figures)]
    if (loaded := saving.dollars_with_loading) is not None and not math.isclose(loaded, saving.dollars or 0):
        remarks.append(f"with loading, it {'saves' if loaded >= 0 else 'adds'} {dollars(abs(loaded))}")
    if saving.new_warnings:
        remarks.append(f"`check` would warn of {series(map(code, saving.new_warnings))}")
    return f"{saving.change} ({'; '.join(remarks)})"
