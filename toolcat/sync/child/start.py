"""The script. It loads its package by path, so that no file of toolcat's can stand in for a module of the user's."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("toolcat needs Python 3.10 or later to read a module.")
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]

    import importlib.util
    from pathlib import Path

    spec = importlib.util.spec_from_file_location("_toolcat_child", Path(__file__).with_name("__init__.py"))
    assert spec
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    importlib.import_module(f"{spec.name}.main").main(*sys.argv[1:])
