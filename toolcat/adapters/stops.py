"""Refusing the calls of a response that did not finish. A framework may complete their arguments by guessing."""

from collections.abc import Iterable

from toolcat.runtime.apis import APIS
from toolcat.runtime.apis.turns import Stop, meaning_of
from toolcat.runtime.errors import IncompleteResponseError

_STOPS: dict[str, Stop] = {
    # Those of every API, since an agent may have any model.
    **{word: stop for api in APIS.values() for word, stop in api.STOPS.items()},
    # The frameworks' own words.
    "error": "failed",
    "interrupted": "unfinished",
}


def stop_refusal(name: str, reasons: Iterable[object]) -> str | None:
    """Words for the model, if a reason rules the call out. Give the provider's reason, and then the framework's.

    A word that no table has is passed over, since frameworks serve more providers than the tables cover.
    """
    try:
        for reason in reasons:
            if isinstance(reason, str) and reason in _STOPS:
                meaning_of(reason, _STOPS)
    except IncompleteResponseError as error:
        advice = " Call it again in a shorter response." if error.kind == "cut-off" else ""
        return f"The call of {name} may be incomplete: {error}.{advice}"
    return None
