"""The hooks of .pre-commit-hooks.yaml, run by pre-commit itself."""

import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, commit_all, environment, git, run, spec, write

HOOKS = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
GOOD = spec({"a": {}}, ("claude", {"system_prompt": "../prompt.txt"}))
BROKEN = GOOD | {"tools": {"a": {}, "stray": {}}}
ERROR = "`stray` is in no group"


def call(*command):
    env = environment(PRE_COMMIT_HOME=str(Path.cwd() / ".git/pre-commit"), PYTHONPATH=str(ROOT))
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    return result.returncode, result.stdout + result.stderr


def configure(id="toolcat-check", file=".pre-commit-config.yaml", **settings):
    """With the toolcat under test in place of a fresh install."""
    write(file, {"repos": [{"repo": "local", "hooks": [HOOKS[id] | {"language": "system"} | settings]}]})
    commit_all()
    assert call("pre-commit", "install", "--config", file)[0] == 0


def commit():
    git("add", "-A")
    return call("git", "commit", "-m", "change")


def assert_fails(result, *texts):
    assert result[0] == 1 and all(text in result[1] for text in texts), result[1]


def assert_passes(result):
    assert result[0] == 0, result[1]


@pytest.fixture
def broken(here):
    write("catalog/c.yaml", BROKEN)
    write("catalog/more.yaml", {"schemas": {}})
    write("shared/only.yaml", {"schemas": {}})
    write("other/only.yaml", {"schemas": {}})
    Path("catalog/shared").symlink_to("../shared")
    write("prompt.txt", "Be brief.")


def test_an_unrelated_commit_passes_and_all_files_does_not(broken):
    configure()
    write("src/settings.yaml", "a: 1")
    git("add", "-A")
    assert_passes(call("pre-commit", "run"))
    assert_fails(call("pre-commit", "run", "--all-files"), ERROR)
    assert_passes(commit())
    Path("src/settings.yaml").unlink()
    assert_passes(commit())


@pytest.mark.parametrize(
    "change",
    [
        "echo >> catalog/more.yaml",
        "rm catalog/more.yaml",
        "mv catalog/more.yaml more.yaml",
        "echo >> prompt.txt",
        "rm prompt.txt",
        "rm shared/only.yaml",
        "ln -sfn ../other catalog/shared",
    ],
)
def test_what_touches_a_catalog(change, broken):
    configure()
    subprocess.run(change, shell=True, check=True)
    assert_fails(commit(), ERROR)


def test_a_deletion_counts_in_a_range_of_commits(broken):
    configure()
    git("rm", "-q", "catalog/more.yaml")
    git("commit", "-q", "--no-verify", "-m", "delete")
    git("commit", "-q", "--no-verify", "--allow-empty", "-m", "nothing")
    assert_fails(call("pre-commit", "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD"), ERROR)
    assert_passes(call("pre-commit", "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD"))


def test_a_files_filter_narrows_what_counts(broken):
    configure(files=r"^catalog/c\.yaml$")
    write("catalog/more.yaml", "# Nothing.\nschemas: {}")
    assert_passes(commit())
    write("catalog/c.yaml", BROKEN | {"schemas": {}})
    assert_fails(commit(), ERROR)


def test_without_file_names_everything_is_checked(broken):
    configure(pass_filenames=False)
    write("README.md", "Hello.")
    assert_fails(commit(), ERROR)


def test_options_alone_do_not_make_a_changed_file_the_catalog(broken):
    configure(args=["--fail-on", "warning"])
    write("a.yaml", "not: a catalog")
    assert_passes(commit())
    assert_fails(call("pre-commit", "run", "--all-files"), ERROR)


@pytest.mark.parametrize(
    ("shop", "desk", "config"),
    [("shop", "desk/c.yaml", ".pre-commit-config.yaml"), ("shop/c.yaml", "desk", "hooks.yaml")],
)
def test_several_catalogs(shop, desk, config, here):
    write("prompt.txt", "Be brief.")
    write("shop/c.yaml", BROKEN)
    write("desk/c.yaml", GOOD)
    configure(file=config, args=[shop, desk])
    write("desk/c.yaml", GOOD | {"schemas": {}})
    assert_passes(commit())
    write("desk/c.yaml", BROKEN)
    result = commit()
    assert_fails(result, "desk/c.yaml:")
    assert "shop" not in result[1]
    assert_fails(call("pre-commit", "run", "--config", config, "--all-files"), "shop/c.yaml:", "desk/c.yaml:")


def test_several_catalogs_with_their_payloads(here):
    write("prompt.txt", "Be brief.")
    for name in ("shop", "desk"):
        write(f"{name}/c.yaml", GOOD)
        run("build", name, "--out", f"built/{name}")
    write("built/shop/claude.json", {})
    configure("toolcat-build-check", args=["shop", "--out", "built/shop", "desk", "--out", "built/desk"])
    write("desk/c.yaml", GOOD | {"schemas": {}})
    assert_passes(commit())
    Path("built/desk/claude.json").unlink()
    assert_fails(commit(), "stale: built/desk/claude.json")
    assert_fails(call("pre-commit", "run", "--all-files"), "stale: built/shop/", "stale: built/desk/")
    assert "its own `--out`" in run("hook", "build", "shop", "desk", status=2).stderr


def test_a_catalog_that_git_does_not_have(here):
    configure()
    write("README.md", "Hello.")
    assert_fails(commit(), "catalog does not exist")
    write("catalog/c.yaml", BROKEN)
    assert_fails(call("pre-commit", "run", "--all-files"), ERROR)
    assert_passes(call("git", "commit", "-m", "only the README"))


def test_a_catalog_in_a_submodule(here, tmp_path_factory):
    origin = tmp_path_factory.mktemp("origin")
    write(origin / "tools/c.yaml", BROKEN)
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "first"]):
        git(*command, cwd=origin)
    git("init", "-q", "-b", "main")
    git("-c", "protocol.file.allow=always", "submodule", "add", origin, "lib")
    configure(args=["lib/tools"])
    write("README.md", "Hello.")
    git("add", "-A")
    assert_passes(call("pre-commit", "run"))
    assert_fails(call("pre-commit", "run", "--all-files"), ERROR)
    git("commit", "-q", "--allow-empty", "-m", "second", cwd="lib")
    assert_fails(commit(), ERROR)
