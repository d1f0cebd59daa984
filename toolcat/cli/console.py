"""Printing. It imports little, so that `sync` starts quickly."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from toolcat.report.inert import printable


class _Status:
    """One line on a terminal that says what is being done. Any other output takes its place."""

    def __init__(self) -> None:
        self._shown = ""

    def show(self, text: str) -> None:
        if text != self._shown and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            click.echo(f"\r{' ' * len(self._shown)}\r{text}", nl=False, err=True)
            self._shown = text


_status = _Status()
show_status = _status.show


@contextmanager
def status(text: str) -> Iterator[None]:
    show_status(text)
    try:
        yield
    finally:
        show_status("")


def has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(text: str) -> None:
    _status.show("")
    click.echo(text, color=True)


def tell(text: str) -> None:
    """Progress and notes go to standard error."""
    _status.show("")
    click.echo(printable(text), err=True)
