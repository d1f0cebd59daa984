"""A handler, bound to its tool."""

import inspect
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from copy import deepcopy
from typing import Any

from msgspec import Struct

from toolcat.runtime.arguments import Arguments
from toolcat.runtime.errors import ToolboxError
from toolcat.runtime.manifest import ToolEntry

_ANY_SIGNATURE = inspect.signature(lambda **_: None)


class Call(Struct, frozen=True):
    tool: str
    user: str | None
    session: str | None


CURRENT: ContextVar[Call] = ContextVar("toolcat_call")


def current_call() -> Call:
    """Inside a handler: who is calling, as the application said it and not as the model did."""
    try:
        return CURRENT.get()
    except LookupError:
        raise ToolboxError("current_call() is for handlers, while the toolbox runs them") from None


class Handler:
    def __init__(self, name: str, entry: ToolEntry, function: Callable[..., Any], *, null_means_omitted: bool) -> None:
        self.name, self.entry, self.function = name, entry, function
        self.arguments = Arguments(name, entry.parameters, null_means_omitted=null_means_omitted)
        self.is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        try:
            parameters = inspect.signature(function).parameters.values()
        except (TypeError, ValueError):
            parameters = _ANY_SIGNATURE.parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
        self._takes = frozenset(p.name for p in named if p.kind is not p.POSITIONAL_ONLY)
        self._needs = frozenset(p.name for p in named if p.default is p.empty)
        self._takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
        self._supplied = {name: value for name, value in self.arguments.defaults.items() if name in self._needs}

    def disagreements(self) -> Iterator[str]:
        if not callable(self.function):
            yield f"the handler of {self.name} is not callable"
        if not self._takes_any and (refused := self.arguments.declared - self._takes):
            yield f"the handler of {self.name} does not take {', '.join(sorted(refused))}"
        if unmet := self._needs - self.arguments.required - self._supplied.keys():
            yield f"the handler of {self.name} needs {', '.join(sorted(unmet))}, which a call may leave out"

    def checked(self, given: Any) -> dict[str, Any]:
        """An undeclared argument reaches only `**kwargs`, so the model cannot set a handler's own parameter."""
        arguments = self.arguments.checked(given)
        if not self.arguments.declared.issuperset(arguments):
            for name in arguments.keys() - self.arguments.declared:
                if name in self._takes or not self._takes_any:
                    raise self.arguments.refusal(f"there is no argument {name[:100]!r}")
        return arguments

    def run(self, call: Call, arguments: dict[str, Any]) -> Any:
        token = CURRENT.set(call)
        try:
            return self.function(**deepcopy(self._supplied) | arguments)
        finally:
            CURRENT.reset(token)

    async def finish(self, call: Call, pending: Any) -> Any:
        token = CURRENT.set(call)
        try:
            return await pending
        finally:
            CURRENT.reset(token)
