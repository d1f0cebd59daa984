"""One schema for the keys of a dict. Older versions of pydantic give none, so it cannot be made to agree afterwards."""

import json
from typing import Any


def describe_dict_keys(json_schema: Any) -> None:
    """Takes the module `pydantic.json_schema`."""
    generate = json_schema.GenerateJsonSchema.dict_schema

    def dict_schema(self: Any, schema: Any) -> Any:
        result = generate(self, schema)
        if "keys_schema" in schema and (names := _property_names(self, schema["keys_schema"])):
            result["propertyNames"] = names
        return result

    json_schema.GenerateJsonSchema.dict_schema = dict_schema


def _property_names(generator: Any, core_schema: Any) -> dict[str, Any]:
    keys = {
        key: value for key, value in generator.generate_inner(core_schema).items() if key not in ("title", "pattern")
    }
    target = (generator.get_schema_from_definitions(keys["$ref"]) or {}) if "$ref" in keys else keys
    values = [target["const"]] if "const" in target else target.get("enum", [])
    if not all(isinstance(value, str) for value in values):  # JSON's keys are strings, so no key could equal these.
        return {"enum": [value if isinstance(value, str) else json.dumps(value) for value in values]}
    if "$ref" not in keys and keys.get("type") != "string":
        return {}
    return {key: value for key, value in keys.items() if key != "type"}
