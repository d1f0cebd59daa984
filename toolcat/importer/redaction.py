"""Leaving credentials out of what `import` writes and prints."""

import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from toolcat.util.credentials import (
    TextRange,
    credential_ranges,
    doubtful_url_values,
    is_builtin_credential,
    is_credential,
    is_harmless,
    is_like_a_path,
    is_random,
    is_secret_name,
    is_wordy,
    replaced,
)
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, as_text
from toolcat.util.wording import code

Sections = dict[str, JsonObject]  # A catalog's `tools`, `groups` and `targets`.

REDACTED = "<redacted>"
URL_PLACEHOLDER = "${SECRET}"

_DROPPED = object()
_SAMPLES = ("default", "const", "example")
_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas")
_SAME_ARGUMENT = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties")


class Redactor:
    """It remembers each credential that it is told of or meets, so that a copy with no name beside it goes too."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        """`paths` are the user's files and folders, whose names may look generated and are no secret."""
        self._paths = " ".join(paths)
        self._known: set[str] = set()
        self._known_words: set[str] = set()
        self._left_out: list[KeyPath] = []

    def learn(self, secret: str) -> None:
        secret = re.sub(r"(?i)\A(?:bearer|basic|token) +", "", secret)
        for text in (secret, unquote(secret), *secret.split()):
            if len(text) >= 6 and not is_wordy(text):
                self._known.add(text)
        # A password such as `postgres` would take that word out of every description.
        if len(secret) >= 4 and secret not in self._known:
            self._known_words.add(secret)

    def learn_url(self, url: str) -> None:
        for part, name, (start, end) in doubtful_url_values(url):
            if part == "user" or is_credential(name, url[start:end]) or is_random(url[start:end]):
                self.learn(url[start:end])

    def learn_headers(self, headers: Mapping[str, str]) -> None:
        for name, value in headers.items():
            if not is_harmless(name, value):
                self.learn(value)

    def learn_settings(self, settings: Iterable[tuple[str, str]]) -> None:
        """From environment variables, or a command's options."""
        for name, value in settings:
            is_path = is_like_a_path(value) and not is_random(value)
            if is_credential(name, value) and not is_path and name not in ("PWD", "OLDPWD"):
                self.learn(value)
            for start, end in credential_ranges(value):
                self.learn(value[start:end])

    def message(self, text: str) -> str:
        """Nothing is lost by hiding too much of a message, so whatever looks generated goes too."""
        ranges = self._ranges(text)
        for match in re.finditer(r"[A-Za-z0-9+_-]{16,}", text):
            if is_random(match[0]) and match[0].rstrip("_") not in self._paths:
                ranges.append(match.span())
        for match in re.finditer(r"[?&]([\w-]+)=([^\s&\"'`]+)", text):
            if not is_harmless(match[1], match[2]):
                ranges.append(match.span(2))
        return replaced(text, ranges, lambda _: REDACTED)

    def server_message(self, text: str) -> str:
        """A server's log or error may repeat a credential that is short, or an ordinary word."""
        patterns = (rf"(?<!\w){re.escape(word)}(?!\w)" for word in self._known_words)
        ranges = [match.span() for pattern in patterns for match in re.finditer(pattern, text)]
        return self.message(replaced(text, ranges, lambda _: REDACTED))

    def catalogs(self, catalogs: list[Sections]) -> list[tuple[Sections, list[KeyPath]]]:
        """Each without its credentials, and where those were."""
        while True:
            known = len(self._known)
            result = [self._catalog(sections) for sections in catalogs]
            if len(self._known) == known:  # Otherwise a copy may stand before the place where it was recognised.
                return result

    def _catalog(self, sections: Sections) -> tuple[Sections, list[KeyPath]]:
        self._left_out = []
        kept = {
            section: {name: self._entry(entry, (section, name)) for name, entry in entries.items()}
            for section, entries in sections.items()
        }
        return kept, list(dict.fromkeys(self._left_out))

    def _entry(self, entry: JsonObject, path: KeyPath) -> JsonObject:
        def field(key: str, value: Json) -> Json:
            at = (*path, key)
            if key in ("parameters", "returns"):
                return self._schema(value, at, "")
            if key == "examples":
                return self._samples(value, at, "")
            if key in ("builtin_tools", "x-imported"):
                return self._data(value, at, "", strict=True)
            return value if key in ("tools", "tool_choice") else self._data(value, at, "")

        return _kept({key: field(key, value) for key, value in entry.items()})

    def _schema(self, schema: Json, path: KeyPath, argument: str) -> Json:
        if isinstance(schema, list):
            return [self._schema(item, (*path, index), argument) for index, item in enumerate(schema)]
        if not isinstance(schema, dict):
            return self._text(schema, path) if isinstance(schema, str) else schema
        if len(as_list(schema.get("enum"))) > 1:
            argument = ""  # A choice among public values.
        elif schema.get("format") == "password":
            argument = "password"
        return _kept({key: self._keyword(key, value, (*path, key), argument) for key, value in schema.items()})

    def _keyword(self, key: str, value: Json, path: KeyPath, argument: str) -> Json:
        if key == "default" and _has_a_generated_path(as_text(value)):
            return self._drop("", path)
        if key == "description" and is_secret_name(argument):  # As in "Defaults to ...".
            for word in filter(is_random, re.findall(r"[A-Za-z0-9_+/=-]{16,}", as_text(value))):
                self.learn(word)
        if key in _SAMPLES:
            return self._sample(value, path, argument)
        if key in ("examples", "enum"):
            return self._samples(value, path, argument)
        if key in _NAMED_SCHEMAS and isinstance(value, dict):
            return {name: self._schema(item, (*path, name), name) for name, item in value.items()}
        if key.startswith("x-") or key == "_meta":
            return self._data(value, path, key)
        return self._schema(value, path, argument if key in _SAME_ARGUMENT else "")

    def _sample(self, value: Json, path: KeyPath, name: str) -> Json:
        """A default or an example goes whole, since what is left of it would be wrong."""
        return value if self._data(value, path, name) == value else _DROPPED

    def _samples(self, values: Json, path: KeyPath, name: str) -> Json:
        if not isinstance(values, list) or not values:
            return self._sample(values, path, name)
        samples = [self._sample(value, (*path, index), name) for index, value in enumerate(values)]
        return [sample for sample in samples if sample is not _DROPPED] or _DROPPED

    def _data(self, value: Json, path: KeyPath, name: str, *, strict: bool = False) -> Json:
        """With `strict`, URLs and headers keep only what is plainly no credential."""
        if isinstance(value, list):
            items = [
                self._data(item, (*path, index), _option_before(value, index) or name, strict=strict)
                for index, item in enumerate(value)
            ]
            return [item for item in items if item is not _DROPPED]
        if isinstance(value, dict):
            return _kept({key: self._member(value, key, path, name, strict) for key in value})
        if type(value) is int and value >= 100_000 and is_credential(name, str(value)):
            return self._drop(str(value), path, name)
        if not isinstance(value, str):
            return value
        if is_credential(name, value) or (strict and _is_doubtful(name, value, path)):
            return self._drop(value, path, name)
        if name.startswith("-") and credential_ranges(f"{name} {value}"):
            return self._drop(value, path)
        return self._text(self._url(value, path) if strict else value, path)

    def _member(self, mapping: JsonObject, key: str, path: KeyPath, name: str, strict: bool) -> Json:
        value, at = mapping[key], (*path, key)
        if self._ranges(key):
            return self._drop("", (*path, REDACTED))
        if key in ("parameters", "input_schema") and "properties" in as_object(value):
            return self._schema(value, at, "")
        if key == "value" and is_secret_name(name):  # As in `domain_secrets: [{name: STRIPE, value: ...}]`.
            key = name
        elif key == "value":  # As in `{name: X-Api-Key, value: ...}`.
            key = as_text(mapping.get("name")) or as_text(mapping.get("key")) or name
        elif isinstance(value, str) and is_random(value) and is_credential(name, value):
            key = name  # As in `{credentials: {github: ...}}`.
        return self._data(value, at, key, strict=strict)

    def _url(self, url: str, path: KeyPath) -> str:
        self.learn_url(url)
        # From the right, so that the earlier positions stay true.
        for part, name, (start, end) in reversed(list(doubtful_url_values(url))):
            if part == "query":
                url = _without_parameter(url, start, end)
            elif part == "user":
                url = re.sub(r"(?<=://)[^/?#]*@", "", url, count=1)
            else:
                url = url[:start] + URL_PLACEHOLDER + url[end:]
            is_named = part == "query" and name and not is_random(name)
            self._left_out.append((*path, f"?{name}" if is_named else f"({part})"))
        return url

    def _text(self, text: str, path: KeyPath) -> str:
        if not (ranges := self._ranges(text)):
            return text
        for start, end in ranges:
            self.learn(text[start:end])
        self._left_out.append(path)
        return replaced(text, ranges, lambda _: REDACTED)

    def _drop(self, secret: str, path: KeyPath, name: str = "") -> object:
        # What goes only for want of proof, such as a header `X-Client: books-v2`, may well be named elsewhere.
        if is_random(secret) or is_credential(name, secret):
            self.learn(secret)
        self._left_out.append(path)
        return _DROPPED

    def _ranges(self, text: str) -> list[TextRange]:
        return [*credential_ranges(text), *self._copies(text)]

    def _copies(self, text: str) -> Iterator[TextRange]:
        for secret in self._known:
            if secret in text:
                yield from (match.span() for match in re.finditer(re.escape(secret), text))


def left_out_note(path: KeyPath) -> str:
    section, name, *steps = path
    place = "".join(
        f"[{step}]" if isinstance(step, int) else step if step[:1] in "?(" else f".{step}" for step in steps
    )
    return f"left out a possible credential at {code(place[1:], 200)} of the {str(section)[:-1]} {code(name)}"


def _is_doubtful(name: str, value: str, path: KeyPath) -> bool:
    is_a_header = any(str(step).lower().endswith("headers") for step in path[2:-1])
    if is_a_header and path[-1] != "name":
        return not is_harmless(name, value)
    return is_builtin_credential(name, value)


def _has_a_generated_path(url: str) -> bool:
    """A default is used as it stands, so unlike a link in prose, its URL may be all that a service asks for."""
    segments = (url[start:end] for part, _, (start, end) in doubtful_url_values(url) if part == "path")
    return any(re.fullmatch(r"[\w-]{20,}", segment) and is_random(segment) for segment in segments)


def _option_before(items: list[Json], index: int) -> str:
    """The option that an item of a command line is the value of, as in `[--token, ...]`."""
    before = as_text(items[index - 1]) if index else ""
    return before if before.startswith("-") and not as_text(items[index]).startswith("-") else ""


def _without_parameter(url: str, start: int, end: int) -> str:
    """`start` and `end` are those of its value."""
    opening = max(url.rfind(mark, 0, start) for mark in "?&#")
    if url[end : end + 1] == "&":
        return url[: opening + 1] + url[end + 1 :]
    return url[:opening] + url[end:]


def _kept(mapping: JsonObject) -> JsonObject:
    return {key: value for key, value in mapping.items() if value is not _DROPPED}
