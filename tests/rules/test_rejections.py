"""Requests that reproduce public bug reports, each with its mended twin. The labels are model-labelled."""

import json
import re

import pytest

from benchmarks.requests import errors, findings_for
from tests.support import ROOT, run, run_json, write
from toolcat.findings import RANK

CASES = [json.loads(line) for line in (ROOT / "tests/data/rejections.jsonl").read_bytes().splitlines()]
MORE_CASES = [json.loads(line) for line in (ROOT / "tests/data/more-rejections.jsonl").read_bytes().splitlines()]


def options_of(case):
    return [word for key in ("api", "model", "platform") if case.get(key) for word in (f"--{key}", case[key])]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_fault_is_found_and_the_twin_passes(case):
    bad, twin = (findings_for(case[key], case["api"], case["model"]) for key in ("request", "fixed"))
    assert errors(twin) == []
    own = [finding for finding in bad if finding.message not in {other.message for other in twin}]
    gravest = max(own, key=lambda finding: RANK[finding.severity], default=None)
    assert (gravest and gravest.rule) == case["expected_rule"]
    if case["still_current"] == "no":
        assert errors(bad) == []
    elif case["still_current"] == "yes" and case["effect"] == "rejected":
        assert gravest.severity == "error"
    else:
        assert gravest


@pytest.mark.parametrize("case", MORE_CASES, ids=lambda case: case["id"])
def test_hosts_clients_and_histories(case, here):
    bad, twin = (write(f"{key}.json", case[key]) for key in ("request", "fixed"))
    twins = run_json("check", *options_of(case), twin)["findings"]
    if "before" in case:
        result = run(
            "diff", *options_of(case), write("before.json", case["before"]), bad, "--format", "json", status=None
        )
        review = json.loads(result.stdout)
        assert review["changes"] or review["targets"][0]["cache_invalidated"]
        assert result.exit_code == 1 or case["expect"] == "finding"
        return
    findings = run_json("check", *options_of(case), bad, status=None)["findings"]
    own = {each["severity"] for each in findings if each["message"] not in {other["message"] for other in twins}}
    assert "error" in own if case["expect"] == "error" else own


@pytest.mark.parametrize(
    "case",
    [case for case in MORE_CASES if re.search("bound|anyof|ref-desc|slash|shorthand|boolean|flag|07", case["id"])],
    ids=lambda case: case["id"],
)
def test_build_avoids_a_fault_in_a_schema(case, here):
    run("import", write("request.json", case["request"]), "--api", case["api"])
    write(
        "catalog/targets.yaml",
        {"targets": {"it": {key: case[key] for key in ("api", "model", "platform") if case.get(key)}}},
    )
    run("build")
    assert run_json("check", *options_of(case), "payloads/it.json")["findings"] == []
