"""Each real framework against a loopback server. A framework is imported when it is first used, which is slow."""

import asyncio
import json
import tempfile
import warnings
from collections.abc import Callable
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

from tests.runtime.wire import WIRES
from tests.support import TARGETS, loopback, run, spec, write
from toolcat.adapters import NotCarriedWarning
from toolcat.runtime import Toolbox


def box_of(tools, target, handlers=None, **settings):
    with tempfile.TemporaryDirectory() as folder:
        catalog = spec(tools, (target, settings), rules={"cache-prefix-too-short": "ignore"})
        run("build", write(f"{folder}/catalog.yaml", catalog), "--out", f"{folder}/out")
        return Toolbox.load(f"{folder}/out", dict.fromkeys(tools, echo) | (handlers or {}), target=target)


def echo(**arguments):
    return arguments


def reply(target, calls, **extra):
    """With what the frameworks need beyond what the SDKs do. `extra` goes into each call."""
    wire = WIRES[target]
    body = wire.reply(wire.calling if calls else wire.finished, calls)
    usage = {"input_tokens": 1, "output_tokens": 1}
    if target == "openai":
        text = {"type": "output_text", "text": "Done.", "annotations": []}
        done = {"type": "message", "id": "m1", "role": "assistant", "status": "completed", "content": [text]}
        output = [item | extra for item in body["output"]] or [done]
        return body | {"object": "response", "created_at": 1, "model": "m", "output": output}
    if target == "claude":
        content = [block | extra for block in body["content"]] or [{"type": "text", "text": "Done."}]
        return body | {"model": "m", "usage": usage, "content": content}
    return body | {"object": "chat.completion", "created": 1, "model": "m"} if target == "chat" else body


@contextmanager
def model_server(target, *turns):
    """Each turn is a list of calls, or a whole reply. After the last, the model finishes."""
    replies = [json.dumps(turn if isinstance(turn, dict) else reply(target, turn)) for turn in (*turns, [])]

    def answer(*_):
        number = min(len(received), len(replies))
        text = replies[number - 1]
        for prefix in "cfr":  # Ids are unique in a conversation.
            for index in range(5):
                text = text.replace(f'"{prefix}{index}"', f'"{prefix}{index}_{number}"')
        return 200, json.loads(text)

    with loopback(answer) as (url, received):
        yield url, received


def results(target, request):
    """What a request tells the model of its calls, each as text."""
    if target == "openai":
        found = [item["output"] for item in request["input"] if item.get("type") == "function_call_output"]
    elif target == "chat":
        found = [message["content"] for message in request["messages"] if message["role"] == "tool"]
    elif target == "claude":
        blocks = [
            b for message in request["messages"] if isinstance(message["content"], list) for b in message["content"]
        ]
        found = [block["content"] for block in blocks if block["type"] == "tool_result"]
        found = [each[0]["text"] if isinstance(each, list) and len(each) == 1 else each for each in found]
    else:
        parts = [part for content in request["contents"] for part in content["parts"] if "functionResponse" in part]
        found = [part["functionResponse"]["response"] for part in parts]
        wrappers = ({"return_value"}, {"output"}, {"error"})
        found = [next(iter(each.values())) if set(each) in wrappers else each for each in found]
    return [each if isinstance(each, str) else json.dumps(each, separators=(",", ":")) for each in found]


def functions(request):
    """By name, each declaration with one key for its schema, and with its namespace. False is as good as absent."""
    found = {}
    for tool in request["tools"]:
        members = tool.get("functionDeclarations") or tool.get("tools") or [tool.get("function", tool)]
        for member in members:
            keys = ("parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema")
            if key := next((key for key in keys if key in member), None):
                rest = {name: value for name, value in member.items() if value and name not in (key, "type")}
                group = {"namespace": (tool["name"], tool["description"])} if "tools" in tool else {}
                found[member["name"]] = rest | group | {"schema": member[key]}
    return found


def agents_agent(made, target, url, **options):
    import agents
    import openai

    agents.set_tracing_disabled(True)
    kind = agents.OpenAIResponsesModel if target == "openai" else agents.OpenAIChatCompletionsModel
    client = openai.AsyncOpenAI(base_url=url, api_key="test", max_retries=0)
    return agents.Agent(name="test", model=kind(TARGETS[target]["model"], client), tools=made, **options)


def _run_agents(made, target, url, who, is_async):
    from agents import Runner

    agent = agents_agent(made, target, url)
    if is_async:
        return asyncio.run(Runner.run(agent, "Hi", context=who)).final_output
    return Runner.run_sync(agent, "Hi", context=who).final_output


def pydantic_agent(made, target, url, **options):
    from pydantic_ai import Agent

    module, kind = {
        "openai": ("openai", "OpenAIResponsesModel"),
        "chat": ("openai", "OpenAIChatModel"),
        "claude": ("anthropic", "AnthropicModel"),
        "gemini": ("google", "GoogleModel"),
    }[target]
    vendor = {"openai": "OpenAI"}.get(module, module.title())
    provider = getattr(import_module(f"pydantic_ai.providers.{module}"), f"{vendor}Provider")
    model = getattr(import_module(f"pydantic_ai.models.{module}"), kind)
    settings = {"max_tokens": 99} | options.pop("model_settings", {})
    built = model(TARGETS[target]["model"], provider=provider(base_url=url, api_key="test"))
    return Agent(built, toolsets=[made], model_settings=settings, **options)


def _run_pydantic(made, target, url, who, is_async):
    agent = pydantic_agent(made, target, url)
    return (asyncio.run(agent.run("Hi", deps=who)) if is_async else agent.run_sync("Hi", deps=who)).output


def chat_model(target, url):
    options = {"model": TARGETS[target]["model"], "base_url": url, "api_key": "test", "max_retries": 0}
    if target == "claude":
        return import_module("langchain_anthropic").ChatAnthropic(max_tokens=99, **options)
    if target == "gemini":
        return import_module("langchain_google_genai").ChatGoogleGenerativeAI(vertexai=False, **options)
    return import_module("langchain_openai").ChatOpenAI(use_responses_api=target == "openai", **options)


def langchain_agent(made, target, url, **options):
    from langchain.agents import create_agent

    given = {"tools": made} if isinstance(made, list) else {"middleware": [*options.pop("middleware", []), made]}
    return create_agent(chat_model(target, url), **given, **options)


def _run_langchain(made, target, url, who, is_async):
    agent, opening = langchain_agent(made, target, url), {"messages": "Hi"}
    state = asyncio.run(agent.ainvoke(opening, context=who)) if is_async else agent.invoke(opening, context=who)
    return state["messages"][-1].text


class Framework(NamedTuple):
    module: str
    function: str
    context: str  # The attribute of its run context that holds the application's value.
    run: Callable
    targets: tuple[str, ...]

    def adapt(self, box, **options):
        """What the adapter gives, and its warnings by feature."""
        make = getattr(import_module(f"toolcat.adapters.{self.module}"), self.function)
        identity = {key: lambda run, key=key: getattr(run, self.context)[key] for key in ("user", "session")}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", NotCarriedWarning)
            made = make(box, **identity | options)
        return made, {each.message.feature: each.message for each in caught if each.category is NotCarriedWarning}

    def converse(self, box, *turns, who=None, is_async=False, **options):
        """The requests that reach the model."""
        made, _ = self.adapt(box, **options)
        with model_server(box.target, *turns) as (url, received):
            assert self.run(made, box.target, url, who or WHO, is_async) == "Done."
        return received


WHO = {"user": "u1", "session": "s1"}
_ALL = ("openai", "chat", "claude", "gemini")
FRAMEWORKS = {
    "agents": Framework("openai_agents", "tools", "context", _run_agents, ("openai", "chat")),
    "pydantic": Framework("pydantic_ai", "toolset", "deps", _run_pydantic, _ALL),
    "langchain": Framework("langchain", "tools", "context", _run_langchain, _ALL),
    "middleware": Framework("langchain", "middleware", "context", _run_langchain, _ALL),
}
PAIRS = [(name, target) for name, framework in FRAMEWORKS.items() for target in framework.targets]
