"""Whole processes timed side by side: `python -m benchmarks.speed [--sizes 44 1000] [--sets github mixed]`.

The peers, `agent-friend` and `schemafit`, are looked for beside this Python and on the PATH.
"""

import argparse
import compileall
import json
import os
import resource
import shutil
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
from toolcat.importer.yaml_writer import to_yaml
from toolcat.runtime import Toolbox
from toolcat.schema.walk import rewrite
from toolcat.util.data import JsonObject

BIN = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
MOST_GEMINI_TOOLS = 512


class Job(NamedTuple):
    command: list[str]
    before: Callable[[], object] = lambda: None
    statuses: tuple[int, ...] = (0,)


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    floor: float


def distinct_tools(pool: list[JsonObject], count: int) -> list[JsonObject]:
    """Real tools. Where more are needed, each copy gets its own name and descriptions."""
    tools, names = [], set()
    for index in range(count):
        tool, copy = pool[index % len(pool)], index // len(pool)

        def vary(node: JsonObject, _path: object = None, mark: str = f" (Set {copy}.)" if copy else "") -> JsonObject:
            return node | {"description": node["description"] + mark} if node.get("description") else node

        name = f"{tool['name'][:56]}_{index}" if tool["name"] in names else tool["name"]
        names.add(name)
        tools.append(
            vary({"name": name, "description": tool["description"]})
            | {"inputSchema": rewrite(tool["inputSchema"], vary)}
        )
    return tools


def jobs_for(tools: list[JsonObject]) -> dict[str, Job]:
    """Writes the inputs into the current folder."""
    program = shutil.which("toolcat", path=BIN)
    Path("tools.json").write_text(json.dumps(tools))
    Path("schema.json").write_text(
        json.dumps({"type": "object", "properties": {t["name"]: t["inputSchema"] for t in tools}})
    )
    subprocess.run([program, "import", "tools.json", "--into", "catalog"], check=True, capture_output=True)
    targets = {
        "openai": {"api": "openai-responses", "model": "gpt-5.6-terra"},
        "claude": {"api": "anthropic", "model": "claude-sonnet-5"},
        "gemini": {
            "api": "gemini" if len(tools) <= MOST_GEMINI_TOOLS else "gemini-interactions",
            "model": "gemini-3.8-flash",
        },
    }
    Path("catalog/targets.yaml").write_text(to_yaml({"targets": targets}))
    subprocess.run([program, "build", "--out", "built"], check=True, capture_output=True)
    subprocess.run([program, "add", "it", "--file", "tools.json", "--into", "locked"], check=True, capture_output=True)
    shutil.copy("catalog/targets.yaml", "locked")
    shutil.copytree("catalog", "edited")
    file = max(Path("edited").glob("[!t]*.yaml"))

    def edit_one_tool() -> None:
        original = Path("catalog", file.name).read_text()
        head, _, rest = original.partition("\ntools:\n")
        file.write_text(
            f"{head}\ntools:\n"
            + rest.replace("\n    parameters:\n", f"\n    parameters:\n      description: Edit {time.time_ns()}.\n", 1)
        )

    def plant_faults() -> None:
        shutil.rmtree("faulty", ignore_errors=True)
        for path in shutil.copytree(Path("catalog"), Path("faulty")).glob("*.yaml"):
            path.write_text(path.read_text().replace("\n          type: string\n", "\n          type: str\n", 1))

    def remover(folder: str) -> Callable[[], None]:
        return lambda: shutil.rmtree(folder, ignore_errors=True)

    jobs = {
        "start-up": Job([sys.executable, "-c", "import click, yaml, jsonschema_rs"]),
        "agent-friend": Job([shutil.which("agent-friend", path=BIN), "validate", "tools.json"], statuses=(0, 1)),
        "schemafit": Job(
            [shutil.which("schemafit", path=BIN), "lint", "--provider", "openai,anthropic,gemini", "schema.json"],
            statuses=(0, 1),
        ),
        "check": Job([program, "check"]),
        "check, on a lock": Job([program, "check", "locked"]),
        "sync --check": Job([program, "sync", "--check", "locked"]),
        "build": Job([program, "build"], remover("payloads")),
        "tokens": Job([program, "tokens", "edited"], edit_one_tool),
        "diff": Job([program, "diff", "edited", "--base", "catalog"], edit_one_tool),
        "import": Job([program, "import", "tools.json", "--into", "imported"], remover("imported")),
        "check --fix": Job([program, "check", "--fix", "faulty"], plant_faults),
        "check --api": Job([program, "check", "--api", "anthropic", "built/claude.json"]),
        "Python API": Job([sys.executable, "-c", "import toolcat; toolcat.compile(toolcat.load(), 'claude')"]),
    }
    return {name: job for name, job in jobs.items() if job.command[0]}


def run_once(job: Job) -> Timing:
    job.before()
    start = time.perf_counter()
    process = subprocess.Popen(job.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in job.statuses:
        raise SystemExit(f"{job.command} exited with {process.returncode}")
    return Timing(seconds, usage.ru_maxrss / 1024, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def time_jobs(jobs: dict[str, Job], runs: int) -> dict[str, Timing]:
    """In turns, so that a busy moment hits all alike. The first round fills the count cache and is not kept."""
    rounds = [{name: run_once(job) for name, job in jobs.items()} for _ in range(runs + 1)][1:]
    return {name: Timing(*map(statistics.median, zip(*(each[name] for each in rounds), strict=True))) for name in jobs}


def print_table(columns: dict[str, dict[str, Timing]]) -> None:
    def row(label: str, cell: Callable[[dict[str, Timing]], str]) -> None:
        print(f"| {label} | {' | '.join(map(cell, columns.values()))} |")

    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    names = list(next(iter(columns.values())))
    for name in names:
        row(name, lambda times, name=name: f"{times[name].seconds:.2f} s")
    ratios = [
        ("check", "start-up"),
        ("check", "agent-friend"),
        ("check, on a lock", "check"),
        ("build", "check"),
        ("tokens", "check"),
        ("diff", "check"),
    ]
    for one, other in ratios:
        if one in names and other in names:
            row(f"**{one} / {other}**", lambda t, one=one, other=other: f"{t[one].seconds / t[other].seconds:.2f}")
    # A child's peak is never below this process's own, so a small one cannot be told.
    row(
        "**check, peak memory**",
        lambda t: f"{'≤ ' * (t['check'].megabytes <= t['check'].floor)}{t['check'].megabytes:.0f} MB",
    )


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
    program = shutil.which("toolcat", path=BIN)
    subprocess.run(
        [program, "add", "it", "--python", "app", "--interpreter", sys.executable], check=True, capture_output=True
    )
    jobs = {"import": Job([sys.executable, "-c", "import app"]), "sync": Job([program, "sync", "--check"])}
    times = time_jobs(jobs, runs=11)
    return times["sync"].seconds - times["import"].seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[44, 1000, 10_000])
    parser.add_argument("--sets", nargs="+", choices=["github", "mixed"], default=["github", "mixed"])
    parser.add_argument("--only", nargs="+", help="jobs to time beside check")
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
                jobs = {key: job for key, job in jobs.items() if key in (*(options.only or jobs), "check")}
                columns[f"{name} {size:,}"] = time_jobs(jobs, runs=11 if size < 500 else 5 if size < 5000 else 1)
        print_table(columns)
        for count in (1, 100):
            print(f"\n`sync --check` beyond the import, for {count} in Python: {python_source_seconds(count):.2f} s.")
        print(f"\nA memory hit with validation: {memory_hit_microseconds():.1f} µs. Python {sys.version.split()[0]}.")


if __name__ == "__main__":
    main()
