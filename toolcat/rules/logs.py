"""What only a log of requests shows."""

from collections.abc import Iterable

from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.ruleset import RuleSet

rules = RuleSet()


@rules.request.rule("warning")
def unstable_tools(_payload: Payload) -> Iterable[Violation]:
    """A request in a log loses the prompt cache, because its tools differ from those of an earlier one.

    Tools stand first in a prompt, so a change to their order, wording or membership has all that follows written to
    the cache again. Agents or models that take turns, each with stable tools, are not reported; nor is a request that
    asks for no caching, or whose prefix is under the model's minimum.

    Bad, in a log:

        {"system": "...", "tools": [{"name": "find", ...}, {"name": "save", ...}], ...}
        {"system": "...", "tools": [{"name": "save", ...}, {"name": "find", ...}], ...}

    Good, in a log:

        {"system": "...", "tools": [{"name": "find", ...}, {"name": "save", ...}], ...}
        {"system": "...", "tools": [{"name": "find", ...}, {"name": "save", ...}], ...}
    """
    return ()  # It takes more than one request to see.
