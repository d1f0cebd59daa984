"""The command line. Commands parse options and print; each imports only what it needs."""

from importlib import import_module
from keyword import iskeyword
from typing import Any

import click

from toolcat import __version__
from toolcat.util.errors import InputError, UsageError
from toolcat.util.memo import save_memos

# Each is `NAME_command`, in the module of its name.
_COMMANDS = (
    *("check", "build", "explain", "test", "search", "tokens", "measure", "diff"),
    *("add", "sync", "import", "init", "hook", "server"),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"{__name__}.{cmd_name}_" if iskeyword(cmd_name) else f"{__name__}.{cmd_name}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """The one error boundary. Any other exception is a bug, and keeps its traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this.
        except (UsageError, InputError, OSError) as error:
            ctx.exit(report_error(error))
        finally:
            save_memos()


def report_error(error: Exception) -> int:
    """Print it, and return the exit status."""
    from toolcat.report.inert import printable

    click.echo(f"error: {printable(str(error))}", err=True)
    return 1 if isinstance(error, InputError) else 2


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="toolcat")
def main() -> None:
    """Lint LLM tool catalogs, and compile them into each provider's payload."""
