"""Which arguments and fields have a default that was computed, and so may come from the environment."""

import ast
import dataclasses
import functools
import inspect
import typing
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

from .constants import (
    FUNCTIONS,
    Scope,
    assigned,
    bindings,
    callee,
    class_node,
    definitions,
    is_constant,
    parsed,
    tree_of,
)
from .found import Tool, package_of
from .functions import annotation_of, original, types_in

Verdicts = dict[str, bool | None]  # By name: whether its default is constant, or None where the source gives none.

_LIBRARIES = ("builtins", "typing", "typing_extensions", "abc", "pydantic", "pydantic_settings")


def of_arguments(tool: Tool) -> Verdicts:
    verdicts = _of_function(tool.function)
    # A transform may have replaced a constant default.
    return verdicts | {new: False if verdicts.get(old) is False else None for new, old in tool.transformed.items()}


def _of_function(function: Any) -> Verdicts:
    if function is None:
        return {}
    bound = dict.fromkeys(function.keywords, False) if isinstance(function, functools.partial) else {}
    function = original(function)
    if not inspect.isfunction(function):
        return {}
    code = function.__code__
    parameters = inspect.signature(function).parameters
    if source := functions_by_line(code.co_filename).get(code.co_firstlineno):
        node, hidden = source
        verdicts = dict(_arguments(node.args, Scope(function.__globals__, hidden)))
    else:  # Without its source, nothing is known to be constant.
        verdicts = {name: None if item.default is item.empty else False for name, item in parameters.items()}
    for name, parameter in parameters.items():
        fields = [parameter.default, *types_in(_annotation(function, name))]
        verdicts |= {alias: verdicts.get(name) for field in fields for alias in _aliases(field)}
    return verdicts | bound


@functools.cache
def functions_by_line(
    file: str,
) -> dict[int, tuple[ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, frozenset[str]]]:
    """A function starts at its first decorator, which may hold a lambda."""
    functions = [(node, hidden) for node, hidden in definitions(parsed(file)) if isinstance(node, FUNCTIONS)]
    return {
        min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]): (node, hidden)
        for node, hidden in reversed(functions)
    }


def of_models(tool: Tool) -> list[Verdicts]:
    """For each class that a tool's schemas were made from."""
    names = getattr(original(tool.function), "__annotations__", ()) if tool.function else ()
    pending = [*tool.models, *(_annotation(tool.function, name) for name in names)]
    seen: dict[int, Any] = {}
    for annotation in pending:
        for part in types_in(annotation):
            if id(part) not in seen:
                seen[id(part)] = part
                pending += _field_types(part)
    return [_of_class(part) for part in seen.values() if _has_fields(part)]


def in_written_schemas(modules: list[ModuleType]) -> list[str]:
    """Names given a computed default outside any signature or class, as in `{"region": {"default": REGION}}`."""
    names = set()
    for module in modules:
        tree = tree_of(vars(module))
        inner = [(node, hidden.union(bindings(node))) for node, hidden in definitions(tree)]
        for block, hidden in [(tree, frozenset[str]()), *inner]:
            scope = Scope(vars(module), hidden)
            for name, default in _written_defaults(block, scope):
                if not is_constant(default, scope):
                    names.add(name)
    return sorted(names)


def _written_defaults(block: ast.AST, scope: Scope) -> Iterator[tuple[str, ast.expr]]:
    for node in ast.walk(block):
        for name, value in _entries(node).items():
            if callee(node) == "create_model" and isinstance(value, ast.Tuple) and len(value.elts) == 2:
                yield name, value.elts[1]
                continue
            source = assigned(value.id, scope) if isinstance(value, ast.Name) else None
            entries = _entries(source[0] if source else value)
            if isinstance(renamed := entries.get("name"), ast.Constant):  # As FastMCP's `ArgTransform` takes.
                name = str(renamed.value)
            if "default" in entries:
                yield name, entries["default"]


def _entries(node: ast.AST) -> dict[str, ast.expr]:
    """A dict's items, or a call's keyword arguments."""
    if isinstance(node, ast.Call):
        return {keyword.arg: keyword.value for keyword in node.keywords if keyword.arg}
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return {str(key.value): value for key, value in pairs if isinstance(key, ast.Constant)}
    return {}


def _arguments(arguments: ast.arguments, scope: Scope) -> Iterator[tuple[str, bool | None]]:
    positional = [*arguments.posonlyargs, *arguments.args]
    required = [None] * (len(positional) - len(arguments.defaults))
    defaults = [*required, *arguments.defaults, *arguments.kw_defaults]
    for argument, default in zip([*positional, *arguments.kwonlyargs], defaults, strict=True):
        yield argument.arg, _verdict(argument.annotation, default, scope)


def _verdict(annotation: ast.expr | None, default: ast.expr | None, scope: Scope) -> bool | None:
    sources = list(_fields_in(annotation, scope)) if annotation else []
    if default:
        sources.append((default, scope))
    for node, inner in list(sources):
        extra = _entries(node).get("json_schema_extra")
        if extra and (written := _entries(extra).get("default")):
            sources.append((written, inner))
    return all(is_constant(*source) for source in sources) if sources else None


def _fields_in(annotation: ast.expr, scope: Scope) -> Iterator[tuple[ast.expr, Scope]]:
    """`Annotated[str, Field(default=...)]` holds a default too, and may have a name of its own."""
    if isinstance(annotation, ast.Name) and _is_annotated(scope.variables.get(annotation.id)):
        annotation, scope = assigned(annotation.id, scope) or (annotation, scope)
    yield from (
        (node, scope) for node in ast.walk(annotation) if isinstance(node, ast.Call) and callee(node) == "Field"
    )


def _is_annotated(value: Any) -> bool:
    return typing.get_origin(value) is typing.Annotated


def _annotation(function: Any, name: str) -> Any:
    try:
        return annotation_of(function, name)
    except (NameError, AttributeError):
        return None


def _has_fields(cls: Any) -> bool:
    if not isinstance(cls, type):
        return False
    return dataclasses.is_dataclass(cls) or any(
        hasattr(cls, mark) for mark in ("model_fields", "__fields__", "_fields", "__total__")
    )


def _field_types(cls: Any) -> list[Any]:
    if type(cls).__name__ == "TypeAliasType":
        return [cls.__value__]
    if not _has_fields(cls):
        return []
    if hasattr(cls, "model_fields"):
        return [field.annotation for field in cls.model_fields.values()]
    with suppress(NameError, AttributeError, TypeError):
        return list(typing.get_type_hints(cls).values())
    return []


def _aliases(field: Any) -> list[str]:
    if package_of(type(field)) != "pydantic":
        return []
    aliases = [getattr(field, key, None) for key in ("alias", "validation_alias", "serialization_alias")]
    aliases += getattr(aliases[1], "choices", ())
    return [alias for alias in aliases if isinstance(alias, str)]


def _of_class(cls: type) -> Verdicts:
    fields = getattr(cls, "__pydantic_fields__", None) or getattr(cls, "model_fields", {})
    fields = fields | getattr(cls, "model_computed_fields", {})
    verdicts: Verdicts = dict.fromkeys(fields)
    for base in reversed(getattr(cls, "__orig_bases__", ()) if hasattr(cls, "__total__") else ()):
        verdicts |= _of_class(base) if _has_fields(base) else {}  # A TypedDict's bases are not in its MRO.
    for base in reversed(cls.__mro__):
        if package_of(base) in _LIBRARIES or not (source := class_node(base)):
            continue
        node, outer = source
        scope = Scope(outer.variables, outer.local_names.union(bindings(node)))
        for statement in ast.walk(node):
            if isinstance(statement, ast.AnnAssign) and statement.target in bindings(node).get(_target(statement), ()):
                verdict = _verdict(statement.annotation, statement.value, scope)
                verdicts[_target(statement)] = verdict if statement in node.body else False
    return verdicts | {alias: verdicts[name] for name, field in fields.items() for alias in _aliases(field)}


def _target(statement: ast.AnnAssign) -> str:
    return statement.target.id if isinstance(statement.target, ast.Name) else ""
