"""Validation of a payload against its official SDK's own types."""

import collections.abc
import types
import typing
from functools import cache

import typing_extensions


def validate(api, payload):
    if api == "gemini":
        from google.genai.types import GenerateContentConfig

        GenerateContentConfig.model_validate(payload)
    elif api == "bedrock":
        from botocore.validate import ParamValidator

        report = ParamValidator().validate({"modelId": "m", **payload}, converse_shape())
        assert not report.has_errors(), report.generate_report()
    elif api == "mcp":
        from mcp.types import ListToolsResult

        ListToolsResult.model_validate(payload)
    else:
        hints = _hints(request_type(api))
        for key, value in payload.items():
            assert key in hints and fits(value, hints[key]), f"`{key}` does not fit the SDK's type"


@cache
def converse_shape():
    from botocore.session import get_session

    return get_session().get_service_model("bedrock-runtime").operation_model("Converse").input_shape


@cache
def request_type(api):
    if api == "openai-responses":
        from openai.types.responses.response_create_params import ResponseCreateParamsBase as Request
    elif api == "openai-chat":
        from openai.types.chat.completion_create_params import CompletionCreateParamsBase as Request
    elif api == "anthropic":
        from anthropic.types.message_create_params import MessageCreateParamsBase as Request
    else:
        from google.genai._gaos.types.interactions import CreateModelInteractionParam as Request
    return Request


@cache
def _hints(typed_dict, extras=False):
    return typing_extensions.get_type_hints(typed_dict, include_extras=extras)


def is_alias(hint):
    return isinstance(hint, typing_extensions.TypeAliasType | getattr(typing, "TypeAliasType", types.NoneType))


def fields_of(owner):
    """The type of each field of a TypedDict or a pydantic model, and whether it is required."""
    if not typing_extensions.is_typeddict(owner):
        return {own.alias or key: (own.annotation, own.is_required()) for key, own in owner.model_fields.items()}
    # `__required_keys__` misses what a module with postponed annotations marks.
    marks = {typing.Required: True, typing.NotRequired: False}
    return {
        key: (hint, marks.get(typing.get_origin(hint), key in owner.__required_keys__))
        for key, hint in _hints(owner, True).items()
    }


def fits(value, hint):
    """Stricter than pydantic, which coerces, ignores unknown keys and does not look inside an Iterable."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if is_alias(hint):
        return fits(value, hint.__value__)
    if hint in (object, typing.Any):
        return True
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, option) for option in arguments)
    if origin in (typing.Literal, typing_extensions.Literal):
        return value in arguments
    if origin in (typing.Annotated, typing.Required, typing.NotRequired):
        return fits(value, arguments[0])
    if typing_extensions.is_typeddict(hint):
        return isinstance(value, dict) and _fits_fields(value, hint)
    if origin in (dict, collections.abc.Mapping):
        return isinstance(value, dict) and all(fits(item, arguments[1]) for item in value.values())
    if origin is not None:
        return isinstance(value, list) and all(fits(item, arguments[0]) for item in value)
    return type(value) is hint or (hint is float and type(value) is int)


def _fits_fields(value, typed_dict):
    hints = _hints(typed_dict)
    required = {key for key, hint in _hints(typed_dict, True).items() if typing.get_origin(hint) is typing.Required}
    return required <= value.keys() and all(key in hints and fits(item, hints[key]) for key, item in value.items())
