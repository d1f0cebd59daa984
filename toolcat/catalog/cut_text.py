"""Reporting text that YAML cut short, and reading on as if it had been quoted."""

import re

from toolcat.findings import Violation
from toolcat.source.cuts import Cut
from toolcat.source.document import Document
from toolcat.source.edits import Quote
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import Json, compact
from toolcat.util.wording import code

_NUMBER_WITH_COMMAS = r"-?\d{1,3}(,\d{3})+(\.\d+)?"


def cut_violation(document: Document, cut: Cut) -> Violation:
    location, name = document.position(cut.path), code(cut.path[-1] if isinstance(cut.path[-1], str) else cut.path[-2])
    read_as = f"YAML reads only {code(cut.kept)}" if cut.kept else "YAML reads it as null"
    if re.fullmatch(_NUMBER_WITH_COMMAS, cut.whole):
        return Violation(f"a comma cuts {name} short: {read_as}", location, f"write {code(cut.whole.replace(',', ''))}")
    fix = (Quote(cut.start, cut.end, cut.whole, cut.junk_keys),)
    if cut.by == ",":
        return Violation(f"a comma cuts {name} short: {read_as}", location, "put the text in quotes", fix=fix)
    # After a whole sentence, the rest may well be a comment.
    may_be_comment = cut.kept.endswith((".", "!", "?"))
    return Violation(
        f"a `#` cuts {name} short: {read_as}",
        location,
        "put the text in quotes; if the rest is a comment, put two spaces before the `#` and one after",
        severity=None if _is_certain(cut) else "warning",
        fix=() if may_be_comment else fix,
    )


def as_meant(document: Document, cuts: list[Cut]) -> Json:
    """The data without the junk that the cuts made, which would only bring further findings."""
    certain = [cut for cut in cuts if _is_certain(cut)]
    if not certain:
        return document.data
    pieces, position = [], 0
    for cut in certain:
        is_number = re.fullmatch(_NUMBER_WITH_COMMAS, cut.whole)
        pieces += [document.text[position : cut.start], cut.whole.replace(",", "") if is_number else compact(cut.whole)]
        position = cut.end
    mended = read_yaml(document.name, "".join([*pieces, document.text[position:]]).encode())
    return document.data if mended.error else mended.data


def _is_certain(cut: Cut) -> bool:
    return cut.by == "," or (cut.path[-1] == "$ref" and not cut.kept)
