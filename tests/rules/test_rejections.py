"""Requests that reproduce public bug reports, each with its mended twin. The labels are model-labelled."""

import json

import pytest

from benchmarks.requests import errors, findings_for
from tests.support import ROOT

CASES = [json.loads(line) for line in (ROOT / "tests/data/rejections.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_fault_is_found_and_the_twin_passes(case):
    bad, twin = (findings_for(case[key], case["api"], case["model"]) for key in ("request", "fixed"))
    assert errors(twin) == []
    if case["still_current"] == "no":
        assert errors(bad) == []
    elif case["still_current"] == "yes" and case["effect"] == "rejected":
        assert errors(bad)
    else:
        assert {finding.message for finding in bad} - {finding.message for finding in twin}
