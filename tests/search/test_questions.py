"""`test` and `search`."""

import json
from pathlib import Path

import pytest

from benchmarks import findability
from tests.search.shop import crowded, shop
from tests.support import TARGETS, commit_all, process, run, run_json, write
from toolcat.importer.yaml_writer import to_yaml

pytestmark = pytest.mark.usefixtures("here")


def outcome(catalog, *options, status):
    write("c.yaml", catalog)
    rows = run_json("test", "c.yaml", *options, status=status)["questions"]
    return [(row["rank"], row["group_rank"], row["passed"]) for row in rows]


def test_a_question_that_finds_its_tool_and_group_passes():
    assert outcome(shop(), status=0) == [(1, 1, True)]
    assert "stands in for a model's" in run("test", "c.yaml").stdout


def test_a_failure_shows_what_outranks_the_tool_and_the_words_that_it_lacks():
    assert outcome(crowded(shop(questions=["Where is my lost parcel?"]), 5), status=1) == [(6, 1, False)]
    output = run("test", "c.yaml", status=1).stdout
    assert "ranks it 6th; first: `parcel_0`, `parcel_1` and `parcel_2`" in output
    assert "it lacks `lost`" in output
    assert "questions: [" in output


@pytest.mark.parametrize(("within", "status"), [(5, 1), (6, 0)])
def test_within_moves_the_bound(within, status):
    catalog = crowded(shop(questions=[{"text": "parcel", "within": within}]), 5)
    assert outcome(catalog, status=status) == [(6, 1, not status)]


@pytest.mark.parametrize(
    ("target", "defer", "passed"), [("openai", "always", False), ("openai", "never", True), ("claude", "always", True)]
)
def test_the_group_counts_only_where_it_is_a_namespace(target, defer, passed):
    catalog = shop(target, defer=defer)
    catalog["groups"]["orders"]["description"] = "Orders."
    assert outcome(catalog, status=int(not passed)) == [(1, None, passed)]


def test_each_target_is_searched_by_what_it_sends():
    catalog = shop()
    catalog["targets"]["claude"] = TARGETS["claude"]
    catalog["tools"]["get_order"]["overrides"] = {"claude": {"description": "Get an order."}}
    assert outcome(catalog, status=1) == [(None, 1, False)]
    assert outcome(catalog, "--target", "openai", status=0) == [(1, 1, True)]
    catalog["targets"]["claude"] = TARGETS["claude"] | {"exclude": ["get_order"]}
    assert outcome(catalog, status=0) == [(1, 1, True)]
    assert outcome(catalog, "--target", "claude", status=1) == []


def test_a_question_in_another_script_is_not_judged():
    korean = "내 택배 어디쯤이야?"
    assert outcome(shop(questions=["parcel", korean]), status=0) == [(1, 1, True), (None, None, None)]
    assert "1 passed, 1 not judged" in run("test", "c.yaml").stdout
    assert outcome(shop(questions=[korean]), status=1) == [(None, None, None)]


def test_a_korean_tool_is_judged_though_its_group_is_in_english():
    catalog = shop(questions=["택배가 어디쯤이야?"])
    catalog["tools"]["get_order"]["description"] = "주문과 택배의 위치를 조회한다."
    assert outcome(catalog, status=0) == [(1, None, True)]
    assert "the group is not judged" in run("test", "c.yaml").stdout


def test_no_questions_is_no_pass():
    assert outcome(shop(questions=[]), status=1) == []
    assert "has `questions`" in run("test", "c.yaml", status=1).stderr


@pytest.mark.parametrize(
    "question", ["", " ", 3, {"within": 2}, {"text": "parcel", "within": 0}, {"text": "a", "top": 1}]
)
def test_a_malformed_question_is_an_error(question):
    write("c.yaml", shop(questions=["parcel", question]))
    assert "c.yaml:" in run("test", "c.yaml", status=1).stdout


def test_questions_reach_no_built_file():
    write("c.yaml", shop(questions=["Where is my zebra?"]) | {"targets": TARGETS})
    run("build", "c.yaml")
    assert [path for path in Path("payloads").iterdir() if "zebra" in path.read_text()] == []


def test_a_sources_tool_takes_questions():
    write("tools.json", [{"name": "track", "description": "Track a parcel.", "inputSchema": {"type": "object"}}])
    run("add", "post", "--file", "tools.json")
    write("catalog/questions.yaml", {"tools": {"track": {"from": "post", "questions": ["parcel", "zebra"]}}})
    (finding,) = run_json("test", status=1)["findings"]
    assert (finding["file"], "zebra" in finding["message"]) == ("catalog/questions.yaml", True)
    assert "sync" not in json.dumps(finding)


def test_a_misplaced_tool_is_found_without_questions_and_can_be_ignored():
    catalog = shop()
    catalog["groups"]["orders"]["tools"].append(catalog["groups"]["billing"]["tools"].pop())
    write("c.yaml", catalog)
    assert "`get_invoice` is much closer to the group `billing`" in run("test", "c.yaml").stdout
    run("test", "c.yaml", "--fail-on", "warning", status=1)
    write("c.yaml", to_yaml(catalog).replace("  orders:\n", "  orders:  # toolcat: ignore[misplaced-tool] why\n"))
    assert run_json("test", "c.yaml")["findings"] == []
    assert "unused-ignore" not in run("check", "c.yaml").stdout
    write("c.yaml", to_yaml(shop()).replace("  orders:\n", "  orders:  # toolcat: ignore[misplaced-tool] why\n"))
    assert "unused-ignore" in run("test", "c.yaml").stdout


def test_search_shows_the_words_that_matched():
    write("c.yaml", shop())
    result = run_json("search", "refunding my invoices", "c.yaml", "--top", "1")
    assert [(row["name"], row["words"]) for row in result["tools"]] == [("refund_invoice", ["refunding", "invoices"])]
    assert [row["name"] for row in result["groups"]] == ["billing"]
    assert "No tool has any of these words." in run("search", "zebra", "c.yaml", status=1).stdout


def test_the_hook_tests_only_a_catalog_that_is_touched():
    write("catalog/c.yaml", shop(questions=["zebra"]))
    write("other.txt", "")
    commit_all()
    assert process("hook", "test", "catalog", "other.txt").returncode == 0
    assert process("hook", "test", "catalog", "catalog/c.yaml").returncode == 1


@pytest.mark.usefixtures("corpus")
def test_recall_on_real_questions():
    azure = findability.recall("azure", findability.azure_groups())
    assert azure["top 5"] >= 0.94
    assert azure["group top 3"] >= 0.92
    assert findability.recall("bfcl-live-multiple", {})["top 5"] >= 0.90
