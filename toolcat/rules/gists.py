"""What the checks that compare tools read inside them.

A tool's outline is its entry less its description, schemas and questions; a group's is its entry less its description.
A check that is not local keeps its findings through any edit that leaves the outlines, and every gist, as they were.
"""

from collections.abc import Callable
from typing import TypeAlias
from zlib import crc32

from msgspec import Struct

from toolcat.catalog.model import Group
from toolcat.compiler.compile import Compiled
from toolcat.providers.payload import Function
from toolcat.util.data import Json


class Share(Struct, frozen=True):
    """What one target gets of one group. The rest of `compiled` may be there only in part."""

    compiled: Compiled
    group: Group
    functions: list[Function]


Summarize: TypeAlias = Callable[[Share], Json]
Overall: TypeAlias = Callable[[list[Json]], Json]


class Gist(Struct, frozen=True):
    summarize: Summarize  # None where the check has no use for the group. It is stored, so it holds no user's text.
    overall: Overall  # From the groups' summaries, all that the check's findings depend on.
    on_each_target: bool  # Otherwise it is asked for one target only, and reads the catalog.


def key_of(text: str) -> int:
    """Stands for a text that is only ever compared with others."""
    return crc32(text.encode())
