"""For models whose rendering is not known at all: a scaling of the definition's JSON."""

from toolcat.providers.payload import Function, Payload
from toolcat.tokens.messages import Conversation
from toolcat.tokens.meter import Features, Measure, Meter, nothing, plain_conversation
from toolcat.util.data import compact


def _definition(function: Function, _payload: Payload, measure: Measure) -> Features:
    schema = function.schema.root if function.schema else {}
    text = compact({"name": function.name, "description": function.description, "parameters": schema})
    return {"json": measure(text), "tool": 1}


def _tool_frame(_payload: Payload, _conversation: Conversation, _measure: Measure) -> Features:
    return {"tools": 1}


METER = Meter(_definition, nothing, _tool_frame, plain_conversation)
