"""What the readers find, and their ways of looking at an object without importing its framework."""

import inspect
from dataclasses import dataclass, field
from typing import Any

FRAMEWORKS = frozenset(
    {"agents", "fastmcp", "langchain", "langchain_core", "langgraph", "mcp", "mcp_types", "pydantic_ai", "uncalled_for"}
)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str | None
    parameters: dict[str, Any]
    function: Any = None  # The author's, where there is one.
    models: tuple[Any, ...] = ()  # Types behind the schema that the function's annotations do not name.
    is_signature: bool = False  # Whether the root of `parameters` was generated from the function's signature.
    transformed: dict[str, str] = field(default_factory=dict)  # The function's names for arguments changed since.
    returns: dict[str, Any] | None = None
    effect: str | None = None
    mcp: dict[str, Any] = field(default_factory=dict)  # The other fields of an MCP tool.
    tags: tuple[str, ...] = ()
    group: tuple[str, str] | None = None  # Its name and description.
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str


@dataclass(frozen=True)
class Part:
    """An object that was read as part of another, such as a mounted server."""

    value: Any


Found = Tool | Skipped | Part


class Failure(Exception):
    """The parent words the message, from the kind and the details."""

    def __init__(self, kind: str, subject: str = "", options: list[str] | None = None) -> None:
        self.report = {"kind": kind, "subject": subject, "options": options or []}


def package_of(value: Any) -> str:
    return str(getattr(value, "__module__", "")).partition(".")[0]


def derives(cls: Any, package: str, *names: str) -> bool:
    bases = cls.__mro__ if issubclass(type(cls), type) else ()
    return any(base.__name__ in names and package_of(base) == package for base in bases)


def is_a(value: Any, package: str, *names: str) -> bool:
    return derives(type(value), package, *names)


def captured(function: Any, name: str, depth: int = 4) -> Any:
    """A variable in the closure of a function, or of one that it calls. Frameworks keep some things only there."""
    if not depth or not inspect.isfunction(function):
        return None
    variables = {}
    for variable, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            variables[variable] = cell.cell_contents
        except ValueError:  # It was never assigned.
            continue
    if name in variables:
        return variables[name]
    deeper = (captured(value, name, depth - 1) for value in variables.values())
    return next((value for value in deeper if value is not None), None)
