"""Which edits break. A change passes only if it is proved safe, and a break is shown by a value where one is found."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from toolcat.comparison.edits import Claim, Edit, edits_between
from toolcat.comparison.examples import Examples
from toolcat.comparison.policy import relaxed
from toolcat.comparison.solver import Solver, joined
from toolcat.schema.refs import gather
from toolcat.schema.validate import describe_error
from toolcat.util.data import Json, JsonObject, canonical
from toolcat.util.validator import validator

# Who relies on the schema: callers that send values, scripts that read them, or clients that also validate them.
Reliance: TypeAlias = Literal["callers", "readers", "validators"]

_GONE = ("removed", "renamed")  # These break code that uses the property, even if an open object still accepts it.
_MOST_SEARCHES, _MOST_LOCAL_VALUES = 60, 12


class Judged(Struct, frozen=True):
    edit: Edit
    breaking: bool = False
    proved: bool = True  # False where a break is possible but could not be shown.
    witness: Json | UnsetType = UNSET  # Valid arguments that no longer are, or a result that is newly possible.


def judge(old: JsonObject, new: JsonObject, reliance: Reliance) -> list[Judged]:
    """Both schemas must be normalized."""
    if canonical(old) == canonical(new):
        return []
    was, now, solver = joined(old, new)
    edits = edits_between(was, now, solver)
    is_call = reliance == "callers"
    source, target = (old, new) if is_call else (new, old)
    question = _Question(source, target, solver, was if is_call else now, reliance)
    is_safe = question.is_safe()
    judged = []
    for index, edit in enumerate(edits):
        claims = edit.loses if is_call else edit.gains
        if is_safe or question.forgives(edit):
            claims = ()
        witness = question.witness(claims) if index < _MOST_SEARCHES else UNSET
        if edit.kind in _GONE or claims:
            judged.append(Judged(edit, True, edit.kind in _GONE or witness is not UNSET, witness))
        elif edit.kind == "too-complex":  # It may hide a removal.
            judged.append(Judged(replace(edit, kind="narrowed" if is_call else "widened"), True, False))
        # If the whole is safe, another alternative makes up for such an edit, unless only the policy excuses it.
        elif edit.kind != ("narrowed" if is_call else "widened") or (
            reliance == "readers" and not solver.covers(was, now)
        ):
            judged.append(Judged(edit))
    if not is_safe and all(each.witness is UNSET for each in judged):
        judged = _with_unnamed_break(judged, question, old, new)
    wider, narrower = (was, now) if is_call else (now, was)
    if not judged and not solver.covers(wider, narrower):
        detail = "may take more values than before" if is_call else "may have fewer values than before"
        judged.append(Judged(Edit("widened" if is_call else "narrowed", detail, (), old, new)))
    return _one_line_each(judged)


def _with_unnamed_break(judged: list[Judged], question: "_Question", old: JsonObject, new: JsonObject) -> list[Judged]:
    """The whole is not proved safe, and no single edit is shown to be the cause."""
    witness = question.any_witness()
    suspects = [each for each in judged if each.breaking]
    if len(suspects) == 1 and witness is not UNSET:
        return [replace(each, proved=True, witness=witness) if each.breaking else each for each in judged]
    if suspects and witness is UNSET:
        return judged
    is_call = question.reliance == "callers"
    detail = "may refuse values that it took" if is_call else "may have values that it could not have"
    path: tuple[str | int, ...] = ()
    if witness is not UNSET:
        path, problem = question.problem_with(witness)
        detail = (
            f"refuses a value that it took, which {problem}"
            if is_call
            else f"can have a new value, which by the old schema {problem}"
        )
    edit = Edit("narrowed" if is_call else "widened", detail, path, old, new)
    return [Judged(edit, True, witness is not UNSET, witness), *judged]


def _one_line_each(judged: list[Judged]) -> list[Judged]:
    """Replacing a pattern both narrows and widens. Only the direction that breaks is reported."""
    breaks = {(each.edit.path, each.edit.detail) for each in judged if each.breaking}
    return [each for each in judged if each.breaking or (each.edit.path, each.edit.detail) not in breaks]


class _Question:
    """Whether the target takes all that the source takes, but for what the policy excuses."""

    def __init__(
        self, source: JsonObject, target: JsonObject, claims: Solver, root: JsonObject, reliance: Reliance
    ) -> None:
        """`claims` resolves the references in the edits' claims, and `root` is the source in its terms."""
        self.reliance, self._root, self._examples = reliance, root, Examples(claims)
        lenient = relaxed(target, source, takes_extras=reliance == "readers")
        self._source, self._target, self._solver = joined(source, lenient)
        self._whole_source, self._whole_target = source, target

    def is_safe(self) -> bool:
        return self._solver.covers(self._target, self._source)

    def forgives(self, edit: Edit) -> bool:
        return self.reliance == "readers" and edit.kind in ("added", "added-required", "opened")

    def witness(self, claims: tuple[Claim, ...]) -> Json | UnsetType:
        if not claims:
            return UNSET
        found = (
            whole
            for claim in claims
            for value in islice(self._examples.refused_by(claim.source, claim.target), _MOST_LOCAL_VALUES)
            for whole in self._examples.holding(self._root, claim.path, value)
        )
        return self._first_shown(found)

    def any_witness(self) -> Json | UnsetType:
        witness = self._first_shown(Examples(self._solver).refused_by(self._source, self._target))
        if witness is UNSET and (difference := self._solver.difference(self._source, self._target)):
            schema, _, solver = joined(gather(difference, {})[0], {})
            return self._first_shown(Examples(solver).of(schema, [], 0))
        return witness

    def problem_with(self, witness: Json) -> tuple[tuple[str | int, ...], str]:
        error = next(self._solver.validator(self._target).iter_errors(witness))
        return tuple(error.instance_path), describe_error(error)

    def _first_shown(self, values: Iterator[Json]) -> Json | UnsetType:
        """It is checked against both schemas as they are, and must not be one that the policy excuses."""
        source, target = validator(self._whole_source), validator(self._whole_target)
        excused = self._solver.validator(self._target)
        shown = (v for v in values if source.is_valid(v) and not target.is_valid(v) and not excused.is_valid(v))
        return next(shown, UNSET)
