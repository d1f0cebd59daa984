"""A check that uses an earlier one's work gives what a first check gives."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from random import Random

import pytest

from tests.engine.editing import Editor
from tests.support import ROOT, STRING, environment, git, obj, process, run, write
from toolcat.compiler.compile import compile_targets
from toolcat.engine import reuse, since, stored
from toolcat.engine.check import check_catalog, open_catalog
from toolcat.engine.since import findings_since
from toolcat.source import stored_yaml
from toolcat.source.trees import disk_tree
from toolcat.util import cache

SEEDS = int(os.environ.get("TOOLCAT_EXAMPLES", "100")) // 5
EDITS = 20


@pytest.fixture(autouse=True)
def folder(here, monkeypatch):
    monkeypatch.setenv("TOOLCAT_CACHE_DIR", str(here / "cache"))
    return here / "cache"


def warm():
    return stored.check_with_cache(disk_tree(Path("catalog")), ())


def cold():
    return check_catalog(open_catalog(Path("catalog")))


def printed(*options):
    return [
        run("check", "--show", "info", "--format", form, *options, status=None).output for form in ("text", "sarif")
    ]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_any_edit_the_warm_output_is_the_cold_one(seed):
    editor = Editor(Random(seed))
    warm()
    for _ in range(EDITS):
        before = editor.state()
        editor.edit()
        outcome, expected = warm(), cold()
        assert (outcome.findings, outcome.subject) == (expected.findings, expected.subject)
        if outcome.snapshot is None:
            editor.restore(before)
    assert printed() == printed("--no-cache")


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_the_new_findings_of_an_edit_are_those_of_two_whole_checks(seed):
    editor = Editor(Random(seed))
    for _ in range(EDITS // 2):
        before = editor.state()
        shutil.rmtree("old", ignore_errors=True)
        base = open_catalog(shutil.copytree(Path("catalog"), Path("old/base")))
        editor.edit()
        head, compiled = stored.load_and_check(disk_tree(Path("catalog"))), compile_targets(base)
        expected = findings_since(cold().findings, base, compiled)
        assert findings_since(head.findings, base, compiled, head.snapshot) == expected
        if head.snapshot is None:
            editor.restore(before)


def test_a_base_in_another_folder_is_checked_as_an_edit(monkeypatch):
    shop()
    base = open_catalog(shutil.copytree(Path("catalog"), Path("base")))
    shop(description="Ping.\u202e")
    head = stored.load_and_check(disk_tree(Path("catalog")))
    monkeypatch.setattr(since, "lint_catalog", None)
    assert [finding.rule for finding in findings_since(head.findings, base, [], head.snapshot)] == ["hidden-text"]
    assert "invalid-default" in [finding.rule for finding in head.findings]


def test_most_small_edits_load_only_their_groups():
    editor = Editor(Random(0))
    editor.files["shared"]["targets"] = {"a": {"api": "gemini", "model": "gemini-3.8-flash"}}
    editor.save()
    warm()
    tool = editor.files["user"]["tools"]["get_user"] = {"description": "Get one.", "parameters": obj(id=STRING)}
    editor.save()
    warm()
    for change in ({"description": "Get a user."}, {"parameters": obj(name=STRING | {"default": 1})}):
        tool.update(change)
        editor.save()
        outcome = warm()
        assert (outcome.catalog, outcome.findings) == (None, cold().findings)
    assert "invalid-default" in [finding.rule for finding in outcome.findings]


def shop(**tool):
    tools = {"ping": {"description": "Ping.", "parameters": obj(key=STRING | {"default": 1})} | tool}
    write("catalog/tools.yaml", {"groups": {"pings": {"description": "Pings.", "tools": ["ping"]}}, "tools": tools})


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-9], lambda old: old.replace(b"ping", b"pong")])
def test_a_damaged_entry_is_not_used(damage, folder):
    shop()
    expected = printed()
    for path in folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert warm().catalog is not None
    assert printed() == expected


def test_a_folder_that_cannot_be_written_costs_only_time(folder):
    shop()
    folder.write_text("A file stands where the folder would.")
    assert printed() == printed() == printed("--no-cache")


def test_runs_at_the_same_time_agree(folder):
    shop()
    with ThreadPoolExecutor(4) as pool:
        outputs = set(pool.map(lambda _: process("check").stdout, range(4)))
    assert outputs == {process("check", "--no-cache").stdout}
    assert len(list(folder.iterdir())) == 1


def test_no_cache_neither_reads_nor_writes(folder, monkeypatch):
    shop()
    write("catalog/targets.yaml", {"targets": {"a": {"api": "openai-chat", "budget": 1}}})
    run("check", "--no-cache", status=1)
    assert not folder.exists()
    run("check", status=1)
    monkeypatch.setattr(cache, "_folder", None)
    run("check", "--no-cache", status=1)


def test_no_cache_holds_in_the_hook(folder):
    shop()
    git("init")
    git("add", ".")
    assert "1 tool" in run("hook", "check", "--no-cache", "catalog", "catalog/tools.yaml", status=None).output
    assert not folder.exists()


TOKEN = "ghp_" + "a1B2c3D4e5" * 4


@pytest.mark.parametrize(
    "files",
    [
        {"description": f"Send {TOKEN} with it.\u202e"},
        {"parameters": obj(key={"type": "integer", "default": TOKEN})},
        {"targets": {"a": {"api": "openai-responses", "builtin_tools": [{"type": "mcp", "authorization": TOKEN}]}}},
    ],
)
def test_no_credential_is_stored(files, folder):
    shop(**files) if "targets" not in files else (shop(), write("catalog/targets.yaml", files))
    assert printed() == printed()
    run("tokens", status=None)
    assert [path for path in folder.glob("*") if TOKEN.encode() in path.read_bytes()] == []


@pytest.mark.parametrize(
    ("old", "new", "secret"),
    [
        ("pings:", f"{TOKEN}:", TOKEN),
        ("claude:", f"{TOKEN}:", TOKEN),
        ("# Here.", f"# toolcat: ignore[{TOKEN}]", TOKEN),
        ("# Here.", f"# toolcat: ignore[hidden-text] {TOKEN}", TOKEN),
        ("default: 1", "default: letmein", "letmein"),
    ],
)
def test_no_credential_is_stored_from_a_name_a_comment_or_a_password(old, new, secret, folder):
    text = """
targets: {claude: {api: anthropic, model: claude-sonnet-5}}
groups: {pings: {description: Pings., tools: [ping]}}
tools:
  ping: {description: Ping., parameters: {properties: {password: {type: integer, default: 1}}}}  # Here.
"""
    write("catalog/tools.yaml", text.replace(old, new))
    assert printed() == printed("--no-cache")
    assert [path for path in folder.glob("*") if secret.encode() in path.read_bytes()] == []


ODD_VALUES = f"""\ufefftools:\r
  ping: &tool
    description: "Caf\\u00e9 \\ud83d\\ude00\\0"
    examples: [{{a: 1.0, b: -0.0, c: {10**40}, d: 1e300, e: null, 200: true, f: "1", g: a b, h}}]
  pong: {{<<: *tool, title: hunter2}}
"""


def test_a_stored_file_is_the_parsed_one_and_cannot_be_read_without_it(folder, monkeypatch):
    path = write("catalog/tools.yaml", ODD_VALUES.encode())
    (parsed,) = stored.load_with_cache(disk_tree(path)).documents
    monkeypatch.setattr(stored_yaml, "read_yaml", None)
    (restored,) = stored.load_with_cache(disk_tree(path)).documents
    assert (repr(restored.data), restored.text, restored.has_odd_keys) == (repr(parsed.data), parsed.text, True)
    assert restored.position(("tools", "pong", "title")).offset == parsed.text.index("title")
    assert [b"hunter2" in entry.read_bytes() for entry in folder.iterdir()] == [False]


@pytest.mark.parametrize("seed", range(SEEDS // 4))
def test_after_any_edit_the_stored_files_give_the_cold_findings(seed):
    editor = Editor(Random(seed))
    for _ in range(EDITS // 2):
        editor.edit()
        assert check_catalog(stored.load_with_cache(disk_tree(Path("catalog")))).findings == cold().findings


def test_the_folder_is_bounded_and_its_other_files_are_left_alone(folder):
    write(folder / "mine.txt", "")
    for index in range(100):
        cache.write_entry(f"e{index}", b"x")
    assert (len(list(folder.iterdir())), (folder / "mine.txt").exists()) == (65, True)


def test_the_next_day_starts_afresh(monkeypatch):
    shop()
    warm()
    assert warm().catalog is None
    monkeypatch.setattr(stored, "date", type("Later", (), {"today": lambda: date(2031, 1, 1)}))
    assert warm().catalog is not None


def test_a_change_to_the_installed_code_starts_afresh(here):
    shop()
    for name in ("toolcat", "schemas"):
        shutil.copytree(ROOT / name, here / "site" / name)

    def output():
        command = [sys.executable, "-P", "-m", "toolcat", "check"]
        return subprocess.run(command, env=environment(PYTHONPATH=str(here / "site")), capture_output=True).stdout

    assert b"does not fit" in output()
    rules = here / "site/toolcat/rules/schemas.py"
    rules.write_text(rules.read_text().replace("does not fit", "will not fit"))
    assert b"will not fit" in output()


def test_an_edit_that_is_undone_while_it_is_checked_is_not_stored_as_the_old_text(monkeypatch):
    shop()
    run_checks = reuse.run_checks
    monkeypatch.setattr(
        reuse, "run_checks", lambda *given, **options: (shop(parameters=obj()), run_checks(*given, **options))[1]
    )
    assert warm().findings
    assert warm().findings == cold().findings == []
