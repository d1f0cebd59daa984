"""A toolbox's tools for LangChain and LangGraph."""

from typing import Any

from toolcat.adapters.calls import Calls, FromContext
from toolcat.adapters.extras import needs_extra
from toolcat.adapters.losses import warn
from toolcat.adapters.offer import Offer, offer_of
from toolcat.runtime.toolbox import Toolbox

with needs_extra("langchain"):
    from langchain.agents.middleware import AgentMiddleware
    from langchain_core.tools import BaseTool

    from toolcat.adapters.langchain.carried import hosted_builtins, losses_of_middleware, losses_of_tools
    from toolcat.adapters.langchain.requests import PayloadMiddleware
    from toolcat.adapters.langchain.tool import Context, tool_of

__all__ = ["middleware", "tools"]


def tools(
    box: Toolbox,
    *more: Toolbox,
    target: str | None = None,
    user: FromContext[Context] = None,
    session: FromContext[Context] = None,
    approval: bool = True,
) -> list[BaseTool | dict[str, Any]]:
    """A list for `create_agent` or `bind_tools`. `user` and `session` get each call's `ToolRuntime`.

    The provider's built-in tools, such as its tool search, are dicts, and several toolboxes share them. A destructive
    tool interrupts the graph for approval, unless `approval` is false.
    """
    joined: list[BaseTool | dict[str, Any]] = []
    for given in (box, *more):
        each = given.for_target(target)
        offer = offer_of(each)
        joined += _tools(offer, Calls(each, offer, user, session), approval)
        joined += [builtin for builtin in hosted_builtins(offer) if builtin not in joined]
        warn("a list of LangChain tools", losses_of_tools(offer, each))
    return joined


def middleware(
    box: Toolbox,
    *,
    target: str | None = None,
    user: FromContext[Context] = None,
    session: FromContext[Context] = None,
    approval: bool = True,
) -> AgentMiddleware[Any, Any]:
    """For `create_agent(middleware=[...])`, in place of `tools`. It also sends what LangChain's tools cannot hold."""
    box = box.for_target(target)
    offer = offer_of(box)
    made = _tools(offer, Calls(box, offer, user, session), approval)
    warn("LangChain", losses_of_middleware(offer))
    return PayloadMiddleware(box, offer, made)


def _tools(offer: Offer, calls: Calls[Context], approval: bool) -> list[BaseTool]:
    return [tool_of(f, calls, offer.api, asks=approval and f.is_destructive) for f in offer.functions]
