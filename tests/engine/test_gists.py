"""For each gist, an edit inside one tool or group that changes a finding of the whole catalog."""

from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import STRING, TARGETS, obj, write
from toolcat.catalog.drafts import REVIEW_MARK
from toolcat.engine.reuse import check_tree
from toolcat.rules import RULES
from toolcat.source.trees import disk_tree

CLAUDE, OPENAI = TARGETS["claude"], TARGETS["openai"]
MCP = {"api": "mcp"}
LONG = {"description": "Another word. " * 1500}
TREE = obj(children={"type": "array", "items": {"$ref": "#"}})


class Case(NamedTuple):
    target: dict
    edit: dict
    tool: dict = {}  # noqa: RUF012 (never changed)


CASES = {
    "_long_descriptions": Case(MCP, LONG),
    "_flaws": Case(MCP, {"parameters": obj(id=STRING) | {"anyOf": [{"required": ["id"]}, {"maxProperties": 0}]}}),
    "_what_deferring_saves": Case(CLAUDE | {"defer": "always"}, LONG),
    "_description_keys": Case(OPENAI, {"description": "Show one user."}),
    "_unspaced_tools": Case(CLAUDE | {"defer": "always"}, {"description": "注文を一覧にして表示します。"}),
    "_is_a_draft": Case(OPENAI, {}),
    "_schemas_that_are_summed": Case(
        CLAUDE,
        {"parameters": obj(**{f"note_{index}": STRING for index in range(30)}) | {"required": []}},
        {"strict": True},
    ),
    "_recursions": Case(CLAUDE, {"parameters": TREE}, {"allowed_callers": ["code_execution"]}),
    "_share_of_the_minimum": Case(CLAUDE | {"cache": "5m"}, LONG),
    "_uncached_bytes": Case(CLAUDE, LONG),
    "_what_the_budget_covers": Case(OPENAI | {"budget": 900}, LONG),
    "_mentions_and_names": Case(OPENAI, {"description": "Call `drop_everything` first."}),
    "_matchable_arguments": Case(
        OPENAI,
        {"parameters": obj(key=STRING)},
        {"effect": "read", "result_cache": {"ttl": "5m"}},
    ),
}


def save(topic, tool, comment=""):
    name = f"get_{topic}"
    entry = {"description": f"Show one {topic}.", "parameters": obj(id=STRING)} | tool
    write(f"catalog/{topic}.yaml", {"tools": {name: entry}})
    path = Path(f"catalog/{topic}.yaml")
    group = f"groups:\n  {topic}:\n    {comment}\n    description: The {topic} records.\n    tools: [{name}]\n"
    path.write_text(f"{path.read_text()}\n{group}")


def findings_after_the_edit(name):
    """Those of a warm check, and of a cold one."""
    case = CASES[name]
    write("catalog/targets.yaml", {"targets": {"a": case.target}})
    save("order", case.tool)
    save("user", {})
    writer = {"effect": "write", "invalidates": [{"tool": "get_order", "match": {"id": "id"}}]}
    save("parcel", writer if "result_cache" in case.tool else {})
    earlier = check_tree(disk_tree(Path("catalog")), (), "", None).snapshot
    assert earlier
    save("order", case.tool | case.edit, "" if case.edit else REVIEW_MARK)
    return [check_tree(disk_tree(Path("catalog")), (), "", each).findings for each in (earlier, None)]


def test_every_gist_has_a_case():
    assert sorted(gist.summarize.__name__ for gist in RULES.gists) == sorted(CASES)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("is_kept", [True, False])
def test_a_warm_check_is_right_with_that_gist_alone_and_wrong_without_it(name, is_kept, here, monkeypatch):
    gists = [gist for gist in RULES.gists if gist.summarize.__name__ == name and is_kept]
    monkeypatch.setattr(RULES, "gists", gists)
    warm, cold = findings_after_the_edit(name)
    assert (warm == cold) is is_kept
