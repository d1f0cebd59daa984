"""`check --fix`: applying findings' edits until none is left, and proving each file's result first."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.engine.check import Checked, check_catalog
from toolcat.engine.lint import lint_catalog
from toolcat.findings import Finding
from toolcat.source.document import Document
from toolcat.source.edited import Fix, apply_fixes
from toolcat.source.patch import patch_lines
from toolcat.source.trees import Tree


def fix_tree(tree: Tree, only: tuple[str, ...] = ()) -> tuple[dict[str, bytes], Checked]:
    """The new content of each file that changes, and the check of the catalog as it would then be."""
    contents: dict[str, bytes] = {}
    fixed = replace(tree, read=lambda name: contents[name] if name in contents else tree.read(name))
    seen: set[tuple[str, int]] = set()  # Two fixes that undid each other would otherwise never settle.

    def mended(catalog: Catalog, findings: list[Finding]) -> Catalog:
        documents = [each for each in _fixed_documents(catalog, findings) if (each.name, hash(each.text)) not in seen]
        for document in documents:
            seen.add((document.name, hash(document.text)))
            had_bom = tree.read(document.name).startswith(codecs.BOM_UTF8)
            contents[document.name] = document.text.encode("utf-8-sig" if had_bom else "utf-8")
        return load_catalog(fixed, like=catalog, parsed=documents) if documents else catalog

    catalog = load_catalog(fixed)
    # Nearly every fix is found without a target, so the targets are seldom checked more than once.
    checked = check_catalog(mended(catalog, lint_catalog(catalog, [])), only)
    while (catalog := mended(checked.catalog, checked.findings)) is not checked.catalog:
        checked = check_catalog(catalog, only)
    in_order = {name: contents[name] for name in tree.files if name in contents}
    return in_order, replace(checked, findings=[replace(finding, fix=()) for finding in checked.findings])


def _fixed_documents(catalog: Catalog, findings: list[Finding]) -> Iterator[Document]:
    by_file: dict[str, list[Fix]] = {}
    for finding in findings:
        if finding.fix:
            by_file.setdefault(finding.file, []).append(Fix(finding.path, finding.fix))
    for document in catalog.documents:
        if document.name in by_file and (fixed := apply_fixes(document, by_file[document.name])):
            yield fixed


def unified_diff(tree: Tree, contents: dict[str, bytes]) -> Iterator[str]:
    """Its lines, without their line feeds."""
    for name, content in contents.items():
        yield from patch_lines(_name_in_a_patch(name), tree.read(name).decode(), content.decode())


def _name_in_a_patch(name: str) -> str:
    """Neither git nor `patch` takes an absolute path, or follows a link."""
    real = Path(name).resolve()
    return real.relative_to(Path.cwd()).as_posix() if real.is_relative_to(Path.cwd()) else name.removeprefix("/")
