"""`bind` gives a handler what the Python runtime would, and refuses what that would."""

import json
from random import Random

from tests.schema.generators import mutated, value_for
from tests.support import INTEGER, STRING, found, obj, run, spec, write
from tests.typescript import catalogs
from tests.typescript.support import project, run_script
from toolcat.runtime import Toolbox, ToolCallError

SCRIPT = """
    import { readFileSync } from "node:fs";
    import { Ajv2020 } from "ajv/dist/2020.js";
    import formats from "ajv-formats";
    import { bind, tools } from "./payloads/tools.ts";

    const ajv = new Ajv2020({ strict: false, ownProperties: true, logger: false });
    formats.default(ajv);
    const validate = (schema, value) => (ajv.validate(schema, value) ? undefined : ajv.errorsText());
    const handlers = Object.fromEntries(Object.keys(tools).map((name) => [name, (input) => input]));
    const outcomes = [];
    for (const [target, name, input] of JSON.parse(readFileSync("calls.json", "utf8"))) {
      const tool = bind(target, handlers, validate).find((each) => each.name === name);
      outcomes.push(await tool.call(input).catch((error) => error.message));
    }
    console.log(JSON.stringify(outcomes));
"""


def outcomes(folder, calls):
    """For each call, the arguments that its handler got, or the error's text."""
    run("build", "--emit", "typescript")
    write("calls.json", calls)
    return json.loads(run_script(write(project(folder) / "call.mjs", SCRIPT)))


def in_python(box, name, arguments):
    try:
        return box.call(name, arguments)
    except ToolCallError:
        return "refused"


def test_nulls_hidden_arguments_and_overrides(here):
    line = obj("sku", sku=STRING, note=STRING)
    order = obj(
        "id",
        id=STRING | {"minLength": 2},
        note={"type": ["string", "null"]},
        constructor=STRING,
        lines={"type": "array", "items": line},
    )
    upstream = obj(q=STRING, admin={"type": "boolean"}) | {"additionalProperties": True}
    write("listed.json", [{"name": "search", "description": "Search.", "inputSchema": upstream}])
    tools = {
        "order": {"parameters": order, "strict": True, "overrides": {"mcp": {"parameters": obj(id=INTEGER)}}},
        "search": {"from": "shop", "arguments": {"admin": {"hidden": True}}},
        "toString": {},
    }
    write("catalog/c.yaml", spec(tools, "openai", "claude", "mcp", sources={"shop": {"file": "../listed.json"}}))
    run("sync")
    nulls = {"id": "A1", "note": None, "constructor": None, "lines": [{"sku": "x", "note": None}]}
    cases = [
        ("openai", "order", nulls, {"id": "A1", "note": None, "lines": [{"sku": "x"}]}),
        ("openai", "order", {"id": None}, "data must have required property 'id'"),
        ("claude", "order", {"id": "A"}, "data/id must NOT have fewer than 2 characters"),  # It is not sent the rule.
        ("claude", "order", {"id": "A1", "lines": None}, "data/lines must be array"),
        ("openai", "order", {"id": "A1", "__proto__": {}}, 'there is no argument "__proto__"'),
        ("openai", "order", ["A1"], "they must be a JSON object"),
        ("mcp", "order", {"id": 1}, {"id": 1}),
        ("mcp", "order", {"id": "A1"}, "data/id must be integer"),
        ("openai", "search", {"q": "a", "other": 1}, {"q": "a", "other": 1}),
        ("openai", "search", {"q": "a", "admin": True}, 'there is no argument "admin"'),
        ("openai", "toString", None, {}),
    ]
    refusal = "Invalid arguments for {}: {}. Correct them and call it again."
    expected = [refusal.format(name, right) if isinstance(right, str) else right for _, name, _, right in cases]
    assert outcomes(here, [case[:3] for case in cases]) == expected
    missing = """
        import assert from "node:assert/strict";
        import { bind } from "./payloads/tools.ts";
        assert.throws(() => bind("openai", { order() {}, search() {} }, () => {}), /toString has no handler/);
    """
    run_script(write(here / "missing.mjs", missing))


def test_a_pattern_that_javascript_cannot_compile_stops_the_build(here):
    write("catalog/c.yaml", spec({"find": {"parameters": obj(a=STRING | {"pattern": "(?i)a"})}}, "claude"))
    assert "the pattern `(?i)a` of `find`" in run("build", "--emit", "typescript", status=1).stderr
    assert not (here / "payloads").exists()


def test_patterns_formats_and_proto_are_checked_as_in_python(here):
    proto = obj(__proto__=STRING)
    keyed = obj() | {"patternProperties": {r"^x\_": INTEGER}}
    schemas = {
        "slug": obj(a=STRING | {"pattern": r"^[\w\-\_]+$"}),
        "keyed": keyed,
        "dated": obj(d=STRING | {"format": "date"}, e=STRING | {"format": "our-own"}),
        "proto": proto | {"additionalProperties": False},
        "inner": obj(o=proto),
    }
    write("catalog/c.yaml", spec({name: {"parameters": schema} for name, schema in schemas.items()}, "openai"))
    good = [{"a": "a-b_c"}, {"x_1": 1}, {"d": "2027-01-31", "e": "x"}, {"__proto__": "a"}, {"o": {"__proto__": "a"}}]
    bad = [{"a": "a b"}, {"x_1": "a"}, {"d": "nope"}, {"__proto__": {"a": 1}}, {"o": {"__proto__": {}}}]
    calls = [("openai", name, given) for values in (good, bad) for name, given in zip(schemas, values, strict=True)]
    got = outcomes(here, calls)
    assert got[:5] == good
    assert all(each.startswith("Invalid arguments") for each in got[5:])
    box = Toolbox.load("payloads", dict.fromkeys(schemas, lambda **arguments: arguments))
    assert [in_python(box, name, given) for _, name, given in calls] == good + ["refused"] * 5
    sent = """
        import { toolsFor } from "./payloads/tools.ts";
        console.log(JSON.stringify(toolsFor("openai").map((each) => each.inputSchema)));
    """
    built = [tool["parameters"] for tool in box.payload()["tools"]]
    assert json.loads(run_script(write(here / "sent.mjs", sent))) == built


def test_calls_agree_with_the_python_runtime(here):
    target = "openai"

    def lowers(tool):
        return not any(each.severity == "error" for each in found(spec({"a": tool}, (target, {"strict": True}))))

    tools = {name: tool for name, tool in catalogs.generated(120).items() if lowers(tool)}
    write("catalog/c.yaml", spec(tools, (target, {"strict": True, "defer": "never"})))
    run("build")
    box = Toolbox.load("payloads", dict.fromkeys(tools, lambda **arguments: arguments), target=target)
    calls, random = [], Random(0)
    for sent in box.payload()["tools"]:
        values = [value_for(random, sent["parameters"], sent["parameters"]) for _ in range(10)]
        calls += [(target, sent["name"], value) for value in values + [mutated(random, each) for each in values[:3]]]
    calls = [call for call in calls if not isinstance(call[2], str)]  # Python reads that as JSON text.
    expected = [in_python(box, name, arguments) for _, name, arguments in calls]
    assert ["refused" if isinstance(each, str) else each for each in outcomes(here, calls)] == expected
    assert sum(right not in ("refused", call[2]) for call, right in zip(calls, expected, strict=True)) > 30
