"""`tokens`."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click
import msgspec
from msgspec.structs import replace

from toolcat.cli import common
from toolcat.cli.console import has_colour, say, show_status, status
from toolcat.engine.check import parse_request
from toolcat.engine.lint import lint_request
from toolcat.providers.payload import Entry, Payload
from toolcat.providers.request import RequestOptions
from toolcat.report.bills import bills_markdown, bills_text
from toolcat.report.inert import json_text
from toolcat.savings.catalogs import catalog_bills
from toolcat.savings.requests import request_bill
from toolcat.source.document import Document
from toolcat.source.json_lines import Whole, open_json
from toolcat.tokens.bill import Bill, Traffic
from toolcat.util.data import JsonObject

if TYPE_CHECKING:
    from toolcat.logs.bill import PricedLog


@click.command("tokens")
@common.request_options
@common.target_option
@click.option(
    "--requests", type=click.IntRange(1, 10**12), default=1000, show_default=True, help="How many requests to price."
)
@click.option(
    "--other-tokens", type=click.IntRange(0, 10**15), default=0, help="Further input tokens, over all the requests."
)
@click.option("--top", type=click.IntRange(0), default=10, show_default=True, help="Rows in each table; 0 for all.")
@common.no_cache_option
@common.format_option("text", "json", "markdown")
def tokens_command(
    paths: tuple[str, ...],
    api: str | None,
    model: str | None,
    platform: str | None,
    targets: tuple[str, ...],
    requests: int,
    other_tokens: int,
    top: int,
    form: str,
) -> None:
    """Predict billed tokens and cost. With --api, read requests and logs."""
    traffic = Traffic(requests, other_tokens)
    logs: list[PricedLog] = []
    with status("Reading..."):
        if api:
            files = common.request_files(paths, bool(targets))
            bills, logs = _of_files(files, RequestOptions(api, model, platform), form, traffic)
        else:
            compiled = common.compile_or_stop(common.catalog_path(paths, model, platform), targets, form)
            bills = catalog_bills(compiled, traffic, _counting)
    if form == "json":
        say(json_text(_json(bills, logs)))
    else:
        say("\n\n".join(_sections(bills, logs, top, form)))
    if any(log.unread for log in logs):
        sys.exit(1)


def _counting(entries: Sequence[Entry]) -> Iterator[Entry]:
    for index, entry in enumerate(entries):
        show_status(f"Counting: {100 * index // len(entries)}%")
        yield entry
    show_status("Trying savings...")


def _json(bills: list[Bill], logs: list["PricedLog"]) -> JsonObject:
    reports = {"reports": msgspec.to_builtins(bills)}
    if not logs:
        return reports
    from toolcat.report.logs import logs_json

    return reports | logs_json(logs)


def _sections(bills: list[Bill], logs: list["PricedLog"], top: int, form: str) -> Iterator[str]:
    for log in logs:
        from toolcat.report.logs import log_markdown, log_text

        yield log_markdown(log, top) if form == "markdown" else log_text(log, top, has_colour())
    if bills:
        yield bills_markdown(bills, top) if form == "markdown" else bills_text(bills, top, has_colour())


def _of_files(
    files: tuple[str, ...], options: RequestOptions, form: str, traffic: Traffic
) -> tuple[list[Bill], list["PricedLog"]]:
    """A log's bill is that of a request with its commonest tools."""
    bills, logs = [], []
    for file in files:
        with open_json(file) as opened:
            if isinstance(opened, Whole):
                bills.append(request_bill(*_request(opened, options, form), traffic, _counting))
                continue
            from toolcat.logs.bill import price_log
            from toolcat.logs.reading import read_log

            log = price_log(opened.name, read_log(opened, options))
        logs.append(log)
        if (typical := log.typical) and typical.payload:
            bill = request_bill(typical.document, typical.payload, traffic, _counting)
            bills.append(replace(bill, name=f"{bill.name}:{typical.line}"))
    return bills, logs


def _request(file: Whole, options: RequestOptions, form: str) -> tuple[Document, Payload]:
    document, payload = parse_request(file.name, file.content, options)
    if payload is None or not payload.is_legible:
        common.print_findings(lint_request(document, payload), "json" if form == "json" else "text", "error", "1 file")
        sys.exit(1)
    return document, payload
