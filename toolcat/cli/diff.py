"""`diff`."""

import sys
from pathlib import Path

import click

from toolcat.catalog.base import UnreadableBase, read_base, unread_parts
from toolcat.catalog.model import Catalog
from toolcat.cli import common
from toolcat.cli.console import has_colour, say, tell
from toolcat.diff.change import KINDS
from toolcat.diff.review import NEW_FINDINGS, Gate, Review, gate, review
from toolcat.engine.stored import load_and_check
from toolcat.providers.request import RequestOptions
from toolcat.report.inert import json_text
from toolcat.report.reviews import review_json, review_markdown, review_text, unreadable_markdown
from toolcat.source.trees import disk_tree
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, suggest


@click.command("diff")
@common.request_options
@click.option("--base", metavar="REF_OR_DIR", help="A git revision, or another catalog on disk.")
@click.option("--merge-base", is_flag=True, help="Compare with the commit at which this branch left the base.")
@click.option("--allow", multiple=True, metavar="NAME", help="Accept the changes to this tool or target.")
@click.option("--allow-breaking", is_flag=True, help="Accept every change, and a base that cannot be read.")
@click.option(
    "--fail-on", multiple=True, metavar="KIND,...", help="Also fail on these kinds of change, or new-findings."
)
@common.no_cache_option
@common.format_option("text", "json", "markdown", "gitlab")
def diff_command(
    paths: tuple[str, ...],
    api: str | None,
    model: str | None,
    platform: str | None,
    base: str | None,
    merge_base: bool,
    allow: tuple[str, ...],
    allow_breaking: bool,
    fail_on: tuple[str, ...],
    form: str,
) -> None:
    """Show what a change breaks and costs."""
    kinds = _kinds(fail_on)
    if api and (len(paths) != 2 or base is not None or merge_base):
        raise UsageError("`--api` compares two files, the old and the new one, and takes no `--base`")
    if api:
        head, result = _of_requests(paths, RequestOptions(api, model, platform))
    elif base is None:
        raise UsageError("say what to compare with, as in `--base main`; or give two requests with `--api`")
    else:
        head, result = _of_catalog(common.catalog_path(paths, model, platform), base, merge_base, allow_breaking, form)
    outcome = gate(result, kinds, allow, allow_all=allow_breaking)
    _print(head, result, outcome, form)
    sys.exit(0 if outcome.passes else 1)


def _kinds(fail_on: tuple[str, ...]) -> list[str]:
    kinds, known = [kind.strip() for text in fail_on for kind in text.split(",")], [*KINDS, NEW_FINDINGS]
    for kind in kinds:
        if kind not in known:
            advice = suggest(kind, known, f"use {', '.join(sorted(known))}")
            raise UsageError(f"`--fail-on` has no kind {code(kind)}; {advice}")
    return kinds


def _of_requests(files: tuple[str, ...], options: RequestOptions) -> tuple[Catalog, Review]:
    from toolcat.diff.requests import read_side, review_requests

    old, new = (read_side(file, options) for file in files)
    return new.catalog, review_requests(old, new)


def _of_catalog(path: Path, base: str, merge_base: bool, allow_breaking: bool, form: str) -> tuple[Catalog, Review]:
    head = load_and_check(disk_tree(path))
    if not head.catalog.is_sound:
        if form == "markdown":
            say(unreadable_markdown(head.findings))
            sys.exit(1)
        common.stop_at_errors(head, form)
    return head.catalog, review(_base(base, head.catalog, merge_base, allow_breaking), head)


def _print(head: Catalog, result: Review, outcome: Gate, form: str) -> None:
    if form == "json":
        say(json_text(review_json(result, outcome)))
    elif form == "gitlab":
        from toolcat.report.gitlab import diff_report

        say(json_text(diff_report(head, result, outcome)))
    elif form == "markdown":
        say(review_markdown(result, outcome))
    else:
        say(review_text(result, outcome, has_colour()))
        if outcome.blocking:
            tell(
                "If a change is intended, accept it with `--allow` and its tool or target, or with `--allow-breaking`."
            )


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
