"""The product on real catalogs and recorded traffic."""

import json

import pytest

from benchmarks import sdk_types
from benchmarks.conformance import recorded_figures
from benchmarks.corpus import CORPUS
from benchmarks.real_catalogs import github_grouped, strict_outcomes
from benchmarks.requests import errors, findings_for
from tests.support import TARGETS, run, run_json, with_hints_written_out, write
from toolcat.engine.check import open_catalog
from toolcat.schema.drafts import modernize
from toolcat.schema.survey import survey
from toolcat.schema.walk import rewrite
from toolcat.tokens.bill import Traffic, bill_target
from toolcat.util.data import present, without

NAMES = sorted(path.stem for path in CORPUS.glob("catalogs/*.json") if path.stem != "xero") or ["absent"]
OTHER_DIALECTS = {
    "openapi": TARGETS["gemini"] | {"schema_dialect": "openapi"},
    "ollama": {"api": "openai-chat", "platform": "ollama"},
    "nova": {"api": "bedrock", "model": "amazon.nova-pro-v1:0"},
}


def imported(corpus, name, targets=TARGETS):
    run("import", corpus / f"catalogs/{name}.json", "--into", "catalog")
    write("catalog/targets.yaml", {"targets": targets})


def without_true_properties(node, _path):
    spelt_out = {name: {} for name, schema in node.get("properties", {}).items() if schema is True}
    return node | {"properties": node["properties"] | spelt_out} if spelt_out else node


def as_mended(tool):
    tool = present(tool) | {"inputSchema": {"type": "object", **tool["inputSchema"]}}
    tool |= {"annotations": present(tool["annotations"])} if "annotations" in tool else {}
    if "outputSchema" in tool:
        result = rewrite(modernize(survey(tool["outputSchema"]), {}).root, without_true_properties)
        tool["outputSchema"] = without(result, "$schema") if "draft-07" in result.get("$schema", "") else result
    return with_hints_written_out(tool)


@pytest.mark.parametrize("name", NAMES)
def test_a_real_catalog_builds_for_every_api_and_comes_back(name, corpus, here):
    targets = TARGETS | OTHER_DIALECTS
    imported(corpus, name, targets)
    run("build")
    groups = open_catalog(here / "catalog").written["groups"]
    write("groups.json", groups)
    for target, settings in targets.items():
        body = json.loads((here / f"payloads/{target}.json").read_bytes())
        assert errors(findings_for(body, settings["api"], settings.get("model"), settings.get("platform"))) == []
        sdk_types.validate(settings["api"], body)

        run("import", f"payloads/{target}.json", "--into", target, "--groups", "groups.json")
        write(f"{target}/targets.yaml", {"targets": {target: settings}})
        run("build", target, "--out", "again")
        assert json.loads((here / f"again/{target}.json").read_bytes()) == body, target

    original = json.loads((corpus / f"catalogs/{name}.json").read_bytes())["tools"]
    built = json.loads((here / "payloads/mcp.json").read_bytes())["tools"]
    assert built == sorted(map(as_mended, original), key=lambda tool: tool["name"])
    assert run_json("diff", "--base", "catalog")["changes"] == []


@pytest.mark.parametrize("name", NAMES)
def test_each_real_tool_lowers_to_strict_or_the_construct_is_named(name, corpus):
    tools = json.loads((corpus / f"catalogs/{name}.json").read_bytes())["tools"]
    assert set(strict_outcomes(tools)) in ({"lowered"}, {"refused"}, {"lowered", "refused"})


def test_xero_stops_on_its_dangling_references(corpus, here):
    imported(corpus, "xero")
    findings = run_json("check", status=1)["findings"]
    assert {finding["rule"] for finding in findings if finding["severity"] == "error"} == {"dangling-ref"}


def test_recorded_traffic_has_no_false_alarm_and_no_missed_rejection(corpus):
    assert [(figure.total > 0, figure.misses) for figure in recorded_figures()] == [(True, [])] * 2


def test_github_with_its_own_groups(corpus, here):
    source = corpus / "catalogs/github.json"
    run("import", source, "--groups", corpus / "groups/github.json", "--into", "faulty")
    faults = [f for f in run_json("check", "faulty", status=1)["findings"] if f["severity"] == "error"]
    assert sorted(f["rule"] for f in faults) == ["tool-in-multiple-groups"] + ["ungrouped-tool"] * 31
    assert "get_label" in next(f["message"] for f in faults if f["rule"] == "tool-in-multiple-groups")


def test_github_is_quiet_and_cheap_once_its_groups_are_mended(corpus):
    result = github_grouped()
    assert errors(result.findings) == []
    assert sum(finding.severity != "info" for finding in result.findings) <= 20
    bill = bill_target(next(each for each in result.compiled if each.target.name == "openai"), Traffic())
    assert bill.tool_tokens <= 0.1 * bill.flat_tool_tokens


def test_notion_sheds_its_unreachable_definitions(corpus, here):
    imported(corpus, "notion")
    run("build")
    sizes = {name: (here / f"payloads/{name}.json").stat().st_size for name in ("claude", "mcp")}
    assert sizes["claude"] < 0.35 * sizes["mcp"]
