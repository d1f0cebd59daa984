import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import toolcat
from tests.support import ROOT, environment, many, process, run, spec, write
from toolcat.engine.check import open_catalog
from toolcat.runtime import Toolbox, ToolboxError


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_bytes_do_not_depend_on_files_locale_or_hash_seed(here):
    written = open_catalog(ROOT / "catalog").written
    names = list(reversed(written["tools"]))
    for index in range(5):
        write(f"moved/{9 - index}/x.yml", {"tools": {name: written["tools"][name] for name in names[index::5]}})
    write("moved/0.yaml", {key: dict(reversed(written[key].items())) for key in ("targets", "schemas", "groups")})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "7"}
    write("moved/1.yaml", {"rules": {"global-cache-scope": "ignore"}})
    assert process("build", "moved", env=ascii_only).returncode == 0
    assert contents("payloads") == contents(ROOT / "payloads")


def test_an_error_writes_nothing(here):
    write("catalog/c.yaml", spec({"a.b": {}}, "openai", "mcp"))
    run("build", status=1)
    write("catalog/c.yaml", spec({"a": {}}))
    assert "needs `targets`" in run("build", status=1).stderr
    assert not Path("payloads").exists()


def test_check_reports_stale_files_and_writes_nothing(here):
    write("catalog/c.yaml", spec({"a": {}}, "openai", "mcp"))
    run("build", "--check", status=1)
    run("build")
    write("payloads/mcp.json", Path("payloads/mcp.json").read_bytes().replace(b"\n", b"\r\n"))
    run("build", "--check")
    before = contents("payloads")
    write("catalog/c.yaml", spec({"a": {}}, "openai"))
    assert "stale: payloads/mcp.json" in run("build", "--check", status=1).stdout
    assert contents("payloads") == before


def test_only_files_that_the_manifest_lists_are_removed(here):
    write("catalog/c.yaml", spec({"a": {}}, "openai", "mcp", "claude"))
    run("build")
    manifest = json.loads(Path("payloads/manifest.json").read_bytes())
    manifest["targets"]["claude"]["file"] = "../outside.json"
    for path in ("payloads/manifest.json", "payloads/mine.json", "outside.json"):
        write(path, manifest)
    write("catalog/c.yaml", spec({"a": {}}, "openai"))
    run("build")
    assert sorted(contents("payloads")) == ["claude.json", "manifest.json", "mine.json", "openai.json"]
    assert Path("outside.json").exists()


@pytest.mark.parametrize("manifest", [{"name": "A web app"}, [{"file": "app.js"}], {}, {"version": 99, "targets": {}}])
def test_a_foreign_or_newer_manifest_is_not_overwritten(manifest, here):
    write("catalog/c.yaml", spec({"a": {}}, "openai"))
    write("payloads/manifest.json", json.dumps(manifest))
    run("build", status=2)
    assert list(map(json.loads, contents("payloads").values())) == [manifest]


def test_two_builds_at_once_leave_one_of_them_whole(here):
    for name in "ab":
        write(f"{name}.yaml", spec(many(150, prefix=name), "openai", "claude", "mcp", (name, {"api": "mcp"})))
        run("build", f"{name}.yaml", "--out", name)
    command = [sys.executable, "-m", "toolcat", "build"]
    builds = [
        subprocess.Popen([*command, f"{name}.yaml"], stdout=subprocess.DEVNULL, env=environment()) for name in "abab"
    ]
    assert [build.wait() for build in builds] == [0] * 4
    assert contents("payloads") in (contents("a"), contents("b"))


def test_a_build_killed_midway_is_noticed_and_mended(here):
    write("catalog/c.yaml", spec({"a": {}}, "claude", "openai"))
    run("build")
    write("catalog/c.yaml", spec({"a": {"description": "New."}}, "claude", "openai"))
    dying = (
        "import os, sys; from toolcat.cli import main\n"
        "def die(event, paths): event == 'os.rename' and 'openai' in str(paths[1]) and os.kill(os.getpid(), 9)\n"
        "sys.addaudithook(die)\n"
        "main(['build'])"
    )
    assert subprocess.run([sys.executable, "-c", dying], capture_output=True).returncode == -9
    assert all(json.loads(content) for content in contents("payloads").values())
    with pytest.raises(ToolboxError, match=r"does not match manifest\.json"):
        Toolbox.load("payloads", {"a": dict})
    run("build")
    assert sorted(contents("payloads")) == ["claude.json", "manifest.json", "openai.json"]


def test_the_manifest_lists_betas_and_the_hint(here):
    advisor = {"type": "advisor_20260301", "name": "advisor", "model": "claude-opus-5"}
    write("catalog/c.yaml", spec(many(21), ("claude", {"builtin_tools": [advisor]})))
    assert "system_hint" in run("build").stdout
    target = json.loads(Path("payloads/manifest.json").read_bytes())["targets"]["claude"]
    assert target["betas"] == ["advisor-tool-2026-03-01"]
    assert target["system_hint"].endswith("\n- things: Things.")


def test_format_1_still_opens(here):
    shutil.copytree(ROOT / "tests/data/format-1", "stored")
    assert list(toolcat.load("stored/catalog.yaml").tools) == ["market_marks", "place_order"]
    box = Toolbox.load(
        "stored/payloads", {"market_marks": lambda symbol: [symbol], "place_order": lambda instrument, note="": note}
    )
    assert [box.call("market_marks", {"symbol": "BTC"}, session="s") for _ in range(2)] == [["BTC"]] * 2
    assert box.call("place_order", {"instrument": "BTC", "note": None}) == ""
    assert box.stats()["market_marks"]["hits"] == 1
    assert box.payload("claude")["tools"][0]["name"] == "code_execution"


@pytest.mark.parametrize("name", ["openai.json", "manifest.json"])
@pytest.mark.parametrize("content", ['{"mine": 1}', "not JSON", '{"version": 1, "targets": {"es": {}}}'])
def test_a_file_that_no_manifest_lists_is_not_overwritten(here, name, content):
    write("catalog/c.yaml", spec({"a": {}}, "openai", "mcp"))
    write(f"payloads/{name}", content)
    assert name in run("build", status=2).stderr
    assert contents("payloads") == {name: content.encode()}


def test_a_file_that_no_manifest_lists_is_adopted_if_its_bytes_are_right(here):
    write("catalog/c.yaml", spec({"a": {}}, "openai"))
    run("build")
    built = contents("payloads")
    Path("payloads/manifest.json").unlink()
    run("build")
    assert contents("payloads") == built


def test_a_dropped_targets_file_stays_once_someone_has_made_it_their_own(here):
    write("catalog/c.yaml", spec({"a": {}}, "openai", "mcp"))
    run("build")
    write("payloads/mcp.json", {"mine": 1})
    write("catalog/c.yaml", spec({"a": {}}, "openai"))
    run("build")
    assert json.loads(Path("payloads/mcp.json").read_text()) == {"mine": 1}


def test_a_link_to_a_foreign_file_is_not_written_through(here):
    write("catalog/c.yaml", spec({"t": {}}, "openai"))
    run("build")
    notes, payload = write("notes.txt", "Mine."), here / "payloads/openai.json"
    payload.unlink()
    payload.symlink_to("../notes.txt")
    run("build", status=2)
    assert notes.read_text() == "Mine."


def test_a_payload_outside_the_folder_is_not_removed_though_its_hash_is_right(here):
    write("catalog/c.yaml", spec({"a": {}}, "openai", "claude"))
    run("build")
    moved = Path("payloads/claude.json").rename("claude.json")
    manifest = json.loads(Path("payloads/manifest.json").read_bytes())
    manifest["targets"]["claude"]["file"] = "../claude.json"
    write("payloads/manifest.json", manifest)
    write("catalog/c.yaml", spec({"a": {}}, "openai"))
    run("build")
    assert moved.exists()
