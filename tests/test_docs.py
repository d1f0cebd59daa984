"""The manual's examples run, and its output is current. `make docs` rewrites that output."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, environment, found, git, process, run, write
from tests.sync.apps import APPS, frameworks_python
from toolcat.catalog.format import enumerations
from toolcat.facts.tables import parsed_form
from toolcat.report.manual import rules_markdown

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OUTPUT = re.compile(r"(<!-- output: (.+?) \| (.+?) -->\n)(```text\n(?s:.*?)```\n|(?:\|.*\n)*)")


def blocks(marker):
    pattern = rf"<!-- {marker}.*?-->\n```\w+\n(.*?)```"
    return [block for page in PAGES for block in re.findall(pattern, page.read_text("utf-8"), re.DOTALL)]


def assert_current(page, text):
    if os.environ.get("TOOLCAT_UPDATE_DOCS") and page.read_text("utf-8") != text:
        page.write_text(text, "utf-8")
    assert page.read_text("utf-8") == text, "run `make docs`"


def without_prices(text):
    return re.sub(r"\$[\d,.]+", "$", text).split()


def test_the_rules_page_is_current():
    assert_current(ROOT / "docs/rules.md", rules_markdown())


def test_the_parsed_copy_of_the_facts_is_current():
    assert_current(ROOT / "toolcat/facts/parsed.json", parsed_form())


def test_the_formats_schema_lists_every_api_and_platform():
    path = ROOT / "schemas/catalog.schema.json"
    text = path.read_text("utf-8")
    for key, values in enumerations().items():
        text = re.sub(rf'(?s)("{key}": \{{.*?"enum": )\[.*?\]', rf"\g<1>{json.dumps(values)}", text, count=1)
    assert_current(path, text)


@pytest.mark.parametrize("page", [page for page in PAGES if OUTPUT.search(page.read_text("utf-8"))], ids=str)
def test_shown_output_is_current(page, request):
    def current(match):
        program, *arguments = shlex.split(match[2])
        if program == "python":
            request.getfixturevalue("corpus")
            result = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
            assert result.returncode == 0, result.stdout + result.stderr
            return match[1] + "".join(re.findall(r"(?m)^\|.*\n", result.stdout))
        output = process(*arguments, cwd=ROOT).stdout.decode()
        if match[3] == "all but prices":  # Those change with the date.
            shown = output.partition("\n\nInput cost")[0]
            if without_prices(f"```text\n{shown}\n```") == without_prices(match[4]):
                return match[0]
        else:
            shown = next(paragraph for paragraph in output.split("\n\n") if f"[{match[3]}]" in paragraph)
        return f"{match[1]}```text\n{shown}\n```\n"

    assert_current(page, OUTPUT.sub(current, page.read_text("utf-8")))


@pytest.mark.parametrize("code", blocks("run"))
def test_python_examples_run(code, here):
    for folder in ("catalog", "examples"):
        shutil.copytree(ROOT / folder, folder)
    run("build", "examples/timesheet")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_sample_catalog_is_clean():
    (sample,) = blocks("catalog")
    assert [finding.message for finding in found(sample) if finding.rule != "uncached-prefix"] == []


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("framework", APPS)
def test_the_walk_through(here, framework):
    app = APPS[framework]
    code = app.write(here)
    (here / ".venv").symlink_to(Path(frameworks_python()).parents[1])
    write(".gitignore", ".venv\n")
    git("init", "-q", "-b", "main")
    (script,) = blocks("walk-through")
    results = []
    for line in script.replace("app.tools:agent", app.ref).splitlines():
        if line.startswith("#"):
            narrowed = code.read_text().replace("reason: str =", 'reason: Literal["none", "late"] =')
            write(code, f"from typing import Literal\n{narrowed}")
        else:
            env = environment(PRE_COMMIT_HOME=str(here / ".git/pre-commit"))
            results.append(subprocess.run(line, shell=True, env=env, capture_output=True, text=True))
    assert [result.returncode for result in results] == [0, 0, 1, 0, 1], [result.stderr for result in results]
    assert "`refund_order`: the argument `reason`" in results[2].stderr
    assert "`refund_order`: the argument `reason`" in results[4].stdout
    assert "no longer valid" in results[4].stdout
