"""Changing a library once the project imports it. To import it first would cost time, whether it is used or not."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any


def after_import(name: str, patch: Callable[[Any], None]) -> None:
    def find_spec(wanted: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if wanted != name:
            return None
        others = (other for other in sys.meta_path if other is not finder and hasattr(other, "find_spec"))
        spec = next(filter(None, (other.find_spec(name, path, target) for other in others)), None)
        loader: Any = spec and spec.loader
        if execute := getattr(loader, "exec_module", None):

            def exec_module(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:  # One loader may serve a whole archive.
                    patch(module)

            loader.exec_module = exec_module
        return spec

    finder: Any = SimpleNamespace(find_spec=find_spec)
    if name in sys.modules:
        patch(sys.modules[name])
    else:
        sys.meta_path.insert(0, finder)
