"""`add`."""

import os
from pathlib import Path
from typing import Any

import click

from toolcat.catalog.sources import KINDS
from toolcat.cli import common
from toolcat.cli.console import say, tell
from toolcat.cli.hook_option import announce_hook, hook_option, require_hook_setup
from toolcat.cli.sync import timeout_option
from toolcat.importer.live import parse_headers
from toolcat.report.inert import printable
from toolcat.scaffold.hook import has_sync_hook, install_hook, missing_folders
from toolcat.sync.declaring import Added, add_source, relative_to_catalog, with_variables
from toolcat.sync.reading import Session, project_of
from toolcat.util.data import JsonObject
from toolcat.util.errors import UsageError
from toolcat.util.wording import names, plural


@click.command("add")
@click.argument("name")
@click.option("--python", metavar="REF", help="Tools in Python: module:object, or a module.")
@click.option("--stdio", metavar="COMMAND", help="The command that starts an MCP server.")
@click.option("--url", metavar="URL", help="An MCP server's address.")
@click.option("--openapi", metavar="FILE", help="An OpenAPI 3 description, as JSON or YAML.")
@click.option("--file", metavar="FILE", help="A JSON tool list or request.")
@click.option(
    "--into", default="catalog", show_default=True, type=click.Path(path_type=Path), help="The catalog's folder."
)
@click.option("--include", multiple=True, metavar="PATTERN", help="Take only these tools: a name, a glob or tag:NAME.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave these tools out.")
@click.option("--prefix", metavar="TEXT", help="Put this before each tool's name.")
@click.option("--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="With --url: send this header.")
@click.option("--env", multiple=True, metavar="NAME=VALUE", help="With --python or --stdio: set this variable.")
@click.option("--interpreter", metavar="PATH", help="With --python: the project's Python, if it is not in .venv.")
@click.option("--api", type=common.API, metavar="API", help="With --file: its API, where its shape does not show it.")
@timeout_option
@hook_option
def add_command(name: str, into: Path, timeout: float, hook: bool, **options: Any) -> None:
    """Follow tools that are defined elsewhere: declare a source, lock it, and draft its groups."""
    settings, values = with_variables(name, relative_to_catalog(_settings(options), into))
    installs_hook = hook and not has_sync_hook(into)
    if installs_hook:
        require_hook_setup(into, syncs=True)
    new_folders = missing_folders(into)
    session = Session(project=project_of(into), variables=os.environ | values, timeout=timeout, log=tell)
    added = add_source(name, settings, into, session)
    if installs_hook:
        install_hook(into, added.files, new_folders, syncs=True)
    for note in added.notes:
        tell(f"note: {note}")
    if values:
        tell(f"note: no credential was written; set {names(values)} in the environment before `toolcat sync`")
    say(printable(_summary(added, name, into)))
    if installs_hook:
        announce_hook(syncs=True)


def _settings(options: dict[str, Any]) -> JsonObject:
    if sum(options[kind] is not None for kind in KINDS) != 1:
        raise UsageError(f"say where the tools are, with one of {names((f'--{kind}' for kind in KINDS), 'or')}")
    if not all("=" in setting for setting in options["env"]):
        raise UsageError("each `--env` needs a `=`")
    options = options | {
        "include": list(options["include"]),
        "exclude": list(options["exclude"]),
        "headers": parse_headers(options["headers"]),
        "env": dict(setting.split("=", 1) for setting in options["env"]),
    }
    # click orders them as they were typed.
    return {key: options[key] for key in (*KINDS, *sorted(options)) if options[key]}


def _summary(added: Added, name: str, into: Path) -> str:
    line = f"Added the source {name} to {into}, with {plural(added.tools, 'tool')}"
    line += f" and {plural(added.groups, 'new group')}." if added.groups else "."
    return line + (" Review the group descriptions marked TODO." if added.drafts else "")
