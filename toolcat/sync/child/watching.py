"""Watching what the project takes from outside its code: variables, `.env` files and pydantic-settings' sources."""

import functools
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from types import FrameType
from typing import Any, TextIO

from .found import FRAMEWORKS, derives, package_of
from .patching import after_import
from .project import project_path

Record = Callable[[str, str], None]


def watch_environment(journal: TextIO) -> set[tuple[str, str]]:
    """The names and values, in a set that grows. Each is written down at once, since the import may never end."""
    seen: set[tuple[str, str]] = set()

    def record(name: str, value: str) -> None:
        if (name, value) not in seen:
            seen.add((name, value))
            print(json.dumps([name, value]), file=journal, flush=True)

    _watch_variables(record)
    after_import("dotenv", functools.partial(_watch_dotenv, record))
    after_import("pydantic_settings", functools.partial(_watch_settings, record))
    return seen


def _is_called_by_project() -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame and frame.f_code.co_name in ("get", "getenv", "pop") and not project_path(frame.f_code.co_filename):
        frame = frame.f_back
    return bool(frame and project_path(frame.f_code.co_filename))


def _watch_variables(record: Record) -> None:
    environ: Any = type(os.environ)
    get, put = environ.__getitem__, environ.__setitem__

    def getitem(self: Any, name: Any) -> Any:
        value = get(self, name)
        if _is_called_by_project():
            record(os.fsdecode(name), os.fsdecode(value))
        return value

    def setitem(self: Any, name: Any, value: Any) -> None:  # As `load_dotenv` does.
        put(self, name, value)
        record(os.fsdecode(name), os.fsdecode(value))

    environ.__getitem__, environ.__setitem__ = getitem, setitem


def _watch_dotenv(record: Record, dotenv: Any) -> None:
    if not (read := getattr(dotenv, "dotenv_values", None)):
        return

    def dotenv_values(*arguments: Any, **options: Any) -> Any:
        values = read(*arguments, **options)
        if _is_called_by_project():
            for name, value in values.items():
                record(name, value or "")
        return values

    dotenv.dotenv_values = dotenv_values


def _watch_settings(record: Record, library: Any) -> None:
    """Sources are watched rather than instances, since an instance may be refused or thrown away."""

    def watch(cls: Any, /, **_: Any) -> None:
        is_in_code = derives(cls, "pydantic_settings", "DefaultSettingsSource") or cls.__name__ == "InitSettingsSource"
        if "__call__" in vars(cls) and not is_in_code:
            cls.__call__ = _recording(cls.__call__, record)

    base = library.PydanticBaseSettingsSource
    sources = base.__subclasses__()
    for cls in sources:
        sources += [child for child in cls.__subclasses__() if child not in sources]
    for cls in sources:
        watch(cls)
        if cls.__name__.endswith("ConfigSettingsSource"):  # Those for files inherit the call that gives arguments.
            cls.__call__ = _recording(cls.__call__, record)
    base.__init_subclass__ = classmethod(watch)


def _recording(call: Any, record: Record) -> Any:
    @functools.wraps(call)
    def recording(source: Any, *arguments: Any, **options: Any) -> Any:
        values = call(source, *arguments, **options)
        settings = getattr(source, "settings_cls", None)
        if isinstance(values, Mapping) and package_of(settings) not in FRAMEWORKS:
            fields = getattr(settings, "model_fields", {})
            prefix = getattr(source, "env_prefix", None) or ""
            for key, value in values.items():
                has_prefix = key in fields and not fields[key].validation_alias
                for name, text in _leaves(f"{prefix}{key}" if has_prefix else str(key), value):
                    record(name.upper(), text)
        return values

    return recording


def _leaves(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _leaves(f"{name}__{key}", item)
    elif isinstance(value, (list, tuple, set)):
        for item in value:
            yield from _leaves(name, item)
    elif hasattr(value, "get_secret_value"):
        yield from _leaves(name, value.get_secret_value())
    elif value is not None:
        yield name, str(value)
