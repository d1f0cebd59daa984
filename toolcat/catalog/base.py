"""The base: an earlier form of a catalog, in git or on disk. It is read whole, or refused."""

import os
from pathlib import Path

from msgspec.structs import replace

from toolcat.catalog.format import SECTIONS
from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.catalog.moves import moved_tree
from toolcat.findings import Violation
from toolcat.source import git
from toolcat.source.revision import Revision
from toolcat.source.trees import Tree, disk_tree
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, names, plural

_GAP = "unread-base"  # Among a catalog's faults, those that lie in no file. No rule reports them.


class UnreadableBase(UsageError):
    """Part of the base is unread, so a comparison with it could miss a break."""


def read_base(base: str, head: Catalog, *, merge_base: bool = False, allow_unread: bool = False) -> Catalog:
    """What the catalog `head` was at a git revision, or the catalog at a path.

    One that is new since the revision gives a catalog without documents, and one that has moved has another `root`.
    """
    if not _is_on_disk(base, Path(head.root)):
        catalog = _from_git(base, head, merge_base)
    elif merge_base:
        raise UsageError(f"`--merge-base` needs a git revision, and {code(base)} is a path")
    else:
        catalog = _from_disk(Path(base), head)
    if not allow_unread and (causes := unread_parts(catalog)):
        more = f" (and {plural(len(causes) - 1, 'other fault')})" if len(causes) > 1 else ""
        raise UnreadableBase(f"the base {code(base, limit=300)} cannot be read whole: {causes[0]}{more}")
    return catalog


def unread_parts(catalog: Catalog) -> list[str]:
    """The place and cause of each fault that left something of the tools, schemas, groups or targets unread."""
    causes = [violation.message for violation in catalog.violations.get(_GAP, ())]
    for rule, violations in catalog.violations.items():
        if rule in (_GAP, "cut-text"):
            continue
        for violation in violations:
            position = catalog.locate(violation.location)
            is_harmless = position.path[:1] == ("rules",) or (
                position.path[:1] == ("groups",) and catalog.has_all("groups")
            )
            if not is_harmless:
                causes.append(
                    f"{position.document.name}:{position.document.line_at(position.offset)}: {violation.message}"
                )
    return causes


def _is_on_disk(base: str, catalog: Path) -> bool:
    if not os.path.exists(base):  # noqa: PTH110 (any text is safe here)
        return False
    if not git.names_a_revision(catalog, base):
        return True
    if disk_tree(Path(base)).files:
        raise UsageError(f"{code(base)} is both a path and a git revision; write `./{base}`, or `{base}^0`")
    return False


def _from_disk(path: Path, head: Catalog) -> Catalog:
    catalog = _load(disk_tree(path), head)
    if catalog.tools:
        return catalog
    if path.suffix.lower() == ".json" and catalog.documents:
        return _with_gaps(catalog, [_not_a_catalog([catalog.root])])
    return catalog if unread_parts(catalog) else _with_gaps(catalog, ["it defines no tools"])


def _from_git(name: str, head: Catalog, merge_base: bool) -> Catalog:
    path = Path(head.root)
    try:
        root = git.repository_of(path)
    except UsageError as error:
        raise UsageError(f"{code(name)} is not a folder, and {path} is not in a git repository ({error})") from None
    revision = Revision(root, git.merge_base(root, name) if merge_base else name)
    catalog = _load(revision.tree(path), head)
    if catalog.tools or unread_parts(catalog):
        return catalog
    if moved := moved_tree(revision, head):
        return _load(moved, head)
    # A new link may lead to a catalog that was there before.
    behind = revision.tree(path.resolve())
    return _load(behind, head) if behind.files and not catalog.documents else catalog


def _load(tree: Tree, head: Catalog) -> Catalog:
    catalog, gaps = load_catalog(tree, like=head), list(tree.gaps)
    if catalog.unread_files and not catalog.tools:
        gaps.append(_not_a_catalog(list(catalog.unread_files)))
    return _with_gaps(catalog, gaps) if gaps else catalog


def _not_a_catalog(files: list[str]) -> str:
    return f"a JSON tool list is no catalog; convert {names(files)} with `toolcat import`"


def _with_gaps(catalog: Catalog, causes: list[str]) -> Catalog:
    violations = catalog.violations | {_GAP: [Violation(cause, (), "") for cause in causes]}
    return replace(catalog, violations=violations, partial=frozenset(SECTIONS))
