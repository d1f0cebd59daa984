import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

from benchmarks.corpus import TARGETS as TARGETS
from benchmarks.requests import findings_for
from toolcat.catalog.load import load_catalog
from toolcat.cli import main
from toolcat.engine.check import check_catalog
from toolcat.importer.yaml_writer import to_yaml
from toolcat.source.trees import Tree, read_file

ROOT = Path(__file__).parents[1]
NODE_PROJECT = ROOT / "tests/node"
KEY = "test-key-that-must-not-be-shown"
STRING, INTEGER = {"type": "string"}, {"type": "integer"}


def obj(*required, **properties):
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def spec(tools, *targets, **sections):
    """A catalog with every tool in one group. A target is a name in TARGETS, or that and its further settings."""
    pairs = [(target, {}) if isinstance(target, str) else target for target in targets]
    data = {"targets": {name: TARGETS.get(name, {}) | extra for name, extra in pairs}}
    data["rules"] = {"missing-description": "ignore"}  # Most tests have no use for one.
    return data | {"groups": {"things": {"description": "Things.", "tools": list(tools)}}, "tools": tools} | sections


def many(count, words=12, prefix="thing"):
    more = " Look up the stored record by its key." * (words // 8 - 1)
    return {
        f"{prefix}_{index:03}": {
            "description": f"Look up the {prefix} {index:03} by its key.{more}",
            "parameters": obj("key", key=STRING),
        }
        for index in range(count)
    }


def with_hints_written_out(tool):
    """An MCP tool as `build` gives it back after `import`."""
    hints = tool.get("annotations", {})
    implied = {"readOnlyHint": False, "destructiveHint": not hints.get("readOnlyHint"), "openWorldHint": True}
    if hints.keys().isdisjoint(implied):
        return tool
    if hints.get("readOnlyHint") is False:  # Whether it destroys is for its author to say.
        del implied["destructiveHint"]
    return tool | {"annotations": implied | hints}


def load(source):
    """From a catalog as data or as YAML, or from a list of those, a file each."""
    parts = source if isinstance(source, list) else [source]
    files = {f"catalog/{i}.yaml": dedent(p) if isinstance(p, str) else to_yaml(p) for i, p in enumerate(parts)}
    return load_catalog(Tree("catalog", tuple(files), lambda n: files[n].encode() if n in files else read_file(n)))


def checked(source):
    return check_catalog(load(source))


def found(source, *, info=False):
    findings = [finding for finding in checked(source).findings if finding.rule != "missing-description"]
    return [finding for finding in findings if info or finding.severity != "info"]


def levels(findings):
    return [(finding.rule, finding.severity) for finding in findings]


def places(findings):
    return [(finding.rule, finding.line, finding.column) for finding in findings]


def request_levels(request, api, model=None, platform=None):
    """Less what every terse test request would get."""
    findings = findings_for(request, api, model, platform)
    incidental = ("retired-model", "missing-description", "unsearchable-tool")
    return levels(f for f in findings if f.severity != "info" and f.rule not in incidental)


def payload(source):
    """The body of the only target, which must have no errors."""
    result = checked(source)
    assert [finding.message for finding in result.findings if finding.severity == "error"] == []
    (compiled,) = result.compiled
    return compiled.payload.body


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1) if path.suffix == ".json" else to_yaml(content)
    path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return path


def run(*arguments, status=0):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert status in (None, result.exit_code), result.output
    return result


def run_json(*arguments, status=0):
    return json.loads(run(*arguments, "--format", "json", status=status).stdout)


def process(*arguments, env=None, **options):
    """The real program, in a process of its own."""
    command = [sys.executable, "-m", "toolcat", *map(str, arguments)]
    return subprocess.run(command, env=environment(**env or {}), capture_output=True, check=False, **options)


def environment(**extra):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    identity = {f"GIT_{who}_{what}": "t@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return own | identity | {"PATH": path} | extra


def git(*arguments, **options):
    result = subprocess.run(["git", *map(str, arguments)], env=environment(), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


def commit_all():
    git("init", "-q", "-b", "main")
    git("add", "-A")
    git("commit", "-q", "--allow-empty", "-m", "change")


def needs(thing, reason):
    """Skips where an outside program or file is missing, except in CI, which installs them all."""
    if not thing:
        (pytest.fail if os.environ.get("TOOLCAT_REQUIRE_ALL") else pytest.skip)(reason)
    return thing


def node():
    """Node 22 or later. A script in `NODE_PROJECT` can import the packages that `make node` installs there."""
    needs((NODE_PROJECT / "node_modules").exists(), "the npm packages are not installed; run `make node`")
    program = shutil.which("node", path=f"{ROOT / '.tools/node/bin'}{os.pathsep}{os.environ['PATH']}")
    check = "process.exit(+(parseInt(process.versions.node) < 22))"
    needs(program and subprocess.run([program, "-e", check]).returncode == 0, "Node 22 is not installed")
    return program


@contextmanager
def loopback(answer):
    """A server that replies with `answer(path, body)`: a status, and JSON or the text of an event stream.

    Yields its URL and what it received.
    """
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            received.append(body)
            status, reply = answer(self.path, body)
            is_stream = isinstance(reply, str)
            content = (reply if is_stream else json.dumps(reply)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", received
    finally:
        server.shutdown()
        server.server_close()


def snapshot(name, text):
    """`make docs` rewrites the stored text."""
    path = ROOT / "tests/snapshots" / name
    if os.environ.get("TOOLCAT_UPDATE_DOCS"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    assert text == path.read_bytes().decode(), "if the change is intended, run `make docs`"


def refusal(message, status=400):
    return status, {"type": "error", "error": {"type": "invalid_request_error", "code": status, "message": message}}
