"""Whether an expression has the same value in every run, judged from the source.

The value itself cannot tell: `os.getenv("REGION", "eu")` looks like any string, and the verdict must be the same
whether or not the variable is set. What is not plainly constant counts as computed.
"""

import ast
import enum
import linecache
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import resolve_name
from types import ModuleType
from typing import Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPOUNDS = (ast.Tuple, ast.List, ast.Set, ast.Dict, ast.UnaryOp, ast.BinOp, ast.JoinedStr, ast.FormattedValue)
_CONSTRUCTORS = frozenset(
    {"Decimal", "Path", "UUID", "date", "datetime", "timedelta", "auto"}
    | {"dict", "float", "frozenset", "int", "list", "set", "str", "tuple"}
)
_LONGEST_CHAIN = 20


@dataclass(frozen=True)
class Scope:
    variables: dict[str, Any]  # The module's.
    local_names: frozenset[str] = frozenset()  # Those of the functions and classes around an expression.


@cache
def parsed(file: str) -> ast.Module:
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return ast.parse("")


def tree_of(variables: dict[str, Any]) -> ast.Module:
    return parsed(variables.get("__file__") or "")


@cache
def definitions(tree: ast.AST, local_names: frozenset[str] = frozenset()) -> list[tuple[Any, frozenset[str]]]:
    """Each function and class, with the names that hide the module's where it stands."""
    found = []
    for node in _in_scope(tree):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            found += [(node, local_names), *definitions(node, local_names.union(bindings(node)))]
    return found


@cache
def bindings(scope: ast.AST) -> dict[str, list[ast.AST]]:
    """By name, the nodes that bind it in a module, class or function."""
    found: dict[str, list[ast.AST]] = {}
    for node in _in_scope(scope):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            found.setdefault(node.id, []).append(node)
        elif isinstance(node, ast.alias):
            found.setdefault(node.asname or node.name, []).append(node)
        elif isinstance(node, ast.arg):
            found.setdefault(node.arg, []).append(node)
    return found


def _in_scope(scope: ast.AST) -> Iterator[ast.AST]:
    nodes = list(ast.iter_child_nodes(scope))
    for node in nodes:
        yield node
        if not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            nodes += ast.iter_child_nodes(node)


def class_node(cls: type) -> tuple[ast.ClassDef, Scope] | None:
    variables = getattr(sys.modules.get(cls.__module__), "__dict__", {})
    nodes = [
        (node, Scope(variables, names))
        for node, names in definitions(tree_of(variables))
        if isinstance(node, ast.ClassDef) and node.name == cls.__name__
    ]
    if len(nodes) > 1:
        fields = set(getattr(cls, "__annotations__", ()))
        nodes = [(node, scope) for node, scope in nodes if fields <= set(bindings(node))]
    return nodes[-1] if nodes else None


def assigned(name: str, scope: Scope, depth: int = _LONGEST_CHAIN) -> tuple[ast.expr, Scope] | None:
    """The expression that a module's variable stands for, if it is bound once and under no condition."""
    tree = tree_of(scope.variables)
    if not depth or name in scope.local_names or name in _global_names(tree):
        return None
    statement = _only_binding(name, tree)
    if isinstance(statement, ast.ImportFrom):
        module = resolve_name("." * statement.level + (statement.module or ""), scope.variables.get("__package__"))
        there = next(alias.name for alias in statement.names if (alias.asname or alias.name) == name)
        return assigned(there, Scope(getattr(sys.modules.get(module), "__dict__", {})), depth - 1)
    if isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement.value:
        return statement.value, Scope(scope.variables)
    return None


@cache
def _global_names(tree: ast.Module) -> frozenset[str]:
    return frozenset(name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names)


def _only_binding(name: str, scope: ast.Module | ast.ClassDef) -> ast.stmt | None:
    nodes = bindings(scope).get(name, [])
    if len(nodes) != 1:
        return None
    return next((statement for statement in scope.body if nodes[0] in ast.iter_child_nodes(statement)), None)


def callee(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "id", None) or getattr(function, "attr", ""))


def is_constant(node: ast.AST, scope: Scope, depth: int = _LONGEST_CHAIN) -> bool:
    if isinstance(node, ast.Constant):
        return True
    if not depth:
        return False
    if isinstance(node, ast.Name):
        return _is_constant_variable(node.id, scope, depth)
    if isinstance(node, ast.Attribute):
        return _is_constant_attribute(node, scope, depth)
    if isinstance(node, _COMPOUNDS):
        parts = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    elif isinstance(node, ast.Call) and callee(node) in ("Field", "field"):
        parts = [*node.args, *(keyword.value for keyword in node.keywords if keyword.arg in ("default", None))]
    elif isinstance(node, ast.Call) and callee(node) in _CONSTRUCTORS:
        parts = [*node.args, *(keyword.value for keyword in node.keywords)]
    else:
        return False
    return all(is_constant(part, scope, depth - 1) for part in parts)


def _is_constant_variable(name: str, scope: Scope, depth: int) -> bool:
    source = assigned(name, scope)
    return source is not None and _still_holds(scope.variables.get(name), *source, depth)


def _still_holds(value: Any, node: ast.expr, scope: Scope, depth: int) -> bool:
    """Other code can add to a list or a dict, and assign to a module's or a class's attribute."""
    if isinstance(value, (list, dict, set)) or (isinstance(node, ast.Constant) and node.value != value):
        return False
    return is_constant(node, scope, depth - 1)


def _is_constant_attribute(node: ast.Attribute, scope: Scope, depth: int) -> bool:
    owner = _value_of(node.value, scope)
    if isinstance(owner, ModuleType):
        return _is_constant_variable(node.attr, Scope(vars(owner)), depth)
    if isinstance(owner, enum.Enum):  # As in `Speed.FAST.value`.
        return is_constant(node.value, scope, depth - 1)
    if not isinstance(owner, type) or not (source := class_node(owner)):
        return False
    definition, outer = source
    statement = _only_binding(node.attr, definition)
    if not isinstance(statement, (ast.Assign, ast.AnnAssign)) or not statement.value:
        return False
    value = getattr(owner, node.attr, None)
    inner = Scope(outer.variables, outer.local_names.union(bindings(definition)))
    return _still_holds(value.value if isinstance(value, enum.Enum) else value, statement.value, inner, depth)


def _value_of(node: ast.expr, scope: Scope) -> Any:
    """The module, class or member that a dotted name is, unless a variable chose it."""
    if isinstance(node, ast.Attribute):
        owner = _value_of(node.value, scope)
        return getattr(owner, node.attr, None) if isinstance(owner, (ModuleType, type)) else None
    if not isinstance(node, ast.Name) or node.id in scope.local_names:
        return None
    binders = bindings(tree_of(scope.variables)).get(node.id, [])
    is_chosen = len(binders) > 1 or any(isinstance(binder, ast.Name) for binder in binders)
    return None if is_chosen or assigned(node.id, scope) else scope.variables.get(node.id)
