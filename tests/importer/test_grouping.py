import random
import re
from pathlib import Path

import pytest

from benchmarks.corpus import ABSENT, CORPUS, catalogs
from benchmarks.grouping import adjusted_rand_index, scores
from benchmarks.real_catalogs import checked, imported
from tests.importer.support import MCP
from tests.support import run, run_json, write
from toolcat.importer.grouping import draft_description, propose_groups
from toolcat.rules.groups import MOST_GROUP_TOOLS

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason=ABSENT)

VERBS = ("get", "list", "create", "update", "delete", "archive")
WORDS = "get and or to in batch post search request the a info user users 도구 é 2 X URLs sign tool , . ( ` - /"


def bare(*names):
    return {name: {} for name in names}


def described(**descriptions):
    return {name: {"description": text} for name, text in descriptions.items()}


def crud(*nouns, pattern="{verb}_{noun}"):
    return bare(*(pattern.format(verb=verb, noun=noun) for noun in nouns for verb in VERBS))


def members(tools, label="acme"):
    return {name: group["tools"] for name, group in propose_groups(label, tools)}


def test_a_few_tools_are_one_group_in_their_own_order():
    assert members(bare("send_mail", "get_invoice")) == {"acme": ["send_mail", "get_invoice"]}


@pytest.mark.parametrize("pattern", ["{verb}_{noun}", "acme_{verb}_{noun}", "acme-{verb}-{noun}", "API.{verb}.{noun}"])
def test_tools_are_grouped_by_topic(pattern):
    groups = propose_groups("acme", crud("invoice", "pull_request", "policy", pattern=pattern))
    assert [(name, group["description"], len(group["tools"])) for name, group in groups] == [
        ("acme_invoices", "Use Acme to get, create, update, delete and archive invoices.", 6),
        ("acme_policies", "Use Acme to get, create, update, delete and archive policies.", 6),
        ("acme_pull_requests", "Use Acme to get, create, update, delete and archive pull requests.", 6),
    ]


def test_prefixes_come_before_like_words():
    tools = crud("table", "server", pattern="mysql_{noun}_{verb}") | crud("table", "server", pattern="pg_{noun}_{verb}")
    groups = members(tools | bare("grafana_list"))
    assert {name: len(names) for name, names in groups.items()} == {"acme_grafana": 1, "acme_mysql": 12, "acme_pg": 12}


def test_a_prefix_with_too_many_tools_is_split_and_keeps_to_itself():
    tools = crud("agent", "model", "thread", pattern="ai_{noun}_{verb}")
    tools |= crud("agent", "model", pattern="ops_{noun}_{verb}")
    for names in members(tools).values():
        assert len(names) <= MOST_GROUP_TOOLS
        assert len({name.split("_")[0] for name in names}) == 1


@pytest.mark.parametrize("pages", [("page",), ("page", "space", "blog", "label", "task")])
def test_two_products_in_one_source_keep_their_own_names(pages):
    topics = ("board", "epic", "issue", "sprint", "version", "worklog")
    tools = crud(*topics, pattern="jira_{verb}_{noun}") | crud(*pages, pattern="wiki_{verb}_{noun}")
    groups = dict(propose_groups("acme", tools))
    assert [name for name in groups if "jira" in name] == [f"acme_jira_{topic}s" for topic in topics]
    for name, group in groups.items():
        product = name.split("_")[1]
        assert all(tool.startswith(product) for tool in group["tools"])
        assert group["description"].startswith(f"Use Acme {product.title()} to get")


def test_descriptions_group_tools_whose_names_say_nothing():
    tools = described(**{f"h{n}": "Read a field of a hash." for n in range(8)})
    tools |= described(**{f"x{n}": "스트림에서 항목을 읽는다." for n in range(8)})
    assert sorted(members(tools).values()) == [[f"{letter}{n}" for n in range(8)] for letter in "hx"]


def test_a_fragment_joins_its_topic_and_strangers_are_called_other():
    tools = crud("invoice", "user", "ticket") | bare("get_weather", "play_song")
    tools |= described(send_reminder="Send a reminder of an unpaid invoice.")
    groups = members(tools)
    assert "send_reminder" in groups["acme_invoices"]
    assert groups["acme_other"] == ["get_weather", "play_song"]


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        (bare("list_pets", "create_pet"), "get and create pets"),
        (bare("get_issue_fields", "get_issue_types"), "get issue fields and types"),
        (bare("add_users_to_groups", "list_groups"), "get groups and add users to groups"),
        (bare("create_or_update_file", "get_dag_runs"), "create and update files; and get dag runs"),
        (described(get_dag="Get a DAG by its id."), "get DAGs"),
        (described(get_weather="Get the weather."), "get weather"),
        (described(list_nodepools="List the node pools."), "get node pools"),
        (described(list_sims="List the simulators."), "get simulators"),
        (described(sma="Fetch simple moving average"), "get simple moving average (sma)"),
        (described(close="This tool closes the page. It is quick."), "close the page"),
        (described(snooze_alert="Snoozes an alert."), "snooze alerts"),
        (described(get_rate="환율을 읽는다."), "get rate"),
    ],
)
def test_a_description_is_a_sentence_with_every_topic(tools, expected):
    assert draft_description("acme", tools) == f"Use Acme to {expected}."


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("github-mcp-server", "Use GitHub to get gists."),
        ("tools", "Get gists."),
        ("도구", "Get gists."),
        ("pets-3.1", "Use Pets to get gists."),
    ],
)
def test_a_source_is_named_as_its_descriptions_name_it(label, expected):
    assert draft_description(label, described(list_gists="List the gists on GitHub.")) == expected


def test_any_names_and_descriptions_give_valid_groups_whatever_their_order():
    rng = random.Random(0)
    parts = WORDS.split()
    for _ in range(150):
        tools = {
            rng.choice("_-.").join(rng.choices(parts, k=rng.randint(1, 4))): {
                "description": rng.choice([None, " ".join(rng.choices(parts, k=rng.randint(0, 14)))]),
                "parameters": rng.choice([True, {"properties": dict.fromkeys(rng.choices(parts, k=2), True)}]),
            }
            for _ in range(rng.randint(1, 50))
        }
        label = rng.choice(parts)
        groups = propose_groups(label, tools)
        assert sorted(name for _, group in groups for name in group["tools"]) == sorted(tools)
        assert len({name.lower() for name, _ in groups}) == len(groups)
        for name, group in groups:
            assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name)
            assert re.fullmatch(r"[A-Z][ -~]+\.", group["description"])
            assert 0 < len(group["tools"]) <= MOST_GROUP_TOOLS
        shuffled = propose_groups(label, dict(rng.sample(list(tools.items()), len(tools))))
        assert [(name, group | {"tools": sorted(group["tools"])}) for name, group in shuffled] == [
            (name, group | {"tools": sorted(group["tools"])}) for name, group in groups
        ]


@pytest.mark.parametrize("command", [("import",), ("add", "acme", "--file")])
def test_both_commands_write_marked_drafts(here, command):
    listing = [MCP | {"name": name} for name in crud("invoice", "user", "ticket")]
    run(*command, write("acme.json", listing))
    text = "".join(path.read_text() for path in Path("catalog").glob("*.yaml"))
    assert len(re.findall(r"  acme_\w+s:\n    # TODO: review.*\n    description: Use Acme to get, create", text)) == 3
    assert [finding for finding in run_json("check")["findings"] if "group" in finding["rule"]] == []


def test_the_adjusted_rand_index():
    assert adjusted_rand_index([["a", "b"], ["c", "d"]], [["d", "c", "unlisted"], ["a", "b"]]) == 1
    assert adjusted_rand_index([["a", "b"], ["c", "d"]], [["a", "b"], ["c"], ["d"]]) == pytest.approx(4 / 7)
    assert adjusted_rand_index([["a", "b"], ["c", "d"]], [["a", "c"], ["b", "d"]]) == pytest.approx(-0.5)


@needs_corpus
def test_drafts_come_near_the_authors_own_groups():
    found = scores()
    assert found["github"] >= 0.48
    assert found["azure"] >= 0.85


@needs_corpus
def test_real_catalogs_get_groups_that_check_accepts():
    for label, listing in catalogs().items():
        tools = imported(listing)
        findings = checked(tools, ["openai"], dict(propose_groups(label, tools))).findings
        assert [f.message for f in findings if "group" in f.rule] == [], label
