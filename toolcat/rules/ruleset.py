"""A rule is a function that yields faults. Its name is the rule's, and its docstring is the rule's page.

The type of its one parameter is given by its scope:

- `catalog`: the `Catalog`, once.
- `target`: each `Compiled` target.
- `payload`: each `Payload`, whether compiled or read from a request.
- `request`: each `Payload` read from a request.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias, TypeVar

from msgspec import Struct

from toolcat.findings import Severity, Violation

Scope: TypeAlias = Literal["catalog", "target", "payload", "request"]
Check: TypeAlias = Callable[[Any], Iterable[Violation]]
CheckT = TypeVar("CheckT", bound=Check)


class Rule(Struct, frozen=True):
    name: str
    level: Severity
    docstring: str
    is_mandatory: bool  # Nothing right can be built past it, so it cannot be lowered or ignored.
    needs_reason: bool  # An ignore comment counts only if it says why.

    @property
    def page(self) -> str:
        import inspect

        return inspect.cleandoc(self.docstring)

    @property
    def summary(self) -> str:
        return self.docstring.partition("\n")[0]


RULES: dict[str, Rule] = {}
CHECKS: dict[Scope, list[tuple[Rule, Check]]] = {"catalog": [], "target": [], "payload": [], "request": []}


def _name_of(check: Check) -> str:
    return check.__name__.replace("_", "-")


def rule(
    scope: Scope, level: Severity, *, mandatory: bool = False, needs_reason: bool = False
) -> Callable[[CheckT], CheckT]:
    def register(check: CheckT) -> CheckT:
        RULES[_name_of(check)] = Rule(_name_of(check), level, check.__doc__ or "", mandatory, needs_reason)
        return also(scope, check)(check)

    return register


def also(scope: Scope, first: Check) -> Callable[[CheckT], CheckT]:
    """Give a rule a further check, for another scope."""

    def register(check: CheckT) -> CheckT:
        CHECKS[scope].append((RULES[_name_of(first)], check))
        return check

    return register
