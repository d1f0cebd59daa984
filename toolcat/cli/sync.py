"""`sync`."""

import os
import shlex
import sys
from pathlib import Path

import click

from toolcat.cli import report_error
from toolcat.cli.console import say, tell
from toolcat.report.updates import update_text
from toolcat.sync.choosing import sources_of
from toolcat.sync.local import is_local
from toolcat.sync.locking import Update, plan_update
from toolcat.sync.reading import Session, project_of, read_upstream
from toolcat.sync.selection import selected
from toolcat.util.errors import UsageError
from toolcat.util.files import write_files
from toolcat.util.wording import names

timeout_option = click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), default=60, show_default=True, help="Seconds for each source."
)


@click.command("sync")
@click.argument("catalog", default="catalog", type=click.Path(path_type=Path))
@click.option("--source", "only", multiple=True, metavar="NAME", help="Only this source.")
@click.option("--check", "verify", is_flag=True, help="Write nothing, and fail if a source differs from its lock.")
@click.option("--local", is_flag=True, help="Only the sources that this repository defines.")
@timeout_option
def sync_command(catalog: Path, only: tuple[str, ...], verify: bool, local: bool, timeout: float) -> None:
    """Read each source, and bring its lock up to date. This runs the code and the commands that the catalog names."""
    session = Session(project=project_of(catalog), variables=dict(os.environ), timeout=timeout, log=tell)
    sources = sources_of(catalog, only)
    if local and (remote := [source.name for source in sources if not is_local(source, session.project)]):
        tell(f"note: `--local` leaves out {names(remote)}")
        sources = [source for source in sources if source.name not in remote]
    updates: list[Update] = []
    for source in sources:
        try:
            upstream = selected(read_upstream(source, session), source)
            updates.append(plan_update(source, upstream))
        except UsageError as error:
            report_error(error)
            continue
        for note in upstream.notes:
            tell(f"note: {source.name}: {note}")
    has_failed = len(updates) < len(sources)
    if has_failed and not verify:
        raise UsageError("no lock was changed" + ("; `--source NAME` syncs one source alone" if updates else ""))
    if not verify:
        write_files({Path(update.source.lock_file): update.text for update in updates if update.text})
    for update in updates:
        say(update_text(update, is_written=not verify))
    has_drifted = verify and any(update.has_drifted for update in updates)
    if has_drifted:
        command = "toolcat sync" if catalog == Path("catalog") else f"toolcat sync {shlex.quote(str(catalog))}"
        tell(f"Run `{command}`, and commit the locks.")
    sys.exit(2 if has_failed else int(has_drifted))
