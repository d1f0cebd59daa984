from pathlib import Path

import pytest

from tests.support import STRING, commit_all, git, many, obj, run, run_json, spec, write

OLD, NEW = spec({"a": {}, "b": {"parameters": obj(x=STRING)}}, "openai"), spec({"b": {}}, "openai")


@pytest.fixture
def repository(here):
    write("catalog/deep/한글 name.yaml", OLD)
    commit_all()
    write("catalog/deep/한글 name.yaml", NEW)
    return here


def test_a_git_revision_is_read_without_touching_the_work_tree(repository):
    status = git("status", "--porcelain")
    changes = run_json("diff", "--base", "main", status=1)["changes"]
    assert [(change["tool"], change["kind"]) for change in changes] == [
        ("a", "tool-removed"),
        ("b", "parameter-removed"),
    ]
    assert git("status", "--porcelain") == status


@pytest.mark.parametrize(
    ("options", "status"), [(["--allow", "a"], 1), (["--allow", "a", "--allow", "b"], 0), (["--allow-breaking"], 0)]
)
def test_a_break_can_be_allowed(options, status, repository):
    assert "allowed" in run("diff", "--base", "HEAD", *options, status=status).stdout


def test_from_a_subfolder_with_a_system_prompt_and_links(here, monkeypatch):
    write("app/prompt.txt", "Be brief.")
    write("elsewhere/tools.yaml", {"tools": {"a": {}}})
    write("app/catalog/c.yaml", spec({"a": {}}, ("claude", {"system_prompt": "../prompt.txt"})) | {"tools": {}})
    Path("app/catalog/linked").symlink_to("../../elsewhere")
    commit_all()
    monkeypatch.chdir("app")
    assert run_json("diff", "--base", "HEAD")["changes"] == []
    write("prompt.txt", "Be thorough.")
    assert [change["kind"] for change in run_json("diff", "--base", "HEAD")["changes"]] == ["target-changed"]


def test_a_base_without_a_catalog_makes_everything_new(here):
    commit_all()
    write("catalog/c.yaml", OLD | {"rules": {}})
    result = run_json("diff", "--base", "HEAD")
    assert [change["kind"] for change in result["changes"]] == ["tool-added", "tool-added", "target-added"]
    assert result["targets"][0]["tokens_before"] == 0


@pytest.mark.parametrize("base", ["nowhere", "--output=x", ""])
def test_an_unknown_base(base, repository):
    assert "neither a git revision nor a catalog" in run("diff", f"--base={base}", status=2).stderr


def test_a_shallow_clone_gets_the_remedy(repository, monkeypatch):
    commit_all()
    git("clone", "-q", "--depth=1", repository.as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    assert "fetch-depth: 0" in run("diff", "--base", "HEAD~1", status=2).stderr


def test_markdown_stays_under_the_limit_for_a_comment(here):
    write("old.yaml", spec(many(1500, prefix="x" * 50) | many(400, words=80), "mcp"))
    write("new.yaml", spec(many(400, words=160), "mcp"))
    text = run("diff", "new.yaml", "--base", "old.yaml", "--format", "markdown", status=1).stdout
    assert len(text.encode()) < 65536
    assert "1,500 breaking changes" in text and "### Worth a look" in text and "more; `toolcat diff`" in text


def test_a_folder_with_a_revisions_name_does_not_turn_the_gate_off(repository):
    Path("main").mkdir()
    run("diff", "--base", "main", status=1)
    write("main/c.yaml", NEW)
    assert "both a path and a git revision" in run("diff", "--base", "main", status=2).stderr
    run("diff", "--base", "./main")
    run("diff", "--base", "main^0", status=1)
