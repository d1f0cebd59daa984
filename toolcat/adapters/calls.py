"""Running a framework's tool call through the toolbox."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from functools import cache
from typing import Any, Generic, TypeAlias, TypeVar

from toolcat.adapters.offer import Offer
from toolcat.runtime.errors import IdentityError
from toolcat.runtime.results import Output, output_of
from toolcat.runtime.toolbox import Toolbox

Context = TypeVar("Context")
FromContext: TypeAlias = Callable[[Context], str | None] | None

_loop_lock = threading.Lock()


class Calls(Generic[Context]):
    """Both ways to call raise ToolCallError, which each framework has its own way to hand to the model."""

    def __init__(self, box: Toolbox, offer: Offer, user: FromContext[Context], session: FromContext[Context]) -> None:
        self._box, self._user, self._session = box, user, session
        for scope, given in (("user", user), ("session", session)):
            if given is not None and not callable(given):
                raise IdentityError(f"`{scope}=` must be a function that gives the {scope} from the run's context")
            cached = [f.name for f in offer.functions if f.entry.result_cache and f.entry.result_cache.scope == scope]
            if cached and given is None:
                raise IdentityError(
                    f"{cached[0]} caches results by {scope}, so the adapter needs `{scope}=`, "
                    f"a function that gives the {scope} from the run's context"
                )

    def call(self, name: str, arguments: Any, context: Context) -> Output:
        user, session = _ask(self._user, context), _ask(self._session, context)
        return output_of(name, self._box.call(name, arguments, user=user, session=session, run_async=_in_background))

    async def acall(self, name: str, arguments: Any, context: Context) -> Output:
        user, session = _ask(self._user, context), _ask(self._session, context)
        return output_of(name, await self._box.acall(name, arguments, user=user, session=session))


def text_only(output: Output) -> str:
    """For an API that takes no image in a tool's result."""
    notice = "[An image is left out, because a tool's result cannot hold one here.]"
    return "\n".join(part if isinstance(part, str) else notice for part in output.parts)


def _ask(function: FromContext[Context], context: Context) -> str | None:
    value = function(context) if function else None
    if asyncio.iscoroutine(value):
        value.close()
        raise IdentityError("the functions for `user=` and `session=` must not be async")
    return value


def _in_background(coroutine: Coroutine[Any, Any, Any]) -> Any:
    with _loop_lock:
        loop = _background_loop(os.getpid())
    return asyncio.run_coroutine_threadsafe(coroutine, loop).result()


@cache
def _background_loop(_process: int) -> asyncio.AbstractEventLoop:
    """One for all calls, since a handler's connections belong to the loop that opened them. A fork needs its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="toolcat-async-handlers", daemon=True).start()
    return loop
