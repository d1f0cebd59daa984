"""A handler's result as the text and images that go to the model."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from toolcat.runtime.errors import ToolboxError

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")  # Those that every provider takes.
_MCP_RESULT_KEYS = frozenset(
    {"content", "structuredContent", "structured_content", "isError", "is_error", "resultType", "result_type"}
    | {"_meta", "meta"}
)
_MCP_BLOCK_CONTENT = {"text": "text", "image": "data", "audio": "data", "resource": "resource", "resource_link": "uri"}


class Image(Struct, frozen=True):
    media_type: str
    data: str  # In base64.

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.data}"


class Output(Struct, frozen=True):
    parts: tuple[str | Image, ...]
    is_error: bool = False

    @property
    def text(self) -> str:
        return "\n".join(part for part in self.parts if isinstance(part, str))

    @property
    def images(self) -> list[Image]:
        return [part for part in self.parts if isinstance(part, Image)]


def is_failure(result: Any) -> bool:
    """Whether a result says that it is an error, as MCP's and Anthropic's do."""
    if isinstance(result, dict):
        return bool(result.get("isError") or result.get("is_error"))
    return getattr(result, "isError", None) is True or getattr(result, "is_error", None) is True


def output_of(tool: str, result: Any) -> Output:
    """Raises ToolboxError for a result that has no JSON form."""
    if isinstance(result, str):
        return Output((result.encode(errors="replace").decode(),))
    import pydantic_core

    try:
        text = pydantic_core.to_json(
            result, by_alias=True, bytes_mode="base64", inf_nan_mode="null", fallback=_as_known
        )
    except ValueError as error:
        raise ToolboxError(f"the result of {tool} cannot be sent as JSON: {error}") from error
    return Output(_mcp_parts(result, msgspec.json.decode(text)) or (text.decode(),), is_failure(result))


def _as_known(value: Any) -> Any:
    """For a type that pydantic does not know."""
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        return value.tolist()
    if hasattr(value, "to_image_content"):  # The `Image` of MCP's server frameworks.
        return value.to_image_content()
    return dict(value) if isinstance(value, Mapping) else msgspec.to_builtins(value)


def _mcp_parts(result: Any, data: Any) -> tuple[str | Image, ...]:
    """Nothing unless the data is an MCP result, or is or holds an image as an MCP content block."""
    blocks = data if isinstance(data, list) else [data]
    if any(map(_image_in, blocks)):
        return tuple(map(_part, blocks))
    if not isinstance(data, dict) or not data.keys() <= _MCP_RESULT_KEYS or not isinstance(data.get("content"), list):
        return ()
    structured = data.get("structuredContent", data.get("structured_content"))
    is_empty_dict = isinstance(result, dict) and not data["content"] and structured is None
    if is_empty_dict or not all(map(_is_block, data["content"])):
        return ()
    parts = [_part(block) for block in data["content"]]
    if structured is not None and not any(_repeats(part, structured) for part in parts):
        parts.append(msgspec.json.encode(structured).decode())
    return tuple(parts) or ("",)


def _is_block(block: Any) -> bool:
    return isinstance(block, dict) and _MCP_BLOCK_CONTENT.get(str(block.get("type"))) in block


def _part(block: Any) -> str | Image:
    if isinstance(block, str):
        return block
    if _is_block(block) and block["type"] == "text" and isinstance(block["text"], str):
        return block["text"]
    return _image_in(block) or msgspec.json.encode(block).decode()


def _image_in(block: Any) -> Image | None:
    if not _is_block(block) or block["type"] not in ("image", "resource"):
        return None
    holder, key = (block, "data") if block["type"] == "image" else (block["resource"], "blob")
    if not isinstance(holder, dict) or not isinstance(holder.get(key), str):
        return None
    media_type = holder.get("mimeType", holder.get("mime_type"))
    return Image(media_type, holder[key]) if media_type in _IMAGE_TYPES else None


def _repeats(part: str | Image, structured: Any) -> bool:
    """Servers send structured content a second time as text, for older clients."""
    if not isinstance(part, str):
        return False
    try:
        said = msgspec.json.decode(part)
    except ValueError:
        said = part
    return structured in (said, {"result": said}, {"result": part})
