"""Telling a function that makes a server, an agent or tools from a function that is a tool."""

import ast
import collections.abc
import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from .constants import FUNCTIONS, bindings, parsed
from .defaults import functions_by_line
from .found import FRAMEWORKS, package_of
from .functions import annotation_of, needs_arguments, original, types_in

_MAKER_NAME = r"(?:FastMCP|Server|Agent|Toolkit|Toolset|Tool|Graph)$|^(?:function_)?tool$|^create_\w*(?:agent|proxy)$"
_MAKER_METHOD = r"from_\w+|as_(?:tool|proxy)|compile|get_tools|prefixed|renamed|filtered"
_LONGEST_CHAIN = 6


def is_factory(function: Any, holds_tools: Callable[[Any], bool]) -> bool:
    """`holds_tools` says whether a class is a framework's server, agent, toolset or tool."""
    source = original(function)
    if not inspect.isfunction(source):
        return False
    body = _Body(source, holds_tools, _LONGEST_CHAIN)
    return body.is_annotated() or (not needs_arguments(function) and body.returns_tools())


@dataclass(frozen=True)
class _Body:
    function: Any
    holds_tools: Callable[[Any], bool]
    depth: int

    def is_annotated(self) -> bool:
        try:
            parts = types_in(annotation_of(self.function, "return"))
        except (NameError, AttributeError):  # It is imported only for type checkers.
            written = str(self.function.__annotations__["return"])
            return any(map(self._is_imported_maker, re.findall(r"[\w.]+", written)))
        return any(part is collections.abc.Callable or self.holds_tools(part) for part in parts)

    def returns_tools(self) -> bool:
        """Only what is returned counts, since a tool may well make an agent and run it."""
        code = self.function.__code__
        if not (source := functions_by_line(code.co_filename).get(code.co_firstlineno)):
            return False
        node, _ = source
        return any(self._gives_tools(value, node) for value in _returned(node))

    def _gives_tools(self, value: ast.AST | None, scope: ast.AST) -> bool:
        if not self.depth:
            return False
        deeper = replace(self, depth=self.depth - 1)
        match value:
            case ast.Await(value=inner) | ast.Starred(value=inner):
                return self._gives_tools(inner, scope)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return any(self._gives_tools(item, scope) for item in items)
            case ast.BinOp(left=left, right=right) | ast.IfExp(body=left, orelse=right):
                return deeper._gives_tools(left, scope) or deeper._gives_tools(right, scope)
            case ast.Name(id=name) if name in bindings(scope):
                return any(deeper._gives_tools(source, scope) for source in _sources(name, scope))
            case ast.Name(id=name):
                found = self.function.__globals__.get(name)
                candidates = found if type(found) in (list, tuple) else [found]
                return any(inspect.isfunction(item) or self.holds_tools(type(item)) for item in candidates)
            case ast.Call(func=ast.Attribute(value=owner, attr=method)) if re.fullmatch(_MAKER_METHOD, method):
                return deeper._makes_tools(owner) or deeper._gives_tools(owner, scope)
            case ast.Call(func=called):
                return deeper._makes_tools(called)
        return isinstance(value, FUNCTIONS)

    def _makes_tools(self, called: ast.expr) -> bool:
        if isinstance(called, ast.Subscript):  # As in `Agent[Context]`.
            called = called.value
        name = ast.unparse(called)
        first, *rest = name.split(".")
        found = self.function.__globals__.get(first)
        for attribute in rest:
            found = inspect.getattr_static(found, attribute, None)
        if self.holds_tools(found) or self._is_imported_maker(name):
            return True
        if not callable(found) or package_of(found) != package_of(self.function):
            return False
        other = replace(self, function=original(found))
        return inspect.isfunction(other.function) and (other.is_annotated() or other.returns_tools())

    def _is_imported_maker(self, name: str) -> bool:
        """By its name, since an import in a function has not run."""
        first, *rest = name.split(".")
        path = [*_imports(self.function.__code__.co_filename).get(first, "").split("."), *rest]
        is_framework = path[0] in FRAMEWORKS or path[0].startswith("langchain_")
        return is_framework and bool(re.search(_MAKER_NAME, path[-1]))


def _returned(node: ast.AST) -> list[ast.expr | None]:
    if isinstance(node, ast.Return):
        return [node.value]
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, (*FUNCTIONS, ast.expr))]
    return [value for child in children for value in _returned(child)]


def _sources(name: str, scope: ast.AST) -> list[ast.AST | None]:
    """What is assigned to a local name, defined under it or appended to it."""
    sources: list[ast.AST | None] = []
    for node in ast.walk(scope):
        match node:
            case ast.Assign(targets=[ast.Name(id=target)]) | ast.AnnAssign(target=ast.Name(id=target)) if (
                target == name
            ):
                sources.append(node.value)
            case ast.FunctionDef(name=target) | ast.AsyncFunctionDef(name=target) if target == name:
                sources.append(node)
            case ast.Call(func=ast.Attribute(value=ast.Name(id=target), attr="append" | "extend")) if target == name:
                sources += node.args
    return sources


@functools.cache
def _imports(file: str) -> dict[str, str]:
    """The full name of each name that a file imports."""
    imports: dict[str, str] = {}
    for node in ast.walk(parsed(file)):
        if isinstance(node, ast.ImportFrom) and not node.level:
            imports |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Import):
            imports |= {alias.asname or alias.name.partition(".")[0]: alias.name for alias in node.names}
    return imports
