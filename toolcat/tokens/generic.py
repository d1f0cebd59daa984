"""For models whose rendering is not known at all: a scaling of the definition's JSON."""

from toolcat.providers.payload import Function, Payload
from toolcat.tokens.messages import Conversation
from toolcat.tokens.meter import Features, Meter, TokenCounter, conversation_features, no_summary
from toolcat.util.data import compact


def _definition(function: Function, _payload: Payload, tokens_in: TokenCounter) -> Features:
    schema = function.schema.root if function.schema else {}
    text = compact({"name": function.name, "description": function.description, "parameters": schema})
    return {"json": tokens_in(text), "tool": 1}


def _tool_frame(_payload: Payload, _conversation: Conversation, _tokens_in: TokenCounter) -> Features:
    return {"tools": 1}


METER = Meter(_definition, no_summary, _tool_frame, conversation_features)
