"""Each API's official client against a loopback server, and the responses to script it with."""

import json
from collections.abc import Callable
from contextlib import contextmanager
from typing import NamedTuple

import anthropic
import botocore.session
import openai
from google import genai

from tests.support import loopback


class Wire(NamedTuple):
    opening: Callable  # From the payload, the first request.
    send: Callable  # From the server's URL, the client's method.
    reply: Callable  # From a stop reason and (name, arguments) pairs, the response's body.
    calling: str  # The stop reason of a turn with calls.
    finished: str


def _responses(reason, calls):
    is_detail = reason not in openai.types.responses.ResponseStatus.__args__
    output = [
        {"type": "function_call", "id": f"f{i}", "call_id": f"c{i}", "name": name, "arguments": json.dumps(arguments)}
        for i, (name, arguments) in enumerate(calls)
    ]
    status = {"status": "incomplete", "incomplete_details": {"reason": reason}} if is_detail else {"status": reason}
    return {"id": "r1", "output": output, **status}


def _chat(reason, calls):
    made = [
        {"id": f"c{i}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for i, (name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", **({"tool_calls": made} if made else {"content": "Done."})}
    return {"id": "r1", "choices": [{"index": 0, "finish_reason": reason, "message": message}]}


def _claude(reason, calls):
    made = [{"type": "tool_use", "id": f"c{i}", "name": name, "input": given} for i, (name, given) in enumerate(calls)]
    return {"id": "r1", "type": "message", "role": "assistant", "content": made, "stop_reason": reason}


def _gemini(reason, calls):
    parts = [{"functionCall": {"name": name, "args": given}, "thoughtSignature": "c2ln"} for name, given in calls]
    return {
        "candidates": [{"finishReason": reason, "content": {"role": "model", "parts": parts or [{"text": "Done."}]}}]
    }


def _interaction(reason, calls):
    steps = [
        {"type": "function_call", "id": f"c{i}", "name": name, "arguments": given}
        for i, (name, given) in enumerate(calls)
    ]
    return {"id": "r1", "status": reason, "steps": steps}


def _bedrock(reason, calls):
    uses = [{"toolUse": {"toolUseId": f"c{i}", "name": name, "input": given}} for i, (name, given) in enumerate(calls)]
    return {"stopReason": reason, "output": {"message": {"role": "assistant", "content": uses or [{"text": "Done."}]}}}


def openai_client(url):
    return openai.OpenAI(base_url=url, api_key="test", max_retries=0)


def claude_client(url):
    return anthropic.Anthropic(base_url=url, api_key="test", max_retries=0)


def _through_gemini(method):
    def send(url):
        client = genai.Client(api_key="test", vertexai=False, http_options={"base_url": url})
        return lambda **request: method(client)(**request)  # A client that is collected closes its connections.

    return send


def _converse(url):
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    session = botocore.session.get_session()
    session.set_default_client_config(botocore.config.Config(defaults_mode="standard"))
    return session.create_client("bedrock-runtime", "us-east-1", endpoint_url=url, **keys).converse


HELLO = [{"role": "user", "content": "Hi"}]
WIRES = {
    "openai": Wire(
        lambda payload: {"model": "m", "input": "Hi", **payload},
        lambda url: openai_client(url).responses.create,
        _responses,
        "completed",
        "completed",
    ),
    "chat": Wire(
        lambda payload: {"model": "m", "messages": HELLO, **payload},
        lambda url: openai_client(url).chat.completions.create,
        _chat,
        "tool_calls",
        "stop",
    ),
    "claude": Wire(
        lambda payload: {"model": "m", "max_tokens": 9, "messages": HELLO, **payload},
        lambda url: claude_client(url).beta.messages.create,
        _claude,
        "tool_use",
        "end_turn",
    ),
    "gemini": Wire(
        lambda payload: {"model": "m", "contents": "Hi", "config": payload},
        _through_gemini(lambda client: client.models.generate_content),
        _gemini,
        "STOP",
        "STOP",
    ),
    "interactions": Wire(
        lambda payload: {"model": "m", "input": "Hi", **payload},
        _through_gemini(lambda client: client.interactions.create),
        _interaction,
        "requires_action",
        "completed",
    ),
    "bedrock": Wire(
        lambda payload: {"modelId": "m", "messages": [{"role": "user", "content": [{"text": "Hi"}]}], **payload},
        _converse,
        _bedrock,
        "tool_use",
        "end_turn",
    ),
}


@contextmanager
def scripted(target, *replies):
    """The client's method, and the bodies that reach the server. The last reply repeats."""
    with loopback(lambda *_: (200, replies[min(len(received), len(replies)) - 1])) as (url, received):
        yield WIRES[target].send(url), received
