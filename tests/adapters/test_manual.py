"""The manual's example for each framework runs a call."""

import re

import pytest

from tests.adapters.frameworks import model_server, results
from tests.support import ROOT, run, write


def examples(kind):
    return re.findall(
        rf"(?s)<!-- example {kind} -->\n```\w+\n(.*?)```", (ROOT / "docs/frameworks.md").read_text("utf-8")
    )


@pytest.mark.parametrize("module", ["openai_agents", "pydantic_ai", "langchain"])
def test_an_example_runs(module, here, monkeypatch, capsys):
    (catalog,), (toolbox,) = examples("catalog"), examples("toolbox")
    (agent,) = [code for code in examples("agent") if f"toolcat.adapters.{module} " in code]
    write("catalog/shop.yaml", catalog)
    run("build", "--fail-on", "warning")
    with model_server("openai", [("get_order", {"id": "A1"})]) as (url, received):
        for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE"):
            monkeypatch.setenv(name, url)
        monkeypatch.setenv("OPENAI_API_KEY", "test")
        exec(toolbox + agent, {})
    assert results("openai", received[1]) == ['{"id":"A1","status":"shipped"}']
    assert capsys.readouterr().out == "Done.\n"
