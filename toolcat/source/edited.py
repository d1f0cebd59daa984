"""A file with fixes applied. A fix is kept only if the text then reads as the edited data, and as nothing else."""

import marshal
from itertools import pairwise

import msgspec
from msgspec import Struct

from toolcat.source.document import Document
from toolcat.source.edits import Append, Edit, Nest, Quote, Remove, Rename, Replace
from toolcat.source.splice import FileEditor, Splice, Unfixable, swapped
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import Json, KeyPath, canonical, compact, dig


class Fix(Struct, frozen=True):
    path: KeyPath
    edits: tuple[Edit, ...]


def apply_fixes(document: Document, fixes: list[Fix]) -> Document | None:
    """The document with as many of the fixes as can be proved right together, or None if there is none."""
    # Quoting comes first: until then, the file does not read as its author meant it.
    quoting = [fix for fix in fixes if isinstance(fix.edits[0], Quote)]
    others = [fix for fix in fixes if not isinstance(fix.edits[0], Quote)]
    editor = FileEditor(document)
    return _provable(document, editor, quoting)[1] or _provable(document, editor, others)[1]


def _provable(document: Document, editor: FileEditor, fixes: list[Fix]) -> tuple[list[Fix], Document | None]:
    """The fixes that hold together, found by halving, and the document that they give."""
    if fixes and (fixed := _proved(document, editor, fixes)):
        return fixes, fixed
    if len(fixes) < 2:
        return [], None
    middle = len(fixes) // 2
    first, with_first = _provable(document, editor, fixes[:middle])
    second, with_second = _provable(document, editor, fixes[middle:])
    if first and second and (fixed := _proved(document, editor, first + second)):
        return first + second, fixed
    return (first, with_first) if first else (second, with_second)


def _proved(document: Document, editor: FileEditor, fixes: list[Fix]) -> Document | None:
    try:
        splices = _splices(editor, fixes)
    except Unfixable:
        return None
    if any(first.end > second.start for first, second in pairwise(splices)):
        return None
    pieces, position = [], 0
    for splice in splices:
        pieces += [document.text[position : splice.start], splice.text]
        position = splice.end
    text = "".join([*pieces, document.text[position:]])
    after = read_yaml(document.name, text.encode())
    if after.error or len(after.repeats) > len(document.repeats):
        return None
    try:
        return after if canonical(after.data) == canonical(_edited(document.data, fixes)) else None
    except (LookupError, TypeError, AttributeError):  # One edit removed the location of another.
        return None


def _splices(editor: FileEditor, fixes: list[Fix]) -> list[Splice]:
    splices = []
    additions: dict[tuple[KeyPath, str], list[str]] = {}
    for fix in fixes:
        for edit in fix.edits:
            if isinstance(edit, Append):
                additions.setdefault((fix.path[: -edit.up], edit.key), []).append(edit.value)
            else:
                splices.append(editor.splice(fix.path, edit))
    # Where two new lines go to one position, the more deeply nested comes first.
    for path, key in sorted(additions, key=lambda addition: -len(addition[0])):
        splices.append(editor.append(path, key, additions[path, key]))
    return sorted(splices, key=lambda splice: (splice.start, splice.end))


def _edited(before: Json, fixes: list[Fix]) -> Json:
    # A corrected text or key is right wherever it is aliased. A moved key is right only at the reported location.
    is_shared = all(isinstance(edit, Replace | Rename | Quote) for fix in fixes for edit in fix.edits)
    # Like `deepcopy`, marshal keeps an alias as one object, and it is many times faster.
    data = marshal.loads(marshal.dumps(before)) if is_shared else msgspec.json.decode(compact(before))
    edits = [(_container(data, fix.path, edit), fix.path[-1], edit) for fix in fixes for edit in fix.edits]
    for container, step, edit in edits:
        _apply(container, step, edit)
    # Removals wait, and go from the back, so that no index moves before it is used.
    for container, step, edit in reversed(edits):
        if isinstance(edit, Remove):
            del container[step]
    return data


def _container(data: Json, path: KeyPath, edit: Edit) -> Json:
    """The mapping or list that the edit changes."""
    levels_up = edit.up if isinstance(edit, Append) else 1
    return dig(data, *path[:-levels_up])


def _apply(container: Json, step: str | int, edit: Edit) -> None:
    match edit:
        case Replace(pairs):
            container[step] = swapped(container[step], pairs)
        case Append(_, key, value):
            container.setdefault(key, []).append(value)
        case Rename(key):
            container[key] = container.pop(step)
        case Nest(keys, under):
            nested = {}
            for key in keys:
                nested[key] = container.pop(key)
            container[under] = nested
        case Quote(text=text, junk_keys=junk_keys):
            for key in junk_keys:
                container.pop(key, None)
            container[step] = text
