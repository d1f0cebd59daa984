"""One walk over a schema that notes its constructs, so that lowering and rules can skip what is not there."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, lru_cache, partial
from graphlib import TopologicalSorter
from typing import Any

from msgspec import Struct

from toolcat.schema.detection import constructs_in, is_simple_scalar, shape_constructs
from toolcat.schema.keywords import SCHEMA_KEYWORDS
from toolcat.schema.refs import MAX_REFERENCES, find_cycle, overlong_chain, pointer
from toolcat.schema.validate import is_valid_schema
from toolcat.schema.walk import DEFINITIONS, IN_PLACE, children, types_of, walk
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, dig


class Survey(Struct, frozen=True, eq=False, dict=True):
    root: Json
    nodes: list[tuple[KeyPath, JsonObject]]
    keywords: frozenset[str]
    distant: dict[str, list[KeyPath]]  # Constructs that no single node shows, with the nodes to blame.

    @cached_property
    def constructs(self) -> frozenset[str]:
        constructs = {*self.distant}
        for path, node in self.nodes:
            if not path or not is_simple_scalar(node):
                constructs.update(shape_constructs(node, path))
        return _all_constructs(self.keywords, frozenset(constructs))

    @cached_property
    def derived(self) -> dict[Hashable, Any]:
        """What was worked out from it. Targets, and the two sides of a diff, ask for the same things."""
        return {}

    def nodes_with(self, construct: str) -> Iterator[tuple[KeyPath, JsonObject]]:
        """The nodes that have the construct."""
        if construct in self.distant:
            yield from ((path, as_object(dig(self.root, *path))) for path in self.distant[construct])
        elif construct.startswith("keyword:"):
            keyword = construct.removeprefix("keyword:")
            yield from ((path, node) for path, node in self.nodes if keyword in node)
        else:
            yield from ((path, node) for path, node in self.nodes if construct in constructs_in(node, path))


def survey(root: Json, *, is_valid: bool = False) -> Survey:
    """`is_valid` skips the meta-schema, for a schema that is known to pass it."""
    nodes = walk(root)
    if not nodes:
        return Survey(root, nodes, frozenset(), {"shape:root-not-object": [()]})
    keywords = frozenset[str]().union(*[node for _, node in nodes])
    distant = _reference_constructs(root, nodes) if "$ref" in keywords else {}
    if "$ref" in keywords:
        keywords = keywords.union(*[node for _, node in nodes])
    if not is_valid and not is_valid_schema(root):
        distant.setdefault("shape:invalid", []).insert(0, ())
    if "$defs" in root and "definitions" in root:
        distant["shape:both-defs"] = [()]
    return Survey(root, nodes, keywords, distant)


@lru_cache(maxsize=4096)
def _all_constructs(keywords: frozenset[str], others: frozenset[str]) -> frozenset[str]:
    return others.union(f"keyword:{keyword}" for keyword in keywords)


def _reference_constructs(root: JsonObject, nodes: list[tuple[KeyPath, JsonObject]]) -> dict[str, list[KeyPath]]:
    """Also adds to `nodes` what only a reference leads to, as under `components`."""
    may_be_long = len(nodes) > MAX_REFERENCES or not SCHEMA_KEYWORDS.issuperset(root)
    if may_be_long and (last := overlong_chain(root, (), set())) is not None:
        return {"shape:ref-loop": [last]}
    constructs: dict[str, list[KeyPath]] = {}
    known = {path for path, _ in nodes}
    targets: dict[str, KeyPath | None] = {}
    for path, node in nodes:
        if type(ref := node.get("$ref")) is not str:
            continue
        if ref not in targets:
            target = targets[ref] = pointer(root, ref)
            if target is not None and target not in known:
                found = walk(dig(root, *target), target)
                nodes += [entry for entry in found if entry[0] not in known]
                known.update(at for at, _ in found)
                if not is_valid_schema(dig(root, *target)):
                    constructs.setdefault("shape:invalid", []).append(target)
        if construct := _target_construct(ref, targets[ref]):
            constructs.setdefault(construct, []).append(path)
        if is_twice_described(node, root):
            constructs.setdefault("shape:twice-described-ref", []).append(path)

    schemas = {ref: dig(root, *target) for ref, target in targets.items() if target is not None}
    return constructs | _graph_constructs(nodes, targets, schemas)


def is_twice_described(node: JsonObject, root: JsonObject) -> bool:
    """Whether a reference and its target both have a description."""
    target = pointer(root, node["$ref"]) if "description" in node else None
    return target is not None and "description" in as_object(dig(root, *target))


def _graph_constructs(
    nodes: list[tuple[KeyPath, JsonObject]], targets: dict[str, KeyPath | None], schemas: dict[str, Json]
) -> dict[str, list[KeyPath]]:
    def blamed_path(refs: list[str]) -> list[KeyPath]:
        """The path of one of these references, preferably one inside the first one's target."""
        inside, wanted = targets[refs[0]] or (), set(refs)
        paths = [path for path, node in nodes if wanted.intersection(_own_ref(node))]
        return [next((path for path in paths if path[: len(inside)] == inside), paths[0])]

    def graph(edges: Callable[[Json], list[str]]) -> dict[str, list[str]]:
        return {ref: edges(schema) for ref, schema in schemas.items()}

    constructs = {}
    if cycle := find_cycle(graph(_all_refs)):
        kind = "shape:root-recursion" if "#" in cycle else "shape:recursion"
        constructs["shape:any-recursion"] = constructs[kind] = blamed_path(cycle)
        if cycle := find_cycle(graph(_required_refs)):
            constructs["shape:required-recursion"] = blamed_path(cycle)
        elif cycle := find_cycle(graph(partial(_required_refs, through_nullable=True))):
            constructs["shape:nullable-recursion"] = blamed_path(cycle)
    in_place = graph(_refs_in_place)
    if any(in_place.values()) and (endless := find_cycle(in_place) or _past_the_limit(in_place)):
        constructs["shape:ref-loop"] = blamed_path(endless)
    return constructs


def _past_the_limit(graph: dict[str, list[str]]) -> list[str]:
    """The first reference that applies too many others to one value. A validator would visit each."""
    sizes: dict[str, int] = {}
    for ref in TopologicalSorter(graph).static_order():
        sizes[ref] = 1 + sum(sizes[other] for other in graph.get(ref, ()))
        if sizes[ref] > MAX_REFERENCES:
            return [ref]
    return []


def _target_construct(ref: str, target: KeyPath | None) -> str | None:
    if target is None:
        return "shape:dangling-ref" if ref.startswith("#") else "shape:external-ref"
    return None if not target or (len(target) == 2 and target[0] in DEFINITIONS) else "shape:deep-ref"


def _own_ref(node: JsonObject) -> list[str]:
    return [node["$ref"]] if type(node.get("$ref")) is str else []


def _all_refs(schema: Json) -> list[str]:
    used = [node for path, node in walk(schema) if not path or path[0] not in DEFINITIONS]
    return [ref for node in used for ref in _own_ref(node)]


def _required_refs(schema: Json, *, through_nullable: bool = False) -> list[str]:
    """The references that every value of a schema has to follow."""
    node = as_object(schema)
    required = as_list(node.get("required"))
    forced = [child for name, child in as_object(node.get("properties")).items() if name in required]
    if node.get("minItems") or (through_nullable and "null" in types_of(node)):
        forced.append(node.get("items"))
    below = [ref for child in forced for ref in _required_refs(child, through_nullable=through_nullable)]
    return _refs_in_place(node, ("allOf",)) + below


def _refs_in_place(schema: Json, through: tuple[str, ...] = IN_PLACE) -> list[str]:
    """The references that apply to the same value as the schema. A loop of them never ends."""
    node = as_object(schema)
    parts = [child for steps, child in children(node) if steps[0] in through]
    return _own_ref(node) + [ref for part in parts for ref in _refs_in_place(part, through)]
