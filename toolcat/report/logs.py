"""A log's bill, as text, Markdown and JSON."""

from collections.abc import Iterator, Sequence

import msgspec

from toolcat.logs.bill import LogBill, ModelTotal, PricedLog
from toolcat.logs.breaks import cost_of
from toolcat.report.bills import markdown_table
from toolcat.report.inert import markdown
from toolcat.report.page import Page, Row
from toolcat.report.text import render_findings
from toolcat.util.data import JsonObject
from toolcat.util.wording import code, dollars, plural, series

_HEADINGS = ["Model", "Requests", "Tokens", "Tools", "From cache", "Cost"]


def logs_json(logs: Sequence[PricedLog]) -> JsonObject:
    from toolcat.report.machine import finding_json

    findings = [finding_json(finding) for log in logs for finding in log.unread]
    return {"logs": msgspec.to_builtins([log.bill for log in logs]), "findings": findings}


def log_text(log: PricedLog, top: int, colour: bool) -> str:
    page = Page(colour)
    page.add_lines([f"{log.bill.name}: {plural(log.bill.requests, 'request')}"], "bold")
    if log.bill.models:
        page.add_table(_HEADINGS, list(map(_row, log.bill.models)), has_bars=False)
        page.add_gap()
    page.add_lines(_summary(log))
    for heading, lines in _lists(log.bill, top):
        page.add_list(heading, lines)
    return "\n".join([*render_findings(log.unread, colour), page.text()])


def log_markdown(log: PricedLog, top: int) -> str:
    blocks = [f"### {markdown(code(log.bill.name))}: {plural(log.bill.requests, 'request')}"]
    if log.bill.models:
        blocks.append(markdown_table(_HEADINGS, list(map(_row, log.bill.models))))
    unread = [f"Line {each.line}: {'; '.join([each.message, *each.notes])}" for each in log.unread]
    blocks.append("\n".join(f"- {markdown(line)}" for line in (*_summary(log), *unread)))
    for heading, lines in _lists(log.bill, top):
        blocks.append(f"**{heading}**\n\n" + "\n".join(f"- {markdown(line)}" for line in lines))
    return "\n\n".join(blocks)


def _row(total: ModelTotal) -> Row:
    shares = [_share(part, total.input_tokens) for part in (total.tool_tokens, total.cache_read_tokens)]
    cost = "no price" if total.dollars is None else dollars(total.dollars)
    return Row(total.model or total.api, [f"{total.requests:,}", f"{total.input_tokens:,}", *shares, cost])


def _share(part: int, whole: int) -> str:
    """Rounded down, so that it never claims all."""
    return f"{100 * part // max(whole, 1)}%"


def _summary(log: PricedLog) -> Iterator[str]:
    bill, models = log.bill, log.bill.models
    if lines := {line for each in log.unread for first, last in each.lines for line in range(first, last + 1)}:
        yield f"Left out: {plural(len(lines), 'line')} that could not be read"
    if not models:
        return
    least, most = sum(each.least_tokens for each in models), sum(each.most_tokens for each in models)
    yield f"Input: {sum(each.input_tokens for each in models):,} tokens, between {least:,} and {most:,}"
    if priced := [each for each in models if each.dollars is not None]:
        sent, uncached = sum(each.dollars or 0 for each in priced), sum(each.uncached_dollars or 0 for each in priced)
        scope = "" if len(priced) == len(models) else ", for the models with a price"
        yield f"Cost: {dollars(sent)} while the cache stays warm, and {dollars(uncached)} uncached{scope}"
    if bill.unconfirmed:
        yield f"Not confirmed by any recording: {series(bill.unconfirmed)}"
    if bill.uncounted:
        parts = (f"{what} ({plural(count, 'request')})" for what, count in bill.uncounted.items())
        yield f"Not counted: {series(parts)}"
    if breaks := bill.cache_breaks:
        yield f"Changed tools: {plural(len(breaks), 'request')} lost the cache, which cost {cost_of(breaks)}"
    if log.typical:
        yield f"Commonest tools: in {plural(log.typical_count, 'request')}, such as line {log.typical.line}"


def _lists(bill: LogBill, top: int) -> Iterator[tuple[str, list[str]]]:
    breaks = sorted(bill.cache_breaks, key=lambda each: (-(each.dollars or 0), -each.tokens))
    lines = []
    for each in breaks[: top or None]:
        price = "" if each.dollars is None else f", {dollars(each.dollars)}"
        lines.append(f"line {each.line}, after line {each.earlier_line}: {each.reason} ({each.tokens:,} tokens{price})")
    if hidden := len(breaks) - len(lines):
        lines.append(f"and {hidden:,} more; `--top` shows them")
    if lines:
        yield "Requests that lost the cache, dearest first", lines
