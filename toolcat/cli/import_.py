"""`import`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from msgspec.structs import replace

from toolcat.cli import common
from toolcat.cli.console import say, tell
from toolcat.cli.hook_option import announce_hook, hook_option, require_hook_setup
from toolcat.importer.assemble import Imported, import_sources, read_groups
from toolcat.importer.grouping import unique
from toolcat.importer.live import is_url, parse_headers, read_command, read_url
from toolcat.importer.prefixes import with_prefixes
from toolcat.importer.redaction import Redactor
from toolcat.importer.sources import Source, read_source
from toolcat.report.inert import printable
from toolcat.scaffold.hook import install_hook, missing_folders
from toolcat.source.json_reader import read_json
from toolcat.source.trees import read_file
from toolcat.util.command_line import parse_command
from toolcat.util.errors import InputError, UsageError
from toolcat.util.wording import plural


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
@hook_option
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
    """Copy tool lists, requests or a live MCP server into a catalog, for good.

    To keep following the tools where they are defined, use `add`.
    """
    if not given and not commands:
        raise UsageError("name a JSON file, a server's URL, or a server's command with `--stdio`")
    if headers and sum(map(is_url, given)) != 1:
        raise UsageError("`--header` goes with exactly one URL, so that it is sent to no other server")
    sent = parse_headers(headers)
    if not all("=" in prefix for prefix in prefixes):
        raise UsageError("each `--prefix` needs a `=`")
    if hook:
        require_hook_setup(into)
    prefixed = _stripped(prefix.rpartition("=") for prefix in prefixes)
    new_folders = missing_folders(into)
    with _redacting(given, into, sent) as redactor:
        given_groups = read_groups(groups) if groups else None
        sources = [read_url(name, sent, timeout, redactor) if is_url(name) else _read_file(name, api) for name in given]
        sources += [read_command(parse_command(command), timeout, redactor, tell) for command in commands]
        result = import_sources(with_prefixes(_told_apart(sources), prefixed), into, given_groups, redactor)
    if hook:
        install_hook(into, result.files, new_folders)
    for note in result.notes:
        tell(f"note: {redactor.message(note)}")
    say(printable(_summary(result, into)))
    if hook:
        announce_hook()


@contextmanager
def _redacting(given: tuple[str, ...], into: Path, headers: dict[str, str]) -> Iterator[Redactor]:
    """An error may repeat what was typed, or what a file or a server said."""
    redactor = Redactor([str(into), *filter(os.path.exists, given)])
    redactor.learn_headers(headers)
    for name in given:
        redactor.learn_url(name)
    try:
        yield redactor
    except (UsageError, InputError) as error:
        raise type(error)(redactor.message(str(error))) from None


def _stripped(partitions: Iterator[tuple[str, str, str]]) -> dict[str, str]:
    return {name.strip(): value.strip() for name, _, value in partitions}


def _read_file(name: str, api: str | None) -> Source:
    return read_source(Path(name).stem, read_json(name, read_file(name)), api)


def _told_apart(sources: list[Source]) -> list[Source]:
    """Two servers may give one name, and `--prefix` must be able to name each."""
    result: list[Source] = []
    for source in sources:
        earlier = {other.origin for other in result}
        if source.origin in earlier:
            name = unique(source.origin, earlier)
            result.append(replace(source, origin=name, label=name))
        else:
            result.append(source)
    return result


def _summary(result: Imported, into: Path) -> str:
    line = f"Imported {plural(result.tools, 'tool')} in {plural(result.groups, 'group')} into {into}."
    line += f" No group lists {result.ungrouped:,} of them." if result.ungrouped else ""
    return line + (" Review the group descriptions marked TODO." if result.drafts else "")
