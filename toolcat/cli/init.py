"""`init`."""

from pathlib import Path

import click

from toolcat.cli import common
from toolcat.cli.console import say
from toolcat.cli.hook_option import announce_hook, hook_option, require_hook_setup
from toolcat.report.inert import printable
from toolcat.scaffold.hook import CONFIG, hook_snippet, install_hook, missing_folders
from toolcat.scaffold.starter import write_starter


@click.command("init")
@common.catalog_argument
@hook_option
def init_command(catalog: Path, hook: bool) -> None:
    """Write a small catalog to start from."""
    if hook:
        require_hook_setup(catalog)
    new_folders = missing_folders(catalog)
    written = write_starter(catalog)
    if hook:
        install_hook(catalog, written, new_folders)
    for path in written:
        say(printable(f"wrote {path}"))
    if hook:
        announce_hook()
    else:
        say(f"\nTo check it on every commit, put this in {CONFIG}, and run `pre-commit install`:\n")
        say(hook_snippet(catalog).rstrip())
