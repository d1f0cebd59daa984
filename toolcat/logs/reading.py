"""A log's requests, one at a time. A tool list that an earlier line had, to the byte, is not parsed or read again."""

import gc
import re
from collections import OrderedDict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from toolcat.engine.check import find_request
from toolcat.facts.profiles import Profile
from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.providers.recognize import TOOL_LISTS
from toolcat.providers.request import RequestOptions, read_request
from toolcat.providers.table import PROVIDERS
from toolcat.schema.survey import Survey
from toolcat.source.document import Document, Unreadable, read_document
from toolcat.source.json_lines import Lines
from toolcat.source.json_reader import parse_around, value_text
from toolcat.util.data import Json, as_text, dig
from toolcat.util.wording import code

_TOOLS_KEY = re.compile(r'"(?:tools|functions)"\s*:\s*(?=\[)')
# In characters of JSON. What is kept for a list takes about 15 bytes for each.
_KEPT_SIZE, _LEAST_SIZE = 6_000_000, 20_000
_KEPT_PROFILES = 32
_PROFILE_KEYS = ("model", "modelId", "anthropic_version")
_LINES_A_SWEEP, _LINES_A_FULL_SWEEP = 50, 2000


class Request(Struct, frozen=True):
    line: int
    document: Document  # Of this line alone.
    payload: Payload | None  # None where the line cannot be parsed, or its API cannot be told.


class _ToolList:
    def __init__(self, text: str = "", tools: Json = None) -> None:
        self.text, self.tools = text, tools
        self.surveys: dict[str, Survey] = {}
        self.memo_for = lru_cache(_KEPT_PROFILES)(lambda _api, _model: dict[object, Any]())

    @property
    def size(self) -> int:
        return max(len(self.text), _LEAST_SIZE)


def read_log(log: Lines, options: RequestOptions) -> Iterator[Request]:
    reader = _LogReader(log.name, options)
    for count, (number, line) in enumerate(log.lines, 1):
        yield Request(number, *reader.read(line))
        # The command line turns the collector off, which only a run of bounded length can afford.
        if count % _LINES_A_SWEEP == 0:
            gc.collect(0 if count % _LINES_A_FULL_SWEEP else 2)


class _LogReader:
    def __init__(self, name: str, options: RequestOptions) -> None:
        self._name, self._options = name, options
        self._lists = OrderedDict[int, _ToolList]()  # By the id of `tools`, with the last used at the end.
        self._no_list = _ToolList()
        self._profile = lru_cache(_KEPT_PROFILES)(self._new_profile)

    def read(self, line: bytes) -> tuple[Document, Payload | None]:
        document, api = find_request(read_document(self._name, line.rstrip(b"\r\n"), self._parse), self._options.api)
        if document.error and not line.endswith(b"\n") and not line.rstrip().endswith(b"}"):
            document.error = Unreadable(
                "the last line is cut short", len(document.text), "remove it, or wait until it is written whole"
            )
        if document.error or api is None:
            return document, None
        request = document.data
        profile = self._profile(api, *(as_text(dig(request, key)) for key in _PROFILE_KEYS))
        tool_list = self._list_of(document)
        memo = tool_list.memo_for(api, (profile.model, profile.platform))
        payload = replace(read_request(request, profile, tool_list.surveys, memo), audience=self._options.audience)
        if not tool_list.surveys:
            tool_list.surveys = {each.name: each.schema for each in payload.functions if each.schema}
        return document, payload if payload.entries or payload.malformed else _unless_no_request(payload)

    def _new_profile(self, api: str, *values: str) -> Profile:
        return self._options.profile(dict(zip(_PROFILE_KEYS, values, strict=True)), api)

    def _parse(self, name: str, text: str) -> Document:
        known, position = [], 0
        while match := _TOOLS_KEY.search(text, position):
            position = match.end()
            for each in reversed(self._lists.values()):
                if text.startswith(each.text, position):
                    known.append((position, position + len(each.text), each.tools))
                    position += len(each.text)
                    break
        return parse_around(name, text, known)

    def _list_of(self, document: Document) -> _ToolList:
        path = next((path for path in TOOL_LISTS if type(dig(document.data, *path)) is list), None)
        if path is None:
            return self._no_list
        tools = dig(document.data, *path)
        if id(tools) not in self._lists:
            self._lists[id(tools)] = _ToolList(value_text(document, path), tools)
            while len(self._lists) > 1 and sum(each.size for each in self._lists.values()) > _KEPT_SIZE:
                self._lists.popitem(last=False)
        self._lists.move_to_end(id(tools))
        return self._lists[id(tools)]


def _unless_no_request(payload: Payload) -> Payload:
    """A request without tools passes in a log, so a line that is no request at all must not be taken for one."""
    api = payload.profile.api
    if type(payload.request) is list or not payload.body.keys().isdisjoint(("tools", *PROVIDERS[api].REQUEST_KEYS)):
        return payload
    violation = Violation(f"this line is not in the shape of {code(api)}", (), "keep only requests in the log")
    return replace(payload, malformed=(violation,), unreadable=(violation,))
