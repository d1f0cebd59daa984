"""`--hook`, which `import` and `init` share."""

from pathlib import Path

import click

from toolcat.cli.common import say
from toolcat.report.inert import printable
from toolcat.scaffold.hook import CONFIG, committed_payloads, hook_obstacle, hook_snippet
from toolcat.util.errors import UsageError

hook_option = click.option("--hook", is_flag=True, help=f"Also write {CONFIG}, and install the hook.")


def require_hook_setup(catalog: Path) -> None:
    if obstacle := hook_obstacle():
        say(hook_snippet(catalog))
        raise UsageError(f"{obstacle}; nothing was written")


def announce_hook() -> None:
    if payloads := committed_payloads():
        say(printable(f"Wrote {CONFIG}, and installed both hooks. Build {payloads} again before you commit."))
    else:
        say(f"Wrote {CONFIG}, and installed the hook.")
