"""Which changes are worth trying, and which of those are offered."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from toolcat.findings import Finding
from toolcat.tokens.bill import Bill, Saving, ToolLine

_MOST_SAVINGS = 4
_LEAST_TOKENS, _LEAST_SHARE = 20, 0.01

Lint: TypeAlias = Callable[[], list[Finding]]


class Trial(Struct, frozen=True):
    """A change that was applied. Linting is slow, so it waits until the change is known to save."""

    bill: Bill
    change: str
    defers_more: bool
    lint_before: Lint
    lint_after: Lint


def largest_loaded(bill: Bill) -> list[ToolLine]:
    """The tools that are large enough for trimming one to matter."""
    least = max(_LEAST_TOKENS, _LEAST_SHARE * bill.input_tokens)
    return [tool for tool in bill.tools if not tool.deferred and tool.tokens > least][:_MOST_SAVINGS]


def with_savings(bill: Bill, trials: Iterable[Trial]) -> Bill:
    """The bill with the changes that save most, less any that `check` would newly fail."""
    gain = partial(_share_saved, bill)
    savings: list[Saving] = []
    for trial in sorted(trials, key=gain, reverse=True):
        if gain(trial) < _LEAST_SHARE or len(savings) == _MOST_SAVINGS:
            break
        new = _new_findings(trial)
        if all(severity != "error" for severity, _ in new):
            savings.append(_saving(bill, trial, tuple(sorted({rule for _, rule in new}))))
    return replace(bill, savings=savings)


def _share_saved(bill: Bill, trial: Trial) -> float:
    after = trial.bill
    if 0 < bill.input_tokens - after.input_tokens < _LEAST_TOKENS and bill.lifetime == after.lifetime:
        return 0
    if bill.dollars and after.dollars is not None:
        # Input that no change touches must not hide a saving.
        untouched = bill.other_tokens * (bill.input_price or 0) / 1e6
        return (bill.dollars - after.dollars) / max(bill.dollars - untouched, 1e-9)
    return 1 - after.input_tokens / max(bill.input_tokens, 1)


def _new_findings(trial: Trial) -> set[tuple[str, str]]:
    """The severity and rule of each. Findings are compared by location, as a change alters counts in messages."""

    def locations(findings: list[Finding]) -> Counter[tuple[str, str, object]]:
        return Counter((f.severity, f.rule, f.path) for f in findings if f.severity != "info")

    if not (after := locations(trial.lint_after())):
        return set()
    return {(severity, rule) for severity, rule, _ in after - locations(trial.lint_before())}


def _saving(before: Bill, trial: Trial, warnings: tuple[str, ...]) -> Saving:
    after, tokens = trial.bill, before.input_tokens - trial.bill.input_tokens
    with_loading = _less(_with_loading(before), _with_loading(after)) if trial.defers_more else None
    dollars = _less(before.dollars, after.dollars)
    return Saving(trial.change, tokens if tokens > 0 else None, dollars, with_loading, warnings)


def _with_loading(bill: Bill) -> float | None:
    return bill.loading.dollars if bill.loading else bill.dollars


def _less(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else before - after
