"""A small shop in each framework, with `refund_order(order_id: str, amount: int, reason: str = "none")`."""

import os
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT, needs, write


class App(NamedTuple):
    ref: str
    code: str  # Of `app/tools.py`.

    def write(self, folder):
        write(Path(folder) / "app/__init__.py", "")
        return write(Path(folder) / "app/tools.py", self.code)


def frameworks_python():
    """An interpreter that has the five frameworks: `make frameworks` makes one."""
    python = Path(os.environ.get("TOOLCAT_FRAMEWORKS_PYTHON") or ROOT / ".venv-frameworks/bin/python").absolute()
    needs(python.exists(), "the agent frameworks are not installed; run `make frameworks`")
    return str(python)


def _refund_order(decorator="", context=""):
    return f'''

{decorator}
def refund_order({context}order_id: str, amount: int, reason: str = "none") -> str:
    """Refund an order.

    Args:
        order_id: The order's number.
        amount: How much, in cents.
        reason: Why it is refunded.
    """
    return "refunded"

'''


PLAIN = App("app.tools:refund_order", _refund_order())
APPS = {
    "openai-agents": App(
        "app.tools:agent",
        "from agents import Agent, RunContextWrapper, function_tool\n"
        + _refund_order("@function_tool", "context: RunContextWrapper, ")
        + 'agent = Agent(name="shop", tools=[refund_order])\n',
    ),
    "pydantic-ai": App(
        "app.tools:agent",
        "from pydantic_ai import Agent, RunContext\n\nagent = Agent()\n"
        + _refund_order("@agent.tool", "context: RunContext, "),
    ),
    "langchain": App(
        "app.tools:agent",
        "from langchain.agents import create_agent\n"
        "from langchain.tools import ToolRuntime, tool\n"
        "from langchain_core.language_models import FakeListChatModel\n"
        + _refund_order("@tool", "runtime: ToolRuntime, ")
        + 'agent = create_agent(FakeListChatModel(responses=["Done."]), [refund_order])\n',
    ),
    "fastmcp": App(
        "app.tools:server",
        'from fastmcp import Context, FastMCP\n\nserver = FastMCP("shop")\n'
        + _refund_order("@server.tool", "context: Context, "),
    ),
    "mcp": App(
        "app.tools:server",
        'from mcp.server.mcpserver import Context, MCPServer\n\nserver = MCPServer("shop")\n'
        + _refund_order("@server.tool()", "context: Context, "),
    ),
}
