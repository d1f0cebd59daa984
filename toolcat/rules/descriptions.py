"""What a tool tells the model about itself."""

from collections.abc import Iterator

from toolcat.catalog.model import Catalog
from toolcat.findings import Fault
from toolcat.providers.payload import Payload
from toolcat.rules.registry import also, rule
from toolcat.wording import code

_SAY_WHAT = "say what it does, and when to use it"


@rule("catalog", "warning")
def missing_description(catalog: Catalog) -> Iterator[Fault]:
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
            yield Fault(f"{code(tool.name)} has no description", tool.at("description"), _SAY_WHAT)


@also("request", missing_description)
def _undescribed_in_a_request(payload: Payload) -> Iterator[Fault]:
    if not payload.is_legible:
        return
    for function in payload.functions:
        if function.name and not function.description.strip():
            yield Fault(f"{code(function.name)} has no description", function.at("name"), _SAY_WHAT)
