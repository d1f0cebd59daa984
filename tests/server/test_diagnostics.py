import os
import random
import shutil
import signal
import subprocess
import sys

import pytest
from lsprotocol import types as lsp

from benchmarks.editor import time_editor
from tests.server.support import GROUPS, TARGETS, TOOLS, WHOLE, User, capable, checked
from tests.support import ROOT, process, write

ODD = TOOLS.replace("{type: string,", "{title: '😀é한\u2028', typ: string,")


@pytest.fixture
def catalog(project):
    for name, text in {"targets": TARGETS, "groups": GROUPS, "tools": TOOLS}.items():
        write(project / f"catalog/{name}.yaml", text)
    return project / "catalog"


def test_it_shows_what_check_finds(user, project):
    root = shutil.copytree(ROOT / "tests/data/every-rule", project / "catalog")
    user.open(root / "tools.yaml")
    shown = [each for each in user.shown() if each[2] != "unknown-model"]
    assert len(shown) > 50
    assert shown == [each for each in checked(root) if each[2] != "unknown-model"]


def test_an_unsaved_edit_brings_and_clears_findings_in_other_files(user, catalog):
    tools, groups = catalog / "tools.yaml", catalog / "groups.yaml"
    user.open(tools)
    assert user.shown() == []
    user.change(tools, TOOLS.replace("get_order", "get_orders"))
    user.settle()
    (finding,) = user.diagnostics[groups]
    assert (finding.severity, finding.source) == (lsp.DiagnosticSeverity.Error, "toolcat")
    assert user.covered(groups, finding.range) == "get_order"
    assert "help: did you mean `get_orders`?" in finding.message
    user.change(tools, TOOLS)
    assert user.shown() == []


def test_closing_a_buffer_drops_its_edits(user, catalog):
    user.open(catalog / "groups.yaml")
    user.open(catalog / "tools.yaml", ODD)
    assert user.shown()
    user.close(catalog / "tools.yaml")
    assert user.shown() == []


def test_a_new_file_counts_before_it_is_saved(user, catalog):
    new = catalog / "z z/é.yaml"
    user.open(new, TOOLS)
    (related,) = user.only(new, "duplicate-definition").related_information
    assert (related.location.uri, related.message) == ((catalog / "tools.yaml").as_uri(), "first here")
    assert user.covered(catalog / "tools.yaml", related.location.range) == "get_order"
    shown = user.shown()
    write(new, TOOLS)
    assert shown == checked(catalog)


def test_a_catalog_may_be_wholly_unsaved(user, project):
    path = project / "catalog/tools.yaml"
    user.open(path, "")
    assert user.shown() == []
    user.change(path, TARGETS + GROUPS + ODD)
    shown = user.shown()
    assert shown == checked(write(path, user.texts[path]).parent) != []


def test_it_survives_a_file_being_typed(user, catalog):
    path, text = catalog / "tools.yaml", ODD + '    title: "a\\tb" # toolcat: ignore[x]\n    returns: &a {$ref: *a}\n'
    user.open(path)
    for end in sorted(random.Random(1).sample(range(len(text)), 40)):
        user.change(path, text[:end])
        write(path, text[:end])
        assert user.shown() == checked(catalog)
        cursor = lsp.Position(text[:end].count("\n"), 8)
        user.request(lsp.TEXT_DOCUMENT_HOVER, lsp.HoverParams(lsp.TextDocumentIdentifier(path.as_uri()), cursor))
        user.actions(path, lsp.Range(lsp.Position(0, 0), cursor))
    for junk in ("tools: \ud83d", "tools: \0", "[" * 5000, "services: {}"):
        user.change(path, junk)
        assert user.rules(path)
        assert user.hover(path, "|") is None


def test_files_that_change_on_disk_are_noticed_unasked(user, catalog):
    groups = catalog / "groups.yaml"
    user.open(catalog / "tools.yaml")
    user.settle()
    write(groups, GROUPS.replace("[get_order]", "[get_order, gone]"))
    user.wait_until(lambda: user.diagnostics.get(groups))


def test_renamed_and_deleted_files(user, catalog):
    user.open(catalog / "targets.yaml")
    user.open(write(catalog / "tools.yaml", ODD))
    assert user.rules(catalog / "tools.yaml")
    (catalog / "tools.yaml").rename(catalog / "moved.yaml")  # Its buffer stays open.
    assert user.shown() == checked(catalog) != []
    (catalog / "moved.yaml").unlink()
    assert user.shown() == checked(catalog) != []
    user.change(catalog / "tools.yaml", TOOLS)
    assert user.shown() == []
    user.close(catalog / "tools.yaml")
    shutil.rmtree(catalog)
    assert user.shown() == []


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("nowhere"), os.mkfifo])
def test_a_catalog_that_cannot_be_read_does_not_look_clean(user, catalog, make):
    make(catalog / "bad.yaml")
    user.open(catalog / "tools.yaml")
    assert "the catalog is not checked: cannot read" in user.only(catalog / "tools.yaml", None).message
    (catalog / "bad.yaml").unlink()
    assert user.shown() == []


def test_a_file_that_is_deleted_and_comes_back_is_checked_again(user, project):
    path = write(project / "all.yaml", TARGETS + GROUPS + ODD)
    user.open(path)
    shown = user.shown()
    path.unlink()
    assert user.shown() == []
    write(path, user.texts[path])
    assert user.shown() == shown != []


def test_a_prompt_outside_the_catalog_is_followed(user, catalog):
    user.open(catalog / "targets.yaml", TARGETS.replace("}", ", system_prompt: ../prompt.md}"))
    assert user.rules(catalog / "targets.yaml") == ["invalid-value"]
    user.open(catalog.parent / "prompt.md", "Be brief.")
    assert user.shown() == []


def test_a_buffer_counts_under_any_of_its_names(user, catalog):
    real = (catalog / "tools.yaml").rename(catalog.parent / "shared.yaml")
    (catalog / "tools.yaml").symlink_to(real)
    user.open(catalog / "groups.yaml")
    user.open(real, ODD)
    assert {file for file, _, _ in user.shown()} == {str(real)}
    user.change(real, TOOLS)
    assert user.shown() == []


def test_an_edit_leaves_other_catalogs_alone(user, project):
    first, second = (write(project / name / "catalog/all.yaml", TARGETS + GROUPS + ODD) for name in "ab")
    user.open(first)
    user.open(second)
    assert user.shown() == checked(first.parent) + checked(second.parent)
    user.published.clear()
    user.change(first, WHOLE)
    assert user.shown() == checked(second.parent) != []
    assert user.published == [(first, 2)]


def test_a_burst_of_changes_is_not_checked_one_by_one(user, catalog):
    path = catalog / "tools.yaml"
    user.open(path)
    user.settle()
    user.process.send_signal(signal.SIGSTOP)  # As if it were busy.
    for number in range(60):
        user.change(path, f"{TOOLS}# {number}\n")
    user.process.send_signal(signal.SIGCONT)
    user.wait_for_findings(path)
    assert len(user.published) < 30


def check_positions(user, catalog):
    path = catalog / "tools.yaml"
    one_line = "tools: {get_order: {title: '😀é한\u2028', efect: read}}\n"
    for text in (one_line, "# 😀\u2028\x85\n\n" + one_line, "# a\r# b\n" + one_line):
        for newline in ("\n", "\r\n", "\r"):
            content = "\ufeff" + text.replace("\n", newline)
            write(path, content.encode())
            user.open(catalog / "groups.yaml")
            assert user.covered(path, user.only(path, "unknown-key").range) == "efect: read"
            for sent in (content, content[1:]):  # Editors differ on whether a buffer has the BOM.
                user.open(path, sent)
                assert user.covered(path, user.only(path, "unknown-key").range) == "efect: read"
                user.close(path)


def test_positions_in_utf_16(user, catalog):
    check_positions(user, catalog)


def test_positions_in_another_encoding_and_options(project, catalog):
    write(project / "odd/all.yaml", WHOLE.replace("effect: read", "allowed_callers: [direct]"))
    stray = write(project / "odd/compose.yaml", "services: {}\n")
    with User(project, capable("utf-8"), {"catalogs": ["odd", "gone"], "show": "info"}) as user:
        assert (user.encoding, user.capabilities.completion_provider) == ("utf-8", None)
        assert user.rules(stray) == ["unknown-key"]
        assert user.messages == ["toolcat: the option `catalogs` names `gone`, which does not exist"]
        check_positions(user, catalog)


def test_the_benchmark_runs(catalog):
    assert all(figure > 0 for figure in time_editor(catalog, 10))


def test_messages_leave_nothing_behind_and_garbage_is_collected():
    code = """if True:
        import gc, io, json
        from concurrent.futures import Future
        from toolcat.server.features import Server

        opened = {"textDocument": {"uri": "untitled:1", "languageId": "yaml", "version": 1, "text": ""}}
        messages = [{"id": 1, "method": "initialize", "params": {"capabilities": {}}}]
        messages += [{"method": "textDocument/didOpen", "params": opened}] * 50
        bodies = [json.dumps({"jsonrpc": "2.0"} | message).encode() for message in messages]
        stream = b"".join(b"Content-Length: %d\\r\\n\\r\\n%s" % (len(body), body) for body in bodies)
        gc.disable()
        server = Server()
        server.protocol.serve(io.BytesIO(stream), io.BytesIO(), server.publish, server.publish)
        gc.collect()
        futures = sum(isinstance(each, Future) for each in gc.get_objects())
        print(gc.isenabled(), len(server.workspace.text_documents), futures)
    """
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout == "True 1 0\n"


def test_it_ends_with_its_input():
    result = process("server", "--stdio", input=b"", cwd=ROOT)
    assert (result.returncode, result.stdout, result.stderr) == (1, b"", b"")


def test_only_the_server_needs_pygls():
    code = "import sys; sys.modules['pygls'] = sys.modules['lsprotocol'] = None; import toolcat.__main__ as m; m.run()"
    server, help = (
        subprocess.run([sys.executable, "-c", code, word], cwd=ROOT, capture_output=True, text=True)
        for word in ("server", "--help")
    )
    assert (server.returncode, server.stdout) == (2, "")
    assert server.stderr == "error: the server needs pygls 3 or later; run `pip install 'toolcat[lsp]'`\n"
    assert help.returncode == 0
