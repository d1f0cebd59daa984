"""Approval, calls from code, and what else each framework does in its own way."""

import ast
import json

import pytest

from tests.adapters.frameworks import (
    FRAMEWORKS,
    WHO,
    agents_agent,
    box_of,
    functions,
    langchain_agent,
    model_server,
    pydantic_agent,
    reply,
    results,
)
from tests.support import INTEGER, STRING, obj
from toolcat.runtime import ToolboxError, current_call

BOTH = [("save", {}), ("erase", {"key": "k"})]
SCRIPTED = {"allowed_callers": ["code_execution"], "parameters": obj(n=INTEGER), "returns": obj(n=INTEGER)}


@pytest.fixture
def ran():
    return []


@pytest.fixture
def box(ran):
    def record(**_):
        ran.append(current_call().tool)
        return "ok"

    tools = {"save": {"effect": "write"}, "erase": {"effect": "destructive", "parameters": obj(key=STRING)}}
    return box_of(tools, "chat", dict.fromkeys(tools, record))


def resume(decision):
    from langgraph.types import Command

    return Command(resume={"decisions": [{"type": decision}]})


@pytest.mark.parametrize("is_approved", [True, False])
def test_the_agents_sdk_asks_before_a_destructive_call(box, ran, is_approved):
    from agents import Runner

    with model_server("chat", BOTH) as (url, _):
        agent = agents_agent(FRAMEWORKS["agents"].adapt(box)[0], "chat", url)
        paused = Runner.run_sync(agent, "Hi", context=WHO)
        (request,) = paused.interruptions
        assert (request.name, ran) == ("erase", ["save"])
        state = paused.to_state()
        (state.approve if is_approved else state.reject)(request)
        assert Runner.run_sync(agent, state).final_output == "Done."
    assert ran == (["save", "erase"] if is_approved else ["save"])


@pytest.mark.parametrize("is_approved", [True, False])
def test_pydantic_ai_asks_before_a_destructive_call(box, ran, is_approved):
    from pydantic_ai import DeferredToolRequests, DeferredToolResults

    with model_server("chat", BOTH) as (url, _):
        made, _ = FRAMEWORKS["pydantic"].adapt(box)
        agent = pydantic_agent(made, "chat", url, output_type=[str, DeferredToolRequests])
        paused = agent.run_sync("Hi", deps=WHO)
        (request,) = paused.output.approvals
        assert (request.tool_name, ran) == ("erase", ["save"])
        answer = DeferredToolResults(approvals={request.tool_call_id: is_approved})
        resumed = agent.run_sync(message_history=paused.all_messages(), deferred_tool_results=answer, deps=WHO)
    assert (resumed.output, ran) == ("Done.", ["save", "erase"] if is_approved else ["save"])


@pytest.mark.parametrize("decision", ["approve", "reject", "edit"])
@pytest.mark.parametrize("name", ["langchain", "middleware"])
def test_langchain_asks_before_a_destructive_call(box, ran, name, decision):
    from langgraph.checkpoint.memory import InMemorySaver

    config = {"configurable": {"thread_id": "t"}}
    with model_server("chat", BOTH) as (url, received):
        agent = langchain_agent(FRAMEWORKS[name].adapt(box)[0], "chat", url, checkpointer=InMemorySaver())
        (pause,) = agent.invoke({"messages": "Hi"}, config, context=WHO)["__interrupt__"]
        (request,) = pause.value["action_requests"]
        assert (request["name"], request["args"], ran) == ("erase", {"key": "k"}, ["save"])
        agent.invoke(resume(decision), config, context=WHO)
    assert ran == (["save", "erase"] if decision == "approve" else ["save"])
    assert ("not approved" in results("chat", received[-1])[1]) == (decision != "approve")


def test_a_plain_tool_node_repeats_no_write_for_an_approval(box, ran):
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode

    graph = StateGraph(MessagesState).add_node("tools", ToolNode(FRAMEWORKS["langchain"].adapt(box)[0]))
    graph = graph.set_entry_point("tools").compile(checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "t"}}

    def call(calls):
        made = [{"name": name, "args": given, "id": f"{name}{len(calls)}"} for name, given in calls]
        return graph.invoke({"messages": [AIMessage("", tool_calls=made)]}, config, context=WHO)

    assert "with no other call beside it" in call(BOTH)["messages"][-1].text
    assert "__interrupt__" in call(BOTH[1:])
    graph.invoke(resume("approve"), config, context=WHO)
    assert ran == ["save", "erase"]


def test_a_langchain_tool_works_outside_a_graph_but_cannot_ask_there(box, ran):
    asked = []
    made, _ = FRAMEWORKS["langchain"].adapt(box, user=None, session=lambda run: asked.append(run.config["tags"]))
    erase, save = made
    assert save.invoke({}, {"tags": ["mine"]}) == "ok"
    with pytest.raises(ToolboxError, match="pass `approval=False`"):
        erase.invoke({"key": "k"})
    assert (ran, asked) == (["save"], [["mine"]])


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_approval_can_be_turned_off(box, ran, name):
    FRAMEWORKS[name].converse(box, BOTH[1:], approval=False)
    assert ran == ["erase"]


def test_langchains_callbacks_do_not_see_the_runs_context(box):
    from langchain_core.callbacks import BaseCallbackHandler

    seen = []

    class Watcher(BaseCallbackHandler):
        def on_tool_start(self, _tool, text, *, inputs, **_):
            seen.append((text, inputs))

    with model_server("chat", BOTH[:1]) as (url, _):
        agent = langchain_agent(FRAMEWORKS["langchain"].adapt(box)[0], "chat", url)
        agent.invoke({"messages": "Hi"}, {"callbacks": [Watcher()]}, context=WHO)
    assert seen == [("{}", {})]


@pytest.mark.parametrize("target", FRAMEWORKS["middleware"].targets)
def test_the_middleware_keeps_other_tools_and_an_earlier_filter(target):
    from langchain.agents.middleware import wrap_model_call

    def mine(text: str):
        """The application's own."""

    @wrap_model_call
    def hide(request, handler):
        return handler(request.override(tools=[tool for tool in request.tools if tool.name != "hidden"]))

    keyed = {"parameters": obj(key=STRING)}
    made, _ = FRAMEWORKS["middleware"].adapt(box_of({"shown": keyed, "hidden": keyed}, target))
    second, _ = FRAMEWORKS["middleware"].adapt(box_of({"second": keyed}, target))
    with model_server(target) as (url, received):
        langchain_agent(made, target, url, tools=[mine], middleware=[hide, second]).invoke({"messages": "Hi"})
    assert functions(received[0]).keys() == {"shown", "second", "mine"}
    assert functions(received[0])["shown"]["schema"] == functions(received[0])["second"]["schema"] == obj(key=STRING)


def test_a_claude_script_calls_through_langchain_and_keeps_its_container():
    box = box_of({"count": SCRIPTED}, "claude")
    caller = {"type": box.payload()["tools"][0]["type"], "tool_id": "srv1"}
    scripted = reply("claude", [("count", {"n": 1})], caller=caller)
    scripted["container"] = {"id": "box1", "expires_at": "2030-01-01T00:00:00Z"}
    received = FRAMEWORKS["middleware"].converse(box, scripted, [("count", {"n": 2})])
    assert received[1]["container"] == "box1"
    assert received[1]["messages"][1]["content"][0]["caller"] == caller
    assert results("claude", received[2]) == ['{"n":1}', "The tool count can be called only from code."]


def test_an_openai_program_gets_json_objects_from_the_agents_sdk():
    box = box_of({"count": SCRIPTED, "say": SCRIPTED}, "openai", {"say": lambda n=0: "Hello."})
    calls = [("count", {"n": 1}), ("count", {"n": "x"}), ("say", {"n": 1})]
    turn = reply("openai", calls, caller={"type": "program", "caller_id": "p1"})
    turn["output"].insert(0, {"type": "program", "id": "p", "call_id": "p1", "code": "", "fingerprint": "f"})
    good, bad, text = map(json.loads, results("openai", FRAMEWORKS["agents"].converse(box, turn)[1]))
    assert (good, text) == ({"n": 1}, {"result": "Hello."})
    assert bad["error"].startswith("Invalid arguments for count")


def test_what_the_agents_sdk_refuses_is_named_and_the_tool_still_goes():
    box = box_of(
        {"things": {}, "listing": SCRIPTED | {"returns": {"type": "array", "items": STRING}}}, "openai", defer="always"
    )
    _, said = FRAMEWORKS["agents"].adapt(box)
    assert {feature: each.tools for feature, each in said.items()} == {
        "namespace": ("things",),
        "output_schema": ("listing",),
    }
    assert functions(FRAMEWORKS["agents"].converse(box)[0]).keys() == {"things", "listing"}


def test_pydantic_ai_can_rename_the_tools_and_takes_the_settings_that_were_advised():
    box = box_of({"get": {}}, "claude", cache="1h", parallel_tool_calls=False)
    made, said = FRAMEWORKS["pydantic"].adapt(box)
    advised = [ast.literal_eval(str(each).partition("model_settings=")[2].rstrip("`")) for each in said.values()]
    with model_server("claude", [("shop_get", {})]) as (url, received):
        agent = pydantic_agent(made.prefixed("shop"), "claude", url, model_settings=advised[0] | advised[1])
        agent.run_sync("Hi", deps=WHO)
    assert results("claude", received[1]) == ["{}"]
    assert received[0]["tool_choice"] == box.payload()["tool_choice"]
    assert received[0]["tools"][0]["cache_control"] == box.payload()["tools"][0]["cache_control"]
