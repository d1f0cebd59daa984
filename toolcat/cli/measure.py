"""`measure`."""

import sys
from pathlib import Path

import click
import msgspec

from toolcat.build.artifacts import beta_headers
from toolcat.cli import common
from toolcat.cli.console import say, tell
from toolcat.measure.endpoints import counting_endpoint, counting_for
from toolcat.measure.parts import RejectedTool, left_out, measure, probes
from toolcat.report.inert import json_text, printable
from toolcat.util.wording import code, plural, series


@click.command("measure")
@common.catalog_argument
@click.option("--target", required=True, metavar="NAME", help="The target to measure.")
@click.option("--dry-run", is_flag=True, help="Say what would be sent, and send nothing.")
@common.no_cache_option
@common.format_option("text", "json")
def measure_command(catalog: Path, target: str, dry_run: bool, form: str) -> None:
    """Ask the provider to count tokens. Each part is left out in turn."""

    (compiled,) = common.compile_or_stop(catalog, (target,), form)
    counting_for(compiled.target.profile)  # A dry run must not promise what cannot be sent.
    parts = list(probes(compiled))
    has_system = compiled.target.system_prompt or compiled.payload.system_hint
    content = "the tool definitions" + (", the system prompt" if has_system else "")
    what = f"{plural(len(parts) + 1, 'counting request')} with {content} and a one-word message"
    omitted = left_out(compiled)
    notes = [f"Left out, as the counting endpoint takes no server tools: {series(omitted)}."] if omitted else []
    if dry_run:
        lines = [f"Would send {what}: the whole, and one for each of", *(f"  - {p.part}" for p in parts), *notes]
        say("\n".join(map(printable, lines)))
        return
    endpoint = counting_endpoint(compiled.target.profile, beta_headers(compiled.payload))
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
        f"{r.predicted:>9,} {r.billed:>9,}  {printable(r.part)}{'  <- inflated' if r.inflated else ''}" for r in results
    ]
    say("\n".join(["Predicted    Billed  Part", *rows, *map(printable, notes)]))
