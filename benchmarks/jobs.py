"""The inputs and commands that `benchmarks.speed` times. Each is written into the current folder."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from toolcat.importer.yaml_writer import to_yaml
from toolcat.schema.walk import rewrite
from toolcat.util.data import JsonObject

BIN = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
PROGRAM = shutil.which("toolcat", path=BIN)
MOST_GEMINI_TOOLS = 512


class Job(NamedTuple):
    command: list[str]
    before: Callable[[], object] = lambda: None
    statuses: tuple[int, ...] = (0,)
    cache: str = "cache"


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


def write_inputs(tools: list[JsonObject]) -> None:
    Path("tools.json").write_text(json.dumps(tools))
    Path("schema.json").write_text(
        json.dumps({"type": "object", "properties": {t["name"]: t["inputSchema"] for t in tools}})
    )
    subprocess.run([PROGRAM, "import", "tools.json", "--into", "catalog"], check=True, capture_output=True)
    targets = {
        "openai": {"api": "openai-responses", "model": "gpt-5.6-terra"},
        "claude": {"api": "anthropic", "model": "claude-sonnet-5"},
        "gemini": {
            "api": "gemini" if len(tools) <= MOST_GEMINI_TOOLS else "gemini-interactions",
            "model": "gemini-3.8-flash",
        },
    }
    Path("catalog/targets.yaml").write_text(to_yaml({"targets": targets}))
    subprocess.run([PROGRAM, "build", "--out", "built"], check=True, capture_output=True)
    subprocess.run([PROGRAM, "add", "it", "--file", "tools.json", "--into", "locked"], check=True, capture_output=True)
    shutil.copy("catalog/targets.yaml", "locked")
    for name in ("edited", "grown"):
        shutil.copytree("catalog", name)
    _edit_one_tool()
    shutil.copytree("edited", "edited-once")
    _copy_with("asked", lambda text: re.sub(r"(?m)^  (\w+):\n(?=    description)", _with_a_question, text))


def _with_a_question(match: re.Match[str]) -> str:
    is_a_tool = "\ntools:\n" in match.string[: match.start()]
    return f"{match[0]}    questions: [How do I {match[1].replace('_', ' ')}]\n" if is_a_tool else match[0]


def _copy_with(folder: str, change: Callable[[str], str]) -> None:
    _remove(folder)
    for path in shutil.copytree(Path("catalog"), Path(folder)).glob("*.yaml"):
        path.write_text(change(path.read_text()))


def _plant_faults() -> None:
    _copy_with("faulty", lambda text: text.replace("\n          type: string\n", "\n          type: str\n", 1))


def _edit_one_tool() -> None:
    file = max(Path("catalog").glob("[!t]*.yaml"))
    head, _, rest = file.read_text().partition("\ntools:\n")
    edited = rest.replace("\n    parameters:\n", f"\n    parameters:\n      description: Edit {time.time_ns()}.\n", 1)
    Path("edited", file.name).write_text(f"{head}\ntools:\n{edited}")


def _add_a_tool() -> None:
    name = f"ping_{time.time_ns()}"
    groups = {"pings": {"description": "Ping the server.", "tools": [name]}}
    Path("grown/new.yaml").write_text(to_yaml({"groups": groups, "tools": {name: {"description": "Ping the server."}}}))


def _remove(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def cold(*arguments: str, statuses: tuple[int, ...] = (0,)) -> Job:
    return Job([PROGRAM, *arguments], partial(_remove, "empty-cache"), statuses, cache="empty-cache")


def jobs_for(tools: list[JsonObject]) -> dict[str, Job]:
    """Those of a peer that is not installed are left out."""
    write_inputs(tools)
    jobs = {
        "start-up": Job([sys.executable, "-c", "import click, yaml, jsonschema_rs"]),
        "agent-friend": Job([shutil.which("agent-friend", path=BIN), "validate", "tools.json"], statuses=(0, 1)),
        "schemafit": Job(
            [shutil.which("schemafit", path=BIN), "lint", "--provider", "openai,anthropic,gemini", "schema.json"],
            statuses=(0, 1),
        ),
        "check, cold": cold("check"),
        "check, after an edit": Job([PROGRAM, "check", "edited"], _edit_one_tool),
        # One more than 10,000 is more than Claude can defer.
        "check, after adding a tool": Job([PROGRAM, "check", "grown"], _add_a_tool, statuses=(0, 1)),
        "check, on a lock": cold("check", "locked"),
        "check --fix": Job([PROGRAM, "check", "--fix", "faulty"], _plant_faults),
        "check --diff": Job([PROGRAM, "check", "--diff", "faulty"], _plant_faults, statuses=(1,)),
        "check --api": Job([PROGRAM, "check", "--api", "anthropic", "built/claude.json"]),
        "build": Job([PROGRAM, "build"], partial(_remove, "payloads")),
        "build --emit": Job([PROGRAM, "build", "--emit", "typescript"], partial(_remove, "payloads")),
        "tokens": Job([PROGRAM, "tokens"]),
        "tokens, after an edit": Job([PROGRAM, "tokens", "edited"], _edit_one_tool),
        "diff": Job([PROGRAM, "diff", "edited-once", "--base", "catalog"]),
        "diff, after an edit": Job([PROGRAM, "diff", "edited", "--base", "catalog"], _edit_one_tool),
        "test": Job([PROGRAM, "test", "asked"], statuses=(0, 1)),
        "search": Job([PROGRAM, "search", "list the open issues", "--target", "claude"]),
        "measure --dry-run": Job([PROGRAM, "measure", "--dry-run", "--target", "claude"]),
        "import": Job([PROGRAM, "import", "tools.json", "--into", "imported"], partial(_remove, "imported")),
        "sync --check": Job([PROGRAM, "sync", "--check", "locked"]),
        "Python API": Job([sys.executable, "-c", "import toolcat; toolcat.compile(toolcat.load(), 'claude')"]),
    }
    return {name: job for name, job in jobs.items() if job.command[0]}
