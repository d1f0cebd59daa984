import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types as lsp

from tests.server.support import CODECS, GROUPS, TARGETS, TOOLS, WHOLE, User, edited
from tests.support import ROOT, run, write
from toolcat.catalog.load import load_catalog
from toolcat.engine.check import check_catalog
from toolcat.rules import RULES
from toolcat.server.ignoring import ignoring
from toolcat.server.text import Text
from toolcat.source.trees import Tree, disk_tree

FIXABLE = WHOLE.replace("{type: string,", "{title: 😀, type: str,").replace("[get_order]", "[get_order, get_order]")
FIXABLE += "        limit: {type: integer, description: At most., maximun: 5}\n"
TYPO = "misspelt-keyword"
EVERYWHERE = lsp.Range(lsp.Position(0, 0), lsp.Position(999, 0))


def test_a_quick_fix_changes_one_word(user, project):
    path = write(project / "catalog.yaml", FIXABLE)
    user.open(path)
    action = user.action(path, "invalid-schema", "Fix: ")
    (edit,) = action.edit.document_changes[0].edits
    assert (user.covered(path, edit.range), edit.new_text, action.is_preferred) == ("str", "string", True)
    user.apply(action)
    assert user.texts[path] == FIXABLE.replace("type: str,", "type: string,")
    assert "invalid-schema" not in user.rules(path)


@pytest.mark.parametrize("text", [FIXABLE, "\ufeff" + FIXABLE.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_fixing_all_does_what_the_command_does(user, project, text):
    path = write(project / "catalog.yaml", text.encode())
    user.open(path, text)
    (action,) = user.actions(path, EVERYWHERE, ["source.fixAll"])
    user.apply(action)
    run("check", path, "--fix")
    assert user.texts[path] == path.read_bytes().decode() != text
    assert user.actions(path, EVERYWHERE, ["source.fixAll"]) == []


def test_a_client_without_capabilities_and_with_bad_options(project):
    path = write(project / "catalog.yaml", FIXABLE)
    with User(project, options={"catalogs": "catalog"}) as user:
        user.open(path)
        (action,) = user.actions(path, EVERYWHERE, ["source"])
        assert action.edit.changes
        user.apply(action)
        assert user.shown() == []
        assert user.hover(path, "[get_|order").startswith("`get_order`")
        (message,) = user.messages
        assert "the initialization options are not used" in message


@given(st.lists(st.text("ab \n\r😀é", max_size=12), min_size=2, max_size=2), st.sampled_from(list(CODECS)))
def test_edits_give_the_new_text(texts, encoding):
    old, new = texts
    assert edited(old, Text(old, encoding).edits_to(new), encoding) == new


@pytest.mark.parametrize(
    "tools",
    [
        TOOLS + "        n: {type: integer, description: N., maximun: 5}\n",
        "tools: {get_order: {description: Read it., parameters: {properties: {n: {maximun: 5}}}}}",
        "tools: {get_order: {description: 'Do\n  it.', parameters: {properties: {n: {maximun: 5, title: 'a\n  b'}}}}}",
        "tools:\n  get_order:\n    parameters:\n      description: |\n        a\n      maxPropertes: 1\n",
    ],
    ids=["block", "flow", "within texts", "after a block"],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_ignore_comment_silences_its_finding(user, project, tools, newline):
    path = project / "catalog.yaml"
    user.open(path, (TARGETS + GROUPS + tools).replace("\n", newline))
    before = user.rules(path)
    user.apply(user.action(path, TYPO, f"Ignore `{TYPO}`"))
    assert user.rules(path) == [rule for rule in before if rule != TYPO]
    assert user.texts[path].count("\n") == user.texts[path].count(newline)


def test_every_offered_comment_silences_its_finding_and_no_mandatory_one_is_offered():
    disk = disk_tree(ROOT / "tests/data/every-rule")
    catalog = load_catalog(disk)
    findings = check_catalog(catalog).findings
    texts = {document.name: document.text for document in catalog.documents}
    beyond_comments = {"unused-ignore", "unread-file", *(rule.name for rule in RULES.values() if rule.is_mandatory)}
    ignorable = [each for each in findings if each.rule not in beyond_comments]
    comments = set()
    for finding in findings:
        found = ignoring(catalog, finding, Text(texts.get(finding.file, ""), "utf-32").start_of(finding.spans[0]))
        assert bool(found) == (finding in ignorable), finding
        if found:
            comments.add((found.offset, found.file, found.insertion))
    for offset, file, insertion in sorted(comments, reverse=True):
        texts[file] = texts[file][:offset] + insertion + texts[file][offset:]
    tree = Tree(disk.root, disk.files, lambda n: texts[n].encode() if n in texts else disk.read(n), disk.json_files)
    left = check_catalog(load_catalog(tree)).findings
    assert sorted(each.rule for each in left) == sorted(each.rule for each in findings if each not in ignorable)


@pytest.mark.parametrize(
    ("overlay", "reach"),
    [("", "for every tool of the source `pets`"), ("tools:\n  pets_add_pet: {from: pets}\n", "for the tool")],
)
def test_a_finding_in_a_lock_is_ignored_in_the_catalog(user, project, overlay, reach):
    root = shutil.copytree(ROOT / "tests/data/lock-format-1", project / "tools")
    lock, own = root / "pets.lock", root / "pets.yaml"
    write(own, own.read_text() + overlay)
    write(lock, lock.read_text().replace("      properties:", "      maxPropertes: 1\n      properties:"))
    user.open(lock)
    (action,) = user.actions(lock, user.only(lock, TYPO).range)
    assert reach in action.title
    user.apply(action)
    assert user.shown() == []
    assert user.versions == {lock: 1, own: 2}
    user.change(own, own.read_text())
    assert user.rules(lock) == [TYPO]
