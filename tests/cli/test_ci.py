"""The GitHub action and the GitLab recipe, on clones made as their runners make them; and the reports that they use."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from msgspec.structs import replace

from tests.support import ROOT, commit_all, environment, found, git, needs, run, spec, write
from toolcat.report.gitlab import findings_report

INSTALL, REVIEW = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
OLD, NEW = spec({"keep": {}, "gone": {}}, "openai"), spec({"keep": {}}, "openai")
EMPTY_GROUP = {"groups": {"empty": {"description": "None."}}}
ZEROS = "0" * 40


def publish(here, catalog):
    """A pull request from `topic`, and a main that has gained a tool since, both before and after GitHub's merge."""
    write("catalog/c.yaml", OLD)
    commit_all()
    git("tag", "v1")
    git("checkout", "-qb", "topic")
    write("catalog/c.yaml", catalog)
    write("catalog/more.yaml", EMPTY_GROUP)
    commit_all()
    git("checkout", "-q", "main")
    for name in ("later", "latest"):
        write(f"catalog/{name}.yaml", {"groups": {name: {"description": "A.", "tools": [name]}}, "tools": {name: {}}})
        commit_all()
    git("checkout", "-q", "--detach", "main~1")
    git("merge", "-q", "--no-ff", "topic")
    git("update-ref", "refs/pull/1/merge", "HEAD")
    git("checkout", "-q", "main")
    return {"PULL_BASE": git("rev-parse", "v1"), "PULL_HEAD": git("rev-parse", "topic"), "GITHUB_BASE_REF": "main"}


def checkout(here, ref, folder="workspace", depth=("--depth=1",)):
    git("init", "-q", folder)
    git("remote", "add", "origin", here.as_uri(), cwd=folder)
    git("fetch", "-q", "--no-tags", *depth, "origin", ref, cwd=folder)
    git("checkout", "-q", "FETCH_HEAD", cwd=folder)


def action(here, step=REVIEW, **variables):
    inputs = dict.fromkeys(REVIEW["env"], "") | {"CATALOG": "catalog", "FAIL_ON": "error", "DEFAULT_BRANCH": "main"}
    summary = write(here / "summary", "")
    runner = {"RUNNER_TEMP": str(here), "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": str(summary)}
    env = environment(**inputs | runner | {"PYTHONPATH": str(ROOT), "GITHUB_BASE_REF": ""} | variables)
    result = subprocess.run(["bash", "-ec", step["run"]], cwd="workspace", env=env, capture_output=True, text=True)
    return result, summary.read_text()


@pytest.mark.parametrize("catalog", [OLD, NEW], ids=["safe", "breaking"])
@pytest.mark.parametrize(
    ("ref", "base", "is_pull_request"),
    [
        ("refs/pull/1/merge", None, True),
        ("refs/pull/1/merge", "origin/main", True),
        ("topic", None, True),
        ("topic", "origin/main", False),
        ("topic", "v1", False),
        ("topic", "HEAD~1", False),
        ("topic", ZEROS, False),
    ],
)
def test_the_action_judges_only_the_change_itself(ref, base, is_pull_request, catalog, here):
    event = publish(here, catalog)
    checkout(here, ref)
    result, summary = action(here, BASE=base or event["PULL_BASE"], **event if is_pull_request else {})
    assert result.returncode == (catalog is NEW), result.stderr
    assert result.stdout.startswith("::warning file=catalog/more.yaml,line=2,col=3,")
    assert ("`gone`: removed" in summary) == (catalog is NEW)
    assert summary.startswith("## Tool catalog") and "`late" not in summary


def test_a_head_that_is_itself_a_merge_is_not_taken_for_githubs(here):
    event = publish(here, NEW)
    git("checkout", "-q", "topic")
    git("merge", "-q", "main")
    checkout(here, "topic")
    result, summary = action(here, BASE=event["PULL_BASE"], **event | {"PULL_HEAD": git("rev-parse", "topic")})
    assert result.returncode == 1 and "`gone`: removed" in summary and "`late" not in summary


def test_the_label_a_checkout_below_the_workspace_and_a_whole_clone(here):
    event = publish(here, NEW)
    checkout(here, "topic", "workspace/app", depth=())
    result, summary = action(here, CATALOG="app/catalog", BASE=git("rev-parse", "main"), ALLOW_BREAKING="true")
    assert result.returncode == 0 and "(allowed)" in summary
    assert result.stdout.startswith("::warning file=catalog/more.yaml,")
    assert git("rev-parse", "--is-shallow-repository", cwd="workspace/app") == "false"
    assert action(here, CATALOG="app/catalog", BASE=event["PULL_BASE"], **event)[0].returncode == 1


def test_what_cannot_be_compared_fails_with_its_cause(here):
    event = publish(here, OLD | {"tool": {}})
    checkout(here, "main")
    for variables, cause in [
        ({"BASE": "nowhere"}, "could not be found or fetched"),
        ({"BASE": event["PULL_HEAD"]}, "unknown key `tool`"),
        (event | {"BASE": event["PULL_BASE"], "GITHUB_EVENT_NAME": "pull_request_target"}, "does not hold the pull"),
    ]:
        result, summary = action(here, **variables)
        assert result.returncode == 1 and cause in summary
    assert action(here)[0].returncode == 0


def test_the_action_fetches_a_submodules_old_commit(here, tmp_path_factory):
    library, allowed = tmp_path_factory.mktemp("library"), ("-c", "protocol.file.allow=always")
    write(library / "c.yaml", OLD)
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "old"]):
        git(*command, cwd=library)
    git("init", "-q", "-b", "main")
    git(*allowed, "submodule", "add", library.as_uri(), "catalog")
    commit_all()
    write(library / "c.yaml", NEW)
    git("commit", "-qam", "new", cwd=library)
    git("pull", "-q", cwd="catalog")
    commit_all()
    checkout(here, "main")
    git(*allowed, "submodule", "update", "--init", "--depth=1", cwd="workspace")
    result, summary = action(here, BASE=git("rev-parse", "HEAD~1"))
    assert result.returncode == 1 and "`gone`: removed" in summary


@pytest.mark.parametrize("programs", ["bin", "Scripts"])
def test_the_action_finds_its_programs_in_either_layout(programs, here):
    """The Python here makes an environment as Linux or Windows would, whose programs print their arguments."""
    write("workspace/.keep", "")
    write("path/python3", "#!/bin/sh\nexit 9").chmod(0o755)
    script = f"""\
        #!/bin/sh
        [ "$2" = venv ] || exit 0
        mkdir -p "$3/{programs}"
        ln -s {shutil.which("echo")} "$3/{programs}/python"
        ln -s {shutil.which("echo")} "$3/{programs}/toolcat"
    """
    write("path/python", script).chmod(0o755)
    path = f"{here / 'path'}:{environment()['PATH']}"
    assert action(here, INSTALL, PATH=path)[0].stdout == f"-m pip install --quiet {ROOT}\n"
    assert action(here, PATH=path)[0].stdout.startswith("check --format github")


def test_linters_pass_the_action_its_scripts_and_its_workflow():
    for name, files in [
        ("actionlint", [".github/workflows/catalog.yml", ".github/workflows/sdk-walk.yml"]),
        ("shellcheck", ["scripts/install.sh", "scripts/review.sh"]),
    ]:
        program = needs(shutil.which(name), f"{name} is not installed")
        result = subprocess.run([program, *files], cwd=ROOT, capture_output=True, text=True)
        assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize(
    ("labels", "status", "severity"), [("", 1, "critical"), ("a,breaking-tool-change", 0, "minor")]
)
def test_the_gitlab_recipe(labels, status, severity, here):
    recipe = re.search(r"(?s)## GitLab\s+```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"))[1]
    job = yaml.safe_load(recipe)["tools"]
    publish(here, NEW)
    checkout(here, "topic", depth=())
    env = environment(CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main", CI_MERGE_REQUEST_LABELS=labels, PYTHONPATH=str(ROOT))
    script = "\n".join(job["script"][1:])  # The first line installs toolcat.
    assert subprocess.run(["bash", "-ec", script], cwd="workspace", env=env, capture_output=True).returncode == status
    report = json.loads(Path("workspace", job["artifacts"]["reports"]["codequality"]).read_bytes())
    assert [(issue["check_name"], issue["severity"], issue["location"]) for issue in report] == [
        ("tool-removed", severity, {"path": "catalog/c.yaml", "lines": {"begin": 1}}),
        ("empty-group", "minor", {"path": "catalog/more.yaml", "lines": {"begin": 2}}),
    ]


def test_paths_start_at_the_repositorys_root(here, monkeypatch):
    write("app/v1/c.yaml", NEW | {"tools": {"keep": {}, "stray": {}}})
    Path("app/catalog").symlink_to("v1")
    commit_all()
    monkeypatch.chdir("app")
    for form in ("github", "gitlab", "sarif"):
        assert re.search(r'[="]app/v1/c.yaml[,"]', run("check", "--format", form, status=1).stdout)


def test_gitlab_fingerprints_are_unique_and_survive_moved_lines_and_new_wording(here):
    shutil.copy(ROOT / "examples/broken/catalog.yaml", "c.yaml")

    def prints():
        return [
            issue["fingerprint"] for issue in json.loads(run("check", "c.yaml", "--format", "gitlab", status=1).stdout)
        ]

    before = prints()
    write("c.yaml", "# Lines move.\n\n" + Path("c.yaml").read_text("utf-8"))
    assert prints() == before and len(set(before)) == 7
    findings = found(NEW | {"tools": {"keep": {}, "stray": {}}}) * 2
    first, second = findings_report(findings), findings_report(replace(each, message="Other.") for each in findings)
    assert [issue["fingerprint"] for issue in first] == [issue["fingerprint"] for issue in second]
    assert len({issue["fingerprint"] for issue in first}) == 2


def test_gitlab_gets_a_report_from_a_clean_catalog_and_from_an_unreadable_one(here):
    write("old.yaml", NEW)
    assert json.loads(run("check", "old.yaml", "--format", "gitlab").stdout) == []
    write("new.yaml", "tools: [")
    (issue,) = json.loads(run("diff", "new.yaml", "--base", "old.yaml", "--format", "gitlab", status=1).stdout)
    assert (issue["check_name"], issue["severity"]) == ("invalid-syntax", "major")
