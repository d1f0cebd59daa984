"""References by `$id`, anchor or dynamic anchor, rewritten as pointers from the root, which is all the rest follows."""

from collections import defaultdict

from toolcat.schema.refs import SHARED, pointer, reference_to
from toolcat.schema.survey import Survey, survey
from toolcat.schema.walk import rewrite_nodes
from toolcat.util.data import JsonObject, KeyPath, as_list, as_text, dig, without

DYNAMIC_REFERENCES = ("$dynamicRef", "$recursiveRef")

_TRIGGERS = frozenset({"$id", "$dynamicAnchor", "$recursiveAnchor", *DYNAMIC_REFERENCES})
_NO_URI = "toolcat:/schema"
_RECURSIVE = "$recursiveAnchor"  # Draft 2019-09's dynamic anchor has no name, so it goes by its keyword.


def localize(schema: Survey) -> Survey:
    """The schema need not be valid. A reference that leads nowhere, or to more than one location, stays as it is."""
    if _TRIGGERS.isdisjoint(schema.keywords):
        return schema
    index = _Index(schema)
    if not any(index.relinked(path, node) is not node or _misleads(schema, path, node) for path, node in schema.nodes):
        return schema
    return survey(
        rewrite_nodes(schema.root, schema.nodes, lambda node, path: _anonymous(index.relinked(path, node), path))
    )


def _misleads(schema: Survey, path: KeyPath, node: JsonObject) -> bool:
    """Whether the node has an older draft's kind of anchor, or an `$id` from which pointers below it would start."""
    return "#" in _id_of(node) or _RECURSIVE in node or bool(path and _id_of(node) and "$ref" in schema.keywords)


def _id_of(node: JsonObject) -> str:
    return as_text(node.get("$id")).removesuffix("#")


def _anonymous(node: JsonObject, path: KeyPath) -> JsonObject:
    is_harmless = not _id_of(node) or (not path and "#" not in _id_of(node))
    # Anchors of different resources may share a name, and no reference uses them any more.
    rest = without(node, "$anchor", "$dynamicAnchor", _RECURSIVE)
    return rest if is_harmless else without(rest, "$id")


class _Index:
    """What each URI and anchor in a schema names."""

    def __init__(self, schema: Survey) -> None:
        self._root = schema.root
        self._uris: dict[KeyPath, str] = {(): _NO_URI}
        self._anchors: dict[tuple[str, str], KeyPath] = {}
        self._dynamic: dict[str, list[KeyPath]] = defaultdict(list)
        for path, node in sorted(schema.nodes, key=lambda entry: len(entry[0])):
            self._add(path, node)
        self._resources = {uri: path for path, uri in reversed(self._uris.items())}

    def _add(self, path: KeyPath, node: JsonObject) -> None:
        address, _, fragment = _id_of(node).partition("#")  # In draft 7, a fragment here is an anchor.
        if address:
            self._uris[path] = _join(self._base(path), address)
        dynamic = _RECURSIVE if node.get(_RECURSIVE) is True else as_text(node.get("$dynamicAnchor"))
        for name in filter(None, (fragment, as_text(node.get("$anchor")), dynamic)):
            self._anchors.setdefault((self._base(path), name), path)
        if dynamic:
            self._dynamic[dynamic].append(path)

    def _base(self, path: KeyPath) -> str:
        return next(self._uris[path[:size]] for size in range(len(path), -1, -1) if path[:size] in self._uris)

    def relinked(self, path: KeyPath, node: JsonObject) -> JsonObject:
        ref = node.get("$ref")
        if type(ref) is str and not ref.startswith(SHARED):
            target = self._target(path, ref)
            is_pointer = ref == "#" or ref.startswith("#/")
            if target is not None and not (is_pointer and target == pointer(self._root, ref)):
                node = {**node, "$ref": reference_to(target)}
        for keyword in DYNAMIC_REFERENCES:
            if type(node.get(keyword)) is str and (static := self._static(path, keyword, node[keyword])):
                node = _with_reference(without(node, keyword), static)
        return node

    def _target(self, path: KeyPath, ref: str) -> KeyPath | None:
        address, _, fragment = ref.partition("#")
        uri = _join(self._base(path), address)
        if fragment and not fragment.startswith("/"):
            return self._anchors.get((uri, fragment))
        if uri not in self._resources:
            return None
        inner = pointer(dig(self._root, *self._resources[uri]), f"#{fragment}")
        return None if inner is None else self._resources[uri] + inner

    def _static(self, path: KeyPath, keyword: str, ref: str) -> str | None:
        """The static reference that a dynamic one equals. None where its target depends on the way to it."""
        target = self._target(path, ref)
        if target is None:
            return ref
        name = _RECURSIVE if keyword == "$recursiveRef" else ref.partition("#")[2]
        rivals = self._dynamic.get(name, [])
        if target not in rivals or len(rivals) == 1:
            return reference_to(target)
        # The outermost anchor wins, and every way starts at the root.
        outermost = self._anchors.get((self._uris[()], name))
        return reference_to(outermost) if outermost is not None and outermost in rivals else None


def _with_reference(node: JsonObject, ref: str) -> JsonObject:
    if "$ref" not in node:
        return {**node, "$ref": ref}
    return {**node, "allOf": [*as_list(node.get("allOf")), {"$ref": ref}]}


def _join(base: str, address: str) -> str:
    from urllib.parse import urljoin

    scheme, _, rest = base.partition(":")
    if not address or ":" in address.partition("/")[0]:
        return address or base
    try:
        # `urljoin` resolves relative addresses only under the schemes that it knows.
        return scheme + urljoin(f"http:{rest}", address).removeprefix("http")
    except ValueError:
        return address
