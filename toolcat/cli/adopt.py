"""`import` and `init`."""

from pathlib import Path

import click

from toolcat.cli import common
from toolcat.cli.common import say, tell
from toolcat.errors import UsageError
from toolcat.importer.assemble import import_sources, read_groups, with_prefixes
from toolcat.importer.hook import CONFIG, hook_snippet, install_hook, require_hook_setup
from toolcat.importer.live import is_url, read_server
from toolcat.importer.sources import read_source
from toolcat.importer.starter import write_starter
from toolcat.report.inert import plain
from toolcat.source.json_reader import read_json
from toolcat.source.trees import read_file
from toolcat.wording import plural

_hook_option = click.option("--hook", is_flag=True, help=f"Also write {CONFIG}, and install the hook.")


@click.command("import")
@click.argument("given", nargs=-1, metavar="[FILE | URL]...")
@click.option(
    "--into", default="catalog", show_default=True, type=click.Path(path_type=Path), help="The catalog's folder."
)
@click.option("--groups", metavar="FILE", help="JSON or YAML: {group: {description, tools}}.")
@click.option(
    "--stdio", "commands", multiple=True, metavar="COMMAND", help="Start this MCP server, and list its tools."
)
@click.option("--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Send this header to the URL.")
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), default=30, show_default=True, help="Seconds for each server."
)
@click.option(
    "--prefix", "prefixes", multiple=True, metavar="SOURCE=PREFIX", help="Start this source's names with PREFIX."
)
@click.option("--api", type=common.API, metavar="API", help="The files' API, where their shape does not show it.")
@_hook_option
def import_command(
    given: tuple[str, ...],
    into: Path,
    groups: str | None,
    commands: tuple[str, ...],
    headers: tuple[str, ...],
    timeout: float,
    prefixes: tuple[str, ...],
    api: str | None,
    hook: bool,
) -> None:
    """Turn tool lists, requests or a live MCP server into a catalog."""
    if not given and not commands:
        raise UsageError("name a JSON file, a server's URL, or a server's command with `--stdio`")
    if headers and sum(map(is_url, given)) != 1:
        raise UsageError("`--header` goes with exactly one URL, so that it is sent to no other server")
    if hook:
        require_hook_setup()
    sent, prefixed = _pairs(headers, ":", "--header"), _pairs(prefixes, "=", "--prefix")
    given_groups = read_groups(groups) if groups else None
    sources = [
        read_server(name, sent, timeout)
        if is_url(name)
        else read_source(Path(name).stem, read_json(name, read_file(name)), api)
        for name in given
    ]
    sources += [read_server(command, {}, timeout) for command in commands]
    result = import_sources(with_prefixes(sources, prefixed), into, given_groups)
    for note in result.notes:
        tell(f"note: {note}")
    line = f"Imported {plural(result.tools, 'tool')} in {plural(result.groups, 'group')} into {into}."
    line += f" No group lists {result.ungrouped:,} of them." if result.ungrouped else ""
    line += " Review the group descriptions marked TODO." if result.drafts else ""
    say(plain(line))
    if hook:
        _install(into)


def _pairs(values: tuple[str, ...], separator: str, option: str) -> dict[str, str]:
    if not all(separator in value for value in values):
        raise UsageError(f"each `{option}` needs a `{separator}`")
    return {name.strip(): rest.strip() for name, _, rest in (value.partition(separator) for value in values)}


@click.command("init")
@common.catalog_argument
@_hook_option
def init_command(catalog: Path, hook: bool) -> None:
    """Write a small catalog to start from."""
    if hook:
        require_hook_setup()
    for path in write_starter(catalog):
        say(plain(f"wrote {path}"))
    if hook:
        _install(catalog)
    else:
        say(f"\nTo check it on every commit, put this in {CONFIG}, and run `pre-commit install`:\n")
        say(hook_snippet(catalog).rstrip())


def _install(catalog: Path) -> None:
    install_hook(catalog)
    say(f"Wrote {CONFIG}, and installed the hook.")
