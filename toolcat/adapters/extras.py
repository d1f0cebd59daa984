"""Importing a framework that may not be installed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        message = f"this adapter's framework is missing or too old ({error}); run `pip install 'toolcat[{extra}]'`"
        raise ImportError(message, name=error.name) from error
