"""`tokens`."""

import sys
from functools import partial

import click
import msgspec

from toolcat.cli import common
from toolcat.cli.console import has_colour, say
from toolcat.engine.check import open_request
from toolcat.engine.lint import lint_request
from toolcat.providers.payload import Payload
from toolcat.report.bills import bills_markdown, bills_text
from toolcat.report.inert import json_text
from toolcat.savings.catalogs import catalog_bills
from toolcat.savings.requests import request_bill
from toolcat.source.document import Document
from toolcat.tokens.bill import Traffic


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
    """Predict billed tokens and cost. With --api, read JSON requests."""

    traffic, counting = (Traffic(requests, other_tokens), partial(common.progress, description="Counting", least=200))
    if api:
        files = common.request_files(paths, bool(targets))
        bills = [request_bill(*_request(file, api, model, platform, form), traffic, counting) for file in files]
    else:
        compiled = common.compile_or_stop(common.catalog_path(paths, model, platform), targets, form)
        bills = catalog_bills(compiled, traffic, counting)
    if form == "json":
        say(json_text({"reports": msgspec.to_builtins(bills)}))
        return

    say(bills_markdown(bills, top) if form == "markdown" else bills_text(bills, top, has_colour()))


def _request(file: str, api: str, model: str | None, platform: str | None, form: str) -> tuple[Document, Payload]:
    document, payload = open_request(file, api, model, platform)
    if payload is None or not payload.is_legible:
        common.print_findings(lint_request(document, payload), "json" if form == "json" else "text", "error", "1 file")
        sys.exit(1)
    return document, payload
