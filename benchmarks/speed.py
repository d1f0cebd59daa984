"""Whole processes timed side by side: `python -m benchmarks.speed [--sizes 44 1000] [--sets github mixed]`.

The peers, `agent-friend` and `schemafit`, are looked for beside this Python and on the PATH.
"""

import argparse
import compileall
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import toolcat
from benchmarks.corpus import catalogs
from benchmarks.editor import time_editor
from benchmarks.jobs import PROGRAM, Job, distinct_tools, jobs_for
from toolcat.runtime import Toolbox

COLD = "check, cold"
RATIOS = [
    ("check, after an edit", "start-up"),
    ("check, after an edit", "schemafit"),
    (COLD, "agent-friend"),
    *((name, COLD) for name in ("check --fix", "check --diff", "tokens", "diff", "server")),
]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    floor: float


def run_once(job: Job) -> Timing:
    job.before()
    environment = os.environ | {"TOOLCAT_CACHE_DIR": job.cache}
    start = time.perf_counter()
    process = subprocess.Popen(job.command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in job.statuses:
        raise SystemExit(f"{job.command} exited with {process.returncode}")
    return Timing(seconds, usage.ru_maxrss / 1024, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def time_jobs(jobs: dict[str, Job], runs: int) -> dict[str, Timing]:
    """In turns, so that a busy moment hits all alike. The first round fills the cache and is not kept."""
    rounds = [{name: run_once(job) for name, job in jobs.items()} for _ in range(runs + 1)][1:]
    return {name: Timing(*map(statistics.median, zip(*(each[name] for each in rounds), strict=True))) for name in jobs}


def print_table(columns: dict[str, dict[str, Timing]]) -> None:
    def row(label: str, cell: Callable[[dict[str, Timing]], str]) -> None:
        print(f"| {label} | {' | '.join(map(cell, columns.values()))} |")

    print(f"| Milliseconds | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    names = list(next(iter(columns.values())))
    for name in names:
        row(name, lambda times, name=name: f"{times[name].seconds * 1000:,.0f}")
    for one, other in RATIOS:
        if one in names and other in names:
            row(f"**{one} / {other}**", lambda t, one=one, other=other: f"{t[one].seconds / t[other].seconds:.2f}")
    # A child's peak is never below this process's own, so a small one cannot be told.
    row(
        "**check, peak memory**",
        lambda t: f"{'≤ ' * (t[COLD].megabytes <= t[COLD].floor)}{t[COLD].megabytes:.0f} MB",
    )


def time_server(size: int) -> Timing:
    """At 1,000 tools, it also prints whether the server's memory stays level."""
    timing = time_editor(Path("catalog"), edits=1000 if size == 1000 else 50)
    if size == 1000:
        print(
            f"The server after 100 and 1,000 edits: {timing.megabytes_early:.0f} and {timing.megabytes_late:.0f} MB.\n"
        )
    return Timing(timing.seconds, timing.megabytes_late, 0)


def memory_hit_microseconds() -> float:
    example = Path(__file__).parents[1] / "examples/timesheet"
    subprocess.run([sys.executable, "-m", "toolcat", "build", example, "--out", "hit"], check=True, capture_output=True)
    hours = {"name": "Ada", "billable_hours": 120.5, "utilization": 0.72}
    box = Toolbox.load("hit", {"list_employees": list, "get_employee_hours": lambda employee_id, month: hours})

    def call() -> object:
        return box.call("get_employee_hours", {"employee_id": "E001", "month": "2026-06"}, user="u", session="s")

    return statistics.median(timeit.repeat(call, number=20_000, repeat=5)) / 20_000 * 1e6


def python_source_seconds(count: int) -> float:
    """What `sync --check` takes beyond importing a module of plain functions, with the pydantic that they need."""
    os.chdir(tempfile.mkdtemp(dir="."))
    functions = (
        f'def get_thing_{index}(key: str, limit: int = 10) -> list[str]:\n    """Look it up.\n\n'
        '    Args:\n        key: Its key.\n    """\n'
        for index in range(count)
    )
    Path("app.py").write_text("import pydantic\n" + "".join(functions))
    subprocess.run(
        [PROGRAM, "add", "it", "--python", "app", "--interpreter", sys.executable], check=True, capture_output=True
    )
    jobs = {"import": Job([sys.executable, "-c", "import app"]), "sync": Job([PROGRAM, "sync", "--check"])}
    times = time_jobs(jobs, runs=11)
    return times["sync"].seconds - times["import"].seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[44, 1000, 10_000])
    parser.add_argument("--sets", nargs="+", choices=["github", "mixed"], default=["github", "mixed"])
    parser.add_argument("--only", nargs="+", help="jobs to time beside a cold check")
    options = parser.parse_args()
    real = catalogs()
    everything = [tool for name, tools in real.items() if name != "xero" for tool in tools]
    pools = {
        "github": real["github"],
        "mixed": [everything[index * 37 % len(everything)] for index in range(len(everything))],
    }
    compileall.compile_dir(Path(toolcat.__file__).parent, quiet=1)  # As installing does.
    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TOOLCAT_CACHE_DIR"] = str(Path(scratch, "cache"))
        for name in options.sets:
            for size in options.sizes:
                os.chdir(tempfile.mkdtemp(dir=scratch))
                jobs = jobs_for(distinct_tools(pools[name], size))
                jobs = {key: job for key, job in jobs.items() if key in (*(options.only or jobs), COLD)}
                times = columns[f"{name} {size:,}"] = time_jobs(jobs, 11 if size < 500 else 5 if size < 5000 else 1)
                if "server" in (options.only or ["server"]):
                    times["server"] = time_server(size)
        print_table(columns)
        for count in (1, 100):
            print(f"\n`sync --check` beyond the import, for {count} in Python: {python_source_seconds(count):.2f} s.")
        print(f"\nA memory hit with validation: {memory_hit_microseconds():.1f} µs. Python {sys.version.split()[0]}.")


if __name__ == "__main__":
    main()
