"""`check --fix`: applying findings' edits until none is left, and proving each file's result first."""

import codecs
import difflib
import re
from collections.abc import Iterator

from msgspec.structs import replace

from toolcat.catalog.load import load_catalog
from toolcat.engine.check import Checked, check_catalog
from toolcat.source.edited import Fix, apply_fixes
from toolcat.source.trees import Tree


def fix_tree(tree: Tree, only: tuple[str, ...] = ()) -> tuple[dict[str, bytes], Checked]:
    """The new content of each file that changes, and the check of the catalog as it would then be."""
    contents: dict[str, bytes] = {}
    fixed = replace(tree, read=lambda name: contents[name] if name in contents else tree.read(name))
    checked = check_catalog(load_catalog(fixed), only)
    seen: set[tuple[str, int]] = set()  # Two fixes that undid each other would otherwise never settle.
    while texts := {name: text for name, text in _fixed_texts(checked) if (name, hash(text)) not in seen}:
        for name, text in texts.items():
            seen.add((name, hash(text)))
            had_bom = tree.read(name).startswith(codecs.BOM_UTF8)
            contents[name] = text.encode("utf-8-sig" if had_bom else "utf-8")
        checked = check_catalog(load_catalog(fixed, like=checked.catalog), only)
    return contents, replace(checked, findings=[replace(finding, fix=()) for finding in checked.findings])


def _fixed_texts(checked: Checked) -> Iterator[tuple[str, str]]:
    by_file: dict[str, list[Fix]] = {}
    for finding in checked.findings:
        if finding.fix:
            by_file.setdefault(finding.file, []).append(Fix(finding.path, finding.fix))
    for document in checked.catalog.documents:
        if document.name in by_file and (text := apply_fixes(document, by_file[document.name])):
            yield document.name, text


def unified_diff(tree: Tree, contents: dict[str, bytes]) -> Iterator[str]:
    """Its lines, without their line feeds."""
    for name, content in contents.items():
        old, new = (re.findall(r".*\n|.+", data.decode()) for data in (tree.read(name), content))
        for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"):
            yield line.removesuffix("\n")
            if not line.endswith("\n"):
                yield "\\ No newline at end of file"
