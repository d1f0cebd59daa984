"""Savings on a request."""

from collections.abc import Iterator
from functools import cache, partial

from toolcat.engine.lint import lint_request
from toolcat.providers.payload import Payload
from toolcat.providers.request import read_request
from toolcat.savings.changes import Change, trims
from toolcat.savings.trials import Trial, largest_loaded, with_savings
from toolcat.source.document import Document
from toolcat.tokens.bill import Bill, Traffic, bill_request
from toolcat.tokens.count import Progress
from toolcat.util.data import Json, as_list, dig
from toolcat.util.wording import code


def request_bill(document: Document, payload: Payload, traffic: Traffic, progress: Progress = iter) -> Bill:
    bill = bill_request(document.name, payload, traffic, progress)
    lint_before = cache(partial(lint_request, document, payload))

    def tried(change: Change) -> Trial:
        changed = read_request(change.applied_to(document.data), payload.profile)
        after = bill_request(document.name, changed, traffic)
        defers_more = len(changed.loaded) < len(payload.loaded)
        return Trial(after, change.description, defers_more, lint_before, partial(lint_request, document, changed))

    changes = [*_caching(document.data, payload), *_tool_changes(document.data, payload, bill)]
    return with_savings(bill, map(tried, changes))


def _caching(request: Json, payload: Payload) -> Iterator[Change]:
    profile, marker = payload.profile, {"type": "ephemeral"}
    if removals := tuple((each.path, None) for each in payload.markers if each.path[-1] == "cache_control"):
        yield Change("stop caching: remove `cache_control`", removals)
    if profile.cache_marker != "yes" or payload.markers:
        return
    if profile.auto_cache == "yes" and payload.body:
        yield Change("cache the prefix: add a top-level `cache_control`", ((("cache_control",), marker),))
    elif payload.loaded and profile.api == "bedrock":
        end = (*payload.tools_path, len(as_list(dig(request, *payload.tools_path))))
        yield Change(
            "cache the prefix: add a `cachePoint` after the tools", ((end, {"cachePoint": {"type": "default"}}),)
        )
    elif payload.loaded:
        last = payload.loaded[-1]
        yield Change(
            f"cache the prefix: add `cache_control` to {code(last.name)}", ((last.at("cache_control"), marker),)
        )


def _tool_changes(request: Json, payload: Payload, bill: Bill) -> Iterator[Change]:
    largest = {tool.name for tool in largest_loaded(bill)}
    for function in payload.loaded:
        if function.name not in largest:
            continue
        name, at = function.name, function.at
        yield from trims(request, name, at("description"), function.schema_path, at("input_examples"))
        if payload.defers and not function.programmatic:
            yield Change(f"defer {code(name)}: `defer_loading: true`", ((at("defer_loading"), True),))
