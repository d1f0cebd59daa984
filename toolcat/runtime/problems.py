"""Validation errors in words that let a model correct its call."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec
from jsonschema_rs import ValidationError

_MOST_PROBLEMS, _LONGEST_PROBLEM = 5, 300
_MOST_ALTERNATIVES = 4


def describe(errors: Iterable[ValidationError]) -> str:
    return joined(problem for error in errors for problem in _problems(error))


def joined(problems: Iterable[str]) -> str:
    return "; ".join(islice(problems, _MOST_PROBLEMS))


def at(path: Sequence[str | int], message: str) -> str:
    if len(message) > _LONGEST_PROBLEM:
        message = f"{message[: _LONGEST_PROBLEM // 3]} ... {message[-_LONGEST_PROBLEM // 2 :]}"
    return f"{'.'.join(map(str, path))}: {message}" if path else message


def _problems(error: ValidationError) -> Iterator[str]:
    """A union's error says only that no alternative fits, so this looks for the ones that were meant."""
    path = error.instance_path
    branches: list[list[ValidationError]] = getattr(error.kind, "context", None) or []
    if not branches or not all(branches):  # Two alternatives of a `oneOf` fit.
        yield at(path, error.message)
        return
    typed = [branch for branch in branches if not _errors_of(branch, path, "type")]
    if not typed:
        types = (name for branch in branches for each in _errors_of(branch, path, "type") for name in _details(each))
        yield at(path, f"{_shown(error.instance)} is not of type {' or '.join(dict.fromkeys(types))}")
        return
    tag = _discriminator(typed, path)
    meant = [branch for branch in typed if tag is None or not _errors_of(branch, tag, "const", "enum")]
    if not meant:
        assert tag is not None
        refusals = [_errors_of(branch, tag, "const", "enum")[0] for branch in typed]
        values = dict.fromkeys(_shown(value) for refusal in refusals for value in _details(refusal))
        yield at(tag, f"{_shown(refusals[0].instance)} is not one of {', '.join(values)}")
    elif len(meant) == 1:
        yield from (problem for inner in meant[0] for problem in _problems(inner))
    else:
        needs = dict.fromkeys(f"({describe(branch[:2])})" for branch in sorted(meant, key=len)[:_MOST_ALTERNATIVES])
        yield at(path, f"it fits no alternative: {' or '.join(needs)}")


def _discriminator(branches: list[list[ValidationError]], path: list[str | int]) -> list[str | int] | None:
    """The value itself, or a property of it, whose literal rules out every alternative, or all but one."""
    locations = [
        error.instance_path for branch in branches[:2] for error in branch if len(error.instance_path) <= len(path) + 1
    ]
    for location in locations:
        ruled_out = sum(bool(_errors_of(branch, location, "const", "enum")) for branch in branches)
        if len(branches) > 1 and ruled_out >= len(branches) - 1:
            return location
    return None


def _errors_of(branch: list[ValidationError], path: list[str | int], *keywords: str) -> list[ValidationError]:
    return [error for error in branch if error.instance_path == path and error.kind.name in keywords]


def _details(error: ValidationError) -> list[Any]:
    """The types or the values that the error's keyword allows."""
    (allowed,) = error.kind.as_dict().values()
    return [allowed] if error.kind.name == "const" else list(allowed)


def _shown(value: Any) -> str:
    return msgspec.json.encode(value).decode()
