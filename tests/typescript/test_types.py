"""What `tsc` makes of the emitted files. It runs once for the cases here, and once for the real catalogs."""

import json
import re
import shutil
from random import Random

import pytest

from tests.schema.generators import value_for
from tests.support import ROOT, TARGETS, run, spec, write
from tests.typescript import catalogs
from tests.typescript.support import STRICTEST, project, run_script, type_errors, write_requests
from toolcat.util.hidden import INVISIBLE
from toolcat.util.validator import validator

CATALOGS = {
    "odd-names": catalogs.odd_names(),
    "shapes": catalogs.shapes(),
    "settings": catalogs.settings(),
    "large": catalogs.large(),
    "generated": spec(catalogs.generated(), "mcp"),
    "trading": ROOT / "catalog",
    "timesheet": ROOT / "examples/timesheet",
}

# A catalog, a type, values that it must take, and values that it must refuse.
SHAPES = 'Required<Arguments["shapes"]>'
VALUES = [
    ("shapes", f'{SHAPES}["tuple"]', ['["a"]', '["a", null, {}]'], ["[]", "[1]", '["a", "b"]']),
    ("shapes", f'{SHAPES}["pair"]', ['["a", 1]'], ['["a"]', '["a", 1, 2]']),
    ("shapes", f'{SHAPES}["either"]', ['["a", 1]'], ['"a"', "[true]"]),
    ("shapes", f'{SHAPES}["map"]', ["{a: 1}"], ['{a: "1"}']),
    ("shapes", f'{SHAPES}["mixed"]', ['{a: "a", b: 1}'], ["{a: 1}", "{b: 1}"]),
    ("shapes", f'{SHAPES}["patterned"]', ["{x: 1}"], ['{x: "1"}']),
    ("shapes", f'{SHAPES}["literals"]', ["-1.5", "1e21", "null", "[1]"], ["false", "[2]"]),
    ("shapes", f'{SHAPES}["one_of_two"]', ['{a: "a"}', "{b: 1}"], ["{}", "{a: 1}"]),
    ("shapes", f'{SHAPES}["nullable"]', ["null", '{a: "a", b: "b"}'], ["{b: 1}"]),
    ("shapes", f'{SHAPES}["formats"]', ['"a"'], ["1"]),
    ("shapes", 'Arguments["shapes"]', ["{}", "{anything: 1, negated: 1}"], ["{forbidden: 1}", "{misspelt: 1}"]),
    ("shapes", 'Arguments["nested"]', ['{inner: {inner: {name: "a"}}}'], ["{inner: {inner: {name: 1}}}"]),
    ("shapes", 'Results["nested"]', ["{}", '{a: "a"}'], ["{a: 1}"]),
    ("odd-names", 'Arguments["get_tree"]', ['{root: {value: "a", children: [{value: "b"}]}}'], ["{root: {value: 1}}"]),
    ("odd-names", 'Arguments["getTree"]', ["{root: {value: 1}}"], ['{root: {value: 1, children: [{value: "b"}]}}']),
    ("odd-names", 'Arguments["__proto__"]["__proto__"]', ['"a"'], ["1", "undefined"]),
    ("odd-names", 'Results["1"]["a"]', [json.dumps(catalogs.NASTY)], ['"End"']),
    ("settings", 'Arguments["find"]', ['{q: "a"}'], ["{q: 1}", '{q: "a", limit: null}']),
    ("settings", 'Handlers["find"]', ["({q}) => q.length"], ["({q}) => q.toFixed()", "(_: {q: number}) => 1"]),
    ("settings", 'Handlers["total"]', ["async () => ({sum: 1})"], ['() => ({sum: "1"})', "async () => ({})"]),
    ("settings", 'HandlersFor<"chat">["find"]', ["({q}) => q + 1"], ["({q}) => q.length", '() => "a"']),
    ("settings", 'keyof HandlersFor<"chat">', ['"find"', '"total"'], ['"wipe"']),
    ("settings", "Handlers", [], ["{find: () => 1, wipe: () => 1}"]),
]
SWAPS = [("openai", "chat"), ("chat", "openai"), ("claude", "openai"), ("gemini", "claude"), ("mcp", "claude")]


def declarations(catalog, typed_values):
    """On one line each, from the third."""
    head = f'import type {{ Arguments, Handlers, HandlersFor, Results }} from "./{catalog}/tools.ts";\n'
    head += "export type Used = [Arguments, Results, Handlers, HandlersFor<never>];\n"
    lines = [f"export const value{index}: {type_} = {value};" for index, (type_, value) in enumerate(typed_values)]
    return head + "\n".join(lines)


def valid_arguments():
    for name, tool in catalogs.generated().items():
        schema, random = tool["parameters"], Random(name)
        values = [value_for(random, schema, schema) for _ in range(12)]
        yield from ((f'Arguments["{name}"]', json.dumps(each)) for each in filter(validator(schema).is_valid, values))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = project(tmp_path_factory.mktemp("typescript"))
    for name, source in CATALOGS.items():
        path = write(folder / f"{name}.yaml", source) if isinstance(source, dict) else source
        run("build", path, "--out", folder / name, "--emit", "typescript")
        write_requests(folder / name)
    return folder


@pytest.fixture(scope="module")
def errors(built):
    for index, (catalog, type_, right, wrong) in enumerate(VALUES):
        write(built / f"values-{index}.ts", declarations(catalog, [(type_, value) for value in right + wrong]))
    write(built / "values-generated.ts", declarations("generated", valid_arguments()))
    requests = (built / "settings/requests.ts").read_text().replace('"./', '"./settings/')
    for index, (own, other) in enumerate(SWAPS):
        write(built / f"swapped-{index}.ts", requests.replace(f"/{own}.ts", f"/{other}.ts"))
    return type_errors(built, **STRICTEST)


@pytest.mark.parametrize("name", CATALOGS)
def test_the_files_compile_and_the_clients_take_the_payloads(name, errors):
    assert [error for error in errors if error[0].startswith(f"{name}/")] == []


@pytest.mark.parametrize("index", range(len(VALUES)), ids=[case[1] for case in VALUES])
def test_a_type_takes_the_right_values_and_refuses_the_wrong_ones(index, errors):
    _, _, right, wrong = VALUES[index]
    lines = sorted({line for file, line, _ in errors if file == f"values-{index}.ts"})
    assert lines == [3 + len(right) + offset for offset in range(len(wrong))]


def test_a_type_takes_every_valid_value(errors):
    assert len(list(valid_arguments())) > 200
    assert [error for error in errors if error[0] == "values-generated.ts"] == []


def test_each_file_holds_the_same_data_as_the_json(built):
    script = """
        import assert from "node:assert/strict";
        import { readFileSync } from "node:fs";
        const read = (path) => JSON.parse(readFileSync(path, "utf8"));
        for (const folder of process.env.FOLDERS.split(" ")) {
          const manifest = read(`${folder}/manifest.json`);
          const { tools, toolsFor } = await import(`./${folder}/tools.ts`);
          assert.deepEqual(Object.keys(tools), Object.keys(manifest.tools));
          for (const name in tools) {
            const source = manifest.tools[name].parameters;
            const proto = Object.getOwnPropertyDescriptor(source.properties ?? {}, "__proto__");
            const added = proto && { patternProperties: { "^__proto__$": proto.value } };
            assert.deepEqual(tools[name].parameters, { ...source, ...added });
          }
          for (const [name, target] of Object.entries(manifest.targets)) {
            const { payload, betas, systemHint } = await import(`./${folder}/${name}.ts`);
            assert.equal(JSON.stringify(payload), JSON.stringify(read(`${folder}/${target.file}`)));
            assert.deepEqual([betas, systemHint], [target.betas, target.system_hint]);
            assert.deepEqual(toolsFor(name).map((tool) => tool.name).sort(), target.tools.sort());
          }
        }
        console.log(JSON.stringify((await import("./odd-names/tools.ts")).tools["__proto__"].description));
    """
    assert json.loads(run_script(write(built / "compare.mjs", script), FOLDERS=" ".join(CATALOGS))) == catalogs.NASTY


@pytest.mark.parametrize("name", ["odd-names/tools.ts", "odd-names/class.ts", "settings/claude.ts"])
def test_users_text_hides_nothing_and_instructs_no_compiler(name, built):
    text = (built / name).read_bytes().decode()
    assert not re.search(f"[{INVISIBLE}\r\u2028\u2029]", text)
    assert "한글 😀" in text
    assert not re.search(r"(?m)^ */?\*.*@", text)


def test_a_client_refuses_another_apis_payload(errors):
    assert {f"swapped-{index}.ts" for index in range(len(SWAPS))} <= {file for file, _, _ in errors}


def test_every_real_catalog_compiles_and_the_clients_take_its_payloads(corpus, here):
    project(here)
    sources = [path for path in sorted(corpus.glob("catalogs/*.json")) if path.stem != "xero"]  # It cannot be built.
    for source in sources:
        run("import", source, "--into", "catalog")
        write("catalog/targets.yaml", {"targets": {name: TARGETS[name] for name in TARGETS if name != "bedrock"}})
        run("build", "--out", source.stem, "--emit", "typescript")
        write_requests(here / source.stem)
        shutil.rmtree("catalog")
    wrong = 'import type { Arguments } from "./github/tools.ts";\nexport const a: Arguments["get_label"] = '
    write("wrong.ts", wrong + '{ owner: "a", repo: "b", name: 1 };')
    assert len(sources) == 58
    assert type_errors(here, **STRICTEST) == [
        ("wrong.ts", 2, "TS2322: Type 'number' is not assignable to type 'string'.")
    ]
