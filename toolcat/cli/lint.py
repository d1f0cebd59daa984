"""`check`, `build` and `explain`."""

import sys
from pathlib import Path
from typing import NoReturn

import click

from toolcat.checking import Checked, check_catalog, findings_since, open_catalog, open_request
from toolcat.cli import common
from toolcat.cli.common import print_findings, say, tell
from toolcat.errors import InputError, UsageError
from toolcat.findings import RANK, Finding, Severity
from toolcat.lint import fails, lint_request
from toolcat.providers.compiler import compile_targets
from toolcat.report.inert import plain
from toolcat.report.text import render_findings
from toolcat.wording import code, plural


@click.command("check")
@common.request_options
@common.target_option
@click.option("--fix", is_flag=True, help="Mend what has one right answer.")
@click.option("--diff", "preview", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--since", metavar="REF_OR_DIR", help="Only the findings that this git revision or catalog lacks.")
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
    targets: tuple[str, ...],
    fix: bool,
    preview: bool,
    since: str | None,
    show: Severity,
    fail_on: Severity,
    form: str,
) -> None:
    """Lint a catalog for every target, or JSON requests with --api."""
    findings: list[Finding]
    if api:
        files = common.request_files(paths, bool(targets or fix or preview) or since is not None)
        findings = [finding for file in files for finding in lint_request(*open_request(file, api, model, platform))]
        subject = plural(len(files), "file")
    else:
        path = common.catalog_path(paths, model, platform)
        checked = _fix(path, targets, preview) if fix or preview else check_catalog(open_catalog(path), targets)
        findings, subject = checked.findings, checked.subject
        if since is not None:
            findings, subject = _since(checked, since), f"{subject}, since {plain(since)}"
    print_findings(findings, form, min(show, fail_on, key=RANK.__getitem__), subject)
    sys.exit(int(fails(findings, fail_on)))


def _since(checked: Checked, since: str) -> list[Finding]:
    from toolcat.catalog.base import UnreadableBase, read_base

    try:
        base = read_base(since, checked.catalog)
    except UnreadableBase as error:
        raise UsageError(f"{error}. Check without `--since`") from None
    return findings_since(checked.findings, base, compile_targets(base))


def _fix(path: Path, targets: tuple[str, ...], preview: bool) -> Checked:
    from toolcat.credentials import masked
    from toolcat.files import write_files
    from toolcat.fixing import fix_tree, unified_diff
    from toolcat.source.trees import disk_tree

    tree = disk_tree(path)
    contents, checked = fix_tree(tree, targets)
    if preview:
        for line in unified_diff(tree, contents):
            say("\t".join(map(plain, masked(line).removesuffix("\r").split("\t"))) + "\r" * line.endswith("\r"))
        _end_preview(len(contents), checked)
    write_files({Path(name): content for name, content in contents.items()}, keep_links=True)
    for name in contents:
        tell(f"fixed {name}")
    return checked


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


@click.command("build")
@common.catalog_argument
@click.option(
    "--out", default="payloads", show_default=True, type=click.Path(path_type=Path), help="The folder to write."
)
@click.option("--check", "verify", is_flag=True, help="Write nothing, and fail if the files are stale.")
@common.fail_on_option
def build_command(catalog: Path, out: Path, verify: bool, fail_on: Severity) -> None:
    """Check a catalog, then write its payloads and manifest."""
    from toolcat.build.artifacts import artifacts
    from toolcat.build.folder import stale_files, write_folder

    checked = check_catalog(open_catalog(catalog))
    print_findings(checked.findings, "text", min("warning", fail_on, key=RANK.__getitem__), checked.subject)
    if fails(checked.findings, fail_on):
        raise InputError("the catalog has problems, so nothing was written")
    if not checked.catalog.targets:
        raise InputError("`build` needs `targets`; add one, such as `claude: {api: anthropic, model: claude-sonnet-5}`")
    files = artifacts(checked.catalog, checked.compiled)
    if verify:
        stale = stale_files(out, files)
        lines = [f"stale: {out / name}" for name in stale]
        lines.append("Run `toolcat build`, and commit the result." if stale else f"{out} is up to date.")
    else:
        written, removed = write_folder(out, files)
        lines = [f"wrote {out / name}" for name in written] + [f"removed {out / name}" for name in removed]
        stale, lines = [], lines or [f"{out} is up to date."]
        lines += [
            f"note: {code(each.target.name)} cannot see its groups; add the manifest's `system_hint` to its prompt"
            for each in checked.compiled
            if each.plan.hides_groups
        ]
    say("\n".join(map(plain, lines)))
    sys.exit(int(bool(stale)))


@click.command("explain")
@click.argument("rule", required=False)
def explain_command(rule: str | None) -> None:
    """Show a rule's page, or list the rules."""
    from toolcat.report.manual import rule_list, rule_page

    say(rule_page(rule) if rule else rule_list())
