"""Requests that reproduce public bug reports, each with its mended twin. The labels are model-labelled."""

import json

import pytest

from benchmarks.requests import errors, findings_for
from tests.support import ROOT
from toolcat.findings import RANK

CASES = [json.loads(line) for line in (ROOT / "tests/data/rejections.jsonl").read_bytes().splitlines()]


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
