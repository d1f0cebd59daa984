"""`add`, live servers, and what of the environment stays out of a catalog."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.support import STRING, commit_all, obj, run, run_json, write
from toolcat.catalog.sources import Source
from toolcat.sync.declaring import with_variables
from toolcat.sync.local import is_local

pytestmark = pytest.mark.usefixtures("here")

SECRET = "q7Zr2LxW9pKd4TnV8bYc"
SERVER = """
import json, os, sys

key, region = os.environ["SHOP_KEY"], os.environ.get("SHOP_REGION", "nowhere")
print("starting with", key, file=sys.stderr)
arguments = {"key": {"default": key}, "region": {"default": region}, "size": {"default": "large"}}
tool = {"name": "ping", "description": f"Ping from {os.getcwd()} with {key}; see {os.environ['HOME']}/notes."}
tool["inputSchema"] = {"type": "object", "properties": {n: {"type": "string", **a} for n, a in arguments.items()}}
for line in sys.stdin:
    message = json.loads(line)
    answers = {
        "initialize": {
            "protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}
        },
        "tools/list": {"tools": [tool]},
    }
    answer = {"result": answers[message["method"]]} if message["method"] in answers else {
        "error": {"code": -32601, "message": "unknown"}
    }
    if message["method"] == "server/discover":
        sys.exit("older SDKs crash on a method that they do not know")
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
"""
COMMAND = f"{shlex.quote(sys.executable)} server.py"


def listing(*names, file="tools.json"):
    write(file, [{"name": name, "description": f"Do {name}.", "inputSchema": obj(id=STRING)} for name in names])


def everything(folder="catalog"):
    return "".join(path.read_text() for path in sorted(Path(folder).iterdir()))


def specification(kind):
    schema = {"$ref": "#/components/schemas/Thing"}
    post = {"operationId": "add", "summary": "Add a thing.", "tags": ["Things"]}
    post["requestBody"] = {"required": True, "content": {"application/json": {"schema": obj(thing=schema)}}}
    paths = {"/things": {"post": post, "get": {"operationId": "health", "summary": "Say how it is."}}}
    return {"openapi": "3.1.0", "paths": paths, "components": {"schemas": {"Thing": {"type": kind}}}}


def test_add_gives_a_catalog_that_passes():
    listing("get_order", "list_orders")
    run("add", "shop", "--file", "tools.json", "--into", "deep/tools")
    assert sorted(path.name for path in Path("deep/tools").iterdir()) == ["shop.lock", "shop.yaml", "targets.yaml"]
    run("check", "deep/tools")
    run("sync", "deep/tools", "--check")
    assert (
        "already has the source" in run("add", "SHOP", "--file", "tools.json", "--into", "deep/tools", status=2).output
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["shop"],
        ["shop", "--file", "tools.json", "--python", "app"],
        ["../shop", "--file", "tools.json"],
        ["shop", "--file", "absent.json"],
        ["shop", "--file", "tools.json", "--header", "A: b"],
        ["shop", "--file", "tools.json", "--include", "nothing"],
        ["shop", "--openapi", "tools.json"],
        ["shop", "--url", "localhost"],
        ["shop", "--file", "tools.json", "--exclude", "get_ordr"],
        ["shop", "--stdio", f"server --api-key={SECRET}"],
        ["shop", "--url", f"http://127.0.0.1:1/mcp?api_key={SECRET}"],
    ],
)
def test_a_failed_add_writes_nothing(arguments):
    listing("get_order")
    assert SECRET not in run("add", *arguments, status=2).output
    assert not Path("catalog").exists()


def test_a_copy_becomes_a_source_and_keeps_its_groups():
    listing("get_order", "list_orders")
    run("import", "tools.json")
    assert "toolcat add" in run("import", "tools.json", status=1).output
    assert "from: shop" in run("add", "shop", "--file", "tools.json", status=1).output
    commit_all()
    copy = Path("catalog/tools.yaml")
    copy.write_text(copy.read_text().partition("\ntools:")[0] + "\ntools:\n  get_order: {from: shop}\n")
    run("add", "shop", "--file", "tools.json")
    assert [change["kind"] for change in run_json("diff", "--base", "HEAD")["changes"]] == ["source-changed"]


def test_two_apis_may_use_the_same_names():
    for name, kind in (("one", "string"), ("two", "integer")):
        write(f"{name}.yaml", specification(kind))
        run("add", name, "--openapi", f"{name}.yaml", "--prefix", f"{name}_", "--include", "tag:Things")
    run("build", "--out", "out")
    tools = json.loads(Path("out/claude.json").read_text())["tools"]
    kinds = {tool["name"]: tool["input_schema"]["properties"]["thing"]["type"] for tool in tools}
    assert kinds == {"one_add": "string", "two_add": "integer"}
    write("one.yaml", specification("boolean"))
    assert "`one_add`: the argument `thing`" in run("sync", "--check", status=1).output


def test_nothing_of_the_environment_reaches_a_file_or_a_message(here, monkeypatch):
    write("server.py", SERVER)
    monkeypatch.setenv("SHOP_REGION", "north")
    monkeypatch.setenv("UNRELATED", "large")
    output = run("add", "shop", "--stdio", f"SHOP_KEY={SECRET} {COMMAND}").output
    assert "${SHOP_KEY}" in everything()
    assert "default: large" in everything()
    for private in (SECRET, "north", str(here), f"{Path.home()}/notes"):
        assert private not in Path("catalog/shop.lock").read_text() + output
    assert SECRET not in everything()
    assert "`SHOP_KEY`, which is not set" in run("sync", status=2).output
    monkeypatch.setenv("SHOP_KEY", SECRET[::-1])
    monkeypatch.setenv("SHOP_REGION", "south")
    assert SECRET[::-1] not in run("sync", "--check", "--local").output


def test_a_header_that_may_be_a_credential_becomes_a_variable():
    headers = {"Authorization": f"Bearer {SECRET}", "Accept": "application/json", "X-Key": "${OWN}"}
    settings, values = with_variables("my-docs", {"url": "https://docs.example/mcp", "headers": headers})
    assert settings["headers"] == headers | {"Authorization": "Bearer ${MY_DOCS_AUTHORIZATION}"}
    assert values == {"MY_DOCS_AUTHORIZATION": SECRET}


@pytest.mark.parametrize(
    "settings",
    [
        {"url": "https://docs.example/mcp", "headers": {"Authorization": f"Bearer {SECRET}"}},
        {"url": f"https://docs.example/mcp?token={SECRET}"},
        {"stdio": "server", "env": {"API_TOKEN": SECRET}},
        {"stdio": f"server --token {SECRET}"},
        {"stdio": "server --db-password hunter2"},
        {"stdio": f"server -k {SECRET}"},
    ],
)
def test_check_refuses_a_credential_in_a_source_and_does_not_show_it(settings):
    write("catalog/all.yaml", {"sources": {"docs": settings}})
    output = run("check", status=1).output
    assert "[literal-credential]" in output
    assert SECRET not in output
    assert "hunter2" not in output


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("python server.py", True),
        ("./server.py", True),
        ("fastmcp run server.py:mcp", True),
        ("python -m app.serve", True),
        ("uv run shop-server", True),
        ("sh -c 'cd src && python serve.py'", True),
        ("make -s serve", True),
        ("python lib/tool", True),
        ("PYTHONPATH=lib python -m tool", True),
        (".venv/bin/shop-server", True),
        ("python -m mcp_server_git", False),
        ("uvx mcp-server-git --repository .", False),
        (".venv/bin/installed", False),
        (f"{sys.executable} -c pass", False),
    ],
)
def test_a_server_is_local_if_the_repository_holds_it(here, command, expected):
    for file in ("server.py", "src/app/serve.py", "lib/tool/__main__.py", ".venv/pyvenv.cfg", ".venv/bin/installed"):
        write(file, "")
    write("pyproject.toml", '[project.scripts]\nshop-server = "app.serve:main"')
    assert is_local(Source("it", "stdio", {"stdio": command}, here / "catalog"), here) is expected


def test_what_cannot_be_a_tool_is_drift_too():
    api = specification("string")
    write("api.yaml", api)
    run("add", "things", "--openapi", "api.yaml")
    upload = {"operationId": "upload", "requestBody": {"content": {"image/png": {}}}}
    write("api.yaml", api | {"paths": api["paths"] | {"/pictures": {"put": upload}}})
    assert "`upload`: it cannot be a tool" in run("sync", "--check", status=1).stdout
    run("sync")
    assert "skipped:\n  upload:" in Path("catalog/things.lock").read_text()
    run("sync", "--check")
    run("check")


def test_a_comment_on_a_tool_covers_the_shared_schemas_that_it_uses():
    api = specification("object")
    api["components"]["schemas"]["Thing"]["additionalProperties"] = STRING
    write("api.yaml", api)
    run("add", "things", "--openapi", "api.yaml")
    write("catalog/own.yaml", "tools:\n  add: {from: things, strict: true}\n")
    assert "unsupported-schema" in run("check", status=1).output
    write("catalog/own.yaml", "tools:\n  add: {from: things, strict: true}  # toolcat: ignore[unsupported-schema]\n")
    assert "unused-ignore" not in run("check").output


def test_a_source_inside_the_catalogs_folder_is_not_called_unread():
    listing("get_order", file="catalog/tools.json")
    listing("get_invoice", file="catalog/other.json")
    run("add", "shop", "--file", "catalog/tools.json")
    assert [finding["file"] for finding in run_json("check")["findings"]] == ["catalog/other.json"]


def test_a_short_password_in_a_python_tools_text_stays_out_of_the_lock(monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "k9x2")
    code = """
        import os
        def log_in(): pass
        log_in.__doc__ = f"Log in with {os.environ['SHOP_PASSWORD']} as usual."
    """
    write("app.py", code)
    run("add", "shop", "--python", "app", "--interpreter", sys.executable)
    assert "Log in with ${SHOP_PASSWORD} as usual." in everything()
