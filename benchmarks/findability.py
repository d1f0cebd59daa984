"""How well search ranks, what the gate notices, and how good drafted groups are: `python -m benchmarks.findability`."""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import grouping, speed
from benchmarks.corpus import CORPUS, TARGETS, catalogs, records
from benchmarks.jobs import cold, distinct_tools, write_inputs
from benchmarks.requests import findings_for
from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog, Question
from toolcat.catalog.words import nouns
from toolcat.compiler.compile import compile_targets
from toolcat.diff.review import review
from toolcat.engine.check import check_catalog
from toolcat.engine.fix import fix_tree
from toolcat.engine.lint import lint_search
from toolcat.findings import new_findings
from toolcat.importer.yaml_writer import to_yaml
from toolcat.search.questions import Searchable
from toolcat.search.terms import stem, terms
from toolcat.source.trees import Tree
from toolcat.util.data import JsonObject

_FINDABILITY_RULES = ("uninformative-group-description", "misplaced-tool", "unfound-tool")


def labelled(name: str) -> tuple[JsonObject, list[JsonObject]]:
    """A set's tools as a catalog's section, with their questions."""
    rows = records(f"queries/{name}.jsonl")
    tools = {
        tool["name"]: {"description": tool["description"], "parameters": tool["inputSchema"], "questions": []}
        for tool in json.loads((CORPUS / rows[0]["catalog"]).read_bytes())["tools"]
    }
    for row in rows:
        tools[row["tools"][0]]["questions"].append(row["query"])
    return tools, rows


def azure_groups() -> JsonObject:
    return json.loads((CORPUS / "groups/azure.json").read_bytes())


def tree_of(tools_text: bytes, groups: JsonObject) -> Tree:
    files = {
        "tools.yaml": tools_text,
        "groups.yaml": to_yaml({"targets": {"openai": TARGETS["openai"]}, "groups": groups}).encode(),
    }
    return Tree("catalog", tuple(files), files.__getitem__)


def recall(name: str, groups: JsonObject) -> dict[str, float]:
    """The shares of all questions, judged or not."""
    tools, rows = labelled(name)
    # BFCL writes Python's type names, and has `any`, which allows what no type does.
    text = re.sub(r"(?m)\btype: any\b", "type: string", to_yaml({"tools": tools}))
    _, checked = fix_tree(tree_of(text.encode(), groups))
    target = Searchable(checked.compiled[0])
    outcomes = [target.ask(Question(row["query"]), row["tools"][0]) for row in rows]
    shares = {f"top {size}": sum(each.tool.is_within(size) for each in outcomes) for size in (1, 5)}
    if groups:
        shares["group top 3"] = sum(bool(each.group and each.group.is_within(3)) for each in outcomes)
    return {key: count / len(rows) for key, count in shares.items()}


def moved_tools(groups: JsonObject) -> Iterator[JsonObject]:
    chance = random.Random(1)
    for name, group in groups.items():
        for tool in group["tools"]:
            other = chance.choice([each for each in groups if each != name])
            yield groups | {
                name: group | {"tools": [each for each in group["tools"] if each != tool]},
                other: groups[other] | {"tools": [*groups[other]["tools"], tool]},
            }


def dropped_topics(groups: JsonObject) -> Iterator[JsonObject]:
    """A topic is a noun of a tool's name that its group's description has, and the group's name has not."""
    for name, group in groups.items():
        topics = {stem(noun) for tool in group["tools"] for noun in nouns(tool)} - set(terms(name))
        for topic in sorted(topics.intersection(terms(group["description"]))):
            kept = [word for word in group["description"].split() if topic not in terms(word)]
            yield groups | {name: group | {"description": " ".join(kept)}}


def noticed(mutants: list[JsonObject]) -> float:
    """The share on which `diff` reports a question, or a rule on groups has a new finding."""
    text = to_yaml({"tools": labelled("azure")[0]}).encode()
    base = load_catalog(tree_of(text, azure_groups()))

    def in_test(catalog: Catalog) -> list:
        return lint_search(catalog, list(map(Searchable, compile_targets(catalog))))

    before, count = in_test(base), 0
    for groups in mutants:
        head = load_catalog(tree_of(text, groups), like=base)
        result = review(base, check_catalog(head))
        count += any(change.kind.startswith("question-") for change in result.changes) or any(
            finding.rule in _FINDABILITY_RULES for finding in (*result.findings, *new_findings(in_test(head), before))
        )
    return count / len(mutants)


def dangling_mentions() -> dict[str, list[str]]:
    """The messages, by catalog."""
    found = {name: findings_for({"tools": tools}, "mcp", None) for name, tools in catalogs().items()}
    messages = {name: [each.message for each in own if each.rule == "dangling-mention"] for name, own in found.items()}
    return {name: own for name, own in messages.items() if own}


def seconds_for_a_thousand() -> dict[str, float]:
    """`check` with nothing stored, and `test` with a question for each of 1,000 tools."""
    pool = [tool for name, tools in catalogs().items() if name != "xero" for tool in tools]
    tools, chance = distinct_tools(pool, 1000), random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["TOOLCAT_CACHE_DIR"] = str(Path(scratch, "cache"))
        write_inputs(tools)
        asked = [row["query"] for name in ("azure", "bfcl-live-multiple") for row in records(f"queries/{name}.jsonl")]
        chance.shuffle(asked)
        for path in Path("catalog").glob("*.yaml"):
            text = re.sub(
                r"(?m)^    parameters:$",
                lambda match: f"    questions: [{json.dumps(asked.pop()[:120], ensure_ascii=False)}]\n{match[0]}",
                path.read_text(),
            )
            path.write_text(text)
        test = cold("test", statuses=(0, 1))
        rows = json.loads(subprocess.run([*test.command, "--format", "json"], capture_output=True, check=False).stdout)
        assert len(rows["questions"]) > 950
        jobs = {"check": cold("check"), "test": test}
        return {name: timing.seconds for name, timing in speed.time_jobs(jobs, runs=5).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mentions", action="store_true", help="list the findings of dangling-mention")
    print("| Measure | Result |\n|---|--:|")
    for title, name, groups in (("Azure", "azure", azure_groups()), ("BFCL", "bfcl-live-multiple", {})):
        for key, share in recall(name, groups).items():
            print(f"| {title}, {key} | {share:.1%} |")
    for title, mutate in (("tools moved to a random group", moved_tools), ("dropped topics", dropped_topics)):
        mutants = list(mutate(azure_groups()))
        print(f"| Noticed, of {len(mutants)} {title} | {noticed(mutants):.1%} |")
    for name, score in grouping.scores().items():
        print(f"| Drafted groups for `{name}`, adjusted Rand index | {score:.2f} |")
    print(f"| Drafting groups for 1,000 tools | {grouping.seconds_to_group():.2f} s |")
    mentions = dangling_mentions()
    print(f"| Findings of `dangling-mention` on {len(catalogs())} catalogs | {sum(map(len, mentions.values()))} |")
    seconds = seconds_for_a_thousand()
    print(f"| `test` with 1,000 questions on 1,000 tools | {seconds['test']:.2f} s |")
    print(f"| That over a cold `check` | {seconds['test'] / seconds['check']:.2f} |")
    if parser.parse_args().mentions:
        print("", *(f"{name}: {message}" for name, own in mentions.items() for message in own), sep="\n")


if __name__ == "__main__":
    main()
