"""`server`."""

import sys

import click

from toolcat.util.errors import UsageError


@click.command("server")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some clients add it unasked.
def server_command() -> None:
    """Run the language server, for an editor."""
    try:
        from toolcat.server.features import serve
    except ImportError as error:
        if (error.name or "").partition(".")[0] not in ("pygls", "lsprotocol"):
            raise
        raise UsageError("the server needs pygls 3 or later; run `pip install 'toolcat[lsp]'`") from None
    sys.exit(serve())
