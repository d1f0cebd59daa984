"""The JSON Schema Test Suite as tool arguments: what each target makes of each schema, judged by its instances."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import jsonschema_rs

from benchmarks.corpus import TARGETS, records
from toolcat.build.artifacts import artifacts
from toolcat.catalog.load import load_catalog
from toolcat.engine.check import check_catalog
from toolcat.findings import Finding
from toolcat.runtime import Toolbox, ToolCallError
from toolcat.schema.refs import resolve
from toolcat.schema.walk import DESCRIBING, parts_of, rewrite
from toolcat.source.trees import Tree
from toolcat.util.data import without

EVERY_TARGET = TARGETS | {
    "openapi": TARGETS["gemini"] | {"schema_dialect": "openapi"},
    "vertex": TARGETS["gemini"] | {"schema_dialect": "openapi", "platform": "vertex"},
    "ollama": {"api": "openai-chat", "platform": "ollama"},
    "nova": {"api": "bedrock", "model": "amazon.nova-pro-v1:0"},
    "open-model": {"api": "bedrock", "model": "qwen.qwen3-32b-v1:0", "capabilities": {"strict": True}},
}
STRICT_TARGETS = ("openai", "chat", "claude", "bedrock", "open-model")
TYPO_RULES = {"missing-properties", "misspelt-keyword", "unsatisfiable-schema"}
UNSUPPORTED_RULES = {"unsupported-schema", "narrowed-schema", "undefined-required"}
UNSUPPORTED_WORDS = ("not supported", "is never fetched", "has an argument named")
_CONDITIONS = ("then", "else", "dependentSchemas")


def suite_outcomes() -> Iterator[tuple[str, str]]:
    """For each schema, place and target: a label, and `kept`, `reported`, `refused` or what went wrong."""
    for row in records("suites/json-schema-2020-12.jsonl"):
        for parameters, calls in _as_arguments(row["schema"], row["tests"]):
            for target, strict in [(name, False) for name in EVERY_TARGET] + [(name, True) for name in STRICT_TARGETS]:
                label = f"{row['file']}: {row['description']} ({target}{', strict' if strict else ''})"
                yield label, outcome(parameters, calls, target, strict)


def as_argument(schema: Any) -> Any:
    argument = {"$id": "https://example.com/argument", **schema} if isinstance(schema, dict) else schema
    return {"type": "object", "properties": {"v": argument}, "required": ["v"]}


def _as_arguments(schema: Any, tests: list[Any]) -> Iterator[tuple[Any, list[Any]]]:
    """The schema as one argument, and as all of them if it has instances that are objects."""
    yield as_argument(schema), [{"v": test["data"]} for test in tests]
    objects = [test["data"] for test in tests if isinstance(test["data"], dict)]
    if objects and isinstance(schema, dict) and schema.get("type", "object") == "object":
        yield {**schema, "type": "object"}, objects


def outcome(parameters: Any, calls: list[Any], target: str, strict: bool) -> str:
    source = {
        "targets": {target: EVERY_TARGET[target]},
        "groups": {"all": {"description": "Try things.", "tools": ["t"]}},
        "tools": {"t": {"description": "Try it.", "parameters": parameters, "strict": strict}},
    }
    result = check_catalog(load_catalog(Tree("c", ("c/a.json",), lambda _: json.dumps(source).encode())))
    if errors := [finding for finding in result.findings if finding.severity == "error"]:
        return "refused" if any(map(_explains, errors)) else f"refused without a reason: {errors[0].message}"
    planned = result.compiled[0].plan.tools[0]
    box = _toolbox(artifacts(result.catalog, result.compiled), target)
    original = reference_validator(parameters)
    sent = reference_validator(rewrite(planned.schema, from_openapi))
    reported = {finding.rule for finding in result.findings}
    nulls = strict and target in ("openai", "chat")
    # The properties of merged alternatives and of conditions are declared once, for every case.
    is_restructured = any(item.is_union or item.keyword in _CONDITIONS for item in planned.lowered.moved)
    verdict = "kept"
    for call in calls:
        is_valid = original.is_valid(call)
        may_refuse = is_valid and not _asked_for(planned.tool.parameters.normalized.root).issuperset(call)
        if not nulls and not may_refuse and _runs(box, call) != is_valid:
            return f"the runtime disagrees on {call}"
        wire = with_nulls(call, planned.schema, planned.schema) if nulls else call
        if sent.is_valid(wire) == is_valid:
            continue
        if (is_valid and is_restructured) or ("narrowed-schema" if is_valid else "moved-constraint") in reported:
            verdict = "reported"
        elif is_valid and not (planned.strict and _has_undeclared(call, planned.schema, planned.schema)):
            return f"silently refuses {call}"
        elif not is_valid and not (nulls and _runs(box, wire)):  # There, null stands for an omitted argument.
            return f"silently takes {call}"
    return verdict


def _asked_for(root: Any) -> set[str]:
    """The runtime gives a handler no other argument, though an open object tolerates it."""
    names: set[str] = set()
    for node in parts_of([root], partial(resolve, root), DESCRIBING):
        names.update(node.get("properties", ()), node.get("required", ()), *node.get("dependentRequired", {}).values())
    return names


def _explains(finding: Finding) -> bool:
    is_named = finding.rule in TYPO_RULES | UNSUPPORTED_RULES
    return is_named or any(words in finding.message for words in UNSUPPORTED_WORDS)


def reference_validator(schema: Any) -> Any:
    schema = rewrite(schema, lambda node, _: without(node, "$schema"))
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True, retriever=_no_fetching)


def _no_fetching(uri: str) -> Any:
    raise LookupError(uri)


def _toolbox(files: dict[str, bytes], target: str) -> Toolbox:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return Toolbox.load(folder, {"t": lambda **_: "done"}, target=target)


def _runs(box: Toolbox, call: Any) -> bool:
    try:
        box.call("t", call)
    except ToolCallError:
        return False
    return True


def from_openapi(node: Any, _path: Any) -> Any:
    return {"anyOf": [without(node, "nullable"), {"type": "null"}]} if node.get("nullable") else node


def with_nulls(value: Any, node: Any, root: Any) -> Any:
    """The value as a strict OpenAI model would send it, with null for each omitted property."""
    if "$ref" in node:
        return with_nulls(value, root["$defs"][node["$ref"].rpartition("/")[2]], root)
    if "anyOf" in node:
        union = reference_validator({**node, "$defs": root.get("$defs", {})})
        return next(filter(union.is_valid, (with_nulls(value, branch, root) for branch in node["anyOf"])), value)
    if isinstance(value, list) and "items" in node:
        return [with_nulls(item, node["items"], root) for item in value]
    if isinstance(value, dict) and "properties" in node:
        own = node["properties"]
        return value | {name: with_nulls(value[name], own[name], root) if name in value else None for name in own}
    return value


def _has_undeclared(value: Any, node: Any, root: Any) -> bool:
    """Whether the value has a property that no schema for its place declares."""
    nodes = [node] if isinstance(node, dict) else []
    for part in nodes:
        nodes += [branch for branch in part.get("anyOf", ()) if isinstance(branch, dict)]
        nodes += [root["$defs"][part["$ref"].rpartition("/")[2]]] if "$ref" in part else []
    if isinstance(value, list):
        return any(_has_undeclared(item, part.get("items"), root) for item in value for part in nodes)
    if not isinstance(value, dict):
        return False
    declared = {name: schema for part in nodes for name, schema in part.get("properties", {}).items()}
    return any(name not in declared or _has_undeclared(item, declared[name], root) for name, item in value.items())
