"""From a change in the editor to its findings: `python -m benchmarks.editor CATALOG [--edits 1000]`."""

import argparse
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.lsp_client import Editor
from toolcat.engine.check import open_catalog


class EditorTiming(NamedTuple):
    seconds: float  # The median, by the wall clock.
    megabytes_early: float  # The server's resident memory after a tenth of the edits.
    megabytes_late: float  # After all of them.


def time_editor(folder: Path, edits: int = 1000) -> EditorTiming:
    """Each edit puts a new word into one tool's description, so no result repeats. Nothing is written to the disk."""
    folder = folder.resolve()
    path, text, offset = _description_in(folder)
    seconds, megabytes = [], []
    with Editor(folder.parent, options={"catalogs": [str(folder)]}) as editor:
        editor.open(path, text)
        editor.wait_for_findings(path)
        for number in range(1, edits + 1):
            edited = f"{text[:offset]}Word{number} {text[offset:]}"
            start = time.perf_counter()
            editor.change(path, edited)
            editor.wait_for_findings(path)
            seconds.append(time.perf_counter() - start)
            if number in (max(edits // 10, 1), edits):
                megabytes.append(_resident_megabytes(editor.process.pid))
        if any(each.code in (None, "invalid-syntax") for each in editor.diagnostics[path]):
            raise RuntimeError(f"the edited catalog was not checked: {editor.diagnostics[path]}")
    return EditorTiming(statistics.median(seconds), megabytes[0], megabytes[-1])


def _description_in(folder: Path) -> tuple[Path, str, int]:
    """The file of the middle tool, its text, and where the words of the tool's description start."""
    catalog = open_catalog(folder)
    names = [name for name, tool in catalog.tools.items() if tool.description and not tool.origin]
    position = catalog.position(("tools", names[len(names) // 2], "description"))
    text = position.document.text
    opening = re.compile(r"""[^:]+:\s*(?:[>|][-+\d]*\s+|["'])?""").match(text, position.offset)
    return Path(position.document.name), text, opening.end()


def _resident_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(re.search(r"VmRSS:\s*(\d+)", status.read_text())[1]) / 1024
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--edits", type=int, default=1000)
    options = parser.parse_args()
    timing = time_editor(options.catalog, options.edits)
    print(f"From a change to its findings: {timing.seconds:.3f} s")
    print(f"Memory after {max(options.edits // 10, 1):,} edits: {timing.megabytes_early:.1f} MB")
    print(f"Memory after {options.edits:,} edits: {timing.megabytes_late:.1f} MB")


if __name__ == "__main__":
    main()
