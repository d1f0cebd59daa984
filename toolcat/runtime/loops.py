"""Helpers for an agent loop. They take the SDKs' own objects, or the same as plain data."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from toolcat.runtime.apis.turns import Answer, Body, as_data, as_sent_before, with_extra_body
from toolcat.runtime.errors import ToolboxError, ToolCallError, failure_words
from toolcat.runtime.results import Output, output_of
from toolcat.runtime.retries import FailedTurns, Outcome
from toolcat.runtime.routing import Job, Routed, Router
from toolcat.runtime.tasks import together
from toolcat.runtime.toolbox import Toolbox

OnError: TypeAlias = Callable[[Exception], Any]

_loop_state: WeakKeyDictionary[Toolbox, tuple[Router, FailedTurns]] = WeakKeyDictionary()

# The fields that add up to the input, by API. Elsewhere the first already includes what was cached.
_INPUT_FIELDS = (
    ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
    ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"),
    ("prompt_tokens",),
    ("promptTokenCount", "toolUsePromptTokenCount"),
    ("prompt_token_count", "tool_use_prompt_token_count"),
    ("total_input_tokens", "total_tool_use_tokens"),
)


def next_request(
    box: Toolbox,
    request: Body,
    response: Any,
    *,
    user: str | None = None,
    session: str | None = None,
    on_error: OnError | None = None,
) -> Body | None:
    """Run the response's tool calls in order, and return the request that continues; None once the model has finished.

    Raises IncompleteResponseError, before any call runs, unless the response is complete. A ToolCallError goes back
    to the model. Any other exception from a handler is raised, unless `on_error` turns it into words for the model.
    """
    router, failed_turns = _state_of(box)
    turn = router.route(box, request, response)
    if turn.is_final:
        return None

    def run(job: Job) -> Outcome:
        try:
            return _refused(job) or _outcome(job, box.call(job.name, job.call.arguments, user=user, session=session))
        except ToolCallError as error:
            return _failure(job, str(error))

    outputs = []
    with failed_turns.progress(request, turn, user, session) as progress:
        for index, job in enumerate(turn.jobs):
            try:
                if index not in progress.outcomes:
                    progress.outcomes[index] = run(job)
                outputs.append(_sendable(progress.outcomes[index]))
            except Exception as error:
                if on_error is None or _is_misuse(error, progress.outcomes.get(index)):
                    raise
                outputs.append(_failure(job, on_error(error)))
        return _following(box, request, turn, outputs)


async def anext_request(
    box: Toolbox,
    request: Body,
    response: Any,
    *,
    user: str | None = None,
    session: str | None = None,
    on_error: OnError | None = None,
    concurrent: bool = False,
) -> Body | None:
    """As `next_request`, through `acall`. With `concurrent`, consecutive reads run together; a write runs alone."""
    router, failed_turns = _state_of(box)
    turn = router.route(box, request, response)
    if turn.is_final:
        return None

    async def run(index: int, job: Job) -> None:
        try:
            outcome = _refused(job) or _outcome(
                job, await box.acall(job.name, job.call.arguments, user=user, session=session)
            )
        except ToolCallError as error:
            outcome = _failure(job, str(error))
        progress.outcomes[index] = outcome

    async def answer(index: int, job: Job) -> Output:
        try:
            if index not in progress.outcomes:
                await (run(index, job) if job.is_read else progress.write(index, partial(run, index, job)))
            return _sendable(progress.outcomes[index])
        except Exception as error:
            if on_error is None or _is_misuse(error, progress.outcomes.get(index)):
                raise
            words = on_error(error)
            return _failure(job, await words if inspect.isawaitable(words) else words)

    outputs: list[Output] = []
    with failed_turns.progress(request, turn, user, session) as progress:
        for batch in _batches(turn.jobs, concurrent):
            outputs += await together([answer(index, job) for index, job in batch])
        return _following(box, request, turn, outputs)


def other_calls(box: Toolbox, request: Body, response: Any) -> list[Body]:
    """The calls that are the application's to answer: to built-ins that the client runs, and to its other tools."""
    router, _ = _state_of(box)
    return [call.wire for call in router.route(box, request, response).others]


def input_total(usage: Any) -> int:
    """All the input tokens of a request, cached or not, from any provider's usage."""
    data = as_data(usage)
    for fields in _INPUT_FIELDS:
        if isinstance(data, dict) and data.get(fields[0]) is not None:
            return sum(data.get(field) or 0 for field in fields)
    raise ToolboxError("this is not the usage of a response: it has no input token count")


def _state_of(box: Toolbox) -> tuple[Router, FailedTurns]:
    return _loop_state.get(box) or _loop_state.setdefault(box, (Router(box), FailedTurns()))


def _batches(jobs: list[Job], concurrent: bool) -> list[list[tuple[int, Job]]]:
    batches: list[list[tuple[int, Job]]] = []
    for index, job in enumerate(jobs):
        if concurrent and index and job.is_read and jobs[index - 1].is_read:
            batches[-1].append((index, job))
        else:
            batches.append([(index, job)])
    return batches


def _refused(job: Job) -> Output | None:
    return _failure(job, job.refusal) if job.refusal else None


def _outcome(job: Job, result: Any) -> Outcome:
    """Made at once, since a later call may change the object that this one returned."""
    try:
        return output_of(job.name, result)
    except ToolboxError as error:
        return error


def _sendable(outcome: Outcome) -> Output:
    if isinstance(outcome, ToolboxError):
        raise outcome
    return outcome


def _is_misuse(error: Exception, outcome: Outcome | None) -> bool:
    """A missing `session=`, for one, is no failure of the tool, and the model can do nothing about it."""
    return isinstance(error, ToolboxError) and error is not outcome


def _failure(job: Job, words: Any) -> Output:
    return replace(output_of(job.name, failure_words(job.name, words)), is_error=True)


def _following(box: Toolbox, request: Body, turn: Routed, outputs: list[Output]) -> Body:
    answers = [Answer(job.call.wire, output) for job, output in zip(turn.jobs, outputs, strict=True)]
    following = turn.api.follow_up(with_extra_body(request), turn.response, answers, box.about())
    return as_sent_before(following, request)
