"""What becomes of real tool lists: built for every API, made strict, and linted with their own groups."""

import json
import re
from collections.abc import Iterator

from benchmarks import sdk_types
from benchmarks.corpus import CORPUS, TARGETS, catalogs
from benchmarks.requests import errors, findings_for
from toolcat.catalog.load import load_catalog
from toolcat.compiler.compile import Compiled
from toolcat.engine.check import Checked, check_catalog
from toolcat.importer.sources import read_source
from toolcat.importer.yaml_writer import to_yaml
from toolcat.source.json_reader import parse_json
from toolcat.source.trees import Tree
from toolcat.util.data import JsonObject

NAMES_A_CONSTRUCT = r"a free-form map|without a `type`|without `items`|a recursive `\$ref`|(optional|union-typed) param"


def imported(tools: list[JsonObject]) -> dict[str, JsonObject]:
    return read_source("tools", parse_json("tools.json", json.dumps(tools)), "mcp").tools


def checked(tools: dict[str, JsonObject], targets: list[str], groups: JsonObject | None = None) -> Checked:
    groups = groups or {"all": {"description": "All.", "tools": list(tools)}}
    text = to_yaml({"targets": {name: TARGETS[name] for name in targets}, "groups": groups, "tools": tools})
    return check_catalog(load_catalog(Tree("catalog", ("catalog.yaml",), lambda _: text.encode())))


def payload_faults(compiled: Compiled) -> list[str]:
    """Those that `check --api` finds. Raises if the payload does not fit the SDK's types."""
    profile = compiled.target.profile
    sdk_types.validate(profile.api, compiled.payload.body)
    return errors(findings_for(compiled.payload.body, profile.api, profile.model))


def build_faults(tools: list[JsonObject]) -> list[str]:
    result = checked(imported(tools), list(TARGETS))
    return errors(result.findings) or [fault for compiled in result.compiled for fault in payload_faults(compiled)]


def strict_outcomes(tools: list[JsonObject]) -> Iterator[str]:
    """For each tool made strict alone: `lowered`, `refused` with the construct named, or what went wrong."""
    for name, tool in imported(tools).items():
        strict = {"parameters": tool.get("parameters", {}), "strict": True}
        result = checked({name: strict}, ["openai", "claude", "bedrock"])
        refusals = [finding for finding in result.findings if finding.severity == "error"]
        faults = [finding.message for finding in refusals if not re.search(NAMES_A_CONSTRUCT, finding.message)]
        for compiled in result.compiled:
            if not any(compiled.target.name in finding.targets for finding in refusals):
                faults += payload_faults(compiled)
        yield f"{name}: {faults}" if faults else "refused" if refusals else "lowered"


def github_grouped() -> Checked:
    """GitHub's own groups, with `get_label` in one, and each unlisted tool put with issues, pulls or repositories."""
    tools, groups = imported(catalogs()["github"]), json.loads((CORPUS / "groups/github.json").read_bytes())
    groups["issues"]["tools"].remove("get_label")
    for name in sorted(tools.keys() - {member for group in groups.values() for member in group["tools"]}):
        groups["issues" if "issue" in name else "pull_requests" if "pull" in name else "repos"]["tools"].append(name)
    return checked(tools, ["openai", "claude", "gemini"], groups)
