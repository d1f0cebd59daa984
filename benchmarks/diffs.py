"""How `diff` fares on pairs of schemas that are known to break, or known not to."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from random import Random
from typing import Any

from msgspec import UNSET

from benchmarks.corpus import catalogs, records
from benchmarks.schema_suite import as_argument, reference_validator
from toolcat.catalog.load import load_catalog
from toolcat.comparison.verdict import Judged, judge
from toolcat.schema.walk import rewrite, walk
from toolcat.source.trees import Tree
from toolcat.util.data import without


def plain(parameters: Any) -> Any:
    """The form that `diff` compares. None if a catalog cannot hold the schema, which fails the gate by itself."""
    content = json.dumps({"tools": {"t": {"parameters": parameters}}}).encode()
    catalog = load_catalog(Tree("c", ("c/a.json",), lambda _: content))
    return catalog.tools["t"].parameters.normalized.root if catalog.is_sound else None


def suite_pairs() -> Iterator[tuple[str, str]]:
    """For each pair from one file that an instance shows to break: `witness`, `breaking`, `new argument` or a fault."""
    files = defaultdict(list)
    for row in records("suites/json-schema-2020-12.jsonl"):
        files[row["file"]].append(row)
    for file, rows in files.items():
        calls = [{"v": test["data"]} for row in rows for test in row["tests"]]
        schemas = [(row["description"], as_argument(row["schema"])) for row in rows]
        usable = [(name, form, reference_validator(schema)) for name, schema in schemas if (form := plain(schema))]
        for (first, old, was), (second, new, now) in permutations(usable, 2):
            if broken := [call for call in calls if was.is_valid(call) and not now.is_valid(call)]:
                yield f"{file}: {first} -> {second}", _outcome(judge(old, new, "callers"), was, now, broken)


def _outcome(judged: list[Judged], was: Any, now: Any, broken: list[Any]) -> str:
    witnesses = [each.witness for each in judged if each.witness is not UNSET]
    if false := [witness for witness in witnesses if not was.is_valid(witness) or now.is_valid(witness)]:
        return f"a false witness: {false[0]}"
    if any(each.breaking for each in judged):
        return "witness" if witnesses else "breaking"
    added = [f'"{each.edit.path[-1]}":' for each in judged if each.edit.kind == "added"]
    unexcused = [call for call in broken if not any(name in json.dumps(call) for name in added)]
    return f"passes, though it refuses {unexcused[0]}" if unexcused else "new argument"


def respelt(schema: Any, random: Random) -> Any:
    """The same schema in other words: nullable spellings, `const` and `enum`, references, and another order."""
    definitions = dict(schema.get("$defs", {}))

    def respell(node: Any, path: Any) -> Any:
        node = dict(random.sample(list(node.items()), len(node)))
        for keyword in node.keys() & {"anyOf", "oneOf", "enum", "required"}:
            node[keyword] = random.sample(node[keyword], len(node[keyword]))
        if not path or random.random() < 0.5:
            return node
        if "$ref" in node and len(node) == 1 and '"$ref"' not in json.dumps(target := definitions[node["$ref"][8:]]):
            return target
        if "const" in node and "enum" not in node:
            return without(node, "const") | {"enum": [node["const"]]}
        if 0 < len(node.get("enum", ())) < 6 and "anyOf" not in node:
            return without(node, "enum") | {"anyOf": [{"const": value} for value in node["enum"]]}
        if isinstance(node.get("type"), list) and "anyOf" not in node:
            return without(node, "type") | {"anyOf": [{"type": name} for name in node["type"]]}
        branches = node.get("anyOf", [])
        if len(branches) == 2 and {"type": "null"} in branches and "type" not in node:
            (other,) = (branch for branch in branches if branch != {"type": "null"})
            if isinstance(other.get("type"), str) and other.keys().isdisjoint(
                ("enum", "const", "anyOf", "oneOf", "allOf", "$ref", "not", *node)
            ):
                return without(node, "anyOf") | other | {"type": [other["type"], "null"]}
        if path[-2:-1] == ("properties",) and "$ref" not in node:
            definitions[name := f"Moved{len(definitions)}"] = node
            return {"$ref": f"#/$defs/{name}"}
        return node

    root = rewrite(without(schema, "$defs"), respell)
    return root | {"$defs": definitions} if any("$ref" in node for _, node in walk(root)) else root


def rewrite_faults() -> Iterator[tuple[str, list[str]]]:
    """For each real schema: the breaks that are claimed between it and a respelling, in either direction."""
    random = Random(0)
    for name, tools in catalogs().items():
        for tool in tools:
            if not (old := plain(tool.get("inputSchema") or {})):
                continue
            new = plain(respelt(old, random))
            judged = [*judge(old, new, "callers"), *judge(old, new, "validators")]
            yield f"{name} {tool['name']}", [f"{each.edit.path} {each.edit.detail}" for each in judged if each.breaking]
