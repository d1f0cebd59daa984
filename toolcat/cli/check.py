"""`check`."""

import sys
from functools import cache
from pathlib import Path
from typing import NoReturn

import click

from toolcat.cli import common
from toolcat.cli.common import print_findings
from toolcat.cli.console import say, tell
from toolcat.compiler.compile import compile_targets
from toolcat.engine.check import Checked, check_catalog, open_catalog, parse_request
from toolcat.engine.lint import fails, lint_request
from toolcat.engine.stored import check_with_cache
from toolcat.findings import RANK, Finding, Severity
from toolcat.providers.request import RequestOptions
from toolcat.report.inert import printable
from toolcat.report.text import render_findings
from toolcat.source.trees import disk_tree
from toolcat.util.cache import is_bypassed
from toolcat.util.credentials import masked
from toolcat.util.errors import UsageError
from toolcat.util.wording import plural


@click.command("check")
@common.request_options
@click.option("--server-name", metavar="NAME", help="With --api mcp: the name that clients put before each tool's.")
@click.option("--client", "clients", multiple=True, metavar="NAME", help="With --api mcp: only this client counts.")
@common.target_option
@click.option("--fix", is_flag=True, help="Mend what has one right answer.")
@click.option("--diff", "preview", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--since", metavar="REF_OR_DIR", help="Only the findings that this git revision or catalog lacks.")
@common.no_cache_option
@click.option(
    "--show", type=click.Choice(list(RANK)), default="warning", show_default=True, help="The least level shown."
)
@common.fail_on_option
@common.format_option("text", "json", "github", "gitlab", "sarif")
def check_command(
    paths: tuple[str, ...],
    api: str | None,
    model: str | None,
    platform: str | None,
    server_name: str | None,
    clients: tuple[str, ...],
    targets: tuple[str, ...],
    fix: bool,
    preview: bool,
    since: str | None,
    show: Severity,
    fail_on: Severity,
    form: str,
) -> None:
    """Lint a catalog for every target, or requests and logs with --api."""
    findings: list[Finding]
    audience = common.audience(api, server_name, clients)
    if api:
        files = common.request_files(paths, bool(targets or fix or preview) or since is not None)
        findings, subject = _check_requests(files, RequestOptions(api, model, platform, audience))
    else:
        path = common.catalog_path(paths, model, platform)
        findings, subject = _check_catalog(path, targets, fix, preview, since)
    print_findings(findings, form, min(show, fail_on, key=RANK.__getitem__), subject)
    sys.exit(int(fails(findings, fail_on)))


def _check_catalog(
    path: Path, targets: tuple[str, ...], fix: bool, preview: bool, since: str | None
) -> tuple[list[Finding], str]:
    if not (fix or preview or is_bypassed()) and since is None:
        outcome = check_with_cache(disk_tree(path), targets)
        return outcome.findings, outcome.subject
    checked = _fix(path, targets, preview) if fix or preview else check_catalog(open_catalog(path), targets)
    if since is None:
        return checked.findings, checked.subject
    return _since(checked, since), f"{checked.subject}, since {printable(since)}"


def _check_requests(files: tuple[str, ...], options: RequestOptions) -> tuple[list[Finding], str]:
    from toolcat.source.json_lines import Whole, open_json

    findings, requests, has_log = [], 0, False
    for file in files:
        with open_json(file) as opened:
            if isinstance(opened, Whole):
                findings += lint_request(*parse_request(opened.name, opened.content, options))
                requests += 1
                continue
            from toolcat.logs.lint import lint_log
            from toolcat.logs.reading import read_log

            log = lint_log(read_log(opened, options))
            findings += log.findings
            requests, has_log = requests + log.requests, True
    return findings, plural(requests, "request" if has_log else "file")


def _since(checked: Checked, since: str) -> list[Finding]:
    from toolcat.catalog.base import UnreadableBase, read_base
    from toolcat.engine.since import findings_since

    try:
        base = read_base(since, checked.catalog)
    except UnreadableBase as error:
        raise UsageError(f"{error}. Check without `--since`") from None
    return findings_since(checked.findings, base, compile_targets(base))


def _fix(path: Path, targets: tuple[str, ...], preview: bool) -> Checked:
    from toolcat.engine.fix import fix_tree, unified_diff
    from toolcat.util.files import write_files

    tree = disk_tree(path)
    contents, checked = fix_tree(tree, targets)
    if preview:
        _print_patch(list(unified_diff(tree, contents)))
        _end_preview(len(contents), checked)
    write_files({Path(name): content for name, content in contents.items()}, keep_links=True)
    for name in contents:
        tell(f"fixed {name}")
    return checked


def _print_patch(lines: list[str]) -> None:
    """A pipe may lead to a build's log, so it is no safer for a credential than a terminal is."""
    shown = list(map(cache(_patch_line), lines))  # Most lines of a large patch are repeats.
    if shown:
        say("\n".join(shown))
    if shown != lines:
        tell("This patch will not apply, since a credential or a hidden character in it is not shown. Use `--fix`.")


def _patch_line(line: str) -> str:
    shown = "\t".join(map(printable, masked(line).removesuffix("\r").split("\t")))
    return f"{shown}\r" if line.endswith("\r") else shown


def _end_preview(changed_files: int, checked: Checked) -> NoReturn:
    """Standard output holds the patch alone."""
    errors = [finding for finding in checked.findings if finding.severity == "error"]
    unread = [finding for finding in errors if finding.rule in ("invalid-syntax", "no-tools")]
    for text in render_findings(unread):
        click.echo(text, err=True)
    tell(f"`--fix` would change {plural(changed_files, 'file')}.")
    if errors:
        tell(f"It would leave {plural(len(errors), 'error')}, which `toolcat check` shows.")
    sys.exit(int(bool(changed_files or unread)))
