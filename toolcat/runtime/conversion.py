"""Turning JSON values into what a handler's annotations ask for. pydantic loads only if one needs it."""

import inspect
import re
import sys
import typing
from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from types import NoneType, SimpleNamespace, UnionType
from typing import Any

import msgspec

from toolcat.runtime import problems
from toolcat.runtime.errors import invalid_arguments

_AS_IT_ARRIVES = (str, bool, NoneType, dict, list, Any, object)
_NUMBERS = (int, float)
_CONTAINERS = (dict, list, typing.Union, UnionType)


class Converter:
    """For one annotated parameter."""

    def __init__(self, tool: str, name: str, annotation: Any) -> None:
        import pydantic

        self._tool, self._name = tool, name
        self._adapter = pydantic.TypeAdapter[Any](_portable(annotation))
        self._adapter.rebuild()  # Raises if the annotation refers to something undefined.
        self._is_dated = _consists_of(annotation, (date, datetime, NoneType))
        self.makes_objects = not _consists_of(annotation, _AS_IT_ARRIVES + _NUMBERS)

    def __call__(self, value: Any) -> Any:
        """Raises ToolCallError if the value cannot become the object that the handler expects."""
        import pydantic

        if value is None:  # The schema allows it, and `day: date = None` is a common way to say so.
            return None
        if self._is_dated and isinstance(value, str) and re.fullmatch("[0-9]{8}", value):
            value = f"{value[:4]}-{value[4:6]}-{value[6:]}"  # pydantic would take it for seconds since 1970.
        try:
            # From JSON, even a strict model takes text for a date and a list for a tuple.
            return self._adapter.validate_json(msgspec.json.encode(value))
        except pydantic.ValidationError as error:
            if not self.makes_objects:  # The schema has accepted this JSON value, and it needs no conversion.
                return value
            found = (problems.at((self._name, *each["loc"]), each["msg"]) for each in error.errors())
            raise invalid_arguments(self._tool, problems.joined(found)) from None


def converters(tool: str, function: Callable[..., Any], annotations: dict[str, Any]) -> dict[str, Converter]:
    """By parameter. One whose annotation cannot be resolved, or needs no conversion, has none."""
    found = {}
    for name, written in annotations.items():
        # One at a time, so that a name imported only for type checking does not spoil the other parameters.
        holder = SimpleNamespace(__annotations__={name: written})
        try:
            annotation = typing.get_type_hints(holder, _globals_of(function), include_extras=True)[name]
            if not _consists_of(annotation, _AS_IT_ARRIVES):
                found[name] = Converter(tool, name, annotation)
        except Exception:  # An annotation is any expression, and pydantic has many ways to refuse a type.
            continue
    return found


def _portable(annotation: Any) -> Any:
    """Before Python 3.12, pydantic takes a TypedDict only from `typing_extensions`."""
    if sys.version_info >= (3, 12):
        return annotation
    origin = typing.get_origin(annotation)
    if origin in _CONTAINERS:
        arguments = tuple(map(_portable, typing.get_args(annotation)))
        if not arguments:
            return annotation
        generic: Any = typing.Union if origin is UnionType else origin
        return generic[arguments] if len(arguments) > 1 else generic[arguments[0]]
    if not typing.is_typeddict(annotation):
        return annotation
    import typing_extensions

    fields = {name: _portable(hint) for name, hint in typing.get_type_hints(annotation).items()}
    optional = {name: typing.NotRequired[fields[name]] for name in annotation.__optional_keys__}
    make: Any = typing_extensions.TypedDict
    return make(annotation.__name__, fields | optional)


def _consists_of(annotation: Any, types: tuple[Any, ...]) -> bool:
    origin = typing.get_origin(annotation)
    if origin in _CONTAINERS:
        return all(_consists_of(argument, types) for argument in typing.get_args(annotation))
    if origin is typing.Literal:
        return all(type(value) in types for value in typing.get_args(annotation))
    return annotation in types


def _globals_of(function: Any) -> dict[str, Any]:
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        return _globals_of(function.func)
    if hasattr(function, "__globals__"):
        return dict(function.__globals__)
    return dict(vars(sys.modules[function.__module__]))
