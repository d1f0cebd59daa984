"""Asking a model each question, with its tools deferred and flat. No tool is run."""

import os
import time
from collections.abc import Iterator
from functools import partial
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from toolcat.build.artifacts import target_entry
from toolcat.catalog.model import Question
from toolcat.compiler.compile import Compiled, compile_target
from toolcat.facts.profiles import Profile
from toolcat.measure.connection import Connection, without_secrets
from toolcat.providers.sdk import Asking, Client, Prompt
from toolcat.providers.table import PROVIDERS, Answers
from toolcat.runtime.apis import APIS
from toolcat.runtime.apis.turns import as_data
from toolcat.runtime.errors import IncompleteResponseError
from toolcat.search.questions import questions_of
from toolcat.tokens.bill import Traffic, bill_target
from toolcat.tokens.tokenizers import exact_tokenizer
from toolcat.util.data import JsonObject
from toolcat.util.errors import UsageError
from toolcat.util.wording import code

Loading: TypeAlias = Literal["deferred", "flat"]

_MOST_RESPONSES = 4  # A server that searches may pause a turn, and wants it sent back.
_SEARCH_RESULTS = 5  # Without namespaces, a search loads about this many tools.


class Reply(Struct, frozen=True):
    chosen: list[str]
    groups: list[str]  # Those that a search loaded tools of.
    input_tokens: int | None
    seconds: float
    passed: bool
    interruption: str | None = None  # Why the response is not whole.


class Trial(Struct, frozen=True):
    text: str
    tool: str
    replies: dict[Loading, Reply]


class Forecast(Struct, frozen=True):
    requests: int
    input_tokens: int
    dollars: float | None  # For the input, with nothing read from a cache.


def asking_for(profile: Profile) -> Asking:
    provider = PROVIDERS[profile.api]
    if not isinstance(provider, Answers):
        able = sorted(api for api, other in PROVIDERS.items() if isinstance(other, Answers))
        raise UsageError(f"`--live` works for {', '.join(able)}")
    if not profile.model:
        raise UsageError("`--live` needs the target's `model`")
    return provider.ASKING


def require_address(profile: Profile) -> None:
    """By default an SDK talks to its vendor, who must not get the tools that were meant for someone else."""
    variable = asking_for(profile).sdk.url_variable
    if os.environ.get(variable):
        return
    if profile.platform != "direct":
        raise UsageError(f"this target is on {code(profile.platform)}; set {variable} to its address")
    if profile.entry is None:
        raise UsageError(
            f"{code(profile.model)} is not known to be the vendor's own model; set {variable} to its address"
        )


def loading_of(compiled: Compiled) -> Loading:
    return "deferred" if compiled.plan.defers else "flat"


def variants(compiled: Compiled) -> dict[Loading, Compiled]:
    """The target as it is set up, and the other way if it can go that way.

    The provider would run a built-in tool, and a forced choice shows nothing, so both are left out.
    """
    target, kinds = compiled.target, compiled.target.profile.entries
    searches = tuple(
        entry
        for entry in target.builtin_tools
        if (kind := kinds.get(str(entry.get("type")))) and kind.role == "search" and entry.get("execution") != "client"
    )
    choice = target.tool_choice if target.tool_choice in ("auto", "required") else None
    free = replace(target, tool_choice=choice, forced_tool=None)
    defer = target.defer if compiled.plan.defers else "always"
    deferred = compile_target(compiled.catalog, replace(free, builtin_tools=searches, defer=defer))
    flat = compile_target(compiled.catalog, replace(free, builtin_tools=(), defer="never"))
    can_defer = deferred.plan.defers and (compiled.plan.defers or target.profile.tool_search == "yes")
    return {"deferred": deferred, "flat": flat} if can_defer else {"flat": flat}


def forecast(compiled: Compiled) -> Forecast:
    """If each question loads its tool's group, or as many of its largest tools as a search returns."""
    bill = bill_target(compiled, Traffic())
    loadable: dict[str | None, list[int]] = {}
    for line in bill.tools:
        if line.deferred:
            loadable.setdefault(line.group, []).append(line.loaded_tokens)
    most = None if compiled.payload.namespaces else _SEARCH_RESULTS
    sizes = []
    for tool, question in questions_of(compiled):
        planned = compiled.planned[tool.name]
        loaded = sum(loadable[planned.group][:most]) if planned.deferred else 0
        sizes.append(bill.input_tokens + loaded + round(exact_tokenizer()("o200k", question.text)))
    dollars = None if bill.input_price is None else sum(sizes) * bill.input_price / 1e6
    return Forecast(len(sizes), sum(sizes), dollars)


def trial(connection: Connection, targets: dict[Loading, Compiled], tool: str, question: Question) -> Trial:
    replies = {loading: _ask(connection, compiled, tool, question.text) for loading, compiled in targets.items()}
    return Trial(question.text, tool, replies)


def _ask(connection: Connection, compiled: Compiled, tool: str, text: str) -> Reply:
    asking, start = asking_for(compiled.target.profile), time.perf_counter()
    responses: list[JsonObject] = []
    chosen: list[str] = []
    interruption = None
    try:
        chosen = _converse(connection, compiled, text, responses)
    except IncompleteResponseError as error:
        interruption = without_secrets(str(error))
    except (LookupError, TypeError, AttributeError):
        raise UsageError(
            f"{connection.host} did not answer in the shape of {code(compiled.target.profile.api)}"
        ) from None
    counts = list(map(asking.input_tokens, responses))
    loaded = [name for response in responses for name in asking.loaded(response)]
    return Reply(
        chosen,
        sorted(set(_groups_of(compiled, loaded))),
        sum(counts) if all(type(count) is int for count in counts) else None,
        round(time.perf_counter() - start, 3),
        tool in chosen,
        interruption,
    )


def _converse(connection: Connection, compiled: Compiled, text: str, responses: list[JsonObject]) -> list[str]:
    """The tools that the model calls first. Each response is added to `responses`, since it is billed."""
    profile, payload = compiled.target.profile, compiled.payload
    asking, api = asking_for(profile), APIS[profile.api]
    system = "\n\n".join(filter(None, (compiled.target.system_prompt, payload.system_hint)))
    request = asking.request(Prompt(str(profile.model), payload.body, system, text))
    for _ in range(_MOST_RESPONSES):
        responses.append(as_data(connection.call(partial(_send, asking, request))))
        turn = api.read_turn(request, responses[-1])
        if turn.calls or not turn.resumes:
            return list(dict.fromkeys(call.name for call in turn.calls if call.name))
        request = api.follow_up(request, responses[-1], [], target_entry(compiled, {}))
    raise IncompleteResponseError("unfinished", f"the turn was paused {_MOST_RESPONSES} times")


def _send(asking: Asking, request: JsonObject, client: Client) -> object:
    return asking.send(client, request)


def _groups_of(compiled: Compiled, loaded: list[str]) -> Iterator[str]:
    namespaces = {namespace.name for namespace in compiled.payload.namespaces}
    for name in loaded:
        if name in namespaces:
            yield name
        elif name in compiled.planned and (group := compiled.planned[name].group):
            yield group
