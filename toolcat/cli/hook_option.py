"""`--hook`, which `add`, `import` and `init` share."""

from pathlib import Path

import click

from toolcat.cli.console import say
from toolcat.report.inert import printable
from toolcat.scaffold.hook import CONFIG, committed_payloads, hook_obstacle, hook_snippet
from toolcat.util.errors import UsageError

hook_option = click.option("--hook", is_flag=True, help=f"Also write {CONFIG}, and install the hook.")


def require_hook_setup(catalog: Path, *, syncs: bool = False) -> None:
    if obstacle := hook_obstacle():
        say(hook_snippet(catalog, syncs=syncs))
        raise UsageError(f"{obstacle}; nothing was written")


def announce_hook(*, syncs: bool = False) -> None:
    payloads = committed_payloads()
    hooks = "the hooks" if payloads or syncs else "the hook"
    reminder = f" Build {payloads} again before you commit." if payloads else ""
    say(printable(f"Wrote {CONFIG}, and installed {hooks}.{reminder}"))
