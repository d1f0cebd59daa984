"""Damaged input gives findings, never a traceback."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.requests import findings_for
from tests.schema.generators import mutated, root_schema
from tests.support import ROOT, TARGETS, checked, load, spec
from toolcat.build.artifacts import artifacts
from toolcat.catalog.load import load_catalog
from toolcat.diff.review import review
from toolcat.engine.check import check_catalog
from toolcat.engine.fix import fix_tree
from toolcat.engine.lint import fails
from toolcat.facts.apis import apis
from toolcat.importer.sources import read_source
from toolcat.providers.request import read_request, request_profile
from toolcat.report.text import render_finding
from toolcat.source.json_reader import parse_json
from toolcat.source.trees import Tree
from toolcat.tokens.bounds import estimate
from toolcat.tokens.messages import read_conversation
from toolcat.util.errors import InputError

SEEDS = st.integers(0, 2**32)
CASES = [
    json.loads(line)
    for line in (ROOT / "tests/data/rejections.jsonl").read_text("utf-8").splitlines()
    if len(line) < 4000
]
EVERY_TARGET = [
    *TARGETS,
    ("openapi", TARGETS["gemini"] | {"schema_dialect": "openapi", "platform": "vertex"}),
    ("ollama", {"api": "openai-chat", "platform": "ollama"}),
]


def assert_reportable(findings):
    for finding in findings:
        assert finding.line >= 1 and finding.column >= 1 and finding.help
        assert finding.rule in render_finding(finding)


def damaged(random, value):
    for _ in range(random.randint(1, 3)):
        value = mutated(random, value)
    return value


@given(SEEDS)
def test_damaged_schemas(seed):
    random = Random(seed)
    schema = root_schema(random)
    tool = {"parameters": damaged(random, schema), "returns": damaged(random, schema), "examples": [{"a": 1}]}
    tool |= random.choice([{}, {"strict": True}, {"allowed_callers": ["code_execution"]}])
    result = checked(
        spec({"t": tool}, *EVERY_TARGET, schemas={"A": damaged(random, root_schema(random))} if seed % 2 else {})
    )
    assert_reportable(result.findings)
    if result.catalog.is_sound:
        assert artifacts(result.catalog, result.compiled)
        assert review(load(spec({"t": {"parameters": schema, "returns": schema}}, "mcp")), result).targets


@given(SEEDS)
def test_damaged_catalogs(seed):
    random = Random(seed)
    read = {"effect": "read", "result_cache": {"ttl": "5m", "scope": "user"}, "mcp": {"annotations": {"title": "R"}}}
    write = {"invalidates": [{"tool": "r", "match": {"a": "a"}}, "r"], "overrides": {"claude": {"strict": True}}}
    claude = {
        "cache": "1h",
        "budget": 900,
        "tool_choice": {"tool": "r"},
        "groups": ["things"],
        "system_prompt": "0.yaml",
    }
    claude |= {
        "builtin_tools": [{"type": "web_search_20250305", "name": "web_search"}],
        "capabilities": {"strict": True},
    }
    data = spec({"r": read, "w": write}, ("claude", claude), "openai", "mcp", rules={"empty-group": "info"}, version=1)
    result = checked([damaged(random, data)])
    assert_reportable(result.findings)
    if not fails(result.findings):
        assert artifacts(result.catalog, result.compiled)


@given(SEEDS)
def test_damaged_bytes(seed):
    random = Random(seed)
    text = bytearray((ROOT / "examples/broken/catalog.yaml").read_bytes())
    pieces = [
        b"\t",
        b"\x00",
        b"\xff",
        b"*a",
        b"&a ",
        b"<<: ",
        b"[",
        b"}",
        b"'",
        b"\n---\n",
        b"!x ",
        b"? ",
        b"\r",
        b"|\n",
        b"",
    ]
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text))
        text[at : at + random.choice([0, 1, 30])] = random.choice(pieces)
    tree = Tree("c.yaml", ("c.yaml",), lambda _: bytes(text))
    assert_reportable(check_catalog(load_catalog(tree)).findings)
    assert_reportable(fix_tree(tree)[1].findings)


@pytest.mark.parametrize("own_api", [True, False])
@given(SEEDS)
def test_damaged_requests(own_api, seed):
    random = Random(seed)
    case = random.choice(CASES)
    request = damaged(random, case["request"] | {"messages": [{"role": "user", "content": [{"text": "Hi"}]}]})
    api = case["api"] if own_api else random.choice(list(apis()))
    assert_reportable(findings_for(request, api, case["model"]))
    payload = read_request(request, request_profile(request, api, case["model"], None))
    assert estimate(payload, read_conversation(payload.body)).input_tokens >= 0
    try:
        assert read_source("x", parse_json("x.json", json.dumps(request)), None).tools
    except InputError as error:
        assert "x.json:1:" in str(error)
