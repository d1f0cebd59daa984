"""`check --fix`: applying findings' edits until none is left, and proving each file's result first."""

import codecs
import difflib
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from toolcat.catalog.load import load_catalog
from toolcat.checking import Checked, check_catalog
from toolcat.data import Json, KeyPath, canonical, compact, dig
from toolcat.findings import Finding
from toolcat.source.document import Document
from toolcat.source.edits import Append, Edit, Remove, Replace
from toolcat.source.splice import Editor, Splice, Unfixable, swapped
from toolcat.source.trees import Tree
from toolcat.source.yaml_reader import read_yaml

_MOST_ROUNDS = 200


def fix_tree(tree: Tree, only: tuple[str, ...] = ()) -> tuple[dict[str, bytes], Checked]:
    """The new content of each file that changes, and the check of the catalog as it would then be."""
    contents: dict[str, bytes] = {}
    fixed = Tree(tree.root, tree.files, lambda name: contents[name] if name in contents else tree.read(name))
    checked = check_catalog(load_catalog(fixed), only)
    hopeless: set[tuple[str, KeyPath]] = set()
    for _ in range(_MOST_ROUNDS):
        by_file: dict[str, list[Finding]] = {}
        for finding in checked.findings:
            if finding.fix and (finding.file, finding.path) not in hopeless:
                by_file.setdefault(finding.file, []).append(finding)
        if not by_file:
            break
        for document in checked.catalog.documents:
            batch = _independent(by_file.get(document.name, []))
            if batch and (text := _fixed(document, batch)):
                had_mark = tree.read(document.name).startswith(codecs.BOM_UTF8)
                contents[document.name] = codecs.BOM_UTF8 * had_mark + text.encode()
            else:
                hopeless.update((finding.file, finding.path) for finding in batch)
        checked = check_catalog(load_catalog(fixed, like=checked.catalog), only)
    return contents, replace(checked, findings=[replace(finding, fix=()) for finding in checked.findings])


def unified_diff(tree: Tree, contents: dict[str, bytes]) -> Iterator[str]:
    """Its lines, without their line feeds."""
    for name, content in contents.items():
        old, new = (re.findall(r".*\n|.+", data.decode()) for data in (tree.read(name), content))
        for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"):
            yield from [line[:-1]] if line.endswith("\n") else [line, "\\ No newline at end of file"]


def _independent(findings: list[Finding]) -> list[Finding]:
    """Edits to one list or mapping would move each other, so they take turns."""
    batch: dict[KeyPath, Finding] = {}
    for finding in findings:
        up = max(edit.up if isinstance(edit, Append) else isinstance(edit, Remove) for edit in finding.fix)
        batch.setdefault(finding.path[: len(finding.path) - up], finding)
    return list(batch.values())


def _fixed(document: Document, findings: list[Finding]) -> str | None:
    editor, fixes = Editor(document.text), []
    for finding in findings:
        with suppress(Unfixable):
            fixes.append((finding, [editor.splice(finding.path, edit) for edit in finding.fix]))
    return None if document.repeats else _applied(document, fixes)


def _applied(document: Document, fixes: list[tuple[Finding, list[Splice]]]) -> str | None:
    """The text with as many of the fixes as provably do what they say and no more."""
    splices = sorted(splice for _, own in fixes for splice in own)
    if splices and all(first.end <= second.start for first, second in pairwise(splices)):
        ends = [0, *(splice.end for splice in splices)]
        pieces = [document.text[end : splice.start] + splice.text for end, splice in zip(ends, splices, strict=False)]
        text = "".join(pieces) + document.text[ends[-1] :]
        if _means(text, document.data, [finding for finding, _ in fixes]):
            return text
    middle = len(fixes) // 2
    return (_applied(document, fixes[:middle]) or _applied(document, fixes[middle:])) if middle else None


def _means(text: str, before: Json, findings: list[Finding]) -> bool:
    """Whether the text reads as the data would with the findings' edits."""
    # A mended text is right wherever it is aliased. A moved key is right only in the place that was reported.
    is_shared = all(isinstance(edit, Replace) for finding in findings for edit in finding.fix)
    expected = deepcopy(before) if is_shared else msgspec.json.decode(compact(before))
    places = [
        (finding.path, edit, _container(expected, finding.path, edit)) for finding in findings for edit in finding.fix
    ]
    for path, edit, container in places:
        match edit:
            case Replace(pairs):
                container[path[-1]] = swapped(container[path[-1]], pairs)
            case Remove():
                del container[path[-1]]
            case Append(_, key, value):
                container.setdefault(key, []).append(value)
    after = read_yaml("", text.encode())
    return not after.error and not after.repeats and canonical(after.data) == canonical(expected)


def _container(data: Json, path: KeyPath, edit: Edit) -> Json:
    return dig(data, *path[: -edit.up if isinstance(edit, Append) else -1])
