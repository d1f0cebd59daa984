"""`measure`, with the real SDKs against a server on this machine."""

import json

import pytest

from tests.support import KEY, many, refusal, run, run_json, spec, write


@pytest.mark.parametrize(
    ("target", "path"),
    [("claude", "/v1/messages/count_tokens"), ("openai", "/responses/input_tokens"), ("gemini", ":countTokens")],
)
def test_each_part_is_left_out_in_turn(target, path, provider):
    def answer(asked, body):
        assert path in asked
        text = json.dumps(body)
        total = 10 + 30 * ("thing_000" in text) + 900 * ("thing_001" in text) + 4 * ("Be brief" in text)
        return 200, {"input_tokens": total, "totalTokens": total}

    received = provider(answer)
    write("prompt.txt", "Be brief.")
    write("c.yaml", spec(many(2), (target, {"system_prompt": "prompt.txt"})))
    result = run("measure", "c.yaml", "--target", target, "--format", "json")
    parts = {part["part"]: part for part in json.loads(result.stdout)["parts"]}
    billed = {"the whole request": 944, "the system prompt": 4, "all tools": 930, "`thing_000`": 30, "`thing_001`": 900}
    assert {name: part["billed"] for name, part in parts.items()} == billed
    assert (parts["`thing_000`"]["inflated"], parts["`thing_001`"]["inflated"]) == (False, True)
    assert f"Sending {len(received)} counting requests" in result.stderr


def test_an_escaped_namespace_description_is_flagged(provider):
    provider(lambda _path, body: (200, {"input_tokens": 500 + 4 * json.dumps(body).count("\\u")}))
    catalog = spec(many(2), ("openai", {"defer": "always"}))
    catalog["groups"]["things"]["description"] = "종목의 기준가와 주문 규격을 조회한다."
    parts = run_json("measure", write("c.yaml", catalog), "--target", "openai")["parts"]
    assert [part["part"] for part in parts[1:] if part["inflated"]] == ["the description of `things`"]


@pytest.mark.parametrize("message", ["tools.3.custom.input_schema: bad", "Schema is too complex."])
def test_a_rejection_is_shown_at_its_tool(message, provider):
    provider(lambda _path, body: refusal(message) if "thing_003" in str(body) else (200, {"input_tokens": 1}))
    output = run("measure", write("c.yaml", spec(many(6), "claude")), "--target", "claude", status=1).stdout
    assert f"rejected `thing_003`: `{message}`" in output
    assert "|   thing_003:" in output


@pytest.mark.parametrize("status", [400, 401, 404])
def test_a_key_is_never_printed(status, provider):
    provider(lambda _path, _body: refusal(f"cannot use {KEY}", status))
    result = run(
        "measure", write("c.yaml", spec(many(1), "openai")), "--target", "openai", status=1 if status == 400 else 2
    )
    assert result.output and KEY not in result.output


def test_nothing_is_sent_on_a_dry_run_or_without_a_key(provider, monkeypatch):
    received = provider(lambda _path, _body: (200, {}))
    write("c.yaml", spec(many(2), "openai", "chat"))
    assert "Would send 4 counting requests" in run("measure", "c.yaml", "--target", "openai", "--dry-run").stdout
    assert "works for" in run("measure", "c.yaml", "--target", "chat", status=2).stderr
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "OPENAI_API_KEY" in run("measure", "c.yaml", "--target", "openai", status=2).stderr
    assert received == []


def claudes_counter(_path, body):
    """Refuses what the real endpoint does, and what depends on that."""
    tools = body.get("tools", [])
    if any(tool.get("type", "memory").partition("_")[0] != "memory" or "allowed_callers" in tool for tool in tools):
        return refusal("Server tools are not supported in the count_tokens endpoint")
    if tools and all(tool.get("defer_loading") for tool in tools):
        return refusal("At least one tool must have defer_loading=false")
    if body.get("tool_choice", {}).get("name") not in {None, *(tool["name"] for tool in tools)}:
        return refusal("Tool not found in provided tools")
    loaded = sum(not tool.get("defer_loading") for tool in tools)
    return 200, {"input_tokens": 10 + 100 * loaded + 7 * ("- things: Things." in body.get("system", ""))}


def test_server_tools_are_left_out_of_claudes_count(provider):
    provider(claudes_counter)
    scripted = {"total": {"allowed_callers": ["code_execution"], "returns": {"type": "integer"}}}
    builtins = [{"type": "web_search_20250305", "name": "web_search"}, {"type": "memory_20250818", "name": "memory"}]
    write("c.yaml", spec(many(25) | scripted, ("claude", {"builtin_tools": builtins, "cache": "auto"})))
    result = run_json("measure", "c.yaml", "--target", "claude")
    assert result["left_out"] == ["`web_search`", "`code_execution`", "`tool_search_tool_bm25`", "`allowed_callers`"]
    assert {part["part"]: part["billed"] for part in result["parts"]} == {
        "the whole request": 217,
        "the system hint": 7,
        "all tools": 200,
        "the deferred definitions": 0,
        "loading `things`": 2500,
        "`total`": 100,
        "`memory_20250818`": 100,
    }


def test_a_server_tool_that_is_left_out_is_not_forced(provider):
    provider(claudes_counter)
    search = {"type": "web_search_20250305", "name": "web_search"}
    write("c.yaml", spec(many(2), ("claude", {"builtin_tools": [search], "tool_choice": {"tool": "web_search"}})))
    assert run_json("measure", "c.yaml", "--target", "claude")["parts"][0]["billed"] == 210


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_a_claude_target_that_defers_everything_is_measured_by_group(options, provider):
    provider(claudes_counter)
    output = run("measure", write("c.yaml", spec(many(25), "claude")), "--target", "claude", *options).stdout
    assert "loading `things`" in output
    assert "takes no server tools: `tool_search_tool_bm25`." in output


def test_a_rejection_of_a_deferred_tool_is_shown_at_it(provider):
    provider(lambda path, body: refusal("Too complex.") if "thing_003" in str(body) else claudes_counter(path, body))
    output = run("measure", write("c.yaml", spec(many(25), "claude")), "--target", "claude", status=1).stdout
    assert "rejected `thing_003`" in output
