"""`tokens` and `measure`."""

import sys
from functools import partial
from pathlib import Path

import click
import msgspec

from toolcat.checking import check_catalog, open_catalog, open_request
from toolcat.cli import common
from toolcat.cli.common import has_colour, say, tell
from toolcat.lint import lint_request
from toolcat.providers.compiler import Compiled, compile_targets
from toolcat.providers.payload import Payload
from toolcat.report.inert import json_text, plain
from toolcat.source.document import Document
from toolcat.wording import code, plural, series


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
    from toolcat.savings.catalogs import catalog_bills
    from toolcat.savings.requests import request_bill
    from toolcat.tokens.bill import Traffic
    from toolcat.tokens.rulers import save_counts

    traffic, counting = (Traffic(requests, other_tokens), partial(common.progress, description="Counting", least=200))
    if api:
        files = common.request_files(paths, bool(targets))
        bills = [request_bill(*_request(file, api, model, platform, form), traffic, counting) for file in files]
    else:
        compiled = _compiled(common.catalog_path(paths, model, platform), targets, form)
        bills = catalog_bills(compiled, traffic, counting)
    save_counts()
    if form == "json":
        say(json_text({"reports": msgspec.to_builtins(bills)}))
        return
    from toolcat.report.bills import bills_markdown, bills_text

    say(bills_markdown(bills, top) if form == "markdown" else bills_text(bills, top, has_colour()))


def _compiled(path: Path, targets: tuple[str, ...], form: str) -> list[Compiled]:
    catalog = open_catalog(path)
    if not catalog.is_sound or not catalog.tools:
        common.stop_at_errors(check_catalog(catalog), form)
    return compile_targets(catalog, targets)


def _request(file: str, api: str, model: str | None, platform: str | None, form: str) -> tuple[Document, Payload]:
    document, payload = open_request(file, api, model, platform)
    if payload is None or not payload.is_legible:
        common.print_findings(lint_request(document, payload), "json" if form == "json" else "text", "error", "1 file")
        sys.exit(1)
    return document, payload


@click.command("measure")
@common.catalog_argument
@click.option("--target", required=True, metavar="NAME", help="The target to measure.")
@click.option("--dry-run", is_flag=True, help="Say what would be sent, and send nothing.")
@common.format_option("text", "json")
def measure_command(catalog: Path, target: str, dry_run: bool, form: str) -> None:
    """Ask the provider to count tokens. Each part is left out in turn."""
    from toolcat.build.artifacts import beta_headers
    from toolcat.measure.endpoints import connect
    from toolcat.measure.parts import RejectedTool, left_out, measure, probes

    (compiled,) = _compiled(catalog, (target,), form)
    parts = list(probes(compiled))
    has_system = compiled.target.system_prompt or compiled.payload.system_hint
    content = "the tool definitions" + (", the system prompt" if has_system else "")
    what = f"{plural(len(parts) + 1, 'counting request')} with {content} and a one-word message"
    omitted = left_out(compiled)
    notes = [f"Left out, as the counting endpoint takes no server tools: {series(omitted)}."] if omitted else []
    if dry_run:
        lines = [f"Would send {what}: the whole, and one for each of", *(f"  - {p.part}" for p in parts), *notes]
        say("\n".join(map(plain, lines)))
        return
    endpoint = connect(compiled.target.profile, beta_headers(compiled.payload))
    tell(f"Sending {what} to {endpoint.host}.")
    try:
        results = measure(compiled, endpoint, common.progress(parts, "Measuring", least=2))
    except RejectedTool as rejection:
        common.print_findings([rejection.finding], form, "error", code(target))
        sys.exit(1)
    if form == "json":
        say(json_text({"target": target, "parts": msgspec.to_builtins(results), "left_out": omitted}))
        return
    rows = [
        f"{r.predicted:>9,} {r.billed:>9,}  {plain(r.part)}{'  <- inflated' if r.inflated else ''}" for r in results
    ]
    say("\n".join(["Predicted    Billed  Part", *rows, *map(plain, notes)]))
