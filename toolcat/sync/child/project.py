"""The user's project: its files, and importing from it."""

import functools
import importlib
import importlib.util
import inspect
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from .found import Failure
from .functions import needs_arguments
from .servers import run

ROOT = Path.cwd()  # The module may change folder.
_HERE = str(Path(__file__).parent)


@functools.cache
def project_path(file: str) -> str | None:
    """A file's path in the project, unless it is outside it or installed in it."""
    path = Path(os.path.normpath(ROOT / file))
    if not file or file.startswith(("<", _HERE)) or not path.is_relative_to(ROOT):
        return None
    relative = path.relative_to(ROOT)
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(relative.parts)
    return None if is_installed or path.is_relative_to(Path(os.__file__).parent) else relative.as_posix()


def project_modules() -> list[ModuleType]:
    modules = [module for module in list(sys.modules.values()) if type(module) is ModuleType]
    root = str(ROOT)
    files = [(module, str(vars(module).get("__file__"))) for module in modules]
    return [module for module, file in files if file.startswith(root) and project_path(file)]


def load(location: str, attributes: str) -> tuple[ModuleType, Any]:
    """A module, and the object in it, or what that returns where `attributes` ends in `()`."""
    sys.path[:0] = [str(folder) for folder in (ROOT, ROOT / "src") if folder.is_dir()]
    module = _import_file(location) if location.endswith(".py") else _import(location)
    value: Any = module
    for name in filter(None, attributes.removesuffix("()").split(".")):
        try:
            value = getattr(value, name)
        except AttributeError:
            raise Failure("no-attribute", name, [known for known in dir(value) if not known.startswith("_")]) from None
    return module, _made_by(value) if attributes.endswith("()") else value


def _made_by(factory: Any) -> Any:
    # Some tools and agents are callable, and to call one is to run it.
    if not isinstance(factory, (type, functools.partial)) and not inspect.isroutine(factory):
        raise Failure("not-callable", type(factory).__name__)
    if needs_arguments(factory):
        raise Failure("needs-arguments")
    value = factory()
    return run(value) if inspect.iscoroutine(value) else value


def _import(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not error.name or not f"{name}.".startswith(f"{error.name}."):
            raise
        import pkgutil

        package = error.name.rpartition(".")[0]
        folders = getattr(sys.modules.get(package), "__path__", []) if package else [str(ROOT), str(ROOT / "src")]
        near = {module.name for module in pkgutil.iter_modules(folders)}
        near |= {file.parent.name for folder in folders for file in Path(folder).glob("*/*.py")}
        prefix = f"{package}." if package else ""
        raise Failure("no-module", error.name, [prefix + known for known in sorted(near)]) from None


def _import_file(location: str) -> ModuleType:
    path = Path(os.path.normpath(ROOT / location))
    if not path.is_file():
        near = [(Path(location).parent / file.name).as_posix() for file in sorted(path.parent.glob("*.py"))]
        raise Failure("no-file", location, near)
    sys.path.append(str(path.parent))  # A script imports its neighbours by their bare names.
    parts = path.relative_to(ROOT).with_suffix("").parts if path.is_relative_to(ROOT) else ()
    name = ".".join(parts).removeprefix("src.").removesuffix(".__init__")
    if parts and all(map(str.isidentifier, parts)) and _leads_to(name, path):
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(f"_{path.stem}" if path.stem in sys.modules else path.stem, path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _leads_to(name: str, path: Path) -> bool:
    """An installed package may have the name of the project's folder."""
    spec = importlib.util.find_spec(name.partition(".")[0])
    places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    return any(place and path.is_relative_to(place) for place in places)
