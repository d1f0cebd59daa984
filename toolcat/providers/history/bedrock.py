"""The messages of a request to Bedrock's Converse API."""

from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.util.data import as_list, dig


def faults(payload: Payload) -> Iterator[Violation]:
    if payload.entries or "toolConfig" in payload.body:
        return
    for turn, message in enumerate(as_list(payload.body.get("messages"))):
        for index, block in enumerate(as_list(dig(message, "content"))):
            if dig(block, "toolUse") or dig(block, "toolResult"):
                path = ("messages", turn, "content", index)
                yield Violation("messages use tools, and there is no `toolConfig`", path, "send it on every turn")
                return
