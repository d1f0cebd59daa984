"""Real changes to GitHub's MCP tools."""

import pytest

from benchmarks.corpus import records
from tests.support import run_json, write

REASONS = {
    "drop-root-anyof": [
        "the argument object no longer has `anyOf:",
        "the argument object no longer has `dependentSchemas:",
    ],
    "add-root-anyof-hides-narrowing": [
        "the argument object now has `anyOf:",
        "the argument object now has `dependentSchemas:",
        "the argument `body` now has `minLength: 1`",
        "the argument `comment_id` went from number to integer",
    ],
    "open-object-to-oneof": [
        "`updated_field` must now be an object with",
        "`updated_field.value` is new and required",
        "`updated_field` no longer takes other properties",
    ],
    "enum-case": ["can no longer be `low`, `medium` or `high`", "can now be `LOW`, `MEDIUM` or `HIGH`"],
    "argument-renamed": ["`issueNumber` was removed; it is likely renamed to `issue_number`"],
    "default-now-private": ["`private` has its `default` changed: none → `true`"],
    "hint-becomes-destructive": ["the effect rose from `write` to `destructive`"],
    "readonlyhint-omitted-destructive-false": ["openWorldHint` changed: none → `true`"],
    "empty-properties-added": [],
    "keywords-reordered": [],
}


@pytest.mark.parametrize("id", REASONS)
def test_a_real_change_is_judged_for_its_true_reason(id, corpus, here):
    (case,) = (record for record in records("suites/github-history.jsonl") if record["id"] == id)
    files = (write(f"{side}.json", {"tools": [case[side]]}) for side in ("before", "after"))
    changes = run_json("diff", "--api", "mcp", *files, status=int(case["breaking"]))["changes"]
    messages = [change["message"] for change in changes]
    assert len(messages) == len(REASONS[id]), messages
    assert all(reason in message for reason, message in zip(REASONS[id], messages, strict=True)), messages
