"""OpenAPI's schemas as JSON Schema 2020-12, with all that they refer to as shared schemas."""

from typing import Literal, TypeAlias

from toolcat.importer.grouping import unique
from toolcat.schema.algebra import NULL, annotations_of, or_null
from toolcat.schema.drafts import modern_keywords
from toolcat.schema.identifiers import DYNAMIC_REFERENCES
from toolcat.schema.keywords import CONSTRAINTS
from toolcat.schema.refs import SHARED, reference_to
from toolcat.schema.walk import (
    ALWAYS,
    DEFINITIONS,
    DESCRIBING,
    UNIONS,
    map_children,
    parts_of,
    rewrite,
    spelled_out,
    walk,
)
from toolcat.sync.openapi_spec import Part, legal_name, with_hash
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, dig, without

# Marks the properties that one direction lacks: requests have no `readOnly` ones, and responses no `writeOnly` ones.
Flag: TypeAlias = Literal["readOnly", "writeOnly"]

_COMPONENTS = ("components", "schemas")
_SUFFIXES: dict[Flag, str] = {"readOnly": "input", "writeOnly": "output"}
# Every reference leads to a shared schema, so nothing needs a definition or an identifier any more.
_DROPPED = (*DEFINITIONS, "$id", "$schema", "$anchor", "$dynamicAnchor", "discriminator", "xml", "externalDocs")


class Schemas:
    """Converts each referenced schema once. Only those that a tool uses are ever read."""

    def __init__(self, root: JsonObject) -> None:
        self._root = root
        self._ignores_siblings = str(root["openapi"]).startswith("3.0")
        self._components = set(as_object(dig(root, *_COMPONENTS)))
        self._places: dict[str, Part] = {}
        self._shared: dict[str, JsonObject] = {}
        self._uses: dict[str, list[str]] = {}
        self._variants: dict[tuple[str, Flag], str] = {}
        self._originals: dict[str, tuple[str, Flag]] = {}

    def read(self, part: Part) -> JsonObject:
        """The schema that stands there, once it is known that all of its references can be followed."""
        schema = self._convert_root(part)
        self.used_by([schema])
        return schema

    def resolve(self, ref: str) -> JsonObject:
        name = ref.removeprefix(SHARED)
        if name not in self._shared:
            if name in self._originals:
                original, flag = self._originals[name]
                self._shared[name] = self.less(self.resolve(original), flag)
            else:
                self._shared[name] = self._convert_root(self._places[name])
            self._uses[name] = _references(self._shared[name])
        return self._shared[name]

    def used_by(self, schemas: list[JsonObject]) -> dict[str, JsonObject]:
        """The shared schemas that these lead to, directly or not."""
        pending = [name for schema in schemas for name in _references(schema)]
        used: dict[str, JsonObject] = {}
        for name in pending:
            if name not in used:
                used[name] = self.resolve(name)
                pending += self._uses[name]
        return used

    def less(self, schema: JsonObject, flag: Flag) -> JsonObject:
        """The schema without the properties that have the flag, at any depth."""

        def visit(node: JsonObject, _path: KeyPath) -> JsonObject:
            if flagged := self._flagged(node, flag):
                node = self._remove(node, flagged, flag)
            return {**node, "$ref": SHARED + self._variant(node["$ref"], flag)} if "$ref" in node else node

        return rewrite(schema, visit)

    def _flagged(self, node: JsonObject, flag: Flag) -> set[str]:
        return {
            name
            for part in parts_of([node], self.resolve, ALWAYS)
            for name, schema in as_object(part.get("properties")).items()
            if any(inner.get(flag) is True for inner in parts_of([schema], self.resolve, ALWAYS))
        }

    def _remove(self, node: JsonObject, names: set[str], flag: Flag) -> JsonObject:
        """One member of an `allOf` may require what another one flags."""
        if "$ref" in node:
            target = self.resolve(node["$ref"])
            parts = parts_of([target], self.resolve, ALWAYS)
            mentioned = {name for part in parts for name in names if _mentions(part, name)}
            if mentioned - self._flagged(target, flag):
                node = {**without(node, "$ref"), "allOf": [target, *as_list(node.get("allOf"))]}
        node = dict(node)
        if type(node.get("properties")) is dict:
            node["properties"] = without(node["properties"], *names)
        if type(node.get("required")) is list:
            node["required"] = [name for name in node["required"] if type(name) is not str or name not in names]
            node = node if node["required"] else without(node, "required")
        return map_children(
            node, (), lambda child, path: self._remove(child, names, flag) if path[0] in DESCRIBING else child
        )

    def _variant(self, ref: str, flag: Flag) -> str:
        """Both directions use one shared schema, unless a flag in or beneath it makes them differ."""
        name = ref.removeprefix(SHARED)
        if (name, flag) in self._variants:
            return self._variants[name, flag]
        reached = self.used_by([{"$ref": ref}])
        unknown = (schema for other, schema in reached.items() if self._variants.get((other, flag)) != other)
        if not any(self._flagged(node, flag) for schema in unknown for _, node in walk(schema)):
            self._variants |= {(other, flag): other for other in reached}
            return name
        variant = unique(f"{name}_{_SUFFIXES[flag]}", self._components)
        self._variants[name, flag], self._originals[variant] = variant, (name, flag)
        return variant

    def _convert_root(self, part: Part) -> JsonObject:
        return self._convert(spelled_out(part.value) if type(part.value) is bool else part.mapping(), part.path)

    def _convert(self, written: JsonObject, path: KeyPath) -> JsonObject:
        if not written.keys().isdisjoint(DYNAMIC_REFERENCES):
            raise Part(self._root, path).malformed("has a dynamic reference; write a `$ref` instead")
        node = {key: value for key, value in written.items() if key not in _DROPPED and not key.startswith("x-")}
        if "$ref" in node:
            siblings = annotations_of(node) if self._ignores_siblings else without(node, "$ref")
            node = {"$ref": SHARED + self._share(Part(self._root, path).target()), **siblings}
        node = _with_examples(modern_keywords(map_children(without(node, "nullable"), path, self._convert)))
        if written.get("nullable") is not True:
            return node
        if CONSTRAINTS.isdisjoint(node):
            # 3.0 has no null type, so generators write `anyOf: [X, {nullable: true}]` for "X or null".
            return NULL | node if type(path[-1]) is int and path[-2] in UNIONS else node
        return or_null(node) if type(node.get("anyOf", [])) is list else node

    def _share(self, part: Part) -> str:
        name = legal_name(str(part.path[-1]), "_.-")
        if part.path != (*_COMPONENTS, name) or not name:
            name = with_hash(name or "Schema", reference_to(part.path))
        self._places[name] = part
        return name


def _references(schema: JsonObject) -> list[str]:
    return [node["$ref"].removeprefix(SHARED) for _, node in walk(schema) if "$ref" in node]


def _mentions(node: JsonObject, name: str) -> bool:
    return name in as_object(node.get("properties")) or name in as_list(node.get("required"))


def _with_examples(node: JsonObject) -> JsonObject:
    if "example" not in node:
        return node
    examples: list[Json] = as_list(node.get("examples")) or [node["example"]]
    return {**without(node, "example"), "examples": examples}
