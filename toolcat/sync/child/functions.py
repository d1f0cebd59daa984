"""Plain functions and pydantic models as tools. Pydantic writes their schemas."""

import functools
import inspect
import sys
import typing
from types import SimpleNamespace
from typing import Annotated, Any

from .found import FRAMEWORKS, Failure, Skipped, Tool, derives, package_of

_CONTEXTS = (
    ("agents", "RunContextWrapper"),
    ("pydantic_ai", "RunContext"),
    ("fastmcp", "Context"),
    ("mcp", "Context"),
    ("langchain_core", "InjectedToolArg", "_DirectlyInjectedToolArg", "RunnableConfig", "BaseRunManager"),
)


def original(function: Any) -> Any:
    """The function that the author wrote, beneath decorators, `partial` and binding."""
    function = inspect.unwrap(function)
    if isinstance(function, functools.partial):
        return original(function.func)
    if inspect.ismethod(function):
        return original(function.__func__)
    return function if inspect.isroutine(function) else type(function).__call__


def needs_arguments(function: Any) -> bool:
    try:
        inspect.signature(function).bind()
    except TypeError:
        return True
    except ValueError:  # It is built in, and has no signature.
        return False
    return False


def annotation_of(function: Any, name: str) -> Any:
    """One at a time, since a context's type is often imported only for type checkers."""
    function = original(function)
    holder = SimpleNamespace(__annotations__={name: getattr(function, "__annotations__", {}).get(name, Any)})
    return typing.get_type_hints(holder, getattr(function, "__globals__", {}), include_extras=True)[name]


def types_in(annotation: Any) -> list[Any]:
    """The annotation and all that it is made of."""
    inner = [part for argument in typing.get_args(annotation) for part in types_in(argument)]
    return [typing.get_origin(annotation) or annotation, *inner]


def function_tool(function: Any) -> Tool | Skipped:
    source = original(function)
    name = getattr(function, "__name__", source.__name__)
    if not name.isidentifier() or name == "__call__":
        return Skipped(source.__qualname__, "it has no name of its own; define it with `def`")
    pydantic = _pydantic()
    bound = function.keywords if isinstance(function, functools.partial) else {}
    arguments = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_POSITIONAL:
            return Skipped(name, f"`*{parameter.name}` cannot be passed by name; take a list instead")
        if parameter.kind is parameter.VAR_KEYWORD or parameter.name in bound:
            continue
        try:
            annotation = annotation_of(function, parameter.name)
        except (NameError, AttributeError):
            return Skipped(name, f"the type of `{parameter.name}` is not defined at run time; import it in the module")
        if not _is_injected(annotation, parameter.default):
            arguments.append(parameter.replace(annotation=_described(annotation)))
    try:
        parameters = _arguments_schema(arguments)
    except pydantic.PydanticUserError:
        culprit = next((argument.name for argument in arguments if not _has_schema(argument)), name)
        return Skipped(name, f"pydantic has no JSON Schema for `{culprit}`; give it a type that JSON can hold")
    return Tool(name, None, parameters, function, returns=returns_of(function))


def model_tool(model: Any) -> Tool:
    schema = model_schema(model)
    return Tool(model.__name__, schema.get("description"), schema, models=(model,))


def model_schema(model: Any) -> dict[str, Any]:
    schema: dict[str, Any] = model.model_json_schema() if hasattr(model, "model_json_schema") else model.schema()
    if "$ref" not in schema:
        return schema
    # A recursive model is a bare reference, and a tool's parameters must be an object.
    return {**schema["$defs"][schema["$ref"].rpartition("/")[2]], "$defs": schema["$defs"]}


def returns_of(function: Any) -> dict[str, Any] | None:
    """Nothing where the annotation says nothing about JSON, as with a framework's own envelope."""
    if function is None:
        return None
    pydantic = _pydantic()
    try:
        annotation = annotation_of(function, "return")
        if annotation is type(None) or any(package_of(part) in FRAMEWORKS for part in types_in(annotation)):
            return None
        return pydantic.TypeAdapter(annotation).json_schema(mode="serialization") or None
    except (NameError, AttributeError, pydantic.PydanticUserError):
        return None


def _pydantic() -> Any:
    try:
        import pydantic
    except ImportError:
        raise Failure("pydantic", sys.executable) from None
    if not hasattr(pydantic, "TypeAdapter"):
        raise Failure("pydantic", sys.executable)
    return pydantic


def _is_injected(annotation: Any, default: Any) -> bool:
    if package_of(type(default)) in FRAMEWORKS:  # As in `db=Depends(connect)`.
        return True
    classes = [part if isinstance(part, type) else type(part) for part in types_in(annotation)]
    return any(derives(cls, *context) for cls in classes for context in _CONTEXTS)


def _described(annotation: Any) -> Any:
    """The frameworks read `Annotated[int, "In cents."]` as a description, and pydantic does not."""
    texts = [item for item in getattr(annotation, "__metadata__", ()) if isinstance(item, str)]
    return Annotated[annotation, _pydantic().Field(description=texts[0])] if texts else annotation


def _arguments_schema(arguments: list[inspect.Parameter]) -> dict[str, Any]:
    """By aliases, since a field cannot have every name that an argument can, such as `_id` or `model_config`."""
    pydantic = _pydantic()
    fields = {
        f"argument_{index}": (
            Annotated[argument.annotation, pydantic.Field(alias=argument.name)],
            pydantic.Field() if argument.default is argument.empty else argument.default,
        )
        for index, argument in enumerate(arguments)
    }
    return model_schema(pydantic.create_model("Arguments", **fields))


def _has_schema(argument: inspect.Parameter) -> bool:
    try:
        _arguments_schema([argument])
    except _pydantic().PydanticUserError:
        return False
    return True
