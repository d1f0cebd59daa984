import os
import sys

import pytest

from toolcat.report.page import Page, Row


def test_a_list_wraps_at_words_and_folds_a_word_that_fits_no_line():
    page = Page(colour=False)
    page.add_list("Items", ["word " * 16, f"see {'한' * 40} here"])
    assert page.text().split("\n") == [
        "",
        "Items",
        " -" + " word" * 15,
        "   word",
        " - see",
        "   " + "한" * 38,
        "   한한 here",
    ]


def test_a_long_name_is_cut_beside_bars_and_folded_without_them():
    rows = [Row("n" * 80, ["1,000"], 2), Row("한글", ["5"], 0)]
    page = Page(colour=False)
    page.add_table(["Tool", "Size"], rows, has_bars=True)
    page.add_table(["Tool", "Size"], rows[:1], has_bars=False)
    assert page.text().split("\n") == [
        f"Tool{' ' * 51}   Size",
        f"{'n' * 54}…  1,000  {'█' * 16}",
        f"한글{' ' * 51}      5  ▏",
        f"Tool{' ' * 69}   Size",
        f"{'n' * 73}  1,000",
        "n" * 7,
    ]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("text", "statuses", "start"),
    [
        ("tools: {a: {description: Read a thing.}}", ["Reading...", "Counting: 0%", "Trying savings..."], "Name"),
        ("tools: [", ["Reading..."], "error[invalid-syntax]"),
    ],
)
def test_a_terminal_shows_progress_from_the_start_and_output_takes_its_place(text, statuses, start, tmp_path):
    import pty
    import subprocess
    from contextlib import suppress

    (tmp_path / "tools.yaml").write_text(text)
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "toolcat", "tokens", str(tmp_path)]
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        output = b""
        with suppress(OSError):
            while block := os.read(reader, 4096):
                output += block
    os.close(reader)
    *shown, eraser, first_line = output.decode().partition("\r\n")[0].split("\r")
    assert list(dict.fromkeys(each for each in shown if each.strip())) == statuses
    assert eraser == " " * len(shown[-1])
    assert first_line.startswith(start)
