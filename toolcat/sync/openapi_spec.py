"""Finding the parts of an OpenAPI document, through its references."""

import hashlib
import re

from msgspec import Struct

from toolcat.schema.refs import pointer, reference_to
from toolcat.util.data import Json, JsonObject, KeyPath, as_text, dig, without
from toolcat.util.wording import code

LONGEST_NAME = 64

_HASH_LENGTH = 6


class Unusable(Exception):
    """Why an operation cannot become a tool. It names no line, since moving an operation is no change."""


class Part(Struct, frozen=True):
    """A value of the document, with the place where it is written."""

    root: JsonObject
    path: KeyPath = ()

    @property
    def value(self) -> Json:
        return dig(self.root, *self.path)

    def child(self, *steps: str | int) -> "Part":
        return Part(self.root, self.path + steps)

    def malformed(self, problem: str) -> Unusable:
        return Unusable(f"{code(reference_to(self.path), limit=200)} {problem}")

    def mapping(self) -> JsonObject:
        """Empty where the part is absent."""
        if self.value is not None and type(self.value) is not dict:
            raise self.malformed("is not a mapping")
        return self.value or {}

    def items(self) -> list["Part"]:
        if self.value is not None and type(self.value) is not list:
            raise self.malformed("is not a list")
        return [self.child(index) for index in range(len(self.value or ()))]

    def target(self) -> "Part":
        """Where this part's `$ref` leads."""
        ref = self.value["$ref"]
        if type(ref) is not str:
            raise self.child("$ref").malformed("is not text")
        if not ref.startswith("#"):
            # An address may hold a credential.
            file = re.split("[?#]", ref)[0].rpartition("/")[2].rpartition("@")[2]
            raise Unusable(f"it refers to {code(file)}, outside the document; bundle the document into one file")
        # A schema that was pasted in whole still points from its own root, as in `#/$defs/Name`.
        for size in range(len(self.path) + 1):
            if (path := pointer(dig(self.root, *self.path[:size]), ref)) is not None and (size or path):
                return Part(self.root, self.path[:size] + path)
            if ref == "#":
                break
        raise Unusable(f"the reference {code(ref)} leads nowhere")

    def fields(self) -> dict[str, "Part"]:
        """The keys of an object that may be a reference. A key beside a `$ref` replaces that of its target."""
        found: dict[str, Part] = {}
        part, seen = self, {self.path}
        while True:
            found = {key: part.child(key) for key in without(part.mapping(), "$ref")} | found
            if "$ref" not in part.mapping():
                return found
            part = part.target()
            if part.path in seen:
                raise self.malformed("refers to itself")
            seen.add(part.path)


def values_of(fields: dict[str, Part]) -> JsonObject:
    return {key: part.value for key, part in fields.items()}


def prose(value: Json) -> str:
    return as_text(value).strip()


def with_hash(name: str, identity: str) -> str:
    """A name that stays apart from its likes, whatever else the document holds."""
    digest = hashlib.sha256(identity.encode()).hexdigest()[:_HASH_LENGTH]
    return f"{name[: LONGEST_NAME - _HASH_LENGTH - 1]}_{digest}"


def legal_name(text: str, punctuation: str = "_-") -> str:
    """Empty if no character of the text is allowed."""
    name = "_".join(re.findall(f"[A-Za-z0-9{re.escape(punctuation)}]+", text))
    return with_hash(name, text) if len(name) > LONGEST_NAME else name
