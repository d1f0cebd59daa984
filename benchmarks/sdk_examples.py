"""Values of an SDK's type: the least one, and one more for each field, member of a union and literal."""

import collections.abc
import enum
import types
import typing
from collections.abc import Iterator

import typing_extensions
from pydantic import BaseModel

from benchmarks.sdk_types import fields_of, is_alias
from toolcat.util.data import Json, JsonObject

SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string", "description": "Its name."}},
    "required": ["city"],
    "additionalProperties": False,
}
NAME, SERVER = "get_weather", "wiki"
_OPENAPI = {"type": "OBJECT", "properties": {"city": {"type": "STRING"}}}
# By field, where the type says only "text" or "anything" and the API wants more.
_MEANINGFUL: JsonObject = {
    **dict.fromkeys(("parameters", "input_schema", "output_schema", "inputSchema", "outputSchema", "json"), SCHEMA),
    **dict.fromkeys(("parameters_json_schema", "response_json_schema"), SCHEMA),
    **dict.fromkeys(("name", "allowed_function_names"), NAME),
    **dict.fromkeys(("server_label", "mcp_server_name", "server_name"), SERVER),
    **dict.fromkeys(("url", "server_url", "src"), "https://example.com/mcp"),
    **dict.fromkeys(("allowed_domains", "blocked_domains"), "example.com"),
    "description": "Gives the weather in a city, as an object with `city`.",
    "input_examples": {"city": "Oslo"},
}
_SCALARS = {str: ["text"], bool: [True, False], int: [1], float: [0.5], bytes: ["dGV4dA=="], types.NoneType: []}


def examples(hint: typing.Any, key: str = "", active: tuple[type, ...] = ()) -> Iterator[Json]:
    """`key` is the field that has this type, and `active` the types that it stands in."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if is_alias(hint):
        yield from examples(hint.__value__, key, active)
    elif origin in (typing.Annotated, typing.Required, typing.NotRequired):
        yield from examples(arguments[0], key, active)
    elif origin in (typing.Literal, typing_extensions.Literal):
        yield from arguments
    elif origin in (typing.Union, types.UnionType):
        yield from _of_union(arguments, key, active)
    elif origin in (dict, collections.abc.Mapping) or hint in (object, typing.Any, dict):
        yield _MEANINGFUL[key] if type(_MEANINGFUL.get(key)) is dict else {}
    elif origin is not None:
        yield from ([item] for item in examples(arguments[0], key, active))
    else:
        yield from _of_class(hint, key, active)


def _of_union(options: tuple[typing.Any, ...], key: str, active: tuple[type, ...]) -> Iterator[Json]:
    """Beside literals, plain text stands for values that the SDK does not know yet."""
    has_literals = any(typing.get_origin(each) in (typing.Literal, typing_extensions.Literal) for each in options)
    for option in options:
        for value in examples(option, key, active):
            if not (has_literals and value == "text"):
                yield value


def _of_class(hint: type, key: str, active: tuple[type, ...]) -> Iterator[Json]:
    if issubclass(hint, enum.Enum):
        yield from (member.value for member in hint)
    elif hint.__name__ in ("Schema", "SchemaDict"):  # Gemini's; the dialects have tests of their own.
        yield _OPENAPI
    elif key in ("input_schema", "inputSchema"):
        yield SCHEMA
    elif typing_extensions.is_typeddict(hint) or issubclass(hint, BaseModel):
        if hint not in active:
            fields = {
                name: (list(examples(own, name, (*active, hint))), needed)
                for name, (own, needed) in fields_of(hint).items()
            }
            yield from _objects(fields)
    elif hint in (str, bytes) or issubclass(hint, str):
        yield _MEANINGFUL.get(key, "text")
    else:
        yield from _SCALARS.get(hint, ())  # Any other class, such as a function, has no JSON form.


def _objects(fields: dict[str, tuple[list[Json], bool]]) -> Iterator[JsonObject]:
    """Given each field's values, and whether it is required."""
    if not all(values for values, is_required in fields.values() if is_required):
        return
    least = {name: values[0] for name, (values, is_required) in fields.items() if is_required}
    yield least
    for name, (values, is_required) in fields.items():
        for value in values[1:] if is_required else values:
            yield least | {name: value}


def shape_examples(shape: typing.Any, key: str = "") -> Iterator[Json]:
    """The same for one of botocore's shapes."""
    if shape.type_name == "list":
        yield from ([item] for item in shape_examples(shape.member, key))
    elif shape.type_name == "string":
        yield from shape.enum or [_MEANINGFUL.get(key, "text")]
    elif shape.type_name != "structure":
        yield from {"boolean": [True, False], "map": [{}]}.get(shape.type_name, [1])
    elif shape.is_document_type:
        yield SCHEMA
    elif shape.is_tagged_union:
        yield from ({name: value} for name, own in shape.members.items() for value in shape_examples(own, name))
    else:
        members = shape.members.items()
        yield from _objects(
            {name: (list(shape_examples(own, name)), name in shape.required_members) for name, own in members}
        )
