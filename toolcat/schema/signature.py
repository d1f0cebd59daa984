"""A schema written as a type, such as a result's signature, and the test of whether it has a shape."""

from toolcat.schema.algebra import only_type
from toolcat.schema.refs import LOCAL, resolve
from toolcat.schema.walk import UNIONS, children, literals_of, spelled_out, types_of, union_keyword
from toolcat.util.data import Json, JsonObject, compact

PREFIX = "Returns JSON: "

_NAMES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "null"}
_DETAILS = ("format", "minimum", "maximum")
# The keywords whose subschemas give their parent a shape, if they have one themselves.
_WRAPPERS = frozenset({*UNIONS, "allOf", "items", "prefixItems", "additionalProperties", "patternProperties"})


def signature(schema: JsonObject) -> str:
    """The schema must be gathered. Definitions are named once, so the text stays as small as the schema."""
    definitions = [f"{name} = {_SIGNATURE.shape(part)}" for name, part in schema.get("$defs", {}).items()]
    return PREFIX + _SIGNATURE.shape(schema) + (f" where {'; '.join(definitions)}" if definitions else "")


def says_something(schema: JsonObject) -> bool:
    return _SIGNATURE.bare_shape(schema) != _SIGNATURE.unknown


def states_shape(schema: Json) -> bool:
    """Whether a script could rely on anything inside the result. The schema may be any JSON.

    A bare object or array states no shape, however it is wrapped. Nor does the `null` beside one in a union.
    """
    pending, seen = [schema], set()
    has_null = has_unknown = False
    while pending:
        node = pending.pop()
        if not isinstance(node, dict) or id(node) in seen:
            continue
        seen.add(id(node))
        if _has_own_shape(node):
            return True
        has_null = has_null or _is_nullable(node)
        has_unknown = has_unknown or not node or not {"object", "array"}.isdisjoint(types_of(node))
        pending.append(resolve(schema, node.get("$ref")))
        pending += [child for steps, child in children(node) if steps[0] in _WRAPPERS]
    return has_null and not has_unknown


def _has_own_shape(node: JsonObject) -> bool:
    is_scalar = any(name in _NAMES and name != "null" for name in types_of(node))
    has_fields = bool(node.get("properties") or node.get("required")) or node.get("additionalProperties") is False
    return is_scalar or has_fields or any(value is not None for value in literals_of(node))


def _is_nullable(node: JsonObject) -> bool:
    return "null" in types_of(node) or None in literals_of(node)


class Notation:
    """Writes a gathered schema as a type: as a signature has it, unless a subclass spells it in another language."""

    unknown = "any"
    scalars = _NAMES

    def shape(self, schema: Json) -> str:
        node = spelled_out(schema)
        details = [f"{keyword} {node[keyword]}" for keyword in _DETAILS if keyword in node]
        if description := " ".join(node.get("description", "").split()):
            details.append(description)
        return self.bare_shape(node) + (f" ({', '.join(details)})" if details else "")

    def bare_shape(self, node: JsonObject) -> str:
        if values := literals_of(node):
            return self.union([self.literal(value) for value in values])
        parts = [self.reference(node["$ref"].removeprefix(LOCAL))] if "$ref" in node else []
        parts += [self.branch(part, node) for part in node.get("allOf", ())]
        if keyword := union_keyword(node):
            parts.append(self.union([self.branch(part, node) for part in node[keyword]]))
        types = self.types(node)
        if types and (not parts or self.adds_to_branches(node)):
            parts.insert(0, self.union([self._typed_shape(only_type(node, name), name) for name in types]))
        return self.intersection(parts) or self.unknown

    def _typed_shape(self, node: JsonObject, name: str) -> str:
        if name == "array":
            return self.array(node)
        return self.object(node) if name == "object" else self.scalars[name]

    def types(self, node: JsonObject) -> list[str]:
        if declared := types_of(node):
            return declared
        if "properties" in node:
            return ["object"]
        return ["array"] if "items" in node else []

    def adds_to_branches(self, node: JsonObject) -> bool:
        """Whether a node with a reference or branches says enough itself to be written beside them."""
        return "properties" in node

    def branch(self, schema: Json, parent: JsonObject) -> str:
        return self.shape(schema)

    def literal(self, value: Json) -> str:
        return compact(value)

    def reference(self, name: str) -> str:
        return name

    def union(self, members: list[str]) -> str:
        return " | ".join(members)

    def intersection(self, members: list[str]) -> str:
        return " & ".join(members)

    def array(self, node: JsonObject) -> str:
        items = [self.shape(item) for item in node.get("prefixItems", ())]
        if not items or node.get("items"):
            items.append(self.shape(node.get("items", True)) + ("..." if items else ""))
        return f"[{', '.join(items)}]"

    def object(self, node: JsonObject) -> str:
        # Without `required`, an author has not said which fields may be missing.
        required = node.get("required")
        properties = node.get("properties") or dict.fromkeys(required or (), True)
        fields = [
            f"{compact(key)}{'' if required is None or key in required else '?'}: {self.shape(value)}"
            for key, value in properties.items()
        ]
        if not fields:
            fields = [f"str: {self.shape(value)}" for value in node.get("patternProperties", {}).values()]
        others = node.get("additionalProperties", not fields)
        if isinstance(others, dict) or (others and not fields):
            fields.append(f"str: {self.shape(others)}")
        return f"{{{', '.join(fields)}}}"


_SIGNATURE = Notation()
