"""An operation's parameters and request body as the arguments of one tool."""

import re

from msgspec import Struct

from toolcat.schema.algebra import intersect_all
from toolcat.schema.keywords import CONSTRAINTS
from toolcat.schema.validate import is_valid_schema
from toolcat.schema.walk import ALWAYS, parts_of, spelled_out, types_of
from toolcat.sync.openapi_content import request_body
from toolcat.sync.openapi_schemas import Schemas
from toolcat.sync.openapi_spec import Part, legal_name, prose, values_of, with_hash
from toolcat.util.data import JsonObject, as_object, as_text, present, without

PATH_VARIABLE = re.compile(r"\{([^{}]+)\}")

_LOCATIONS = ("path", "query", "header", "cookie")
_CLIENT_HEADERS = ("authorization", "proxy-authorization", "accept", "content-type", "content-length")
_PLAIN_KEYWORDS = frozenset({"type", "properties", "required", "additionalProperties"})

# A parameter's location and name, which together identify it.
Key = tuple[str, str]


class Argument(Struct, frozen=True):
    location: str
    name: str  # In the request.
    schema: JsonObject
    is_required: bool
    encoding: JsonObject = {}  # What else `x-http` says of it.


class Body(Struct, frozen=True):
    content_type: str | None = None
    arguments: list[Argument] = []
    is_closed: bool = False


def _key(location: str, name: str) -> Key:
    return location, name.lower() if location == "header" else name


def client_parameters(root: JsonObject) -> set[Key]:
    """What the HTTP client sends by itself, credentials above all."""
    schemes = Part(root, ("components", "securitySchemes"))
    keys = {("header", name) for name in _CLIENT_HEADERS}
    for name in schemes.mapping():
        scheme = values_of(schemes.child(name).fields())
        if scheme.get("type") == "apiKey":
            keys.add(_key(as_text(scheme.get("in")), as_text(scheme.get("name"))))
    return keys


def read_parameters(path: str, declared: list[Part], left_out: set[Key], schemas: Schemas) -> list[Argument]:
    """A later declaration replaces an earlier one, as an operation's does that of its path."""
    variables = PATH_VARIABLE.findall(path)
    found: dict[Key, dict[str, Part]] = {}
    for part in declared:
        fields = part.fields()
        values = values_of(fields)
        if not as_text(values.get("name")) or values.get("in") not in _LOCATIONS:
            raise part.malformed("needs a `name`, and an `in` of `path`, `query`, `header` or `cookie`")
        found[_key(values["in"], values["name"])] = fields
    arguments = []
    for name in dict.fromkeys(variables):
        declaration = found.get(("path", name))
        arguments.append(
            _parameter(declaration, schemas) if declaration else Argument("path", name, {"type": "string"}, True)
        )
    others = [fields for key, fields in found.items() if key[0] != "path" and key not in left_out]
    return arguments + [_parameter(fields, schemas) for fields in others]


def _parameter(fields: dict[str, Part], schemas: Schemas) -> Argument:
    values = values_of(fields)
    encoding = present({key: values.get(key) for key in ("style", "explode", "allowReserved")})
    schema: JsonObject = {"type": "string"}
    if "schema" in fields:
        schema = schemas.read(fields["schema"])
    elif "content" in fields and fields["content"].mapping():
        encoding["content_type"] = min(values["content"])
        schema = schemas.read(fields["content"].child(encoding["content_type"], "schema"))
    schema = _described(schemas.less(schema, "readOnly"), values)
    is_required = values["in"] == "path" or values.get("required") is True
    return Argument(values["in"], values["name"], schema, is_required, encoding)


def _described(schema: JsonObject, owner: JsonObject) -> JsonObject:
    notes = {
        "description": prose(owner.get("description")) or None,
        "deprecated": owner.get("deprecated") is True or None,
        "examples": [owner["example"]] if "example" in owner else None,
    }
    return schema | present(notes)


def read_body(part: Part, schemas: Schemas) -> Body:
    fields = part.fields()
    if "content" not in fields or not fields["content"].mapping():
        return Body()
    values = values_of(fields)
    content_type, schema = request_body(fields["content"], schemas)
    schema = schemas.less(schema, "readOnly")
    plain = _plain_object(schema, schemas)
    # Flat arguments cannot say "all of these, or no body". Many documents omit `required` from a body that they need.
    if plain is None or (values.get("required") is False and plain.get("required")):
        whole = Argument("body", "body", _described(schema, values), values.get("required") is True, {"whole": True})
        return Body(content_type, [whole])
    required = plain.get("required", ())
    properties = plain["properties"].items()
    arguments = [Argument("body", name, spelled_out(inner), name in required) for name, inner in properties]
    return Body(content_type, arguments, plain.get("additionalProperties") is False)


def _plain_object(schema: JsonObject, schemas: Schemas) -> JsonObject | None:
    """The schema as one node, if its properties say all that there is to say of it."""
    parts = parts_of([schema], schemas.resolve, ALWAYS)
    if not all(map(is_valid_schema, parts)):
        return None
    merged = intersect_all([without(part, "$ref", "allOf") for part in parts])
    is_plain = (
        "object" in (types_of(merged) or ["object"])
        and CONSTRAINTS.intersection(merged) <= _PLAIN_KEYWORDS
        and merged.get("additionalProperties", False) is False
        and as_object(merged.get("properties")).keys() >= set(merged.get("required", ()))
    )
    return merged if is_plain and merged.get("properties") else None


def named(arguments: list[Argument]) -> dict[str, Argument]:
    """By a name that every provider takes. Of two alike, the later one is prefixed with its location."""
    chosen: dict[int, str] = {}
    wanted = [legal_name(argument.name, "_.-") or argument.location for argument in arguments]
    # A name that needs no change is never displaced by one that does.
    order = sorted(range(len(arguments)), key=lambda index: wanted[index] != arguments[index].name)
    taken: set[str] = set()
    for index in order:
        argument, name = arguments[index], wanted[index]
        if name in taken:
            name = legal_name(f"{argument.location}_{name}", "_.-")
            if name in taken or name in wanted:
                name = with_hash(name, argument.name)
        chosen[index] = name
        taken.add(name)
    return {chosen[index]: argument for index, argument in enumerate(arguments)}


def placement(name: str, argument: Argument) -> JsonObject:
    """An argument's entry in `x-http`."""
    is_renamed = name != argument.name and "whole" not in argument.encoding
    return {"in": argument.location, **({"name": argument.name} if is_renamed else {}), **argument.encoding}


def parameters_schema(arguments: dict[str, Argument], *, is_closed: bool) -> JsonObject | None:
    if not arguments:
        return None
    schema = {
        "type": "object",
        "properties": {name: argument.schema for name, argument in arguments.items()},
        "required": [name for name, argument in arguments.items() if argument.is_required] or None,
        "additionalProperties": False if is_closed else None,
    }
    return present(schema)
