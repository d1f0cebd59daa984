"""The process: set-up and exit around the command line."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress


def run() -> None:
    gc.disable()  # A run builds large trees with no cycles, and then ends.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that servers are stopped, and staged files go.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    from toolcat.cli import main

    try:
        main(prog_name="toolcat")
    except SystemExit as exit:
        if sys.gettrace() or sys.getprofile() or not isinstance(exit.code, int):
            raise
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, AttributeError):
                stream.flush()
        os._exit(exit.code)  # Freeing every object one by one would take a tenth of the run.


if __name__ == "__main__":
    run()
