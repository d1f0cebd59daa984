import difflib
import random

import pytest

from tests.support import git
from toolcat.source.patch import patch_lines


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a\nb\nc\n", "a\nB\nc\n"),
        ("a\n", ""),
        ("", "a\n"),
        ("a\nb\n", "a\nb\n"),
        ("a\nb\nc\nd\n", "A\nb\nC\nd\ne\n"),
        ("".join(f"{n}\n" for n in range(30)), "".join(f"{n}\n" for n in range(30) if n not in (0, 7, 20))),
    ],
)
def test_a_patch_is_written_as_difflib_writes_it(before, after):
    expected = difflib.unified_diff(before.splitlines(), after.splitlines(), "a/f", "b/f", lineterm="")
    assert list(patch_lines("f", before, after)) == list(expected)


def test_git_applies_the_patches_of_random_edits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    git("init", "-q")
    chance, wanted, patch = random.Random(1), {}, []
    for index in range(200):
        old = chance.choices("abcd", k=chance.randint(2, 60))
        new = list(old)
        for _ in range(chance.randint(1, 5)):
            start = chance.randrange(len(new))
            new[start : start + chance.randint(0, 3)] = chance.choices("abxy", k=chance.randint(1, 3))
        before, after = ("\n".join(lines) + chance.choice(["", "\n"]) for lines in (old, new))
        (tmp_path / f"f{index}").write_bytes(before.encode())
        wanted[f"f{index}"] = after
        patch += patch_lines(f"f{index}", before, after)
    (tmp_path / "patch").write_bytes("\n".join([*patch, ""]).encode())
    git("-c", "core.autocrlf=false", "apply", "patch")
    assert {name: (tmp_path / name).read_bytes().decode() for name in wanted} == wanted


def test_a_long_file_of_repeated_lines_shows_only_the_edited_ones():
    before = "type: str\ndescription: A text.\n" * 500
    lines = list(patch_lines("f", before, before.replace("str\n", "string\n")))[2:]
    assert {line for line in lines if line[0] in "+-"} == {"-type: str", "+type: string"}
