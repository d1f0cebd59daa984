"""Parsed YAML, kept between runs in a form that only someone who has the file can read.

A file may hold a credential that no search would recognise. So its values are encrypted, with the file's own bytes for
the key.
"""

from functools import cache, partial
from hashlib import shake_128

import msgspec

from toolcat.source.document import Document, read_document
from toolcat.source.yaml_reader import parse_yaml, read_yaml
from toolcat.util.data import Json, digest


class StoredYaml:
    def __init__(self, earlier: dict[str, bytes], program: str) -> None:
        """`program` stands for the code that parses."""
        self._earlier, self._program = earlier, program.encode()
        self.kept: dict[str, bytes] = {}  # For the next run, by a digest of each file that was read.

    def read(self, name: str, content: bytes) -> Document:
        """As `read_yaml`."""
        key = self._program + content
        if sealed := self._earlier.get(label := digest(key)):
            self.kept[label] = sealed
            return read_document(name, content, partial(_restored, *msgspec.json.decode(_ciphered(sealed, key))))
        document = read_yaml(name, content)
        if not document.error and not document.repeats:
            self.kept[label] = _ciphered(msgspec.json.encode([document.data, document.has_odd_keys]), key)
        return document


def _restored(data: Json, has_odd_keys: bool, name: str, text: str) -> Document:
    """Few runs need a position, so the file is parsed for those only when one does."""
    parsed = cache(partial(parse_yaml, name, text))
    return Document(name, text, data, lambda path, offset: parsed().offsets(path, offset), has_odd_keys=has_odd_keys)


def _ciphered(message: bytes, key: bytes) -> bytes:
    """SHAKE as a stream cipher, which is its own inverse. A key is only ever used for one message."""
    stream = shake_128(key).digest(len(message))
    return (int.from_bytes(message) ^ int.from_bytes(stream)).to_bytes(len(message))
