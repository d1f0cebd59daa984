"""`test`."""

import sys
from pathlib import Path

import click

from toolcat.cli import common
from toolcat.cli.console import has_colour, say
from toolcat.compiler.compile import Compiled
from toolcat.engine.lint import fails, lint_search
from toolcat.findings import Severity
from toolcat.report.inert import json_text
from toolcat.report.searches import question_rows, questions_json, questions_summary
from toolcat.report.text import render_findings
from toolcat.search.questions import Searchable, questions_of
from toolcat.util.errors import InputError, UsageError
from toolcat.util.wording import code, plural


@click.command("test")
@common.catalog_argument
@common.target_option
@click.option("--live", is_flag=True, help="Ask the target's model, deferred and flat. It runs no tool.")
@click.option("--dry-run", is_flag=True, help="With --live: say what it would cost, and send nothing.")
@common.fail_on_option
@common.no_cache_option
@common.format_option("text", "json", "github", "gitlab", "sarif")
def test_command(
    catalog: Path, targets: tuple[str, ...], live: bool, dry_run: bool, fail_on: Severity, form: str
) -> None:
    """Check that each tool is found by its questions."""
    if dry_run and not live:
        raise UsageError("`--dry-run` goes with `--live`; without that, nothing is sent")
    if live and (len(targets) != 1 or form not in ("text", "json")):
        raise UsageError("`--live` needs one `--target`, and prints `text` or `json`")
    compiled = common.compile_or_stop(catalog, targets, form)
    if not live:
        sys.exit(_offline(compiled, fail_on, form))
    from toolcat.cli.live import run_live

    _require_questions(compiled)
    sys.exit(run_live(compiled[0], dry_run, form))


def _offline(compiled: list[Compiled], fail_on: Severity, form: str) -> int:
    targets = list(map(Searchable, compiled))
    findings = lint_search(compiled[0].catalog, targets)
    shown = [finding for finding in findings if finding.severity != "info" or fail_on == "info"]
    rows = question_rows(targets)
    if form == "json":
        say(json_text(questions_json(rows, shown)))
    elif form != "text":
        common.print_findings(shown, form, "info", "")
    elif rows or shown:
        tools = len({name for each in compiled for name in each.planned})
        summary = questions_summary(rows, sum(finding.severity == "warning" for finding in shown), tools)
        say("\n".join([*render_findings(shown, has_colour()), *(summary if rows else ())]))
    _require_questions(compiled)
    if all(row["passed"] is None for row in rows):
        raise InputError(
            f"none of {plural(len(rows), 'question')} could be judged; "
            "add some in the script of the tools' descriptions, or use `--live`"
        )
    return int(fails(findings, fail_on))


def _require_questions(compiled: list[Compiled]) -> None:
    if not any(any(questions_of(each)) for each in compiled):
        where = f"the target {code(compiled[0].target.name)}" if len(compiled) == 1 else "any target"
        raise InputError(f"no tool of {where} has `questions`; give each a few things that users ask")
