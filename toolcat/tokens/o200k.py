"""OpenAI's o200k_base encoding. Building all of it is slow, and after an edit only a few texts need it."""

import re
from functools import cache
from itertools import compress, count
from pathlib import Path

import msgspec
import tiktoken

VOCABULARY_FILE = Path(__file__).with_name("o200k_base.msgpack")

_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD, _CONTRACTION = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
SPLIT = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# Places where `SPLIT` always splits: between a visible character and a space, and between a word and punctuation.
_SURE_SPLIT = rb"(?<=[!-~])(?= )|(?<=[A-Za-z0-9])(?=[!-&(-/:-@\[-`{-~])"
_LONGEST_TOKEN = 128
_MOST_PARTIAL_TEXTS, _LONGEST_PARTIAL_TEXT = 8, 6000

_texts_seen = count()


def encoding_for(text: str) -> tiktoken.Encoding:
    if next(_texts_seen) < _MOST_PARTIAL_TEXTS and len(text) <= _LONGEST_PARTIAL_TEXT:
        return partial_encoding(text)
    return whole_encoding()


@cache
def whole_encoding() -> tiktoken.Encoding:
    return _encoding(dict(zip(vocabulary(), count())))


def partial_encoding(text: str) -> tiktoken.Encoding:
    """With only the tokens that occur in this text. No merge can make another, so it encodes the text the same."""
    # tiktoken turns a lone surrogate into U+FFFD.
    encoded = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
    parts = {
        chunk[start:end]
        for chunk in set(re.split(_SURE_SPLIT, encoded))
        for start in range(len(chunk))
        for end in range(start + 1, min(start + _LONGEST_TOKEN, len(chunk)) + 1)
    }
    tokens = vocabulary()
    ranks = compress(count(), map(parts.__contains__, tokens))
    return _encoding({tokens[0]: 0} | {tokens[rank]: rank for rank in ranks})


@cache
def vocabulary() -> list[bytes]:
    """By rank."""
    return msgspec.msgpack.decode(VOCABULARY_FILE.read_bytes(), type=list[bytes])


def _encoding(ranks: dict[bytes, int]) -> tiktoken.Encoding:
    return tiktoken.Encoding("o200k_base", pat_str=SPLIT, mergeable_ranks=ranks, special_tokens={})
