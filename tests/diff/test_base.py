"""A base is read whole, wherever it has gone, or the gate does not pass."""

import shutil
from pathlib import Path

import pytest

from tests.support import commit_all, git, obj, run, run_json, spec, write
from toolcat.catalog.base import read_base
from toolcat.engine.check import open_catalog

OLD, NEW = spec({"keep": {}, "gone": {}}, "openai"), spec({"keep": {}}, "openai")
REMOVAL = [("gone", "tool-removed")]
TARGETS = {"targets": OLD["targets"], "rules": OLD["rules"]}


def group(name, *tools):
    return {"groups": {name: {"description": "Tools.", "tools": list(tools)}}, "tools": {tool: {} for tool in tools}}


def changes(*arguments, base="HEAD", status=1):
    return [(c["tool"], c["kind"]) for c in run_json("diff", *arguments, "--base", base, status=status)["changes"]]


def refusal(*arguments, base="HEAD"):
    result = run("diff", *arguments, "--base", base, status=2)
    assert result.stdout == ""
    return result.stderr


def commit_in(folder):
    git("init", "-q", "-b", "main", cwd=folder)
    git("add", "-A", cwd=folder)
    git("commit", "-qm", "change", cwd=folder)


@pytest.fixture
def submodule(here, tmp_path_factory):
    def add(path, files):
        origin = tmp_path_factory.mktemp("origin")
        for name, content in files.items():
            write(origin / name, content)
        commit_in(origin)
        git("init", "-q", "-b", "main")
        git("-c", "protocol.file.allow=always", "submodule", "add", origin, path)
        commit_all()

    return add


UNREADABLE = {
    "bad YAML": ("tools: {gone: [", "more.yaml:"),
    "UTF-16": ("tools: {gone: {}}".encode("utf-16"), "UTF-16"),
    "a later format": ({"version": 99}, "format version 99"),
    "a misspelt section": ({"tool": {"gone": {}}}, "unknown key `tool`"),
    "a misspelt key": ({"tools": {"gone": {"paramters": obj()}}}, "unknown key `paramters`"),
    "a tool defined twice": ({"tools": {"keep": {}}}, "defined twice"),
    "an invalid schema": ({"tools": {"gone": {"parameters": obj(a={"type": "str"})}}}, "str"),
    "a dangling reference": ({"tools": {"gone": {"parameters": obj(a={"$ref": "#/schemas/A"})}}}, "no schema"),
    "an unknown API": ({"targets": {"other": {"api": "nobody"}}}, "`api`"),
    "a missing prompt": ({"targets": {"other": {"api": "anthropic", "system_prompt": "no.txt"}}}, "no.txt"),
    "unreadable members": ({"groups": {"other": {"description": "Other.", "tools": "keep"}}}, "`tools`"),
}


@pytest.mark.parametrize("base", ["HEAD", "old"])
@pytest.mark.parametrize(("content", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_an_unreadable_base_is_refused_unless_its_repair_is_allowed(content, cause, base, here):
    write("catalog/c.yaml", NEW)
    write("catalog/more.yaml", content)
    commit_all()
    shutil.copytree("catalog", "old")
    Path("catalog/more.yaml").unlink()
    assert cause in refusal(base=base)
    assert "--allow-breaking" in refusal("--allow", "gone", base=base)
    assert cause in run("diff", "--base", base, "--allow-breaking").stderr


@pytest.mark.parametrize(
    "content",
    [
        "tools: {ungrouped: {}}",
        "tools: {cut: {description: The amount, in cents.}}",
        "rules: {over-budget: loud}",
        "groups: {other: {description: 1, tools: []}}",
    ],
)
def test_lint_errors_leave_a_base_readable(content, here):
    write("old/c.yaml", OLD)
    write("old/more.yaml", content)
    write("catalog/c.yaml", NEW)
    run("check", "old", status=1)
    assert REMOVAL[0] in changes(base="old")


@pytest.mark.parametrize(
    ("name", "content", "base", "cause"),
    [
        ("old.json", [{"name": "gone"}], "old.json", "toolcat import"),
        ("old.json", {"tools": [{"name": "gone"}]}, "old.json", "toolcat import"),
        ("old/tools.json", {"tools": [{"name": "gone"}]}, "old", "toolcat import"),
        ("old/.keep", "", "old", "defines no tools"),
        ("old.yaml", "", "old.yaml", "defines no tools"),
        ("catalog/tools.json", {"tools": [{"name": "gone"}]}, "HEAD", "toolcat import"),
    ],
)
def test_what_is_no_catalog_does_not_make_everything_new(name, content, base, cause, here):
    write(name, content)
    commit_all()
    write("catalog/c.yaml", NEW)
    assert cause in refusal(base=base)
    run("diff", "--base", base, "--allow-breaking")


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "catalog"),
    [
        ("tools/a.yaml", "catalog/b.yaml", "catalog"),
        (".tools/a.yaml", "deep/er/b.yaml", "deep/er"),
        ("a.yaml", "b.yaml", "b.yaml"),
        ("a.yaml", "catalog/b.yaml", "catalog"),
        ("tools/a.yaml", "b.yaml", "b.yaml"),
    ],
)
def test_a_moved_catalog_is_followed(old, new, catalog, is_committed, here):
    write(old, OLD)
    write("compose.yaml", {"services": {}})
    commit_all()
    base = git("rev-parse", "HEAD")
    Path(old).unlink()
    write(new, OLD)
    assert changes(catalog, base=base, status=0) == []
    write(new, NEW)
    if is_committed:
        commit_all()
    assert changes(catalog, base=base) == REMOVAL


@pytest.mark.parametrize("lost", ["tools/lost.yaml", "tools/other/lost.yaml"])
def test_a_file_that_a_move_loses_is_missed(lost, here):
    write("tools/core/a.yaml", group("a", "keep") | TARGETS)
    write(lost, group("b", "gone"))
    commit_all()
    Path("tools/core").rename("catalog")
    shutil.rmtree("tools")
    assert changes() == REMOVAL


def test_a_file_that_a_move_leaves_behind_is_missed(here):
    write("tools/a.yaml", group("a", "keep") | TARGETS)
    write("tools/b.yaml", group("b", "gone"))
    commit_all()
    Path("tools/a.yaml").rename(write("catalog/a.yaml", ""))
    assert changes() == REMOVAL


def test_catalogs_that_move_together_are_told_apart(here):
    write("old/shop/c.yaml", group("shop", "ping", "keep", "gone") | TARGETS)
    write("old/desk/c.yaml", group("desk", "ping", "ask") | TARGETS)
    commit_all()
    Path("old").rename("new")
    write("new/shop/c.yaml", group("shop", "ping", "keep") | TARGETS)
    assert (changes("new/shop"), changes("new/desk", status=0)) == (REMOVAL, [])


def test_a_moved_catalog_keeps_its_prompt_and_is_known_by_its_groups(here):
    write("a/prompt.txt", "Be brief.")
    write("a/tools/c.yaml", spec({"gone": {}}, ("claude", {"system_prompt": "../prompt.txt"})))
    commit_all()
    Path("a").rename("b")
    write("b/tools/c.yaml", spec({"other": {}}, ("claude", {"system_prompt": "../prompt.txt"})))
    base = read_base("HEAD", open_catalog(Path("b/tools")))
    assert (base.root, list(base.tools), base.targets["claude"].system_prompt) == ("a/tools", ["gone"], "Be brief.")


def test_a_moved_catalog_with_bad_yaml_is_refused(here):
    write("tools/c.yaml", "tools:\n  keep: {\n  gone: {}")
    commit_all()
    shutil.rmtree("tools")
    write("catalog/c.yaml", NEW)
    assert "tools/c.yaml:" in refusal()


def test_a_new_catalog_passes_beside_others(here):
    write("stays/c.yaml", OLD)
    write("dropped/c.yaml", group("unrelated", "other"))
    write("catalog/README.md", "To come.")
    commit_all()
    shutil.rmtree("dropped")
    write("catalog/c.yaml", NEW)
    assert changes(status=0)[0] == ("keep", "tool-added")


@pytest.mark.parametrize(("old", "catalog"), [("link", "link"), ("link/", "link/c.yaml"), ("former", "link")])
def test_a_repointed_link(old, catalog, here):
    write("v1/c.yaml", OLD)
    write("v2/c.yaml", NEW)
    Path(old).symlink_to("v1")
    commit_all()
    Path(old).unlink()
    Path("link").symlink_to("v2")
    assert changes(catalog) == REMOVAL


def test_a_new_link_to_an_old_catalog(here):
    write("v1/c.yaml", OLD)
    commit_all()
    write("v1/c.yaml", NEW)
    Path("catalog").symlink_to("v1")
    assert changes() == REMOVAL


def test_links_are_followed_as_on_disk(here):
    write("catalog/c.yaml", group("a", "keep") | {"targets": {"c": {"api": "anthropic", "system_prompt": "prompt"}}})
    write("shared/b.yaml", group("b", "gone"))
    write("one.txt", "One.")
    write("two.txt", "Two.")
    links = {"loop": ".", "again.yaml": "c.yaml", "shared": here / "shared", "prompt": "../one.txt", "NOTES.md": "no"}
    for name, target in links.items():
        Path("catalog", name).symlink_to(target)
    commit_all()
    assert changes(status=0) == []
    Path("catalog/prompt").unlink()
    Path("catalog/prompt").symlink_to("../two.txt")
    assert read_base("HEAD", open_catalog(Path("catalog"))).targets["c"].system_prompt == "One."


@pytest.mark.parametrize("target", ["../generated", "more"])
def test_a_link_that_git_cannot_follow_is_refused(target, here):
    write("catalog/c.yaml", NEW)
    Path("catalog/more").symlink_to(target)
    commit_all()
    write("generated/b.yaml", group("b", "other"))
    assert "the link `catalog/more`" in refusal()


@pytest.mark.parametrize(
    ("path", "file", "catalog"), [("catalog", "c.yaml", "catalog"), ("lib", "tools/c.yaml", "lib/tools")]
)
def test_a_catalog_in_a_submodule(path, file, catalog, submodule):
    submodule(path, {file: OLD})
    write(Path(path, file), NEW)
    commit_in(path)
    assert changes(catalog) == REMOVAL
    git("mv", path, "moved")
    assert changes(catalog.replace(path, "moved")) == REMOVAL


def test_a_catalog_that_moves_inside_a_submodule(submodule):
    submodule("lib", {"tools/c.yaml": OLD})
    Path("lib/tools").rename("lib/catalog")
    write("lib/catalog/c.yaml", NEW)
    commit_in("lib")
    assert changes("lib/catalog") == REMOVAL


def test_a_submodule_below_the_catalog_that_is_removed_or_was_never_fetched(submodule):
    write("catalog/c.yaml", NEW)
    submodule("catalog/shared", {"b.yaml": group("b", "gone")})
    git("rm", "-q", "catalog/shared")
    assert changes() == REMOVAL
    shutil.rmtree(".git/modules")
    assert "git submodule update --init" in refusal()


def test_a_repository_of_its_own_below_the_working_directory(here):
    commit_all()
    write("app/catalog/c.yaml", OLD)
    commit_in("app")
    write("app/catalog/c.yaml", NEW)
    assert changes("app/catalog") == changes(here / "app/catalog") == REMOVAL


@pytest.fixture
def behind(here):
    """A branch that main has left behind by adding the tool `gone`."""
    write("catalog/c.yaml", NEW)
    commit_all()
    git("branch", "topic")
    write("catalog/c.yaml", OLD)
    commit_all()
    git("checkout", "-q", "topic")
    git("commit", "-q", "--allow-empty", "-m", "topic")


def test_the_merge_base_leaves_out_what_others_merged(behind):
    assert (changes(base="main"), changes("--merge-base", base="main", status=0)) == (REMOVAL, [])
    git("merge", "--no-commit", "main")
    write("catalog/c.yaml", NEW)
    assert changes("--merge-base", base="main") == REMOVAL


def test_a_merge_base_that_cannot_be_found(behind, here, monkeypatch):
    assert "needs a git revision" in refusal("--merge-base", base="./catalog")
    git("clone", "-q", "--depth=1", "--no-single-branch", here.as_uri(), "shallow")
    git("checkout", "-q", "--orphan", "apart")
    git("commit", "-qm", "apart")
    assert "no commit in common" in refusal("--merge-base", base="main")
    monkeypatch.chdir("shallow")
    assert "fetch-depth: 0" in refusal("--merge-base", base="origin/main")
