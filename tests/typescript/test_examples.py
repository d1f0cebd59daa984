"""The AI SDK example and the manual's TypeScript, against a loopback server."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, loopback, run, write
from tests.typescript import catalogs
from tests.typescript.support import project, run_script, type_errors

EXAMPLE = ROOT / "examples/ai-sdk"
USAGE = {"input_tokens": 1, "output_tokens": 1}


def shown(marker):
    pages = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    (code,) = re.findall(rf"(?s)<!-- typescript: {marker} -->\n```ts\n(.*?)```", pages)
    return code


def response(*output):
    return 200, {"id": "r", "object": "response", "created_at": 1, "model": "m", "output": output, "usage": USAGE}


def message(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}


def call(call_id, name, **arguments):
    fields = {"type": "function_call", "id": f"fc_{call_id}", "status": "completed", "namespace": "orders"}
    return fields | {"call_id": call_id, "name": name, "arguments": json.dumps(arguments)}


def converse(script, *replies):
    """What the script printed, and the requests that it made."""
    pending = iter(replies)
    with loopback(lambda *_: next(pending)) as (url, received):
        env = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "test", "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "test"}
        return run_script(script, **env), received


def by_name(tools):
    return sorted(tools, key=lambda tool: tool.get("name", tool.get("type")))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = project(tmp_path_factory.mktemp("ai-sdk"))
    shutil.copy(EXAMPLE / "agent.ts", folder)
    write(folder / "request.ts", shown("request"))
    run("build", EXAMPLE / "catalog.yaml", "--out", folder / "payloads", "--emit", "typescript", "--fail-on", "warning")
    return folder


def test_the_examples_compile_and_a_wrong_argument_type_does_not(example):
    agent = (example / "agent.ts").read_text()
    write(example / "wrong.ts", agent.replace("orders.slice(0, limit)", "orders.slice(0, email)"))
    ((file, _, error),) = type_errors(example)
    assert (file, "'string' is not assignable to parameter of type 'number'" in error) == ("wrong.ts", True)


def test_the_manual_quotes_the_example():
    assert shown("excerpt") in (EXAMPLE / "agent.ts").read_text()


def test_the_official_client_sends_the_payload(example):
    printed, (request,) = converse(example / "request.ts", response(message("Hi.")))
    built = json.loads((example / "payloads/openai.json").read_bytes())
    assert (printed, request) == ("Hi.\n", {"model": "gpt-5.6-terra", "input": "Hello.", **built})


def test_the_agent_sends_the_built_tools_and_runs_a_handler(example):
    calls = (
        call("null", "find_orders", email="ada@example.com", limit=None),
        call("bad", "find_orders", email="ada@example.com", limit=0),
    )
    printed, (first, second) = converse(example / "agent.ts", response(*calls), response(message("A-2 is open.")))
    assert by_name(first["tools"]) == by_name(json.loads((example / "payloads/openai.json").read_bytes())["tools"])
    results = {item["call_id"]: item["output"] for item in second["input"] if "output" in item}
    assert json.loads(results["null"]) == [{"id": "A-2", "status": "open"}, {"id": "A-1", "status": "shipped"}]
    assert "Invalid arguments for find_orders: data/limit must be >= 1" in results["bad"]
    assert printed == "A-2 is open.\n"


def test_the_agent_stops_for_approval_before_a_refund(example):
    _, received = converse(example / "agent.ts", response(call("1", "refund_order", id="A-1")), response(message("")))
    assert len(received) == 1


def test_provider_options_carry_deferral_callers_examples_and_cache_markers(here):
    write("catalog.yaml", catalogs.settings())
    run("build", "catalog.yaml", "--emit", "typescript")
    script = """
        import { anthropic } from "@ai-sdk/anthropic";
        import { openai } from "@ai-sdk/openai";
        import { generateText, jsonSchema } from "ai";
        import { toolsFor } from "./payloads/tools.ts";

        const models = { claude: anthropic("claude-sonnet-5"), openai: openai("gpt-5.6-terra") };
        for (const [target, model] of Object.entries(models)) {
          const entry = (each) => [each.name, { ...each, inputSchema: jsonSchema(each.inputSchema) }];
          await generateText({ model, tools: Object.fromEntries(toolsFor(target).map(entry)), prompt: "Hi." });
        }
    """
    reply = {"type": "message", "id": "m", "content": [], "stop_reason": "end_turn", "usage": USAGE}
    _, received = converse(write(project(here) / "send.mjs", script), (200, reply), response(message("Hi.")))
    claude, openai = (json.loads(Path(f"payloads/{name}.json").read_bytes())["tools"] for name in ("claude", "openai"))
    assert received[0]["tools"] == [tool for tool in claude if "input_schema" in tool]
    assert received[1]["tools"] == [tool for tool in openai if tool["type"] in ("function", "namespace")]
