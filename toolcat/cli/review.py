"""`diff`."""

import sys
from pathlib import Path

import click

from toolcat.checking import check_catalog, open_catalog
from toolcat.cli import common
from toolcat.cli.common import has_colour, say, tell
from toolcat.diff.review import open_base, review
from toolcat.report.inert import json_text
from toolcat.report.reviews import review_json, review_markdown, review_text, unreadable_markdown


@click.command("diff")
@common.catalog_argument
@click.option("--base", required=True, metavar="REF_OR_DIR", help="A git revision, or another catalog on disk.")
@click.option("--allow", "allowed_tools", multiple=True, metavar="TOOL", help="Accept this tool's breaking changes.")
@click.option("--allow-breaking", is_flag=True, help="Accept every breaking change.")
@common.format_option("text", "json", "markdown")
def diff_command(catalog: Path, base: str, allowed_tools: tuple[str, ...], allow_breaking: bool, form: str) -> None:
    """Show what a change breaks and costs."""
    head = check_catalog(open_catalog(catalog))
    if not head.catalog.is_sound:
        if form == "markdown":
            say(unreadable_markdown(head.findings))
            sys.exit(1)
        common.stop_at_errors(head, form)
    result = review(open_base(base, head.catalog), head)
    blocking = set() if allow_breaking else set(result.blocking(allowed_tools))
    allowed = {change for change in result.changes if change.breaking} - blocking
    if form == "json":
        say(json_text(review_json(result, allowed)))
    else:
        say(review_markdown(result, allowed) if form == "markdown" else review_text(result, allowed, has_colour()))
    if blocking and form == "text":
        tell("If a break is intended, accept it with `--allow TOOL` or `--allow-breaking`.")
    sys.exit(int(bool(blocking)))
