"""Whether a tool's description states the shape of its result.

Braces are reduced to symbols (`literals`), the text is sorted by what it speaks of (`topics`), and only what speaks of
the result is searched for a shape (`shapes`). Importing this compiles many patterns, so import it on first need.
"""

from collections.abc import Collection
from typing import Literal

from toolcat.schema.prose.language import is_english_or_korean
from toolcat.schema.prose.literals import reduce_literals
from toolcat.schema.prose.shapes import IN_ANY_LANGUAGE, OF_A_RESULT, SIGNATURE, UNANNOUNCED
from toolcat.schema.prose.topics import passages

Verdict = Literal["stated", "missing", "unreadable"]


def judge_result_shape(description: str, arguments: Collection[str] = ()) -> Verdict:
    """The names of the tool's arguments tell an example of a call from an example of a result."""
    if SIGNATURE.search(description):
        return "stated"
    text = reduce_literals(description, arguments)
    said = passages(text)
    if OF_A_RESULT.search(said["result"]):
        return "stated"
    if is_english_or_korean(text):
        return "stated" if UNANNOUNCED.search(said["other"]) else "missing"
    return "stated" if IN_ANY_LANGUAGE.search(said["other"]) else "unreadable"
