"""A schema as a TypeScript type. The type takes every valid value, and more where TypeScript cannot say a rule.

As in a signature, a schema with `properties` or `items` and no `type` is taken to mean an object or an array.
"""

import re

from toolcat.build.typescript import syntax
from toolcat.schema.signature import Notation
from toolcat.schema.walk import spelled_out, types_of
from toolcat.util.data import Json, JsonObject

_SCALARS = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
_MOST_COMBINATIONS = 10_000
_SHAPING = frozenset({"properties", "required", "additionalProperties", "patternProperties", "items", "prefixItems"})


class Aliases:
    """The named types of one file. Only `$defs` need them, since a type can refer to itself only by name."""

    def __init__(self) -> None:
        self.declarations: list[str] = []
        self._uses: dict[str, int] = {}

    def type_of(self, schema: JsonObject, owner: str) -> str:
        """The schema must be gathered. What it refers to is declared under names that start with `owner`."""
        notation = _TypeScript(self, owner)
        text = notation.shape(schema)
        for name, alias in notation.referred:  # This grows as definitions refer to others.
            node = spelled_out(schema["$defs"][name])
            about = syntax.comment(node.get("description", ""))
            self.declarations.append(f"{about}type {alias} = {notation.shape(node)};")
        return text

    def new_name(self, owner: str, name: str) -> str:
        """No reserved word, global type or name in `tools.ts` starts with a capital and holds a `_`."""
        stem = f"{_pascal_case(owner)}_{_pascal_case(name)}"
        stem = stem if stem[0].isalpha() else f"Tool{stem}"
        self._uses[stem] = count = self._uses.get(stem, 0) + 1
        return stem if count == 1 else f"{stem}_{count}"


def _pascal_case(text: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", text))


class _TypeScript(Notation):
    unknown = "unknown"
    scalars = _SCALARS

    def __init__(self, aliases: Aliases, owner: str) -> None:
        self.referred: list[tuple[str, str]] = []
        self._aliases, self._owner = aliases, owner
        self._names: dict[str, str] = {}

    def shape(self, schema: Json) -> str:
        node = spelled_out(schema)
        return "never" if node.get("not") in ({}, True) else self.bare_shape(node)

    def adds_to_branches(self, node: JsonObject) -> bool:
        return not _SHAPING.isdisjoint(node)

    def branch(self, schema: Json, parent: JsonObject) -> str:
        """A branch without a type has its parent's. Taken for an object, it would lose the parent's `null`."""
        node, inherited = spelled_out(schema), self.types(parent)
        return self.shape({**node, "type": inherited} if inherited and not types_of(node) else node)

    def literal(self, value: Json) -> str:
        return syntax.literal_type(value)

    def reference(self, name: str) -> str:
        if name not in self._names:
            self._names[name] = self._aliases.new_name(self._owner, name)
            self.referred.append((name, self._names[name]))
        return self._names[name]

    def union(self, members: list[str]) -> str:
        return syntax.union(members)

    def intersection(self, members: list[str]) -> str:
        """`tsc` multiplies unions out, and fails if that makes too many. One that is left out only widens the type."""
        known = [each for each in dict.fromkeys(members) if each != self.unknown]
        if len(known) == 1:
            return known[0]
        kept: list[str] = []
        combinations = 1
        for each in known:
            count = _alternatives(each)
            if not kept or count == 1 or combinations * count <= _MOST_COMBINATIONS:
                kept.append(each if count == 1 else f"({each})")
                combinations *= count
        return " & ".join(kept)

    def array(self, node: JsonObject) -> str:
        prefix, rest = node.get("prefixItems", ()), node.get("items", True)
        if not prefix:
            return syntax.array_of(self.shape(rest))
        items = [
            self.shape(item) if index < node.get("minItems", 0) else f"({self.shape(item)})?"
            for index, item in enumerate(prefix)
        ]
        if rest is not False and node.get("maxItems", len(prefix) + 1) > len(prefix):
            items.append(f"...{syntax.array_of(self.shape(rest))}")
        return f"[{', '.join(items)}]"

    def object(self, node: JsonObject) -> str:
        required, properties = dict.fromkeys(node.get("required", ()), True), node.get("properties", {})
        members = [
            syntax.member(key, self.shape(value), optional=key not in required, about=_about(value))
            for key, value in (properties | {key: True for key in required if key not in properties}).items()
        ]
        patterns = node.get("patternProperties", {})
        if not members:
            others = [*patterns.values(), node.get("additionalProperties", True)]
            return f"{{ [key: string]: {self.union([self.shape(each) for each in others])} }}"
        if patterns or node.get("additionalProperties", False) is not False:
            members.append("[key: string]: unknown;")  # It must cover the named members too.
        return syntax.block(members)


def _alternatives(type_: str) -> int:
    """At most how many the type is a union of. The indented lines are the members of its objects."""
    return 1 + sum(line.count(" | ") for line in type_.split("\n") if not line.startswith(" "))


def _about(schema: Json) -> str:
    """With the default, which no type can hold, and which a handler has to apply itself."""
    node = spelled_out(schema)
    default = f"Default: {syntax.literal_type(node['default'])}" if node.get("default") is not None else ""
    return "\n".join(filter(None, (node.get("description", "").strip(), default)))
