"""A rule is a function that yields violations. Its name is the rule's, and its docstring is the rule's page."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any, Generic, Self, TypeAlias, TypeVar

from msgspec import Struct

from toolcat.catalog.model import Catalog, Tool
from toolcat.compiler.compile import Compiled
from toolcat.findings import Severity, Violation
from toolcat.providers.payload import Payload
from toolcat.rules.gists import Gist, Overall, Summarize
from toolcat.search.questions import Searchable

Subject = TypeVar("Subject")
Check: TypeAlias = Callable[[Subject], Iterable[Violation]]


class Rule(Struct, frozen=True):
    name: str
    level: Severity
    docstring: str
    is_mandatory: bool  # A build that violates it would be wrong, so it cannot be lowered or ignored.
    needs_reason: bool  # An ignore comment counts only if it says why.

    @property
    def page(self) -> str:
        import inspect

        return inspect.cleandoc(self.docstring)

    @property
    def summary(self) -> str:
        return self.docstring.partition("\n")[0]


class Scope(Generic[Subject]):
    """The checks that are run on one kind of subject.

    After an edit, a `local` check is run on the edited groups alone. So each of its violations must be located in a
    tool or group, and depend on nothing but that group, its tools and the catalog's other sections. Any other check is
    not run again until a tool's outline changes; if it reads more of a tool than that, it needs a `Gist`.
    """

    def __init__(self, owner: "RuleSet", *, is_local: bool = False) -> None:
        self._owner, self._is_local = owner, is_local
        self.checks: list[tuple[Rule, Check[Subject]]] = []
        self.local: set[Check[Subject]] = set()

    def rule(
        self, level: Severity, *, mandatory: bool = False, needs_reason: bool = False, local: bool = False
    ) -> Callable[[Check[Subject]], Check[Subject]]:
        def define(check: Check[Subject]) -> Check[Subject]:
            self._owner.add(Rule(_name_of(check), level, check.__doc__ or "", mandatory, needs_reason))
            return self.also(check, local=local)(check)

        return define

    def also(self, first: Check[Any], *, local: bool = False) -> Callable[[Check[Subject]], Check[Subject]]:
        """Give the rule that `first` defines a further check."""

        def add(check: Check[Subject]) -> Check[Subject]:
            self.checks.append((self._owner[_name_of(first)], check))
            if local or self._is_local:
                self.local.add(check)
            return check

        return add


class RuleSet(Mapping[str, Rule]):
    """Rules by name, with their checks by scope."""

    def __init__(self) -> None:
        self._rules: dict[str, Rule] = {}
        self.catalog = Scope[Catalog](self)
        # These rules run on each tool and on each overridden variant of it. They may look at that tool alone.
        self.tool = Scope[Tool](self, is_local=True)
        self.target = Scope[Compiled](self)
        self.payload = Scope[Payload](self)  # Whether it was compiled, or read from a request.
        self.request = Scope[Payload](self)
        self.search = Scope[Searchable](self)  # Too costly for `check`, so `test` runs them.
        self.gists: list[Gist] = []

    def gist(self, overall: Overall = list, *, on_each_target: bool = True) -> Callable[[Summarize], Summarize]:
        def add(summarize: Summarize) -> Summarize:
            self.gists.append(Gist(summarize, overall, on_each_target))
            return summarize

        return add

    @classmethod
    def union(cls, *parts: "RuleSet") -> Self:
        whole = cls()
        for part in parts:
            for rule in part.values():
                whole.add(rule)
            for ours, theirs in zip(whole._scopes(), part._scopes(), strict=True):
                ours.checks += theirs.checks
                ours.local |= theirs.local
            whole.gists += part.gists
        return whole

    def running_only(self, names: Container[str]) -> "RuleSet":
        """The same rules, of which only these are checked."""
        narrowed = RuleSet.union(self)
        for scope in narrowed._scopes():
            scope.checks = [(rule, check) for rule, check in scope.checks if rule.name in names]
        return narrowed

    def add(self, rule: Rule) -> None:
        if rule.name in self._rules:
            raise ValueError(f"two rules are named {rule.name}")
        self._rules[rule.name] = rule

    def __getitem__(self, name: str) -> Rule:
        return self._rules[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    def _scopes(self) -> list[Scope[Any]]:
        return [self.catalog, self.tool, self.target, self.payload, self.request, self.search]


def _name_of(check: Check[Any]) -> str:
    return check.__name__.replace("_", "-")
