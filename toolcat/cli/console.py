"""Printing. It imports little, so that `sync` starts quickly."""

import os
import sys

import click

from toolcat.report.inert import printable


def has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(text: str) -> None:
    click.echo(text, color=True)


def tell(text: str) -> None:
    """Progress and notes go to standard error."""
    click.echo(printable(text), err=True)
