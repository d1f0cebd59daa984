"""What every API must do in every command, and that a module and its data are enough to add one."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import INTEGER, ROOT, STRING, TARGETS, commit_all, obj, process, run, write
from toolcat.facts.apis import apis
from toolcat.providers.table import PROVIDERS, CountsTokens
from toolcat.runtime import Toolbox

TOY_FACTS = """
toy:
  source: tests/providers/toy.py
  date: 2027-01
  certainty: documented
  meter: json
  dialects: {default: openai}
  names: {pattern: "[a-z_]+", allows: "small letters and `_`"}
  limits: {name_length: {error: 20}}
  entries:
    function: {needs: [name], takes: [description, args]}
"""
PARAMETERS = obj("order_id", order_id=STRING, lines=INTEGER)
pytestmark = pytest.mark.usefixtures("here")


def catalog(target, name="get_order", parameters=PARAMETERS):
    tool = {"description": "Look up one order by its id.", "parameters": parameters}
    groups = {"orders": {"description": "Look up orders.", "tools": [name]}}
    write("catalog/all.yaml", {"targets": {"it": target}, "groups": groups, "tools": {name: tool}})


def keeps_the_contract(api, target, toolcat):
    """`toolcat` runs a command, asserts its status unless that is None, and returns its output."""
    catalog(target)
    assert "No problems" in toolcat("check")
    toolcat("build", "--out", "out")
    toolcat("build", "--out", "out", "--check")
    assert "it" in toolcat("tokens")
    commit_all()

    box = Toolbox.load("out", handlers={"get_order": lambda order_id, lines=1: [order_id] * lines})
    assert box.call("get_order", {"order_id": "A", "lines": 2}) == ["A", "A"]

    as_request = ("--api", api, *(("--model", target["model"]) if "model" in target else ()))
    assert "No problems" in toolcat("check", "out/it.json", *as_request)
    assert "get_order" in toolcat("tokens", "out/it.json", *as_request, "--format", "json")

    toolcat("import", "out/it.json", "--into", "copy")
    assert "x-imported" not in "".join(path.read_text() for path in Path("copy").iterdir())
    toolcat("check", "copy")

    catalog(target, parameters=obj("order_id", "lines", order_id=STRING, lines=INTEGER))
    assert "lines" in toolcat("diff", "--base", "HEAD", status=1)
    toolcat("build", "--out", "new")
    assert "lines" in toolcat("diff", "out/it.json", "new/it.json", *as_request, status=1)

    # A setting either comes back from the payload, or is refused.
    for index, choice in enumerate(("required", {"tool": "get_order"})):
        catalog(target | {"tool_choice": choice})
        if "tool_choice" in toolcat("check", status=None):
            continue
        toolcat("build", "--out", "new")
        toolcat("import", "new/it.json", "--api", api, "--into", f"copy-{index}")
        assert "tool_choice" in Path(f"copy-{index}/targets.yaml").read_text()

    catalog(target, parameters={"type": "string"})
    findings = json.loads(toolcat("check", "--format", "json", status=1))["findings"]
    assert {finding["file"] for finding in findings} == {"catalog/all.yaml"}


def test_every_api_has_a_module_and_facts():
    assert PROVIDERS.keys() == apis().keys()


@pytest.mark.parametrize("api", apis())
def test_an_api_keeps_the_contract(api):
    target = next((target for target in TARGETS.values() if target["api"] == api), {"api": api})
    keeps_the_contract(api, target, lambda *arguments, status=0: run(*arguments, status=status).output)
    if not isinstance(PROVIDERS[api], CountsTokens):
        catalog(target)
        assert "works for anthropic" in run("measure", "--target", "it", "--dry-run", status=2).output


def test_a_module_and_its_data_make_a_provider(tmp_path):
    package = tmp_path / "installed/toolcat"
    shutil.copytree(ROOT / "toolcat", package)
    shutil.copytree(ROOT / "schemas", package / "schemas")
    shutil.copy(ROOT / "tests/providers/toy.py", package / "providers")
    facts, table = package / "facts/apis.yaml", package / "providers/table.py"
    facts.write_text(facts.read_text("utf-8") + TOY_FACTS, "utf-8")
    table.write_text(table.read_text() + "from toolcat.providers import toy\nPROVIDERS['toy'] = toy\n")

    def toolcat(*arguments, status=0):
        result = process(*arguments, env={"PYTHONPATH": str(package.parent)}, text=True)
        assert status in (None, result.returncode), result.stdout + result.stderr
        return result.stdout + result.stderr

    keeps_the_contract("toy", {"api": "toy"}, toolcat)
    catalog({"api": "toy"}, name="get_the_order_by_its_id")
    assert "20" in toolcat("check", status=1)
    catalog({"api": "toy"})
    assert "works for anthropic" in toolcat("measure", "--target", "it", status=2)
