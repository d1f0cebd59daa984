"""Real frameworks, in an interpreter that does not have toolcat."""

import pytest

from tests.support import found, spec, write
from tests.sync.apps import APPS, frameworks_python
from tests.sync.test_python import REFUND_PARAMETERS
from toolcat.sync.python import read_python
from toolcat.util.errors import UsageError


@pytest.fixture
def read(tmp_path):
    def read(code, ref="shop", **env):
        write(tmp_path / "shop.py", code)
        return read_python(ref, tmp_path, frameworks_python(), env, 120, print)

    return read


@pytest.mark.parametrize("framework", APPS)
def test_each_framework_gives_the_authors_schema(framework, tmp_path):
    APPS[framework].write(tmp_path)
    upstream = read_python(APPS[framework].ref, tmp_path, frameworks_python(), {}, 120, print)
    tool = upstream.tools["refund_order"]
    assert list(tool) == ["description", "parameters", "returns"]
    assert (tool["description"], tool["parameters"]) == ("Refund an order.", REFUND_PARAMETERS)
    assert upstream.defined_in == {"refund_order": "app/tools.py::refund_order"}
    assert (upstream.skipped, upstream.notes) == ({}, ())
    assert found(spec(upstream.tools, ("mcp", {"clients": ["vscode"]}))) == []  # Others mind a result that is text.


@pytest.mark.parametrize("framework", APPS)
def test_no_framework_lets_a_default_from_the_environment_through(framework, read):
    preamble = (
        "import os\nfrom pydantic import BaseModel\n"
        'class Place(BaseModel):\n    zone: str = os.getenv("ZONE", "eu")\n    floor: int = 1\n'
    )
    arguments = 'place: Place, reason: str = os.getenv("REASON")'
    code = preamble + APPS[framework].code.replace('reason: str = "none"', arguments)
    unset, given = read(code), read(code, ZONE="us", REASON="hush")
    assert unset == given
    assert repr(given.tools).count("'default'") == 1
    assert given.tools["refund_order"]["parameters"]["required"] == ["order_id", "amount", "place"]
    assert len(given.notes) == 1


def test_openai_agents(read):
    upstream = read('''
        from agents import Agent, FunctionTool, WebSearchTool, function_tool, tool_namespace
        from agents.mcp import MCPServerStdio

        @function_tool(name_override="erase", description_override="Erase it.", needs_approval=True)
        async def delete(key: str, hard: bool = False):
            """For developers."""

        @function_tool
        def ping() -> None:
            """Ping."""

        schema = {"type": "object", "properties": {"text": {"type": "string"}}}
        raw = FunctionTool("raw", "Raw.", schema, lambda *_: None)
        helper = Agent(name="helper")
        agent = Agent(
            name="shop",
            tools=[
                delete, raw, WebSearchTool(), helper.as_tool("ask", "Ask."),
                *tool_namespace(name="health", description="Health.", tools=[ping]),
            ],
            handoffs=[helper],
            mcp_servers=[MCPServerStdio({"command": "false"})],
        )
        ''')
    assert set(upstream.tools) == {"erase", "raw", "ask", "ping"}
    assert upstream.tools["ping"] == {"description": "Ping."}
    erase = upstream.tools["erase"]
    assert (erase["description"], erase["effect"], erase["parameters"]["required"]) == (
        "Erase it.",
        "destructive",
        ["key"],
    )
    assert "additionalProperties" not in upstream.tools["ask"]["parameters"]
    assert list(upstream.skipped) == ["web_search", "MCPServerStdio", "handoff to helper"]
    assert upstream.groups == {"health": {"description": "Health.", "tools": ["ping"]}}
    assert [note.partition(":")[0] for note in upstream.notes] == ["`raw`"]


def test_pydantic_ai(read):
    upstream = read('''
        from pydantic_ai import Agent, FunctionToolset, Tool, WebSearchTool
        from pydantic_ai.capabilities import NativeTool
        from pydantic_ai.tools import ToolAnnotations

        def count(shelf: str) -> int:
            """Count the stock.

            Returns:
                How many there are.
            """

        def erase(key: str): ...

        stock = FunctionToolset([Tool(count, annotations=ToolAnnotations(read_only=True))])
        risky = FunctionToolset([erase])
        agent = Agent(
            toolsets=[stock.prefixed("stock"), risky.renamed({"wipe": "erase"}).approval_required(), lambda ctx: None],
            capabilities=[NativeTool(WebSearchTool())],
        )
        ''')
    assert {name: tool["effect"] for name, tool in upstream.tools.items()} == {
        "stock_count": "read",
        "wipe": "destructive",
    }
    assert upstream.tools["stock_count"]["description"] == "Count the stock."
    assert upstream.tools["stock_count"]["returns"] == {"type": "integer", "description": "How many there are."}
    assert list(upstream.skipped) == ["DynamicToolset", "web_search"]


def test_langchain(read):
    upstream = read('''
        import os
        from typing import Annotated
        from langchain.agents import create_agent
        from langchain_core.language_models import FakeListChatModel
        from langchain_core.tools import BaseTool, BaseToolkit, InjectedToolArg, Tool, tool
        from pydantic import BaseModel

        class Query(BaseModel):
            text: str
            index: str = os.getenv("INDEX", "main")

        class Search(BaseTool):
            name: str = "search"
            description: str = "Search."
            args_schema: type[BaseModel] = Query

            def _run(self, text, index): ...

        class Kit(BaseToolkit):
            def get_tools(self):
                return [Search(), Tool("echo", str, "Echo.")]

        @tool
        def whoami(user: Annotated[str, InjectedToolArg]):
            """Say who."""

        kit = Kit()
        agent = create_agent(FakeListChatModel(responses=[""]), [whoami, {"type": "web_search"}])
        ''')
    assert upstream.tools["whoami"] == {"description": "Say who."}
    assert upstream.tools["search"]["parameters"]["properties"] == {
        "text": {"type": "string"},
        "index": {"type": "string"},
    }
    assert upstream.tools["echo"]["parameters"]["required"] == ["__arg1"]
    assert upstream.defined_in["search"] == "shop.py::Search._run"
    assert list(upstream.skipped) == ["web_search"]


def test_fastmcp(read):
    upstream = read("""
        import os
        from fastmcp import FastMCP
        from fastmcp.server import create_proxy
        from fastmcp.tools import tool

        server, stock = FastMCP("shop"), FastMCP("stock")

        @stock.tool(annotations={"readOnlyHint": True}, tags={"b", "a"})
        def count(shelf: str = os.getenv("SHELF", "top")): ...

        @server.tool(auth=lambda context: False, title="Erase it")
        def erase(): ...

        @server.tool(name="find", version="1")
        def find_old(old: str): ...

        @server.tool(name="find", version="2")
        def find_new(new: str): ...

        @tool(name="alone")
        def loose(): ...

        server.mount(stock, namespace="stock")
        server.mount(create_proxy(FastMCP("far")), namespace="far")
        """)
    assert set(upstream.tools) == {"erase", "find", "stock_count", "alone"}
    parameters = {"type": "object", "properties": {"shelf": {"type": "string"}}}
    assert upstream.tools["stock_count"] == {"effect": "read", "parameters": parameters}
    assert upstream.tools["erase"] == {"title": "Erase it"}
    assert upstream.defined_in["find"] == "shop.py::find_new"
    assert (upstream.tags, list(upstream.skipped)) == ({"stock_count": ("a", "b")}, ["proxy"])


def test_a_low_level_server_is_read_to_its_last_page(read):
    upstream = read("""
        import os
        from mcp import types
        from mcp.server import Server

        async def list_tools(context, params):
            properties = {"zone": {"type": "string", "default": os.getenv("ZONE", "eu")}, "size": {"default": 1}}
            name = params and params.cursor or "first"
            tool = types.Tool(name=name, input_schema={"type": "object", "properties": properties})
            return types.ListToolsResult(tools=[tool], next_cursor="second" if name == "first" else None)

        server = Server("shop", on_list_tools=list_tools)
        """)
    assert upstream.defined_in == {"first": "shop.py", "second": "shop.py"}
    assert upstream.tools["first"]["parameters"]["properties"] == {"zone": {"type": "string"}, "size": {"default": 1}}


def test_a_transformed_tool_loses_its_computed_defaults(read):
    code = """
        import os
        from fastmcp import FastMCP
        from fastmcp.tools import Tool
        from fastmcp.tools.tool_transform import ArgTransform

        def find(a: str = "a", b: str = os.getenv("B", "b"), c: str = "c"): ...

        changes = {"a": ArgTransform(default=os.getenv("A", "a")), "b": ArgTransform(name="bee")}
        server = FastMCP("shop", tools=[Tool.from_tool(Tool.from_function(find), transform_args=changes)])
        """
    properties = read(code, A="hush").tools["find"]["parameters"]["properties"]
    assert properties == {"a": {"type": "string"}, "bee": {"type": "string"}, "c": {"type": "string", "default": "c"}}


def test_settings_from_outside_the_code_reach_no_text(tmp_path, read, capsys):
    write(tmp_path / ".env", 'SHOP_ACCOUNT=acct-1001\nSHOP_DB={"password": "correcthorse"}\nOTHER=other-1002\n')
    write(tmp_path / "secrets/shop_vault", "vault-1003")
    write(tmp_path / "shop.json", '{"tenant": "tenant-1004"}')
    code = """
        from typing import Annotated
        from dotenv import dotenv_values
        from pydantic import Field
        from pydantic_settings import BaseSettings, JsonConfigSettingsSource

        class Settings(BaseSettings, env_file=".env", env_prefix="shop_", secrets_dir="secrets", extra="ignore"):
            account: str
            vault: str
            tenant: str
            db: dict[str, str]
            model: str = "gpt-5.1"

            @classmethod
            def settings_customise_sources(cls, settings_cls, **sources):
                return *sources.values(), JsonConfigSettingsSource(cls, "shop.json")

        s = Settings()
        text = f"{s.account} {s.vault} {s.tenant} {s.db['password']} {dotenv_values('.env')['OTHER']} {s.model}"

        def find(
            a: Annotated[str, Field(description=text, examples=[s.account])],
            b: Annotated[str, Field(json_schema_extra={"default": s.model})] = "b",
        ): ...
        print(text)
        """
    text = "${SHOP_ACCOUNT} ${SHOP_VAULT} ${TENANT} ${SHOP_DB__PASSWORD} ${OTHER} gpt-5.1"
    upstream = read(code)
    assert upstream.tools["find"]["parameters"]["properties"] == {
        "a": {"type": "string", "description": text, "examples": ["${SHOP_ACCOUNT}"]},
        "b": {"type": "string"},
    }
    assert capsys.readouterr().out == text + "\n"
    assert read(code, SHOP_ACCOUNT="acct-2001") == upstream


def test_a_factory_is_no_tool(read):
    code = """
        import typing
        import fastmcp
        from fastmcp import FastMCP
        if typing.TYPE_CHECKING:
            from langchain_core.tools import BaseTool

        class Agent(typing.NamedTuple):
            name: str

        def annotated(name: str) -> FastMCP | None: ...
        def quoted() -> "list[BaseTool]": ...
        def create(name="shop"):
            server = fastmcp.FastMCP(name)
            @server.tool
            def find(key: str): ...
            return server
        def indirect(): return create()
        async def lazy():
            from langchain.agents import create_agent
            return create_agent("model")

        def on_duty() -> Agent: return Agent("Kim")
        def server_name(): return FastMCP("shop").name
        def again(): return again()
        """
    upstream = read(code)
    assert list(upstream.tools) == ["on_duty", "server_name", "again"]
    assert list(upstream.skipped) == ["annotated", "quoted", "create", "indirect", "lazy"]
    assert upstream.skipped["create"].endswith("`:create()`")
    assert list(read(code, "shop:create()").tools) == ["find"]
    with pytest.raises(UsageError, match=r"write `shop:create\(\)`"):
        read(code, "shop:create")


def test_all_the_prose_that_langchain_sends_is_kept(read):
    text = "Pay.\n\nArgs:\n    amount: Never above 100.\n\nRaises:\n    ValueError: If it is frozen."
    code = "from langchain_core.tools import tool\nfrom pydantic import Field\n"
    tool = read(code + f"@tool\ndef pay(amount: int = Field(description='Cents.')): {text!r}").tools["pay"]
    assert (tool["description"], tool["parameters"]["properties"]["amount"]["description"]) == (text, "Cents.")


def test_langchains_approvals_give_effects(read):
    upstream = read("""
        from langchain.agents import create_agent
        from langchain.agents.middleware import HumanInTheLoopMiddleware
        from langchain_core.language_models import FakeListChatModel
        from langchain_core.tools import Tool

        tools = [Tool(name, str, "Do it.") for name in ("wipe", "send", "find", "ping")]
        review = HumanInTheLoopMiddleware({"wipe": True, "send": {"allowed_decisions": ["approve"]}, "find": False})
        agent = create_agent(FakeListChatModel(responses=[""]), tools, middleware=[review])
        """)
    effects = {name: tool.get("effect") for name, tool in upstream.tools.items()}
    assert effects == {"wipe": "destructive", "send": "destructive", "find": None, "ping": None}


def test_a_disabled_tool_is_skipped(read):
    upstream = read("""
        from agents import Agent, function_tool

        @function_tool(is_enabled=False)
        def never(): ...

        @function_tool(is_enabled=lambda context, agent: False)
        def sometimes(): ...

        agent = Agent(name="shop", tools=[never, sometimes])
        """)
    assert (list(upstream.tools), list(upstream.skipped)) == (["sometimes"], ["never"])
    assert [note.partition(":")[0] for note in upstream.notes] == ["`sometimes`"]
