"""Logs as people have them."""

import codecs
import gzip
import json
import random

import pytest

from benchmarks.requests import findings_for
from tests.logs.support import claude, findings, tool, write_log
from tests.rules.test_rejections import CASES
from tests.support import obj, process, run, run_json, write
from toolcat.findings import Violation
from toolcat.logs.lint import lint_log
from toolcat.logs.reading import read_log
from toolcat.providers.recognize import api_of_request
from toolcat.providers.request import RequestOptions
from toolcat.rules.ruleset import RuleSet
from toolcat.source.json_lines import open_json

pytestmark = pytest.mark.usefixtures("here")

GOOD, BAD = claude([tool("find")]), claude([tool("bad name")], system="Other.")
GOOD_LINE, BAD_LINE = json.dumps(GOOD).encode(), json.dumps(BAD).encode()
ASK = [{"role": "user", "content": "Hello."}]


def places(found):
    return [(each["rule"], each["line"], each["column"], each.get("lines")) for each in found]


def checked(content, name="log.txt", status=1):
    return run_json("check", "--api", "auto", write(name, content), status=status)["findings"]


def name_column(record):
    return json.dumps(record, ensure_ascii=False).index('"name": "bad name"') + 1


def test_a_repeat_is_folded_at_its_first_line_whatever_the_line_ends():
    content = codecs.BOM_UTF8 + b"\r\n".join([GOOD_LINE, b"", BAD_LINE, BAD_LINE, b"  ", codecs.BOM_UTF8 + BAD_LINE])
    assert places(checked(content)) == [("invalid-name", 3, name_column(BAD), [[3, 4], [6, 6]])]
    text = run("check", "--api", "anthropic", "log.txt", status=1).stdout
    assert text.count("error[") == 1
    assert "on 3 lines: 3-4 and 6" in text
    assert text.endswith("1 error in 4 requests.\n")


def test_the_excerpt_of_a_long_line_points_at_the_fault():
    write_log("log.jsonl", GOOD, claude([tool("a"), tool("bad name")], system="Other."))
    source, underline = run("check", "--api", "auto", "log.jsonl", status=1).stdout.split("\n")[2:4]
    assert source[underline.index("^") : underline.rindex("^") + 1] == '"name": "bad name"'


@pytest.mark.parametrize(
    "wrap",
    [
        lambda request: {"custom_id": "é", "params": request},
        lambda request: {"method": "POST", "url": "/v1/messages", "body": request},
        lambda request: {"recordId": "1", "modelInput": request},
        lambda request: {"request": {"body": request}, "response": {"tools": request["tools"]}},
    ],
)
@pytest.mark.parametrize("name", ["one.json", "log.jsonl"])
def test_a_wrapped_request_is_located_in_its_record(wrap, name):
    (found,) = checked(json.dumps(wrap(BAD), ensure_ascii=False).encode(), name)
    assert (found["rule"], found["line"], found["column"]) == ("invalid-name", 1, name_column(wrap(BAD)))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (GOOD_LINE[:500], "the last line is cut short"),
        (GOOD_LINE[:-1] + b', "top_p": NaN}', "JSON has no number `nan`"),
        (b'{"top_p": NaN, ' + GOOD_LINE[1:], "JSON has no number `nan`"),
        (GOOD_LINE[:-1] + b', "tools": []}', "the key `tools` stands twice here"),
        (GOOD_LINE + GOOD_LINE, "the file holds more than one JSON value"),
        (b'{"a": "\xff"}\n', "the file is not UTF-8 (byte 0xff)"),
        (b"INFO started\n", "bad JSON: expecting value"),
        (b'{"event": "start"}', "this is in the shape of no API"),
        (b"null\n", "this is in the shape of no API"),
    ],
)
def test_a_line_that_cannot_be_read_fails_both_commands(line, message):
    (found,) = checked(GOOD_LINE + b"\n" + line)
    assert (found["line"], found["message"]) == (2, message)
    priced = run_json("tokens", "--api", "auto", "log.txt", status=1)
    assert (priced["logs"][0]["requests"], priced["findings"]) == (1, [found])


def test_a_log_may_start_in_the_middle_of_a_line():
    assert [(each["rule"], each["line"]) for each in checked(GOOD_LINE[90:] + b"\n" + BAD_LINE)] == [
        ("invalid-syntax", 1),
        ("invalid-name", 2),
    ]


@pytest.mark.parametrize("content", [b"", b"\n\n", gzip.compress(GOOD_LINE, mtime=0), "{}\n{}\n".encode("utf-16")])
def test_a_log_that_holds_no_text_is_one_error(content):
    assert [each["rule"] for each in checked(content, "log.jsonl")] == ["invalid-syntax"]


@pytest.mark.parametrize("line", [{}, {"model": "claude-sonnet-5", "content": [], "usage": {}}])
def test_a_line_that_is_no_request_is_not_taken_for_one_without_tools(line):
    assert places(findings(GOOD, line, api="anthropic", status=1)) == [("malformed-request", 2, 1, [[2, 2]])]


def test_requests_without_tools_are_reported_only_if_all_are():
    plain = {"model": "gpt-5.4", "messages": ASK}
    assert findings(GOOD, plain, status=0) == []
    assert places(findings(plain, plain)) == [("no-tools", 1, 1, [[1, 2]])]


@pytest.mark.parametrize(
    ("content", "subject"),
    [(json.dumps(GOOD, indent=1).encode(), "1 file"), (GOOD_LINE + b"\n" + GOOD_LINE, "2 requests")],
)
def test_standard_input(content, subject):
    assert process("check", "--api", "auto", "-", input=content).stdout.decode() == f"No problems in {subject}.\n"
    assert b"<stdin>" in process("tokens", "--api", "auto", "-", input=content).stdout


@pytest.mark.parametrize(
    ("request_", "api"),
    [
        ({"model": "gpt-5.4", "messages": ASK}, "openai-chat"),
        ({"model": "claude-sonnet-5", "messages": ASK}, "anthropic"),
        ({"model": "claude-sonnet-5", "messages": ASK, "tools": [{"function": {}}]}, "openai-chat"),
        ({"system": "Be brief.", "messages": ASK, "tools": [{"function": {}}]}, "anthropic"),
        ({"input": "Hello.", "tools": [{"type": "function", "function": {}}]}, "openai-responses"),
        ({"model": "gemini-3.8-flash", "input": "Hello."}, "gemini-interactions"),
        ({"contents": [], "tools": [{"googleSearch": {}}]}, "gemini"),
        ({"system": [{"text": "Be brief."}], "messages": [{"content": [{"text": "Hello."}]}]}, "bedrock"),
        ({"jsonrpc": "2.0", "result": {"tools": [{"name": "a", "inputSchema": obj()}]}}, "mcp"),
        ({"model": "gpt-5.4"}, None),
    ],
)
def test_a_requests_own_keys_count_before_its_tools(request_, api):
    assert api_of_request(request_) == api


@pytest.mark.parametrize("api", sorted({case["api"] for case in CASES}))
def test_each_line_gets_the_findings_that_it_would_get_alone(api):
    """Tool lists come back beside other requests' settings, so whatever is wrongly reused shows."""
    generator = random.Random(0)
    own = [
        case["request"] | {"model": case["model"]}
        for case in CASES
        if case["api"] == api and type(case["request"]) is dict
    ]
    own = own or [{"tools": case["request"]} for case in CASES if case["api"] == api]
    requests = []
    for _ in range(150):
        tools, other = generator.choice(own[:8]), generator.choice(own)
        requests.append(other | {key: tools[key] for key in ("tools", "model") if key in tools})
    with open_json(str(write_log("log.jsonl", *requests))) as log:
        found = lint_log(read_log(log, RequestOptions(api))).findings
    for line, request in enumerate(requests, 1):
        folded = [each for each in found if any(first <= line <= last for first, last in each.lines)]
        outcomes = [
            {(each.rule, each.severity, each.help) for each in side if each.rule not in ("no-tools", "unstable-tools")}
            for side in (folded, findings_for(request, api, None))
        ]
        assert outcomes[0] == outcomes[1]


def test_only_a_rule_that_reads_the_conversation_runs_for_every_request():
    rules, calls = RuleSet(), []

    @rules.request.rule("error")
    def on_tools(payload):
        calls.append("tools")
        return [Violation("loaded", each.path, "") for each in payload.loaded]

    @rules.request.rule("error")
    def on_turns(payload):
        calls.append("turns")
        return [Violation("long", ("messages",), "")] if len(payload.body["messages"]) > 1 else []

    with open_json(str(write_log("log.jsonl", GOOD, claude([tool("find")], "More."), GOOD))) as log:
        found = lint_log(read_log(log, RequestOptions("auto")), rules).findings
    assert calls == ["tools", "turns", "turns", "turns"]
    assert [(each.rule, each.lines) for each in found] == [("on-tools", ((1, 3),)), ("on-turns", ((2, 2),))]
