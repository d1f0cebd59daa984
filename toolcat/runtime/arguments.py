"""A call's arguments: undoing what lowering did to them, and holding them to the source schema."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import jsonschema_rs
import msgspec

from toolcat.runtime import problems
from toolcat.runtime.errors import ToolboxError, invalid_arguments
from toolcat.util.validator import validator

Schema: TypeAlias = dict[str, Any]

_DEEPEST = 64
_FOR_OTHER_PROPERTIES = ("additionalProperties", "unevaluatedProperties")


class Arguments:
    """For one tool. Its schema is the source's, with every reference in the form `#/$defs/NAME`."""

    def __init__(self, tool: str, schema: Schema, *, null_means_omitted: bool, hidden: tuple[str, ...] = ()) -> None:
        self._hidden = hidden
        self._tool, self._schema, self._null_means_omitted = tool, schema, null_means_omitted
        self._parts: dict[tuple[int, bool], list[Schema]] = {}
        self._validators: dict[int, jsonschema_rs.Validator] = {}
        self._patterns: dict[str, jsonschema_rs.Validator] = {}
        try:
            self._validator = self._compile(schema)
        except ValueError as error:
            raise ToolboxError(f"the schema of {tool} cannot be compiled: {str(error).splitlines()[0]}") from None
        certain = self._parts_of([schema], always=True)
        self.required = frozenset(name for node in certain for name in node.get("required", ()))
        self.declared = _declared(self._parts_of([schema]))
        self.defaults = {
            name: part["default"]
            for name in self.declared
            for part in reversed(self._parts_of(_schemas_of(certain, name), always=True))
            if "default" in part
        }

    def checked(self, given: Any) -> dict[str, Any]:
        """Raises ToolCallError, in words for the model."""
        try:
            arguments = msgspec.json.decode(given or "{}") if isinstance(given, str | bytes) else given
        except (ValueError, RecursionError) as error:
            raise invalid_arguments(self._tool, f"they are not valid JSON ({error})") from None
        if not isinstance(arguments := {} if arguments is None else arguments, dict):
            raise invalid_arguments(self._tool, "they must be a JSON object")
        for name in self._hidden:
            if name in arguments:
                raise invalid_arguments(self._tool, f"there is no argument {name!r}")
        try:
            has_whole_floats = _require_json(arguments)
            arguments = self._valid_reading(arguments)
        except ValueError:
            raise invalid_arguments(
                self._tool, f"they must be plain JSON values, at most {_DEEPEST} levels deep"
            ) from None
        if not self.declared.keys() >= arguments.keys():
            self._refuse_undeclared(arguments, self._parts_of([self._schema]), ())
        return self._with_integers(arguments, [self._schema]) if has_whole_floats else arguments

    def refuse_undeclared_inside(self, name: str, value: Any) -> None:
        """For a value that becomes an object of the application's, whose other fields the model must not set."""
        pending: list[tuple[Any, list[Any], tuple[str | int, ...]]]
        pending = [(value, _schemas_of(self._parts_of([self._schema]), name), (name,))]
        for item, schemas, path in pending:
            nodes = self._fitting_parts(schemas, item)
            if isinstance(item, dict) and any(node.get("properties") for node in nodes):
                self._refuse_undeclared(item, nodes, path)
            pending += [(child, own, (*path, step)) for step, child, own in _children(item, nodes)]

    def _fitting_parts(self, schemas: list[Any], value: Any) -> list[Schema]:
        """Less the alternatives that the value does not fit, since what they declare is not asked of it."""
        parts = self._parts_of(schemas)
        branches = [branch for part in parts for keyword in ("anyOf", "oneOf") for branch in part.get(keyword, ())]
        if not branches or not isinstance(value, dict | list):
            return parts
        unfit = self._parts_of([branch for branch in branches if not self._takes(branch, value)])
        fitting = [*schemas, *(branch for branch in branches if self._takes(branch, value))]
        excluded = set(map(id, unfit)) - set(map(id, self._parts_of(fitting, always=True)))
        return [part for part in parts if id(part) not in excluded]

    def _refuse_undeclared(self, value: dict[str, Any], nodes: list[Schema], path: tuple[str | int, ...]) -> None:
        """An open object merely tolerates other keys. The schema asks for them only if it says so."""
        if any(node.get(keyword, False) is not False for node in nodes for keyword in _FOR_OTHER_PROPERTIES):
            return
        declared = _declared(nodes)
        patterns = [pattern for node in nodes for pattern in node.get("patternProperties", ())]
        for name in value:
            if name not in declared and not any(self._matches(pattern, name) for pattern in patterns):
                known = f"there are only {', '.join(declared)}" if declared else "this tool takes none"
                raise invalid_arguments(self._tool, problems.at(path, f"there is no argument {name[:100]!r}; {known}"))

    def _matches(self, pattern: str, name: str) -> bool:
        if pattern not in self._patterns:
            self._patterns[pattern] = validator({"pattern": pattern})
        return self._patterns[pattern].is_valid(name)

    def _valid_reading(self, arguments: dict[str, Any]) -> dict[str, Any]:
        readings = [arguments]
        if self._null_means_omitted:
            # In a union, a null that one alternative allows may stand for an omission in the one that was meant.
            readings = [self._without_nulls(arguments, [self._schema], drop_all) for drop_all in (False, True)]
        for reading in readings:
            if self._validator.is_valid(reading):
                return reading
        raise invalid_arguments(self._tool, problems.describe(self._validator.iter_errors(readings[0])))

    def _without_nulls(self, value: Any, schemas: list[Any], drop_all: bool) -> Any:
        """Drop each null that stands for an omitted property. Where the source allows null, it stays."""
        if not isinstance(value, dict | list):
            return value
        children = _children(value, self._parts_of(schemas))
        if isinstance(value, list):
            return [self._without_nulls(item, own, drop_all) for _, item, own in children]
        return {
            name: self._without_nulls(item, own, drop_all)
            for name, item, own in children
            if item is not None or not own or (not drop_all and any(self._takes(schema, None) for schema in own))
        }

    def _takes(self, schema: Any, value: Any) -> bool:
        if id(schema) not in self._validators:
            self._validators[id(schema)] = self._compile({"allOf": [schema]})
        return self._validators[id(schema)].is_valid(value)

    def _with_integers(self, value: Any, schemas: list[Any]) -> Any:
        """JSON Schema takes `3.0` for an integer, and Python does not."""
        nodes = self._parts_of(schemas)
        if isinstance(value, float):
            types = [node["type"] for node in nodes if "type" in node]
            is_integer = any("integer" in names for names in types) and not any("number" in names for names in types)
            return int(value) if is_integer and value.is_integer() else value
        if isinstance(value, dict):
            return {name: self._with_integers(item, own) for name, item, own in _children(value, nodes)}
        if isinstance(value, list):
            return [self._with_integers(item, own) for _, item, own in _children(value, nodes)]
        return value

    def _compile(self, node: Schema) -> jsonschema_rs.Validator:
        return validator({"$defs": self._schema.get("$defs", {}), **node})

    def _parts_of(self, schemas: list[Any], *, always: bool = False) -> list[Schema]:
        """The schemas, and those that apply to the same value: always, or at least for some values."""
        for schema in schemas:
            if (id(schema), always) not in self._parts:
                self._parts[id(schema), always] = self._find_parts(schema, always)
        return [part for schema in schemas for part in self._parts[id(schema), always]]

    def _find_parts(self, schema: Any, always: bool) -> list[Schema]:
        parts = [schema] if type(schema) is dict else []
        for part in parts:
            found = list(part.get("allOf", ()))
            if "$ref" in part:
                found.append(self._schema["$defs"][part["$ref"].rpartition("/")[2]])
            if not always:
                found += [*part.get("anyOf", ()), *part.get("oneOf", ()), part.get("then"), part.get("else")]
                found += part.get("dependentSchemas", {}).values()
            parts += [child for child in found if type(child) is dict and not any(child is seen for seen in parts)]
        return parts


def _declared(nodes: list[Schema]) -> dict[str, None]:
    """The names that the schemas describe or can demand, in their order."""
    names: list[str] = []
    for node in nodes:
        names += [*node.get("properties", ()), *node.get("required", ())]
        names += [name for needed in node.get("dependentRequired", {}).values() for name in needed]
    return dict.fromkeys(names)


def _children(value: Any, nodes: list[Schema]) -> Iterator[tuple[Any, Any, list[Any]]]:
    """Each key or index of a value, with what stands there and the schemas for it."""
    if isinstance(value, dict):
        others = [node["additionalProperties"] for node in nodes if type(node.get("additionalProperties")) is dict]
        yield from ((name, item, _schemas_of(nodes, name) or others) for name, item in value.items())
    elif isinstance(value, list):
        yield from ((index, item, [_item_schema(node, index) for node in nodes]) for index, item in enumerate(value))


def _schemas_of(nodes: list[Schema], name: str) -> list[Any]:
    return [node["properties"][name] for node in nodes if name in node.get("properties", ())]


def _item_schema(node: Schema, index: int) -> Any:
    prefix = node.get("prefixItems", ())
    return prefix[index] if index < len(prefix) else node.get("items")


def _require_json(value: Any, depth: int = 0) -> bool:
    """Raises ValueError for what a key could not tell apart. Returns whether it holds a float such as `3.0`."""
    if isinstance(value, str):
        value.encode()
        return False
    if isinstance(value, dict | list | tuple) and depth < _DEEPEST:
        items = (*value, *value.values()) if isinstance(value, dict) else value
        return any([_require_json(item, depth + 1) for item in items])  # noqa: C419 (every item must be looked at)
    if isinstance(value, float) and math.isfinite(value):
        return value.is_integer()
    if value is None or isinstance(value, int):
        return False
    raise ValueError
