"""The messages of a request to Chat Completions."""

from collections.abc import Iterator

from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.util.data import as_list, dig


def faults(payload: Payload) -> Iterator[Violation]:
    """Only the calls since the user last spoke need their reasoning."""
    if not (level := payload.profile.conflicts.get("calls-without-reasoning")):
        return
    for index, message in reversed(list(enumerate(as_list(payload.body.get("messages"))))):
        if dig(message, "role") == "user":
            return
        if dig(message, "tool_calls") and not message.get("reasoning_details"):
            yield Violation(
                "tool calls are sent back without their `reasoning_details`",
                ("messages", index, "tool_calls"),
                "send the assistant's message back as it came",
                because="rejects this",
                severity=level,
            )
