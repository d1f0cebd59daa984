"""The text of a request's messages, in any API's shape. Other content is listed as uncounted."""

from msgspec import Struct

from toolcat.util.data import Json, JsonObject, as_object, as_text, dig, present
from toolcat.util.wording import code

_SYSTEM_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
_MESSAGE_KEYS = ("messages", "input", "contents")
_OUTSIDE = {
    ("previous_response_id",): "the stored conversation",
    ("previous_interaction_id",): "the stored conversation",
    ("conversation",): "the stored conversation",
    ("prompt",): "the stored prompt",
    ("cachedContent",): "the cached content",
    ("mcp_servers",): "the tools of remote MCP servers",
    ("response_format", "json_schema"): "the output schema",
    ("text", "format", "schema"): "the output schema",
    ("output_config", "format"): "the output schema",
    ("output_format",): "the output schema",
    ("generationConfig", "responseSchema"): "the output schema",
    ("generationConfig", "responseJsonSchema"): "the output schema",
    ("reasoning", "mode"): "what the reasoning mode adds",
}


class Message(Struct, frozen=True):
    is_system: bool
    texts: tuple[str, ...]


class Conversation(Struct, frozen=True):
    messages: tuple[Message, ...] = ()
    uncounted: tuple[str, ...] = ()

    @property
    def has_system(self) -> bool:
        return any(message.is_system for message in self.messages)

    def without(self, text: str) -> "Conversation":
        """The conversation with the first occurrence of `text` removed from each system text."""
        messages = [
            Message(True, tuple(own.replace(text, "", 1) for own in message.texts)) if message.is_system else message
            for message in self.messages
        ]
        return Conversation(tuple(messages), self.uncounted)


def system_only(prompt: str) -> Conversation:
    if not prompt:
        return Conversation()
    return Conversation((Message(True, (prompt,)),))


def read_conversation(body: JsonObject) -> Conversation:
    uncounted = [
        name for path, name in _OUTSIDE.items() if path[0] in body and dig(body, *path) not in (None, "standard", [])
    ]

    def texts(content: Json) -> tuple[str, ...]:
        if type(content) is list:
            return tuple(text for part in content for text in texts(part))
        if type(content) is str:
            return (content,) if content else ()
        part = present(as_object(content))
        if part.get("tool_calls") or part.get("function_call"):
            uncounted.append("tool calls")
        kind = as_text(part.get("type"))
        if kind in ("", "message") and not part.keys().isdisjoint(("content", "parts", "role")):
            return texts(part.get("content", part.get("parts")))
        if type(part.get("text")) is str:
            return (part["text"],)
        if part and "cachePoint" not in part and kind != "additional_tools":
            uncounted.append(f"{code(kind or next(iter(part)))} content")
        return ()

    messages = [Message(True, texts(body[key])) for key in _SYSTEM_KEYS if body.get(key)]
    for key in _MESSAGE_KEYS:
        given = body.get(key) or []
        items = given if type(given) is list else [given]
        for item in items:
            messages.append(Message(dig(item, "role") in ("system", "developer"), texts(item)))
    return Conversation(tuple(m for m in messages if m.texts), tuple(dict.fromkeys(uncounted)))
