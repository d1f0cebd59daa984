"""`hook`: what pre-commit runs. It is `check`, `test` or `build --check`, on the catalogs that a commit touches."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from toolcat.catalog.footprint import footprint, touches
from toolcat.cli import common, report_error
from toolcat.cli.build import build_command
from toolcat.cli.check import check_command
from toolcat.cli.console import tell
from toolcat.findings import Severity
from toolcat.source.git import is_tracked
from toolcat.source.precommit import hook_call, is_committing
from toolcat.util.errors import InputError, UsageError

_RAW = {"ignore_unknown_options": True, "allow_interspersed_args": False}
_words_argument = click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="[ARGS]... [CHANGED_FILE]...")


@click.group("hook")
def hook_command() -> None:
    """For pre-commit: check only the catalogs that a commit touches."""


@hook_command.command("check", context_settings=_RAW)
@_words_argument
@click.pass_context
def check_hook(context: click.Context, words: tuple[str, ...]) -> None:
    """Run `check` on each catalog that is touched. ARGS are catalogs, and the options of `check`."""
    call = hook_call("toolcat-check", "toolcat hook check", list(words))
    # It must stay open, since `--no-cache` lasts only as long as it does.
    options = context.with_resource(check_command.make_context("check", call.arguments)).params
    if options["api"]:
        context.invoke(check_command, **options)
    _run_each(
        [
            (catalog, partial(context.invoke, check_command, **options | {"paths": (catalog,)}))
            for catalog in options["paths"] or ("catalog",)
            if _is_due(Path(catalog), call.changed)
        ]
    )


@hook_command.command("test", context_settings=_RAW)
@_words_argument
def test_hook(words: tuple[str, ...]) -> None:
    """Run `test` on each catalog that is touched. ARGS are catalogs, `--target` and `--fail-on`."""
    call = hook_call("toolcat-test", "toolcat hook test", list(words))
    with _test_each.make_context("test", call.arguments, obj=call.changed) as context:
        _test_each.invoke(context)


@click.command()
@click.argument("catalogs", nargs=-1, type=click.Path(path_type=Path))
@common.target_option
@common.fail_on_option
@click.pass_context
def _test_each(context: click.Context, catalogs: tuple[Path, ...], targets: tuple[str, ...], fail_on: Severity) -> None:
    from toolcat.cli.test import test_command

    _run_each(
        [
            (str(path), partial(context.invoke, test_command, catalog=path, targets=targets, fail_on=fail_on))
            for path in catalogs or (Path("catalog"),)
            if _is_due(path, context.obj)
        ]
    )


@hook_command.command("build", context_settings=_RAW)
@_words_argument
def build_hook(words: tuple[str, ...]) -> None:
    """Run `build --check` on each catalog that is touched. ARGS are catalogs, each with its `--out`."""
    call = hook_call("toolcat-build-check", "toolcat hook build", list(words))
    with _build_each.make_context("build", call.arguments, obj=call.changed) as context:
        _build_each.invoke(context)


@click.command()
@click.argument("catalogs", nargs=-1, type=click.Path(path_type=Path))
@click.option("--out", "folders", multiple=True, default=["payloads"], type=click.Path(path_type=Path))
@common.fail_on_option
@click.pass_context
def _build_each(
    context: click.Context, catalogs: tuple[Path, ...], folders: tuple[Path, ...], fail_on: Severity
) -> None:
    catalogs = catalogs or (Path("catalog"),)
    if len(catalogs) != len(folders):
        raise UsageError("each catalog needs its own `--out`, as in `args: [a, --out, a-built, b, --out, b-built]`")
    _run_each(
        [
            (str(path), partial(context.invoke, build_command, catalog=path, out=out, verify=True, fail_on=fail_on))
            for path, out in zip(catalogs, folders, strict=True)
            if _is_due(path, context.obj, out)
        ]
    )


def _is_due(catalog: Path, changed: list[Path] | None, *outputs: Path) -> bool:
    if changed is None or touches(changed, [*footprint(catalog), *outputs]):
        return True
    if catalog.exists() and is_committing():
        return False
    # No change can ever name a misspelt path, and `--all-files` leaves out a catalog that is not added yet.
    return not any(is_tracked(Path.cwd(), path) for path in (catalog, *_boundaries(catalog)))


def _boundaries(catalog: Path) -> list[Path]:
    """The links and submodules on the way to a catalog that exists. Git tracks nothing behind them."""
    folders = catalog.parents[:-1] if catalog.exists() else ()
    return [folder for folder in folders if folder.is_symlink() or (folder / ".git").exists()]


def _run_each(jobs: list[tuple[str, Callable[[], object]]]) -> None:
    """One catalog's failure does not hide another's."""
    status = 0
    for catalog, job in jobs:
        if len(jobs) > 1:
            tell(f"{catalog}:")
        try:
            job()
        except SystemExit as exit:
            status = max(status, int(exit.code or 0))
        except (UsageError, InputError) as error:
            status = max(status, report_error(error))
    sys.exit(status)
