"""Savings on a request."""

from collections.abc import Iterator
from functools import cache, partial

from toolcat.engine.lint import lint_request
from toolcat.providers.payload import Payload
from toolcat.providers.request import read_request
from toolcat.providers.table import PROVIDERS, MarksCache
from toolcat.savings.changes import Change, trims
from toolcat.savings.trials import Trial, largest_loaded, with_savings
from toolcat.source.document import Document
from toolcat.tokens.bill import Bill, Traffic, bill_request
from toolcat.tokens.count import Progress
from toolcat.util.data import Json
from toolcat.util.wording import code


def request_bill(document: Document, payload: Payload, traffic: Traffic, progress: Progress = iter) -> Bill:
    bill = bill_request(document.name, payload, traffic, progress)
    lint_before = cache(partial(lint_request, document, payload))

    def tried(change: Change) -> Trial:
        changed = read_request(change.applied_to(document.data), payload.profile)
        after = bill_request(document.name, changed, traffic)
        defers_more = len(changed.loaded) < len(payload.loaded)
        return Trial(after, change.description, defers_more, lint_before, partial(lint_request, document, changed))

    changes = [*_caching(payload), *_tool_changes(document.data, payload, bill)]
    return with_savings(bill, map(tried, changes))


def _caching(payload: Payload) -> list[Change]:
    provider = PROVIDERS[payload.profile.api]
    if not isinstance(provider, MarksCache):
        return []
    return [Change(edit.description, edit.values) for edit in provider.cache_edits(payload)]


def _tool_changes(request: Json, payload: Payload, bill: Bill) -> Iterator[Change]:
    largest = {tool.name for tool in largest_loaded(bill)}
    for function in payload.loaded:
        if function.name not in largest:
            continue
        name, at = function.name, function.at
        yield from trims(request, name, at("description"), function.schema_path, at("input_examples"))
        if payload.defers and not function.programmatic:
            yield Change(f"defer {code(name)}: `defer_loading: true`", ((at("defer_loading"), True),))
