"""What a request has in common with earlier ones, as a prompt cache sees it: tools, system prompt, then turns."""

from itertools import takewhile
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.diff.prefix import Digest, cached_entries, digests, is_cached
from toolcat.providers.payload import Payload
from toolcat.providers.recognize import TURN_KEYS
from toolcat.tokens.count import Count, count
from toolcat.tokens.messages import Conversation, read_conversation
from toolcat.tokens.prefix import cached_prefix
from toolcat.tokens.tokenizers import bulk_tokenizer, exact_tokenizer
from toolcat.util.data import Json, JsonObject, as_list, dig

Depth: TypeAlias = Literal["tools", "system", "turns"]

# A marker moves from turn to turn, and text is often made a block only to carry one.
_NOT_CONTENT = frozenset(("cache_control", "cachePoint", "prompt_cache_breakpoint", "type"))
_EXACT_LINES = 200


class Tools(Struct, frozen=True, eq=False):
    """The tools in a cached prefix."""

    digests: tuple[Digest, ...]
    key: int  # The same for the same tools on the same model.
    names_key: int  # The same for the same names on the same model, in any order.


class Prefix(Struct, frozen=True):
    line: int
    tools: Tools
    system: Conversation
    agent: int  # The same for the same system prompt and cache key on the same model.
    turns: list[int]  # For each turn, a hash of the agent and the conversation up to there.
    depth: Depth  # How far the request asks for caching.


def prefix_of(payload: Payload, line: int) -> Prefix | None:
    """None for a request that asks for no caching."""
    profile, body = payload.profile, payload.body
    if profile.is_listing or not payload.is_legible or not is_cached(payload):
        return None
    key, turns = _turns(body)
    opening = list(takewhile(lambda turn: dig(turn, "role") in ("system", "developer"), turns))
    system = Conversation(read_conversation(body | {key: opening}).messages)
    agent = hash((profile.api, profile.model, system, str(body.get("prompt_cache_key"))))
    hashes = [agent]
    for turn in turns:
        hashes.append(hash((hashes[-1], *_texts(turn))))
    # A system message alone does not make two requests one conversation.
    hashes[1 : len(opening) + 1] = [0] * len(opening)
    return Prefix(line, _tools(payload), system, agent, hashes[1:], _depth(payload))


def count_on_line(payload: Payload, conversation: Conversation, line: int) -> Count:
    """A short log is counted as its requests would be alone. Further on, Claude's messages are estimated."""
    for_messages = bulk_tokenizer() if line > _EXACT_LINES else None
    return count(payload, conversation, exact_tokenizer(), up_front_only=True, for_messages=for_messages)


def tokens_up_to(payload: Payload, prefix: Prefix, depth: Depth, turns: int = 0) -> int:
    """The tokens of the tools, of those and the system prompt, or of all that and the first `turns` turns."""
    if depth == "tools":
        return cached_prefix(payload, count_on_line(payload, Conversation(), prefix.line)).tokens
    if depth == "system":
        return count_on_line(payload, prefix.system, prefix.line).input_tokens
    key, all_turns = _turns(payload.body)
    return count_on_line(payload, read_conversation(payload.body | {key: all_turns[:turns]}), prefix.line).input_tokens


def _turns(body: JsonObject) -> tuple[str, list[Json]]:
    key = next((key for key in TURN_KEYS if body.get(key)), TURN_KEYS[0])
    return key, as_list(body.get(key)) or ([body[key]] if body.get(key) else [])


def _texts(value: Json) -> list[str]:
    if type(value) is str:
        return [value]
    if type(value) is dict:
        return [text for key, item in value.items() if key not in _NOT_CONTENT for text in _texts(item)]
    return [text for item in as_list(value) for text in _texts(item)]


def _tools(payload: Payload) -> Tools:
    tools: Tools
    inputs = payload.entries, _depth(payload) == "tools" and payload.markers
    earlier_inputs, tools = payload.memo.get("prefix", (None, None))
    if inputs != earlier_inputs:
        own, model = digests(cached_entries(payload)), (payload.profile.api, payload.profile.model)
        tools = Tools(own, hash((model, own)), hash((model, frozenset(each.identity for each in own))))
        payload.memo["prefix"] = inputs, tools
    return tools


def _depth(payload: Payload) -> Depth:
    places = {marker.on for marker in payload.markers}
    if not places or not places.isdisjoint(("messages", "request")):
        return "turns"
    return "system" if "system" in places else "tools"
