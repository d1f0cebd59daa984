"""What a tool tells the model about itself."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from toolcat.catalog.model import Catalog
from toolcat.findings import Location, Violation
from toolcat.providers.payload import Function, Payload
from toolcat.rules.gists import Share, key_of
from toolcat.rules.ruleset import RuleSet
from toolcat.util.data import Json, KeyPath, compact
from toolcat.util.hidden import hidden_runs, may_hide_text, spelt_out, texts_in
from toolcat.util.wording import code, names

rules = RuleSet()

_SAY_WHAT = "say what it does, and when to use it"
_REMOVE_THEM = "remove them, and find out where the text came from"


@rules.catalog.rule("warning", local=True)
def missing_description(catalog: Catalog) -> Iterator[Violation]:
    """A tool has no description.

    The model then chooses it, and a tool search finds it, by its name alone.

    Bad:

        tools:
          ping: {effect: read}

    Good:

        tools:
          ping: {description: Check that the server answers., effect: read}
    """
    if not catalog.has_all("tools"):
        return
    for tool in catalog.variants:
        if not (tool.description or "").strip():
            yield Violation(f"{code(tool.name)} has no description", tool.at("description"), _SAY_WHAT)


@rules.request.also(missing_description)
def _undescribed_in_a_request(payload: Payload) -> Iterator[Violation]:
    if not payload.is_legible:
        return
    for function in payload.functions:
        if function.name and not function.description.strip():
            yield Violation(f"{code(function.name)} has no description", function.at("name"), _SAY_WHAT)


@rules.payload.rule("warning")
def duplicate_description(payload: Payload) -> Iterator[Violation]:
    """Two tools have the same description.

    A model then chooses between them by their names alone. Usually one was copied from the other.

    Bad:

        tools:
          open_account: {description: Open an account.}
          close_account: {description: Open an account.}

    Good:

        tools:
          open_account: {description: Open an account.}
          close_account: {description: Close an account.}
    """
    sharers: dict[str, dict[str, Function]] = {}
    for function in payload.functions:
        sharers.setdefault(_comparable(function.description), {}).setdefault(function.name, function)
    for text, functions in sharers.items():
        if text and len(functions) > 1:
            first, second, *_ = functions.values()
            yield Violation(
                f"{names(sorted(functions), limit=4)} have the same description",
                second.at("description"),
                "say what sets each apart",
                related=((first.at("description"), "also here"),),
                subject="same",
            )


def _comparable(description: str) -> str:
    return description.strip().removesuffix(".").lower()


def _repeats(groups: list[list[int]]) -> list[list[int]]:
    """For each description that tools share, their places among all the tools."""
    keys = list(chain.from_iterable(groups))
    repeated: dict[int, list[int]] = {key: [] for key, count in Counter(keys).items() if key and count > 1}
    for index, key in enumerate(keys):
        if key in repeated:
            repeated[key].append(index)
    return list(repeated.values())


@rules.gist(_repeats)
def _description_keys(share: Share) -> list[int]:
    return [key_of(_comparable(function.description)) for function in share.functions]


@rules.catalog.rule("warning", local=True)
def hidden_text(catalog: Catalog) -> Iterator[Violation]:
    """A text has characters that are invisible, or that change the order in which it is shown.

    A reviewer does not see them and the model does, so they can carry instructions past a review. Those that only
    shape emoji or the letters of a script are left alone.

    Bad:

        tools:
          ping: {description: "Check the server.\\u202e"}

    Good:

        tools:
          ping: {description: Check the server.}
    """
    suspect_locks = {lock for lock in catalog.locks.values() if may_hide_text(lock.text)}
    for document in catalog.documents:
        if may_hide_text(document.text):
            yield from _hidden_in(document.data, "this text", document.position)
    # A lock is read with its overlays, since a text that one replaces reaches no model.
    for (section, name), home in catalog.homes.items():
        if home in suspect_locks and may_hide_text(compact(catalog.written[section][name])):
            yield from _hidden_in(catalog.written[section][name], "this text", partial(_at, (section, name)))
    for target in catalog.targets.values():
        yield from _hidden_in(target.system_prompt, "the system prompt", partial(_at, target.at("system_prompt")))


@rules.request.also(hidden_text)
def _hidden_in_a_request(payload: Payload) -> Iterator[Violation]:
    for entry in payload.entries:
        if may_hide_text(compact(entry.fields)):
            yield from _hidden_in(entry.fields, "this text", partial(_at, entry.path))


def _at(start: KeyPath, rest: KeyPath) -> KeyPath:
    return start + rest


def _hidden_in(value: Json, owner: str, locate: Callable[[KeyPath], Location]) -> Iterator[Violation]:
    for path, text in texts_in(value):
        if runs := list(dict.fromkeys(spelt_out(run[0]) for run in hidden_runs(text))):
            message = f"{owner} has characters that a reviewer cannot see: {names(runs, limit=4)}"
            yield Violation(message, locate(path), _REMOVE_THEM, subject=" ".join(runs))
