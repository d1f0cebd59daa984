from pathlib import Path

import pytest
import yaml

from tests.importer.support import MCP
from tests.support import commit_all, git, process, run, write

COMMANDS = [("import", "a.json", "--into", "tools/catalog"), ("init", "tools/catalog")]


@pytest.fixture
def repository(here):
    write("a.json", [MCP])
    git("init", "-q", "-b", "main")
    return here


def hooked(*arguments, status):
    result = process(*arguments, "--hook", text=True, env={"PRE_COMMIT_HOME": str(Path(".git/home").resolve())})
    assert result.returncode == status, result.stderr
    return result


def hooks(text):
    return {hook["id"]: hook["args"] for hook in yaml.safe_load(text)["repos"][0]["hooks"]}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("obstacle", ["core.hooksPath", ".pre-commit-config.yaml"])
def test_an_obstacle_gives_the_snippet_and_writes_nothing(command, obstacle, repository):
    if obstacle == "core.hooksPath":
        git("config", obstacle, ".husky")
    else:
        write(obstacle, "repos: []\n")
    before = {path: path.is_file() and path.read_bytes() for path in repository.iterdir()}
    result = hooked(*command, status=2)
    assert obstacle in result.stderr
    assert hooks(result.stdout) == {"toolcat-check": ["tools/catalog"]}
    assert {path: path.is_file() and path.read_bytes() for path in repository.iterdir()} == before


@pytest.mark.parametrize("command", COMMANDS)
def test_a_failed_install_is_undone(command, repository):
    Path(".git/hooks").mkdir(exist_ok=True)
    Path(".git/hooks/pre-commit").mkdir()
    assert "`pre-commit install` failed" in hooked(*command, status=2).stderr
    assert sorted(path.name for path in repository.iterdir()) == [".git", "a.json"]


@pytest.mark.parametrize(("out", "is_committed"), [("payloads", True), ("app/built", True), ("payloads", False)])
def test_committed_payloads_get_the_build_hook(out, is_committed, repository):
    write(".gitignore", "" if is_committed else out)
    write("web/manifest.json", {"name": "Another program's"})
    run("init")
    run("build", "--out", out)
    commit_all()
    hooked("import", "a.json", status=0)
    expected = {"toolcat-build-check": ["catalog", "--out", out]} if is_committed else {}
    assert hooks(Path(".pre-commit-config.yaml").read_text()) == {"toolcat-check": ["catalog"]} | expected
    assert Path(".git/hooks/pre-commit").is_file()
