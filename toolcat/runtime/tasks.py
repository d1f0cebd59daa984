"""Two ways to wait for tasks. asyncio loads only when they are used."""

from collections.abc import Awaitable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from asyncio import Future

T = TypeVar("T")

_running: set["Future[Any]"] = set()  # The event loop holds its tasks only weakly.


async def uncancelled(task: "Future[T]") -> T:
    """The task goes on if the one that waits for it is cancelled."""
    import asyncio

    _running.add(task)
    task.add_done_callback(_running.discard)
    return await asyncio.shield(task)


async def together(jobs: Sequence[Awaitable[T]]) -> list[T]:
    """All of them finish before the first failure is raised."""
    import asyncio

    if len(jobs) == 1:
        return [await jobs[0]]
    tasks = [asyncio.ensure_future(job) for job in jobs]
    await asyncio.gather(*tasks, return_exceptions=True)
    return [task.result() for task in tasks]
