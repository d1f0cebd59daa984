import os
import shutil
import subprocess
from textwrap import dedent

import pytest

from tests.support import git, run, write
from toolcat.engine.check import open_catalog

BEFORE = """\
# Orders.
groups:
    orders:    # odd spacing stays
        description: 'The desk\u2019s orders \u2014 all of them'   # why
        tools:
        - place
        - place  # again
        - "amend"
    notes:
        description: >-  # \u2019 in a comment stays
            \u201cNotes\u201d, kept
            as they are\u2026
        tools: [note, other, note, note]

tools:
    place:
        description: Keeps \u2014 its dash.
        parameters:
            type: dict
            properties:
                symbol:
                    type: "str"
                    required: true  # needed
                size: {required: true, type: int}
                note: {type: [str, "null"], required: false}
    amend:
        parameters:
            required:
              - id
            properties:
                id: {type: string, required: true}
                price:
                    required: true
                    type: float
    note: {parameters: {properties: {text: {type: string, required: true}}}}
    other: {}
"""
AFTER = """\
# Orders.
groups:
    orders:    # odd spacing stays
        description: 'The desk''s orders - all of them'   # why
        tools:
        - place
        # again
        - "amend"
    notes:
        description: >-  # \u2019 in a comment stays
            "Notes", kept
            as they are...
        tools: [note, other]

tools:
    place:
        description: Keeps \u2014 its dash.
        parameters:
            type: object
            properties:
                symbol:
                    type: "string"
                    # needed
                size: {type: integer}
                note: {type: [string, "null"]}
            required: [symbol, size]
    amend:
        parameters:
            required:
              - id
              - price
            properties:
                id: {type: string}
                price:
                    type: number
    note: {parameters: {properties: {text: {type: string}}, required: [text]}}
    other: {}
"""


@pytest.mark.parametrize("save", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_fixes_change_nothing_else_and_settle(save, here):
    path = write("c.yaml", save(BEFORE).encode())
    path.chmod(0o640)
    run("check", "c.yaml", "--fix")
    assert path.read_bytes().decode() == save(AFTER)
    assert path.stat().st_mode & 0o777 == 0o640
    assert "fixed" not in run("check", "c.yaml", "--fix").stderr


def test_diff_previews_and_writes_nothing(here):
    path = write("c.yaml", BEFORE)
    assert "-            type: dict\n+            type: object\n" in run("check", "c.yaml", "--diff", status=1).stdout
    assert path.read_text("utf-8") == BEFORE


def test_a_plain_description_gains_quotes_if_it_needs_them(here):
    path = write("c.yaml", "tools: {a: {}}\ngroups:\n  g:\n    description: \u201cA\u201d things\n    tools: [a]\n")
    run("check", "c.yaml", "--fix")
    assert "description: '\"A\" things'\n" in path.read_text("utf-8")


def test_a_fix_that_would_change_more_than_it_says_is_left_out(here):
    source = """\
        groups: {g: {description: G., tools: [a, b]}}
        x-id: &id {type: string, required: true}
        tools:
          a: {parameters: {properties: {id: *id}}}
          b: {parameters: {properties: {id: *id}}}
        """
    path = write("c.yaml", source)
    run("check", "c.yaml", "--fix", status=1)
    assert path.read_text() == dedent(source)


def test_a_place_that_cannot_be_fixed_does_not_hold_up_its_neighbours(here):
    properties = "{z: &z {type: string, required: true}, w: *z, x: {type: string, required: true}}"
    path = write(
        "c.yaml",
        f"tools:\n  a:\n    parameters:\n      properties: {properties}\n",
    )
    assert "`--fix` mends" not in run("check", "c.yaml", "--fix", status=1).stdout
    assert path.read_text().endswith("x: {type: string}}\n      required: [x]\n")


@pytest.mark.parametrize("save", [lambda text: text, lambda text: text.replace("\n", "\r\n").rstrip()])
def test_the_preview_is_a_patch(save, here):
    path = write("c.yaml", save(BEFORE).encode())
    write("fix.patch", run("check", "c.yaml", "--diff", status=1).stdout_bytes)
    git("apply", "fix.patch")
    assert path.read_bytes().decode() == save(AFTER)


@pytest.mark.parametrize("command", [("git", "apply"), ("patch", "-p1", "-i")])
@pytest.mark.parametrize("name", ["catalog/my tools.yaml", "linked.yaml"])
def test_the_patch_applies_whatever_the_path(command, name, here):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    path = write(name, BEFORE)
    if name == "linked.yaml":
        (here / "catalog").mkdir()
        (here / "catalog/a.yaml").symlink_to(here / name)
    result = run("check", str(here / "catalog"), "--diff", status=1)
    write("fix.patch", result.stdout_bytes)
    subprocess.run([*command, "fix.patch"], check=True, capture_output=True)
    assert (path.read_text(), "will not apply" in result.stderr) == (AFTER, False)


@pytest.mark.parametrize("secret", ["postgres://me:Hunter2Zq8Xv2@db", "DB_PASSWORD: [Hunter2Zq8Xv2]", "a\u202eb"])
def test_a_patch_that_masks_something_says_so(secret, here):
    write("c.yaml", f"tools:\n  a:\n    parameters: {{type: dict}}  # {secret}\n")
    result = run("check", "c.yaml", "--diff", status=1)
    assert (secret in result.stdout, "will not apply" in result.stderr) == (False, True)


def test_any_number_of_faults_in_one_object_is_mended(here):
    arguments = "".join(f"        a{index}: {{type: str, required: true}}\n" for index in range(250))
    head = "groups: {g: {description: G., tools: [t]}}\ntools:\n  t:\n    description: T.\n"
    path = write("catalog/c.yaml", f"{head}    parameters:\n      properties:\n{arguments}")
    run("check", "--fix")
    assert open_catalog(path).tools["t"].parameters.normalized.root["required"] == [f"a{index}" for index in range(250)]


def test_a_hard_link_and_the_owner_are_kept(here):
    path = write("catalog/c.yaml", BEFORE)
    os.link(path, "link.yaml")
    if os.geteuid() == 0:
        os.chown(path, 1234, 1234)
    owner = path.stat().st_uid
    run("check", "--fix")
    assert (here / "link.yaml").read_text("utf-8") == AFTER
    assert path.stat().st_uid == owner


def test_a_preview_with_nothing_to_fix_passes_and_names_what_is_left(here):
    write("catalog/c.yaml", "tools: {t: {description: T.}}")
    assert "It would leave 1 error" in run("check", "--diff").stderr
    write("catalog/c.yaml", "tools: {t: ")
    assert "invalid-syntax" in run("check", "--diff", status=1).stderr


@pytest.mark.parametrize(
    "properties",
    [
        "\n        a:\n          default: &word x\n        b:\n          default: *word\n          type: str\n",
        " {\n        a: {type: string},\n        b: {\n          type: str\n        }\n      }\n",
        '\n        b:\n          description: "Goes\n on."\n# A comment.\n\n          type: str\n',
        "\n        b:\n          anyOf:\n          - type: integer\n          - type: str\n",
    ],
)
def test_a_fault_is_mended_where_its_lines_cannot_be_read_alone(properties, here):
    source = (
        f"groups: {{g: {{description: G., tools: [t]}}}}\ntools:\n  t:\n    parameters:\n      properties:{properties}"
    )
    path = write("c.yaml", source.encode())
    run("check", "c.yaml", "--fix")
    assert path.read_text() == source.replace("type: str\n", "type: string\n")
