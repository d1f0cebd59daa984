"""`diff`."""

import sys
from pathlib import Path

import click

from toolcat.catalog.base import UnreadableBase, read_base, unread_parts
from toolcat.catalog.model import Catalog
from toolcat.checking import check_catalog, open_catalog
from toolcat.cli import common
from toolcat.cli.common import has_colour, say, tell
from toolcat.diff.review import review
from toolcat.errors import UsageError
from toolcat.report.gitlab import diff_report
from toolcat.report.inert import json_text
from toolcat.report.reviews import review_json, review_markdown, review_text, unreadable_markdown


@click.command("diff")
@common.catalog_argument
@click.option("--base", required=True, metavar="REF_OR_DIR", help="A git revision, or another catalog on disk.")
@click.option("--merge-base", is_flag=True, help="Compare with the commit at which this branch left the base.")
@click.option("--allow", "allowed_tools", multiple=True, metavar="TOOL", help="Accept this tool's breaking changes.")
@click.option("--allow-breaking", is_flag=True, help="Accept every breaking change, and a base that cannot be read.")
@common.format_option("text", "json", "markdown", "gitlab")
def diff_command(
    catalog: Path, base: str, merge_base: bool, allowed_tools: tuple[str, ...], allow_breaking: bool, form: str
) -> None:
    """Show what a change breaks and costs."""
    head = check_catalog(open_catalog(catalog))
    if not head.catalog.is_sound:
        if form == "markdown":
            say(unreadable_markdown(head.findings))
            sys.exit(1)
        common.stop_at_errors(head, form)
    result = review(_base(base, head.catalog, merge_base, allow_breaking), head)
    blocking = set() if allow_breaking else set(result.blocking(allowed_tools))
    allowed = {change for change in result.changes if change.breaking} - blocking
    if form == "json":
        say(json_text(review_json(result, allowed)))
    elif form == "gitlab":
        say(json_text(diff_report(head.catalog, result.changes, allowed, result.findings)))
    else:
        say(review_markdown(result, allowed) if form == "markdown" else review_text(result, allowed, has_colour()))
    if blocking and form == "text":
        tell("If a break is intended, accept it with `--allow TOOL` or `--allow-breaking`.")
    sys.exit(int(bool(blocking)))


def _base(base: str, head: Catalog, merge_base: bool, allow_breaking: bool) -> Catalog:
    try:
        catalog = read_base(base, head, merge_base=merge_base, allow_unread=allow_breaking)
    except UnreadableBase as error:
        raise UsageError(f"{error}. If this change repairs it, accept that with `--allow-breaking`") from None
    for cause in unread_parts(catalog):
        tell(f"note: unread in the base: {cause}")
    if Path(catalog.root) not in (Path(head.root), Path(base)):
        tell(f"note: in the base, the catalog is at {catalog.root}")
    return catalog
