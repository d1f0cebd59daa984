"""Imports run one way."""

import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

# Each may import those before it.
LAYERS = [
    *("util", "source", "findings", "schema", "lowering", "comparison", "facts", "catalog", "providers", "compiler"),
    *("search", "tokens", "rules", "engine", "runtime", "adapters", "build", "savings", "measure", "importer"),
    *("scaffold", "diff", "logs", "sync", "report", "server", "api", "cli", "__main__", "__init__"),
]


def imports(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {module.split(".")[1] for module in modules if module.startswith("toolcat.")}


@pytest.mark.parametrize("path", sorted((ROOT / "toolcat").rglob("*.py")), ids=lambda path: str(path.relative_to(ROOT)))
def test_a_module_imports_only_what_is_below_it(path):
    layer = path.relative_to(ROOT / "toolcat").parts[0].removesuffix(".py")
    allowed = {"runtime", "util"} if layer == "runtime" else set(LAYERS[: LAYERS.index(layer) + 1])
    assert imports(path) <= allowed


def test_the_runtime_loads_no_parser_tokenizer_or_click():
    heavy = ("yaml", "ruamel", "tiktoken", "ctok", "click", "rich", "redis", "toolcat.catalog")
    code = f"import sys, toolcat.runtime; print([name for name in {heavy} if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
