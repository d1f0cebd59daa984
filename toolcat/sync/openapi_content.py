"""The bodies of an operation: which media type a tool sends, and what it returns."""

import re

from toolcat.schema.algebra import NULL
from toolcat.schema.keywords import CONSTRAINTS
from toolcat.schema.walk import walk
from toolcat.sync.openapi_schemas import Schemas
from toolcat.sync.openapi_spec import Part, Unusable
from toolcat.util.data import JsonObject, as_object, dig, distinct
from toolcat.util.wording import code, names

_JSON = r"application/json|.*[/+]json|(?:\*|application)/\*"
_FORM = "application/x-www-form-urlencoded"
_MULTIPART = "multipart/form-data"
_TEXT = r"text/.*|.*[/+-](?:xml|yaml|ndjson|jsonl|graphql|sql)"
_BINARY = r"(?:image|audio|video|font)/(?!svg).*|application/(?:octet-stream|pdf|(?:x-)?(?:g?zip|tar))"
_SUCCESS = re.compile(r"2(?:\d\d|XX)", re.IGNORECASE)


def _is(pattern: str, media_type: str) -> bool:
    return re.fullmatch(pattern, media_type.partition(";")[0].strip().lower()) is not None


def _preferred(content: Part, *patterns: str) -> list[str]:
    offered = sorted(content.mapping())
    return [media_type for pattern in patterns for media_type in offered if _is(pattern, media_type)]


def request_body(content: Part, schemas: Schemas) -> tuple[str, JsonObject]:
    """The media type that a model's arguments can fill, and its schema."""
    for media_type in _preferred(content, "application/json", _JSON, _FORM, _MULTIPART, _TEXT):
        schema = schemas.read(content.child(media_type, "schema"))
        if _is_upload(media_type, schema, schemas):
            continue
        if _is(_JSON, media_type):
            return "application/json" if _is(r".*\*.*", media_type) else media_type, schema
        return media_type, schema or {"type": "string" if _is(_TEXT, media_type) else "object"}
    raise Unusable(f"it uploads {names(sorted(content.mapping()), 'or')}, which a model cannot write")


def _is_upload(media_type: str, schema: JsonObject, schemas: Schemas) -> bool:
    body = _opened(schema, schemas)
    if _is(_JSON, media_type):
        return body.get("format") == "binary"
    # In 3.1, a part without a type is a file.
    parts = [body, *as_object(body.get("properties")).values()]
    has_untyped_part = any(CONSTRAINTS.isdisjoint(as_object(part)) for part in parts)
    return (_is(_MULTIPART, media_type) and has_untyped_part) or _holds_a_file(schema, schemas)


def _holds_a_file(schema: JsonObject, schemas: Schemas) -> bool:
    nodes = (node for root in (schema, *schemas.used_by([schema]).values()) for _, node in walk(root))
    return any(node.get("format") == "binary" or node.get("type") == "file" or _is_raw(node) for node in nodes)


def _is_raw(node: JsonObject) -> bool:
    """How 3.1 describes a file."""
    media_type = node.get("contentMediaType")
    return type(media_type) is str and "contentEncoding" not in node and not _is(_JSON, media_type)


def success_contents(responses: Part) -> list[Part | None]:
    """The `content` of each success response, or None where it has no body."""
    statuses = sorted(status for status in responses.mapping() if not status.startswith("x-"))
    # Beside other responses, `default` describes the errors.
    successes = statuses if statuses == ["default"] else filter(_SUCCESS.fullmatch, statuses)
    contents = [responses.child(status).fields().get("content") for status in successes]
    return [content if content and content.mapping() else None for content in contents]


def download(contents: list[Part | None]) -> str | None:
    """Why the operation is no tool, if all that it can answer with is a file."""
    offered = [(name, media) for content in contents if content for name, media in content.mapping().items()]
    are_files = [_is(_BINARY, name) or dig(media, "schema", "format") == "binary" for name, media in offered]
    if not offered or not all(are_files) or any(_is(_TEXT, name) for name, _ in offered):
        return None
    return f"it downloads {code(min(name for name, _ in offered))}, which a model cannot read"


def result_schema(contents: list[Part | None], schemas: Schemas) -> JsonObject | None:
    """None unless the document says what every success holds."""
    results = distinct(_result(content, schemas) if content else NULL for content in contents)
    if not results or results == [NULL] or not all(results):
        return None
    if len(results) == 1:
        return dict(results[0])
    are_objects = all(_opened(result, schemas).get("type") == "object" for result in results)
    return {"type": "object", "anyOf": results} if are_objects else {"anyOf": results}


def _opened(schema: JsonObject, schemas: Schemas) -> JsonObject:
    return schemas.resolve(schema["$ref"]) if "$ref" in schema else schema


def _result(content: Part, schemas: Schemas) -> JsonObject:
    if media_types := _preferred(content, "application/json", _JSON):
        return schemas.less(schemas.read(content.child(media_types[0], "schema")), "writeOnly")
    return {"type": "string"} if _preferred(content, _TEXT) else {}
