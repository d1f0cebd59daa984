"""The emitted files in the output folder: listed, checked, kept current and removed."""

import json
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

import toolcat
from tests.support import ROOT, commit_all, environment, process, run, spec, write
from tests.test_build import contents
from toolcat.api import build
from toolcat.runtime import Toolbox

EMIT = ("build", "--emit", "typescript")
MANIFEST = Path("payloads/manifest.json")
ORDER = ("mcp.json", "openai.json", "mcp.ts", "openai.ts", "tools.ts", "manifest.json")


def catalog(*targets, description="Old."):
    write("catalog/c.yaml", spec({"a": {"description": description}}, *targets or ("openai", "mcp")))


@pytest.fixture
def built(here):
    catalog()
    run(*EMIT)
    return contents("payloads")


def test_the_manifest_lists_the_files_and_is_otherwise_the_same(built):
    manifest = json.loads(built["manifest.json"])
    listed = {entry["file"]: entry["sha256"] for entry in manifest.pop("emitted")}
    assert listed == {name: sha256(built[name]).hexdigest() for name in ("mcp.ts", "openai.ts", "tools.ts")}
    run("build", "--out", "plain")
    assert manifest == json.loads(Path("plain/manifest.json").read_bytes())
    assert Toolbox.load("payloads", {"a": lambda: 1}).call("a") == 1


@pytest.mark.parametrize("command", [EMIT, ["build"]])
def test_check_covers_the_files_and_a_build_mends_them(built, command):
    write("payloads/mcp.ts", built["mcp.ts"].replace(b"\n", b"\r\n"))
    run(*command, "--check")
    write("payloads/mcp.ts", built["mcp.ts"] + b"// Edited.\n")
    Path("payloads/tools.ts").unlink()
    output = run(*command, "--check", status=1).stdout
    assert f"stale: payloads/mcp.ts\nstale: payloads/tools.ts\nRun `toolcat {' '.join(command)}`," in output
    run(*command)
    assert contents("payloads") == built


def test_a_plain_build_keeps_the_files_current(built):
    catalog("openai", description="New.")
    assert "removed payloads/mcp.ts" in run("build").stdout
    run(*EMIT, "--out", "fresh")
    assert contents("payloads") == contents("fresh")


def test_the_hook_covers_the_files(built):
    commit_all()
    assert process("hook", "build", "catalog", "payloads/tools.ts").returncode == 0
    write("payloads/tools.ts", "export {};")
    result = process("hook", "build", "catalog", "payloads/tools.ts")
    assert (result.returncode, b"stale: payloads/tools.ts" in result.stdout) == (1, True)


def test_emit_none_removes_only_what_is_still_ours(built):
    write("payloads/mcp.ts", "// Mine now.")
    write("payloads/index.ts", "// Mine.")
    assert "stale: payloads/tools.ts" in run("build", "--emit", "none", "--check", status=1).stdout
    run("build", "--emit", "none")
    run("build", "--check")
    assert sorted(contents("payloads")) == ["index.ts", "manifest.json", "mcp.json", "mcp.ts", "openai.json"]
    assert "stale: payloads/tools.ts" in run(*EMIT, "--check", status=1).stdout


@pytest.mark.parametrize("name", ["tools.ts", "openai.ts"])
def test_a_users_own_file_is_neither_overwritten_nor_taken_for_ours(here, name):
    catalog()
    write(f"payloads/{name}", "export const mine = 1;")
    run("build")
    before = contents("payloads")
    assert name in run(*EMIT, status=2).stderr
    assert contents("payloads") == before


def test_a_manifest_that_forgot_the_files_does_not_let_them_go_stale(built):
    catalog(description="New.")
    run("build", "--out", "plain")
    for name, content in contents("plain").items():
        write(f"payloads/{name}", content)
    assert "stale: payloads/tools.ts" in run("build", "--check", status=1).stdout
    assert "move or delete" in run("build", status=2).stderr


def test_a_merge_conflict_in_the_manifest_is_mended(built):
    write(MANIFEST, b"<<<<<<< HEAD\n" + built["manifest.json"])
    catalog("openai", description="New.")
    run("build")
    run(*EMIT, "--out", "fresh")
    assert contents("payloads") == contents("fresh")


@pytest.mark.parametrize("emitted", [1, [1], [{}], [{"file": 1}], [{"file": "..", "sha256": ""}]])
def test_a_damaged_list_of_files_is_mended(built, emitted):
    write(MANIFEST, json.loads(built["manifest.json"]) | {"emitted": emitted})
    run("build")
    assert contents("payloads") == built


@pytest.mark.parametrize("name", ["tools", "Tools", "a.d", "a.d.json"])
def test_a_target_whose_file_cannot_work_stops_only_the_emit(here, name):
    catalog((name, {"api": "mcp"}))
    assert "rename the target" in run(*EMIT, status=1).stderr
    assert not Path("payloads").exists()
    run("build")


def test_the_bytes_do_not_depend_on_locale_or_hash_seed(here):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "7"}
    run(*EMIT, ROOT / "catalog")
    assert process(*EMIT, ROOT / "catalog", "--check", env=ascii_only).returncode == 0


def test_a_plain_build_loads_no_emitter(here):
    catalog()
    code = "import sys, toolcat.api, toolcat.cli.build; toolcat.api.build(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], env=environment(), capture_output=True, text=True).stdout
    assert "toolcat.build.folder" in modules
    assert "toolcat.build.typescript." not in modules


def test_the_python_api_builds_the_same(built):
    assert build("catalog", "api", emit="typescript", check=True) == [Path("api", name) for name in ORDER]
    assert not Path("api").exists()
    assert build(toolcat.load(), "api", emit="typescript") == [Path("api", name) for name in ORDER]
    assert contents("api") == built
    assert build() == []
    assert Path("payloads/tools.ts") in build(emit="none")


def test_the_python_api_raises_its_own_errors(here):
    catalog(("tools", {"api": "mcp"}))
    with pytest.raises(toolcat.UsageError, match="rename the target"):
        build(emit="typescript")
    with pytest.raises(toolcat.UsageError, match="`typescript`"):
        build(emit="typescrpt")
    with pytest.raises(toolcat.CatalogError):
        build(ROOT / "examples/broken")
    assert not Path("payloads").exists()
