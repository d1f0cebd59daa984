"""The bad and good examples on every rule's page."""

import json
import re
from textwrap import dedent

import pytest

from benchmarks.requests import findings_for
from tests.support import checked, many
from toolcat.engine.lint import lint_search
from toolcat.rules import RULES
from toolcat.search.questions import Searchable
from toolcat.source.yaml_reader import parse_yaml

EXAMPLE = re.compile(r"^(Bad|Good)(?:, with `--api (\S+)`)?:\n\n((?:    .*\n?)+)", re.MULTILINE)
NEED_MORE_THAN_A_FILE = {"unread-file", "stale-lock", "provider-rejection", "unstable-tools"}  # Each has its own test.


def findings_of(text, api):
    if api:
        return findings_for(json.loads(text), api, None)
    if more := re.search(r"# \.\.\.and (\d+) more tools( in this group)?", text):
        data, extra = parse_yaml("example", text).data, many(int(more[1]))
        data["tools"] |= extra
        for group in data["groups"].values() if more[2] else ():
            group["tools"] += extra
        return checked(data).findings
    result = checked(text)
    return result.findings + lint_search(result.catalog, list(map(Searchable, result.compiled)))


@pytest.mark.parametrize("name", [name for name in RULES if name not in NEED_MORE_THAN_A_FILE])
def test_the_bad_example_fires_and_the_good_one_does_not(name):
    examples = {kind: (dedent(text), api) for kind, api, text in EXAMPLE.findall(RULES[name].page)}
    assert name in [finding.rule for finding in findings_of(*examples["Bad"])]
    good = [f for f in findings_of(*examples["Good"]) if f.rule != "ungrouped-tool" or "groups:" in examples["Good"][0]]
    assert [f.message for f in good if f.rule == name or f.severity == "error"] == []
