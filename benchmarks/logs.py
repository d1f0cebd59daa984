"""Time and memory of `check --api` and `tokens --api` on long logs: `python -m benchmarks.logs [API...]`.

Every request has the same 100 of GitHub's tools. Conversations take turns, and each grows to ten requests.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import TARGETS, catalogs
from toolcat.util.data import JsonObject

SIZES = (1_000, 10_000)
MOST_SECONDS, MOST_MEGABYTES = 10, 300
SYSTEM = "You look after the repositories of one team. Answer briefly, and use a tool where one fits."
MARKER = {"cache_control": {"type": "ephemeral"}}
OPEN_CONVERSATIONS, REQUESTS_EACH = 20, 10


def conversation(number: int) -> list[tuple[str, str]]:
    """The role and text of each turn in the request with this number."""
    batch, step = divmod(number, OPEN_CONVERSATIONS * REQUESTS_EACH)
    id, turns = f"{batch}-{step % OPEN_CONVERSATIONS}", 2 * (step // OPEN_CONVERSATIONS) + 1
    ask = "In project {}, what became of pull request {}? Say who reviewed it, and whether its checks passed."
    answer = "Project {} merged it after {} reviews. All of its checks passed, and the branch has since been deleted."
    return [("assistant", answer.format(id, i)) if i % 2 else ("user", ask.format(id, i)) for i in range(turns)]


def anthropic(tools: list[JsonObject], turns: list[tuple[str, str]]) -> JsonObject:
    own = [{"name": t["name"], "description": t["description"], "input_schema": t["inputSchema"]} for t in tools]
    messages = [{"role": role, "content": text} for role, text in turns]
    messages[-1]["content"] = [{"type": "text", "text": turns[-1][1], **MARKER}]
    return {
        "model": TARGETS["claude"]["model"],
        "max_tokens": 1024,
        "system": SYSTEM,
        "messages": messages,
        "tools": own,
    }


def uncached_anthropic(tools: list[JsonObject], turns: list[tuple[str, str]]) -> JsonObject:
    return anthropic(tools, turns) | {"messages": [{"role": role, "content": text} for role, text in turns]}


def _function(tool: JsonObject) -> JsonObject:
    return {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}


def responses(tools: list[JsonObject], turns: list[tuple[str, str]]) -> JsonObject:
    own = [{"type": "function", **_function(tool), "strict": False} for tool in tools]
    items = [{"role": role, "content": text} for role, text in turns]
    return {"model": TARGETS["openai"]["model"], "instructions": SYSTEM, "input": items, "tools": own}


def chat_batch(tools: list[JsonObject], turns: list[tuple[str, str]]) -> JsonObject:
    messages = [{"role": role, "content": text} for role, text in [("system", SYSTEM), *turns]]
    own = [{"type": "function", "function": _function(tool)} for tool in tools]
    body = {"model": TARGETS["chat"]["model"], "messages": messages, "tools": own}
    return {"method": "POST", "url": "/v1/chat/completions", "body": body}


def gemini(tools: list[JsonObject], turns: list[tuple[str, str]]) -> JsonObject:
    own = [
        {"name": t["name"], "description": t["description"], "parametersJsonSchema": t["inputSchema"]} for t in tools
    ]
    contents = [{"role": "user" if role == "user" else "model", "parts": [{"text": text}]} for role, text in turns]
    return {"model": TARGETS["gemini"]["model"], "contents": contents, "tools": [{"functionDeclarations": own}]}


LOGS = {each.__name__: each for each in (anthropic, uncached_anthropic, responses, chat_batch, gemini)}


def lines(kind: str, count: int) -> Iterator[str]:
    tools = catalogs()["github"][:100]
    # Writing the tools out for every line would take longer than what is measured.
    sample = LOGS[kind](tools, conversation(0))
    written = json.dumps(sample.get("body", sample)["tools"], ensure_ascii=False)
    for number in range(count):
        record = LOGS[kind]([], conversation(number))
        record.get("body", record)["tools"] = "TOOLS"
        yield json.dumps(record).replace('"TOOLS"', written) + "\n"


def measure(command: str, log: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes, with no counts or prices remembered from an earlier run."""
    with tempfile.TemporaryDirectory() as cache:
        arguments = [sys.executable, "-m", "toolcat", command, "--api", "auto", str(log)]
        child = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, env=os.environ | {"TOOLCAT_CACHE_DIR": cache})
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"`{command}` failed on {log.name}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    print("| Log | Requests | Size | `check` | `tokens` |\n|---|--:|--:|--:|--:|")
    is_over = False
    for kind in sys.argv[1:] or LOGS:
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                log = Path(folder, f"{kind}.jsonl")
                with log.open("w", encoding="utf-8") as file:
                    file.writelines(lines(kind, size))
                results = [measure(command, log) for command in ("check", "tokens")]
                cells = " | ".join(f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in results)
                print(f"| {kind} | {size:,} | {log.stat().st_size / 1e6:,.0f} MB | {cells} |", flush=True)
            is_over |= any(seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES for seconds, megabytes in results)
    sys.exit(is_over)


if __name__ == "__main__":
    main()
