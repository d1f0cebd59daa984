"""A call's arguments: undoing what lowering did to them, validating them, and normalising them for a key."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import jsonschema_rs
import msgspec

from toolcat.runtime.errors import ToolboxError, ToolCallError
from toolcat.validator import validator

Schema = dict[str, Any]

_MOST_PROBLEMS, _LONGEST_PROBLEM = 5, 300
_DEEPEST = 64
_NO_DEFAULT = object()


class Arguments:
    """For one tool. Its schema is the source's, with every reference in the form `#/$defs/NAME`."""

    def __init__(self, tool: str, schema: Schema, *, null_means_omitted: bool) -> None:
        self._tool, self._schema, self._null_means_omitted = tool, schema, null_means_omitted
        self._parts: dict[tuple[int, bool], list[Schema]] = {}
        self._nullable: dict[int, bool] = {}
        try:
            self._validator = self._compile(schema)
        except ValueError as error:
            raise ToolboxError(f"the schema of {tool} cannot be compiled: {str(error).splitlines()[0]}") from None
        every, sure = self._applying(schema, unions=True), self._applying(schema, unions=False)
        self.required = frozenset(name for node in sure for name in node.get("required", ()))
        self.declared = self.required.union(name for node in every for name in node.get("properties", ()))
        self.defaults = {
            name: value for name in self.declared if (value := self._default(sure, name)) is not _NO_DEFAULT
        }

    def checked(self, given: Any) -> dict[str, Any]:
        """Raises ToolCallError, in words for the model."""
        try:
            arguments = msgspec.json.decode(given or "{}") if isinstance(given, str | bytes) else given
        except (ValueError, RecursionError) as error:
            raise self.refusal(f"they are not valid JSON ({error})") from None
        if not isinstance(arguments := {} if arguments is None else arguments, dict):
            raise self.refusal("they must be a JSON object")
        try:
            _require_json(arguments)
            if self._null_means_omitted:
                return self._first_valid(*(self._denulled(arguments, [self._schema], all) for all in (False, True)))
            return self._first_valid(arguments)
        except ValueError:
            raise self.refusal(f"they must be plain JSON values, at most {_DEEPEST} levels deep") from None

    def refusal(self, problem: str) -> ToolCallError:
        return ToolCallError(f"Invalid arguments for {self._tool}: {problem}. Correct them and call it again.")

    def normalized(self, arguments: dict[str, Any]) -> Any:
        """Equal for arguments that mean the same: `1.0` is `1`, and a default is as good as left out."""
        return self._normalize(arguments, [self._schema])

    def _first_valid(self, *readings: dict[str, Any]) -> dict[str, Any]:
        for arguments in readings:
            if self._validator.is_valid(arguments):
                return arguments
        raise self.refusal("; ".join(islice(self._problems(readings[0]), _MOST_PROBLEMS)))

    def _problems(self, arguments: Any) -> Iterator[str]:
        for error in self._validator.iter_errors(arguments):
            message = error.message
            if len(message) > _LONGEST_PROBLEM:
                message = f"{message[: _LONGEST_PROBLEM // 3]} ... {message[-_LONGEST_PROBLEM // 2 :]}"
            yield f"{'.'.join(map(str, error.instance_path))}: {message}" if error.instance_path else message

    def _compile(self, node: Schema) -> jsonschema_rs.Validator:
        return validator({"$defs": self._schema.get("$defs", {}), **node})

    def _applying(self, schema: Any, *, unions: bool) -> list[Schema]:
        """The schema, and those that apply to the same value: surely, or with `unions` possibly."""
        if (id(schema), unions) not in self._parts:
            nodes = [schema] if type(schema) is dict else []
            for node in nodes:
                found = [
                    part for key in ("allOf", "anyOf", "oneOf")[: 3 if unions else 1] for part in node.get(key, ())
                ]
                found += [self._schema["$defs"][node["$ref"].rpartition("/")[2]]] if "$ref" in node else []
                nodes += [part for part in found if type(part) is dict and not any(part is seen for seen in nodes)]
            self._parts[id(schema), unions] = nodes
        return self._parts[id(schema), unions]

    def _denulled(self, value: Any, schemas: list[Any], drop_all: bool) -> Any:
        """Drop each null that stands for an omitted property. Where the source allows null, it stays."""
        if not isinstance(value, dict | list):
            return value
        nodes = [node for schema in schemas for node in self._applying(schema, unions=True)]
        if isinstance(value, list):
            items = [item for node in nodes for item in (node.get("items"), *node.get("prefixItems", ()))]
            return [self._denulled(item, items, drop_all) for item in value]
        kept = {}
        for name, item in value.items():
            own = _schemas_of(nodes, name)
            if item is not None or not own or (not drop_all and any(map(self._takes_null, own))):
                kept[name] = self._denulled(item, own, drop_all)
        return kept

    def _takes_null(self, schema: Any) -> bool:
        if id(schema) not in self._nullable:
            self._nullable[id(schema)] = self._compile({"allOf": [schema]}).is_valid(None)
        return self._nullable[id(schema)]

    def _normalize(self, value: Any, schemas: list[Any]) -> Any:
        if isinstance(value, float):
            return int(value) if value.is_integer() else value
        if not isinstance(value, dict | list | tuple):
            return value
        nodes = [node for schema in schemas for node in self._applying(schema, unions=False)]
        if not isinstance(value, dict):
            items = [node.get("items") for node in nodes if "prefixItems" not in node]
            return [self._normalize(item, items) for item in value]
        normal = {}
        for name, item in value.items():
            own = _schemas_of(nodes, name) if isinstance(item, dict | list | tuple) else []
            item = self._normalize(item, own)
            default = (
                self.defaults.get(name, _NO_DEFAULT)
                if schemas and schemas[0] is self._schema
                else self._default(nodes, name)
            )
            if default is _NO_DEFAULT or encoded(self._normalize(default, own)) != encoded(item):
                normal[name] = item
        return normal

    def _default(self, nodes: list[Schema], name: str) -> Any:
        parts = (part for schema in _schemas_of(nodes, name) for part in self._applying(schema, unions=False))
        return next((part["default"] for part in parts if "default" in part), _NO_DEFAULT)


def _require_json(value: Any, depth: int = 0) -> None:
    """Raises ValueError for what a key could not tell apart, or could not hold."""
    if isinstance(value, str):
        value.encode()
    elif isinstance(value, dict | list | tuple) and depth < _DEEPEST:
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            _require_json(item, depth + 1)
    elif not (value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))):
        raise ValueError


def _schemas_of(nodes: list[Schema], name: str) -> list[Any]:
    return [node["properties"][name] for node in nodes if name in node.get("properties", ())]


encoded = msgspec.json.Encoder(order="sorted").encode
