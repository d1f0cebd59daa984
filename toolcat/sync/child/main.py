"""Imports the user's module, and writes a report of its tools or of the failure."""

import faulthandler
import inspect
import json
import linecache
import math
import os
import sys
import traceback
import warnings
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from .defaults import in_written_schemas, of_arguments, of_models
from .dict_keys import describe_dict_keys
from .found import FRAMEWORKS, Failure, Skipped, Tool, package_of
from .frameworks import read
from .functions import original
from .patching import after_import
from .project import ROOT, load, project_modules, project_path
from .watching import watch_environment

_GRACE_SECONDS = 5


def main(folder: str, location: str, attributes: str, timeout: str) -> NoReturn:
    # The parent ends a hang, unless it was killed itself.
    faulthandler.dump_traceback_later(float(timeout) + _GRACE_SECONDS, exit=True, file=os.open(os.devnull, os.O_WRONLY))
    sys.argv = [location]
    streams = sys.stdout, sys.stderr
    variables = watch_environment(Path(folder, "variables").open("w", encoding="ascii"))  # noqa: SIM115
    after_import("pydantic.json_schema", describe_dict_keys)
    try:
        report = json.dumps(_report(*load(location, attributes), variables), default=_unwritable)
    except Failure as failure:
        report = json.dumps({"failure": failure.report})
    except BaseException as error:
        kind = "exit" if isinstance(error, SystemExit) else "exception"
        report = json.dumps({"failure": {"kind": kind, "subject": _exception(error), "traceback": _traceback(error)}})
    Path(folder, "report").write_text(report, encoding="ascii")
    for stream in streams:
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(0)  # Neither the module's threads nor its exit handlers are waited for.


def _report(module: ModuleType, value: Any, variables: set[tuple[str, str]]) -> dict[str, Any]:
    warnings.simplefilter("ignore")  # Pydantic's warning about a default shows the default.
    found = list(read(value))
    tools = [_described(tool, module) for tool in found if isinstance(tool, Tool)]
    modules = project_modules()
    if module not in modules:
        modules.append(module)
    sources = {module: "".join(linecache.getlines(vars(module).get("__file__") or "")) for module in modules}
    text = json.dumps(tools, ensure_ascii=False, default=_unwritable)
    outside = sorted({*os.environ.items(), *variables})
    present = [(name, value) for name, value in outside if json.dumps(value, ensure_ascii=False)[1:-1] in text]
    schema_words = ('"default"', "'default'", "create_model", "ArgTransform")
    return {
        "tools": tools,
        "skipped": {item.name: item.reason for item in found if isinstance(item, Skipped)},
        "computed": in_written_schemas([key for key in modules if any(word in sources[key] for word in schema_words)]),
        "echoed": [(name, value) for name, value in present if all(value not in s for s in sources.values())],
    }


def _described(tool: Tool, module: ModuleType) -> dict[str, Any]:
    function = original(tool.function) if tool.function else None
    is_authored = inspect.isfunction(function) and package_of(function) not in FRAMEWORKS
    fields = {key: value for key, value in vars(tool).items() if key not in ("function", "models", "transformed")}
    return fields | {
        "parameters": _finite(tool.parameters),
        "returns": _finite(tool.returns),
        "docstring": function.__doc__ if is_authored else None,
        "defined_in": _place(function if is_authored else next(iter(tool.models), None), module),
        "signature": of_arguments(tool),
        "classes": of_models(tool),
    }


def _place(definition: Any, fallback: ModuleType) -> str:
    """Without a definition of the author's, it is the module that the source names."""
    is_known = hasattr(definition, "__qualname__") and package_of(definition) not in FRAMEWORKS
    module = sys.modules.get(definition.__module__, fallback) if is_known else fallback
    place = project_path(vars(module).get("__file__") or "") or module.__name__
    return f"{place}::{definition.__qualname__.replace('.<locals>', '')}" if is_known else place


def _finite(value: Any) -> Any:
    """JSON cannot spell a default or a bound of `float("inf")`."""
    if isinstance(value, list):
        return [_finite(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: _finite(item) for key, item in value.items() if not isinstance(item, float) or math.isfinite(item)}


def _unwritable(value: Any) -> Any:
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=repr)
    raise Failure("not-json", type(value).__name__)


def _exception(error: BaseException) -> str:
    """Its type and message, without the indented source that goes before those of a SyntaxError."""
    return next(part for part in traceback.format_exception_only(error) if not part.startswith(" "))


def _traceback(error: BaseException) -> str:
    here = str(Path(__file__).parent)
    pending = [traceback.TracebackException.from_exception(error)]
    for part in pending:
        part.stack[:] = [
            frame
            for frame in part.stack
            if not frame.filename.startswith((here, "<frozen importlib"))
            and Path(frame.filename).parent.name != "importlib"
        ]
        pending += filter(None, [part.__cause__, part.__context__, *(getattr(part, "exceptions", None) or ())])
    return "".join(pending[0].format()).rstrip().replace(f'File "{ROOT}{os.sep}', 'File "')
