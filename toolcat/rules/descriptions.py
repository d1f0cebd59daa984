"""What a tool tells the model about itself."""

from collections.abc import Iterator

from toolcat.catalog.model import Catalog
from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.ruleset import also, rule
from toolcat.util.data import Json, KeyPath
from toolcat.util.hidden import hidden_runs, may_hide_text, spelt_out, texts_in
from toolcat.util.wording import code, names

_SAY_WHAT = "say what it does, and when to use it"
_REMOVE_THEM = "remove them, and find out where the text came from"


@rule("catalog", "warning")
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


@also("request", missing_description)
def _undescribed_in_a_request(payload: Payload) -> Iterator[Violation]:
    if not payload.is_legible:
        return
    for function in payload.functions:
        if function.name and not function.description.strip():
            yield Violation(f"{code(function.name)} has no description", function.at("name"), _SAY_WHAT)


@rule("catalog", "warning")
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
    for document in catalog.documents:
        if may_hide_text(document.text):
            for path, message in _hidden_in(document.data):
                yield Violation(message, document.position(path), _REMOVE_THEM)
    for target in catalog.targets.values():
        for _, message in _hidden_in(target.system_prompt):
            yield Violation(message.replace("this text", "the system prompt"), target.at("system_prompt"), _REMOVE_THEM)


@also("request", hidden_text)
def _hidden_in_a_request(payload: Payload) -> Iterator[Violation]:
    for entry in payload.entries:
        for path, message in _hidden_in(entry.fields):
            yield Violation(message, entry.at(*path), _REMOVE_THEM)


def _hidden_in(value: Json) -> Iterator[tuple[KeyPath, str]]:
    for path, text in texts_in(value):
        if runs := hidden_runs(text):
            what = names(dict.fromkeys(spelt_out(run[0]) for run in runs), limit=4)
            yield path, f"this text has characters that a reviewer cannot see: {what}"
