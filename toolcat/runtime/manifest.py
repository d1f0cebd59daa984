"""`manifest.json`: what `toolcat build` tells the runtime."""

from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from toolcat.runtime.errors import ToolboxError

FORMAT_VERSION = 1
FILE_NAME = "manifest.json"


class CachePolicy(Struct, frozen=True):
    ttl_seconds: float
    scope: Literal["session", "user", "global"]
    max_bytes: int
    entity_arguments: tuple[str, ...]  # Those that some write matches on.


class Invalidates(Struct, frozen=True, omit_defaults=True):
    tool: str
    match: dict[str, str] = {}


class Upstream(Struct, frozen=True, omit_defaults=True):
    source: str
    name: str  # What the source calls the tool.
    http: dict[str, Any] | None = None  # For an OpenAPI operation: its method, its path, and each argument's place.


class ToolEntry(Struct, frozen=True, omit_defaults=True, kw_only=True):
    definition: str  # A hash of all that decides what a call means.
    group: str | None = None
    effect: Literal["read", "write", "destructive"] | None = None
    result_cache: CachePolicy | None = None
    invalidates: tuple[Invalidates, ...] | None = None
    upstream: Upstream | None = None
    hidden: tuple[str, ...] = ()  # Arguments that the source has, and that no call may give.
    parameters: dict[str, Any]


class TargetEntry(Struct, frozen=True, kw_only=True):
    api: str
    platform: str
    model: str | None
    file: str
    sha256: str  # Of the payload as compact JSON, so that reformatting the file does not change it.
    betas: tuple[str, ...]
    system_hint: str
    tools: tuple[str, ...]
    null_means_omitted: tuple[str, ...]  # Tools whose optional arguments were lowered to nullable ones.
    overrides: dict[str, ToolEntry]


class EmittedFile(Struct, frozen=True):
    file: str
    sha256: str  # Of its bytes.


class Manifest(Struct, frozen=True, omit_defaults=True):
    version: int
    targets: dict[str, TargetEntry]
    tools: dict[str, ToolEntry]
    emitted: tuple[EmittedFile, ...] = ()  # What `--emit` added. The runtime reads none of it.


class _Header(Struct, frozen=True):
    version: int


def digest(value: Any) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()


def read_json(path: Path) -> Any:
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ToolboxError(f"cannot read {path}: {error.strerror}; run `toolcat build`") from None
    except ValueError as error:
        raise ToolboxError(f"{path} is damaged ({error}); run `toolcat build`") from None


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE_NAME
    data = read_json(path)
    try:
        if (version := msgspec.convert(data, _Header).version) > FORMAT_VERSION:
            raise ToolboxError(f"{path} has format version {version}; upgrade toolcat to read it")
        return msgspec.convert(data, Manifest)
    except msgspec.ValidationError as error:
        raise ToolboxError(f"{path} is not a toolcat manifest ({error}); run `toolcat build`") from None


def read_payload(folder: Path, target: TargetEntry) -> bytes:
    path = folder / Path(target.file).name
    payload = read_json(path)
    if digest(payload) != target.sha256:
        raise ToolboxError(f"{path} does not match {FILE_NAME}; run `toolcat build`")
    return msgspec.json.encode(payload)
