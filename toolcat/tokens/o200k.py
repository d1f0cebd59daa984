"""OpenAI's o200k_base encoding. Building all of it is slow, and after an edit only a few texts need it."""

import re
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from zlib import crc32

import msgspec
import tiktoken

# A hash table, so that a few tokens can be looked up without reading all. It is a list of buckets, each a packed map
# from token to rank. A token is in the bucket whose index is its CRC-32 modulo their number.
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
_MOST_PARTIAL_TEXTS, _LONGEST_PARTIAL_TEXT = 16, 6000

_texts_seen = count()
_unpack_bucket = msgspec.msgpack.Decoder(dict[bytes, int]).decode


def encoding_for(text: str) -> tiktoken.Encoding:
    if next(_texts_seen) < _MOST_PARTIAL_TEXTS and len(text) <= _LONGEST_PARTIAL_TEXT:
        return partial_encoding(text)
    return whole_encoding()


@cache
def whole_encoding() -> tiktoken.Encoding:
    return _encoding(vocabulary())


def partial_encoding(text: str) -> tiktoken.Encoding:
    """With only the tokens that occur in this text. No merge can make another, so it encodes the text the same."""
    # tiktoken turns a lone surrogate into U+FFFD.
    encoded = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
    ranks = {b"!": 0}  # tiktoken refuses an empty vocabulary.
    for chunk in set(re.split(_SURE_SPLIT, encoded)):
        ranks |= _tokens_in(chunk)
    return _encoding(ranks)


def vocabulary() -> dict[bytes, int]:
    """Each token's rank."""
    ranks: dict[bytes, int] = {}
    for bucket in _buckets():
        ranks |= _unpack_bucket(bucket)
    return ranks


@lru_cache(maxsize=4096)  # Each provider's rendering of a tool has the same words.
def _tokens_in(chunk: bytes) -> dict[bytes, int]:
    parts = {
        chunk[start:end]
        for start in range(len(chunk))
        for end in range(start + 1, min(start + _LONGEST_TOKEN, len(chunk)) + 1)
    }
    buckets = _buckets()
    # A search of the packed bytes is quicker than unpacking them, and most parts are no token.
    likely = ((part, bucket) for part in parts if part in (bucket := buckets[crc32(part) % len(buckets)]))
    return {part: rank for part, bucket in likely if (rank := _unpack_bucket(bucket).get(part)) is not None}


@cache
def _buckets() -> list[bytes]:
    return msgspec.msgpack.decode(VOCABULARY_FILE.read_bytes(), type=list[bytes])


def _encoding(ranks: dict[bytes, int]) -> tiktoken.Encoding:
    return tiktoken.Encoding("o200k_base", pat_str=SPLIT, mergeable_ranks=ranks, special_tokens={})
