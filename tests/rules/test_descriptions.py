"""Rules on what descriptions say."""

import json

import pytest

from benchmarks import findability
from benchmarks.requests import findings_for
from tests.support import ROOT, STRING, TARGETS, found, levels, load, obj, run, spec, write
from toolcat.catalog.model import Group
from toolcat.engine.check import open_catalog
from toolcat.rules.hints import Member, unhinted_tools

LABELLED = [json.loads(line) for line in (ROOT / "tests/data/group-descriptions.jsonl").read_bytes().splitlines()]


def members(catalog, names):
    return tuple(Member(tool.name, tool.description, tool.effect) for tool in map(catalog.tools.get, names))


def messages(catalog, rule):
    return [finding.message for finding in found(catalog) if finding.rule == rule]


def with_description(text, *targets, argument=""):
    parameters = obj(page_size={"type": "integer", "description": argument}, sort={"enum": ["created_at"]})
    tools = {
        "list_orders": {"description": text, "parameters": parameters, "returns": obj(next_cursor=STRING)},
        "get_order_info": {"description": "Get one.", "parameters": obj(order_id=STRING, limit=STRING)},
        "search": {"description": "Search."},
    }
    return spec(tools, *targets)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("See order_info for more.", "order_info"),
        ("To change one, use the 'update_order' tool.", "update_order"),
        ("Use the getOrderInfo tool.", "getOrderInfo"),
        ("Then call `chart_orders`.", "chart_orders"),
        ("Use `chart_orders` to draw them.", "chart_orders"),
        ('When the "pagesize" parameter is empty, all are listed.', "pagesize"),
        ("Use `get_order_info` or `get_parcel` first.", "get_parcel"),
        ("Run `verify_address` first.", "verify_address"),
        ("Call get_order_inf first.", "get_order_inf"),
        ("먼저 `lookup_order`를 호출하세요.", "lookup_order"),
        ("Set `limit` to 5 for fewer.", "limit"),
        ("Set `dry_run=true` first.", "dry_run"),
        ("Pass `page_token` for the next page.", "page_token"),
        ("List.\n\nArgs:\n    page_size: How many.\n    metadata (dict): More.\n", "metadata"),
    ],
)
def test_a_name_that_leads_nowhere(text, name):
    (message,) = messages(with_description(text), "dangling-mention")
    assert f"names `{name}`" in message


@pytest.mark.parametrize(
    "text",
    [
        "Call `get_order_info` next, or use the `search` tool.",
        "Set `page_size` to 5. Use `created_at` to sort. Pass `next_cursor` back.",
        "Pass `order_id` to get_order_info, and set `limit` there.",
        "Use the `nextPage` value from the last response.",
        "Rows have created_by and line_items. Use `git` or `true`.",
        "There is no `dry_run` parameter. Do not use `old_orders`.",
        "Returns each with its order_info. Use `has_more` to page, and query the `order_info` table.",
        "Appends the utm_source parameter to the URL. The `timeout` parameter is not supported.",
        "A command-line tool, like the GitHub tool.",
        "List.\n\nArgs:\n    ctx: Context.\n    sort: Has:\n        - field: Its name.\nReturns:\n    rows: All.\n",
    ],
)
def test_other_names_are_left_alone(text):
    assert messages(with_description(text), "dangling-mention") == []


def test_an_arguments_description_is_read_too():
    assert len(messages(with_description("List.", argument="See order_info."), "dangling-mention")) == 1
    assert messages(with_description("List.", argument="Use `updated_at`, or set `x` to 1."), "dangling-mention") == []


@pytest.mark.parametrize(("text", "count"), [("See get_order_info.", 1), ("Try `search`.", 1), ("To search, wait.", 0)])
def test_a_tool_that_one_target_leaves_out(text, count):
    catalog = with_description(text, "claude", ("openai", {"exclude": ["get_*", "search"]}))
    assert [each.targets for each in found(catalog) if each.rule == "dangling-mention"] == [("openai",)] * count


def test_a_hidden_argument(here):
    write("tools.json", [{"name": "wipe", "description": "Try dry_run first.", "inputSchema": obj(dry_run=STRING)}])
    overlay = {"wipe": {"from": "it", "arguments": {"dry_run": {"hidden": True}}}}
    write("catalog/c.yaml", {"sources": {"it": {"file": "../tools.json"}}, "tools": overlay})
    run("sync")
    assert "names its argument `dry_run`, which is hidden" in run("check", status=None).stdout


@pytest.mark.usefixtures("corpus")
def test_the_known_faults_of_real_catalogs():
    mentions = findability.dangling_mentions()
    known = {"github": "update_issue", "heroku": "app_info", "brave-search": "results_filter", "chroma": "metadata"}
    assert {name: [each.split("`")[3] for each in mentions[name]] for name in known} == {
        name: [missing] for name, missing in known.items()
    }


def test_tools_with_one_description_are_one_finding():
    tools = {"a": {"description": "Show it."}, "b": {"description": "show it\n"}, "c": {"description": "Show it."}}
    assert messages(spec(tools | {"d": {}, "e": {}}), "duplicate-description") == [
        "`a`, `b` and `c` have the same description"
    ]


@pytest.mark.parametrize(
    ("name", "description", "search", "fires"),
    [
        ("doIt2", "TODO", "bm25", True),
        ("get_weather", "TODO", "bm25", False),
        ("run", "급여 계산", "bm25", False),
        ("list_hives", "養蜂場にある巣箱を一覧にします。", "bm25", True),
        ("list_hives", "養蜂場にある巣箱を一覧にします。", "regex", False),
        ("list_hives", "List the hives in a bee yard. 養蜂場 巣箱 一覧", "bm25", False),
    ],
)
def test_a_deferred_tool_needs_something_to_be_found_by(name, description, search, fires):
    tool = {"name": name, "description": description, "input_schema": obj(), "defer_loading": True}
    tools = [{"type": f"tool_search_tool_{search}", "name": f"tool_search_tool_{search}"}, tool]
    assert (("unsearchable-tool", "warning") in levels(findings_for(tools, "anthropic", None))) is fires


def test_a_draft_is_reported_until_its_mark_is_removed(here):
    write("tools.json", [{"name": "track", "description": "Track a parcel.", "inputSchema": obj()}])
    run("import", "tools.json")
    assert "info[unreviewed-draft]" in run("check", "--show", "info").stdout
    write("catalog/targets.yaml", {"targets": {"openai": TARGETS["openai"] | {"defer": "always"}}})
    assert "warning[unreviewed-draft]" in run("check").stdout
    for path in (here / "catalog").iterdir():
        path.write_text("".join(line for line in path.read_text().splitlines(True) if "TODO" not in line))
    assert "unreviewed-draft" not in run("check").stdout


@pytest.mark.parametrize("case", LABELLED, ids=lambda case: case["description"][:30])
def test_group_descriptions(case, trading):
    group = trading.groups[case["group"]]
    unhinted = unhinted_tools(Group(group.name, case["description"], ()), members(trading, group.tools))
    assert (not unhinted) is case["informative"]


@pytest.mark.parametrize(
    ("description", "tools"),
    [
        ("Branches and PRs.", ["list_branches", "get_pull_request"]),
        ("Branches, pull requests.", ["get_branch", "merge_pr"]),
    ],
)
def test_an_acronym_is_a_hint(description, tools):
    catalog = load(spec({name: {"description": "Do it."} for name in tools}))
    assert unhinted_tools(Group("code", description, ()), members(catalog, tools)) == []


@pytest.mark.parametrize(
    ("description", "tools"),
    [
        ("Read and send email.", [("send_message", "Send an email.", "write"), ("list_messages", "Lists emails.")]),
        ("Search and book flights.", [("create_flight_booking", "Book a flight.", "write"), ("get_flight", "Get it.")]),
    ],
)
def test_a_tools_own_first_words_are_a_hint(description, tools):
    assert unhinted_tools(Group("email", description, ()), tuple(Member(*tool) for tool in tools)) == []


@pytest.fixture(scope="module")
def trading():
    return open_catalog(ROOT / "catalog")
