"""`build`."""

import sys
from pathlib import Path
from typing import get_args

import click

from toolcat.build.artifacts import Emit, artifacts
from toolcat.build.folder import earlier_emit, stale_files, write_folder
from toolcat.cli import common
from toolcat.cli.common import print_findings
from toolcat.cli.console import say
from toolcat.engine.lint import fails
from toolcat.engine.stored import load_and_check
from toolcat.findings import RANK, Severity
from toolcat.report.inert import printable
from toolcat.source.trees import disk_tree
from toolcat.util.errors import InputError
from toolcat.util.wording import code


@click.command("build")
@common.catalog_argument
@click.option(
    "--out", default="payloads", show_default=True, type=click.Path(path_type=Path), help="The folder to write."
)
@click.option(
    "--emit",
    type=click.Choice(get_args(Emit)),
    help="Also write the payloads and the tools' types as code. The default is what the folder was built with.",
)
@click.option("--check", "verify", is_flag=True, help="Write nothing, and fail if the files are stale.")
@common.no_cache_option
@common.fail_on_option
def build_command(catalog: Path, out: Path, emit: Emit | None, verify: bool, fail_on: Severity) -> None:
    """Check a catalog, then write its payloads and manifest."""

    checked = load_and_check(disk_tree(catalog))
    print_findings(checked.findings, "text", min("warning", fail_on, key=RANK.__getitem__), checked.subject)
    if fails(checked.findings, fail_on):
        raise InputError("the catalog has problems, so nothing was written")
    files = artifacts(checked.catalog, checked.compiled, emit or earlier_emit(out))
    if verify:
        stale = stale_files(out, files)
        lines = [f"stale: {out / name}" for name in stale]
        command = f"toolcat build --emit {emit}" if emit else "toolcat build"
        lines.append(f"Run `{command}`, and commit the result." if stale else f"{out} is up to date.")
    else:
        written, removed = write_folder(out, files)
        lines = [f"wrote {out / name}" for name in written] + [f"removed {out / name}" for name in removed]
        stale, lines = [], lines or [f"{out} is up to date."]
        lines += [
            f"note: {code(each.target.name)} cannot see its groups; add the manifest's `system_hint` to its prompt"
            for each in checked.compiled
            if each.plan.hides_groups
        ]
    say("\n".join(map(printable, lines)))
    sys.exit(int(bool(stale)))
