"""Options and output that commands share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NoReturn, TypeVar

import click

from toolcat.cli.console import has_colour, say
from toolcat.compiler.compile import Compiled, compile_targets
from toolcat.engine.check import Checked, check_catalog
from toolcat.engine.stored import load_with_cache
from toolcat.facts.apis import apis
from toolcat.facts.clients import Audience, clients
from toolcat.findings import RANK, Finding, Severity
from toolcat.providers.recognize import AUTO
from toolcat.report.inert import json_text, printable
from toolcat.report.text import render_findings, summary
from toolcat.source.trees import disk_tree
from toolcat.util.cache import bypassed
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, suggest

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., None])

API = click.Choice(list(apis()))
catalog_argument = click.argument("catalog", default="catalog", type=click.Path(path_type=Path))
target_option = click.option("--target", "targets", multiple=True, metavar="NAME", help="Only this target.")
fail_on_option = click.option(
    "--fail-on", type=click.Choice(list(RANK)), default="error", show_default=True, help="The least level that fails."
)


def _bypass_cache(context: click.Context, _option: click.Parameter, is_given: bool) -> None:
    if is_given:
        context.with_resource(bypassed())


no_cache_option = click.option(
    "--no-cache",
    is_flag=True,
    expose_value=False,
    callback=_bypass_cache,
    help="Read nothing that an earlier run stored, and store nothing.",
)


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option("--format", "form", type=click.Choice(formats), default=formats[0], show_default=True)


def request_options(command: Command) -> Command:
    choices = click.Choice([*apis(), AUTO])
    for option in (
        click.option("--platform", metavar="NAME", help="With --api: who hosts it. The default is the vendor."),
        click.option("--model", metavar="ID", help="With --api: the model, in place of the one in each file."),
        click.option("--api", type=choices, metavar="API", help=f"Read requests for: {', '.join(choices.choices)}."),
        click.argument("paths", nargs=-1, metavar="[CATALOG | FILE...]"),
    ):
        command = option(command)
    return command


def catalog_path(paths: tuple[str, ...], model: str | None, platform: str | None) -> Path:
    if model or platform:
        raise UsageError("`--model` and `--platform` go with `--api`; a catalog's targets name their own")
    if len(paths) > 1:
        raise UsageError("a catalog is one folder or one file; for several JSON requests, add `--api API`")
    return Path(paths[0] if paths else "catalog")


def request_files(paths: tuple[str, ...], catalog_only: bool) -> tuple[str, ...]:
    if catalog_only:
        raise UsageError("`--target`, `--since`, `--fix` and `--diff` are for a catalog, and do not go with `--api`")
    if not paths:
        raise UsageError("`--api` needs at least one file, or `-` for standard input")
    if paths.count("-") > 1:
        raise UsageError("standard input can be read only once")
    return paths


def audience(api: str | None, server_name: str | None, named: tuple[str, ...]) -> Audience:
    if api != "mcp" and (named or server_name is not None):
        raise UsageError("`--server-name` and `--client` go with `--api mcp`; a catalog's targets name their own")
    if server_name == "":
        raise UsageError("`--server-name` is empty; give the name, or leave the option out")
    listed = tuple(name.strip() for text in named for name in text.split(","))
    for name in listed:
        if name not in clients():
            raise UsageError(f"there is no client {code(name)}; {suggest(name, clients())}")
    return Audience(server_name, listed or None)


def progress(items: Sequence[T], description: str, least: int) -> Iterable[T]:
    if len(items) < least or not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, console=Console(stderr=True), transient=True)


def print_findings(findings: Sequence[Finding], form: str, show: Severity, subject: str) -> None:
    shown = [finding for finding in findings if RANK[finding.severity] >= RANK[show]]
    if form == "text":
        hidden = sum(finding.severity == "info" for finding in findings) * (show != "info")
        # What is not known limits what a pass promises, so it is said even where info is not shown.
        unknown = [each for each in findings if each.rule == "unknown-model" and RANK[each.severity] < RANK[show]]
        notes = dict.fromkeys(printable(f"note: {each.message}") for each in unknown)
        say("\n".join([*render_findings(shown, has_colour()), *notes, summary(shown, hidden, subject)]))
        return
    from toolcat.report import gitlab, machine

    if form == "json":
        say(json_text({"findings": list(map(machine.finding_json, shown))}))
    elif form == "sarif":
        say(json_text(machine.sarif(shown)))
    elif form == "gitlab":
        say(json_text(gitlab.findings_report(shown)))
    elif shown:
        say("\n".join(map(machine.annotation, shown)))


def stop_at_errors(checked: Checked, form: str) -> NoReturn:
    """For commands that can work on a catalog with findings, but not on part of one."""
    print_findings(checked.findings, form if form in ("json", "gitlab") else "text", "error", checked.subject)
    sys.exit(1)


def compile_or_stop(path: Path, targets: tuple[str, ...], form: str) -> list[Compiled]:
    catalog = load_with_cache(disk_tree(path))
    if not catalog.is_sound or not catalog.tools:
        stop_at_errors(check_catalog(catalog), form)
    return compile_targets(catalog, targets)
