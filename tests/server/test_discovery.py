import pytest

from tests.server.support import GROUPS, TARGETS, TOOLS, WHOLE
from tests.support import ROOT, write
from toolcat.server.discovery import Finder
from toolcat.server.files import Files

COMPOSE = "version: '3'\nservices:\n  web: {image: nginx}\n"
SCHEMAS = "schemas:\n  Id: {type: string}\n"
FOREIGN = {
    "compose": COMPOSE,
    "workflow": "name: CI\non: push\njobs: {}\n",
    "openapi": "openapi: 3.1.0\npaths: {}\ncomponents: {schemas: {}}\n",
    "half-typed": "services:\n  web: [\n",
    "prometheus": "groups:\n- name: a\n  rules: []\n",
    "yamllint": "rules:\n  line-length: disable\n",
    "dbt": "version: 2\nsources:\n- name: a\n",
    "dart": "targets:\n  $default: {builders: {}}\n",
    "versions": "tools:\n  go: 1.22\n  lint: {version: 2, description: A linter.}\n",
    "toolbox": "sources:\n  db: {kind: postgres}\ntools:\n  find: {kind: postgres-sql, description: Find.}\n",
    "playbook": "- hosts: all\n",
}
# Each file's text, and the catalog that it belongs to.
LAYOUTS = {
    "usual": {"catalog/a.yaml": (TOOLS, "catalog"), "catalog/b/c.yml": (SCHEMAS, "catalog"), "x.yaml": (COMPOSE, None)},
    "stray": {"catalog/a.yaml": (TOOLS, "catalog"), "catalog/b.yaml": (COMPOSE, "catalog")},
    "hidden": {"catalog/a.yaml": (TOOLS, "catalog"), "catalog/.ci/b.yaml": (COMPOSE, None)},
    "broken": {"catalog/a.yaml": ("tools:\n  a: [", "catalog")},
    "service": {"catalog/compose.yaml": (COMPOSE, None), "catalog/schemas.yaml": (SCHEMAS, None)},
    "in a service": {
        "catalog/compose.yaml": (COMPOSE, None),
        "catalog/tools/a.yaml": (TOOLS, "catalog/tools"),
        "catalog/tools/b.yaml": (GROUPS, "catalog/tools"),
    },
    "other name": {"t/a.yaml": (TARGETS, "t"), "t/b/c.yaml": (TOOLS, "t"), "t/b/d.yaml": (SCHEMAS, "t")},
    "only subfolders": {"t/a/a.yaml": (TARGETS, "t"), "t/b/b.yaml": (TOOLS, "t"), "t/c/c.yaml": (GROUPS, "t")},
    "one file": {"tools.yaml": (WHOLE, "tools.yaml"), "compose.yaml": (COMPOSE, None)},
    "one file and a blank": {"tools.yaml": (WHOLE, "tools.yaml"), "new.yaml": ("", None)},
    "one file and test data": {"tools.yaml": (WHOLE, "tools.yaml"), "tests/a.yaml": (TOOLS, "tests/a.yaml")},
    "one broken file": {"tools.yaml": (WHOLE + "  a: [", "tools.yaml")},
    "one file as JSON": {"a.yaml": ('{"tools": {"a": {"description": "A."}}}', "a.yaml")},
    "files side by side": {"t/a.yaml": (WHOLE, "t/a.yaml"), "t/b.yaml": (WHOLE, "t/b.yaml")},
    "folders side by side": {
        "t/a/x.yaml": (TARGETS, "t/a"),
        "t/a/y.yaml": (TOOLS, "t/a"),
        "t/b/x.yaml": (WHOLE, "t/b/x.yaml"),
        "t/c/x.yaml": (TOOLS, "t/c/x.yaml"),
    },
    "beside the usual": {"a.yaml": (TOOLS, "a.yaml"), "catalog/a.yaml": (TOOLS, "catalog")},
    "a misspelt section": {"t/a.yaml": (TOOLS, "t"), "t/b.yaml": (GROUPS.replace("groups", "group"), "t")},
}


def roots(paths):
    return Finder(Files()).roots(paths)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(project, layout):
    expected = {write(project / name, text): root and project / root for name, (text, root) in LAYOUTS[layout].items()}
    assert {path: roots([path]).get(path) for path in expected} == expected


@pytest.mark.parametrize("name", FOREIGN)
@pytest.mark.parametrize("folder", ["", "catalog"])
def test_other_yaml_is_no_catalog(project, name, folder):
    other = write(project / folder / "other.yaml", FOREIGN[name])
    assert roots([other]) == {}
    if not folder:
        own = write(project / "own.yaml", WHOLE)
        assert roots([other, own]) == {own: own}


def test_this_repository():
    found = roots(
        [*ROOT.glob("catalog/*"), *ROOT.glob("toolcat/facts/*"), *ROOT.glob(".github/*/*"), *ROOT.glob("*.y*")]
    )
    assert set(found.values()) == {ROOT / "catalog"}
    examples = list(ROOT.glob("examples/*/catalog.yaml"))
    assert roots(examples) == {path: path for path in examples}


def test_nothing_is_said_about_other_yaml(user, project):
    for name, text in FOREIGN.items():
        user.open(write(project / f"{name}.yaml", text))
        user.change(project / f"{name}.yaml", text + "\n")
    user.settle()
    assert user.published == []


def test_a_new_file_that_turns_out_to_be_something_else_is_let_go(user, project):
    user.open(write(project / "own.yaml", WHOLE))
    for text in ("", "ser", "version: '3'\n", COMPOSE):
        (user.change if text else user.open)(project / "new.yaml", text)
        user.settle()
    assert user.shown() == []


def test_a_catalogs_file_stays_one_whatever_is_typed(user, project):
    write(project / "t/groups.yaml", TARGETS + GROUPS)
    path = write(project / "t/tools.yaml", TOOLS)
    user.open(path)
    user.settle()
    user.change(path, "oops: 1\n")
    write(path, user.texts[path])
    assert "unknown-key" in user.rules(path)


def test_a_file_that_a_catalog_links_to_is_that_catalog_s(here):
    write("catalog/groups.yaml", GROUPS)
    write("shared/tools.yaml", TOOLS)
    (here / "catalog/tools.yaml").symlink_to("../shared/tools.yaml")
    assert Finder(Files()).roots([here / "shared/tools.yaml"]) == {here / "shared/tools.yaml": here / "catalog"}
