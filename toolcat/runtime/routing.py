"""Which of a response's calls a toolbox runs, refuses, or leaves to the application."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from toolcat.runtime.apis import APIS, gemini
from toolcat.runtime.apis.turns import ANY_NAME, Api, Body, ToolCall, as_data, with_extra_body
from toolcat.runtime.errors import IncompleteResponseError, ToolboxError
from toolcat.runtime.toolbox import Toolbox


class Job(Struct, frozen=True):
    """A call that the toolbox answers."""

    call: ToolCall
    name: str
    is_read: bool
    refusal: str | None = None  # Why it must not run, in words for the model.


class Routed(Struct, frozen=True):
    api: Api
    response: Body
    jobs: list[Job]
    others: list[ToolCall]
    is_final: bool


class Router:
    """For one toolbox. It learns each tool's namespace and callers from the target's payload."""

    def __init__(self, box: Toolbox) -> None:
        if box.target is None:
            raise ToolboxError("the loop helpers need a toolbox that was loaded with `target=`")
        self._api_name = box.about().api
        if self._api_name not in APIS:
            raise ToolboxError(f"there is no loop helper for {self._api_name}; run its calls with `box.call`")
        self._api = APIS[self._api_name]
        self._built = {tool.get("name"): tool for tool in self._api.declarations(box.payload()) or ()}

    def route(self, box: Toolbox, request: Body, response: Any) -> Routed:
        """Raises IncompleteResponseError."""
        if used_up := [key for key, value in request.items() if isinstance(value, Iterator)]:
            raise ToolboxError(f"the request's `{used_up[0]}` is an iterator, which sending has used up; pass a list")
        request, data = with_extra_body(request), as_data(response)
        try:
            if isinstance(data, list) and self._api is gemini:
                data = gemini.assembled(data)
            turn = self._api.read_turn(request, data)
        except (AttributeError, LookupError, TypeError):
            raise self._unreadable(response, data) from None
        declared = self._api.declarations(request)
        offered = None if declared is None else {tool.get("name") for tool in declared}
        choosable = self._api.choosable(request)
        jobs, others = [], []
        for call in turn.calls:
            if job := self._job(box, call, offered, choosable):
                jobs.append(job)
            else:
                others.append(call)
        return Routed(self._api, data, jobs, others, is_final=not turn.calls and not turn.resumes)

    def _job(self, box: Toolbox, call: ToolCall, offered: set[Any] | None, choosable: list[str] | None) -> Job | None:
        if call.name is None:
            return None
        entry = box.entry(call.name)
        if entry is None:
            known = self._built.keys() | (offered or set())
            is_someone_elses = call.is_built_in or call.name in known or ANY_NAME in known
            return None if is_someone_elses else Job(call, call.name, is_read=True)  # `box.call` says it is unknown.
        # OpenAI calls the default namespace `functions`, and gives a deferred function one of its own name.
        if call.namespace not in (None, entry.group, self._built[call.name].get("namespace"), call.name, "functions"):
            return None
        is_available = all(names is None or call.name in names for names in (offered, choosable))
        return Job(call, call.name, entry.effect == "read", self._refusal(call, is_available=is_available))

    def _refusal(self, call: ToolCall, *, is_available: bool) -> str | None:
        if not is_available:
            return unavailable(call.name)
        return caller_refusal(self._built[call.name], is_from_code=call.is_from_code)

    def _unreadable(self, response: Any, data: Any) -> ToolboxError:
        if isinstance(data, dict) and data.get("error"):
            return IncompleteResponseError("failed", str(data["error"]))
        return ToolboxError(
            f"this {type(response).__name__} is not a whole response of {self._api_name}; "
            "from a stream, pass the final response that the SDK puts together, or Gemini's chunks as a list"
        )


def unavailable(name: str | None) -> str:
    """For a call that the request's tools or its tool choice rule out."""
    return f"The tool {name} is not available here. Use one of the tools that you were given."


def caller_refusal(declaration: Body, *, is_from_code: bool) -> str | None:
    """Why a tool's `allowed_callers` rules out a call, if it does."""
    name, callers = declaration["name"], declaration.get("allowed_callers") or ["direct"]
    if is_from_code and callers == ["direct"]:
        return f"The tool {name} cannot be called from code. Call it directly."
    if not is_from_code and "direct" not in callers:
        return f"The tool {name} can be called only from code."
    return None
