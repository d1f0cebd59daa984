"""A handler, bound to its tool."""

import inspect
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextvars import ContextVar
from copy import deepcopy
from functools import partial
from typing import Any

from msgspec import Struct

from toolcat.runtime.arguments import Arguments
from toolcat.runtime.conversion import converters
from toolcat.runtime.errors import ToolboxError, ToolCallError, invalid_arguments
from toolcat.runtime.manifest import ToolEntry

_ANY_SIGNATURE = inspect.signature(lambda **_: None)
_SCALARS = (str, int, float, bool, type(None))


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
        self._arguments = Arguments(name, entry.parameters, null_means_omitted=null_means_omitted, hidden=entry.hidden)
        self.is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        parameters = _signature(function).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
        self._takes = frozenset(p.name for p in named if p.kind is not p.POSITIONAL_ONLY)
        self._needs = frozenset(p.name for p in named if _is_needed(p))
        self._fields = {p.name: p.default for p in named if _is_field(p.default) and not _is_needed(p)}
        self._takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
        self._own_names = self._takes | _bound_names(function)
        self._supplied = {name: value for name, value in self._arguments.defaults.items() if name in self._needs}
        declared = [p for p in named if p.name in self._arguments.declared]
        self._converters = converters(
            name, function, {p.name: p.annotation for p in declared if p.annotation is not p.empty}
        )
        self._own_defaults = {p.name: p.default for p in declared if self._arrives_as_itself(p.name, p.default)}

    def disagreements(self) -> Iterator[str]:
        if not callable(self.function):
            yield f"the handler of {self.name} is not callable"
        if not self._takes_any and (refused := self._arguments.declared.keys() - self._takes):
            yield f"the handler of {self.name} does not take {', '.join(sorted(refused))}"
        if unmet := self._needs - self._arguments.required - self._supplied.keys():
            yield f"the handler of {self.name} needs {', '.join(sorted(unmet))}, which a call may leave out"

    def checked(self, given: Any) -> dict[str, Any]:
        """The valid arguments as JSON values, with the schema's defaults that the handler cannot do without."""
        arguments = self._arguments.checked(given)
        for name in arguments.keys() - self._arguments.declared.keys():
            # The schema takes further arguments, but the model still must not set the application's own.
            if name in self._own_names or not self._takes_any:
                raise invalid_arguments(self.name, f"there is no argument {name[:100]!r}")
        return deepcopy(self._supplied) | arguments if self._supplied else arguments

    def canonical(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The same call for the handler, in one spelling: in the schema's order, and without its own defaults."""
        ordered = {name: arguments[name] for name in self._arguments.declared if name in arguments} | arguments
        for name, default in self._own_defaults.items():
            if name in ordered and _is_same(ordered[name], default):
                del ordered[name]
        return ordered

    def converted(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Raises ToolCallError."""
        converted = {name: field.get_default(call_default_factory=True) for name, field in self._fields.items()}
        converted |= arguments
        for name, convert in self._converters.items():
            if name not in arguments:
                continue
            if convert.makes_objects:
                self._arguments.refuse_undeclared_inside(name, arguments[name])
            converted[name] = convert(arguments[name])
        return converted

    def run(self, call: Call, arguments: dict[str, Any]) -> Any:
        token = CURRENT.set(call)
        try:
            result = self.function(**arguments)
            # A generator's body would otherwise run after the call, outside its identity and its invalidation.
            if inspect.isasyncgen(result):
                return _collected(result)
            return list(result) if inspect.isgenerator(result) else result
        except StopIteration as error:  # A future cannot hold it, so `acall` would never return.
            raise RuntimeError(f"the handler of {self.name} raised StopIteration") from error
        finally:
            CURRENT.reset(token)

    async def finish(self, call: Call, pending: Any) -> Any:
        token = CURRENT.set(call)
        try:
            return await pending
        finally:
            CURRENT.reset(token)

    def _arrives_as_itself(self, name: str, value: Any) -> bool:
        if type(value) not in _SCALARS:
            return False
        try:
            return name not in self._converters or _is_same(self._converters[name](value), value)
        except ToolCallError:
            return False


async def _collected(items: AsyncIterator[Any]) -> list[Any]:
    return [item async for item in items]


def _is_field(default: Any) -> bool:
    """As in `limit: int = Field(10)`, which MCP's server frameworks take for a default."""
    return hasattr(default, "get_default") and hasattr(default, "is_required")


def _is_needed(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty or (_is_field(parameter.default) and parameter.default.is_required())


def _is_same(first: Any, second: Any) -> bool:
    return type(first) is type(second) and bool(first == second)


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        if sys.version_info >= (3, 14):  # Otherwise an annotation with an undefined name would raise here.
            from annotationlib import Format

            return inspect.signature(function, annotation_format=Format.FORWARDREF)
        return inspect.signature(function)
    except (TypeError, ValueError):
        return _ANY_SIGNATURE


def _bound_names(function: Any) -> frozenset[str]:
    """What the application has bound, by keyword or by position. A signature does not show all of it."""
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        inner = frozenset(_signature(function.func).parameters) - frozenset(_signature(function).parameters)
        return inner | frozenset(function.keywords) | _bound_names(function.func)
    if inspect.ismethod(function):
        return frozenset(list(_signature(function.__func__).parameters)[:1])
    return frozenset()
