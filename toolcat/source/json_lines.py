"""Opening a file or standard input that holds either one JSON value or one on each line."""

import codecs
import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from toolcat.source.document import MAX_FILE_BYTES
from toolcat.util.errors import UsageError

_SUFFIXES = (".jsonl", ".ndjson")
_BUFFER_BYTES = 1 << 20  # A request with its tools is a long line.
_NOT_TEXT = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"\x1f\x8b")  # The last is gzip.


class Whole(Struct, frozen=True):
    name: str
    content: bytes


class Lines(Struct, frozen=True):
    name: str
    lines: Iterator[tuple[int, bytes]]  # Each that is not blank, after its number.


@contextmanager
def open_json(file: str) -> Iterator[Whole | Lines]:
    """`-` is standard input. The content decides which it is, unless the name does."""
    name = "<stdin>" if file == "-" else file
    with _open(file) as stream:
        lines = _lines(stream)
        head, filled = list[bytes](), list[bytes]()
        for line in lines:
            head.append(line)
            if not _is_blank(line):
                filled.append(line)
            if len(filled) == 2:
                break
        if _is_log(name, filled):
            yield Lines(
                name, ((number, line) for number, line in zip(count(1), chain(head, lines)) if not _is_blank(line))
            )
        else:
            yield Whole(name, b"".join([*head, stream.read(MAX_FILE_BYTES + 1)]))


def _open(file: str) -> AbstractContextManager[BinaryIO]:
    if file == "-":
        if sys.stdin is None:
            raise UsageError("cannot read standard input: it is closed")
        return nullcontext(sys.stdin.buffer)
    try:
        return Path(file).open("rb", _BUFFER_BYTES)
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, no more than it takes to see that."""
    while line := stream.readline(MAX_FILE_BYTES + 3):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(_BUFFER_BYTES)


def _is_blank(line: bytes) -> bool:
    return line.isspace() or (line.startswith(codecs.BOM_UTF8) and not line[len(codecs.BOM_UTF8) :].strip())


def _is_log(name: str, first_lines: list[bytes]) -> bool:
    if not first_lines or first_lines[0].startswith(_NOT_TEXT) or len(first_lines[0]) > MAX_FILE_BYTES:
        return False
    first = first_lines[0]
    if first.removeprefix(codecs.BOM_UTF8).strip() in (b"{", b"["):
        return False
    if name.lower().endswith(_SUFFIXES):
        return True
    if len(first_lines) == 1:
        return False
    # A log that was rotated, or taken with `tail -c`, starts in the middle of a line.
    is_cut = not first.rstrip().endswith((b"[", b",", b":")) and _is_value(first_lines[1], dict)
    return is_cut or _is_value(first, dict, list)


def _is_value(line: bytes, *kinds: type) -> bool:
    try:
        return type(json.loads(line)) in kinds
    except (ValueError, RecursionError):
        return False
