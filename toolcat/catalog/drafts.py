"""The comment that marks a group's description as a draft."""

from collections.abc import Collection
from functools import lru_cache

from toolcat.catalog.model import Catalog

REVIEW_MARK = "# TODO: review this draft. A model picks a group by its description alone."
_START = REVIEW_MARK.partition(".")[0]


@lru_cache(maxsize=1)  # Each target asks.
def drafted_groups(catalog: Catalog) -> Collection[str]:
    """Those that have the mark on the line above their `description`."""
    marked = {document for document in catalog.documents if _START in document.text}
    drafts = []
    for name in catalog.groups:
        if (document := catalog.homes["groups", name]) not in marked:
            continue
        text, offset = document.text, document.position(("groups", name, "description")).offset
        end = max(text.rfind("\n", 0, offset), 0)
        if text[text.rfind("\n", 0, end) + 1 : end].lstrip().startswith(_START):
            drafts.append(name)
    return dict.fromkeys(drafts)
