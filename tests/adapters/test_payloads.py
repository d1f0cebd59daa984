"""All that a payload holds is on the wire, or a warning names it."""

import subprocess
import sys
from importlib import import_module

import pytest

from tests.adapters.frameworks import FRAMEWORKS, PAIRS, WHO, box_of, echo, functions, model_server, reply, results
from tests.support import INTEGER, STRING, TARGETS, obj, run, spec, write
from toolcat.runtime import Toolbox, ToolboxError

KEYED = {"description": "Get.", "parameters": obj("key", key=STRING, limit=INTEGER)}
TOOLS = {
    "plain": KEYED | {"defer_loading": False, "examples": [{"key": "k"}]},
    "exact": KEYED | {"strict": True},
    "deferred": KEYED,
    "scripted": KEYED | {"allowed_callers": ["direct", "code_execution"], "returns": obj("n", n=INTEGER, m=INTEGER)},
}
SEARCH = {
    "openai": {"type": "web_search", "search_context_size": "low"},
    "claude": {"type": "web_search_20250305", "name": "web_search"},
    "gemini": {"googleSearch": {}},
}
CODE = {"allowed_callers", "output_schema", "builtin_tools"}
LOST = {
    ("pydantic", "openai"): {"namespace", *CODE},
    ("pydantic", "claude"): {"allowed_callers", "builtin_tools", "input_examples"},
    ("langchain", "openai"): {"namespace", "strict", *CODE},
    ("langchain", "chat"): {"strict"},
    ("langchain", "claude"): {"container"},
    ("middleware", "openai"): CODE,
}


def full_box(target, **settings):
    return box_of(TOOLS, target, **({"defer": "always"} if target in ("openai", "claude") else {}) | settings)


@pytest.mark.parametrize(("name", "target"), PAIRS)
def test_the_tools_on_the_wire_are_the_built_ones_less_what_was_said(name, target):
    box = full_box(target)
    _, said = FRAMEWORKS[name].adapt(box)
    assert said.keys() == LOST.get((name, target), set())
    group = {"namespace": "things"} if target == "openai" and "namespace" not in said else {}
    received = FRAMEWORKS[name].converse(box, reply(target, [("plain", {"key": "k"})], **group))
    assert results(target, received[1]) == ['{"key":"k"}']
    expected = functions(box.payload())
    for feature, warning in said.items():
        for tool in expected.keys() & set(warning.tools):
            expected[tool].pop(feature, None)
    for request in received:
        sent = functions(request)
        if (name, target) == ("langchain", "gemini"):  # It writes types in capitals.
            sent = {tool: each | {"schema": lowercased(each["schema"])} for tool, each in sent.items()}
        assert sent == expected
        left_out = said["builtin_tools"].tools if "builtin_tools" in said else ()
        assert kinds(request) == kinds(box.payload()) - set(left_out)


def lowercased(schema):
    inner = {"properties": {name: lowercased(each) for name, each in schema.get("properties", {}).items()}}
    return schema | {"type": schema["type"].lower()} | (inner if "properties" in schema else {})


def kinds(request):
    return {tool.get("type") for tool in request["tools"]} - {None, "function", "namespace"}


@pytest.mark.parametrize("name", ["pydantic", "langchain"])
def test_a_tool_that_claude_finds_by_search_runs(name):
    references = [{"type": "tool_reference", "tool_name": "deferred"}]
    found = {"type": "tool_search_tool_search_result", "tool_references": references}
    turn = reply("claude", [("deferred", {"key": "k"})])
    turn["content"][:0] = [
        {"type": "server_tool_use", "id": "srv1", "name": "tool_search_tool_bm25", "input": {"query": "get"}},
        {"type": "tool_search_tool_result", "tool_use_id": "srv1", "content": found},
    ]
    assert results("claude", FRAMEWORKS[name].converse(full_box("claude"), turn)[1]) == ['{"key":"k"}']


@pytest.mark.parametrize("name", ["agents", "middleware"])
def test_a_namespaced_call_runs_and_keeps_its_namespace(name):
    turn = reply("openai", [("deferred", {"key": "k"})], namespace="things")
    following = FRAMEWORKS[name].converse(full_box("openai"), turn)[1]
    assert results("openai", following) == ['{"key":"k"}']
    assert [item["namespace"] for item in following["input"] if item.get("type") == "function_call"] == ["things"]


@pytest.mark.parametrize(("name", "target"), [pair for pair in PAIRS if pair[1] in SEARCH])
def test_a_built_in_tool_is_sent_or_named(name, target):
    box = box_of({"get": KEYED}, target, builtin_tools=[SEARCH[target]])
    _, said = FRAMEWORKS[name].adapt(box)
    (request,) = FRAMEWORKS[name].converse(box)
    is_sent = any(SEARCH[target].items() <= tool.items() for tool in request["tools"])
    assert (is_sent, "builtin_tools" in said) == (name != "pydantic", name == "pydantic")
    if target == "gemini" and is_sent:
        flag = "includeServerSideToolInvocations"
        assert request.get("toolConfig", {}).get(flag, False) is (flag not in said)


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_a_built_in_tool_that_the_client_runs_is_named(name):
    own_search = {"type": "tool_search", "execution": "client", "description": "Find.", "parameters": obj(q=STRING)}
    box = box_of({"get": KEYED}, "openai", defer="always", builtin_tools=[own_search])
    assert FRAMEWORKS[name].adapt(box)[1]["builtin_tools"].tools == ("tool_search",)
    assert {"type": "tool_search"} in FRAMEWORKS[name].converse(box)[0]["tools"]
    box = box_of({"get": KEYED}, "openai", builtin_tools=[{"type": "shell"}, {"type": "apply_patch"}])
    assert FRAMEWORKS[name].adapt(box)[1]["builtin_tools"].tools == ("shell", "apply_patch")


FORCED = {"tool_choice": {"tool": "get"}}
SERIAL = FORCED | {"parallel_tool_calls": False}
SETTINGS = {
    "openai": SERIAL | {"reasoning_effort": "low"},
    "chat": SERIAL | {"reasoning_effort": "none"},
    "claude": SERIAL | {"cache": "auto"},
    "gemini": FORCED,
    "interactions": FORCED,
    "bedrock": FORCED | {"cache": "5m"},
    "mcp": {},
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", ["agents", "pydantic", "langchain"])
def test_each_setting_of_each_api_is_named(name, target):
    _, said = FRAMEWORKS[name].adapt(box_of({"get": KEYED}, target, **SETTINGS[target]))
    assert said.keys() == SETTINGS[target].keys()
    assert target == "mcp" or said["tool_choice"].tools == ("get",)


@pytest.mark.parametrize("choice", [{"tool": "get"}, "required", "none"], ids=str)
@pytest.mark.parametrize("target", FRAMEWORKS["middleware"].targets)
def test_the_middleware_sends_the_settings_and_forces_one_turn(target, choice):
    box = box_of({"get": KEYED}, target, **SETTINGS[target] | {"tool_choice": choice})
    assert FRAMEWORKS["middleware"].adapt(box)[1] == {}
    first, second = FRAMEWORKS["middleware"].converse(box, [("get", {"key": "k"})])
    built = box.payload()
    if (target, choice) == ("gemini", "required"):  # LangChain says the same by listing every tool.
        built["toolConfig"]["functionCallingConfig"]["allowedFunctionNames"] = ["get"]
    assert {key: first[key] for key in built if key != "tools"} == {k: v for k, v in built.items() if k != "tools"}
    key = "toolConfig" if target == "gemini" else "tool_choice"
    assert (second.get(key) == built[key]) == (choice == "none")


@pytest.mark.parametrize("name", ["langchain", "middleware"])
def test_langchain_keeps_claudes_cache_marker(name):
    box = box_of({"get": KEYED, "put": KEYED}, "claude", cache="1h")
    assert FRAMEWORKS[name].adapt(box)[1] == {}
    assert FRAMEWORKS[name].converse(box)[0]["tools"] == box.payload()["tools"]


TREE = obj(root={"$ref": "#/$defs/Node"}) | {"$defs": {"Node": obj(name=STRING, left={"$ref": "#/$defs/Node"})}}


@pytest.mark.parametrize(
    ("name", "target", "schema"),
    [
        ("langchain", "chat", TREE),
        ("langchain", "chat", obj(book={"type": "object", "default": {"title": "x"}})),
        ("langchain", "openai", obj(book={"const": {"cover": {"title": "x"}}})),
        ("langchain", "chat", obj(title=STRING, by=STRING) | {"dependentRequired": {"title": ["by"]}}),
        ("langchain", "gemini", obj(filter=obj(name=STRING))),
        ("langchain", "gemini", obj(title=STRING)),
        ("langchain", "gemini", obj(a=STRING, b=STRING) | {"dependentRequired": {"a": ["b"]}}),
        ("pydantic", "gemini", obj(day=STRING | {"format": "date"})),
    ],
)
def test_a_schema_that_the_framework_changes_is_named(name, target, schema):
    box = box_of({"changed": {"parameters": schema}, "kept": KEYED}, target)
    assert FRAMEWORKS[name].adapt(box)[1]["parameters"].tools == ("changed",)
    assert functions(FRAMEWORKS[name].converse(box)[0])["changed"] != functions(box.payload())["changed"]
    assert functions(FRAMEWORKS["middleware"].converse(box)[0]) == functions(box.payload())


@pytest.mark.parametrize("name", ["agents", "pydantic", "langchain"])
def test_geminis_own_dialect_is_named(name):
    box = box_of({"get": KEYED}, "gemini", schema_dialect="openapi")
    assert FRAMEWORKS[name].adapt(box)[1]["schema_dialect"].tools == ("get",)


def test_a_warning_names_the_tools_the_remedy_and_the_users_line():
    from toolcat.adapters import NotCarriedWarning
    from toolcat.adapters.pydantic_ai import toolset

    with pytest.warns(NotCarriedWarning) as caught:
        toolset(box_of({f"t{index:02}": {} for index in range(12)}, "openai", defer="always"))
    (warning,) = caught
    assert (warning.filename, len(warning.message.tools)) == (__file__, 12)
    assert str(warning.message) == (
        "namespace is not carried into Pydantic AI for t00, t01, t02, t03, t04, t05, t06, t07, t08, t09 and 2 more: "
        "the model does not see their groups' descriptions; add `box.system_hint()` to the agent's instructions"
    )


def test_a_title_that_langchain_keeps_or_that_says_nothing_is_no_loss():
    schema = obj(title=STRING | {"title": "Name"}, kind={"enum": [{"title": "a"}, {"title": "b"}]})
    assert FRAMEWORKS["langchain"].adapt(box_of({"get": {"parameters": schema}}, "chat"))[1] == {}


def loaded_for(*targets):
    get = {"effect": "read", "result_cache": {"ttl": "1h"}, "parameters": obj(n=STRING)}
    run(
        "build",
        write("catalog.yaml", spec({"get": get | {"overrides": {"chat": {"parameters": obj(n=INTEGER)}}}}, *targets)),
    )
    return Toolbox.load("payloads", {"get": echo})


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_the_only_target_or_a_named_one_is_taken_with_its_overrides(name, here):
    for targets, options in ((["chat"], {}), (["openai", "chat"], {"target": "chat"})):
        box = loaded_for(*targets)
        made, _ = FRAMEWORKS[name].adapt(box, **options)
        with model_server("chat", [("get", {"n": 1})], [("get", {"n": 1})]) as (url, received):
            FRAMEWORKS[name].run(made, "chat", url, WHO, False)
        assert results("chat", received[-1]) == ['{"n":1}'] * 2
        assert box.stats()["get"] == {"hits": 1, "misses": 1, "skips": 0}


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_several_targets_are_listed(name, here):
    with pytest.raises(ToolboxError, match=r"name a target with `target=`.* the build has (chat, openai|openai, chat)"):
        FRAMEWORKS[name].adapt(loaded_for("chat", "openai"))
    with pytest.raises(ToolboxError, match="loaded for the target 'chat', not 'openai'"):
        FRAMEWORKS[name].adapt(loaded_for("chat", "openai").for_target("chat"), target="openai")


def test_the_agents_sdk_takes_the_only_openai_target(here):
    (tool,), _ = FRAMEWORKS["agents"].adapt(loaded_for("claude", "chat"))
    assert tool.params_json_schema == obj(n=INTEGER)


@pytest.mark.filterwarnings("ignore::toolcat.adapters.NotCarriedWarning")
@pytest.mark.parametrize("name", ["agents", "langchain"])
def test_two_toolboxes_share_their_built_in_tools(name):
    boxes = [box_of({tool: KEYED}, "openai", defer="always", builtin_tools=[SEARCH["openai"]]) for tool in "ab"]
    made = import_module(f"toolcat.adapters.{FRAMEWORKS[name].module}").tools(*boxes)
    with model_server("openai") as (url, received):
        FRAMEWORKS[name].run(made, "openai", url, WHO, False)
    assert functions(received[0]).keys() == {"a", "b"}
    assert sorted(t["type"] for t in received[0]["tools"] if "search" in t["type"]) == ["tool_search", "web_search"]


def test_the_name_that_pydantic_ai_keeps_is_named_with_a_remedy_that_works():
    framework = FRAMEWORKS["pydantic"]
    assert framework.adapt(box_of({"search_tools": KEYED}, "openai"))[1] == {}
    made, said = framework.adapt(box_of({"search_tools": KEYED}, "openai", defer="always"))
    names = {"my_search_tools": "search_tools"}
    assert f"`.renamed({names})`" in str(said["name"])
    with model_server("openai") as (url, received):
        framework.run(made.renamed(names), "openai", url, WHO, False)
    assert functions(received[0]).keys() == names.keys()


def test_a_missing_framework_gives_the_install_command():
    code = """
import importlib, sys
sys.modules.update(agents=None, pydantic_ai=None, langchain=None)
for name in ("openai_agents", "pydantic_ai", "langchain"):
    try:
        importlib.import_module(f"toolcat.adapters.{name}")
    except ImportError as error:
        print(str(error).rpartition("; ")[2])
print([name for name in ("yaml", "click", "tiktoken", "toolcat.catalog") if name in sys.modules])
"""
    lines = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.splitlines()
    commands = [f"run `pip install 'toolcat[{extra}]'`" for extra in ("openai-agents", "pydantic-ai", "langchain")]
    assert lines == [*commands, "[]"]
