"""The whole output of every command. `make docs` rewrites it; read the difference before you commit."""

import json
import re
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.logs.support import claude, tool, write_log
from tests.rules.test_rejections import CASES, MORE_CASES, options_of
from tests.support import ROOT, obj, snapshot, write
from toolcat.cli import main
from toolcat.rules import RULES
from toolcat.tokens import tokenizers

CATALOGS = {
    "trading": "catalog",
    "timesheet": "examples/timesheet",
    "broken": "examples/broken",
    "every-rule": "tests/data/every-rule",
    "unreadable": "tests/data/unreadable",
}


@pytest.fixture(autouse=True)
def _as_on_any_machine(here, monkeypatch):
    """Claude's exact tokenizer needs Python 3.12."""
    monkeypatch.setattr(tokenizers, "has_ctok", lambda: False)
    tokenizers.exact_tokenizer.cache_clear()
    yield
    tokenizers.exact_tokenizer.cache_clear()


def transcript(*commands):
    blocks = []
    for command in commands:
        result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        blocks.append(f"$ toolcat {command}\n{result.output}[exit {result.exit_code}]\n")
    return "\n".join(blocks)


def digests(folder):
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return "".join(f"{sha256(path.read_bytes()).hexdigest()} {path.as_posix()}\n" for path in files)


def priced_copy(name, folder):
    """With prices of its own, since the listed ones change with the date."""
    shutil.copytree(ROOT / CATALOGS[name], folder)
    prices = "prices: {input: 2, cache_read: 0.2}"
    for path in Path(folder).glob("*.yaml"):
        text = path.read_text("utf-8")
        if "prices:" not in text:
            text = re.sub(r"(?m)^(    )(api: .*)$", rf"\1\2\n\1{prices}", text).replace("{api: ", f"{{{prices}, api: ")
        path.write_text(text, "utf-8")


@pytest.mark.parametrize("name", CATALOGS)
def test_check_and_build(name):
    priced_copy(name, "catalog")
    forms = (f"check --format {form}" for form in ("json", "github", "gitlab"))
    text = transcript("check --show info", *forms, "check --diff", "build", "build --check")
    snapshot(f"check-{name}.txt", text + digests("payloads"))


@pytest.mark.parametrize("name", ["trading", "timesheet", "every-rule"])
def test_questions(name):
    priced_copy(name, "catalog")
    commands = ["test", "search orders --top 3", "test --live --dry-run --target claude"]
    snapshot(f"test-{name}.txt", transcript(*commands, *(["test --format json"] if name == "every-rule" else [])))


def test_sarif():
    priced_copy("broken", "catalog")
    log = json.loads(CliRunner().invoke(main, ["check", "--format", "sarif"]).stdout)
    del log["runs"][0]["tool"]  # The rules' pages are in docs/rules.md.
    snapshot("sarif.json", json.dumps(log, indent=1, ensure_ascii=False))


@pytest.mark.parametrize("name", ["trading", "timesheet", "every-rule"])
def test_tokens_and_measure(name):
    priced_copy(name, "catalog")
    only = " --target claude" if name == "every-rule" else ""
    forms = (f"tokens --top 3 --format {form}{only}" for form in ("text", "markdown"))
    measure = "measure --dry-run --target claude"
    snapshot(
        f"tokens-{name}.txt", transcript(*forms, *(["tokens --format json", measure] if name == "timesheet" else []))
    )


@pytest.mark.parametrize(("old", "new"), [("timesheet", "broken"), ("broken", "timesheet"), ("unreadable", "broken")])
def test_diff(old, new):
    priced_copy(old, "old")
    priced_copy(new, "catalog")
    forms = (f"diff --base old --format {form}" for form in ("text", "markdown", "json", "gitlab"))
    snapshot(f"diff-{old}-{new}.txt", transcript(*forms, "check --since old"))


def test_import_and_init():
    priced_copy("timesheet", "timesheet")
    transcript("build timesheet")
    text = transcript("import payloads/claude.json --into imported", "init started", "check imported", "check started")
    files = sorted(path for folder in ("imported", "started") for path in Path(folder).glob("*.yaml"))
    snapshot("import.txt", text + "".join(f"\n# {path.as_posix()}\n{path.read_text('utf-8')}" for path in files))


def test_requests():
    commands = []
    for case in CASES:
        write(f"{case['id']}.json", case["request"])
        model = f"--model {case['model']} " if case["model"] else ""
        commands.append(f"check --api {case['api']} {model}--show info {case['id']}.json")
    for case in MORE_CASES:
        write(f"{case['id']}.json", case["request"])
        commands.append(f"check {' '.join(options_of(case))} {case['id']}.json")
    marked = {"name": "a", "input_schema": obj(), "cache_control": {"type": "ephemeral"}}
    write("early.json", [marked, {"name": "b", "input_schema": obj()}])
    commands.append("check --api anthropic early.json")
    write("loose.json", [{"type": "function", "name": "find", "parameters": obj(author={"type": "string"})}])
    text = transcript(*commands, "check --api openai-responses loose.json", "tokens --api openai-responses loose.json")
    snapshot("requests.txt", re.sub("was retired by its vendor on|retires on", "is retired on", text))


def test_logs():
    find, save = (tool(name) for name in ("find", "save"))
    lines = [claude([find, save]), claude([save, find], "Go on."), claude([tool("bad name")], system="Other.")]
    write_log("log.jsonl", *lines, lines[-1], {"event": "start"})
    forms = [f"check --format {form}" for form in ("text", "json", "github")] + [
        "tokens --top 1",
        "tokens --format markdown",
    ]
    text = transcript(*(f"{form} --api auto log.jsonl" for form in forms))
    snapshot("logs.txt", re.sub(r"(?<=\$)\d+\.\d+", "N", text))  # Listed prices change.


def test_explain_and_help():
    snapshot("explain.txt", transcript("explain", "explain unknown-key", "explain unkown-key", "--help"))


def test_the_snapshots_show_every_rule():
    shown = "".join(path.read_text("utf-8") for path in (ROOT / "tests/snapshots").glob("*.txt"))
    assert RULES.keys() - set(re.findall(r"(?:error|warning|info)\[([a-z-]+)\]", shown)) == {"provider-rejection"}
