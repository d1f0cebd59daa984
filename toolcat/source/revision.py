"""The files of a git revision, as a checkout of it would have them: through links, and into submodules."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from toolcat.source.git import ask, git, path_in, tree_id
from toolcat.source.trees import JSON_SUFFIXES, YAML_SUFFIXES, Entry, Tree, entries_below, files_among
from toolcat.util.errors import UsageError
from toolcat.util.wording import code

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"
_MOST_LINKS = 40  # As on Linux.


class _Store(Struct, frozen=True):
    """A repository or one of its submodules, at one revision."""

    options: tuple[str, ...]  # Those that point git at it.
    location: Path
    tree: str


class _Node(Struct, frozen=True):
    store: _Store
    mode: str
    id: str
    location: Path  # Where a checkout would put it.

    @property
    def is_folder(self) -> bool:
        return self.mode in (_FOLDER, _SUBMODULE)


class Revision:
    """Paths are given and returned as on disk, so files keep the names that they would have there."""

    def __init__(self, root: Path, revision: str) -> None:
        self.root, self.id = root, tree_id(root, revision)
        self._top = _Node(_Store((), root, self.id), _FOLDER, self.id, root)
        self._folders: dict[Path, dict[str, _Node]] = {}
        self._blobs: dict[str, bytes] = {}

    def tree(self, path: Path) -> Tree:
        """A revision without the path gives no files."""
        gaps: list[str] = []
        try:
            node = self._find(path)
        except UsageError as error:
            node, gaps = None, [str(error)]
        if node is None:
            return Tree(path.as_posix(), (), self.read, gaps=tuple(gaps))
        if not node.is_folder:
            return Tree(path.as_posix(), (path.as_posix(),), self.read)
        found = list(entries_below(path, lambda folder: self._entries(folder, gaps), {str(node.location)}))
        files, json_files = files_among(found, YAML_SUFFIXES), files_among(found, JSON_SUFFIXES)
        self.preload(files)
        return Tree(path.as_posix(), files, self.read, json_files, tuple(gaps))

    def read(self, name: str) -> bytes:
        node = self._find(Path(name))
        if node is None or node.is_folder:
            raise UsageError(f"git has no file {code(name, limit=300)}")
        self._load([node])
        return self._blobs[node.id]

    def preload(self, names: Iterable[str]) -> None:
        """One call to git for many files is far quicker than one for each."""
        self._load([node for name in names if (node := self._find(Path(name)))])

    def _entries(self, folder: Path, gaps: list[str]) -> list[Entry]:
        try:
            parent = self._find(folder)
            children = self._children(parent) if parent else {}
        except UsageError as error:
            gaps.append(str(error))
            return []
        entries = []
        for name, child in children.items():
            try:
                target = self._follow(child, 0)
            except UsageError as error:
                if _may_hold_tools(folder / name):
                    gaps.append(str(error))
            else:
                entries.append(Entry(folder / name, str(target.location), child.mode == _LINK, target.is_folder))
        return entries

    def _find(self, path: Path, links: int = 0) -> _Node | None:
        inside = path_in(self.root, path)
        if inside is None:
            return None
        node = self._top
        for name in inside.parts:
            child = self._children(node).get(name) if node.is_folder else None
            if child is None:
                return None
            node = self._follow(child, links)
        return node

    def _follow(self, node: _Node, links: int) -> _Node:
        if node.mode != _LINK:
            return node
        self._load([node])
        text = os.fsdecode(self._blobs[node.id])
        if links < _MOST_LINKS and (target := self._find(node.location.parent / text, links + 1)):
            return target
        raise UsageError(f"the link {self._name(node)} leads to {code(text, limit=300)}, which git does not have")

    def _children(self, folder: _Node) -> dict[str, _Node]:
        if folder.location not in self._folders:
            store = self._submodule(folder) if folder.mode == _SUBMODULE else folder.store
            children = {}
            for line in git(self.root, *store.options, "ls-tree", "-z", "--full-tree", folder.id).split(b"\0")[:-1]:
                details, _, name = os.fsdecode(line).partition("\t")
                mode, _, id = details.split()
                children[name] = _Node(store, mode, id, folder.location / name)
            self._folders[folder.location] = children
        return self._folders[folder.location]

    def _submodule(self, node: _Node) -> _Store:
        """Its repository is in the checkout or, once the submodule is moved or removed, in the parent's `modules`."""
        parent, candidates = node.store, [node.location / ".git"]
        settings = ask(self.root, *parent.options, "config", "-z", "--blob", f"{parent.tree}:.gitmodules", "--list")
        for setting in settings.split("\0"):
            key, _, value = setting.partition("\n")
            if key.endswith(".path") and parent.location / value == node.location:
                name = key.removeprefix("submodule.").removesuffix(".path")
                candidates.append(
                    self.root / ask(self.root, *parent.options, "rev-parse", "--git-path", f"modules/{name}")
                )
        for candidate in candidates:
            # Git refuses a repository whose work tree is gone, unless it is given another.
            options = (f"--git-dir={candidate}", "--work-tree=.")
            if ask(self.root, *options, "cat-file", "-t", node.id):
                return _Store(options, node.location, node.id)
        raise UsageError(
            f"the submodule {self._name(node)} was at commit {node.id}, which this clone lacks; "
            "run `git submodule update --init`, and fetch that commit in it"
        )

    def _load(self, nodes: list[_Node]) -> None:
        wanted: dict[_Store, list[_Node]] = defaultdict(list)
        for node in nodes:
            if node.id not in self._blobs:
                wanted[node.store].append(node)
        for store, group in wanted.items():
            output = git(self.root, *store.options, "cat-file", "--batch", feed="".join(f"{n.id}\n" for n in group))
            position = 0
            for node in group:
                start = output.index(b"\n", position) + 1
                size = output[position:start].split()[-1]
                if not size.isdigit():
                    raise UsageError(f"this clone lacks the content of {self._name(node)}; fetch it")
                self._blobs[node.id] = output[start : start + int(size)]
                position = start + int(size) + 1

    def _name(self, node: _Node) -> str:
        return code(node.location.relative_to(self.root).as_posix(), limit=300)


def _may_hold_tools(link: Path) -> bool:
    """For a link that git cannot follow, its name and what it is today are all there is to go by."""
    if link.name.startswith("."):
        return False
    return link.suffix.lower() in YAML_SUFFIXES or link.is_dir() or not (link.suffix or link.is_file())
