"""The product on real catalogs and recorded traffic."""

import json

import pytest

from benchmarks.conformance import errors, findings_for, recorded_figures
from benchmarks.corpus import CORPUS
from tests import sdk_types
from tests.support import TARGETS, checked, run, run_json, write
from toolcat.checking import open_catalog
from toolcat.data import present
from toolcat.schema.drafts import modernize
from toolcat.schema.survey import survey

NAMES = sorted(path.stem for path in CORPUS.glob("catalogs/*.json") if path.stem != "xero") or ["absent"]
OTHER_DIALECTS = {
    "openapi": TARGETS["gemini"] | {"schema_dialect": "openapi"},
    "ollama": {"api": "openai-chat", "platform": "ollama"},
    "nova": {"api": "bedrock", "model": "amazon.nova-pro-v1:0"},
}


def imported(corpus, name, targets=TARGETS):
    run("import", corpus / f"catalogs/{name}.json", "--into", "catalog")
    write("catalog/targets.yaml", {"targets": targets})


def as_mended(tool):
    tool = present(tool) | {"inputSchema": {"type": "object", **tool["inputSchema"]}}
    tool |= {"annotations": present(tool["annotations"])} if "annotations" in tool else {}
    return tool | ({"outputSchema": modernize(survey(tool["outputSchema"])).root} if "outputSchema" in tool else {})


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
def test_each_real_tool_lowers_to_strict_or_the_construct_is_named(name, corpus, here):
    imported(corpus, name)
    named = (
        "a free-form map",
        "a value without a `type`",
        "an array without `items`",
        "a recursive `$ref`",
        "parameters",
    )
    for tool, entry in open_catalog(here / "catalog").written["tools"].items():
        result = checked(
            {
                "targets": {key: TARGETS[key] for key in ("openai", "claude", "bedrock")},
                "groups": {"all": {"description": "All.", "tools": [tool]}},
                "tools": {tool: {"parameters": entry.get("parameters", {}), "strict": True}},
            }
        )
        refusals = [finding for finding in result.findings if finding.severity == "error"]
        assert [f.message for f in refusals if not any(construct in f.message for construct in named)] == []
        for compiled in result.compiled:
            profile = compiled.target.profile
            if not any(compiled.target.name in finding.targets for finding in refusals):
                assert errors(findings_for(compiled.payload.body, profile.api, profile.model)) == []
                sdk_types.validate(profile.api, compiled.payload.body)


def test_xero_stops_on_its_dangling_references(corpus, here):
    imported(corpus, "xero")
    findings = run_json("check", status=1)["findings"]
    assert {finding["rule"] for finding in findings if finding["severity"] == "error"} == {"dangling-ref"}


def test_recorded_traffic_has_no_false_alarm_and_no_missed_rejection(corpus):
    assert [(figure.total > 0, figure.misses) for figure in recorded_figures()] == [(True, [])] * 2


def test_github_with_its_own_groups(corpus, here):
    source, groups = corpus / "catalogs/github.json", json.loads((corpus / "groups/github.json").read_bytes())
    run("import", source, "--groups", corpus / "groups/github.json", "--into", "faulty")
    faults = [f for f in run_json("check", "faulty", status=1)["findings"] if f["severity"] == "error"]
    assert sorted(f["rule"] for f in faults) == ["tool-in-multiple-groups"] + ["ungrouped-tool"] * 31
    assert "get_label" in next(f["message"] for f in faults if f["rule"] == "tool-in-multiple-groups")

    groups["issues"]["tools"].remove("get_label")
    for name in (f["message"].split("`")[1] for f in faults if f["rule"] == "ungrouped-tool"):
        groups["issues" if "issue" in name else "pull_requests" if "pull" in name else "repos"]["tools"].append(name)
    run("import", source, "--groups", write("groups.json", groups))
    write("catalog/targets.yaml", {"targets": {name: TARGETS[name] for name in ("openai", "claude", "gemini")}})
    assert len(run_json("check")["findings"]) <= 20
    (report,) = run_json("tokens", "--target", "openai")["reports"]
    assert report["tool_tokens"] <= 0.1 * report["flat_tool_tokens"]


def test_notion_sheds_its_unreachable_definitions(corpus, here):
    imported(corpus, "notion")
    run("build")
    sizes = {name: (here / f"payloads/{name}.json").stat().st_size for name in ("claude", "mcp")}
    assert sizes["claude"] < 0.35 * sizes["mcp"]
